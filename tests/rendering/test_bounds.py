"""Passes skip the pixels that the scene cannot cover, and that must never change a picture."""

import math

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from wgtoon.renderer.passes import bounds, finish

SIZE = (400, 320)
LINES = wt.Lines(width=16, silhouette=True)
LOOKS = {
    "swelling ink": wt.Look(wt.TwoBand("#ff804080"), wt.Outline(14, swell=1, contact_width=1)),
    "ink in the world": wt.Look(wt.TwoBand("#ff804080"), wt.Outline(0.15, units="world")),
    "lines": wt.Look(wt.TwoBand(), lines=LINES),
    "occlusion": wt.Look(wt.Layered()),
}
CAMERAS = {
    "perspective": wt.Camera.perspective((1, 1.5, 7), (0.3, 0, 0), 40),
    "orthographic": shapes.front_camera(5),
    "past its end": wt.Camera.perspective((0.9, 0.7, 0.5), (-1, 0, -0.5), 80),
}


def crossed_bars():
    """The shear and the turn put their corners where no box along the world's axes has them."""
    sheared = shapes.scaling(1.5, 0.1, 0.1)
    sheared[1, 0] = 0.3
    scene = shapes.scene_of(shapes.cube(), transform=shapes.rotation(20, "y") @ sheared)
    scene.add(scene.nodes[0].mesh, shapes.translation(0.5) @ shapes.scaling(0.1, 0.6, 0.3))
    return scene


def assert_same_as_unbounded(monkeypatch, *arguments, size=SIZE, **options):
    bounded = wt.render(*arguments, size=size, **options)
    monkeypatch.setattr(bounds, "_FEWEST_TEXELS", math.inf)
    assert bounded[..., 3].any()
    assert np.array_equal(bounded, wt.render(*arguments, size=size, **options))


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("look", LOOKS)
def test_nothing_is_cut_off_rigid_meshes(monkeypatch, look, camera):
    assert_same_as_unbounded(monkeypatch, crossed_bars(), LOOKS[look], CAMERAS[camera])


@pytest.mark.parametrize(
    ("model", "clip"),
    [
        ("characters/Knight.glb", "Running_A"),
        ("gltf/SimpleMorph/SimpleMorph.gltf", None),
    ],
)
def test_nothing_is_cut_off_skins_and_morphs(monkeypatch, corpus, model, clip):
    scene = wt.load(corpus / model)
    clip = clip or next(iter(scene.clips))
    camera = wt.Camera.fit(scene, 50, clip=clip)
    assert_same_as_unbounded(monkeypatch, scene, LOOKS["lines"], camera, clip=clip, time=0.6)


def test_a_speck_on_a_vast_ground_is_not_cut_off_close_up(monkeypatch):
    cube, corners = shapes.cube(), 2000 * np.array([(-1, 0, 1), (1, 0, 1), (0, 0, -1)])
    positions = np.vstack(
        [cube["positions"], *(corners + np.array([5000 * at, -1, 0]) for at in range(-15, 15))]
    )
    ground = len(cube["positions"]) + np.arange(90).reshape(-1, 3)
    scene = shapes.scene_of({"positions": positions, "faces": np.vstack([cube["faces"], ground])})
    assert_same_as_unbounded(monkeypatch, scene, LOOKS["lines"], shapes.front_camera(4))


def test_ink_in_the_world_is_not_cut_off_a_rod_that_recedes(monkeypatch):
    place = shapes.translation(0.5, 0, -50) @ shapes.scaling(0.02, 0.02, 50)
    look = wt.Look(wt.TwoBand("#ff804080"), wt.Outline(0.3, units="world"))
    camera = wt.Camera.perspective((0, 0, 2), (0, 0, 0), 60)
    assert_same_as_unbounded(
        monkeypatch, shapes.scene_of(shapes.cube(), transform=place), look, camera
    )


def test_occlusion_is_not_cut_off_where_its_texels_are_not_square(monkeypatch):
    scene = shapes.scene_of(shapes.cube(), transform=shapes.translation(50))
    scene.add(scene.nodes[0].mesh, shapes.translation(50.5, 0, 1) @ shapes.scaling(0.4))
    look = wt.Look(wt.Layered(show="subsurface", subsurface_depth=2))
    assert_same_as_unbounded(monkeypatch, scene, look, shapes.front_camera(5), size=(4000, 181))


def test_little_more_than_a_thin_bar_is_visited(monkeypatch):
    visited = []

    def spy(*arguments, **options):
        visited.append(bounds.covered_by_scene(*arguments, **options))
        return visited[-1]

    monkeypatch.setattr(finish, "covered_by_scene", spy)
    scene = shapes.scene_of(shapes.cube(), transform=shapes.scaling(2, 0.25, 0.25))
    wt.render(scene, wt.TwoBand("#ffffff80"), shapes.front_camera(5), size=SIZE)
    # A unit is 64 pixels, so the bar is 256 by 32 in the middle, with a margin of two.
    assert np.allclose(visited, [(70, 142, 260, 36)], atol=1)
