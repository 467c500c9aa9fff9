"""Which items each pass draws. A rule gives the alpha from which it does, or None for never."""

from wgtoon.renderer.resources.items import Item
from wgtoon.renderer.resources.materials import HALF, NEARLY_OPAQUE

_ALWAYS, _NEVER = -1.0, 2.0
# Glass is outlined, but the clear margin of a decal is not.
_FAINTEST_INKED_ALPHA = 0.1


def is_see_through(item: Item) -> bool:
    return item.paint.alpha_mode == "blend" or _fades(item)


def solid(item: Item) -> float | None:
    """Hair that is marked as blended is still solid where it is opaque, which saves blending it."""
    if _fades(item) or is_ordered(item) or _is_smoke(item):
        return None
    return _from_alpha(item, NEARLY_OPAQUE)


def mostly_there(item: Item) -> float | None:
    """For passes that cannot blend."""
    return _from_alpha(item, HALF) if item.style.structure.opacity >= HALF else None


def casting(item: Item) -> float | None:
    return _from_alpha(item, HALF) if item.casts_shadows and not _fades(item) else None


def casting_faded(item: Item) -> float | None:
    return _from_alpha(item, HALF) if item.casts_shadows and _fades(item) else None


def through_hair(item: Item) -> float | None:
    shows = item.style.structure.character.through_hair and not _fades(item)
    return item.paint.alpha_cutoff if shows else None


def fringe(item: Item) -> float | None:
    return (
        item.paint.alpha_cutoff
        if item.paint.alpha_mode == "mask" and solid(item) is not None
        else None
    )


def see_through(item: Item) -> float | None:
    return item.paint.alpha_cutoff if is_see_through(item) else None


def is_ordered(item: Item) -> bool:
    """MToon asks for its blended materials in an order of their own, whatever their depth."""
    paint = item.paint
    return paint.alpha_mode == "blend" and bool(paint.look) and not _fades(item)


def ordered(item: Item) -> float | None:
    return see_through(item) if is_ordered(item) else None


def unordered(item: Item) -> float | None:
    """Here the number is the alpha from which the solid pass has already drawn the item."""
    if is_ordered(item) or not is_see_through(item):
        return None
    is_mask = item.paint.alpha_mode == "mask"
    return item.paint.alpha_cutoff if is_mask else solid(item) or _NEVER


def inked_when_see_through(item: Item) -> float | None:
    """A texture's own edge is where it has half of its greatest alpha."""
    paint, outline = item.paint, item.style.structure.outline
    if not is_see_through(item) or _is_smoke(item):
        return None
    if paint.alpha_mode == "blend" and paint.texture and outline and outline.cut_outs:
        half = HALF * paint.color[3] * paint.texture.picture.alpha_range[1]
        return max(half, _FAINTEST_INKED_ALPHA)
    return _from_alpha(item, _FAINTEST_INKED_ALPHA)


def _fades(item: Item) -> bool:
    return item.style.structure.opacity < 1


def _is_smoke(item: Item) -> bool:
    """Whether it fades away with no edge that a line could follow."""
    paint, outline = item.paint, item.style.structure.outline
    is_inked = paint.alpha_mode == "blend" and outline is not None and outline.cut_outs
    return is_inked and paint.texture is not None and paint.texture.picture.fades_out


def _from_alpha(item: Item, alpha: float) -> float | None:
    paint = item.paint
    if paint.alpha_mode == "blend":
        return alpha if paint.color[3] >= alpha else None
    return paint.alpha_cutoff if paint.alpha_mode == "mask" else _ALWAYS
