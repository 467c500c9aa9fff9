"""Panda3D with a toon shader in GLSL, without a window or ShowBase's task loop."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core

from benchmarks import scenes
from benchmarks.contenders import Image, Prepared
from benchmarks.scenes import Character, NotRunError, Spheres, Stage

Poser = Callable[[int], None]

# The transform cache only costs time when the camera moves in every frame.
_CONFIG = """
coordinate-system y-up-right
textures-power-2 none
sync-video false
hardware-animated-vertices true
transform-cache false
garbage-collect-states false
gl-version 3 3
notify-level-egldisplay error
"""


def prepare(stage: Stage, full: bool, backend: str | None) -> Prepared:
    core.load_prc_file_data("", _CONFIG)
    engine, output, picture = _open(stage.size, samples=4 if full else 0)
    root, content = core.NodePath("root"), stage.content
    if isinstance(content, Character):
        pose = _add_character(root, content, stage, full)
    else:
        pose = _add_spheres(root, content, stage, full)

    width, height = stage.size
    lens = core.PerspectiveLens()
    lens.set_film_size(width, height)
    lens.set_focal_length(height / 2 / np.tan(np.radians(stage.fov / 2)))
    lens.set_near_far(*stage.depth_range)
    camera = root.attach_new_node(core.Camera("camera", lens))
    output.make_display_region().set_camera(camera)
    if full:
        root.set_antialias(core.AntialiasAttrib.M_multisample)
    views = [_matrix(each) for each in stage.camera_matrices()]

    def frames(numbers: Iterable[int]) -> Iterator[Image]:
        for number in numbers:
            camera.set_mat(views[number % len(views)])
            pose(number)
            engine.render_frame()
            yield np.frombuffer(picture.get_ram_image(), np.uint8).reshape(height, width, 4).copy()

    return Prepared(f"{output.get_gsg().get_driver_renderer()}, OpenGL", frames)


def _open(size: tuple[int, int], samples: int) -> tuple[Any, Any, Any]:
    pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")
    if not pipe:
        raise NotRunError("p3headlessgl needs Linux with EGL")
    engine, offscreen = core.GraphicsEngine(pipe), core.GraphicsPipe.BF_refuse_window
    wanted = core.FrameBufferProperties()
    wanted.set_rgba_bits(8, 8, 8, 8)
    host = engine.make_output(pipe, "host", 0, wanted, core.WindowProperties.size(1, 1), offscreen)
    if not host:
        raise NotRunError("EGL gave no OpenGL context")
    wanted.set_depth_bits(24)
    wanted.set_srgb_color(True)
    wanted.set_multisamples(samples)
    shape = core.WindowProperties.size(*size)
    output = engine.make_output(pipe, "output", 1, wanted, shape, offscreen, host.get_gsg(), host)
    output.set_clear_color((0, 0, 0, 0))
    output.set_clear_color_active(True)
    output.set_clear_depth_active(True)
    picture = core.Texture()
    output.add_render_texture(picture, core.GraphicsOutput.RTM_copy_ram)
    engine.open_windows()
    host.set_active(False)
    if output.get_fb_properties().get_multisamples() != samples:
        raise NotRunError(f"the driver refused {samples}x MSAA")
    return engine, output, picture


def _add_spheres(root: Any, spheres: Spheres, stage: Stage, full: bool) -> Poser:
    positions, normals, faces = spheres.shape
    vertices = core.GeomVertexData("", core.GeomVertexFormat.get_v3n3(), core.Geom.UH_static)
    vertices.modify_array_handle(0).copy_data_from(np.hstack([positions, normals]))
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.set_index_type(core.Geom.NT_uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(faces)
    geom = core.Geom(vertices)
    geom.add_primitive(triangles)

    surface, hull = _state(stage, full), _state(stage, full, HULL=1)
    poses = [[_matrix(each) for each in pose] for pose in spheres.transforms]
    nodes = []
    for color, matrix in zip(spheres.colors, poses[0], strict=True):
        node = core.GeomNode("sphere")
        node.add_geom(geom, _colored(surface, color))
        if full:
            node.add_geom(geom, hull)
        nodes.append(root.attach_new_node(node))
        nodes[-1].set_mat(matrix)

    def pose(number: int) -> None:
        if spheres.moving:
            for node, matrix in zip(nodes, poses[number % len(poses)], strict=True):
                node.set_mat(matrix)

    return pose


def _add_character(root: Any, character: Character, stage: Stage, full: bool) -> Poser:
    model = _load(character)
    model.reparent_to(root)
    for path in model.find_all_matches("**/+GeomNode"):
        node = path.node()
        for index in range(node.get_num_geoms()):
            geom, loaded = node.modify_geom(index), node.get_geom_state(index)
            skin = {"SKINNED": 1} if geom.get_vertex_data().get_transform_blend_table() else {}
            material = loaded.get_attrib(core.MaterialAttrib).get_material()
            surface = _state(stage, full, TEXTURED=1, **skin)
            if material.get_twoside():
                surface = surface.set_attrib(
                    core.CullFaceAttrib.make(core.CullFaceAttrib.M_cull_none)
                )
            node.set_geom_state(index, loaded.compose(_colored(surface, material.base_color.xyz)))
            if full:
                node.add_geom(geom, _state(stage, full, HULL=1, **skin))

    rig = model.find("**/+Character").node()
    control = rig.get_bundle(0).bind_anim(model.find("**/+AnimBundleNode").node().bundle, -1)

    def pose(number: int) -> None:
        control.pose(character.time(number) * scenes.CLIP_FPS)
        rig.force_update()

    return pose


def _load(character: Character) -> Any:
    """As `gltf.load_model`, but with one clip: converting dozens is slow."""
    from gltf._converter import Converter, GltfSettings
    from gltf.parseutils import parse_gltf_file

    path = core.Filename.from_os_specific(str(character.path))
    document = parse_gltf_file(path)
    document["animations"] = [
        each for each in document["animations"] if each.get("name") == character.clip
    ]
    converter = Converter(path, settings=GltfSettings(animation_fps=scenes.CLIP_FPS))
    converter.update(document)
    return converter.active_scene


def _state(stage: Stage, full: bool, **switches: int) -> Any:
    defines = {
        "SIZE": f"vec2{stage.size}",
        "SUN": f"vec3{scenes.SUN}",
        "THRESHOLD": scenes.THRESHOLD,
        "SHADOW": scenes.SHADOW,
        "WIDTH": float(scenes.OUTLINE_PIXELS),
        "JOINTS": 64,
        **({"SMOOTH": 1} if full else {}),
        **switches,
    }
    head = "#version 330\n" + "".join(f"#define {key} {value}\n" for key, value in defines.items())
    folder = Path(__file__).parent
    sources = [head + (folder / f"panda3d.{kind}").read_text() for kind in ("vert", "frag")]
    shader = core.ShaderAttrib.make(core.Shader.make(core.Shader.SL_GLSL, *sources))
    shader = shader.set_flag(core.ShaderAttrib.F_hardware_skinning, "SKINNED" in switches)
    # The vertex shader turns the picture over, and the winding with it.
    cull = core.CullFaceAttrib
    winding = cull.M_cull_clockwise if "HULL" in switches else cull.M_cull_counter_clockwise
    # Hulls go last, where the depth test has already hidden most of their pixels.
    order = core.CullBinAttrib.make("unsorted" if "HULL" in switches else "opaque", 0)
    return core.RenderState.make(shader, cull.make(winding), order)


def _colored(state: Any, color: Iterable[float]) -> Any:
    shader = state.get_attrib(core.ShaderAttrib)
    return state.set_attrib(shader.set_shader_input("color", core.LVecBase3f(*color)))


def _matrix(matrix: Any) -> Any:
    return core.LMatrix4f(*matrix.T.ravel().tolist())
