"""pygfx with MeshToonMaterial. It has no MSAA, so the full look uses FXAA, its cheapest."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pygfx as gfx

from benchmarks.contenders import Image, Prepared, wgpu_adapter_name
from benchmarks.contenders import pygfx_toon as toon
from benchmarks.scenes import Character, NotRunError, Spheres, Stage


def prepare(
    stage: Stage,
    full: bool,
    backend: str | None,
    reader: type[toon.Canvas | toon.Snapshots] = toon.Canvas,
) -> Prepared:
    if backend == "gl":
        raise NotRunError("it needs features that wgpu's OpenGL back end lacks")
    scene, content = toon.lit_scene(), stage.content
    if isinstance(content, Character):
        pose = _add_character(scene, content, full)
    else:
        pose = _add_spheres(scene, content, full)
    # pygfx's fov spans the mean of the view's width and height; with an aspect of 1, the height.
    camera = gfx.PerspectiveCamera(stage.fov, aspect=1, depth_range=stage.depth_range)
    snapshots, views = reader(stage.size, full), stage.camera_matrices()

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        for number in numbers:
            camera.local.matrix = views[number % len(views)]
            pose(number)
            yield snapshots.take(scene, camera)

    return Prepared(wgpu_adapter_name(snapshots.renderer.device.adapter), frames)


def _add_character(scene: Any, character: Character, full: bool) -> Callable[[int], None]:
    model, set_time, _ = toon.load_character(character.path, character.clip, full)
    scene.add(model)
    return lambda number: set_time(character.time(number))


def _add_spheres(scene: Any, spheres: Spheres, full: bool) -> Callable[[int], None]:
    positions, normals, faces = spheres.shape
    geometry = gfx.Geometry(positions=positions, normals=normals, indices=faces)
    meshes, ink = [], toon.HullMaterial()
    for color, matrix in zip(spheres.colors, spheres.transforms[0], strict=True):
        material = gfx.MeshToonMaterial(
            color=gfx.Color.from_physical(*color), side="front", alpha_mode="solid"
        )
        mesh = gfx.Mesh(geometry, material)
        mesh.local.state_basis = "matrix"  # Spares it from decomposing each matrix.
        mesh.local.matrix = matrix
        if full:
            toon.add_hull(mesh, ink)
        meshes.append(mesh)
    scene.add(*meshes)

    def pose(number: int) -> None:
        if spheres.moving:
            matrices = spheres.transforms[number % len(spheres.transforms)]
            for mesh, matrix in zip(meshes, matrices, strict=True):
                mesh.local.matrix = matrix

    return pose
