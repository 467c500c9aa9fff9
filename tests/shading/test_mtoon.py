"""A file's MToon materials, drawn as VRMC_materials_mtoon specifies."""

import math

import numpy as np
import pytest

import wgtoon as wt
from loading import samples
from support import shapes
from support.gltf import Gltf
from support.pixels import assert_alike, centre, pixel_centres, to_levels, to_linear
from wgtoon.scene.own_look import own_look

SIDE = 64
RAMP = np.dstack([*np.meshgrid(*[np.arange(256)] * 2), np.zeros((256, 256))])
"""Its red is u and its green v, in sRGB."""
CLAMPED = {"wrapS": 33071, "wrapT": 33071}
INK = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.4}


def add_quad(gltf, fields, colors=None, **material):
    """From -1 to 1, with UV (0, 0) at its top left."""
    extensions = material.pop("extensions", {})
    if fields is not None:
        extensions["VRMC_materials_mtoon"] = {"specVersion": "1.0"} | fields
    attributes = {"COLOR_0": gltf.accessor([colors] * 4)} if colors else None
    material = gltf.material(extensions=extensions, **material)
    gltf.node(mesh=gltf.mesh(**shapes.quad(1), attributes=attributes, material=material))
    gltf.json["extensions"] = {"VRMC_vrm": {"specVersion": "1.0"}}
    return gltf


def draw(scene, look=None, height=2, **options):
    camera = shapes.front_camera(height)
    return wt.render(scene, look, camera, size=(SIDE, SIDE), antialias=False, **options)


def transformed(texture, **transform):
    return texture | {"extensions": {"KHR_texture_transform": transform}}


def expected_uvs(angle=0.0, scroll=(0, 0), scale=(1, 1), offset=(0, 0)):
    """The specification's order: rotate about the middle, scroll, and then transform."""
    x, y = pixel_centres((SIDE, SIDE), 2)
    u, v, cos, sin = x / 2, -y / 2, math.cos(angle), math.sin(angle)
    return (np.dstack([u * cos + v * sin, v * cos - u * sin]) + 0.5 + scroll) * scale + offset


def assert_shows_ramp(image, uvs):
    assert np.abs(image[..., :2] - np.clip(256 * uvs - 0.5, 0, 255)).max() < 2


@pytest.mark.parametrize("alpha_mode", ["OPAQUE", "BLEND"])
@pytest.mark.parametrize(
    ("sun", "shaded"),
    [(wt.Sun((0, 0, 1)), 0.8), (wt.Sun((0, 0, -1)), 0.1), (wt.Sun((0, 0, 1), intensity=0.25), 0.2)],
)
def test_ink_is_multiplied_by_the_shaded_colour_with_its_emission(
    tmp_path, sun, shaded, alpha_mode
):
    fields = {"shadeColorFactor": [0.1] * 3, "outlineColorFactor": [0.5] * 3} | INK
    gltf = add_quad(
        Gltf(),
        fields | {"outlineLightingMixFactor": 0.75},
        color=(0.8, 0.8, 0.8, 1),
        emissiveFactor=[0.1] * 3,
        alphaMode=alpha_mode,
    )
    scene = gltf.load(tmp_path)
    scene.lights = [sun]
    expected = to_levels(0.5 * (0.25 + 0.75 * (shaded + 0.1)))
    assert draw(scene, height=4)[32, 51, 0] == pytest.approx(expected, abs=1.5)


def test_other_models_tint_their_ink_with_the_albedo(tmp_path):
    scene = add_quad(Gltf(), {}, color=(0.8, 0.8, 0.8, 1)).load(tmp_path, sun=(0, 0, -1))
    look = wt.Look(wt.TwoBand(), wt.Outline(6, "white", multiply=1))
    assert draw(scene, look, 4)[32, 51, 0] == pytest.approx(to_levels(0.8), abs=1.5)


def test_uvs_turn_and_scroll_before_the_texture_transform(tmp_path):
    gltf, transform = Gltf(), {"scale": (0.5, 0.25), "offset": (0.1, 0.3)}
    speeds = {"uvAnimationRotationSpeedFactor": 0.4, "uvAnimationScrollYSpeedFactor": 0.1}
    add_quad(gltf, speeds, texture=transformed(gltf.texture(RAMP, **CLAMPED), **transform))
    assert_shows_ramp(draw(gltf.load(tmp_path), time=2), expected_uvs(0.8, (0, 0.2), **transform))


@pytest.mark.parametrize("use", ["shadeMultiplyTexture", "emissiveTexture"])
def test_each_texture_has_a_transform_of_its_own(tmp_path, use):
    gltf, transform = Gltf(), {"scale": (0.4, 0.6), "offset": (0.3, 0.1)}
    base = transformed(gltf.texture(RAMP), scale=(3, 2), offset=(0.2, 0))
    own = {use: transformed(gltf.texture(RAMP, **CLAMPED), **transform)}
    fields = {"uvAnimationRotationSpeedFactor": 0.5, "uvAnimationScrollXSpeedFactor": 0.1}
    if use == "emissiveTexture":
        add_quad(gltf, fields, texture=base, emissiveFactor=[1, 1, 1], **own)
    else:
        add_quad(gltf, fields | own | {"shadeColorFactor": [1, 1, 1]}, texture=base)
    scene = gltf.load(tmp_path, sun=(0, 0, -1))
    for look in (None, own_look(scene)):
        assert_shows_ramp(draw(scene, look, time=1), expected_uvs(0.5, (0.1, 0), **transform))


def test_a_matcap_takes_its_own_transform_and_no_other(tmp_path):
    gltf = Gltf()
    matcap = transformed(gltf.texture(RAMP), scale=(0.5, 1), offset=(0, 0.25))
    add_quad(gltf, {"matcapTexture": matcap}, texture=transformed(gltf.texture(RAMP), scale=(3, 3)))
    assert centre(draw(gltf.load(tmp_path, sun=(0, 0, -1))))[:2] == pytest.approx((64, 192), abs=1)


@pytest.mark.parametrize(("scroll", "offset"), [(0.5, 0), (0, 0.5)])
def test_the_width_map_scrolls_and_has_its_own_transform(tmp_path, scroll, offset):
    gltf = Gltf()
    widths = gltf.texture([[255, 255, 64, 64]], **CLAMPED)
    fields = INK | {
        "outlineWidthMultiplyTexture": transformed(
            widths, scale=(0.1, 1), offset=(offset * 1.5, 0)
        ),
        "uvAnimationScrollXSpeedFactor": 15 * scroll,
    }
    scene = add_quad(gltf, fields, texture=gltf.texture([[255]])).load(tmp_path)
    covered = (draw(scene, height=4, time=1)[32, :, 3] > 0).sum()
    assert covered == pytest.approx(SIDE / 4 * (2 + 2 * 0.4 * 64 / 255), abs=1.5)


@pytest.mark.parametrize("look", [None, wt.TwoBand()])
@pytest.mark.parametrize("alpha_mode", ["MASK", "BLEND"])
def test_vertex_colours_are_neither_colour_nor_alpha(tmp_path, alpha_mode, look):
    scene = add_quad(Gltf(), {}, (1, 0, 0, 0.2), alphaMode=alpha_mode).load(tmp_path)
    assert centre(draw(scene, look)) == [255, 255, 255, 255]


@pytest.mark.parametrize("extensions", [{}, {"KHR_materials_unlit": {}}])
def test_an_avatar_s_other_materials_keep_their_vertex_colours(tmp_path, extensions):
    scene = add_quad(Gltf(), None, (1, 0.5, 0, 1), extensions=extensions).load(tmp_path)
    assert centre(draw(scene)) == pytest.approx([255, 188, 0, 255], abs=1)


def unlit_avatar(version):
    if version == "0.x":
        colors = {"_Color": [0.6, 0.6, 0.6, 1]}
        return samples.vrm0({"shader": "VRM/UnlitTexture", "vectorProperties": colors})
    grey = (*[float(to_linear(0.6))] * 3, 1)
    return add_quad(Gltf(), None, color=grey, extensions={"KHR_materials_unlit": {}})


@pytest.mark.parametrize("version", ["0.x", "1.0"])
def test_unlit_materials_ignore_the_lights_unless_they_are_to_be_shaded(tmp_path, version):
    path = unlit_avatar(version).save(tmp_path)

    def grey(look=None, **options):
        scene = wt.load(path, **options)
        scene.lights = [wt.Sun((0, 1, 0.001), "red", 0.2), wt.Ambient("blue")]
        look = own_look(scene) if look == "own" else look
        camera = wt.Camera.orthographic((0, 0, -5 if version == "0.x" else 5), (0, 0, 0), 0.5)
        return centre(wt.render(scene, look, camera, size=(4, 4)))

    assert grey() == grey("own") == pytest.approx([153, 153, 153, 255], abs=1)
    assert grey(shade_unlit=True)[1] == grey(wt.TwoBand())[1] == 0


def test_a_masked_material_shows_over_an_opaque_one_in_its_plane(tmp_path):
    gltf = add_quad(Gltf(), {}, color=(0, 1, 0, 1), alphaMode="MASK")
    assert centre(draw(add_quad(gltf, {}).load(tmp_path))) == [0, 255, 0, 255]


def test_the_early_emissive_multiplier_is_read(tmp_path):
    early = {"VRMC_materials_hdr_emissiveMultiplier": {"emissiveMultiplier": 4}}
    gltf = add_quad(Gltf(), {}, color=(0, 0, 0, 1), emissiveFactor=[0.125] * 3, extensions=early)
    assert centre(draw(gltf.load(tmp_path)))[0] == pytest.approx(188, abs=1)


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_a_material_takes_its_share_of_cast_shadows(share):
    scene = wt.Scene()
    scene.add(wt.Mesh(**shapes.quad(1), colors="white"))
    scene.add(wt.Mesh(**shapes.quad(1)), shapes.translation(4, 0, 4))
    scene.lights = [wt.Sun((1, 0, 1))]
    image = draw(scene, wt.MToon(shade_color="black", receive_shadows=share), 1)
    assert_alike(image, np.append(to_levels(np.full(3, 1.0 - share)), 255))
