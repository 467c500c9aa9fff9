"""pygfx with MeshToonMaterial, reading its own colour texture instead of copying to a canvas.

It does a little less than the others. It has FXAA for MSAA, its instances share one colour, and
its shadows ignore skins and cut-outs. On the other hand it cannot keep a shadow map.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import register_wgpu_render_function
from pygfx.renderers.wgpu.shaders.meshshader import MeshShader

from benchmarks.contenders import Image, Prepared
from benchmarks.scenes import SUN, Character, Mode, NotRunError, Rigid, Stage

_AMBIENT = 0.4
_BEFORE_OUTPUT = "// Prepare output"
_INFLATE = """
    let to_clip = u_stdinfo.projection_transform * u_stdinfo.cam_transform * world_transform;
    let along = to_clip * vec4f(raw_normal, 0.0);
    let outwards = (along.xy * ndc_pos.w - ndc_pos.xy * along.w) * u_stdinfo.logical_size;
    let reach = 2.0 * {{ outline_pixels }} / u_stdinfo.logical_size * ndc_pos.w;
    ndc_pos += vec4f(normalize(outwards + 1e-9) * reach, 0.0, 0.0);
"""


class HullMaterial(gfx.MeshBasicMaterial):  # type: ignore[misc]
    outline_pixels = 0.0


class HullShader(MeshShader):  # type: ignore[misc]
    def __init__(self, mesh: Any) -> None:
        super().__init__(mesh)
        self["outline_pixels"] = mesh.material.outline_pixels

    def get_code(self) -> str:
        return str(super().get_code()).replace(_BEFORE_OUTPUT, _INFLATE + _BEFORE_OUTPUT, 1)


register_wgpu_render_function(gfx.Mesh, HullMaterial)(HullShader)


def prepare(stage: Stage, mode: Mode, backend: str | None) -> Prepared:
    if backend == "gl":
        raise NotRunError("it needs features that wgpu's OpenGL back end lacks")
    scene, content, is_default = gfx.Scene(), stage.content, mode == "default"
    if isinstance(content, Character):
        pose = _add_character(scene, content)
    else:
        pose = _add_rigid(scene, content)
    _add_lights(scene, stage, shadows=is_default)
    if is_default:
        for mesh in (each for each in _meshes_of(scene) if each.name != "outline"):
            mesh.cast_shadow = mesh.receive_shadow = True
            mesh.add(_hull_of(mesh, stage.outline_pixels))

    # pygfx's fov spans the mean of the view's width and height; with an aspect of 1, the height.
    camera = gfx.PerspectiveCamera(stage.fov, aspect=1, depth_range=stage.depth_range)
    smoothing = "fxaa" if is_default else "none"
    renderer = gfx.WgpuRenderer(
        _target(stage.size), pixel_ratio=1, pixel_filter="nearest", ppaa=smoothing
    )
    nowhere, views = _target((1, 1)), stage.camera_matrices()

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        for number in numbers:
            camera.local.matrix = views[number % len(views)]
            pose(number)
            renderer.render(scene, camera, clear=True, flush=False)
            if is_default:
                renderer.flush(nowhere)  # This runs FXAA.
            yield np.asarray(renderer.snapshot())

    info = renderer.device.adapter.info
    return Prepared(f"{info['device']}, {info['backend_type']}", frames)


def _add_lights(scene: Any, stage: Stage, shadows: bool) -> None:
    # Without ambient light its shadows are black. It divides diffuse light by pi.
    ambient = _AMBIENT if shadows else 0
    sun = gfx.DirectionalLight(intensity=np.pi * (1 - ambient), cast_shadow=shadows)
    sun.target.local.position = stage.target
    sun.local.position = stage.target + 2 * stage.radius * np.array(SUN)
    scene.add(sun)
    if shadows:
        scene.add(gfx.AmbientLight(intensity=np.pi * ambient))
        view = sun.shadow.camera
        view.width = view.height = 2 * stage.radius
        view.depth_range, sun.shadow.bias = (0, 4 * stage.radius), 0.003


def _add_character(scene: Any, character: Character) -> Callable[[int], None]:
    file = gfx.load_gltf(str(character.path), quiet=True)
    for mesh in _meshes_of(file.scene):
        loaded = mesh.material
        mesh.material = gfx.MeshToonMaterial(
            color=loaded.color, map=loaded.map, side=loaded.side, alpha_mode="solid"
        )
    scene.add(file.scene)
    mixer = gfx.AnimationMixer()
    mixer.clip_action(next(each for each in file.animations if each.name == character.clip)).play()
    return lambda number: mixer.set_time(character.time(number))


def _add_rigid(scene: Any, content: Rigid) -> Callable[[int], None]:
    meshes = []
    for part in content.parts:
        positions, normals, faces = part.shape
        geometry = gfx.Geometry(positions=positions, normals=normals, indices=faces)
        material = gfx.MeshToonMaterial(
            color=gfx.Color.from_physical(*(np.append(content.colors[0], 1) * part.color)),
            side="both" if part.double_sided else "front",
            alpha_mode="blend" if part.blends else "solid",
            alpha_test=part.cutoff,
        )
        if part.texture is not None:
            geometry.texcoords = gfx.Buffer(part.uvs)
            material.map = gfx.TextureMap(gfx.Texture(part.texture, dim=2, generate_mipmaps=True))
        count = len(content.colors)
        meshes.append(
            gfx.InstancedMesh(geometry, material, count)
            if count > 1
            else gfx.Mesh(geometry, material)
        )
        meshes[-1].name = "outline" if part.is_outline else ""
    scene.add(*meshes)

    def place(number: int) -> None:
        meshes[0].instance_buffer.data["matrix"] = content.pose(number).transpose(0, 2, 1)
        meshes[0].instance_buffer.update_full()

    if len(content.colors) > 1:
        place(0)
    return place if content.moving else lambda _: None


def _hull_of(mesh: Any, pixels: float) -> Any:
    surface = mesh.material
    ink = HullMaterial(color="black", side="back", alpha_mode="solid")
    ink.outline_pixels = pixels
    if surface.alpha_test or surface.alpha_mode == "blend":
        ink.map, ink.alpha_test = surface.map, surface.alpha_test or 0.5
    if isinstance(mesh, gfx.InstancedMesh):
        hull = gfx.InstancedMesh(mesh.geometry, ink, 1)
        hull._store.instance_buffer = mesh.instance_buffer  # One upload then moves both.
    else:
        hull = type(mesh)(mesh.geometry, ink)
    if isinstance(mesh, gfx.SkinnedMesh):
        hull.bind(mesh.skeleton, mesh.bind_matrix)
    hull.render_order = 1
    return hull


def _meshes_of(root: Any) -> list[Any]:
    return list(root.iter(lambda each: isinstance(each, gfx.Mesh)))


def _target(size: tuple[int, int]) -> Any:
    return gfx.Texture(
        dim=2, size=(*size, 1), format="4xu1", usage=wgpu.TextureUsage.RENDER_ATTACHMENT
    )
