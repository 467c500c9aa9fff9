"""Expressions that change a material's colours and UVs."""

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.gltf import NEAREST, Gltf
from wgtoon.renderer.resources import gpu_scene
from wgtoon.scene.own_look import own_look

RED, GREEN, BLUE, BLACK, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0], [255] * 3
HALF = 188  # Half of the light, in sRGB.


def bind(kind, *value):
    return {"materialColorBinds": [{"material": 0, "type": kind, "targetValue": value}]}


def avatar(folder, expression, shape=None, sun=(0, 0, 1), mtoon=None, build=lambda _: {}):
    gltf = Gltf()
    fields = {"shadeColorFactor": [0, 0, 0]} | (mtoon or {})
    material = gltf.material(
        name="Skin", extensions={"VRMC_materials_mtoon": fields}, **build(gltf)
    )
    gltf.node(mesh=gltf.mesh(**shape or shapes.quad(), material=material))
    gltf.json["extensions"] = {"VRMC_vrm": {"expressions": {"custom": {"on": expression}}}}
    return gltf.load(folder, sun)


def drawn(scene, weights, look=None, at=(16, 16), channels=3):
    """All in one batch, so that each frame has to write its own values."""
    shots = [wt.Shot(shapes.front_camera(), expression={"on": each}) for each in weights]
    images = wt.Renderer((32, 32), antialias=False).frames(scene, look, shots)
    return [image[at][:channels].tolist() for image in images]


@pytest.mark.parametrize("look", [None, wt.TwoBand()])
def test_a_colour_changes_by_buffer_writes_under_any_look(tmp_path, look):
    scene, first = avatar(tmp_path, bind("color", 0, 0, 1, 1)), next(gpu_scene._serials)
    assert drawn(scene, (0, 1, 0.5, 0), look) == [WHITE, BLUE, [HALF, HALF, 255], WHITE]
    assert next(gpu_scene._serials) == first + 2


def test_a_clear_blush_appears(tmp_path):
    def clear(_):
        return {"color": (1, 0, 0, 0), "alphaMode": "BLEND"}

    scene = avatar(tmp_path, bind("color", 1, 0, 0, 1), build=clear)
    assert [each[3] for each in drawn(scene, (0, 1), channels=4)] == [0, 255]


def test_emission_comes_on_through_its_map(tmp_path):
    def dark(gltf):
        return {"color": (0, 0, 0, 1), "emissiveTexture": gltf.texture([[GREEN]])}

    scene = avatar(tmp_path, bind("emissionColor", 1, 1, 1, 1), build=dark)
    assert drawn(scene, (1, 0, 1)) == [GREEN, BLACK, GREEN]


@pytest.mark.parametrize("given", [False, True])
def test_the_shade_changes_in_the_avatars_own_look(tmp_path, given):
    scene = avatar(tmp_path, bind("shadeColor", 1, 0, 0, 1), sun=(0, 0, -1))
    assert drawn(scene, (0, 1, 0), own_look(scene) if given else None) == [BLACK, RED, BLACK]


def test_the_outline_changes(tmp_path):
    ink = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.5}
    ink["outlineLightingMixFactor"] = 0
    scene = avatar(tmp_path, bind("outlineColor", 0, 1, 0, 1), shapes.sphere(0.6, 16), mtoon=ink)
    assert drawn(scene, (0, 1), at=(16, 26)) == [BLACK, GREEN]


def test_a_uv_transform_replaces_the_materials_own(tmp_path):
    def striped(gltf):
        moved = {"KHR_texture_transform": {"offset": [0.25, 0], "scale": [0.25, 1]}}
        stripes = gltf.texture(np.uint8([[RED, GREEN, BLUE, WHITE]]), **NEAREST)
        return {"texture": stripes | {"extensions": moved}}

    slide = {"textureTransformBinds": [{"material": 0, "offset": [0.85, 0], "scale": [0.05, 1]}]}
    assert drawn(avatar(tmp_path, slide, build=striped), (0, 0.5, 1)) == [GREEN, BLUE, WHITE]
