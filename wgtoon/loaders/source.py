"""What every loader is given: the file, its neighbours, and the user's options."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wgsl.support.errors import InvalidValueError, WgtoonError
from wgsl.support.files import read_file
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.core.references import find_reference, is_expected_place
from wgtoon.loaders.unpack_budget import GEOMETRY_BYTES, TEXTURE_BYTES, UnpackBudget

POINTS_AND_LINES = "Its points and lines are not drawn."
_MOST_NOTICES = 100


class Options(NamedTuple):
    upright: Floats
    """Turns the file's space into ours."""
    scene: int | str | None
    shade_unlit: bool
    crease_angle: float | None


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        if not data:
            raise InvalidValueError(f"{path}: The file is empty.")
        if data.startswith(b"version https://git-lfs"):
            raise InvalidValueError(f'{path}: It is only a Git LFS pointer. Run "git lfs pull".')
        self.path, self._data = path, data
        self.notices: dict[str, None] = {}
        self.geometry = UnpackBudget("geometry", GEOMETRY_BYTES)
        self.textures = UnpackBudget("textures", TEXTURE_BYTES)
        self._folder = path.parent.resolve()
        self._neighbours: dict[Path, bytes] = {}
        self._earn(data)

    def take(self) -> bytes:
        """The model file's content, once, so that it is freed as soon as it has been parsed."""
        data, self._data = self._data, b""
        return data

    @property
    def files(self) -> set[Path]:
        """Every file read so far."""
        return {self.path.absolute(), *self._neighbours}

    def notice(self, text: str) -> None:
        full = len(self.notices) >= _MOST_NOTICES
        self.notices["More was left out than is listed here." if full else text] = None

    def read(self, reference: str) -> bytes:
        """A file that the model names. The same file gives the same object."""
        path = find_reference(self._folder, reference)
        if path not in self._neighbours:
            if not is_expected_place(self._folder, path):
                # Not through `notice`: no flood of other notices may hide this one.
                self.notices[f"It uses {path}, which is outside its folder."] = None
            self._neighbours[path] = read_file(path, limits.FILE_BYTES)
            self._earn(self._neighbours[path])
        return self._neighbours[path]

    def _earn(self, data: bytes) -> None:
        self.geometry.earn(len(data))
        self.textures.earn(len(data))


def lines_of(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Data of the wrong shape fails in ordinary ways wherever it is used; name them all once."""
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
