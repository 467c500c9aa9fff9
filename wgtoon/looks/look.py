"""A look: how a scene is drawn."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from wgsl.params.effects import Bloom, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgsl.support.files import PathLike

DEFAULT_PRESET = "anime"
SECTIONS: dict[str, type[Parameters]] = {
    "outline": Outline,
    "lines": Lines,
    "bloom": Bloom,
    "ground": Ground,
}
"""The optional parts of a look, by the name of their attribute and of their table in a file."""

LookLike: TypeAlias = "Look | Material | PathLike | None"


@dataclass(frozen=True, init=False, repr=False)
class Look:
    """A material model with its parameters, an outline, effects, and exceptions by name.

    `overrides` maps a glob over a file's material, mesh or node names to a material, which keeps
    this look's outline, or to a look, of which the material and outline are used. Where several
    match, a material's exact name wins, and then the longest glob.
    """

    material: Material
    outline: Outline | None
    lines: Lines | None
    bloom: Bloom | None
    ground: Ground | None
    _overrides: tuple[tuple[str, "Look"], ...]

    def __init__(
        self,
        material: Material,
        outline: Outline | None = None,
        overrides: "Mapping[str, Material | Look | PathLike] | None" = None,
        *,
        lines: Lines | None = None,
        bloom: Bloom | None = None,
        ground: Ground | None = None,
    ) -> None:
        if not isinstance(material, Material):
            raise InvalidArgumentError(
                f"A look needs a material, such as wt.TwoBand(), not {material!r}."
            )
        sections = {"outline": outline, "lines": lines, "bloom": bloom, "ground": ground}
        for name, value in sections.items():
            if value is not None and not isinstance(value, SECTIONS[name]):
                kind = SECTIONS[name].__name__
                raise InvalidArgumentError(f"{name} must be a wt.{kind} or None, not {value!r}.")
        if not isinstance(overrides or {}, Mapping):
            raise InvalidArgumentError("overrides must map globs to materials or looks.")
        resolved = [
            (str(pattern), _as_override(pattern, value, outline))
            for pattern, value in (overrides or {}).items()
        ]
        resolved.sort(key=lambda each: (-len(each[0].replace("*", "")), each[0]))
        vars(self).update(sections, material=material, _overrides=tuple(resolved))

    @property
    def overrides(self) -> dict[str, "Look"]:
        """The most specific first."""
        return dict(self._overrides)

    @property
    def outlines(self) -> list[Outline]:
        """Its own and its overrides'."""
        return [each.outline for each in (self, *self.overrides.values()) if each.outline]

    @property
    def measures_occlusion(self) -> bool:
        looks = (self, *(look for _, look in self._overrides))
        return any("occlusion_distance" in each.material.parameters for each in looks)

    def replace(self, **changes: Any) -> "Look":
        """A copy with another `material`, `outline`, effect or `overrides`.

        Overrides that shared the old outline get the new one.
        """
        parts = self._parts()
        for name in changes:
            if name not in parts:
                raise InvalidArgumentError(f'A look has no "{name}". {suggest(name, parts)}')
        if "outline" in changes:
            parts["overrides"] = {
                pattern: each.material if each.outline == self.outline else each
                for pattern, each in self._overrides
            }
        return Look(**parts | changes)

    @classmethod
    def load(cls, name_or_path: PathLike) -> "Look":
        """A preset by name, or a look file."""
        from wgtoon.looks.file import load_look

        return load_look(name_or_path)

    def save(self, path: PathLike) -> None:
        """Writes a look file. Comments in the file that is replaced are kept."""
        from wgtoon.looks.file import save_look

        save_look(self, path)

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("material", *SECTIONS, "overrides")}

    def _repr_png_(self) -> bytes:
        from wgtoon.viewer.previews import look_png

        return look_png(self)

    def __repr__(self) -> str:
        parts = (f"{name}={value!r}" for name, value in self._parts().items() if value)
        return f"Look({', '.join(parts)})"


def _as_override(pattern: str, value: Look | Material | PathLike, outline: Outline | None) -> Look:
    if isinstance(value, (str, os.PathLike)):
        value = Look.load(value)
    if not isinstance(value, Look):
        return Look(value, outline)
    if value.overrides:
        raise InvalidValueError(f'The override "{pattern}" cannot have overrides itself.')
    return Look(value.material, value.outline)


def as_look(value: LookLike) -> Look:
    if isinstance(value, Look):
        return value
    if value is None or isinstance(value, (str, os.PathLike)):
        return Look.load(DEFAULT_PRESET if value is None else value)
    return Look(value)


def matches(pattern: str, names: Iterable[str]) -> bool:
    """A name that holds brackets, as in `Arm[1]`, also matches itself."""
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
