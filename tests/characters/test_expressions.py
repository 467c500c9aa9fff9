"""Expressions, morph targets by name, and gaze."""

import numpy as np
import pytest

import wgtoon as wt
from support import figures, rigs, shapes
from support.gltf import Gltf
from wgtoon.loaders.gltf import morphs


def weights(scene, expression=None, gaze=None):
    [found] = scene.pose(expression=expression, gaze=gaze).morph_weights.values()
    return found.tolist()


@pytest.mark.parametrize(
    ("settings", "given", "wanted"),
    [
        ({}, {"happy": 0.5, "blink": 3}, [0.4, 1, 0]),
        ({}, {"HAPPY": 1, "Smile": 0.5, "Open": -2}, [1.3, 0, -2]),
        ({"blink": {"isBinary": True}}, {"blink": 0.5, "aa": 0.5}, [0, 0, 0.5]),
        ({"blink": {"isBinary": True}}, {"blink": 0.51}, [0, 1, 0]),
        ({"happy": {"overrideBlink": "block"}}, {"happy": 0.1, "blink": 1, "aa": 1}, [0.08, 0, 1]),
        (
            {"happy": {"overrideMouth": "blend"}},
            {"happy": 0.25, "blink": 1, "aa": 1},
            [0.2, 1, 0.75],
        ),
        (
            {"happy": {"overrideBlink": "block", "isBinary": True}},
            {"happy": 0.4, "blink": 1},
            [0, 1, 0],
        ),
        (
            {"happy": {"overrideBlink": "blend"}, "blink": {"isBinary": True}},
            {"happy": 0.1, "blink": 1},
            [0.08, 0, 0],
        ),
        ({"blink": {"overrideBlink": "block"}}, {"blink": 1}, [0, 1, 0]),
    ],
)
def test_weights_follow_the_specification(tmp_path, settings, given, wanted):
    assert weights(figures.avatar(settings).load(tmp_path), given) == pytest.approx(wanted)


def test_names_are_listed_and_checked(tmp_path, cli_error):
    scene = figures.avatar().load(tmp_path)
    assert scene.expressions == ("happy", "blink", "aa", "Smile", "Shut", "Open")
    for wrong, message in (
        ({"hapy": 1}, 'mean "happy"'),
        ({"aa": "x"}, "number"),
        (["aa"], "dictionary"),
    ):
        with pytest.raises(wt.InvalidValueError, match=message):
            wt.render(scene, expression=wrong)
    command = ("render", tmp_path / "model.glb", "-o", tmp_path / "a.png")
    assert "takes numbers" in cli_error(*command, "--expression", "happy=much")
    assert "two angles" in cli_error(*command, "--gaze", "5")


def named_cube():
    gltf = rigs.growing_cube()
    gltf.json["meshes"][0]["extras"] = {"targetNames": ["Tall"]}
    del gltf.json["animations"]
    return gltf


def test_each_frame_draws_its_own_weights_though_targets_are_read_midway(tmp_path):
    scene, camera = named_cube().load(tmp_path), shapes.front_camera(4)
    (tmp_path / "model.glb").unlink()
    assert scene.nodes[1].mesh.geometry.morphs is None
    shots = [wt.Shot(camera, expression=each) for each in (None, "Tall", {"Tall": 0.5}, {})]
    images = wt.Renderer((32, 32), antialias=False).frames(scene, wt.TwoBand(), shots)
    assert [int(image[:, 16, 3].sum()) // 255 for image in images] == [8, 16, 12, 8]


def test_a_target_that_enlarges_the_model_is_framed(tmp_path):
    image = wt.render(named_cube().load(tmp_path), expression={"Tall": 3}, size=(32, 32))
    assert image[16, :, 3].any()
    assert not image[[0, -1], :, 3].any()


def test_a_large_mesh_reads_only_the_targets_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(morphs, "_MOST_BYTES_AT_ONCE", 0)
    scene = figures.avatar().load(tmp_path)
    assert weights(scene, {"aa": 0.5}) == [0.5]
    assert weights(scene, {"aa": 0.5, "Smile": 1}) == [1, 0.5]
    moves = scene.find("Face")[0].mesh.geometry.morphs[0, :, :3]
    assert moves == pytest.approx(np.array([(0.02, 0, 0), (0, 0, 0.02)]))


def test_a_nodes_expression_replaces_the_shots(tmp_path):
    scene, model = wt.Scene(), figures.avatar().load(tmp_path)
    scene.add(model)
    scene.add(model).expression = {"blink": 1}
    found = scene.pose(expression="aa").morph_weights.values()
    assert [each.tolist() for each in found] == [[0, 0, 1], [0, 1, 0]]


def test_vrm_0_has_the_new_names_and_the_same_effects(tmp_path):
    gltf = named_cube()
    gltf.json["materials"][0]["name"] = "Skin"
    values = [
        {"materialName": "Skin", "propertyName": "_Color", "targetValue": [0.5, 0, 1, 1]},
        {"materialName": "Skin", "propertyName": "_MainTex_ST", "targetValue": [1, 0.5, 0.2, 0.1]},
    ]
    groups = [
        {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 60}]},
        {"name": "Blush", "presetName": "unknown", "materialValues": values},
    ]
    gltf.json["extensions"] = {"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}}
    scene = gltf.load(tmp_path)
    assert scene.expressions == ("happy", "Blush", "Tall")
    assert weights(scene, "happy") == pytest.approx([0.6])
    [paint] = scene.pose(expression="Blush").paints.values()
    assert paint.color == pytest.approx((0.214, 0, 1, 1), abs=1e-3)
    assert [*paint.uv_scale, *paint.uv_offset] == pytest.approx([1, 0.5, 0.2, 0.4])


def test_material_binds_add_their_differences_from_the_rest(tmp_path):
    def tint(target):
        return {"materialColorBinds": [{"material": 0, "type": "color", "targetValue": target}]}

    figure = figures.avatar({"happy": tint([0, 0.5, 1, 1]), "aa": tint([1, 1, 0.25, 0])})
    [paint] = figure.load(tmp_path).pose(expression={"happy": 0.5, "aa": 0.2}).paints.values()
    assert paint.color == pytest.approx((0.5, 0.6, 0.625, 0.8))


def test_damaged_expressions_leave_a_model_that_draws(tmp_path):
    figure = figures.avatar({"happy": {"materialColorBinds": [{"material": 0, "type": "color"}]}})
    with pytest.warns(wt.WgtoonWarning, match="expressions were left out"):
        scene = figure.load(tmp_path)
    assert scene.bones
    assert not scene.expressions


RANGES = {
    f"rangeMap{name}": {"inputMaxValue": 40, "outputScale": scale}
    for name, scale in (
        ("HorizontalInner", 4),
        ("HorizontalOuter", 8),
        ("VerticalDown", 12),
        ("VerticalUp", 16),
    )
}


@pytest.mark.parametrize(
    ("gaze", "left", "right", "up"),
    [((20, 10), 4, 2, 4), ((-90, -20), -4, -8, -6), ((1, 1.6, 0.1 + 3**0.5), 6, 3, 0)],
)
def test_eyes_turn_through_their_range_maps(tmp_path, gaze, left, right, up):
    scene = figures.avatar(look_at=RANGES).load(tmp_path)
    world = scene.pose(gaze=gaze).world
    for eye, yaw in (("leftEye", left), ("rightEye", right)):
        wanted = shapes.rotation(yaw, "y") @ shapes.rotation(-up, "x")
        assert world[scene.bones[eye].index, :3, :3] == pytest.approx(wanted[:3, :3], abs=1e-6)


def test_gaze_can_drive_expressions_and_follow_the_camera(tmp_path):
    look_at = {
        "type": "expression",
        "rangeMapHorizontalOuter": {"inputMaxValue": 60, "outputScale": 1},
    }
    figure = figures.avatar({"happy": {"overrideLookAt": "blend"}}, look_at)
    bind = {"node": figure.face, "index": 1, "weight": 1}
    figure.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["lookLeft"] = {
        "morphTargetBinds": [bind]
    }
    scene = figure.load(tmp_path)
    assert weights(scene, gaze=(30, 0)) == pytest.approx([0, 0.5, 0])
    assert weights(scene, {"happy": 0.5}, (30, 0)) == pytest.approx([0.4, 0.25, 0])
    camera = wt.Camera.fit(scene, 45, 0, True, frame="face")
    followed, turned, ahead = (
        wt.render(scene, None, camera, size=(48, 48), gaze=each)
        for each in ("camera", (45, 0), None)
    )
    assert (
        np.abs(followed.astype(int) - turned).mean()
        < 0.1
        < np.abs(followed.astype(int) - ahead).mean()
    )


def test_a_model_without_a_face_ignores_gaze(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(**shapes.cube()))
    scene = gltf.load(tmp_path)
    assert np.array_equal(scene.pose(gaze=(0, 0, 5)).world, scene.pose().world)
