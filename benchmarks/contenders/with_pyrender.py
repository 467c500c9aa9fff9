"""pyrender on EGL: lit, not toon. It always draws with 4x MSAA and reads depth back too."""

import math
import os
from collections.abc import Iterable, Iterator

import numpy as np

from benchmarks.contenders import Image, Prepared
from benchmarks.scenes import OUTLINE_PIXELS, SUN, Character, NotRunError, Stage, Vector
from benchmarks.shapes import Floats


def prepare(stage: Stage, full: bool, backend: str | None) -> Prepared:
    spheres = stage.content
    if isinstance(spheres, Character):
        raise NotRunError("it has no skinning or animation")
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    vars(np)["infty"] = np.inf  # pyrender still uses this name, which NumPy 2 dropped.
    import OpenGL

    OpenGL.ERROR_CHECKING = False  # Else glGetError follows every call.
    from OpenGL.raw.EGL import _errors

    vars(_errors).setdefault("_error_checker", None)  # PyOpenGL 3.1.0 forgets it in that mode.
    import pyrender
    from OpenGL import GL

    def primitive(positions: Floats, faces: object, color: Vector, metallic: float) -> object:
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(*color, 1.0), metallicFactor=metallic, alphaMode="OPAQUE"
        )
        return pyrender.Primitive(positions, normals, indices=faces, material=material)

    positions, normals, faces = spheres.shape
    # With no vertex shader of one's own, the hull is a larger mesh turned inside out.
    pixel = 2 * stage.distance * math.tan(math.radians(stage.fov / 2)) / stage.size[1]
    inflated = positions + normals * np.float32(OUTLINE_PIXELS * pixel)
    scene = pyrender.Scene(bg_color=(0.0, 0.0, 0.0, 0.0), ambient_light=(0.3, 0.3, 0.3))
    hull = pyrender.Mesh([primitive(inflated, faces[:, ::-1], (0, 0, 0), 1.0)]) if full else None
    nodes = []
    for color, matrix in zip(spheres.colors, spheres.transforms[0], strict=True):
        nodes.append(scene.add(pyrender.Mesh([primitive(positions, faces, color, 0)]), pose=matrix))
        if hull:
            scene.add(hull, parent_node=nodes[-1])
    scene.add(pyrender.DirectionalLight(intensity=2.5), pose=_facing(SUN))
    camera = scene.add(pyrender.PerspectiveCamera(math.radians(stage.fov), *stage.depth_range))
    renderer, views = pyrender.OffscreenRenderer(*stage.size), stage.camera_matrices()

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        for number in numbers:
            scene.set_pose(camera, views[number % len(views)])
            if spheres.moving:
                matrices = spheres.transforms[number % len(spheres.transforms)]
                for node, matrix in zip(nodes, matrices, strict=True):
                    scene.set_pose(node, matrix)
            yield renderer.render(scene, pyrender.RenderFlags.RGBA)[0]

    return Prepared(f"{GL.glGetString(GL.GL_RENDERER).decode()}, OpenGL", frames)


def _facing(direction: Vector) -> Floats:
    """A rotation whose +Z is `direction`."""
    back = np.divide(direction, math.hypot(*direction))
    right = np.cross((0, 1, 0), back)
    right = right / np.linalg.norm(right)
    matrix = np.eye(4, dtype=np.float32)
    matrix[:3, :3] = np.column_stack([right, np.cross(back, right), back])
    return matrix
