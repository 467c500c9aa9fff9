import json

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import oracle, shapes
from support.gltf import Gltf
from support.pixels import ink_of

LOOK = wt.Look(wt.TwoBand(), wt.Outline(3))


@pytest.mark.parametrize("lens", [{"fov": 30}, {"height": 3}])
def test_depth_and_normals_of_a_ball(lens):
    position = np.array([3.0, 0, 4])
    camera = (wt.Camera.perspective if "fov" in lens else wt.Camera.orthographic)(
        position, (0, 0, 0), **lens
    )
    layers = wt.render_layers(shapes.scene_of(shapes.sphere()), LOOK, camera, size=(64, 64))
    normals, _, inside = oracle.unit_sphere_seen(64, position, **lens)
    in_view = normals @ np.array([(0.8, 0, -0.6), (0, 1, 0), (0.6, 0, 0.8)]).T
    assert np.abs(layers.normals - in_view)[inside].max() < 0.01
    assert np.abs(layers.depth - (5 - in_view[..., 2]))[inside].max() < 0.01
    assert (layers.depth[0, 0], layers.ids[0, 0], *layers.normals[0, 0]) == (np.inf, 0, 0, 0, 0)


def test_the_line_layer_is_the_pictures_ink_and_nothing_else():
    scene = shapes.scene_of(shapes.sphere())
    scene.add(wt.Mesh(**shapes.cube(0.6)), shapes.translation(0.9, 0, -2))
    options = {"size": (80, 80), "antialias": False}
    lines = wt.render_layers(scene, LOOK, shapes.front_camera(4), **options).lines
    assert lines.any()
    assert (
        (lines[..., 3] > 0) == ink_of(wt.render(scene, LOOK, shapes.front_camera(4), **options))
    ).all()


def test_files_name_each_object(cli, tmp_path):
    gltf = Gltf()
    mesh = gltf.mesh(**shapes.cube())
    for name, x in (("Left", -2), ("Right", 2)):
        gltf.node(name=name, mesh=mesh, translation=[x, 0, 0])
    cli(
        "render",
        gltf.save(tmp_path),
        "-o",
        tmp_path / "out.png",
        "--size",
        "60x20",
        "--yaw",
        "0",
        "--layers",
        "depth,normals,ids,lines",
    )
    ids, names = (
        np.asarray(Image.open(tmp_path / "out.ids.png")),
        json.loads((tmp_path / "out.ids.json").read_text()),
    )
    assert [names["#" + ids[10, x, :3].tobytes().hex()] for x in (20, 40)] == ["Left", "Right"]
    depth = np.asarray(Image.open(tmp_path / "out.depth.tiff"))
    assert depth.dtype == np.float32
    for name in ("ids", "normals"):
        assert (
            np.isfinite(depth) == (np.asarray(Image.open(tmp_path / f"out.{name}.png"))[..., 3] > 0)
        ).all()
    assert np.asarray(Image.open(tmp_path / "out.lines.png")).any()
