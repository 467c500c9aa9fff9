"""VRM avatars and their MToon materials."""

import math

import numpy as np
import pytest

import wgtoon as wt
from loading import samples
from loading.samples import MTOON, PIXELS
from support import shapes
from support.gltf import Gltf
from support.pixels import centre
from wgtoon.scene.points import posed_points

HALF_GREY = 0.21404  # sRGB 0.5 in linear light.


def paints(gltf, folder):
    return [node.mesh.parts[0].paint for node in gltf.load(folder).nodes if node.mesh]


def old_paint(folder, floats=None, vectors=None, textures=None, **fields):
    groups = {"floatProperties": floats, "vectorProperties": vectors, "textureProperties": textures}
    fields |= {name: values or {} for name, values in groups.items()}
    return paints(samples.vrm0(fields), folder)[0]


def new_material(gltf, fields, **material):
    extensions = {MTOON: {"specVersion": "1.0"} | fields, "KHR_materials_unlit": {}}
    return samples.quad(gltf, material=gltf.material(extensions=extensions, **material))


@pytest.mark.parametrize(
    ("facing", "srgb"),
    [(-0.2, (123.6, 89.0, 169.6)), (0.05, (210.8, 183.3, 169.6)), (0.5, (231.1, 203.4, 169.6))],
)
def test_a_file_is_drawn_with_its_own_mtoon(tmp_path, facing, srgb):
    gltf = new_material(Gltf(), {"shadeColorFactor": [0.2, 0.1, 0.4]}, color=(0.8, 0.6, 0.4, 1))
    scene = gltf.load(tmp_path, sun=(math.sqrt(1 - facing**2), 0, facing))
    image = wt.render(scene, None, shapes.front_camera(1), size=(4, 4), antialias=False)
    assert centre(image)[:3] == pytest.approx(srgb, abs=1)


def test_absent_values_take_the_specification_s_defaults(tmp_path):
    (paint,) = paints(new_material(Gltf(), {}), tmp_path)
    assert paint.look == wt.Look(wt.MToon(shade_color="black"))
    assert not paint.unlit


def test_every_value_of_version_1_arrives(tmp_path):
    gltf = Gltf()
    image = gltf.texture(PIXELS)
    fields = {
        "shadingShiftFactor": -0.2,
        "shadingShiftTexture": image | {"scale": 0.7},
        "shadingToonyFactor": 1.5,
        "matcapFactor": [0, 1, 0],
        "parametricRimColorFactor": [0.1, 0.2, 0.3],
        "uvAnimationScrollYSpeedFactor": 2,
        "outlineWidthMode": "screenCoordinates",
        "outlineWidthFactor": 0.005,
        "outlineColorFactor": [0.5, 0, 0],
        "outlineWidthMultiplyTexture": image,
    }
    look = paints(new_material(gltf, fields), tmp_path)[0].look
    texture = look.outline.width_map
    assert texture.picture.pixels.tolist() == np.array(PIXELS).tolist()
    assert look.outline == wt.Outline(
        0.005, wt.Color.linear(0.5, 0, 0), "screen", multiply=1, width_map=texture
    )
    assert look.material == wt.MToon(
        shade_color="black",
        shading_shift=-0.2,
        shading_shift_map=texture,
        shading_shift_scale=0.7,
        shading_toony=1,
        matcap_color="lime",
        rim_color=wt.Color.linear(0.1, 0.2, 0.3),
        uv_scroll_y_speed=2,
    )


def test_scrolling_comes_before_the_texture_transform(tmp_path):
    gltf = Gltf()
    image = gltf.texture(PIXELS) | {"extensions": {"KHR_texture_transform": {"scale": [3, 1]}}}
    new_material(gltf, {"uvAnimationScrollXSpeedFactor": 0.5}, texture=image)
    assert paints(gltf, tmp_path)[0].look.material.uv_scroll_x_speed == 1.5


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ((0, 0.9), (-0.05, 0.95)),
        ((-0.3, 0.5), (-0.025, 0.675)),
        ((0, 0), (-0.5, 0.5)),
        ((0.2, 1), (-0.2, 1)),
    ],
)
def test_the_old_shading_edge_keeps_its_place(tmp_path, old, new):
    material = old_paint(tmp_path, {"_ShadeShift": old[0], "_ShadeToony": old[1]}).look.material
    assert (material.shading_shift, material.shading_toony) == pytest.approx(new)


def test_old_colours_and_speeds_are_converted(tmp_path):
    floats = {"_IndirectLightIntensity": 0.25, "_UvAnimScrollX": 1, "_UvAnimScrollY": 2}
    grey = dict.fromkeys(("_Color", "_ShadeColor", "_RimColor", "_EmissionColor"), (0.5,) * 4)
    paint = old_paint(tmp_path, floats | {"_UvAnimRotation": 0.5}, grey)
    toon = paint.look.material
    assert paint.color == pytest.approx((HALF_GREY,) * 3 + (0.5,), abs=1e-5)
    assert (toon.shade_color.rgba[0], toon.rim_color.rgba[0]) == pytest.approx(
        (HALF_GREY,) * 2, abs=1e-5
    )
    assert paint.emission == (0.5, 0.5, 0.5)
    assert (toon.gi_equalization, toon.rim_fresnel_power, toon.rim_lighting_mix) == (0.75, 1, 0)
    assert (toon.uv_scroll_x_speed, toon.uv_scroll_y_speed) == (1, -2)
    assert toon.uv_rotation_speed == pytest.approx(math.pi)
    assert paint.look.outline is None


@pytest.mark.parametrize(
    ("modes", "expected"), [((1, 0), ("world", 0.008, 0)), ((2, 1), ("screen", 0.004, 0.6))]
)
def test_old_outlines_change_units(tmp_path, modes, expected):
    floats = {"_OutlineWidth": 0.8, "_OutlineLightingMix": 0.6}
    floats |= {"_OutlineWidthMode": modes[0], "_OutlineColorMode": modes[1]}
    outline = old_paint(tmp_path, floats).look.outline
    assert (outline.units, outline.width, outline.multiply) == pytest.approx(expected)


def test_old_masks_move_out_of_red_and_shade_falls_back_on_the_base_texture(tmp_path):
    textures = {"_MainTex": 0, "_OutlineWidthTexture": 0, "_UvAnimMaskTexture": 0}
    paint = old_paint(tmp_path, {"_OutlineWidthMode": 1}, textures=textures)
    assert paint.look.outline.width_map.picture.pixels[0, 0, 1] == 200
    assert paint.look.material.uv_animation_mask.picture.pixels[0, 0, 2] == 200
    assert paint.look.material.shade_map == paint.texture
    assert paint.texture.picture.pixels[0, 0].tolist() == [200, 100, 50, 255]


def test_the_old_texture_transform_is_turned_upside_down(tmp_path):
    fields = {
        "textureProperties": {"_MainTex": 0},
        "vectorProperties": {"_MainTex": [0.1, 0.2, 2, 0.5]},
    }
    uvs = samples.vrm0(fields).load(tmp_path).nodes[1].mesh.geometry.uvs[:, :2]
    assert np.allclose(uvs, shapes.quad()["uvs"] * (2, 0.5) + (0.1, 0.3))


@pytest.mark.parametrize(
    ("floats", "expected"),
    [
        ({}, ("opaque", False)),
        ({"_BlendMode": 1, "_CullMode": 0}, ("mask", True)),
        ({"_BlendMode": 3, "_CullMode": 1}, ("blend", True)),
    ],
)
def test_old_blend_and_cull_modes(tmp_path, floats, expected):
    paint = old_paint(tmp_path, floats)
    assert (paint.alpha_mode, paint.double_sided) == expected


def test_those_that_write_depth_come_first_and_queues_order_each_group(tmp_path):
    in_order = [(3, 2501), (3, 3500), (2, 2950), (2, 3000)]
    materials = [{"floatProperties": {"_BlendMode": m}, "renderQueue": q} for m, q in in_order]
    orders = [paint.draw_order for paint in paints(samples.vrm0(*materials[::-1]), tmp_path)][::-1]
    assert orders[0] < orders[1] < orders[2] < orders[3] == 0

    gltf = Gltf()
    for writes, offset in ((True, 9), (False, -9)):
        fields = {"transparentWithZWrite": writes, "renderQueueOffsetNumber": offset}
        new_material(gltf, fields, alphaMode="BLEND")
    first, second = paints(gltf, tmp_path)
    assert first.draw_order < second.draw_order == -9


def test_other_old_shaders(tmp_path):
    plain = old_paint(tmp_path, shader="VRM_USE_GLTFSHADER")
    unlit = wt.Look(wt.MToon(shade_multiplies_base=True, unlit=True, vertex_colors=True))
    assert (plain.look, plain.unlit) == (unlit, False)
    flat = old_paint(tmp_path, vectors={"_Color": [1, 0, 0, 1]}, shader="VRM/UnlitCutout")
    assert (flat.alpha_mode, flat.look.material.unlit) == ("mask", True)


@pytest.mark.parametrize(
    ("keyword", "writes", "expected"),
    [
        ("_ALPHATEST_ON", 1, ("mask", False)),
        ("_ALPHABLEND_ON", 0, ("blend", False)),
        ("_ALPHABLEND_ON", 1, ("blend", True)),
    ],
)
def test_keywords_stand_in_for_a_missing_blend_mode(tmp_path, keyword, writes, expected):
    paint = old_paint(tmp_path, {"_ZWrite": writes}, keywordMap={keyword: True})
    assert (paint.alpha_mode, paint.writes_depth) == expected


def test_the_old_shadow_rate_is_kept(tmp_path):
    assert old_paint(tmp_path, {"_ReceiveShadowRate": 0.25}).look.material.receive_shadows == 0.25


@pytest.mark.parametrize(("version", "turned"), [("VRM", -1), ("VRMC_vrm", 1)])
def test_only_old_avatars_are_turned_round(tmp_path, version, turned):
    gltf = samples.quad(Gltf())
    gltf.json["nodes"][0]["translation"] = [2, 3, 4]
    gltf.json["extensions"] = {version: {"specVersion": "any"}}
    (points,) = posed_points(gltf.load(tmp_path).pose())
    assert points.mean(axis=0) == pytest.approx((2 * turned, 3, 4 * turned))


def test_godette_s_face_is_on_the_front(corpus):
    scene = wt.load(corpus / "characters/Godette.vrm")
    for node in scene.nodes:
        for first, count, paint in node.mesh.parts if node.mesh else ():
            if paint.name == "Face":
                assert paint.look.outline.width == 0.25 / 200
                assert (
                    node.mesh.normals[node.mesh.faces[first : first + count]].mean(axis=(0, 1))[2]
                    < 0
                )
                assert scene.pose().world[node.index][2, 2] == pytest.approx(-1)
                return
    pytest.fail("She has no face.")
