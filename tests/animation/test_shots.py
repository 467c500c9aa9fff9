"""Cameras, lights and backgrounds from the command line; and holding poses."""

import json
import shutil
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import rigs, shapes
from support.gltf import Gltf
from support.pixels import assert_alike, to_levels, to_linear
from support.sheets import walkthrough

PLAIN = ("--look", "toon", "--set", "outline=false", "--size", "80x60")


def read(path):
    return np.asarray(Image.open(path))


def frames_in(folder):
    return [read(each) for each in sorted(folder.glob("frame_*.png"))]


@pytest.fixture
def cube(tmp_path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(**shapes.cube(), material=gltf.material()))
    lens = gltf.add(
        "cameras", type="perspective", name="Wide", perspective={"yfov": 1, "znear": 0.1}
    )
    gltf.node(camera=lens, name="Wide", translation=[0, 0, 9])
    return gltf.save(tmp_path)


def box_of(image):
    rows, columns = np.nonzero(image[..., 3] > 127)
    return np.array([columns.min(), columns.max() + 1, rows.min(), rows.max() + 1]) - (
        40,
        40,
        30,
        30,
    )


@pytest.mark.parametrize("view", [("--ortho", "--yaw", 0, "--pitch", 0), ("--camera", "Wide")])
def test_zoom_scales_the_picture_and_the_target_is_its_middle(cli, cube, tmp_path, view):
    def drawn(*more):
        cli("render", cube, *PLAIN, *view, *more, "-o", tmp_path / "a.png")
        return box_of(read(tmp_path / "a.png"))

    assert drawn("--zoom", 1.2) == pytest.approx(2 * drawn("--zoom", 0.6), abs=1.5)
    left, _, top, _ = drawn("--zoom", 0.6, "--target", "-1,1,1")
    assert (left, top) == pytest.approx((0, 0), abs=1)


def test_lights_on_the_command_line_are_those_of_python(cli, cube, tmp_path):
    texts = [
        "point,position=-2,2,3,color=orange,intensity=4,range=20",
        "Spot: position=2, 2, 3; direction=1,1,1.5; colour=0.2,0.4,1; outer-angle=15; intensity=9",
        "ambient color=#334 shadows=no",
    ]
    lights = [
        wt.PointLight((-2, 2, 3), "orange", 4, range=20),
        wt.SpotLight((2, 2, 3), (1, 1, 1.5), (0.2, 0.4, 1), 9, outer_angle=15),
        wt.Ambient("#334"),
    ]
    scene = wt.load(cube)
    for options, expected in (
        ([f"--light={each}" for each in texts], lights),
        (["--light", "file", "--light", texts[0]], [wt.Sun(), lights[0]]),
        (["--sun", "-1,0,1", "--sun", "1,1,0"], [wt.Sun((-1, 0, 1)), wt.Sun((1, 1, 0))]),
    ):
        cli("render", cube, "--size", 48, *options, "-o", tmp_path / "a.png")
        scene.lights = expected
        assert (read(tmp_path / "a.png") == wt.render(scene, size=(48, 48))).all()


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--light=piont,position=0,0,0", '"point"'),
        ("--light=point", "needs position"),
        ("--light=sun,intensty=2", '"intensity"'),
        ("--light=sun,shadows=maybe", "true or false"),
        ("--light=point,position=1,2", "three numbers"),
        ("--zoom=0", "zoom"),
        ("--target=1,2", "three numbers"),
        ("--background=missing.png", "does not exist"),
        ("--background=navy..nope", "nope"),
    ],
)
def test_a_mistake_is_named(cli_error, cube, tmp_path, option, named):
    assert named in cli_error("render", cube, option, "--size", 8, "-o", tmp_path / "a.png")


def test_a_gradient_runs_down_the_picture():
    image = wt.render(
        shapes.scene_of(shapes.quad(0.1)),
        None,
        shapes.front_camera(),
        size=(20, 101),
        background="red..white..#0000ff00",
    )
    column = image[:, 0].astype(int)
    assert np.abs(column[[0, 50]] - [(255, 0, 0, 255), (255, 255, 255, 255)]).max() < 25
    assert (np.diff(column[:50, 1]) > 0).all()
    assert (column[55:90, :3] > 245).all()
    assert column[75, 3] == pytest.approx(128, abs=3)


@pytest.mark.parametrize(
    "look", ["toon", wt.Look(wt.Toon(base_color=(1, 0, 0, 0.5)), bloom=wt.Bloom())]
)
def test_an_image_fills_the_background_and_keeps_its_shape(tmp_path, look):
    pixels = np.random.default_rng(1).integers(0, 256, (40, 100, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "sky.png")
    scene, behind = shapes.scene_of(shapes.sphere(rings=16)), pixels[:, 20:80]
    front = wt.render(scene, look, size=(60, 40)) / 255
    alpha = front[..., 3:]
    expected = to_levels(to_linear(front[..., :3]) * alpha + to_linear(behind / 255) * (1 - alpha))
    image = wt.render(scene, look, size=(60, 40), background=tmp_path / "sky.png")
    assert (image[..., 3] == 255).all()
    assert (image[alpha[..., 0] == 0, :3] == behind[alpha[..., 0] == 0]).all()
    assert np.abs(image[..., :3] - expected).max() < 4


def test_a_background_reaches_sheets_galleries_and_vectors_and_is_never_replaced(tmp_path):
    scene, path = shapes.scene_of(shapes.sphere(rings=8)), tmp_path / "sky.png"
    Image.new("RGB", (3, 3), "teal").save(path)
    for image in (
        wt.sheet(scene, cell=16, background=path).image,
        wt.gallery(scene, {"a": "toon"}, size=(16, 16), background=path),
    ):
        assert image[0, 0].tolist() == [0, 128, 128, 255]
    wt.still(scene, tmp_path / "a.svg", size=(16, 16), background=path)
    assert '<image id="background"' in (tmp_path / "a.svg").read_text()
    for job in (wt.still, wt.sheet):
        with pytest.raises(wt.WgtoonError, match="is the background"):
            job(scene, path, background=str(path))


def test_on_threes_the_pose_is_held_while_the_camera_moves(tmp_path):
    scene = rigs.bar().load(tmp_path)

    def camera(seconds):
        return wt.Camera.perspective((seconds, 0, 6), (0, 0, 0))

    wt.animate(
        scene, tmp_path / "f", clip="Move", fps=7, step=3, once=True, camera=camera, size=(40, 40)
    )
    frames = frames_in(tmp_path / "f")
    assert len(frames) == 8
    for at, (frame, held) in enumerate(zip(frames, (0, 0, 0, 3, 3, 3, 6, 7), strict=True)):
        assert_alike(
            frame, wt.render(scene, None, camera(at / 7), size=(40, 40), clip="Move", time=held / 7)
        )


def test_on_twos_with_a_still_camera_frames_come_in_pairs(cli, tmp_path):
    options = ("--clip", "Move", "--fps", 6, "--step", 2, "--size", 32)
    cli("animate", rigs.bar().save(tmp_path), *options, "-o", tmp_path / "f")
    frames = frames_in(tmp_path / "f")
    assert [(a == b).all() for a, b in pairwise(frames)] == [1, 0, 1, 0, 1]


def test_prores_4444_keeps_colours_and_alpha(tmp_path):
    image = np.zeros((33, 47, 4), np.uint8)
    image[:, :16], image[:, 16:32] = (200, 40, 90, 255), (20, 180, 250, 128)
    wt.save_film([image] * 3, tmp_path / "a.mov", 24)
    with av.open(tmp_path / "a.mov") as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.codec_tag, stream.average_rate) == ("ap4h", 24)
        frames = [each.to_ndarray(format="rgba") for each in container.decode(stream)]
    assert len(frames) == 3
    assert np.abs(frames[2][..., 3].astype(int) - image[..., 3]).max() <= 1
    assert np.abs(frames[2][:, :32].astype(int) - image[:, :32]).max() <= 2


def test_the_manual_takes_the_dungeon_kit_to_a_shot(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(corpus / "scenes/dungeon", "dungeon")
    for name in ("Knight.glb", "Mage.glb"):
        shutil.copy(corpus / "characters" / name, name)
    exec(walkthrough("py").replace("(1280, 720)", "(96, 54)").replace("fps=24", "fps=4"), {})
    with av.open("shot.mov") as container:
        assert container.duration == 3_000_000
        frames = [each.to_ndarray(format="rgba") for each in container.decode(video=0)]
    assert all((first != second).any() for first, second in pairwise(frames))
    assert min(each[..., 3].min() for each in frames) == 255
    names = json.loads((tmp_path / "shot.layers/mattes.json").read_text())
    colors = Image.open("shot.layers/mattes_0011.png").getcolors(2**24)
    seen = {names.get(f"#{bytes(color[:3]).hex()}") for _, color in colors}
    assert {"Knight_Helmet", "Mage_Hat"} <= seen
