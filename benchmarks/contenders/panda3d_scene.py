"""Builds Panda3D's scene graph. Each mesh is there as a surface, a hull and a shadow caster."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core

from benchmarks import scenes
from benchmarks.scenes import Character, Part, Rigid, Stage

Poser = Callable[[int], None]
_CULL = core.CullFaceAttrib


class Builder:
    SEEN, CASTS = core.BitMask32.bit(0), core.BitMask32.bit(1)

    def __init__(self, stage: Stage, is_default: bool) -> None:
        self._stage, self._is_default = stage, is_default
        self.root = core.NodePath("root")
        # All of it is in view, so culling would only cost time.
        self.root.node().set_bounds(core.OmniBoundingVolume())
        self.root.node().set_final(True)
        self.root.set_shader_input("to_shadow", core.LMatrix4f())
        if is_default:
            self.root.set_antialias(core.AntialiasAttrib.M_multisample)

    def rigid(self, content: Rigid) -> Poser:
        count, tables = len(content.colors), []
        rows = np.ones((count, 4, 4), np.float32)
        rows[:, 3, :3] = content.colors
        for part in content.parts:
            geom, state = _geom_of(part, instanced=count > 1), core.RenderState.make_empty()
            color = part.color if count > 1 else rows[0, 3] * part.color
            if part.texture is not None:
                state = state.add_attrib(core.TextureAttrib.make(_texture_of(part.texture)))
            switches = {
                "TEXTURED": part.texture is not None,
                "DOUBLE_SIDED": part.double_sided,
                "BLENDS": part.blends,
                "CUTOFF": part.cutoff,
                "IS_OUTLINE": part.is_outline,
                "INSTANCED": count > 1 and count,
            }
            tables.append(geom.modify_vertex_data())
            self._add(self.root, geom, state, color, switches)

        def place(number: int) -> None:
            rows[:, :3] = content.pose(number)[:, :3]
            tables[0].modify_array_handle(1).copy_data_from(rows)

        if count > 1:
            place(0)
        return place if content.moving else lambda _: None

    def character(self, character: Character) -> Poser:
        model = _load(character)
        model.reparent_to(self.root)
        for path in model.find_all_matches("**/+GeomNode"):
            node = path.node()
            for index in range(node.get_num_geoms()):
                geom, loaded = node.modify_geom(index), node.get_geom_state(index)
                material = loaded.get_attrib(core.MaterialAttrib).get_material()
                switches = {
                    "TEXTURED": True,
                    "DOUBLE_SIDED": material.get_twoside(),
                    "SKINNED": bool(geom.get_vertex_data().get_transform_blend_table()),
                }
                self._add(path, geom, loaded, material.base_color, switches)
            node.remove_all_geoms()

        rig = model.find("**/+Character").node()
        control = rig.get_bundle(0).bind_anim(model.find("**/+AnimBundleNode").node().bundle, -1)

        def pose(number: int) -> None:
            control.pose(character.time(number) * scenes.CLIP_FPS)
            rig.force_update()

        return pose

    def _add(self, parent: Any, geom: Any, base: Any, color: Any, switches: dict[str, Any]) -> None:
        has_all = self._is_default and not switches.get("IS_OUTLINE")
        for role in ("SURFACE", "HULL", "CASTER") if has_all else ("SURFACE",):
            own = switches | {role: True}
            if role != "SURFACE":
                cutoff = own.get("CUTOFF") or 0.5 * own.get("BLENDS", False)
                own |= {"CUTOFF": cutoff, "TEXTURED": own["TEXTURED"] and cutoff, "BLENDS": False}
            node = core.GeomNode(role)
            node.add_geom(geom, base.compose(self._state(color, own)))
            parent.attach_new_node(node).hide(self.SEEN if role == "CASTER" else self.CASTS)

    def _state(self, color: Any, switches: dict[str, Any]) -> Any:
        stage = self._stage
        defines = switches | {
            "SIZE": f"vec2{stage.size}",
            "SUN": f"vec3{scenes.SUN}",
            "THRESHOLD": scenes.THRESHOLD,
            "SHADE": scenes.SHADE,
            "WIDTH": stage.outline_pixels,
            "LIFT": 4 * stage.radius / stage.shadow_side,
            "JOINTS": 64,
            "SHADOWED": self._is_default,
        }
        head = "".join(f"#define {key} {value}\n" for key, value in defines.items() if value)
        sources = [
            f"#version 330\n{head}{Path(__file__).with_name(f'panda3d.{kind}').read_text()}"
            for kind in ("vert", "frag")
        ]
        shader = core.ShaderAttrib.make(core.Shader.make(core.Shader.SL_GLSL, *sources))
        shader = shader.set_flag(shader.F_hardware_skinning, bool(switches.get("SKINNED")))
        shader = shader.set_instance_count(int(switches.get("INSTANCED", 0)))
        shader = shader.set_shader_input("color", core.LVecBase4f(*color))
        # The vertex shader turns the picture over, and the winding with it.
        if "HULL" in switches:  # Last, where the depth test has already hidden most of its pixels.
            cull, order = _CULL.M_cull_clockwise, "unsorted"
        else:
            cull = _CULL.M_cull_none if switches["DOUBLE_SIDED"] else _CULL.M_cull_counter_clockwise
            order = "transparent" if switches.get("BLENDS") else "opaque"
        alpha = core.TransparencyAttrib.make(int(order == "transparent"))
        return core.RenderState.make(
            shader, _CULL.make(cull), core.CullBinAttrib.make(order, 0), alpha
        )


def _geom_of(part: Part, instanced: bool) -> Any:
    positions, normals, faces = part.shape
    formats, columns = core.GeomVertexFormat, [positions, normals]
    layout = formats(formats.get_v3n3() if part.uvs is None else formats.get_v3n3t2())
    if part.uvs is not None:
        columns.append(part.uvs)
    if instanced:
        each = core.GeomVertexArrayFormat()
        for name in ("row0", "row1", "row2", "tint"):
            each.add_column(name, 4, core.Geom.NT_float32, core.Geom.C_other)
        each.set_divisor(1)
        layout.add_array(each)
    vertices = core.GeomVertexData("", formats.register_format(layout), core.Geom.UH_static)
    vertices.modify_array_handle(0).copy_data_from(np.hstack(columns))
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.set_index_type(core.Geom.NT_uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(faces)
    geom = core.Geom(vertices)
    geom.add_primitive(triangles)
    return geom


def _texture_of(pixels: Any) -> Any:
    texture = core.Texture()
    height, width, _ = pixels.shape
    texture.setup_2d_texture(width, height, texture.T_unsigned_byte, texture.F_srgb_alpha)
    texture.set_ram_image_as(pixels.tobytes(), "RGBA")
    texture.set_minfilter(core.SamplerState.FT_linear_mipmap_linear)
    return texture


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
