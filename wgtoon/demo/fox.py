"""A fox kit in a wizard's hat, with a lantern, on a mossy rock."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from wgsl.color import as_color
from wgtoon.arrays import Floats
from wgtoon.demo.shapes import Shape, ball, bezier, circle, lathe, patch, sheet, tube
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene

PALETTE = {
    "fur": "#ff9a45",
    "cream": "#fff3de",
    "cocoa": "#6e4140",
    "ink": "#38203a",
    "blush": "#ff9f9b",
    "white": "#ffffff",
    "cloth": "#5b74d9",
    "red": "#ee5560",
    "gold": "#ffcf55",
    "wood": "#b0764e",
    "moss": "#97d174",
    "stone": "#aeb0c8",
}
Painted: TypeAlias = Iterator[tuple[str, Shape]]


def demo_scene() -> Scene:
    """A small fox wizard, about two units tall, facing +Z."""
    scene = Scene()
    for name, parts in {
        "Head": _on_neck(_head()),
        "Face": _on_neck(_face()),
        "Hat": _on_neck(_hat()),
        "Body": _body(),
        "Scarf": _scarf(),
        "Tail": _tail(),
        "Staff": _staff(),
        "Mushrooms": _mushrooms(),
        "Plinth": _plinth(),
    }.items():
        scene.add(_mesh(name, parts))
    return scene


def _mesh(name: str, parts: Painted) -> Mesh:
    pieces = [
        Piece(
            shape.faces(),
            {"positions": shape.points.reshape(-1, 3), "normals": shape.normals.reshape(-1, 3)},
            Paint(color, as_color(PALETTE[color], color).rgba),
        )
        for color, shape in parts
    ]
    return Mesh.join(name, pieces, crease_angle=10)


def _on_neck(parts: Painted) -> Painted:
    return ((color, shape.placed((0, 1.03, 0), turn=(-7, 12, -5))) for color, shape in parts)


def _both(color: str, shape: Shape) -> Painted:
    yield from ((color, shape), (color, shape.mirrored()))


def _skull(angles: Floats) -> Floats:
    """The head at (longitude, latitude) in degrees: a bun with full cheeks and a small snout."""
    lon, lat = np.radians(angles[..., 0]), np.radians(angles[..., 1])
    x, y, z = np.cos(lat) * np.sin(lon), np.sin(lat), np.cos(lat) * np.cos(lon)
    cheeks = 0.07 * np.exp(-(((y + 0.35) / 0.35) ** 2))
    snout = 0.06 * np.exp(-((x / 0.3) ** 2) - ((y + 0.25) / 0.22) ** 2) * np.maximum(z, 0)
    return np.stack([x * (0.43 + cheeks), y * 0.36, z * 0.38 + snout], axis=-1)


def _head() -> Painted:
    lon, v = np.meshgrid(np.linspace(-180, 180, 72, endpoint=False), np.linspace(-1, 1, 41))
    mask = np.interp(np.abs(lon), (0, 180), (-10, -10))
    skull = sheet(_skull, np.stack([lon, mask + v * (89.99 - np.sign(v) * mask)], axis=-1))
    yield "cream", skull.band(0, 0.5)
    yield "fur", skull.band(0.5, 1)
    ear = lathe(bezier([(0.12, 0), (0.2, 0.14), (0.1, 0.36), (0, 0.44)]), 24)
    ear = ear.placed((0.26, 0.16, 0), (1, 1, 0.5), (0, 0, -34))
    yield from _both("fur", ear.band(0, 0.62))
    yield from _both("cocoa", ear.band(0.62, 1))


def _face() -> Painted:
    for color, at, size, layer in (
        ("ink", (27, 1), (9, 13), 1),
        ("white", (25, 6), (3.5, 4), 2),
        ("blush", (43, -19), (8, 5), 1),
    ):
        yield from _both(color, sheet(_skull, patch(circle(28) * size + at), 0.002 * layer))
    yield "ink", ball((0, -0.06, 0.43), (0.035, 0.025, 0.025))


def _hat() -> Painted:
    brim = lathe(bezier([(0, 0), (0.5, -0.06), (0.5, 0.02), (0, 0.04)]))
    cone = tube(bezier([(0, 0, 0, 0.22), (0, 0.3, 0, 0.12), (0, 0.7, 0, 0.1), (0.3, 0.4, 0, 0)]))
    for color, shape in ("cloth", brim), ("gold", cone.band(0, 0.1)), ("cloth", cone.band(0.1, 1)):
        yield color, shape.placed((0, 0.34, -0.04), turn=(-12, 0, 0))


def _body() -> Painted:
    yield "cloth", lathe(bezier([(0, 0.14), (0.5, 0.05), (0.3, 0.3), (0.14, 0.75)]))
    yield from _both("cocoa", ball((0.12, 0.05, 0.07), (0.09, 0.08, 0.13)))


def _scarf() -> Painted:
    yield "red", lathe(circle(16)[np.arange(17) % 16] * 0.07 + (0.19, 0.66))


def _tail() -> Painted:
    tail = tube(
        bezier([(0, 0.2, -0.1, 0), (0.7, 0, -0.4, 0.3), (0.5, 0.7, -0.4, 0.3), (0.8, 0.9, -0.4, 0)])
    )
    yield "fur", tail.band(0, 0.6)
    yield "cream", tail.band(0.6, 1)


def _staff() -> Painted:
    yield "wood", tube(bezier([(-0.45, 0, 0.2, 0.02), (-0.65, 1.3, 0.2, 0.03)]))


def _mushrooms() -> Painted:
    yield "red", ball((0.45, 0.05, 0.3), (0.1, 0.07, 0.1))


def _plinth() -> Painted:
    yield "stone", lathe([(0, -0.2), (0.7, -0.2), (0.8, 0), (0, 0)], 9).faceted()
