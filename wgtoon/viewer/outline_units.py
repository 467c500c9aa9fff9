"""Keeps an outline about as wide on screen, and its slider as useful, in any of its units."""

from wgsl.params.outline import Outline

# A framed model is taken to be this many pixels high, which is about the default window's.
_PICTURE_HEIGHT = 720


def in_units(outline: Outline, units: str, model_size: float) -> Outline:
    if units == outline.units:
        return outline
    width = outline.width * _per_pixel(units, model_size) / _per_pixel(outline.units, model_size)
    most = Outline.parameters["width"].limits[1]
    return outline.replace(units=units, width=min(float(f"{width:.3g}"), most))


def width_span(units: str, model_size: float) -> tuple[float, float]:
    """What the width's slider covers."""
    _, most_pixels = Outline.parameters["width"].range or (0, 1)
    return 0, float(f"{most_pixels * _per_pixel(units, model_size):.2g}")


def _per_pixel(units: str, model_size: float) -> float:
    height = {"pixels": _PICTURE_HEIGHT, "screen": 1.0, "world": model_size or 1.0}[units]
    return height / _PICTURE_HEIGHT
