"""What a look consists of, as plain data. Look files are read into this and written from it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wgsl.params.effects import EFFECTS, Bloom, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.params.ramps import ColorRamp
from wgsl.params.repainting import Flatten, Recolor
from wgsl.params.textures import ImageFile, Texture

SECTIONS: dict[str, type[Parameters]] = {
    "outline": Outline,
    "lines": Lines,
    "bloom": Bloom,
    "ground": Ground,
    "recolor": Recolor,
    "flatten": Flatten,
}
"""The optional parts of a look, by the name of their attribute and of their table in a file."""

OVERRIDABLE = ("material", "outline")


def known_sections() -> dict[str, type[Parameters]]:
    """The built-in sections, and one for each effect that a user has defined so far."""
    return SECTIONS | EFFECTS


class LookParts(NamedTuple):
    material: Material
    sections: Mapping[str, Parameters]
    """The sections that are switched on."""
    overrides: Mapping[str, "LookParts"]

    def parameter_sets(self) -> Iterator[Parameters]:
        """The material and each section, and then those of each override."""
        for each in (self, *self.overrides.values()):
            yield each.material
            yield from each.sections.values()

    def image_values(self) -> Iterator[tuple[ImageFile, Texture | ColorRamp]]:
        """Each texture and ramp that was read from a file, with that file."""
        for values in self.parameter_sets():
            for value in (getattr(values, name) for name in values.parameters):
                if isinstance(value, (Texture, ColorRamp)) and value.file:
                    yield value.file, value
