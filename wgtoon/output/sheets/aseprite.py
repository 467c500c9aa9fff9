"""A sheet's description, in the JSON that Aseprite exports and game engines import."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wgtoon.output.films.timing import ticks_of
from wgtoon.output.sheets.fitting import Fit

APP = "wgtoon"
_COMPASS = "S SSW SW WSW W WNW NW NNW N NNE NE ENE E ESE SE SSE".split()  # noqa: SIM905
_STILL_MILLISECONDS = 100


class Row(NamedTuple):
    clip: str
    heading: float
    """Degrees clockwise on screen from facing the viewer."""
    seconds_per_frame: float

    @property
    def name(self) -> str:
        point, rest = divmod(round(self.heading % 360, 6), 360 / len(_COMPASS))
        return f"{self.clip}_{f'{self.heading % 360:.6g}' if rest else _COMPASS[int(point) % 16]}"


def describe(rows: Sequence[Row], columns: int, cell: tuple[int, int], fit: Fit) -> dict[str, Any]:
    (width, height), (pivot_x, pivot_y) = cell, fit.pivot
    whole = {"x": 0, "y": 0, "w": width, "h": height}
    frames = [
        {
            "filename": f"{row.name}_{column}",
            "frame": whole | {"x": column * width, "y": index * height},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": whole,
            "sourceSize": {"w": width, "h": height},
            "duration": max(
                ticks_of(column, 1000 * row.seconds_per_frame or _STILL_MILLISECONDS), 1
            ),
        }
        for index, row in enumerate(rows)
        for column in range(columns)
    ]
    tags = [
        {
            "name": row.name,
            "from": index * columns,
            "to": (index + 1) * columns - 1,
            "direction": "forward",
        }
        for index, row in enumerate(rows)
    ]
    pivot_key = {"frame": 0, "bounds": whole, "pivot": {"x": pivot_x, "y": pivot_y}}
    meta = {
        "app": APP,
        "version": "1.3",
        "image": "",
        "format": "RGBA8888",
        "size": {"w": columns * width, "h": len(rows) * height},
        "scale": "1",
        "frameTags": tags,
        "layers": [{"name": "sprite", "opacity": 255, "blendMode": "normal"}],
        "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [pivot_key]}],
        "pixelsPerUnit": fit.pixels_per_unit,
    }
    return {"frames": frames, "meta": meta}
