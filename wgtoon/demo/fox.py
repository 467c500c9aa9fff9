"""A fox kit in a wizard's hat, with a lantern, on a mossy rock."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.color import as_color
from wgtoon.core.arrays import Floats, normalized
from wgtoon.demo.shapes import Shape, ball, bezier, globe, lathe, ring, sheet, sphere, spot, tube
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
"""Shapes, each with the name of its colour, which is also the name of its material."""


def demo_scene() -> Scene:
    """A small fox wizard, about two units tall, facing +Z."""
    scene = Scene()
    for name, parts in {
        "Head": _on_neck(_head()),
        "Face": _on_neck(_face()),
        "Hat": _on_neck(_placed(_hat(), (0, 0.35, -0.03), turn=(4, 0, 0))),
        "Body": _body(),
        "Scarf": _scarf(),
        "Tail": _tail(),
        "Staff": _placed(_staff(), (-0.49, 0, 0.1), turn=(0, 20, 0)),
        "Mushrooms": _mushrooms(),
        "Plinth": _plinth(),
    }.items():
        # Mirrored, so that the head turns towards the default camera.
        scene.add(_mesh(name, parts), np.diag([-1.0, 1, 1, 1]))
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
    return _placed(parts, (0, 0.98, 0), turn=(-5, 18, -5))


def _both(color: str, shape: Shape) -> Painted:
    yield from ((color, shape), (color, shape.mirrored()))


def _striped(shape: Shape, colors: str, *borders: float) -> Painted:
    for color, ends in zip(colors.split(), pairwise((0, *borders, 1)), strict=True):
        yield color, shape.band(*ends)


def _skull(angles: Floats) -> Floats:
    """A bun with full cheeks and a small snout."""
    x, y, z = np.moveaxis(sphere(angles), -1, 0)
    cheeks = 0.05 * np.exp(-(((y + 0.45) / 0.5) ** 2))
    snout = 0.055 * np.exp(-((x / 0.3) ** 2) - ((y + 0.27) / 0.25) ** 2) * np.maximum(z, 0)
    return np.stack([x * (0.43 + cheeks), y * 0.36, z * (0.37 + cheeks / 2) + snout], axis=-1)


def _ear(angles: Floats) -> Floats:
    """A pointed leaf."""
    x, _, z = np.moveaxis(sphere(angles), -1, 0)
    taper = np.hypot(x, z) ** -0.15
    return np.stack([0.19 * x * taper, angles[..., 1] / 250, 0.085 * z * taper], axis=-1)


def _upturned(shape: Shape) -> Shape:
    """Leans normals up and forwards, as anime models do, so that shadow keeps off the face."""
    front = np.clip(shape.points[..., 2:] / 0.4, 0, 1)
    return Shape(shape.points, normalized(shape.normals + front * np.array([-0.2, 0.75, 0.6])))


def _head() -> Painted:
    angles = globe(80, 36)
    lon, lat = np.radians(angles[..., 0]), angles[..., 1]
    # The middle ring is the edge of the pale muzzle: up over each cheek, and down to the nape.
    lat += (-11 + 6 * np.sin(lon * 1.8) ** 2 - 60 * np.sin(lon / 2) ** 6) * (1 - np.abs(lat) / 90)
    yield from _striped(_upturned(sheet(_skull, angles)), "cream fur", 0.5)
    outside = _striped(sheet(_ear, globe(28, 24)).band(0.25, 1), "fur cocoa", 0.72)
    for color, shape in *outside, ("cream", spot(_ear, (0, 5), (32, 38), 3)):
        yield from _both(color, shape.placed((0.335, 0.24, 0.07), turn=(6, 8, -40)))
    cone = lathe(bezier([(0.1, 0), (0.075, 0.1), (0, 0.18)], 6), 16)
    for at, tilt in ((0.37, -0.125, 0.07), -84), ((0.34, -0.16, 0.07), -110):
        tuft = cone.placed(at, turn=(0, 0, tilt)).points
        # Tufts borrow the cheek's normals, so that one clean shadow runs across them all.
        x, y, z = np.moveaxis(normalized(tuft / (0.47, 0.36, 0.39)), -1, 0)
        cheek = sheet(_skull, np.degrees(np.stack([np.arctan2(x, z), np.arcsin(y)], axis=-1)))
        yield from _both("cream", Shape(tuft, _upturned(cheek).normals))


def _face() -> Painted:
    ovals: list[tuple[str, float, float, float, float, int]] = []
    ovals += [("ink", 0, -26, 4.8, 7.5, 1), ("blush", 0, -28.5, 3.2, 3.4, 2)]
    for side in -1, 1:
        ovals += [
            ("ink", 4.8 * side, -20.6, 4.6, 3.6, 3),  # The next oval trims this to a smile.
            ("cream", 6 * side, -18.8, 4.1, 3.4, 4),
            ("blush", 37 * side, -22, 7, 4.2, 1),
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


def _hat() -> Painted:
    brim = lathe(bezier([(0, 0), (0.3, 0), (0.56, -0.16), (0.6, -0.06), (0.3, 0.05), (0, 0.06)]))
    yield "cloth", brim.placed(size=0.95)
    spine = [(0, 0, 0, 0.25), (0, 0.25, 0, 0.17), (-0.12, 0.62, 0, 0.1), (0.2, 0.62, 0, 0.08)]
    yield "cloth", tube(bezier([*spine, (0.25, 0.36, 0, 0.04), (0.4, 0.42, 0, 0)], 32), 28)
    yield "red", lathe(bezier([(0.25, 0), (0.25, 0.06), (0.235, 0.125), (0.19, 0.12)], 8))
    star = lathe([(0, -0.035), (0.068, 0), (0, 0.035)], 10, lobes=5, depth=0.32).faceted()
    yield "gold", star.placed((0.02, 0.115, 0.258), turn=(78, 0, 82))
    yield "gold", ball((0.41, 0.42, 0), 0.045)


def _body() -> Painted:
    robe = [(0, 0.14), (0.5, 0.1), (0.36, 0.06), (0.27, 0.3), (0.19, 0.55), (0.1, 0.66)]
    yield from _striped(lathe(bezier(robe), 48), "cloth gold cloth", 0.2, 0.4)
    yield from _both("cocoa", ball((0.12, 0.05, 0.12), (0.085, 0.075, 0.125)))
    sleeve = lathe(bezier([(0.05, 0), (0.07, 0.15), (0.15, 0.35), (0.09, 0.3), (0, 0.28)], 14), 24)
    arm = [*_striped(sleeve, "cloth gold", 0.45), ("cocoa", ball((0, 0.335, 0), 0.058))]
    yield from _placed(arm, (-0.17, 0.55, 0.02), turn=(15, 0, 102))
    yield from _placed(arm, (0.14, 0.54, 0.04), turn=(18, 0, -118))


def _scarf() -> Painted:
    yield "red", ring(0.2, 0.062).placed((0, 0.615, 0), turn=(6, 0, 0))
    knot = (0.07, 0.565, 0.265)
    yield "red", ball(knot, 0.05)
    end = lathe(bezier([(0.02, 0), (0.05, 0.12), (0.11, 0.26), (0, 0.25)], 14), 16)
    for size, turn in (1, (16, 0, -160)), (0.85, (22, 0, -200)):
        yield from _striped(end.placed(knot, (size, size, 0.35), turn), "red cream red", 0.45, 0.6)


def _tail() -> Painted:
    spine = [(0, 0.27, -0.1, 0.04), (0.35, 0.14, -0.38, 0.14), (0.72, 0.28, -0.45, 0.36)]
    spine += [(0.56, 0.66, -0.45, 0.24), (0.8, 0.88, -0.45, 0)]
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
    glass = lathe([(0.066, 0), (0.082, 0.085), (0.098, 0.17)], 6)
    # Normals that lean to the sky keep the glass bright all round.
    yield "glow", Shape(glass.points, normalized(glass.normals + np.array([0, 3, 0])))
    yield "red", lathe([(0, 0.16), (0.135, 0.16), (0.04, 0.25), (0, 0.25)], 6).faceted()
    yield "red", lathe([(0, -0.05), (0.08, -0.015), (0.08, 0.01), (0, 0.01)], 6).faceted()
    yield "gold", ring(0.035, 0.01, 16).placed((0, 0.275, 0), turn=(90, 0, 0))


def _cap(angles: Floats) -> Floats:
    x, y, z = np.moveaxis(sphere(angles), -1, 0)
    return np.stack([0.5 * x, 0.55 + 0.25 * y + 0.16 * y * y, 0.5 * z], axis=-1)


def _mushrooms() -> Painted:
    stem = lathe(bezier([(0.16, 0), (0.28, 0.1), (0.13, 0.55)], 6), 16)
    toadstool = [("cream", stem), ("red", sheet(_cap, globe(28, 16)))]
    for lon, lat in (10, 24), (65, 42), (115, 22), (185, 34), (250, 24), (-45, 44):
        toadstool.append(("cream", spot(_cap, (lon, lat), (12 + lat / 8, 11), 6)))
    yield from _placed(toadstool, (0.52, -0.02, 0.27), 0.23, (4, 0, -8))
    yield from _placed(toadstool, (-0.22, -0.02, 0.53), 0.16, (6, 20, 10))


def _plinth() -> Painted:
    rock = [(0, -0.32), (0.5, -0.32), (0.7, -0.16), (0.64, -0.06), (0, -0.06)]
    yield "stone", lathe(rock, 9, lobes=4, depth=0.04).faceted()
    moss = bezier([(0.6, -0.09), (0.8, -0.11), (0.78, 0.02), (0.6, 0), (0, 0)], 12)
    yield "moss", lathe(moss, 96, lobes=12, depth=0.022)
