"""Avatars move as they do in three-vrm, which runs in Chromium."""

import itertools

import numpy as np
import pytest

import wgtoon as wt
from loading import samples
from support import figures, shapes, three_vrm

AVATARS = ("avatars/suzuha.vrm", "avatars/suzuha-1.0.vrm")
CASES = list(itertools.product(AVATARS, ("motions/test.vrma", "motions/idle_loop.vrma")))
EXPRESSION = {"blinkLeft": 0.7, "aa": 0.4, "angry": 0.2}
HEIGHT = 1.6
CAMERA = wt.Camera.perspective((1, 1.2, 4), (0, 0.8, 0))


@pytest.fixture(scope="module")
def played(corpus):
    """For each case: the scene, its clip, and three-vrm's moments by time, in its second lap."""
    cases, jobs = {}, []
    for model, file in CASES:
        scene = wt.load(corpus / model)
        clip = scene.add_clip(corpus / file)
        seconds = scene.clips[clip]
        times = [three_vrm.step_of(each, seconds) for each in np.arange(24) * seconds / 24]
        cases[model, file] = scene, clip, times
        jobs.append(
            three_vrm.job(corpus / model, corpus / file, times, laps=1, expression=EXPRESSION)
        )
    view = three_vrm.picture(CAMERA, (120, 160), (0, 0, 1))
    jobs.append(jobs[-1] | {"times": times[5:6], "picture": view})
    *results, [pictured] = three_vrm.run(jobs)
    found = zip(cases.items(), results, strict=True)
    by_case = {
        key: (*ours[:2], dict(zip(ours[2], theirs, strict=True))) for (key, ours), theirs in found
    }
    return by_case | {"picture": (scene, clip, {times[5]: pictured})}


def degrees_between(first, second):
    gap = np.linalg.norm(first[:3, :3] - second[:3, :3])
    return np.degrees(2 * np.arcsin(gap / 8**0.5))


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_joints_morph_weights_and_springs_agree(played, case):
    scene, clip, moments = played[case]
    nodes, swings = {node.name: node for node in scene.nodes}, []
    for time, theirs in moments.items():
        pose = scene.pose(clip, time, EXPRESSION)
        for node in scene.bones.values():
            gap = np.abs(pose.world[node.index] - theirs.worlds[node.name])
            assert gap[:3, :3].max() < 1e-3
            assert np.linalg.norm(gap[:3, 3]) < 1e-3 * HEIGHT
        [(row, weights)] = pose.morph_weights.items()
        assert np.count_nonzero(weights) >= len(EXPRESSION)
        assert weights == pytest.approx(
            theirs.morph_weights[pose.layout.placed[row].node.name], abs=1e-3
        )
        assert len(theirs.spring_joints) > 40
        for node in map(nodes.get, theirs.spring_joints):
            assert degrees_between(pose.world[node.index], theirs.worlds[node.name]) < 2
            unswung = pose.world[node.parent] @ node.transform
            swings.append(degrees_between(unswung, theirs.worlds[node.name]))
    assert max(swings) > 10


def test_the_posed_avatar_covers_the_same_pixels(played):
    scene, clip, moments = played["picture"]
    [(time, theirs)] = moments.items()
    image = wt.render(
        scene, wt.MToon(), CAMERA, size=(120, 160), clip=clip, time=time, antialias=False
    )
    ours, covered = image[..., 3] > 0, theirs.image[..., 3] > 0
    assert (ours ^ covered).sum() < 0.02 * covered.sum()


def test_constraints_gravity_and_capsules_agree(tmp_path):
    model, actor = samples.swinging_avatar(), figures.Figure(skin=False, seed=1)
    wave = {"leftHand": shapes.rotation(70, "x") @ shapes.rotation(40, "z")}
    nod = {"head": shapes.rotation(-40, "x")}
    actor.animate({t: (each, (0, 0, 0)) for t, each in enumerate(({}, wave | nod, {}))})
    actor.as_vrm("VRMC_vrm_animation")
    licence = {"name": "a", "authors": ["b"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
    model.json["extensions"]["VRMC_vrm"]["meta"] = licence
    for gltf in (model, actor):
        used = [gltf.json["extensions"], *(n.get("extensions", {}) for n in gltf.json["nodes"])]
        gltf.json["extensionsUsed"] = list({name: None for each in used for name in each})
        for fields in (fields for each in used for fields in each.values()):
            fields["specVersion"] = "1.0"
    for at, node in enumerate(model.json["nodes"]):
        node["name"] = str(at)
    scene, file = model.load(tmp_path), actor.save(tmp_path, "a.vrma")
    scene.add_clip(file)
    times = (0.5, 1.0, 1.5)
    [moments] = three_vrm.run([three_vrm.job(tmp_path / "model.glb", file, times, laps=1)])
    for time, theirs in zip(times, moments, strict=True):
        world = scene.pose("a", time).world
        for node in scene.nodes[1:]:
            assert degrees_between(world[node.index], theirs.worlds[node.name]) < 2, node
