"""KHR_lights_punctual. There is no exposure, so physical intensities become relative ones."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from wgsl.params.color import Color
from wgsl.params.values import as_number, as_vector
from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.scene.lights import Light, PointLight, SpotLight, Sun, key_light_first
from wgtoon.scene.pose import Sphere

_NAME = "KHR_lights_punctual"
# A lamp near the middle is measured from at least this far, or it would count as blinding.
_NEAREST_IN_RADII = 0.25
_FAINTEST_RANGE_FADE = 0.1


def read_lights(
    document: Document, placed: Iterable[tuple[Json, Floats]], model: Sphere
) -> list[Light]:
    """Scaled so that the key light shows the authored colours at the middle of the model."""
    found: list[tuple[Json, Floats, Light]] = []
    for node, matrix in placed:
        if used := extension(node, _NAME):
            entry = document.entry("lights", used["light"], extension(document.json, _NAME))
            try:
                found.append((entry, matrix, _light(entry, matrix, entry.get("intensity", 1))))
            except InvalidValueError as error:
                document.source.notice(f"A light was left out. {error}")
    found = [each for each in found if max(each[2].radiance) > 0]
    found.sort(key=lambda each: (isinstance(each[2], Sun), _arriving(each[2], model)), reverse=True)
    if len(found) > limits.LIGHTS:
        document.source.notice(
            f"It has {len(found):,} lights; the {limits.LIGHTS} brightest are kept."
        )
        found[1:] = sorted(found[1:], key=lambda each: -_arriving(each[2], model))
        del found[limits.LIGHTS :]
    if not found:
        return []
    key = _arriving(key_light_first(light for *_, light in found)[0], model)
    # A light that is brighter at the middle than the key light would wash out the colours.
    return [
        _light(entry, matrix, light.intensity / max(key, _arriving(light, model)))
        for entry, matrix, light in found
    ]


def _light(entry: Json, matrix: Floats, intensity: float) -> Light:
    channels = as_vector(entry.get("color", (1, 1, 1)), "A light's color")
    shared: dict[str, Any] = {"color": Color.linear(*channels), "intensity": intensity}
    # A light shines along its node's -Z, so +Z points towards it.
    position, direction = matrix[:3, 3], matrix[:3, 2]
    if entry["type"] == "directional":
        return Sun(direction, **shared)
    shared["range"] = entry.get("range") or None
    if entry["type"] == "point":
        return PointLight(position, **shared)
    if entry["type"] != "spot":
        raise InvalidValueError(f"Its type, {entry['type']}, is unknown.")
    inner, outer = (
        math.degrees(as_number(entry.get("spot", {}).get(key, default), key, 0))
        for key, default in (("innerConeAngle", 0), ("outerConeAngle", math.pi / 4))
    )
    outer = min(outer, 90)
    return SpotLight(
        position, direction, inner_angle=min(inner, outer), outer_angle=outer, **shared
    )


def _arriving(light: Light, model: Sphere) -> float:
    """Its strongest channel at the middle of the model, wherever its cone points."""
    if not isinstance(light, PointLight):
        return max(light.radiance)
    distance = max(math.dist(light.position, model.center), _NEAREST_IN_RADII * model.radius) or 1
    fade = 1 - min(distance / light.range, 1) ** 4 if light.range else 1
    arriving = max(light.radiance) * max(fade, _FAINTEST_RANGE_FADE) / distance**2
    return max(arriving, float(np.finfo(float).tiny))
