"""The fixed scenes that back ends are compared on. They are made by code, from few triangles."""

import dataclasses

import numpy as np
from numpy.typing import ArrayLike

from wgsl.params.color import Color
from wgsl.params.textures import Picture, Sampling, Texture
from wgtoon.core.arrays import Floats, normalized
from wgtoon.demo.shapes import Shape, ball, lathe, ring
from wgtoon.scene.camera import Camera
from wgtoon.scene.lights import Ambient, PointLight, SpotLight, Sun
from wgtoon.scene.mesh import Mesh, Piece
from wgtoon.scene.node import Skin
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import NO_PARENT

CAMERA = Camera.perspective((0.3, 1.9, 6.5), (0, 0, 0), fov=27)


def _waves(
    side: int, sampling: Sampling, base: ArrayLike, by_u: ArrayLike, by_v: ArrayLike
) -> Texture:
    wave = np.sin(np.linspace(0, 2 * np.pi, side, endpoint=False))[:, None]
    texels = np.asarray(base) + wave * np.asarray(by_u) + wave[:, None] * np.asarray(by_v)
    return Texture(Picture(np.rint(255 * texels).astype(np.uint8)), sampling)


# GPUs filter with few bits, and a hard edge cut from a filtered value wanders by whole pixels.
# So what feeds an edge is unfiltered, and what is filtered is a gentle wave, read from mipmaps.
_BLOCKY = Sampling(magnify="nearest", minify="nearest", mipmaps=None)
_TINTS = (0.75, 0.6, 0.5, 0.6), (0.2, 0, -0.2, 0), (0, 0.2, 0, 0.4)
TILES = _waves(3, _BLOCKY, *_TINTS)
_BUMPS = _waves(3, _BLOCKY, (0.5, 0.5, 1, 1), (0.1, 0, 0, 0), (0, 0.1, 0, 0))
_GRADIENT = _waves(512, Sampling(), *_TINTS)


def still_life(textured: bool = False) -> Scene:
    """A ball over a ring on a plate, under two suns. All three need one pipeline."""
    paint = Paint(texture=TILES, normal_map=_BUMPS) if textured else Paint()
    scene = _lit_scene()
    for shape, color in (
        (ball((-0.75, 0.3, 0), 0.95, sides=32), "#f0a070"),
        (ring(0.6, 0.27, sides=24).placed((1.1, 0.1, 0.3), turn=(65, -30, 0)), "#80c0d8"),
        (lathe([(2.1, -0.8), (1, -0.8), (0, -0.8)], sides=12), "#e8e0d0"),
    ):
        scene.add(_mesh(shape, dataclasses.replace(paint, color=Color(color).rgba)))
    return scene


def glowing_ball() -> Scene:
    """A ball whose paint gives off light."""
    scene, paint = _lit_scene(), Paint(color=Color("#5080c0").rgba, emission=(0.4, 0.1, 0))
    scene.add(_mesh(ball(0, 1.2, sides=32), paint))
    return scene


def lamplit(*more: Ambient) -> Scene:
    """The still life under a point light and a spot light, which both cast shadows."""
    scene = still_life()
    scene.lights = [
        PointLight((-1.8, 2, 1.5), "#ffe0c0", 7, range=12),
        SpotLight((2, 2.5, 1), (2, 3, 1), "#80a0ff", 5, outer_angle=25),
        *more,
    ]
    return scene


def every_paint() -> Scene:
    """Textured, normal-mapped, mirrored, cut-out, blended, hard-edged, skinned and morphed."""
    scene, round_shape = _lit_scene(), ball(0, 0.62, sides=24)
    bumpy = _mesh(round_shape, Paint(texture=_GRADIENT, normal_map=_BUMPS))
    scene.add(bumpy, _placed(-1.35, 0.7))
    scene.add(bumpy, _placed(-1.35, -0.7) @ np.diag([-1.1, 0.9, 1, 1]))
    holed = Paint(texture=_GRADIENT, alpha_mode="mask", double_sided=True)
    scene.add(_mesh(round_shape, holed), _placed(0, 0.7))

    block = lathe([(0, -0.4), (0.6, -0.4), (0.6, 0.4), (0, 0.4)], sides=5).faceted()
    scene.add(_mesh(block, Paint(color=Color("#90c890").rgba)), _placed(0, -0.7))
    glass = Paint(color=(0.2, 0.4, 1, 0.5), alpha_mode="blend")
    scene.add(_mesh(ball(0, 0.4), glass), _placed(0.5, -0.55, 0.9))

    limb = ball(0, (0.35, 1.1, 0.35), sides=24)
    points = limb.points.reshape(-1, 3)
    upper = np.clip(points[:, 1] + 0.5, 0, 1)[:, None]
    skinned = _mesh(
        limb,
        Paint(color=Color("#e87878").rgba),
        joints=np.tile([0.0, 1, 0, 0], (len(points), 1)),
        weights=np.hstack([1 - upper, upper, 0 * upper, 0 * upper]),
        morphs=np.hstack([points * (0.5, 0, 0), 0 * points])[:, None],
    )
    bend = np.array([[0.8, -0.6, 0, 0], [0.6, 0.8, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    skin = Skin(np.array([1, 2]), np.stack([np.eye(4)] * 2))
    node = scene.append(NO_PARENT, np.eye(4), mesh=skinned, skin=skin, morph_weights=np.ones(1) / 2)
    scene.append(scene.append(node.index, _placed(1.55, 0)).index, bend)
    return scene


def portrait() -> Scene:
    """A head of balls, known by their names. Locks of its fringe hang before the eyes."""
    scene = _lit_scene()
    parts = [("Face", "#ffe0c8", ball(0, (1.4, 1.45, 1.2), sides=32))]
    for side in (-1, 1):
        parts.append(("Eye", "#208060", ball((0.55 * side, 0, 1.05), (0.3, 0.35, 0.12), sides=24)))
    for x in (-1.05, -0.55, 0.05, 0.6, 1.05):
        lock = ball((x, 0.65, 1.3 - 0.45 * x * x), (0.3, 0.8, 0.15), sides=24)
        parts.append(("Hair", "#9060c0", lock))
    for name, color, shape in parts:
        scene.add(_mesh(shape, Paint(name, Color(color).rgba)))
    return scene


def _lit_scene() -> Scene:
    return Scene([Sun((-0.5, 0.7, 0.55)), Sun((0.9, 0.1, 0.2), "#6080ff", 0.3, shadows=False)])


def _mesh(shape: Shape, paint: Paint, **more: Floats) -> Mesh:
    points, normals = (grid.reshape(-1, 3) for grid in shape)
    attributes = {"positions": points, "normals": normalized(normals), **more}
    if paint.texture:
        across = points @ np.array([[0.8, 0.1], [0.1, -0.8], [0.3, 0.4]])
        attributes["uvs"] = np.tile(across, 2)
    return Mesh.join("", [Piece(shape.faces(), attributes, paint)])


def _placed(x: float, y: float, z: float = 0) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix
