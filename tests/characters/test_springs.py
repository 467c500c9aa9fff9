"""Node constraints and spring bones."""

import numpy as np
import pytest

import wgtoon as wt
from support import figures, shapes
from support.gltf import Gltf
from wgtoon.scene.rigs import spring_motion


def turn(degrees, axis):
    return figures.quaternion(shapes.rotation(degrees, axis))


def constrained(gltf, kind, source, rotation=(0, 0, 0, 1), **fields):
    constraint = {"constraint": {kind: {"source": source, **fields}}}
    gltf.json["extensionsUsed"] = ["VRMC_node_constraint"]
    return gltf.node(rotation=rotation, extensions={"VRMC_node_constraint": constraint})


def test_constraints_follow_their_sources_in_order(tmp_path):
    gltf = Gltf()
    source = gltf.node(translation=[0, 2, 0])
    twisted = shapes.rotation(50, "z") @ shapes.rotation(80, "x")
    gltf.channel(source, "rotation", [0, 1], [turn(0, "x"), figures.quaternion(twisted)])
    constrained(gltf, "rotation", 2, turn(90, "y"))
    constrained(gltf, "roll", source, rollAxis="X", weight=0.5)
    constrained(gltf, "aim", source, aimAxis="NegativeX", weight=0.5)
    scene = gltf.load(tmp_path)
    copied, rolled, aimed = scene.pose("Move", 1).world[2:]
    assert rolled == pytest.approx(shapes.rotation(40, "x"), abs=1e-6)
    assert copied == pytest.approx(shapes.rotation(90, "y") @ shapes.rotation(40, "x"), abs=1e-6)
    assert aimed == pytest.approx(shapes.rotation(-45, "z"), abs=1e-6)
    scene.nodes[1].transform = shapes.rotation(30, "x")
    assert scene.pose().world[3] == pytest.approx(shapes.rotation(15, "x"), abs=1e-6)


def test_constraints_in_a_circle_are_left_out(tmp_path):
    gltf = Gltf()
    constrained(gltf, "rotation", 1)
    constrained(gltf, "rotation", 0)
    with pytest.warns(wt.WgtoonWarning, match="circle"):
        gltf.load(tmp_path)


def strand(places, seconds=1.0, shape=None, center=None, **settings):
    """Two bones of 10 cm that point along x from a carrier, which passes through `places` in z."""
    gltf = Gltf()
    gltf.node(children=[1])
    gltf.node(children=[2])
    gltf.node(children=[3], translation=[0.1, 0, 0])
    gltf.node(translation=[0.1, 0, 0])
    gltf.channel(
        0, "translation", np.linspace(0, seconds, len(places)), [(0, 0, z) for z in places]
    )
    joints = [{"node": node, "dragForce": 0.4, "stiffness": 0.5} | settings for node in (1, 2, 3)]
    spring = {"joints": joints, "colliderGroups": [0]} | (
        {} if center is None else {"center": center}
    )
    extended = {"VRMC_springBone_extended_collider": {"shape": shape}}
    colliders = [{"node": 0, "extensions": extended}] if shape else []
    fields = {"springs": [spring], "colliders": colliders, "colliderGroups": [{"colliders": [0]}]}
    gltf.json["extensions"] = {"VRMC_springBone": fields}
    return gltf


def bend(scene, time, clip="Move"):
    """The two tails, from the carrier."""
    world = scene.pose(clip, time).world
    return world[-2:, :3, 3] - world[-4, :3, 3]


def test_a_spring_rests_where_stiffness_and_gravity_balance(tmp_path):
    scene = strand([0, 0], gravityPower=0.5).load(tmp_path)
    assert bend(scene, 0.3)[0] == pytest.approx(0.1 * np.array([1, -1, 0]) / 2**0.5, abs=1e-5)
    assert bend(scene, 0, None) == pytest.approx(np.array([(0.1, 0, 0), (0.2, 0, 0)]))
    scene.nodes[1].transform = shapes.rotation(180, "y")
    assert bend(scene, 0, None)[0] == pytest.approx(0.1 * np.array([-1, -1, 0]) / 2**0.5, abs=1e-5)


@pytest.mark.parametrize(
    ("shape", "height"),
    [
        ({"plane": {"offset": [0, -0.04, 0], "normal": [0, 1, 0]}}, -0.03),
        ({"sphere": {"offset": [0, -0.1, 0], "radius": 0.11}}, -0.028),
        ({"capsule": {"offset": [0, -0.1, -1], "tail": [0, -0.1, 1], "radius": 0.11}}, -0.028),
        ({"sphere": {"offset": [0, 0.1, 0], "radius": 0.17, "inside": True}}, -0.028),
    ],
)
def test_colliders_hold_a_spring_up(tmp_path, shape, height):
    """The tail lies where the circle of its bone meets the surface, 1 cm of hit radius off."""
    scene = strand([0, 0], shape=shape, stiffness=0.05, gravityPower=0.05, hitRadius=0.01).load(
        tmp_path
    )
    assert bend(scene, 0)[0, 1] == pytest.approx(height, abs=1e-3)


def test_a_spring_trails_behind_unless_its_centre_moves_with_it(tmp_path):
    assert bend(strand([0, 1]).load(tmp_path), 0.5)[0, 2] < -0.03
    assert bend(strand([0, 1], center=0).load(tmp_path), 0.5)[0, 2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("places", [[0, 0.3, 0], [0, 0.9, 1]], ids=["on the spot", "travelling"])
def test_a_loop_closes_without_a_jump(tmp_path, places):
    scene = strand(places, 0.5, dragForce=0.02, stiffness=0.05).load(tmp_path)
    path = np.array([bend(scene, step / 60) for step in range(31)])
    assert path[0] == pytest.approx(path[-1], abs=1e-9)
    assert np.ptp(path, axis=0).max() > 0.03
    assert np.abs(path[-1] - path[-2]).max() < 1.5 * np.abs(np.diff(path[:-1], axis=0)).max()


def test_a_time_gives_one_pose_however_it_is_reached(tmp_path, monkeypatch):
    monkeypatch.setattr(spring_motion, "_STRETCH", 120)
    gltf, times = strand([0, 0.3, -0.2, 0.4, 0.1, 0.5], 5), [0.0, 1.234, 1.9999, 2.0, 4.5]
    alone = [bend(gltf.load(tmp_path), time) for time in times]
    backwards, turned = gltf.load(tmp_path), wt.Scene()
    assert np.array_equal(alone[::-1], [bend(backwards, time) for time in times[::-1]])
    assert alone[2] == pytest.approx(alone[3], abs=1e-4)
    turned.add(
        gltf.load(tmp_path), shapes.translation(5) @ shapes.rotation(180, "z") @ shapes.scaling(3)
    )
    assert bend(turned, 1.234) == pytest.approx(alone[1] * (-3, -3, 3))


def test_a_late_moment_of_a_very_long_clip_needs_only_its_own_stretch(tmp_path):
    scene = strand([0, 1e8], 1e8).load(tmp_path)
    assert bend(scene, 5e7)[0] == pytest.approx(
        bend(strand([0, 1]).load(tmp_path), 0.5)[0], abs=1e-3
    )
