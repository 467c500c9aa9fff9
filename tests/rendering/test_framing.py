"""What a fitted camera leaves out, and which meshes cast shadows."""

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from wgtoon.scene.ground import shadow_of

BALL = shapes.without(shapes.sphere(rings=12), "uvs")
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
FLOOR = shapes.translation(y=-1) @ shapes.rotation(-90, "x")


def inside_out(shape):
    return shape | {"faces": shape["faces"][:, ::-1], "normals": -shape["normals"]}


def upper_half(shape):
    above = shape["positions"][shape["faces"]][..., 1].mean(axis=1) > 0
    return shape | {"faces": shape["faces"][above]}


def ball_with(folder, shape=None, material=None, **node):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(**BALL, material=gltf.material((1, 0, 0, 1))))
    if shape:
        gltf.node(mesh=gltf.mesh(**shape, material=gltf.material(**material or {})), **node)
    return gltf.load(folder)


def assert_measures_as_the_ball(scene, folder):
    alone, look = ball_with(folder), wt.Look(wt.TwoBand(), ground=wt.Ground())
    for yaw in (None, 40):
        got, want = wt.Camera.fit(scene, yaw), wt.Camera.fit(alone, yaw)
        assert got.position == pytest.approx(want.position, abs=1e-5)
        assert got.fov == pytest.approx(want.fov, abs=1e-4)
    assert scene.rest_pose().model_size == pytest.approx(2, rel=1e-3)
    scene.lights = [wt.Sun()]
    assert shadow_of(scene, look).height == pytest.approx(-1)


@pytest.mark.parametrize("scale", [0, 1e-6, 1e-4])
def test_a_part_scaled_to_nothing_is_not_measured(tmp_path, scale):
    scene = ball_with(tmp_path, BALL, scale=[scale] * 3, translation=[60, -9, 0])
    assert_measures_as_the_ball(scene, tmp_path)


def test_a_part_whose_joint_is_scaled_to_nothing_is_not_framed(tmp_path):
    gltf, count = Gltf(), len(BALL["positions"])
    joints = [gltf.node(), gltf.node(scale=[0, 0, 0], translation=[9, 0, 0])]
    attributes = {
        "JOINTS_0": gltf.accessor(np.repeat([(0, 0, 0, 0), (1, 0, 0, 0)], count, 0), "uint8"),
        "WEIGHTS_0": gltf.accessor(np.tile((1, 0, 0, 0), (2 * count, 1))),
    }
    faces = np.concatenate([BALL["faces"], BALL["faces"] + count])
    mesh = gltf.mesh(
        positions=np.tile(BALL["positions"], (2, 1)), faces=faces, attributes=attributes
    )
    gltf.node(mesh=mesh, skin=gltf.add("skins", joints=joints))
    assert wt.Camera.fit(gltf.load(tmp_path)).target == pytest.approx((0, 0, 0), abs=0.02)


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize(
    "stray",
    [
        [(90, -40, 0)] * 3,
        [(0, 0, 0), (4000, -4000, 0), (2000, -2000, 0)],
        [(9, -9, 0), (9.00001, -9, 0), (9, -9.00001, 0)],
    ],
    ids=["point", "line", "dust"],
)
def test_a_degenerate_face_is_not_measured(tmp_path, stray, apart):
    count = 0 if apart else len(BALL["positions"])
    positions = np.concatenate([BALL["positions"][:count], stray])
    faces = np.concatenate([BALL["faces"][: count and None], [np.arange(3) + count]])
    scene = ball_with(tmp_path) if apart else wt.Scene()
    scene.add(wt.Mesh(positions, faces))
    assert_measures_as_the_ball(scene, tmp_path)


@pytest.mark.parametrize(
    ("shape", "material", "size"),
    [
        (inside_out(BALL), UNLIT, 500),
        (inside_out(BALL), UNLIT, 6),
        (inside_out(BALL), {}, 20),
        (inside_out(upper_half(BALL)), {"emissiveFactor": [1, 1, 1]}, 6),
        (inside_out(shapes.cube()), UNLIT, 10),
        (inside_out(shapes.cube()), {"name": "SkyBox"}, 10),
        (BALL, UNLIT | {"doubleSided": True}, 50),
    ],
)
def test_a_sky_is_not_measured_and_casts_no_shadow(tmp_path, shape, material, size):
    scene = ball_with(tmp_path, shape, material, scale=[size] * 3)
    assert [each.casts_shadows for each in scene.layout().placed] == [True, False]
    assert scene.pose().caster_sphere.radius == pytest.approx(1)
    assert scene.pose().sphere.radius >= size
    assert_measures_as_the_ball(scene, tmp_path)


@pytest.mark.parametrize(
    ("shape", "material", "size"),
    [
        (inside_out(shapes.cube()), {}, 30),
        (inside_out(BALL), {}, 4),
        (BALL, UNLIT, 50),
        (BALL, UNLIT | {"doubleSided": True}, 4),
        (shapes.quad(1, -0.2), UNLIT | {"doubleSided": True}, 50),
    ],
    ids=["room", "igloo", "planet", "body", "billboard"],
)
def test_other_large_meshes_are_part_of_the_model(tmp_path, shape, material, size):
    scene = ball_with(tmp_path, shape, material, scale=[size] * 3)
    assert scene.pose().casters.all()
    assert scene.pose().subject.all()


def test_ground_that_reaches_the_sky_is_not_framed(tmp_path):
    scene = ball_with(tmp_path, inside_out(BALL), UNLIT, scale=[100] * 3)
    scene.add(wt.Mesh(**shapes.quad(100)), FLOOR)
    assert [each.casts_shadows for each in scene.layout().placed] == [True, False, True]
    assert_measures_as_the_ball(scene, tmp_path)


@pytest.mark.parametrize("orthographic", [False, True])
def test_the_camera_stays_inside_a_close_sky(tmp_path, orthographic):
    scene = ball_with(tmp_path, inside_out(BALL), UNLIT | {"doubleSided": True}, scale=[3] * 3)
    image = wt.render(scene, camera=wt.Camera.fit(scene, orthographic=orthographic), size=(32, 32))
    assert image[16, 16, 1] < 60 < 200 < image[0, 0, 1]


def test_casting_shadows_is_inherited_and_can_be_overruled(tmp_path):
    scene = wt.Scene()
    group = scene.add(ball_with(tmp_path, inside_out(BALL), UNLIT, scale=[50] * 3))
    ball = next(node for node in scene.nodes if node.mesh)

    def casting():
        return [each.casts_shadows for each in scene.layout().placed]

    group.casts_shadows = False
    assert casting() == [False, False]
    assert scene.pose().caster_sphere.radius == 0
    ball.casts_shadows = True
    assert casting() == [True, False]
    group.casts_shadows = True
    assert casting() == [True, True]
    group.casts_shadows = None
    assert casting() == [True, False]


@pytest.mark.parametrize(
    ("sides", "pitch"), [((8, 1, 8), 38), ((1, 2, 0.4), 12), ((2, 1.5, 5), 12), ((3, 2, 0), 12)]
)
def test_a_flat_model_is_seen_from_higher_up(sides, pitch):
    scene = shapes.scene_of(shapes.cube(), transform=shapes.scaling(*sides))
    assert wt.Camera.fit(scene).axes().back[1] == pytest.approx(np.sin(np.radians(pitch)))
    assert wt.Camera.fit(scene, pitch=5).axes().back[1] == pytest.approx(np.sin(np.radians(5)))
