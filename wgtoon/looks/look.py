"""A look: how a scene is drawn."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypeAlias

from wgsl.errors import InvalidArgumentError, InvalidValueError
from wgsl.files import PathLike
from wgsl.material import Material
from wgsl.outline import Outline

DEFAULT_PRESET = "anime"

LookLike: TypeAlias = "Look | Material | PathLike | None"


@dataclass(frozen=True, init=False)
class Look:
    """A material model with its parameters, an outline, and exceptions by name.

    `overrides` maps a glob over a file's material, mesh or node names to a material, which keeps
    this look's outline, or to a whole look. Where several match, the longest glob wins.
    """

    material: Material
    outline: Outline | None
    _overrides: tuple[tuple[str, "Look"], ...]

    def __init__(
        self,
        material: Material,
        outline: Outline | None = None,
        overrides: "Mapping[str, Material | Look] | None" = None,
    ) -> None:
        if not isinstance(material, Material):
            raise InvalidArgumentError(
                f"A look needs a material, such as wt.TwoBand(), not {material!r}."
            )
        if outline is not None and not isinstance(outline, Outline):
            raise InvalidArgumentError(f"outline must be a wt.Outline or None, not {outline!r}.")
        if not isinstance(overrides or {}, Mapping):
            raise InvalidArgumentError("overrides must map globs to materials or looks.")
        resolved = [
            (str(pattern), value if isinstance(value, Look) else Look(value, outline))
            for pattern, value in (overrides or {}).items()
        ]
        resolved.sort(key=lambda each: (-len(each[0].replace("*", "")), each[0]))
        for pattern, look in resolved:
            if look.overrides:
                raise InvalidValueError(f'The override "{pattern}" cannot have overrides itself.')
        vars(self).update(material=material, outline=outline, _overrides=tuple(resolved))

    @property
    def overrides(self) -> dict[str, "Look"]:
        """The most specific first."""
        return dict(self._overrides)

    @property
    def outlines(self) -> list[Outline]:
        """Its own and its overrides'."""
        return [each.outline for each in (self, *self.overrides.values()) if each.outline]

    @classmethod
    def load(cls, name_or_path: PathLike) -> "Look":
        """A preset by name, or a look file."""
        from wgtoon.looks.file import load_look

        return load_look(name_or_path)

    def save(self, path: PathLike) -> None:
        """Writes a look file. Comments in the file that is replaced are kept."""
        from wgtoon.looks.file import save_look

        save_look(self, path)

    def __repr__(self) -> str:
        return f"Look({self.material!r}, outline={self.outline!r}, overrides={self.overrides!r})"


def as_look(value: LookLike) -> Look:
    if isinstance(value, Look):
        return value
    if value is None or isinstance(value, (str, os.PathLike)):
        return Look.load(DEFAULT_PRESET if value is None else value)
    return Look(value)


def matches(pattern: str, names: Iterable[str]) -> bool:
    """A name that holds brackets, as in `Arm[1]`, also matches itself."""
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
