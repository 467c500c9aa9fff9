"""Humanoid bones, poses, props and portraits."""

import pickle

import numpy as np
import pytest

import wgtoon as wt
from support import figures, rigs, shapes
from support.figures import JOINTS, Figure, direction_of, place_of
from wgtoon.scene.points import posed_points


def names(scene):
    return {bone: node.name for bone, node in scene.bones.items()}


@pytest.mark.parametrize("scheme", figures.SCHEMES)
def test_bones_are_found_by_name_in_a_pose_that_hides_their_shape(tmp_path, scheme):
    rest = figures.stride(60) | {"rightUpperArm": shapes.rotation(-80, "z")}
    figure = Figure(scheme, rest=rest, skin=False)
    figure.child_of(None, (0.7, 1.38, 0), name="ik_hand_l")
    figure.child_of("leftUpperArm", (0.1, 0, 0), name="upperarm_twist_01_l")
    assert names(figure.load(tmp_path)) == figures.names_of(scheme)


@pytest.mark.parametrize("yaw", [0, 90, 180])
@pytest.mark.parametrize("drop", [0, 45])
def test_bones_are_found_by_shape(tmp_path, yaw, drop):
    figure = Figure("Bone.", figures.arms_down(drop), seed=1, turn=shapes.rotation(yaw, "y"))
    assert names(figure.load(tmp_path)) == figures.names_of("Bone.")


@pytest.mark.parametrize("named", [True, False])
def test_fingers_are_found(tmp_path, named):
    figure = Figure(skin=False)
    starts = {"Thumb": (0.02, 0.03), "Index": (0.09, 0.03), "Middle": (0.09, 0.01)}
    for finger, (x, z) in (starts | {"Ring": (0.09, -0.01), "Pinky": (0.08, -0.03)}).items():
        node = "leftHand"
        for at in range(1, 5):
            name = f"LeftHand{finger}{at}" if named else f"{finger[::-1]}{at}"
            node = figure.child_of(node, (x, 0, z) if at == 1 else (0.025, 0, 0), name=name)
    found = names(figure.load(tmp_path))
    expected = {"ThumbMetacarpal": "Thumb1", "ThumbDistal": "Thumb3", "IndexProximal": "Index1"}
    for bone, name in (expected | {"RingIntermediate": "Ring2", "LittleDistal": "Pinky3"}).items():
        assert found[f"left{bone}"] == (f"LeftHand{name}" if named else name[-2::-1] + name[-1])


def test_vrm_0_names_its_thumbs_one_joint_further_out(tmp_path):
    figure = Figure(turn=shapes.rotation(180, "y"))
    bones = figure.nodes | {"leftThumbProximal": figure.child_of("leftHand", (0, 0, 1), name="a")}
    listed = [{"bone": bone, "node": node} for bone, node in bones.items()]
    figure.json["extensions"] = {"VRM": {"humanoid": {"humanBones": listed}}}
    scene = figure.load(tmp_path)
    assert scene.bones["leftThumbMetacarpal"].name == "a"
    assert place_of(scene, scene.pose(), "leftHand") == pytest.approx((0.7, 1.38, 0))


def test_an_unknown_rig_says_what_is_missing_and_takes_a_mapping(tmp_path, cli, cli_error):
    figure = Figure(rest=figures.stride(60) | {"rightUpperArm": np.eye(4)}, skin=False)
    figure.json["nodes"][figure.nodes["leftLowerArm"]]["name"] = "Unterarm"
    figure.child_of("head", (0, 0, 0), mesh=figure.mesh(**shapes.cube(0.1)))
    scene = figure.load(tmp_path)
    assert not scene.bones
    for attempt in (lambda: scene.bones["head"], lambda: scene.set_pose("relaxed")):
        with pytest.raises(wt.WgtoonError, match=r"not found: leftLowerArm\. .*--bone"):
            attempt()
    for wrong, message in (
        ({"elbow": "Unterarm"}, "not a humanoid bone"),
        ({"neck": "Hals"}, "Hals"),
    ):
        with pytest.raises(wt.InvalidValueError, match=message):
            scene.bones = wrong
    scene.bones = {"leftLowerArm": "Unterarm"}
    assert list(scene.bones.keys() ^ JOINTS.keys()) == []

    command = ("render", tmp_path / "model.glb", "--pose=t", "--size=16", "-o", tmp_path / "a.png")
    assert "leftLowerArm" in cli_error(*command)
    cli(*command, "--bone", "leftLowerArm=Unterarm")
    assert (tmp_path / "a.png").exists()


def test_the_corpus_is_told_into_humanoids_and_others(corpus):
    hips = {"Knight.glb": "hips", "RobotExpressive.glb": "Body", "CesiumMan.glb": ""}
    for file, name in hips.items():
        scene = wt.load(corpus / "characters" / file)
        assert scene.bones["hips"].name == name
        heights = [
            place_of(scene, scene.pose(), b)[1] for b in ("leftFoot", "leftLowerLeg", "head")
        ]
        assert heights == sorted(heights)
    for file in ("Fox.glb", "PhoenixBird.glb", "ChessBoard.glb"):
        assert not wt.load(corpus / "characters" / file).bones


@pytest.mark.parametrize("options", [{}, {"rest": figures.arms_down(45), "seed": 2, "unit": 100}])
def test_poses_are_the_same_on_any_rig(tmp_path, options):
    scene, unit = Figure(**options).load(tmp_path), options.get("unit", 1)
    rest = scene.pose().world
    scene.set_pose("t")
    for bone, (_, place) in JOINTS.items():
        assert place_of(scene, scene.pose(), bone) / unit == pytest.approx(place, abs=1e-5)
    scene.set_pose("relaxed")
    left, right = (place_of(scene, scene.pose(), f"{side}Hand") / unit for side in figures.SIDES)
    assert left == pytest.approx(right * (-1, 1, 1), abs=1e-5)
    assert 0.2 < left[0] < 0.32
    assert 0.8 < left[1] < 0.9
    assert direction_of(scene, scene.pose(), ("leftLowerArm", "leftHand"))[2] > 0.1
    assert next(posed_points(scene.pose()))[:, 1].min() == pytest.approx(0, abs=1e-5 * unit)
    scene.set_pose("rest")
    assert scene.pose().world == pytest.approx(rest)


def test_relaxed_arms_clear_a_wide_skirt(tmp_path):
    figure = Figure()
    figure.child_of("hips", (0, 0, 0), mesh=figure.mesh(**rigs.box(0.7, 0.1, 0.2)))
    scene = figure.load(tmp_path)
    scene.set_pose("relaxed")
    assert place_of(scene, scene.pose(), "leftHand")[0] > 0.39


def test_a_prop_follows_its_node_or_bone(tmp_path):
    figure = Figure(unit=100, seed=3).walk()
    figure.node(children=[0, len(figure.json["nodes"]) - 1], scale=[0.01] * 3)
    scene, cube = figure.load(tmp_path), wt.Mesh(**shapes.cube(0.1))
    shift = shapes.translation(1, 2, 3)
    on_node = scene.add(cube, shift, parent=scene.bones["leftFoot"])
    hat = scene.add(cube, shapes.translation(y=0.3), parent="head")
    sword = scene.add(shapes.scene_of(shapes.cube()), parent="rightHand")
    assert scene.pose().world[hat.index] == pytest.approx(shapes.translation(y=1.8), abs=1e-5)
    grip = scene.pose().world[sword.index]
    assert grip[:3, 1] == pytest.approx((0, 0, 1), abs=1e-5)
    assert -0.85 < grip[0, 3] < -0.7
    world = scene.pose("Move", 0.5).world
    assert world[on_node.index] == pytest.approx(world[scene.bones["leftFoot"].index] @ shift)
    with pytest.raises(wt.InvalidValueError, match='Did you mean "rightHand"'):
        scene.add(cube, parent="righthnd")


def test_each_copy_has_its_own_bones_through_removal_and_pickling(tmp_path):
    scene, model = wt.Scene(), figures.avatar().load(tmp_path)
    first, second = (scene.add(model, shapes.translation(x)) for x in (0, 2))
    assert scene.bones == scene.bones_of(first) != scene.bones_of(second)
    scene.remove(first)
    scene = pickle.loads(pickle.dumps(scene))
    pose = scene.pose(expression="aa")
    assert place_of(scene, pose, "head") == pytest.approx((2, 1.5, 0))
    assert [each.tolist() for each in pose.morph_weights.values()] == [[0, 0, 1]]


def test_a_bones_frame_has_the_figures_axes_on_any_rig(tmp_path):
    figure = Figure(seed=4).walk()
    [frame] = figure.load(tmp_path).pose("Move", 0.5).bone_frames("head").values()
    assert frame == pytest.approx(figure.worlds(figures.stride(40), (0, 0, 0.5))["head"], abs=1e-5)


@pytest.mark.parametrize(
    ("frame", "low", "high"),
    [("face", 1.46, 1.74), ("bust", 1.24, 1.74), ("full", 0, 1.74), ("*LeftFoot", 0, 0.16)],
)
def test_a_frame_holds_its_part(tmp_path, frame, low, high):
    camera = wt.Camera.fit(Figure().load(tmp_path), 0, 0, True, frame=frame)
    assert camera.target[1] == pytest.approx((low + high) / 2, abs=0.01)
    assert camera.height == pytest.approx(1.1 * (high - low), abs=0.02)


def test_a_portrait_is_taken_from_the_front_and_at_its_moment(tmp_path):
    scene = Figure(turn=shapes.rotation(180, "y")).walk().load(tmp_path)
    camera = wt.Camera.fit(scene, clip="Move", frame="face", time=1)
    assert camera.target == pytest.approx((0, 1.6, -1), abs=0.03)
    assert camera.axes().back[2] < -0.8
    with pytest.raises(wt.InvalidValueError, match='Did you mean "bust"'):
        wt.Camera.fit(scene, frame="bsut")
