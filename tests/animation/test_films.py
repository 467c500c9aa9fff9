import gc
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import wgtoon as wt
from support import rigs, shapes
from support.pixels import assert_alike

FLATS = [(200, 30, 40), (20, 180, 90), (30, 60, 220), (128, 128, 128)]


def read_frames(path):
    if path.is_dir():
        return [np.asarray(Image.open(each)) for each in sorted(path.glob("*.png"))]
    return [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(Image.open(path))]


def swatches(count=4, size=(65, 33)):
    """A colour per frame on the left; nothing on the right."""
    frames = np.zeros((count, size[1], size[0], 4), np.uint8)
    frames[:, :, : size[0] // 2] = np.resize([(*each, 255) for each in FLATS], (count, 4))[
        :, None, None
    ]
    return frames


@pytest.fixture
def bar(tmp_path_factory):
    return rigs.bar().save(tmp_path_factory.mktemp("model"))


@pytest.mark.parametrize("name", ["film.webp", "frames"])
def test_a_clip_loops_with_no_doubled_frame(cli, bar, tmp_path, name):
    cli("animate", bar, "--clip", "Move", "--fps", "5", "--size", "63x41", "-o", tmp_path / name)
    scene = wt.load(bar)
    expected = [wt.render(scene, size=(63, 41), clip="Move", time=at / 5) for at in range(5)]
    for frame, wanted in zip(read_frames(tmp_path / name), expected, strict=True):
        assert (frame[..., 3] == wanted[..., 3]).all()
        assert (frame == wanted)[wanted[..., 3] > 0].all()


def test_once_ends_on_the_last_pose(bar, tmp_path):
    scene = wt.load(bar)
    wt.animate(scene, tmp_path, clip="Move", fps=4, once=True, size=(40, 40))
    frames = read_frames(tmp_path)
    assert len(frames) == 5
    assert (frames[-1] == wt.render(scene, size=(40, 40), clip="Move", time=1)).all()


def test_a_turntable_turns_the_model_under_a_light_that_stays_put(tmp_path):
    scene = shapes.scene_of(shapes.sphere(), (-1, 1, 0.2), shapes.translation(7, 0, 3))
    wt.animate(scene, tmp_path / "ball", fps=1, size=(64, 64))
    first, *others = read_frames(tmp_path / "ball")
    assert len(others) == 3
    for frame in others:
        assert_alike(frame, first, levels=8, share=0.99)

    wt.animate(
        shapes.scene_of(rigs.box(3, 1, 1)),
        tmp_path / "box",
        wt.Toon(),
        fps=1,
        yaw=0,
        pitch=0,
        orthographic=True,
        size=(90, 90),
    )
    widths = [frame[..., 3].any(axis=0).sum() for frame in read_frames(tmp_path / "box")]
    assert widths == pytest.approx(np.array([3, 1, 3, 1]) * widths[0] / 3, abs=1.5)


def test_a_turntable_with_a_clip_holds_whole_plays(bar, tmp_path):
    counts = []
    wt.animate(
        wt.load(bar),
        tmp_path,
        clip="Move",
        turntable=True,
        fps=3,
        size=(16, 16),
        progress=lambda *each: counts.append(each),
    )
    assert counts == [(done, 12) for done in range(1, 13)]


@pytest.mark.parametrize(("name", "size"), [("film.mp4", (66, 34)), ("film.webm", (65, 33))])
def test_video_keeps_colours_tags_them_and_takes_odd_sizes(tmp_path, name, size):
    wt.save_film(swatches(), tmp_path / name, fps=24)
    with av.open(tmp_path / name) as container:
        stream = container.streams.video[0]
        frames = list(container.decode(stream))
        tags = stream.codec_context
        assert (tags.colorspace, tags.color_primaries, tags.color_trc, tags.color_range) == (
            1,
            1,
            13,
            1,
        )
    assert [frame.time for frame in frames] == pytest.approx(np.arange(4) / 24, abs=1e-3)
    assert (frames[0].width, frames[0].height) == size
    for frame, expected in zip(frames, FLATS, strict=True):
        y, u, v = (
            np.frombuffer(plane, np.uint8)[4 * plane.line_size + 4] for plane in frame.planes
        )
        luma, blue, red = (y - 16.0) / 219, (u - 128.0) / 224, (v - 128.0) / 224
        bt709 = [luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue]
        assert 255 * np.array(bt709) == pytest.approx(expected, abs=4)


def test_webm_has_alpha_and_mp4_is_laid_on_white(tmp_path):
    for name in ("film.webm", "film.mp4"):
        wt.save_film(swatches(), tmp_path / name)
    with av.open(tmp_path / "film.webm") as container:
        decoder = av.CodecContext.create("libvpx-vp9", "r")
        alpha = decoder.decode(next(container.demux()))[0].to_ndarray(format="rgba")[..., 3]
    assert (alpha[16, 8], alpha[16, 56]) == pytest.approx((255, 0), abs=1)
    with av.open(tmp_path / "film.mp4") as container:
        assert next(container.decode()).to_ndarray(format="rgb24")[16, 56].min() >= 252


def test_a_gif_has_one_palette_exact_flat_colours_and_the_right_length(tmp_path):
    frames = swatches(30, (128, 64))
    frames[:, :16] = np.random.default_rng(0).integers(0, 256, (30, 16, 128, 4)) | (0, 0, 0, 255)
    frames[1::2, 40:] = 0
    wt.save_film(frames, tmp_path / "film.gif", fps=30)
    assert np.array_equal(
        np.array(read_frames(tmp_path / "film.gif"))[:, 16:] * (frames[:, 16:, :, 3:] > 0),
        frames[:, 16:],
    )
    assert np.array_equal(np.array(read_frames(tmp_path / "film.gif"))[..., 3], frames[..., 3])
    gif = Image.open(tmp_path / "film.gif")
    assert gif.info["loop"] == 0
    assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) == 1000
    # Each frame's control block and image descriptor, which ends by declining a palette of its own.
    heads = re.findall(rb"(?s)!\xf9\x04.{4}\0,.{8}(.)", (tmp_path / "film.gif").read_bytes())
    assert heads == [b"\0"] * 30


@pytest.mark.parametrize("backdrop", [(0, 0, 0, 0), (9, 9, 70, 255)], ids=["clear", "opaque"])
@pytest.mark.parametrize("name", ["film.gif", "film.webp"])
def test_what_moves_rests_and_vanishes_leaves_no_trail(tmp_path, name, backdrop):
    frames = np.full((7, 41, 63, 4), backdrop, np.uint8)
    for frame, place in zip(frames, [(3, 5), (7, 9), (7, 9), None, (36, 58), (0, 0)], strict=False):
        if place:
            frame[place[0] : place[0] + 5, place[1] : place[1] + 5] = (200, 30, 40, 255)
    wt.save_film(frames, tmp_path / name, fps=10)
    decoded = [read_frames(tmp_path / name)]
    if name == "film.gif":
        with av.open(tmp_path / name) as film:
            decoded.append([each.to_ndarray(format="rgba") for each in film.decode(video=0)])
    for read in np.array(decoded):
        assert np.array_equal(read * (read[..., 3:] > 0), frames)


def test_a_shorter_film_replaces_all_of_an_earlier_one_and_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    wt.save_film(swatches(4), tmp_path)
    wt.save_film(swatches(2), tmp_path)
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        "frame_0000.png",
        "frame_0001.png",
        "notes.txt",
    ]
    Image.new("RGB", (1, 1)).save(tmp_path / "frame_0001.png")
    with pytest.raises(wt.WgtoonError, match="not written by wgtoon"):
        wt.save_film(swatches(2), tmp_path)
    assert Image.open(tmp_path / "frame_0001.png").size == (1, 1)


@pytest.mark.parametrize("name", ["film.mp4", "film.webm", "film.gif", "film.webp", "frames"])
def test_an_interrupted_film_leaves_the_old_one(tmp_path, name):
    def interrupted():
        yield from swatches(9)
        raise KeyboardInterrupt

    wt.save_film(swatches(2), tmp_path / name)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises(KeyboardInterrupt):
        wt.save_film(interrupted(), tmp_path / name)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_command_is_quiet_and_leaves_nothing(bar, tmp_path, stop):
    command = [
        sys.executable,
        "-m",
        "wgtoon",
        "animate",
        bar,
        "--seconds",
        "9000",
        "--size",
        "64",
        "-o",
        tmp_path / "film.webp",
    ]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not any(each.stat().st_size for each in tmp_path.iterdir()):
        time.sleep(0.05)
    process.send_signal(stop)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 130)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_flat_over_ten_thousand_frames(bar, tmp_path):
    megabytes = []

    def measure(done, _):
        if done in (1000, 10_000):
            gc.collect()
            megabytes.append(int(Path("/proc/self/statm").read_text().split()[1]) / 256)

    wt.animate(
        wt.load(bar),
        tmp_path / "long.gif",
        wt.TwoBand(),
        clip="Move",
        fps=50,
        seconds=200,
        size=(32, 32),
        antialias=False,
        progress=measure,
    )
    assert megabytes[1] - megabytes[0] < 8


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["-o", "a.avi"], ".mp4, .webm"),
        (["-o", "a.gif", "--fps", "60"], "at most 50"),
        (["-o", "a.gif", "--fps", "0"], "fps"),
        (["-o", "a.gif", "--seconds", "1e9"], "Too many frames"),
        (["-o", "a.gif", "--clip", "Run"], "Choose from: Move"),
    ],
)
def test_bad_films_are_refused(cli_error, bar, tmp_path, monkeypatch, arguments, named):
    monkeypatch.chdir(tmp_path)
    assert named in cli_error("animate", bar, *arguments)
    assert not list(tmp_path.iterdir())


def test_video_without_pyav_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(wt.WgtoonError, match="pip install av"):
        wt.save_film(swatches(), tmp_path / "film.mp4")


def test_a_webp_is_refused_if_browsers_would_slow_it_down(tmp_path):
    frames = [np.full((2, 2, 4), 200 + at, np.uint8) for at in range(30)]
    with pytest.raises(wt.WgtoonError, match="at most 90 frames"):
        wt.save_film(frames, tmp_path / "a.webp", fps=95)
    assert not list(tmp_path.iterdir())
    wt.save_film(frames, tmp_path / "a.webp", fps=90)
    chunks = (tmp_path / "a.webp").read_bytes().split(b"ANMF")[1:]
    assert {int.from_bytes(each[16:19], "little") for each in chunks} == {11, 12}
