"""Blending is right in each pixel, whatever the order of the parts."""

import itertools

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import assert_alike, centre, to_levels

FLAT = wt.TwoBand(shadow_tint="white")
CAMERA = shapes.front_camera()


def blended(colors, alpha):
    """Over white. The first is the nearest."""
    result = np.ones(3)
    for color in colors[::-1]:
        result = alpha * np.asarray(color) + (1 - alpha) * result
    return to_levels(result)


def test_a_sheet_too_faint_to_ink_lies_before_an_inked_ball():
    scene = shapes.scene_of(shapes.sphere())
    scene.add(wt.Mesh(**shapes.quad(2, 1.5), colors=wt.Color.linear(1, 0, 0, 0.02)))
    image = wt.render(scene, wt.Look(FLAT, wt.Outline()), CAMERA, size=(320, 320))
    assert (image[4, 4, 3], centre(image)[3]) == (5, 255)


def sheets(folder, colors, alpha, order):
    """One mesh, so that no sorting of nodes can help."""
    gltf = Gltf()
    primitives = [
        gltf.primitive(
            **shapes.quad(1, -0.01 * at),
            material=gltf.material((*colors[at], alpha), alphaMode="BLEND"),
        )
        for at in order
    ]
    gltf.node(mesh=gltf.add("meshes", primitives=primitives))
    return wt.render(gltf.load(folder), FLAT, CAMERA, size=(16, 16), background="white")


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_order_in_the_file_does_not_matter(tmp_path, order):
    colors = np.eye(3).tolist()
    assert centre(sheets(tmp_path, colors, 0.6, order))[:3] == pytest.approx(
        blended(colors, 0.6), abs=1.5
    )


@pytest.mark.parametrize(("count", "alpha", "levels"), [(12, 0.2, 2), (60, 0.1, 6)])
def test_many_layers_are_exact_and_then_degrade_gently(tmp_path, count, alpha, levels):
    random = np.random.default_rng(1)
    colors = random.random((count, 3)).tolist()
    image = sheets(tmp_path, colors, alpha, random.permutation(count).tolist())
    assert centre(image)[:3] == pytest.approx(blended(colors, alpha), abs=levels)


@pytest.mark.parametrize("backend", ["default", "gl"])
def test_sheets_that_cross_are_each_in_front_on_their_own_side(request, backend):
    if backend == "gl":
        request.getfixturevalue("opengl")
    scene = wt.Scene([wt.Sun(shadows=False)])
    for color, turn in (((1, 0, 0), 30), ((0, 0, 1), -30)):
        scene.add(
            wt.Mesh(**shapes.quad(), colors=wt.Color.linear(*color, 0.6)),
            shapes.rotation(turn, "y"),
        )
    options = {"size": (40, 40), "background": "white", "backend": {"gl": "gl"}.get(backend)}
    row = wt.render(scene, FLAT, CAMERA, **options)[20, :, :3]
    assert row[12] == pytest.approx(blended([(1, 0, 0), (0, 0, 1)], 0.6), abs=1.5)
    assert row[28] == pytest.approx(blended([(0, 0, 1), (1, 0, 0)], 0.6), abs=1.5)


def faded(alpha, **outline):
    return wt.Look(FLAT.replace(base_color=wt.Color.linear(1, 1, 1, alpha)), wt.Outline(**outline))


def test_a_character_fades_as_one_object_with_its_line():
    scene = wt.Scene()
    scene.add(wt.demo_scene())
    options = {"size": (160, 160), "antialias": False}
    solid, half = (wt.render(scene, faded(alpha, width=0), **options) for alpha in (1, 0.5))
    solid[..., 3] = np.where(solid[..., 3], 128, 0)
    assert_alike(half, solid, levels=2, share=0.995)

    ball = shapes.scene_of(shapes.sphere())
    row = wt.render(ball, faded(0.5, width=4), CAMERA, **options)[80]
    assert row[14].tolist() == pytest.approx([0, 0, 0, 128], abs=2)
    assert not wt.render(ball, faded(0, width=4), CAMERA, **options)[..., 3].any()


@pytest.mark.parametrize("alpha", [0, 0.3, 0.7])
def test_its_shadow_fades_with_it(alpha):
    scene = wt.Scene([wt.Sun((1, 0, 1))])
    scene.add(wt.Mesh(**shapes.quad(3)))
    scene.add(wt.Mesh(**shapes.cube(0.3)), shapes.translation(1, 0, 1), faded(alpha, width=0))
    image = wt.render(scene, wt.TwoBand(shadow_tint="black"), CAMERA, size=(64, 64))
    assert centre(image)[0] == pytest.approx(to_levels(1 - alpha), abs=2)


def test_panes_that_an_override_makes_clear_show_through_each_other(tmp_path):
    gltf = Gltf()
    for depth in (0, -1):
        gltf.node(mesh=gltf.mesh(**shapes.quad(1, depth), material=gltf.material(name="Glass")))
    gltf.node(mesh=gltf.mesh(**shapes.cube(0.1)), translation=[1, 1, 0])
    look = wt.Look(FLAT, overrides={"Glass": faded(0.5).material})
    assert centre(wt.render(gltf.load(tmp_path), look, CAMERA, size=(16, 16)))[3] in (191, 192)
