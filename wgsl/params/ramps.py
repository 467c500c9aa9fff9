"""Colour ramps, and the table that a shader reads them from."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import Color, as_color
from wgsl.params.textures import Filter, ImageFile, as_picture
from wgsl.params.values import as_number
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike

CELLS = 4096


@dataclass(frozen=True, init=False)
class ColorRamp:
    """Colours along 0..1, clamped at both ends.

    `source` is an image file or array (read along its longer side), a list of evenly spaced
    colours, or a list of `(position, colour)` stops. With `"nearest"`, a stop's colour holds until
    the next stop. With `grey_is_intensity`, an all-grey image is not decoded from sRGB.
    """

    stops: tuple[tuple[float, Color], ...]
    filter: Filter

    def __init__(
        self, source: object, filter: Filter = "linear", *, grey_is_intensity: bool = False
    ) -> None:
        if filter not in ("nearest", "linear"):
            raise InvalidValueError(f'A ramp\'s filter is "nearest" or "linear", not {filter!r}.')
        file = None
        if isinstance(source, (str, os.PathLike)):
            picture = as_picture(source, "The ramp")
            source, file = picture.pixels, picture.file
        items = _texels(source, grey_is_intensity) if isinstance(source, np.ndarray) else source
        stops = _stops(items, filter)
        vars(self).update(stops=stops, filter=filter, _file=file, _intensity=grey_is_intensity)

    @property
    def file(self) -> ImageFile | None:
        """The image file that it was read from."""
        file: ImageFile | None = vars(self)["_file"]
        return file

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @cached_property
    def table(self) -> NDArray[np.float32]:
        """(2, CELLS, 4): each cell's colour, and the ramp's integral up to that cell."""
        positions = np.array([position for position, _ in self.stops])
        colors = np.array([color.rgba for _, color in self.stops])
        at = np.concatenate([[0], (np.arange(1, CELLS - 1) + 0.5) / CELLS, [1]])
        if self.filter == "nearest":
            cells = colors[np.maximum(positions.searchsorted(at, side="right") - 1, 0)]
        else:
            cells = np.stack([np.interp(at, positions, channel) for channel in colors.T], axis=1)
        return np.stack([cells, (np.cumsum(cells, axis=0) - cells) / CELLS]).astype(np.float32)

    def __hash__(self) -> int:
        """Samples a few stops, because looks are hashed for every frame."""
        return hash((self.filter, self.stops[:: len(self.stops) // 4 + 1]))

    def to_plain(self) -> dict[str, object]:
        if not self.file:
            stops = [[position, color.to_plain()] for position, color in self.stops]
            return {"stops": stops, "filter": self.filter}
        plain: dict[str, object] = {"image": self.file, "filter": self.filter}
        if all(len(set(color.rgba[:3])) == 1 for _, color in self.stops):
            plain["grey_is_intensity"] = bool(vars(self)["_intensity"])
        return plain


RampLike: TypeAlias = ColorRamp | PathLike | Iterable[Any]


def as_ramp(value: object, name: str, filter: Filter, grey_is_intensity: bool) -> ColorRamp:
    """`filter` and `grey_is_intensity` apply unless the value gives its own."""
    if isinstance(value, ColorRamp):
        return value
    try:
        if isinstance(value, Mapping):
            sources = [key for key in value if key not in ("filter", "grey_is_intensity")]
            grey_is_intensity = value.get("grey_is_intensity", grey_is_intensity)
            if sources not in (["image"], ["stops"]) or not isinstance(grey_is_intensity, bool):
                raise InvalidValueError(
                    'A ramp\'s table has "image" or "stops", and maybe "filter", and maybe '
                    '"grey_is_intensity" as true or false.'
                )
            value, filter = value[sources[0]], value.get("filter", filter)
        return ColorRamp(value, filter, grey_is_intensity=grey_is_intensity)
    except InvalidValueError as error:
        raise InvalidValueError(f"{name}: {error}") from None


def _texels(array: NDArray[Any], grey_is_intensity: bool) -> list[Color]:
    if array.ndim == 3 or (array.ndim == 2 and array.shape[1] not in (3, 4)):
        height, width = array.shape[:2]
        array = array[height // 2] if width >= height else array[:, width // 2]
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or not array.size:
        raise InvalidValueError("A ramp's array holds greys, RGB or RGBA colours, or an image.")
    values = array / 255 if array.dtype == np.uint8 else array
    rows = np.repeat(values[:, None], 3, axis=1) if values.ndim == 1 else values[:, :3]
    if grey_is_intensity and (rows == rows[:, :1]).all():
        return [Color.linear(*row) for row in rows.tolist()]
    return [Color(row) for row in rows.tolist()]


def _stops(items: object, filter: Filter) -> tuple[tuple[float, Color], ...]:
    listed = list(items) if isinstance(items, Iterable) else []
    if not listed:
        raise InvalidValueError(
            f"{reprlib.repr(items)} is not a ramp: give an image, colours or stops."
        )
    if all(isinstance(item, (list, tuple)) and len(item) == 2 for item in listed):
        stops = [
            (as_number(position, "A stop's position", 0, 1), as_color(color, "A stop's colour"))
            for position, color in listed
        ]
        return tuple(sorted(stops, key=lambda stop: stop[0]))
    # As in a texture, each colour gets an equal share, and blends run between their middles.
    middle = 0.5 if filter == "linear" else 0.0
    return tuple(
        ((index + middle) / len(listed), as_color(color, "A ramp's colour"))
        for index, color in enumerate(listed)
    )
