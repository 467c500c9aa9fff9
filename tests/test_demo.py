import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from wgtoon.demo import shapes
from wgtoon.demo.glb import write_demo

NAMES = ["Head", "Face", "Hat", "Body", "Scarf", "Tail", "Staff", "Mushrooms", "Plinth"]


@pytest.fixture(scope="module")
def scene():
    return wt.demo_scene()


def test_it_is_small_named_and_leaves_the_look_to_the_user(scene):
    assert scene.triangle_count < 40_000
    assert [node.name for node in scene.nodes] == NAMES
    assert all(node.look is None for node in scene.nodes)
    heights = np.concatenate([node.mesh.positions[:, 1] for node in scene.nodes])
    assert 1.8 < np.ptp(heights) < 2.3
    assert scene.find("Face")[0].mesh.positions[:, 2].mean() > 0.2


@pytest.mark.parametrize("name", NAMES)
def test_triangles_wind_the_way_their_normals_point(scene, name):
    mesh = scene.find(name)[0].mesh
    a, b, c = mesh.positions[mesh.faces.T]
    areas = np.cross(b - a, c - a)
    agreement = (areas * mesh.normals[mesh.faces].sum(axis=1)).sum(axis=1)
    sizes = np.linalg.norm(areas, axis=1)
    # Cheek tufts borrow the head's normals, so a little of the head may disagree.
    assert sizes[agreement < 0].sum() < (0.05 if name == "Head" else 0.001) * sizes.sum()


def test_an_ellipsoid_has_its_exact_normals():
    at, radii = np.array([1, 2, 3]), np.array([0.5, 2, 1])
    points, normals = shapes.ball(at, radii)
    gradient = (points - at) / radii**2
    assert np.allclose(normals, gradient / np.linalg.norm(gradient, axis=2)[..., None], atol=0.01)


def test_a_straight_tube_is_a_cylinder_facing_outwards():
    points, normals = shapes.tube(shapes.bezier([(0, 0, 0, 0.5), (3, 0, 0, 0.5)]))
    assert np.allclose(normals, points * (0, 2, 2))


def test_each_call_gives_a_scene_of_its_own():
    wt.demo_scene().hide("Hat")
    assert all(node.visible for node in wt.demo_scene().nodes)


def test_it_does_not_import_trimesh():
    code = "import sys, wgtoon; wgtoon.demo_scene(); sys.exit('trimesh' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_command_line_draws_it_and_can_hide_a_part(cli, tmp_path):
    def blue_pixels(name, *options):
        cli("render", "-o", tmp_path / name, "--size", "128x128", *options)
        red, green, blue, _ = np.asarray(Image.open(tmp_path / name), int).T
        return (blue > np.maximum(red, green) + 60).sum()

    assert blue_pixels("whole.png") > 300
    assert blue_pixels("bare.png", "--hide", "Hat", "--hide", "Body") == 0


def test_the_demo_draws_the_same_from_a_glb_file(tmp_path):
    write_demo(tmp_path / "demo.glb")
    scene = wt.load(tmp_path / "demo.glb")
    assert [node.name for node in scene.nodes[1:]] == NAMES
    assert np.array_equal(*(wt.render(each, size=(64, 64)) for each in (scene, wt.demo_scene())))
