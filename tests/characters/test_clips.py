"""Clips from other files."""

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import figures, rigs, shapes
from support.figures import LIMBS, Figure, direction_of, place_of
from wgtoon.scene.points import posed_points

STANDING = (0, 0.95, 0)
RIGS = {
    "plain": {},
    "A-pose": {"scheme": "unreal", "rest": figures.arms_down(45), "seed": 1, "unit": 100},
    "short legs": {"scheme": "vroid", "legs": 0.4, "seed": 2},
    "loose limbs": {"scheme": "rigify", "loose": ("leftUpperLeg", "leftFoot", "rightUpperArm")},
    "unnamed": {"scheme": "n", "seed": 3, "legs": 1.5, "rest": figures.arms_down(30)},
}


def lowest(pose):
    return min(points[:, 1].min() for points in posed_points(pose))


@pytest.mark.parametrize("target", RIGS)
@pytest.mark.parametrize("source", [*RIGS, "bare"])
def test_limbs_point_the_same_way_and_the_feet_stay_on_the_ground(tmp_path, source, target):
    actor = Figure(**RIGS.get(source, {"skin": False, "scheme": "biovision", "seed": 5})).walk()
    figure = Figure(**RIGS[target])
    scene = figure.load(tmp_path)
    assert scene.add_clip(actor.save(tmp_path, "walk.glb")) == "walk"
    pose, wanted = scene.pose("walk", 0.5), Figure().worlds(figures.stride(40))
    for upper, lower in LIMBS:
        reach = (wanted[lower] - wanted[upper])[:3, 3]
        assert direction_of(scene, pose, (upper, lower)) @ reach == pytest.approx(
            np.linalg.norm(reach)
        )
    assert lowest(pose) / figure.unit == pytest.approx(0, abs=1e-3)
    # The hips move half a metre on the actor, and in proportion to the legs on the figure.
    ratio = RIGS[target].get("legs", 1) / RIGS.get(source, {}).get("legs", 1)
    assert place_of(scene, pose, "hips")[2] / figure.unit == pytest.approx(0.5 * ratio, abs=1e-3)


def test_a_crouch_keeps_contact_and_a_jump_keeps_its_height(tmp_path):
    bends = {
        side + part: shapes.rotation(degrees, "x")
        for side in figures.SIDES
        for part, degrees in (("UpperLeg", -60), ("LowerLeg", 120), ("Foot", -60))
    }
    keys = {
        0: ({}, (0, 0, 0)),
        1: (bends, (0, -0.41, 0)),
        2: ({}, (0, 0, 0)),
        2.2: ({}, (0, 0.5, 0)),
    }
    scene = Figure("unreal", legs=0.5).load(tmp_path)
    scene.add_clip(Figure().animate(keys).save(tmp_path, "a.glb"))
    assert [lowest(scene.pose("a", t)) for t in (1, 2.2)] == pytest.approx([0, 0.25], abs=2e-3)


@pytest.mark.parametrize(
    ("clip", "time"),
    [
        ("Knight.glb#Sit_Floor_Idle", 0.5),
        ("Knight.glb#Death_A", 0.79),
        ("Knight.glb#Death_B", 2.6),
        ("RobotExpressive.glb#Death", 0.95),
    ],
)
def test_a_slim_figure_sits_and_lies_on_the_ground_as_a_stout_one_does(corpus, clip, time):
    scene = wt.load(corpus / "avatars/suzuha.vrm")
    pose = scene.pose(scene.add_clip(f"{corpus}/characters/{clip}"), time)
    assert 0.05 < place_of(scene, pose, "hips")[1] < 0.25  # She is 1.6 m tall.
    assert min(place_of(scene, pose, side + "Foot")[1] for side in figures.SIDES) > 0


def test_a_cape_that_brushes_the_ground_does_not_seat_a_figure(corpus):
    scene = wt.load(corpus / "avatars/suzuha.vrm")
    name = scene.add_clip(f"{corpus}/characters/Knight.glb#Jump_Land")
    times = np.linspace(0, scene.clips[name], 20)
    hips = min(place_of(scene, scene.pose(name, time), "hips")[1] for time in times)
    assert hips > 0.4  # In a deep squat they are about as high as her knees.


def test_a_robot_whose_arms_hang_by_their_shoulders_leaves_shoulders_level(corpus):
    scene = wt.load(corpus / "avatars/suzuha.vrm")
    rest = scene.pose()
    pose = scene.pose(scene.add_clip(f"{corpus}/characters/RobotExpressive.glb#Idle"))
    for side in figures.SIDES:
        collar, arm = (side + "Shoulder", side + "UpperArm"), (side + "UpperArm", side + "LowerArm")
        assert direction_of(scene, pose, collar) @ direction_of(scene, rest, collar) > 0.98
        assert direction_of(scene, pose, arm)[1] < -0.8


def test_an_arm_that_a_clip_leaves_alone_keeps_the_scenes_pose(corpus):
    scene = wt.load(corpus / "avatars/suzuha.vrm")
    scene.set_pose("relaxed")
    pose = scene.pose(scene.add_clip(corpus / "motions/test.vrma"), 0.5)
    assert direction_of(scene, pose, ("leftUpperArm", "leftLowerArm"))[1] < -0.9


def test_a_figure_that_rests_in_mid_stride_is_measured_by_its_skin(tmp_path):
    figure = Figure("unreal", seed=1)
    for own, posed in zip(
        figure.json["nodes"],
        Figure("unreal", figures.stride(70), seed=1).json["nodes"],
        strict=True,
    ):
        own |= {key: posed[key] for key in ("rotation",) if key in posed}
    scene = figure.load(tmp_path)
    scene.add_clip(
        Figure().animate({0: ({}, (0, 0, 0)), 1: ({}, (0, 0, 0))}).save(tmp_path, "t.glb")
    )
    for bone, (_, place) in figures.JOINTS.items():
        assert place_of(scene, scene.pose("t"), bone) == pytest.approx(place, abs=1e-4)


@pytest.mark.parametrize("model", [lambda: Figure(seed=1).walk(), rigs.bar])
def test_a_clip_for_the_same_rig_just_plays(tmp_path, model):
    gltf = model()
    gltf.channel(1, "scale", [0, 1], [(1, 1, 1), (2, 3, 4)])
    scene = gltf.load(tmp_path)
    assert scene.add_clip(f"{tmp_path / 'model.glb'}#Move") == "Move.2"
    assert scene.pose("Move.2", 0.3).world == pytest.approx(scene.pose("Move", 0.3).world)


@pytest.mark.parametrize("order", ["ZXY", "XYZ", "YXZ"])
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("ascii", "\r")]
)
def test_a_bvh_turns_its_joints_in_the_order_of_its_channels(tmp_path, order, encoding, line_end):
    frames = [(STANDING, {}), (STANDING, {"leftUpperArm": (20, 50, -40)})]
    (tmp_path / "a#1.BVH").write_bytes(figures.bvh(frames, order, 7, line_end).encode(encoding))
    scene = Figure(seed=1).load(tmp_path)
    name = scene.add_clip(str(tmp_path / "a#1.BVH"), "Wave")
    assert scene.clips == {"Wave": 0.5}
    first, second, third = map(shapes.rotation, (20, 50, -40), order.lower())
    pose = scene.pose(name, 0.5)
    assert direction_of(scene, pose, LIMBS[0]) == pytest.approx(
        (first @ second @ third)[:3, 0], abs=1e-5
    )
    assert lowest(pose) == pytest.approx(0, abs=1e-5)


def test_a_captured_take_starts_on_the_spot_facing_the_front(tmp_path):
    frames = [((x, 1.02, 4), {"hips": (0, 0, 90)}) for x in (3, 4)]
    (tmp_path / "a.bvh").write_text(figures.bvh(frames))
    scene = Figure().load(tmp_path)
    pose = scene.pose(scene.add_clip(tmp_path / "a.bvh"), 0.5)
    assert place_of(scene, pose, "leftHand") == pytest.approx((0.7, 1.38, 1), abs=1e-4)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-30], "do not each hold"),
        (lambda text: text.replace("MOTION", ""), "no MOTION section"),
        (lambda text: text.replace("}", "", 1), "braces"),
        (lambda text: text.replace("95.0", "nan"), "NaN"),
        (lambda text: text.replace("95.0", "9,5"), "not valid BVH"),
        (lambda text: text.replace("Time: 0.5", "Time: 0"), "frame time"),
    ],
)
def test_a_damaged_bvh_is_refused_and_changes_nothing(tmp_path, damage, message):
    (tmp_path / "a.bvh").write_text(damage(figures.bvh([(STANDING, {})] * 2)))
    scene = Figure().load(tmp_path)
    with pytest.raises(wt.InvalidValueError, match=rf"a\.bvh.*{message}"):
        scene.add_clip(tmp_path / "a.bvh")
    assert not scene.clips


def test_wrong_requests_name_their_cause(tmp_path):
    scene = Figure().load(tmp_path)
    two = Figure("unreal").walk("Walk").walk("Stroll").save(tmp_path, "two.glb")
    for path, message in (
        (two, "several clips.*Walk, Stroll"),
        (f"{two}#Wlak", 'Did you mean "Walk"'),
        (tmp_path / "model.glb", "no animation"),
        (tmp_path / "none.vrma", "none.vrma"),
        (rigs.bar().save(tmp_path, "bar.glb"), "not found: hips, head.*--clip-bone"),
    ):
        with pytest.raises(wt.WgtoonError, match=message):
            scene.add_clip(path)
    with pytest.raises(wt.InvalidValueError, match=r"another rig.*not found: hips"):
        wt.demo_scene().add_clip(f"{two}#Walk")
    scene.add_clip(f"{two}#Walk")
    with pytest.raises(wt.InvalidValueError, match="cannot name a new clip"):
        scene.add_clip(f"{two}#Stroll", "Walk")


def test_a_clips_own_bones_can_be_named(tmp_path):
    actor = Figure("unreal", figures.stride(60) | {"rightUpperArm": np.eye(4)}, skin=False)
    actor.json["nodes"][actor.nodes["head"]]["name"] = "Kopf"
    actor.animate({t: (figures.stride(70), (0, 0, 0)) for t in (0, 1)})
    scene, file = Figure().load(tmp_path), actor.save(tmp_path, "a.glb")
    with pytest.raises(wt.InvalidValueError, match="not found: head"):
        scene.add_clip(file)
    pose = scene.pose(scene.add_clip(file, bones={"head": "Kopf"}))
    assert direction_of(scene, pose, LIMBS[2])[2] > 0.8


def test_a_vrm_animation_moves_bones_expressions_and_eyes(tmp_path):
    actor = Figure(skin=False, seed=1).walk()
    smile, eyes = actor.node(), actor.node()
    actor.channel(smile, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)])
    actor.channel(eyes, "rotation", [0], [figures.quaternion(shapes.rotation(45, "y"))])
    actor.as_vrm(
        "VRMC_vrm_animation",
        expressions={"preset": {"happy": {"node": smile}}},
        lookAt={"node": eyes},
    )
    scene = wt.Scene()
    group = scene.add(figures.avatar().load(tmp_path))
    group.clip = scene.add_clip(actor.save(tmp_path, "a.vrma"))
    pose = scene.pose(None, 0.5)
    assert next(iter(pose.morph_weights.values())) == pytest.approx((0.4, 0, 0))
    assert scene.nodes[scene.bones["leftEye"].parent] is scene.bones["head"]
    eye = (
        np.linalg.inv(pose.world[scene.bones["head"].index])
        @ pose.world[scene.bones["leftEye"].index]
    )
    assert eye[:3, :3] == pytest.approx(shapes.rotation(5, "y")[:3, :3], abs=1e-6)
    assert place_of(scene, pose, "hips") == pytest.approx((0, 0.95, 0.5), abs=1e-5)
    assert next(iter(scene.pose(None, 0.5, {"happy": 0}).morph_weights.values()))[0] == 0


def test_commands_take_a_clips_file_and_never_replace_it(tmp_path, cli, cli_error):
    model, walk = Figure().save(tmp_path), Figure("unreal").walk().save(tmp_path, "walk.glb")
    cli(
        "sheet",
        model,
        "--clip",
        walk,
        "--directions=1",
        "--frames=2",
        "--cell=24",
        "-o",
        tmp_path / "s.png",
    )
    assert '"walk_S"' in (tmp_path / "s.json").read_text()
    (tmp_path / "link.png").hardlink_to(walk)
    assert "part of the model" in cli_error(
        "render", model, "--clip", walk, "-o", tmp_path / "link.png"
    )
    assert "--clip" in cli_error("render", tmp_path / "a.bvh", "-o", tmp_path / "a.png")
    assert "leftUpperArm" in cli("info", walk).out


def test_a_film_of_a_face_follows_it(tmp_path):
    scene = Figure().walk().load(tmp_path)
    wt.animate(scene, tmp_path / "film", clip="Move", fps=4, frame="face", yaw=90, size=(32, 32))
    for file in sorted((tmp_path / "film").glob("*.png")):
        head = np.array(Image.open(file))[10, :, 3] > 0
        assert head.sum() > 12
        assert np.flatnonzero(head).mean() == pytest.approx(15.5, abs=2)


def test_a_camera_of_the_file_plays_its_own_clip(tmp_path, cli, cli_error):
    gltf = rigs.bar()
    lens = gltf.add("cameras", type="orthographic", orthographic={"ymag": 2})
    node = gltf.node(name="Dolly", camera=lens, translation=[0, 0, 5])
    gltf.channel(node, "translation", [0, 2], [(0, 0, 5), (2, 0, 5)], clip="Pan")
    scene = gltf.load(tmp_path, sun=(1, 1, 1))
    moved = wt.Camera.orthographic((1, 0, 5), (1, 0, 0), 4)
    named, placed = (
        wt.render(scene, None, c, size=(32, 32), clip="Move", time=1) for c in ("Dolly", moved)
    )
    assert np.array_equal(named, placed)
    command = ("animate", tmp_path / "model.glb", "--size=16", "--fps=2", "-o", tmp_path / "film")
    cli(*command, "--camera=Dolly")
    assert len(list((tmp_path / "film").glob("*.png"))) == 4
    assert 'Did you mean "Dolly"' in cli_error(*command, "--camera=Doly")
    assert "its own view" in cli_error(*command, "--camera=Dolly", "--yaw=3")


@pytest.mark.parametrize(
    "model",
    [
        "avatars/cool_loops.vrm",
        "characters/Godette.vrm",
        "characters/CesiumMan.glb",
        "formats/kenney.fbx",
    ],
)
def test_real_feet_neither_float_nor_sink(corpus, model):
    scene = wt.load(corpus / model)
    scene.set_pose("t")
    height = np.ptp(np.concatenate(list(posed_points(scene.pose())))[:, 1])
    floor = lowest(scene.pose())
    for clip in ("motions/idle_loop.vrma", "characters/Knight.glb#Idle", "motions/01_01.bvh"):
        name = scene.add_clip(f"{corpus}/{clip}")
        for time in (0.1, 0.4, 0.7):
            assert abs(lowest(scene.pose(name, time)) - floor) < 0.005 * height
