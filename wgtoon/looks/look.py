"""A look: how a scene is drawn."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from wgsl.params.color import ColorLike
from wgsl.params.effects import Bloom, Effect, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.params.repainting import Flatten, Recolor
from wgsl.params.textures import ImageFile, Texture
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgsl.support.files import PathLike, as_path
from wgtoon.looks.file import is_preset, read_look, read_preset, write_look
from wgtoon.looks.parts import OVERRIDABLE, LookParts
from wgtoon.looks.parts import SECTIONS as SECTIONS

DEFAULT_PRESET = "anime"
LOOK_FILE = "the look's file"
"""Its role in `Look.inputs`."""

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
    recolor: Recolor | None
    flatten: Flatten | None
    effects: tuple[Effect, ...]
    """A user's own, which are applied in this order after the lines and the bloom."""
    _overrides: tuple[tuple[str, "Look"], ...]
    file: Path | None = field(compare=False)
    """The look file that it was loaded from, if any. A changed copy keeps it."""

    def __init__(
        self,
        material: Material,
        outline: Outline | None = None,
        overrides: "Mapping[str, Material | Look | PathLike] | None" = None,
        *,
        lines: Lines | None = None,
        bloom: Bloom | None = None,
        ground: Ground | None = None,
        recolor: Recolor | Mapping[Any, ColorLike] | None = None,
        flatten: Flatten | None = None,
        effects: Iterable[Effect] = (),
    ) -> None:
        if not isinstance(material, Material):
            raise InvalidArgumentError(
                f"A look needs a material, such as wt.TwoBand(), not {material!r}."
            )
        sections = {
            "outline": outline,
            "lines": lines,
            "bloom": bloom,
            "ground": ground,
            "recolor": Recolor(recolor) if isinstance(recolor, Mapping) else recolor,
            "flatten": flatten,
        }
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
        vars(self).update(
            sections,
            effects=_as_effects(effects),
            material=material,
            _overrides=tuple(resolved),
            file=None,
        )

    @property
    def overrides(self) -> dict[str, "Look"]:
        """By glob, with the most specific first."""
        return dict(self._overrides)

    @property
    def outlines(self) -> list[Outline]:
        """The look's own outline and those of its overrides."""
        return [each.outline for each in (self, *self.overrides.values()) if each.outline]

    @property
    def measures_occlusion(self) -> bool:
        looks = (self, *(look for _, look in self._overrides))
        return any("occlusion_distance" in each.material.parameters for each in looks)

    @property
    def sections(self) -> dict[str, Parameters]:
        """The outline and the effects that are switched on, by their names in a look file."""
        built_in = {name: values for name in SECTIONS if (values := getattr(self, name))}
        return built_in | {each.effect_name: each for each in self.effects}

    @property
    def screen_effects(self) -> list[Effect]:
        """In the order that they are applied."""
        return [each for each in (self.lines, self.bloom, *self.effects) if each]

    def recolored(self) -> "Look":
        """For drawing and exporting: a copy whose `recolor` has become part of each material."""
        if (recolor := self.recolor) is None:
            return self
        overrides = {
            glob: each.replace(material=recolor.applied_to(each.material))
            for glob, each in self._overrides
        }
        material = recolor.applied_to(self.material)
        return self.replace(material=material, overrides=overrides, recolor=None)

    def with_section(self, name: str, values: Parameters | None) -> "Look":
        """A copy with the material or one section set, or with None switched off."""
        if name in ("material", *SECTIONS):
            return self.replace(**{name: values})
        effects = {each.effect_name: each for each in self.effects} | {name: values}
        return self.replace(effects=filter(None, effects.values()))

    @property
    def parts(self) -> LookParts:
        overrides = {pattern: each.parts for pattern, each in self._overrides}
        return LookParts(self.material, self.sections, overrides)

    @property
    def images(self) -> list[ImageFile]:
        """The files of its textures and ramps. Each knows which look file named it, if one did."""
        return list(dict.fromkeys(file for file, _ in self.parts.image_values()))

    @property
    def inputs(self) -> dict[Path, str]:
        """Its look files, images and shaders, in the form that `check_output_paths` takes."""
        images, looks = self.images, (self, *self.overrides.values())
        shaders = (getattr(each, "shader", None) for each in self.parts.parameter_sets())
        used = (
            Path(each).absolute()
            for each in (*images, *shaders)
            if isinstance(each, (str, os.PathLike))
        )
        files = [*(each.file for each in looks), *(each.look_file for each in images)]
        return dict.fromkeys(filter(None, files), LOOK_FILE) | dict.fromkeys(
            used, "part of the look"
        )

    def textures(self) -> dict[tuple[str, str], Texture]:
        """The textures of its material and outline, by section and parameter."""
        return {
            (section, name): value
            for section in OVERRIDABLE
            if (values := getattr(self, section))
            for name in values.parameters
            if isinstance(value := getattr(values, name), Texture)
        }

    def with_textures(self, textures: Mapping[tuple[str, str], Texture | None]) -> "Look":
        look = self
        for (section, name), texture in textures.items():
            look = look.replace(**{section: getattr(look, section).replace(**{name: texture})})
        return look

    def replace(self, **changes: Any) -> "Look":
        """A copy with another `material`, `outline`, effect or `overrides`.

        Overrides that shared the old outline get the new one.
        """
        parts = self._arguments()
        for name in changes:
            if name not in parts:
                raise InvalidArgumentError(f'A look has no "{name}". {suggest(name, parts)}')
        if "outline" in changes:
            parts["overrides"] = {
                pattern: each.material if each.outline == self.outline else each
                for pattern, each in self._overrides
            }
        return Look(**parts | changes)._loaded_from(self.file)

    @classmethod
    def from_parts(cls, parts: LookParts, file: Path | None = None) -> "Look":
        overrides = {pattern: cls.from_parts(each) for pattern, each in parts.overrides.items()}
        sections: dict[str, Any] = {k: each for k, each in parts.sections.items() if k in SECTIONS}
        sections["effects"] = [each for k, each in parts.sections.items() if k not in SECTIONS]
        return Look(parts.material, overrides=overrides, **sections)._loaded_from(file)

    @classmethod
    def load(cls, name_or_path: PathLike) -> "Look":
        """A preset by name, or a look file."""
        if is_preset(name_or_path):
            return _preset(str(name_or_path).lower())
        path = as_path(name_or_path)
        return cls.from_parts(read_look(path), path.absolute())

    def save(self, path: PathLike) -> None:
        """Writes a look file. Comments in the file that is replaced are kept."""
        write_look(self.parts, as_path(path))

    def _loaded_from(self, file: Path | None) -> "Look":
        vars(self)["file"] = file
        return self

    def _arguments(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("material", *SECTIONS, "effects", "overrides")
        }

    def _repr_png_(self) -> bytes:
        from wgtoon.viewer.previews import look_png

        return look_png(self)

    def __repr__(self) -> str:
        parts = (f"{name}={value!r}" for name, value in self._arguments().items() if value)
        return f"Look({', '.join(parts)})"


@cache
def _preset(name: str) -> Look:
    return Look.from_parts(read_preset(name))


def _as_effects(effects: object) -> tuple[Effect, ...]:
    listed = tuple(effects) if isinstance(effects, Iterable) else (effects,)
    names: set[str] = set()
    for each in listed:
        if not isinstance(each, Effect):
            raise InvalidArgumentError(f"effects must be instances of wt.Effect, not {each!r}.")
        if (name := each.effect_name) in SECTIONS:
            raise InvalidArgumentError(
                f"Give a wt.{type(each).__name__} as {name}=, not in effects."
            )
        if name in names:
            raise InvalidValueError(f'A look can have the effect "{name}" only once.')
        names.add(name)
    return listed


def _as_override(pattern: str, value: Look | Material | PathLike, outline: Outline | None) -> Look:
    if isinstance(value, (str, os.PathLike)):
        value = Look.load(value)
    if not isinstance(value, Look):
        return Look(value, outline)
    if value.overrides:
        raise InvalidValueError(f'The override "{pattern}" cannot have overrides itself.')
    return Look(value.material, value.outline)._loaded_from(value.file)


def as_look(value: LookLike) -> Look:
    if isinstance(value, Look):
        return value
    if value is None or isinstance(value, (str, os.PathLike)):
        return Look.load(DEFAULT_PRESET if value is None else value)
    return Look(value)


def as_optional_look(value: LookLike) -> Look | None:
    """Keeps None, which leaves the choice to the model."""
    return None if value is None else as_look(value)


def matches(pattern: str, names: Iterable[str]) -> bool:
    """Whether a glob matches any of the names. A name such as `Arm[1]` also matches itself."""
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)
