"""A file's material as a look's `flatten` leaves it."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from wgsl.params.repainting import Flatten
from wgsl.params.textures import Picture
from wgtoon.scene.paint import Paint

_KEPT_VERSIONS = 3
_versions: WeakKeyDictionary[Picture, dict[Flatten, Picture | None]] = WeakKeyDictionary()


def flattened_paint(paint: Paint, settings: Flatten) -> Paint:
    texture = paint.texture
    if not texture or (picture := flattened_picture(texture.picture, settings)) is None:
        return paint
    relief = paint.normal_scale * relief_left(settings)
    return replace(paint, texture=replace(texture, picture=picture), normal_scale=relief)


def relief_left(settings: Flatten) -> float:
    """A photograph's normal map holds the same grain, so it is scaled by this."""
    return 1 - settings.strength


def flattened_picture(picture: Picture, settings: Flatten) -> Picture | None:
    """None if it is left alone. The last few results are kept for as long as the picture lives."""
    from wgtoon.core.flatten import flatten, is_photographic

    versions = _versions.setdefault(picture, {})
    if settings not in versions:
        is_wanted = settings.strength and (settings.drawn_too or is_photographic(picture.pixels))
        made = flatten(picture.pixels, settings.strength, settings.colors) if is_wanted else None
        versions[settings] = None if made is None else Picture(made)
        if len(versions) > _KEPT_VERSIONS:
            del versions[next(iter(versions))]
    return versions[settings]
