import json
import sys

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import wgtoon as wt
from support import rigs, shapes
from support.pixels import assert_alike, to_levels, to_linear
from support.sheets import painted

TINT = wt.Look(wt.TwoBand(shadow_tint="#8080c0", softness=0), wt.Outline(3, "black"))
FILM = {"clip": "Move", "fps": 3, "size": (40, 32)}
NAMES = ("depth", "normals", "ids", "lines", "flat", "shade", "shadow", "mattes")


def read(path):
    return np.asarray(Image.open(path))


def channels_of(path):
    with OpenEXR.File(str(path), separate_channels=True) as file:
        return dict(file.header()), {
            name: each.pixels.copy() for name, each in file.channels().items()
        }


@pytest.fixture
def ball_and_wall():
    """The sun is to the right, so the ball's shadow falls on the wall to its left."""
    scene = wt.Scene([wt.Sun((1, 0, 1))])
    scene.add(painted(shapes.quad(2.6, -2), "#40c080"), name="wall")
    scene.add(painted(shapes.sphere(0.8, 32), "#e06030"), name="bunny")
    return scene, shapes.front_camera(6.4)


def test_flat_shade_and_shadow_multiply_to_the_picture(ball_and_wall):
    scene, camera = ball_and_wall
    layers = wt.render_layers(scene, TINT, camera, size=(128, 128), layers="all")
    white, tint = [255] * 4, [128, 128, 192, 255]
    # The ball's lit side, its shade side, its shadow on the wall, and the wall.
    places = (64, 64, 64, 64), (70, 50, 24, 100)
    assert layers.flat[places].tolist() == [[224, 96, 48, 255]] * 2 + [[64, 192, 128, 255]] * 2
    assert layers.shade[places].tolist() == [white, tint, white, white]
    assert layers.shadow[places].tolist() == [white, white, tint, white]

    picture, ink = wt.render(scene, TINT, camera, size=(128, 128)), layers.lines[..., 3:] / 255
    light = np.prod(
        [to_linear(each[..., :3] / 255) for each in (layers.flat, layers.shade, layers.shadow)], 0
    )
    rebuilt = np.dstack([to_levels(light * (1 - ink)), layers.flat[..., 3]])
    assert_alike(picture, rebuilt, levels=3, share=0.97)
    assert (layers.flat[..., 3] == picture[..., 3]).all()


def test_mattes_hold_their_ink_and_have_smooth_edges(ball_and_wall, tmp_path):
    scene, camera = ball_and_wall
    wt.still(
        scene, tmp_path / "a.exr", TINT, camera=camera, size=(128, 128), layers=["mattes", "depth"]
    )
    header, channels = channels_of(tmp_path / "a.exr")
    # The key and this hash are the examples in Cryptomatte's specification.
    manifest = json.loads(header["cryptomatte/3ae39a5/manifest"])
    assert (header["cryptomatte/3ae39a5/name"], manifest["bunny"]) == ("CryptoObject", "13851a76")

    def matte(name):
        pairs = (
            (channels[f"CryptoObject00.{a}"], channels[f"CryptoObject00.{b}"])
            for a, b in ("RG", "BA")
        )
        return sum(share * (ids.view(np.uint32) == int(manifest[name], 16)) for ids, share in pairs)

    from_middle = np.hypot(*(np.indices((128, 128)) - 63.5))
    assert np.abs(matte("bunny") - np.clip(16 + 3 + 0.5 - from_middle, 0, 1)).max() < 0.15
    assert np.abs(matte("bunny") + matte("wall") - channels["A"]).max() < 0.01
    assert channels["depth.Z"][64, 64] == pytest.approx(4.2, abs=0.01)
    assert channels["R"][64, 70] == pytest.approx(to_linear(224 / 255), abs=1e-3)


@pytest.mark.parametrize("turntable", [False, True])
def test_a_film_writes_every_layer_as_a_still_would(tmp_path, turntable):
    scene, camera = (
        rigs.post_with_arm().load(tmp_path),
        wt.Camera.perspective((2, 2, 8), (0, 1.5, 0)),
    )
    folder = tmp_path / "f"
    wt.animate(scene, folder, layers="all", camera=camera, turntable=turntable, seconds=1, **FILM)
    at = 0 if turntable else 2
    wt.still(
        scene,
        tmp_path / "a.png",
        layers="all",
        camera=camera,
        clip="Move",
        time=at / 3,
        size=(40, 32),
    )
    assert len(list(folder.iterdir())) == 3 * 9 + 2
    assert_alike(read(folder / f"frame_000{at}.png"), read(tmp_path / "a.png"))
    assert read(folder / f"depth_000{at}.tiff") == pytest.approx(
        read(tmp_path / "a.depth.tiff"), 1e-4
    )
    for name in NAMES[1:]:
        assert_alike(read(folder / f"{name}_000{at}.png"), read(tmp_path / f"a.{name}.png"))
        assert (
            read(folder / f"{name}_0000.png") != read(folder / f"{name}_0001.png")
        ).any() or name in ("shade", "shadow")
    assert (folder / "mattes.json").read_text() == (tmp_path / "a.mattes.json").read_text()


def test_a_video_has_its_layers_beside_it_and_exr_holds_them(cli, tmp_path):
    options = (rigs.bar().save(tmp_path), "--clip", "Move", "--fps", 2, "--size", 24)
    cli("animate", *options, "--layers", "lines,depth", "-o", tmp_path / "o/a.gif")
    for fps in (3, 2):
        cli(
            "animate",
            *options[:4],
            fps,
            *options[5:],
            "--layers",
            "flat,normals,ids",
            "-o",
            tmp_path / "o/b.exr",
        )
    folder = tmp_path / "o"
    assert {each.name for each in folder.iterdir()} == {
        "a.gif",
        "a.layers",
        "b.0000.exr",
        "b.0001.exr",
    }
    beside = sorted(each.name for each in (folder / "a.layers").iterdir())
    assert beside == ["depth_0000.tiff", "depth_0001.tiff", "lines_0000.png", "lines_0001.png"]
    channels = "R G B A flat.R flat.G flat.B flat.A normals.X normals.Y normals.Z ids.id"
    assert set(channels_of(folder / "b.0001.exr")[1]) == set(channels.split())


def test_a_later_film_replaces_our_layers_and_nobody_elses(tmp_path):
    scene, folder = rigs.bar().load(tmp_path), tmp_path / "f"
    wt.animate(scene, folder, layers=["depth", "ids"], **FILM)
    Image.new("RGB", (1, 1)).save(folder / "flat_0001.png")
    wt.animate(scene, folder, **FILM)
    assert sorted(each.stem[:4] for each in folder.iterdir()) == ["flat", "fram", "fram", "fram"]
    for name, output, layers in (
        ("flat_0001.png", "", "flat"),
        ("ids.json", "", "ids"),
        ("a.0007.exr", "a.exr", "ids"),
    ):
        (folder / name).write_text("mine")
        before = {each: each.read_bytes() for each in folder.iterdir()}
        with pytest.raises(wt.WgtoonError, match="not written by wgtoon"):
            wt.animate(scene, folder / output, "toon", layers=layers, **FILM)
        assert {each: each.read_bytes() for each in folder.iterdir()} == before


def test_exr_says_which_extra_it_needs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "OpenEXR", None)
    with pytest.raises(wt.WgtoonError, match=r"wgtoon\[exr\]"):
        wt.animate(rigs.bar().load(tmp_path), tmp_path / "a.exr", **FILM)


def test_a_channel_that_recolouring_empties_does_not_tint_the_shade():
    scene = wt.Scene([wt.Sun((0, 0, 1))])
    scene.add(painted(shapes.quad(), "#d02020"))
    look = TINT.replace(recolor={"#d02020": "teal"})
    layers = wt.render_layers(scene, look, shapes.front_camera(), size=(9, 9), layers="all")
    assert layers.shade[4, 4].tolist() == layers.shadow[4, 4].tolist() == [255] * 4
