import csv

import numpy as np
import pytest

import wgtoon as wt
from support import rigs, shapes
from support.gltf import Gltf
from support.pixels import assert_alike, centre
from support.posing import Reference
from wgtoon.scene.points import posed_points

LOOK = wt.Look(wt.TwoBand(), wt.Outline(3))
CAMERA = shapes.front_camera(3.1)


def drawn(scene, time=0.0, clip="Move", camera=CAMERA):
    return wt.render(scene, LOOK, camera, size=(150, 150), clip=clip, time=time, antialias=False)


def test_every_animated_public_model_matches_the_specification(corpus):
    with (corpus / "index.tsv").open(encoding="utf-8") as index:
        rows = [
            row
            for row in csv.DictReader(index, delimiter="\t")
            if "clips=" in row["features"] or "skinned" in row["features"]
        ]
    assert len(rows) >= 15
    for row in rows:
        scene, reference = wt.load(corpus / row["path"]), Reference(corpus / row["path"])
        clips = [
            (at, name, share * seconds)
            for at, (name, seconds) in enumerate(scene.clips.items())
            for share in (0.37, 0.81)
        ]
        # Of a long list of clips every one is posed, and every fifth also drawn.
        for number, (at, name, time) in enumerate([(None, None, 0), *clips]):
            triangles = reference.triangles(at, time)
            assert_same_points(scene, name, time, triangles)
            if len(clips) < 40 or number % 10 == 0:
                assert_same_depths(scene, name, time, triangles)


def assert_same_points(scene, clip, time, triangles):
    ways = np.random.default_rng(0).normal(size=(3, 40))
    ours, theirs = (
        np.concatenate(list(posed_points(scene.pose(clip, time)))),
        triangles.reshape(-1, 3),
    )
    assert (ours @ ways).max(axis=0) == pytest.approx(
        (theirs @ ways).max(axis=0), abs=1e-3 * np.ptp(theirs)
    ), (clip, time)


def assert_same_depths(scene, clip, time, triangles):
    still = wt.Scene()
    faces = np.arange(triangles.size // 3).reshape(-1, 3)
    still.add(wt.Mesh(triangles.reshape(-1, 3), faces, np.ones((faces.size, 3)), double_sided=True))
    camera = wt.Camera.fit(still)
    ours = wt.render_layers(
        scene, wt.Toon(), camera, size=(96, 96), clip=clip, time=time, antialias=False
    ).depth
    theirs = wt.render_layers(still, wt.Toon(), camera, size=(96, 96), antialias=False).depth
    # The reference shows both sides of every face, and has no holes cut by alpha.
    agree = np.isclose(ours, theirs, rtol=1e-3)
    assert agree[np.isfinite(ours) | np.isfinite(theirs)].mean() > 0.97, (scene, clip, time)


def test_ink_and_light_follow_a_skin(tmp_path):
    bent = shapes.scene_of(rigs.box(0.3, 1, 0.3, -0.5), (-1, 0.3, 1))
    bent.add(
        wt.Mesh(**rigs.box(0.3, 1, 0.3, 0.5)),
        shapes.rotation(90, "z") @ shapes.scaling(1, 1, 0.999),
    )
    camera = wt.Camera.orthographic((1, -2, 5), (0, 0, 0), 3)
    assert_alike(
        drawn(rigs.bar().load(tmp_path, (-1, 0.3, 1)), 1, camera=camera),
        drawn(bent, clip=None, camera=camera),
        share=0.997,
    )


@pytest.mark.parametrize("weight", [0, 0.5, 1])
def test_ink_follows_a_morph(tmp_path, weight):
    expected = drawn(shapes.scene_of(rigs.box(1, 1 + weight, 1)), clip=None)
    assert (drawn(rigs.growing_cube().load(tmp_path), weight) == expected).all()


def test_normals_that_were_made_follow_a_morph(tmp_path):
    gltf, flat = Gltf(), shapes.without(shapes.quad(), "normals")
    lean = gltf.accessor(flat["positions"][:, [2, 2, 0]] * 3)
    gltf.channel(
        gltf.node(mesh=gltf.mesh(**flat, targets=[{"POSITION": lean}], material=gltf.material())),
        "weights",
        [0, 1],
        [0, 1],
    )
    scene = gltf.load(tmp_path, (1, 0, 1))
    assert [centre(drawn(scene, time))[0] for time in (0, 1)] == [255, 158]


def test_copies_hold_their_own_clips_times_and_looks(tmp_path):
    gltf = rigs.bar()
    gltf.channel(1, "scale", [0, 2], [(1, 1, 1), (0.5, 0.5, 0.5)], clip="Shrink")
    model, camera = gltf.load(tmp_path), shapes.front_camera(9)
    settings = [("Move", 0.9, wt.Toon("red")), ("Shrink", 1.5, None), (None, None, None)]

    def staged(indices):
        scene = wt.Scene()
        for index in indices:
            clip, time, look = settings[index]
            node = scene.add(model, shapes.translation(2.9 * index - 2.9), look)
            node.clip, node.time = clip, time
        return drawn(scene, 0.4, camera=camera)

    solos = [staged([index]) for index in range(3)]
    assert len({int(each[..., 3].sum()) for each in solos}) == 3
    assert (staged(range(3)) == sum(solos)).all()


def test_a_mirrored_skin_is_the_mirror_image(tmp_path):
    model, scene = rigs.bar().load(tmp_path), wt.Scene([wt.Sun((0, 0, 1))])
    scene.add(model, shapes.scaling(-1, 1, 1))
    assert_alike(drawn(scene, 0.6)[:, ::-1], drawn(model, 0.6))


def test_frames_of_a_clip_equal_single_renders(tmp_path):
    scene, times = rigs.bar().load(tmp_path), np.linspace(0, 1, 20)
    frames = wt.Renderer((150, 150), antialias=False).frames(
        scene, LOOK, (wt.Shot(CAMERA, "Move", time) for time in times)
    )
    assert np.array_equal(list(frames), [drawn(scene, time) for time in times])


def test_time_wraps_round_but_the_very_end_is_the_last_pose(tmp_path):
    scene = rigs.growing_cube().load(tmp_path)
    assert (drawn(scene, 2.25) == drawn(scene, 0.25)).all()
    assert drawn(scene, 1)[..., 3].sum() > drawn(scene, 0.9)[..., 3].sum()


def test_a_step_happens_at_its_key(tmp_path):
    gltf = Gltf()
    gltf.channel(
        gltf.node(mesh=gltf.mesh(**shapes.quad(0.2))),
        "translation",
        [0, 0.1, 1],
        [(1, 0, 0), (0, 0, 0), (1, 0, 0)],
        "STEP",
    )
    assert [centre(drawn(gltf.load(tmp_path), time))[3] for time in (0.099, 0.1, 0.99)] == [
        0,
        255,
        255,
    ]


def test_fit_holds_the_whole_clip(tmp_path):
    scene = rigs.post_with_arm(travel=9).load(tmp_path)
    for time in (0, 0.5, 1):
        image = drawn(scene, time, camera=wt.Camera.fit(scene, 90, clip="Move"))
        assert 0 < image[1:-1, 1:-1].sum() == image.sum()


def test_clips_are_listed_and_an_unknown_one_lists_them(tmp_path):
    gltf = rigs.bar()
    gltf.channel(1, "scale", [0, 2], [(1, 1, 1)] * 2, clip="")
    scene = gltf.load(tmp_path)
    assert scene.clips == {"Move": 1, "1": 2}
    with pytest.raises(wt.WgtoonError, match=r"'Run'.*Move, 1"):
        drawn(scene, clip="Run")
    with pytest.raises(wt.WgtoonError, match="Move, 1"):
        wt.Scene().add(scene).clip = "Run"
