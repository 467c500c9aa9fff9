"""Panda3D with a toon shader in GLSL, without a window or ShowBase's task loop.

For the default look it has 4x MSAA, a hull and a shadow map, which it keeps while nothing moves.
It draws no creases.
"""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from panda3d import core

from benchmarks.contenders import Image, Prepared
from benchmarks.contenders.panda3d_scene import Builder
from benchmarks.scenes import SUN, Character, Mode, NotRunError, Stage

# The transform cache only costs time when the camera moves in every frame.
_CONFIG = """
coordinate-system y-up-right
textures-power-2 none
sync-video false
hardware-animated-vertices true
transform-cache false
garbage-collect-states false
gl-version 3 3
notify-level-egldisplay fatal
"""
_GL_TEXTURE_2D, _GL_TEXTURE_BINDING_2D, _GL_RGBA, _GL_UNSIGNED_BYTE = 0xDE1, 0x8069, 0x1908, 0x1401


def prepare(stage: Stage, mode: Mode, backend: str | None) -> Prepared:
    core.load_prc_file_data("", _CONFIG)
    is_default, content, (width, height) = mode == "default", stage.content, stage.size
    host, builder = _host(), Builder(stage, is_default)
    pose = builder.character(content) if isinstance(content, Character) else builder.rigid(content)

    lens = core.PerspectiveLens()
    lens.set_film_size(width, height)
    lens.set_focal_length(height / 2 / np.tan(np.radians(stage.fov / 2)))
    lens.set_near_far(*stage.depth_range)
    camera = builder.root.attach_new_node(core.Camera("camera", lens))
    camera.node().set_camera_mask(builder.SEEN)
    output, picture = _color_buffer(host, stage.size, samples=4 if is_default else 0)
    output.make_display_region().set_camera(camera)
    shadows = _shadow_buffer(host, builder, stage) if is_default else None
    views = [_matrix(each) for each in stage.camera_matrices()]

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        for number in numbers:
            camera.set_mat(views[number % len(views)])
            pose(number)
            host.engine.render_frame()
            if shadows:
                shadows.set_active(content.moving)
            yield _read(host, picture)

    return Prepared(f"{host.gsg.driver_renderer}, OpenGL", frames)


def _host() -> Any:
    pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")
    if not pipe:
        raise NotRunError("p3headlessgl needs Linux with EGL")
    wanted, shape = core.FrameBufferProperties(), core.WindowProperties.size(1, 1)
    wanted.set_rgba_bits(8, 8, 8, 8)
    engine = core.GraphicsEngine.get_global_ptr()
    if not (host := engine.make_output(pipe, "host", 0, wanted, shape, pipe.BF_refuse_window)):
        raise NotRunError("EGL gave no OpenGL context")
    host.set_active(False)
    return host


def _buffer(host: Any, order: int, size: tuple[int, int], wanted: Any) -> Any:
    wanted.set_depth_bits(24)
    shape, offscreen = core.WindowProperties.size(*size), host.pipe.BF_refuse_window
    output = host.engine.make_output(host.pipe, "", order, wanted, shape, offscreen, host.gsg, host)
    output.set_clear_depth_active(True)
    return output


def _color_buffer(host: Any, size: tuple[int, int], samples: int) -> tuple[Any, Any]:
    wanted = core.FrameBufferProperties()
    wanted.set_rgba_bits(8, 8, 8, 8)
    wanted.set_srgb_color(True)
    wanted.set_multisamples(samples)
    output, picture = _buffer(host, 2, size, wanted), core.Texture()
    output.set_clear_color((0, 0, 0, 0))
    output.set_clear_color_active(True)
    output.add_render_texture(picture, output.RTM_bind_or_copy)
    host.engine.open_windows()
    if output.get_fb_properties().get_multisamples() != samples:
        raise NotRunError(f"the driver refused {samples}x MSAA")
    return output, picture


def _shadow_buffer(host: Any, builder: Builder, stage: Stage) -> Any:
    side = stage.shadow_side
    output, depths = _buffer(host, 1, (side, side), core.FrameBufferProperties()), core.Texture()
    output.add_render_texture(depths, output.RTM_bind_or_copy, output.RTP_depth)
    depths.set_minfilter(core.SamplerState.FT_shadow)
    depths.set_magfilter(core.SamplerState.FT_shadow)
    sun = builder.root.attach_new_node(core.Camera("sun"))
    sun.node().set_camera_mask(builder.CASTS)
    output.make_display_region().set_camera(sun)

    back = np.divide(SUN, np.linalg.norm(SUN))
    right = np.cross((0, 1, 0), back) / np.hypot(back[0], back[2])
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([right, np.cross(back, right), -back]) / stage.radius
    matrix[:3, 3] = -matrix[:3, :3] @ stage.target
    builder.root.set_shader_inputs(shadow_map=depths, to_shadow=_matrix(matrix))
    return output


def _read(host: Any, picture: Any, gl: Any = ctypes.CDLL("libGL.so.1")) -> Image:  # noqa: B008
    """Straight into the array. Panda3D's own copy goes through BGRA and a buffer that it reuses."""
    image, bound = np.empty((picture.y_size, picture.x_size, 4), np.uint8), ctypes.c_int()
    name = picture.prepare_now(0, host.gsg.prepared_objects, host.gsg).get_native_id()
    gl.glGetIntegerv(_GL_TEXTURE_BINDING_2D, ctypes.byref(bound))
    gl.glBindTexture(_GL_TEXTURE_2D, name)
    gl.glGetTexImage(_GL_TEXTURE_2D, 0, _GL_RGBA, _GL_UNSIGNED_BYTE, image.ctypes)
    gl.glBindTexture(_GL_TEXTURE_2D, bound)
    return image


def _matrix(matrix: Any) -> Any:
    return core.LMatrix4f(*matrix.T.ravel().tolist())
