"""Removing nodes, and the attributes that may be assigned."""

import gc
import pickle
import weakref

import numpy as np
import pytest

import wgtoon as wt
from support import rigs, shapes

CAMERA = shapes.front_camera(6)
LOOK = wt.Look(wt.Toon(), wt.Outline())


def drawn(scene, time=1.0):
    clip = "Move" if scene.clips else None
    return wt.render(scene, LOOK, CAMERA, size=(48, 48), clip=clip, time=time)


def stage(*placed):
    scene = wt.Scene([wt.Sun(shadows=False)])
    return scene, [scene.add(what, shapes.translation(x=x)) for what, x in placed]


@pytest.mark.parametrize("gone", range(4))
def test_the_rest_of_a_scene_moves_as_if_a_node_had_never_been_added(tmp_path, gone):
    models = [rigs.bar(), rigs.growing_cube(), rigs.post_with_arm(), rigs.bar()]
    placed = [(each.load(tmp_path), 1.3 * at - 1.5) for at, each in enumerate(models)]
    scene, nodes = stage(*placed)
    drawn(scene)
    scene.remove(nodes.pop(gone))
    expected, twins = stage(*placed[:gone], *placed[gone + 1 :])
    for each in (nodes, twins):
        each[-1].transform, each[0].time = shapes.translation(2, 1), 0.5
    assert np.array_equal(drawn(pickle.loads(pickle.dumps(scene))), drawn(expected))
    assert np.array_equal(drawn(scene), drawn(expected))
    assert [node.index for node in scene.nodes] == list(range(len(expected.nodes)))
    assert scene.triangle_count == expected.triangle_count


def test_a_models_clips_go_with_it(tmp_path):
    scene, [bar, _] = stage((rigs.bar().load(tmp_path), 0), (wt.Mesh(**shapes.cube()), 0))
    assert scene.clips == {"Move": 1}
    scene.remove(bar)
    assert (scene.clips, len(scene.nodes)) == ({}, 1)


def test_a_removed_joints_vertices_stay_with_the_joint_above(tmp_path):
    scene = rigs.bar().load(tmp_path)
    straight, bent = drawn(scene, 0), drawn(scene, 1)
    _, hip, elbow, _ = scene.nodes
    scene.remove(elbow)
    assert np.array_equal(drawn(scene, 1), straight)
    assert not np.array_equal(bent, straight)
    hip.transform = shapes.translation(1, -1)
    assert np.array_equal(drawn(scene)[..., 3] > 0, np.roll(straight[..., 3] > 0, 8, axis=1))


def test_a_clip_still_moves_the_parts_that_remain(tmp_path):
    model = rigs.growing_cube()
    model.node(name="Spare", mesh=0, translation=[2, 0, 0])
    model.channel(1, "translation", [0, 1], [(2, 0, 0), (2, 2, 0)])
    scene = model.load(tmp_path)
    scene.remove(scene.nodes[1])
    pose = scene.pose("Move", 1)
    assert (pose.matrices[:, :3, 3].tolist(), pose.morph_weights) == ([[2, 2, 0]], {})


def test_each_frame_shows_the_nodes_that_its_shot_had():
    balls = [wt.Mesh(**shapes.sphere(0.5 + at / 5, 6)) for at in range(4)]
    scene, nodes = stage(*((ball, at - 1.5) for at, ball in enumerate(balls)))
    expected = []

    def shots():
        for node in nodes:
            expected.append(pickle.dumps(scene))
            yield CAMERA
            scene.remove(node)

    with wt.Renderer((48, 48)) as renderer:
        frames = list(renderer.frames(scene, LOOK, shots()))
    assert [each.tolist() for each in frames] == [drawn(pickle.loads(x)).tolist() for x in expected]
    assert not drawn(scene).any()


@pytest.mark.parametrize(
    "use",
    [
        lambda scene, node: scene.remove(node),
        lambda scene, node: scene.move([node], [np.eye(4)]),
        lambda _, node: node.transform,
        lambda _, node: setattr(node, "transform", np.eye(4)),
        lambda _, node: setattr(node, "visible", True),
    ],
)
def test_a_removed_node_and_those_below_it_refuse_use(tmp_path, use):
    scene, [group] = stage((rigs.bar().load(tmp_path), 0))
    below = scene.nodes[-1]
    scene.remove(group)
    for node in (group, below):
        with pytest.raises(wt.InvalidValueError, match="has been removed"):
            use(scene, node)


def test_another_scenes_node_is_refused():
    (scene, _), (_, [other]) = (stage((wt.Mesh(**shapes.cube()), 0)) for _ in range(2))
    with pytest.raises(wt.WgtoonError, match="not one of this scene's"):
        scene.remove(other)


def test_a_scene_that_adds_and_removes_keeps_nothing():
    scene, _ = stage((wt.Mesh(**shapes.cube()), 0))
    sizes, nodes, meshes = [], [], []
    for at in range(20):
        nodes.append(scene.add(wt.Mesh(**shapes.sphere(1 + at / 100, 6))))
        meshes.append(weakref.ref(nodes[-1].mesh.geometry))
        drawn(scene)
        scene.remove(nodes[-1])
        drawn(scene)
        sizes.append(len(pickle.dumps(scene)))
    gc.collect()
    assert sum(each() is not None for each in meshes[:10]) == 0
    assert sizes[-1] <= sizes[0] + 8


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        *(("node", name) for name in ("parent", "index", "mesh", "morph_weights", "position")),
        *(("scene", name) for name in ("look", "camera", "nodes")),
        *(("mesh", name) for name in ("name", "parts", "colors")),
    ],
)
def test_an_assignment_that_would_do_nothing_is_refused(owner, name):
    scene, [node] = stage((wt.Mesh(**shapes.cube()), 0))
    with pytest.raises(AttributeError, match=f'"{name}" cannot be assigned') as raised:
        setattr({"node": node, "scene": scene, "mesh": node.mesh}[owner], name, None)
    assert isinstance(raised.value, wt.WgtoonError)


def test_a_new_name_is_matched_by_overrides():
    scene, [node] = stage((wt.Mesh(**shapes.cube()), 0))
    look = wt.Look(wt.TwoBand("red"), overrides={"Sky": wt.TwoBand("blue")})
    before = wt.render(scene, look, CAMERA, size=(8, 8))[4, 4]
    node.name = "Sky"
    after = wt.render(scene, look, CAMERA, size=(8, 8))[4, 4]
    assert (before.tolist(), after.tolist()) == ([255, 0, 0, 255], [0, 0, 255, 255])
