"""What a look does to a model's own colours, before they are shaded."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Self, cast

from wgsl.params.color import Color, ColorLike, as_color
from wgsl.params.material import MODELS, Material
from wgsl.params.parameters import Parameters, param
from wgsl.support.errors import InvalidArgumentError, InvalidValueError

MOST_PAIRS = 8


class Recolor(Parameters):
    """Moves some of a model's colours to others, and keeps their shading."""

    tolerance: float = param(
        default=1.0,
        range=(0, 3),
        limits=(0, 100),
        doc="How unlike a colour may be, and still move.",
    )
    if TYPE_CHECKING:
        pairs: tuple[tuple[Color, Color], ...] = ()

    def __new__(cls, *_: object, **__: object) -> Self:
        return object.__new__(cls)

    def __init__(
        self,
        pairs: Mapping[Any, ColorLike] | Iterable[tuple[ColorLike, ColorLike]] = (),
        tolerance: float = 1.0,
    ) -> None:
        """`pairs` leads from each of the model's colours to the one that it becomes."""
        try:
            listed = list(pairs.items() if isinstance(pairs, Mapping) else dict(pairs).items())
        except (TypeError, ValueError):
            raise InvalidArgumentError(
                f"recolor maps colours to colours, and is not {pairs!r}."
            ) from None
        colors = {_rounded(old): _rounded(new) for old, new in listed}
        if len(colors) > MOST_PAIRS:
            raise InvalidValueError(
                f"recolor moves at most {MOST_PAIRS} colours, not {len(colors)}."
            )
        # They are sorted, since the order of a look file's keys must not matter.
        vars(self).update(
            pairs=tuple(sorted(colors.items(), key=lambda each: each[0].rgba)), tolerance=tolerance
        )
        self.__post_init__()

    def replace(self, **changes: Any) -> Self:
        """Besides `pairs` and `tolerance`, a key may be a colour, as in a look file."""
        pairs, tolerance = (
            changes.pop("pairs", self.pairs),
            changes.pop("tolerance", self.tolerance),
        )
        return type(self)([*type(self)(pairs).pairs, *changes.items()], tolerance)

    def to_plain(self) -> dict[str, object]:
        return {str(old.to_plain()): new.to_plain() for old, new in self.pairs} | super().to_plain()

    def applied_to(self, material: Material) -> Material:
        """The same material, with the pairs as further parameters, which every host can carry."""
        if not self.pairs:
            return material
        values = {name: getattr(material, name) for name in material.parameters}
        for at, (old, new) in enumerate(self.pairs, 1):
            values |= {f"recolor_from{at}": old, f"recolor_to{at}": new}
        model = _with_pairs(cast(Hashable, type(material)), len(self.pairs))
        return model(**values, recolor_tolerance=self.tolerance)  # type: ignore[call-arg]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recolor) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.pairs, self.tolerance))

    def __repr__(self) -> str:
        return f"Recolor({dict(self.pairs)!r}, tolerance={self.tolerance!r})"


class Flatten(Parameters):
    """Turns photographed textures into a few flat colours, and keeps marks such as eyes."""

    strength: float = param(
        default=0.5,
        range=(0, 1),
        limits=(0, 1),
        doc="How unlike two colours may be, and still become one. 0 is off.",
    )
    colors: int = param(default=16, range=(2, 32), limits=(1, 64), doc="The most for each texture.")
    drawn_too: bool = param(
        default=False, doc="Also flattens textures that look drawn, such as smooth gradients."
    )


def recolor_count(model: type[Material]) -> int:
    return sum(f"recolor_from{at + 1}" in model.parameters for at in range(MOST_PAIRS))


def _rounded(value: object) -> Color:
    """To a colour that can be a key in a look file."""
    return Color("#" + bytes(round(255 * x) for x in as_color(value, "recolor").srgb[:3]).hex())


@cache
def _with_pairs(model: type[Material], count: int) -> type[Material]:
    fields = {
        "recolor_tolerance": param(
            default=1.0, range=(0, 3), doc=Recolor.parameters["tolerance"].doc
        )
    }
    for at in range(1, count + 1):
        fields[f"recolor_from{at}"] = param(default="red", doc="One of the model's own colours.")
        fields[f"recolor_to{at}"] = param(default="red", doc="What that colour becomes.")
    annotations = dict.fromkeys(fields, Color) | {"recolor_tolerance": float}
    members = {
        "__annotations__": annotations,
        "__doc__": model.__doc__,
        "__module__": model.__module__,
    }
    made = type(
        f"Recolored{model.__name__}",
        (model,),
        fields | members | {"model": f"recolored {model.model}"},
    )
    MODELS.pop(f"recolored {model.model}", None)
    return cast(type[Material], made)
