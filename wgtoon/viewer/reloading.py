"""Follows a look file and users' WGSL files as they are edited."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

from wgsl.params.effects import Effect
from wgsl.params.parameters import Parameters
from wgsl.support.errors import WgtoonError
from wgsl.support.files import read_file
from wgtoon.core import limits
from wgtoon.looks.look import Look
from wgtoon.viewer.edits import with_materials
from wgtoon.viewer.views import unlisted

_Shaded = TypeVar("_Shaded", bound=Parameters)


class WatchedFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = self._stamp_now()

    def changed(self) -> bool:
        """Whether it changed since the last call. Absence is ignored, as editors save that way."""
        stamp = self._stamp_now()
        if stamp in (None, self._stamp):
            return False
        self._stamp = stamp
        return True

    def _stamp_now(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


class LookFile(WatchedFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._good_lines = self._lines()

    def load(self) -> Look:
        """An error names a line even where the TOML is sound and only its content is wrong."""
        try:
            look = Look.load(self.path)
        except WgtoonError as error:
            reason = str(error).removeprefix(f"{self.path}: ")
            if reason != str(error) and (line := self._line_to_blame(reason)):
                raise type(error)(f"{self.path}:{line}: {reason}") from None
            raise
        self._good_lines = self._lines()
        return look

    def _line_to_blame(self, reason: str) -> int | None:
        """The number of the edited line that shares the most words with the error."""
        said, good = set(re.findall(r"\w+", reason)), set(self._good_lines)
        mentions = {
            number: len(said.intersection(re.findall(r"\w+", line)))
            for number, line in enumerate(self._lines(), start=1)
            if line not in good and line.strip() and not line.lstrip().startswith("#")
        }
        return max(mentions, key=mentions.__getitem__, default=None)

    def _lines(self) -> list[str]:
        with suppress(WgtoonError):
            return read_file(self.path, limits.LOOK_FILE_BYTES).decode(errors="replace").split("\n")
        return []


@dataclass(frozen=True)
class _Text:
    """Stands in for a shader's file, so that a good version outlives a broken edit."""

    name: str
    text: str

    def read_text(self, encoding: str) -> str:
        return self.text


class LiveShaders:
    """Pipelines are kept by class, so each version of a user's WGSL gets a subclass."""

    def __init__(self) -> None:
        self._files: dict[type[Parameters], WatchedFile] = {}
        self._versions: dict[type[Parameters], type[Parameters]] = {}

    def poll(self) -> bool:
        edited = [model for model, file in self._files.items() if file.changed()]
        for model in edited:
            self._versions.pop(model, None)
        return bool(edited)

    def current(self, look: Look) -> Look:
        """For drawing only: the look with each user's WGSL as its file now stands."""
        effects = [self._current(each) for each in look.effects]
        return with_materials(look, self._current).replace(effects=effects)

    def _current(self, values: _Shaded) -> _Shaded:
        model = type(values)
        if model not in self._versions:
            self._versions[model] = self._read(model)
        if (version := self._versions[model]) is model:
            return values
        return cast(_Shaded, version(**{name: getattr(values, name) for name in model.parameters}))

    def _read(self, model: type[Parameters]) -> type[Parameters]:
        shader = getattr(model, "shader", None)
        if model.__module__.startswith("wgsl.") or not isinstance(shader, (str, Path)):
            return model
        path = Path(shader)
        self._files[model] = WatchedFile(path)
        try:
            text = _Text(path.name, path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError):
            return model  # The renderer reports it.
        name = {"effect_name": model.effect_name} if issubclass(model, Effect) else {}
        with unlisted():
            return cast(type[Parameters], type(model.__name__, (model,), {"shader": text, **name}))
