"""A fox kit in a wizard's hat, with a lantern, on a mossy rock."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wgsl.color import as_color
from wgtoon.arrays import Floats, normalized
from wgtoon.demo.shapes import Shape, ball, bezier, lathe, ring, sheet, spot, tube
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene

PALETTE = {
    "fur": "#ff9a45",
    "cream": "#fff3de",
    "cocoa": "#6e4140",
    "ink": "#38203a",
    "iris": "#3fc4b8",
    "blush": "#ff9f9b",
    "white": "#ffffff",
    "cloth": "#5b74d9",
    "red": "#ee5560",
    "gold": "#ffcf55",
    "glow": "#ffe97d",
    "wood": "#b0764e",
    "moss": "#97d174",
    "stone": "#aeb0c8",
}
Painted: TypeAlias = Iterable[tuple[str, Shape]]


def demo_scene() -> Scene:
    """A small fox wizard, about two units tall, facing +Z."""
    scene = Scene()
    for name, parts in {
        "Head": _on_neck(_head()),
        "Face": _on_neck(_face()),
        "Hat": _on_neck(_placed(_hat(), (0, 0.345, -0.03), turn=(-4, 0, 0))),
        "Body": _body(),
        "Scarf": _scarf(),
        "Tail": _tail(),
        "Staff": _placed(_staff(), (-0.48, 0, 0.1), turn=(0, 20, 0)),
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


def _placed(parts: Painted, at: ArrayLike, size: float = 1, turn: ArrayLike = (0, 0, 0)) -> Painted:
    return ((color, shape.placed(at, size, turn)) for color, shape in parts)


def _on_neck(parts: Painted) -> Painted:
    return _placed(parts, (0, 0.98, 0), turn=(-5, 14, -5))


def _both(color: str, shape: Shape) -> Painted:
    yield from ((color, shape), (color, shape.mirrored()))


def _striped(shape: Shape, colors: str, *borders: float) -> Painted:
    for color, ends in zip(colors.split(), pairwise((0, *borders, 1)), strict=True):
        yield color, shape.band(*ends)


def _skull(angles: Floats) -> Floats:
    """The head at (longitude, latitude) in degrees: a bun with full cheeks and a small snout."""
    lon, lat = np.radians(angles[..., 0]), np.radians(angles[..., 1])
    x, y, z = np.cos(lat) * np.sin(lon), np.sin(lat), np.cos(lat) * np.cos(lon)
    cheeks = 0.05 * np.exp(-(((y + 0.45) / 0.5) ** 2))
    snout = 0.05 * np.exp(-((x / 0.3) ** 2) - ((y + 0.27) / 0.25) ** 2) * np.maximum(z, 0)
    return np.stack([x * (0.43 + cheeks), y * 0.36, z * (0.37 + cheeks / 2) + snout], axis=-1)


def _upturned(shape: Shape) -> Shape:
    """Leans normals up and forwards, as anime models do, so that shadow keeps off the face."""
    front = np.clip(shape.points[..., 2:] / 0.4, 0, 1)
    return Shape(shape.points, normalized(shape.normals + front * np.array([-0.2, 0.75, 0.6])))


def _head() -> Painted:
    lon, v = np.meshgrid(np.linspace(-180, 180, 80, endpoint=False), np.linspace(-1, 1, 37))
    # The middle ring is the edge of the pale muzzle: up over each cheek, and down to the nape.
    edge = -11 + 6 * np.sin(np.radians(lon * 1.8)) ** 2 - 60 * np.sin(np.radians(lon / 2)) ** 6
    skull = sheet(_skull, np.stack([lon, edge + v * (89.999 - np.sign(v) * edge)], axis=-1))
    yield from _striped(_upturned(skull), "cream fur", 0.5)
    leaf = [(0.1, -0.05), (0.25, 0.08), (0.14, 0.3), (0.02, 0.45), (0, 0.45)]
    ear = lathe(bezier(leaf, 16), 24)
    for color, shape in (
        *_striped(ear.placed(size=(1.05, 1, 0.45)), "fur cocoa", 0.62),
        ("cream", ear.placed((0, 0.04, 0.045), (0.68, 0.72, 0.26), (-4, 0, 0))),
    ):
        yield from _both(color, shape.placed((0.28, 0.16, 0.07), turn=(6, 8, -40)))
    tuft = lathe(bezier([(0.1, 0), (0.07, 0.1), (0, 0.19)], 6), 16)
    for at, tilt in ((0.38, -0.11, 0.06), -88), ((0.35, -0.16, 0.06), -112):
        yield from _both("cream", tuft.placed(at, turn=(0, 0, tilt)))


def _face() -> Painted:
    ovals = [("ink", 0, -26, 4.8, 7.5, 1), ("blush", 0, -28.5, 3.2, 3.4, 2)]
    for side in -1, 1:
        ovals += [
            ("ink", 5 * side, -20.6, 5, 3.8, 3),  # All but a smile of this is covered by the next.
            ("cream", 5.9 * side, -18.9, 4.6, 3.8, 4),
            ("blush", 43 * side, -21, 8, 5, 1),
            ("cream", 23 * side, 25, 4.5, 2.8, 1),
            ("ink", 27 * side, 0, 11, 15, 2),
            ("iris", 27 * side, -3.6, 8, 8.8, 3),
            ("ink", 26.5 * side, 1.5, 7.4, 8.4, 4),
            ("white", 27 * side - 3.2, 6.5, 3, 3.8, 5),
            ("white", 27 * side + 4, -4.5, 0.8, 1.1, 5),
        ]
    for color, lon, lat, width, height, layer in ovals:
        yield color, _upturned(spot(_skull, (lon, lat), (width, height), layer))
    yield "ink", ball(_skull(np.array([0, -11.5])), (0.03, 0.021, 0.022))


def _star(at: ArrayLike, size: float, turn: ArrayLike) -> Shape:
    return lathe([(0, -0.4), (0.75, 0), (0, 0.4)], 10, 5, 0.32).placed(at, size, turn).faceted()


def _hat() -> Painted:
    brim = lathe(bezier([(0, 0), (0.3, 0), (0.56, -0.16), (0.6, -0.06), (0.3, 0.05), (0, 0.06)]))
    yield "cloth", brim.placed(size=(0.92, 1, 1))
    spine = [(0, 0, 0, 0.25), (0, 0.25, 0, 0.17), (-0.12, 0.62, 0, 0.1), (0.2, 0.62, 0, 0.08)]
    yield "cloth", tube(bezier([*spine, (0.25, 0.36, 0, 0.04), (0.4, 0.42, 0, 0)], 32), 28)
    yield "red", lathe([(0.22, 0), (0.255, 0.02), (0.245, 0.06), (0.222, 0.115), (0.19, 0.12)])
    yield "gold", _star((0.02, 0.11, 0.25), 0.1, (75, 0, 80))
    yield "gold", ball((0.41, 0.42, 0), 0.045)


def _body() -> Painted:
    robe = [(0, 0.14), (0.5, 0.1), (0.36, 0.06), (0.27, 0.3), (0.2, 0.6), (0.12, 0.72)]
    yield from _striped(lathe(bezier(robe), 48, 6, 0.02), "cloth gold cloth", 0.2, 0.4)
    yield from _both("cocoa", ball((0.12, 0.05, 0.12), (0.085, 0.075, 0.125)))
    sleeve = lathe(bezier([(0.05, 0), (0.07, 0.15), (0.15, 0.35), (0.09, 0.3), (0, 0.28)], 14), 24)
    arm = [*_striped(sleeve, "cloth gold", 0.45), ("cocoa", ball((0, 0.34, 0), 0.065))]
    yield from _placed(arm, (-0.17, 0.55, 0.02), turn=(15, 0, 102))
    yield from _placed(arm, (0.13, 0.57, 0.05), turn=(18, 0, -122))


def _scarf() -> Painted:
    yield "red", ring(0.185, 0.07).placed((0, 0.62, 0), turn=(6, 0, 0))
    knot = (0.06, 0.57, 0.245)
    yield "red", ball(knot, 0.055)
    end = lathe(bezier([(0.02, 0), (0.05, 0.12), (0.11, 0.26), (0, 0.25)], 14), 16)
    for size, turn in (1, (16, 0, -160)), (0.85, (22, 0, -200)):
        yield from _striped(end.placed(knot, (size, size, 0.35), turn), "red cream red", 0.45, 0.6)


def _tail() -> Painted:
    spine = [(0, 0.27, -0.1, 0.04), (0.3, 0.12, -0.35, 0.1), (0.78, 0.22, -0.45, 0.4)]
    spine += [(0.5, 0.66, -0.45, 0.22), (0.8, 0.86, -0.45, 0)]
    tail = tube(bezier(spine, 30), 48, across=(0.5, 0, 1))
    yield from _striped(tail.slid(np.abs(np.arange(48) % 8 - 4) * 0.7 - 1.4), "fur cream", 0.66)


def _staff() -> Painted:
    pole = [(0.04, -0.02, 0, 0.018), (0.02, 0.5, 0, 0.022), (-0.13, 0.85, 0, 0.024)]
    crook = [(-0.14, 1.2, 0, 0.027), (-0.148, 1.48, 0, 0.032), (-0.45, 1.45, 0, 0.026)]
    crook += [(-0.39, 1.22, 0, 0.016)]
    yield "wood", tube(np.vstack([bezier([*pole, crook[0]], 10), bezier(crook)[1:]]), 12)
    yield "wood", ball(crook[-1][:3], 0.026, 12)
    yield from _placed(_lantern(), (-0.39, 0.9, 0))


def _lantern() -> Painted:
    glass = lathe([(0.06, 0), (0.1, 0.09), (0.09, 0.17)], 6)
    # Normals that lean to the sky keep the glass bright all round.
    yield "glow", Shape(glass.points, normalized(glass.normals + np.array([0, 3, 0])))
    yield "red", lathe([(0, 0.16), (0.135, 0.16), (0.04, 0.25), (0, 0.25)], 6).faceted()
    yield "red", lathe([(0, -0.05), (0.08, -0.015), (0.08, 0.01), (0, 0.01)], 6).faceted()
    yield "gold", ring(0.035, 0.01, 16).placed((0, 0.275, 0), turn=(90, 0, 0))


def _mushrooms() -> Painted:
    stem = lathe(bezier([(0.16, 0), (0.28, 0.1), (0.13, 0.55)], 6), 16)
    cap = lathe(bezier([(0, 0.5), (0.7, 0.35), (0.55, 0.7), (0.3, 0.95), (0, 0.95)], 14), 24)
    toadstool = [("cream", stem), ("red", cap)]
    for ring_index, side in (7, 1), (7, 7), (7, 13), (7, 19), (10, 22), (11, 16), (11, 6):
        at = cap.points[ring_index, side] - 0.1 * cap.normals[ring_index, side]
        toadstool.append(("cream", ball(at, 0.145, 12)))
    yield from _placed(toadstool, (0.52, -0.02, 0.24), 0.25, (0, 0, -8))
    yield from _placed(toadstool, (0.38, -0.02, 0.42), 0.16, (14, -20, 0))


def _plinth() -> Painted:
    rock = lathe([(0, -0.3), (0.56, -0.3), (0.76, -0.17), (0.7, -0.06), (0, -0.06)], 9, 4, 0.04)
    yield "stone", rock.faceted()
    moss = bezier([(0.6, -0.1), (0.76, -0.1), (0.76, 0.02), (0.6, 0), (0, 0)], 12)
    yield "moss", lathe(moss, 72, 9, 0.035)
