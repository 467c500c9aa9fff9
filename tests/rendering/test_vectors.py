"""SVG output is rasterised by resvg, and compared with our own ink."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

import wgtoon as wt
from support import shapes
from support.pixels import share_within
from wgtoon.renderer import tiles

SVG = "{http://www.w3.org/2000/svg}"
CAMERA = shapes.front_camera(4)


def rasterised(path):
    return np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path))))))


def elements(path, tag):
    return list(ElementTree.parse(path).iter(SVG + tag))


def assert_same_ink(folder, scene, look, size):
    for name in ("ink.svg", "ink.png"):
        wt.still(scene, folder / name, look, size=size, layer="lines")
    vector = rasterised(folder / "ink.svg")[..., 3] / 255
    ours = np.asarray(Image.open(folder / "ink.png"))[..., 3] / 255
    assert vector.sum() == pytest.approx(ours.sum(), rel=0.07)
    for first, second in ((vector, ours), (ours, vector)):
        nearby = sliding_window_view(second, (3, 3)).max(axis=(2, 3))
        assert (nearby[first[1:-1, 1:-1] > 0.5] > 0.25).mean() > 0.99


@pytest.mark.parametrize("look", ["anime", "comic", "technical"])
def test_the_paths_are_our_own_ink(tmp_path, look):
    assert_same_ink(tmp_path, wt.demo_scene(), look, (500, 600))
    assert not elements(tmp_path / "ink.svg", "image")


@pytest.mark.parametrize("name", ["Knight", "PhoenixBird"])
def test_so_are_they_on_real_models(tmp_path, corpus, name):
    assert_same_ink(tmp_path, wt.load(min(corpus.glob(f"*/{name}.glb"))), None, (700, 700))


def test_so_are_they_across_tiles(tmp_path, monkeypatch):
    monkeypatch.setattr(tiles, "_LONGEST_TILE", 260)
    assert_same_ink(tmp_path, wt.demo_scene(), "anime", (401, 433))


@pytest.mark.parametrize("background", [None, "#80c0ff"])
def test_over_the_colours_it_is_the_picture(tmp_path, background):
    for name in ("a.svg", "a.png"):
        wt.still(wt.demo_scene(), tmp_path / name, size=(600, 600), background=background)
    pair = rasterised(tmp_path / "a.svg"), np.asarray(Image.open(tmp_path / "a.png"))
    assert share_within(*(each * (each[..., 3:] / 255) for each in pair), 4) > 0.95
    assert share_within(*(each * (each[..., 3:] / 255) for each in pair), 90) > 0.997


def test_a_balls_outline_is_one_smooth_path(tmp_path):
    look = wt.Look(wt.TwoBand(), wt.Outline(4, "#102030"))
    wt.still(
        shapes.scene_of(shapes.sphere()), tmp_path / "a.svg", look, size=(400, 400), camera=CAMERA
    )
    [path] = elements(tmp_path / "a.svg", "path")
    points = np.array([each.strip("MC").split(",") for each in path.get("d").split()], float)
    assert (path.get("stroke"), path.get("stroke-width")) == ("#102030", "4.00")
    assert len(points) < 3 * 80
    assert np.hypot(*(points - 200).T) == pytest.approx(102, abs=0.4)


def test_a_cubes_three_hidden_edges_are_dashed(tmp_path):
    turn = shapes.rotation(25, "x") @ shapes.rotation(30, "y")
    scene = shapes.scene_of(shapes.cube(), transform=turn)
    options = {"size": (400, 400), "camera": CAMERA, "layer": "lines"}
    wt.still(scene, tmp_path / "plain.svg", "technical", **options)
    wt.still(scene, tmp_path / "dashed.svg", "technical", hidden_lines=True, **options)
    assert "dasharray" not in (tmp_path / "plain.svg").read_text()
    added = rasterised(tmp_path / "dashed.svg")[..., 3] > rasterised(tmp_path / "plain.svg")[..., 3]

    corners = np.array(np.meshgrid(*[[-1, 1]] * 3)).reshape(3, -1).T
    farthest = corners[(corners @ turn[2, :3]).argmin()]
    away = np.full(added.sum(), np.inf)
    for axis in np.eye(3):
        along = farthest * (1 - 2 * axis * np.linspace(0, 1, 400)[:, None])
        edge = 200 + 100 * (along @ turn[:2, :3].T) * (1, -1)
        x, y = edge.astype(int).T
        assert 0.4 < added[y, x].mean() < 0.9
        gaps = np.argwhere(added)[:, None, ::-1] + 0.5 - edge
        away = np.minimum(away, np.hypot(*gaps.T).min(axis=0))
    assert away.max() < 2


def test_names_stay_text(tmp_path):
    name, scene = '"/><script>alert(1)</script> & 剣 ]]>\x07', wt.Scene()
    scene.add(wt.Mesh(**shapes.cube()), name=name)
    wt.still(scene, tmp_path / "a.svg", size=(64, 64))
    assert [each.text for each in elements(tmp_path / "a.svg", "title")] == [name[:-1] + "\ufffd"]
    assert not elements(tmp_path / "a.svg", "script")


def test_a_look_with_no_outline_gives_the_colours_alone(tmp_path):
    wt.still(wt.demo_scene(), tmp_path / "a.svg", "painterly", size=(64, 64), hidden_lines=True)
    assert [len(elements(tmp_path / "a.svg", tag)) for tag in ("image", "path")] == [1, 0]


@pytest.mark.parametrize("suffix", ["png", "jpg", "tiff", "webp", "svg"])
def test_dpi_is_written_into_the_file(cli, tmp_path, suffix):
    cli("render", "--size", "60x30", "--dpi", "300", "-o", path := tmp_path / f"a.{suffix}")
    if suffix == "svg":
        root = ElementTree.parse(path).getroot()
        assert (root.get("width"), root.get("height")) == ("5.080mm", "2.540mm")
    else:
        with Image.open(path) as image:
            assert image.info.get("dpi", [image.getexif().get(282)])[0] == pytest.approx(
                300, abs=0.01
            )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.png --hidden-lines", "only in an SVG"),
        ("a.svg --layer normals", "normals"),
        ("a.png --dpi 0", "dpi"),
        ("a.tga --dpi 300", "cannot hold a dpi"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(cli_error, tmp_path, arguments, cause):
    name, *rest = arguments.split()
    assert cause in cli_error("render", "-o", tmp_path / name, *rest)
    assert not list(tmp_path.iterdir())
