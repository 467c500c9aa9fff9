"""What a look adds to the whole picture."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import pairwise
from typing import ClassVar, NamedTuple

from wgsl.params.color import ColorLike
from wgsl.params.material import snake_case
from wgsl.params.parameters import Parameters, param
from wgsl.support.errors import InvalidValueError

EFFECTS: dict[str, type["Effect"]] = {}
"""Every effect of a user's own that is defined so far, by the name that look files use."""

OWN_SECTIONS = (
    "version",
    "material",
    "outline",
    "lines",
    "bloom",
    "ground",
    "recolor",
    "flatten",
    "overrides",
)
"""The sections of a look file that are wgtoon's own."""


class Target(NamedTuple):
    """A texture that one pass draws and others read."""

    name: str
    size: tuple[int, int]
    format: str


class EffectInputs(NamedTuple):
    """What the renderer offers an effect. It draws only those that are read."""

    color: Target
    geometry: Target
    emission: Target


class Step(NamedTuple):
    """One draw over a whole texture, by a fragment entry point of the effect's shader."""

    entry_point: str
    source: Target | None
    target: Target
    blend: str | None = None
    """"over" or "screen" blends onto the target. None replaces it."""


class Effect(Parameters):
    """A screen effect: parameters declared with `param`, and a WGSL file with `fn apply`."""

    shader: ClassVar[Traversable | str]
    effect_name: ClassVar[str]
    """Its section in look files: by default the class's name in snake case."""
    drawn_on: ClassVar[tuple[str, ...]] = ("color",)
    """The renderer's layers that it changes."""
    effect_reach: ClassVar[int | None] = None
    """If given, its steps are cropped to this many pixels round the scene, at the image's size."""

    def effect_steps(self, inputs: EffectInputs) -> list[Step]:
        """The last one's target is the picture from then on."""
        result = inputs.color._replace(name=f"color with {self.effect_name}")
        return [Step("applied", inputs.color, result)]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if taken := cls.parameters.keys() & {
            "effect_name",
            "effect_steps",
            "effect_reach",
            "drawn_on",
        }:
            raise InvalidValueError(f'A parameter cannot be called "{min(taken)}".')
        if "effect_name" not in vars(cls):
            cls.effect_name = snake_case(cls.__name__)
        if cls.__module__ != __name__:
            if cls.effect_name in OWN_SECTIONS:
                raise InvalidValueError(
                    f'An effect cannot be called "{cls.effect_name}": looks have that section.'
                )
            EFFECTS[cls.effect_name] = cls


class Lines(Effect):
    """Ink inside the silhouette, found in the image: it runs even where objects cut each other."""

    shader = files("wgsl") / "effects/lines.wgsl"
    drawn_on = ("color", "lines")
    effect_reach = 10  # Half of the widest line, with its soft edge.

    width: float = param(default=1.5, range=(0.5, 6), limits=(0, 16), doc="In pixels.")
    color: ColorLike = param(default="black", doc="Its alpha is the ink's opacity.")
    depth: float = param(
        default=6.0,
        range=(0, 50),
        limits=(0, 1e6),
        doc="The least step in depth that is inked, in pixels' widths. 0 inks none.",
    )
    crease_angle: float = param(
        default=35.0,
        range=(0, 180),
        limits=(0, 180),
        doc="The least bend that is inked, in degrees. 180 inks none.",
    )
    materials: bool = param(default=True, doc="Inks the borders between the file's materials.")
    objects: bool = param(default=True, doc="Inks the borders between nodes.")
    silhouette: bool = param(default=False, doc="Inks the silhouette too, for use with no outline.")
    reference_height: float = param(
        default=0.0,
        range=(0, 2160),
        limits=(0, 1e6),
        doc="`width` is for an image this high, and scales with others. 0 never scales.",
    )

    def effect_steps(self, inputs: EffectInputs) -> list[Step]:
        marks = Target("line marks", inputs.color.size, "rgba8unorm")
        rows = marks._replace(name="line distances")
        steps = [
            Step("mark", None, marks),
            Step("search_rows", marks, rows),
            Step("ink", rows, inputs.color, "over"),
        ]
        return steps if self.width else []


class Bloom(Effect):
    """A glow round emission. Pixels that it does not reach keep their exact colours."""

    shader = files("wgsl") / "effects/bloom.wgsl"

    strength: float = param(default=0.6, range=(0, 3), limits=(0, 1e3), doc="Its brightness.")
    radius: float = param(
        default=0.04,
        range=(0.005, 0.2),
        limits=(0, 1),
        doc="Its size, as a fraction of the image's height.",
    )
    threshold: float = param(
        default=1.0, range=(0, 2), limits=(0, 1e6), doc="Only emission above this glows."
    )

    def effect_steps(self, inputs: EffectInputs) -> list[Step]:
        width, height = inputs.emission.size
        pyramid = [
            inputs.emission._replace(
                name=f"bloom {at}", size=(max(width >> at, 1), max(height >> at, 1))
            )
            for at in range(1, max(height.bit_length(), 2))
        ]
        levels = [each for each in pyramid if self.radius * each.size[1] > 1] or pyramid[:1]
        return [
            Step("keep_bright", inputs.emission, levels[0]),
            *(Step("shrink", fine, coarse) for fine, coarse in pairwise(levels)),
            *(Step("grow", coarse, fine, "over") for coarse, fine in pairwise(levels[::-1])),
            Step("add_glow", levels[0], inputs.color, "screen"),
        ]


class Ground(Parameters):
    """An invisible floor that shows the key light's shadow, also on a transparent background."""

    color: ColorLike = param(default="#2a204a55", doc="The shadow. Its alpha is its opacity.")
    follows_model: bool = param(
        default=True, doc="Lies under the lowest point of the scene at rest."
    )
    height: float = param(
        default=0.0, range=(-1, 1), doc="In world units: above that point, or else above zero."
    )
