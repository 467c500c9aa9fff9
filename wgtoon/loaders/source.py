"""What every loader is given: the file, its neighbours, and the user's options."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import read_file, reading
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.core.references import References
from wgtoon.loaders.unpack_budget import GEOMETRY_BYTES, TEXTURE_BYTES, UnpackBudget

POINTS_AND_LINES = "Its points and lines are not drawn."
_MOST_NOTICES = 100


class Options(NamedTuple):
    upright: Floats
    """Turns the file's space into ours."""
    scene: int | str | None
    shade_unlit: bool
    crease_angle: float | None
    only_motion: bool = False
    """Whether the file is read for a clip, and will not be drawn."""


class Source:
    def __init__(self, path: Path, root: Path | None = None) -> None:
        self.path = path
        with self.open() as file:
            data, size = file.read(64), file.seek(0, io.SEEK_END)
        if not data:
            raise InvalidValueError(f"{path}: The file is empty.")
        if data.startswith(b"version https://git-lfs"):
            raise InvalidValueError(f'{path}: It is only a Git LFS pointer. Run "git lfs pull".')
        self.notices: dict[str, None] = {}
        self.geometry = UnpackBudget("geometry", GEOMETRY_BYTES)
        self.textures = UnpackBudget("textures", TEXTURE_BYTES)
        self.references = References(path, root)
        self._neighbours: dict[Path, bytes] = {}
        self._grow_budgets(size)

    def open(self) -> AbstractContextManager[BinaryIO]:
        """For formats whose files can be many times the size of their meshes."""
        return reading(self.path, limits.FILE_BYTES)

    def take(self) -> bytes:
        """The model file's whole content. It is not kept, so it is freed once it is parsed."""
        return read_file(self.path, limits.FILE_BYTES)

    def notice(self, text: str) -> None:
        full = len(self.notices) >= _MOST_NOTICES
        self.notices["More was left out than is listed here." if full else text] = None

    def read(self, reference: str, beside: Path | None = None) -> bytes:
        """A file that the model names. The same file gives the same object."""
        return self.read_found(self.references.find(reference, beside))

    def read_found(self, path: Path) -> bytes:
        """A file that `references` has found."""
        if path not in self._neighbours:
            self._neighbours[path] = read_file(path, limits.FILE_BYTES)
            self._grow_budgets(len(self._neighbours[path]))
        return self._neighbours[path]

    def _grow_budgets(self, size: int) -> None:
        self.geometry.grow(size)
        self.textures.grow(size)


def lines_of(data: bytes | BinaryIO) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 are kept as surrogates, so names in any encoding match exactly."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    return io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape")


def readable(name: str) -> str:
    """Spells those bytes as escapes, so that the name can be shown, typed and saved."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Turns the ordinary exceptions that malformed data causes into one clear error."""
    try:
        with np.errstate(all="ignore"):
            yield
    except WgtoonError:
        raise
    except KeyError as error:
        raise InvalidValueError(f"It is not valid {kind}: {error} is missing or unknown.") from None
    except (
        ArithmeticError, AttributeError, IndexError, NotImplementedError, RecursionError,
        TypeError, ValueError,
    ) as error:  # fmt: skip
        raise InvalidValueError(f"It is not valid {kind} ({error}).") from None
