"""What a pygfx user writes for toon pictures: a hull material, a dressed model and a fast read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import register_wgpu_render_function
from pygfx.renderers.wgpu.shaders.meshshader import MeshShader
from rendercanvas.offscreen import RenderCanvas

from benchmarks.contenders import Image
from benchmarks.scenes import OUTLINE_PIXELS, SUN

_BEFORE_OUTPUT = "// Prepare output"
_INFLATE = f"""
    let to_clip = u_stdinfo.projection_transform * u_stdinfo.cam_transform * world_transform;
    let along = to_clip * vec4f(raw_normal, 0.0);
    let outwards = (along.xy * ndc_pos.w - ndc_pos.xy * along.w) * u_stdinfo.logical_size;
    let reach = {2.0 * OUTLINE_PIXELS} / u_stdinfo.logical_size * ndc_pos.w;
    ndc_pos += vec4f(normalize(outwards + 1e-9) * reach, 0.0, 0.0);
"""


class HullMaterial(gfx.MeshBasicMaterial):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(color="black", side="back", alpha_mode="solid")


class HullShader(MeshShader):  # type: ignore[misc]
    def get_code(self) -> str:
        return str(super().get_code()).replace(_BEFORE_OUTPUT, _INFLATE + _BEFORE_OUTPUT, 1)


register_wgpu_render_function(gfx.Mesh, HullMaterial)(HullShader)


def lit_scene() -> Any:
    sun = gfx.DirectionalLight(intensity=np.pi)  # pygfx divides diffuse light by pi.
    sun.local.position = SUN
    return gfx.Scene().add(sun)


def add_hull(mesh: Any, material: HullMaterial) -> None:
    hull = type(mesh)(mesh.geometry, material)
    hull.render_order = 1
    if isinstance(mesh, gfx.SkinnedMesh):
        hull.bind(mesh.skeleton, mesh.bind_matrix)
    mesh.add(hull)


def load_character(path: Path, clip: str, outlined: bool) -> tuple[Any, Callable[..., None], float]:
    """The model, a function that poses it at a time, and the length of the clip."""
    file, ink = gfx.load_gltf(str(path), quiet=True), HullMaterial()
    for mesh in list(file.scene.iter(lambda each: isinstance(each, gfx.Mesh))):
        loaded = mesh.material
        mesh.material = gfx.MeshToonMaterial(
            color=loaded.color, map=loaded.map, side=loaded.side, alpha_mode="solid"
        )
        if outlined:
            add_hull(mesh, ink)
    animation = next(each for each in file.animations if each.name == clip)
    mixer = gfx.AnimationMixer()
    mixer.clip_action(animation).play()
    return file.scene, mixer.set_time, animation.duration


class Canvas:
    """The way that pygfx's own documentation renders off screen."""

    def __init__(self, size: tuple[int, int], antialias: bool) -> None:
        self._canvas = RenderCanvas(size=size, pixel_ratio=1)
        self.renderer = gfx.WgpuRenderer(
            self._canvas, pixel_ratio=1, ppaa="fxaa" if antialias else "none"
        )

    def take(self, scene: Any, camera: Any) -> Image:
        self._canvas.request_draw(lambda: self.renderer.render(scene, camera))
        return np.asarray(self._canvas.draw())


class Snapshots:
    """Reads pygfx's own colour texture, which saves its full-size copy to a canvas."""

    def __init__(self, size: tuple[int, int], antialias: bool) -> None:
        self._antialias, self._nowhere = antialias, _target((1, 1))
        self.renderer = gfx.WgpuRenderer(
            _target(size),
            pixel_ratio=1,
            pixel_filter="nearest",
            ppaa="fxaa" if antialias else "none",
        )

    def take(self, scene: Any, camera: Any) -> Image:
        self.renderer.render(scene, camera, clear=True, flush=False)
        if self._antialias:
            self.renderer.flush(self._nowhere)
        return np.asarray(self.renderer.snapshot())


def _target(size: tuple[int, int]) -> Any:
    return gfx.Texture(
        dim=2, size=(*size, 1), format="4xu1", usage=wgpu.TextureUsage.RENDER_ATTACHMENT
    )
