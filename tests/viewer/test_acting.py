"""A character is posed from the panel, and the command draws the same picture."""

import numpy as np
from PIL import Image

import wgtoon as wt
from support import figures, rigs
from support.pixels import assert_alike
from wgtoon.viewer.command import render_command
from wgtoon.viewer.state import ViewerState, load_model


def test_the_panel_poses_a_character_and_the_command_repeats_it(
    tmp_path, user_of, on_backdrop, cli
):
    state = ViewerState(load_model(figures.avatar().save(tmp_path, "a.vrm")))
    user = user_of(state, (160, 640))
    pictures = [user.picture]
    user.click("Acting")
    user.choose("Pose", "Relaxed")
    pictures.append(user.picture)
    user.choose("Prop", "head")
    user.enter(rigs.growing_cube().save(tmp_path, "hat.glb"))
    pictures.append(user.picture)
    user.choose("Gaze", "At the camera")
    user.drag(user.control("happy", 0.9))
    user.viewer.drop(figures.Figure(skin=False).walk().save(tmp_path, "walk.glb"))
    assert (state.clip, state.playing) == ("walk", True)
    state.playing, state.time = False, 0.5
    user.click("Camera")
    user.choose("Subject", "bust")
    pictures.append(user.picture)
    assert len({each.tobytes() for each in pictures}) == 4
    assert not state.problems

    command = render_command(state, user.size)
    options = {each.partition("=")[0] for each in command.arguments}
    assert {"--pose", "--prop", "--gaze", "--expression", "--clip", "--frame"} <= options
    assert not command.caveats
    cli(*command.arguments[1:-1], tmp_path / "out.png")
    assert_alike(user.picture, on_backdrop(np.array(Image.open(tmp_path / "out.png"))))


def test_missing_bones_are_named_in_the_panel(tmp_path, user_of):
    figure = figures.Figure(rest=figures.stride(60) | {"rightUpperArm": np.eye(4)}, skin=False)
    figure.json["nodes"][figure.nodes["head"]] |= {
        "name": "Kopf",
        "mesh": figure.mesh(**rigs.box(1, 1, 1)),
    }
    user = user_of(state := ViewerState(load_model(figure.save(tmp_path))), (100, 700))
    user.click("Acting")
    user.choose("head", "Kopf")
    assert state.scene.bones["head"].name == "Kopf"
    assert "--bone=head=Kopf" in render_command(state, user.size).arguments


def test_moving_the_view_lets_go_of_the_files_camera(tmp_path):
    gltf = rigs.bar()
    lens = gltf.add("cameras", type="perspective", perspective={"yfov": 1})
    gltf.node(name="Eye", camera=lens, translation=[0, 0, 7])
    state = ViewerState(load_model(gltf.save(tmp_path)))
    state.own_camera = "Eye"
    assert state.camera.position == (0, 0, 7)
    assert "--camera=Eye" in render_command(state, (8, 8)).arguments
    state.orbit = state.orbit.turned(10, 0)
    assert state.camera == wt.Camera.fit(state.scene, state.orbit.yaw, state.orbit.pitch)
