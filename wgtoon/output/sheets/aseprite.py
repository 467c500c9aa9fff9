"""A sheet's description, in the JSON that Aseprite exports and game engines import."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from wgtoon.output.sheets.fitting import Fit
from wgtoon.output.sheets.packing import Atlas
from wgtoon.output.sheets.rows import Row

APP = "wgtoon"


def describe(rows: Sequence[Row], atlas: Atlas, fit: Fit) -> dict[str, Any]:
    (width, height), (pivot_x, pivot_y), scale = fit
    played = [
        (f"{row.name}_{column}", milliseconds)
        for row in rows
        for column, milliseconds in enumerate(row.timing.milliseconds)
    ]
    frames = [
        {
            # Phaser looks a frame up by its number, and takes its origin from `pivot`.
            "filename": str(number),
            "name": name,
            "frame": _rectangle(*frame[:4]),
            "rotated": False,
            "trimmed": (frame.width, frame.height) != fit.cell,
            "spriteSourceSize": _rectangle(frame.left, frame.top, frame.width, frame.height),
            "sourceSize": {"w": width, "h": height},
            "pivot": {"x": pivot_x / width, "y": pivot_y / height},
            "duration": milliseconds,
        }
        for number, (frame, (name, milliseconds)) in enumerate(
            zip(atlas.frames, played, strict=True)
        )
    ]
    ends = accumulate(row.timing.length for row in rows)
    tags = [
        {"name": row.name, "from": end - row.timing.length, "to": end - 1, "direction": "forward"}
        | ({"repeat": "1"} if row.timing.once else {})
        for row, end in zip(rows, ends, strict=True)
    ]
    pivot_key = {
        "frame": 0,
        "bounds": _rectangle(0, 0, width, height),
        "pivot": {"x": pivot_x, "y": pivot_y},
    }
    meta = {
        "app": APP,
        "version": "1.3",
        "image": "",
        "format": "RGBA8888",
        "size": {"w": atlas.size[0], "h": atlas.size[1]},
        "scale": "1",
        "frameTags": tags,
        "layers": [{"name": "sprite", "opacity": 255, "blendMode": "normal"}],
        "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [pivot_key]}],
        "pixelsPerUnit": scale,
    }
    return {"frames": frames, "meta": meta}


def frames_in(data: dict[str, Any], tag: dict[str, Any]) -> list[dict[str, Any]]:
    return list(data["frames"][tag["from"] : tag["to"] + 1])


def pivot_of(data: dict[str, Any]) -> tuple[int, int]:
    pivot = data["meta"]["slices"][0]["keys"][0]["pivot"]
    return pivot["x"], pivot["y"]


def _rectangle(x: int, y: int, width: int, height: int) -> dict[str, int]:
    return {"x": x, "y": y, "w": width, "h": height}
