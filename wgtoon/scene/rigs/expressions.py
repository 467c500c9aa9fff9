"""Named expressions, as VRM 1.0 defines them, and morph targets by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from wgsl.params.values import as_number
from wgsl.support.errors import InvalidArgumentError, InvalidValueError, suggest
from wgtoon.core.arrays import Floats

ExpressionLike: TypeAlias = Mapping[str, float] | str | None
Weights: TypeAlias = tuple[tuple[str, float], ...]
"""Expressions' names with their weights, in a form that can be a cache's key."""

OVERRIDDEN = {
    "overrideMouth": ("aa", "ih", "ou", "ee", "oh"),
    "overrideBlink": ("blink", "blinkLeft", "blinkRight"),
    "overrideLookAt": ("lookUp", "lookDown", "lookLeft", "lookRight"),
}
_GROUP_OF = {name: group for group, names in OVERRIDDEN.items() for name in names}
_MOST_WEIGHT = 100.0


class PaintValues(NamedTuple):
    """What expressions can change in a material. Colours are in linear light."""

    color: Floats
    """RGBA. The other colours are RGB."""
    emission: Floats
    shade_color: Floats
    matcap_color: Floats
    rim_color: Floats
    outline_color: Floats
    uv_scale: Floats
    """This and the offset apply to the mesh's UVs, which already hold the file's own transform."""
    uv_offset: Floats


class MorphBind(NamedTuple):
    row: int
    target: int
    weight: float


class PaintBind(NamedTuple):
    paint: str
    """The material's name."""
    field: str
    """Of `PaintValues`."""
    change: Floats
    """What is added at full weight."""


class Expression(NamedTuple):
    morphs: tuple[MorphBind, ...] = ()
    paints: tuple[PaintBind, ...] = ()
    is_binary: bool = False
    overrides: tuple[tuple[str, str], ...] = ()
    """Keys of OVERRIDDEN, each with "block" or "blend"."""


class Mix(NamedTuple):
    """The effect of some expressions together."""

    set_weights: dict[tuple[int, int], float]
    """By row and morph target. These replace the weights that the file or a clip gives."""
    added_weights: dict[tuple[int, int], float]
    paints: dict[str, PaintValues]


@dataclass(frozen=True, eq=False)
class Expressions:
    defined: Mapping[str, Expression] = field(default_factory=dict)
    targets: Mapping[str, list[tuple[int, int]]] = field(default_factory=dict)
    """The rows and morph targets that have each name."""
    paints: Mapping[str, PaintValues] = field(default_factory=dict)
    """The values at rest of each material that is bound."""

    @cached_property
    def names(self) -> dict[str, None]:
        return dict.fromkeys([*self.defined, *self.targets])

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {name.casefold(): name for name in reversed(self.names)}

    def spelling_of(self, name: str) -> str | None:
        """The model's own spelling of a name, which may differ in case."""
        return name if name in self.names else self._by_folded_name.get(name.casefold())

    def morphs_of(self, names: Iterable[str]) -> set[tuple[int, int]]:
        """The rows and morph targets that these expressions can move."""
        used: set[tuple[int, int]] = set()
        for name in filter(None, map(self.spelling_of, names)):
            if name in self.defined:
                used.update(bind[:2] for bind in self.defined[name].morphs)
            else:
                used.update(self.targets[name])
        return used

    def mix(self, given: Iterable[tuple[str, float]]) -> Mix:
        """A name that comes twice takes its later weight. One that the model lacks is ignored."""
        weights = {own: weight for name, weight in given if (own := self.spelling_of(name))}
        mix = Mix({}, defaultdict(float), {})
        for name in weights.keys() - self.defined.keys():
            mix.set_weights.update(dict.fromkeys(self.targets[name], weights[name]))
        for name, weight in self._overridden(weights).items():
            for row, target, share in self.defined[name].morphs:
                mix.added_weights[row, target] += weight * share
            for paint, changed, change in self.defined[name].paints if weight else ():
                values = mix.paints.get(paint, self.paints[paint])
                moved = getattr(values, changed) + weight * change
                mix.paints[paint] = values._replace(**{changed: moved})
        for paint, values in mix.paints.items():
            colors = (np.maximum(each, 0) for each in values[:-2])
            mix.paints[paint] = PaintValues._make([*colors, *values[-2:]])
        return mix

    def _overridden(self, given: Mapping[str, float]) -> dict[str, float]:
        weights = {
            name: float(given[name] > 0.5) if each.is_binary else min(max(given[name], 0.0), 1.0)
            for name, each in self.defined.items()
            if name in given
        }
        losses: dict[str | None, float] = defaultdict(float)
        for name, weight in weights.items():
            for group, kind in self.defined[name].overrides:
                if group != _GROUP_OF.get(name):  # An expression cannot override its own kind.
                    losses[group] += float(weight > 0) if kind == "block" else weight
        for name in weights:
            if loss := losses[_GROUP_OF.get(name)]:
                weights[name] *= 0.0 if self.defined[name].is_binary else max(1 - loss, 0.0)
        return weights


def weights_in(value: object) -> Mapping[str, float]:
    """A bare name has the weight 1."""
    given = {} if value is None else {value: 1.0} if isinstance(value, str) else value
    if not isinstance(given, Mapping):
        raise InvalidArgumentError(
            f'An expression is a name, or a dictionary such as {{"happy": 1}}, not {value!r}.'
        )
    return given


def as_weights(value: object, known: Iterable[Expressions]) -> Weights:
    """Checks a user's expressions."""
    if value is None:
        return ()
    given, models = weights_in(value), list(known)
    for name in given:
        if not (isinstance(name, str) and any(each.spelling_of(name) for each in models)):
            names = (each for model in models for each in model.names)
            raise InvalidValueError(
                f"There is no expression or morph target called {name!r}. {suggest(name, names)}"
            )
    return tuple(
        (name, as_number(weight, f"The weight of {name}", -_MOST_WEIGHT, _MOST_WEIGHT))
        for name, weight in given.items()
    )
