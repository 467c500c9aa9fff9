"""The presets' lines: where they are drawn, how heavy they are, and that they hold still."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import pixel_centres

ANIME = wt.Look.load("anime")
CAMERA = shapes.front_camera(4)


def ink(scene, camera=CAMERA, side=400, **changes):
    """The share of each pixel that is ink. By default the line is 4 pixels wide."""
    changes = {"width": 4, "reference_height": 0} | changes
    look = ANIME.replace(outline=ANIME.outline.replace(**changes))
    with wt.Renderer((side, side), layer="lines") as renderer:
        return renderer.render(scene, look, camera)[..., 3] / 255


def stage(*placed):
    scene = wt.Scene()
    for shape, transform in placed:
        scene.add(wt.Mesh(**shape), transform)
    return scene


WALL = shapes.quad(5), np.eye(4)


@pytest.mark.parametrize("name", ["LittlestTokyo", "BridgeGarden", "suzuha"])
@pytest.mark.filterwarnings("ignore")
def test_crowded_lines_thin_and_the_silhouette_stays_whole(corpus, name):
    scene = wt.load(min(corpus.glob(f"*/{name}*.[gv][lr][bm]")))
    for preset in ("anime", "comic", "manga"):
        layers = wt.render_layers(scene, preset, size=(384, 384))
        lines, inside = layers.lines[..., 3] / 255, layers.ids > 0
        assert 0.02 < lines[inside].mean() <= 0.15
        assert sliding_window_view(lines, (9, 9)).mean(axis=(2, 3)).max() <= 0.65
        around = sliding_window_view(inside, (3, 3))
        border = around[..., 1, 1] & ~around.all(axis=(2, 3))
        assert (sliding_window_view(lines, (3, 3)).max(axis=(2, 3))[border] > 0.2).mean() > 0.98


@pytest.mark.parametrize("sunk", [0, 0.4])
def test_a_block_that_stands_on_a_floor_or_cuts_it_has_a_line_there(sunk):
    floor = shapes.quad(9), shapes.rotation(-90, "x")
    scene = stage(floor, (shapes.cube(), shapes.translation(y=1 - sunk)))
    # The foot of the block's front face runs across the middle of the picture.
    camera = wt.Camera.orthographic((0, 3, 6), (0, 0, 1), 4)
    assert ink(scene, camera)[190:210, 120:280].sum(axis=0).min() > 1.5
    assert not ink(scene, camera, contact_width=0, crease_width=0)[190:210, 120:280].any()


def test_where_two_balls_cut_each_other_the_line_is_unbroken():
    ball = shapes.sphere()
    lines = ink(stage((ball, shapes.translation(x=-0.603)), (ball, shapes.translation(x=0.6))))
    assert lines[135:265, 194:206].sum(axis=1).min() > 1.2
    assert not lines[150:250, 120:190].any()


@pytest.mark.parametrize("gap", [0.002, 0.03, 0.5])
def test_creases_behind_a_card_leave_no_mark(gap):
    block = shapes.cube(0.6), shapes.translation(z=-0.6 * 2**0.5) @ shapes.rotation(45, "y")
    assert ink(stage(block))[150:250, 195:205].any()
    assert not ink(stage(block, (shapes.quad(1.5, gap), np.eye(4))))[60:340, 60:340].any()


def test_creases_inside_a_thin_wall_leave_no_mark(corpus):
    scene = wt.load(min(corpus.glob("*/featuretype.STL")), up="z")
    layers = wt.render_layers(scene, "technical", size=(800, 800))
    around = sliding_window_view(layers.normals, (9, 9), axis=(0, 1))
    steps = np.ptp(sliding_window_view(np.minimum(layers.depth, 1e3), (9, 9)), axis=(2, 3))
    is_flat = (
        (np.ptp(around, axis=(3, 4)).max(axis=2) < 0.01)
        & (steps < 0.06)
        & (layers.ids[4:-4, 4:-4] > 0)
    )
    assert is_flat.sum() > 50_000
    assert not layers.lines[4:-4, 4:-4, 3][is_flat].any()


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_the_line_follows_a_cut_outs_own_edge_and_nothing_else(tmp_path, mode):
    away = np.hypot(*pixel_centres((256, 256), 3))
    texels = np.dstack([np.full((256, 256, 3), 255), np.clip(128 + 11000 * (1 - away), 0, 255)])
    gltf = Gltf()
    paint = gltf.material(texture=gltf.texture(texels), alphaMode=mode)
    gltf.node(mesh=gltf.mesh(**shapes.quad(1.5), material=paint))
    lines, outside = ink(gltf.load(tmp_path)), 100 * (np.hypot(*pixel_centres((400, 400), 4)) - 1)
    assert lines[(outside > 0.8) & (outside < 2)].min() > 0.6
    assert not lines[(outside < -2) | (outside > 5.5)].any()


def test_a_glow_gets_no_ring(tmp_path):
    away = np.hypot(*pixel_centres((128, 128), 2))
    texels = np.dstack([np.full((128, 128, 3), 255), np.clip(300 * (1 - away), 0, 255)])
    gltf = Gltf()
    paint = gltf.material(texture=gltf.texture(texels), alphaMode="BLEND")
    gltf.node(mesh=gltf.mesh(**shapes.quad(1.5), material=paint))
    assert not ink(gltf.load(tmp_path)).any()


@pytest.mark.parametrize("lift", [0, 0.003, 0.02, 0.05, 1.5])
def test_a_card_on_a_ball_has_a_whole_line_or_none(lift):
    card = shapes.quad(0.25), shapes.translation(z=lift) @ shapes.rotation(20, "z")
    lines = ink(stage((shapes.sphere(9), shapes.translation(z=-9.001)), card))
    turns = np.radians(np.arange(0, 360, 5))[:, None]
    x, y = (200 + np.arange(15, 45) * each(turns) for each in (np.cos, np.sin))
    weights = lines[y.astype(int), x.astype(int)].max(axis=1)
    assert weights.min() > 0.5 if lift > 1 else weights.max() < 0.05


def test_low_poly_foliage_gets_no_wireframe():
    ball = shapes.without(shapes.sphere(1.5, 4), "normals", "uvs")
    jitter = np.sin(np.round(ball["positions"], 6) @ [[7, 3, 5], [2, 9, 4], [6, 1, 8]])
    scene = wt.Scene()
    scene.add(wt.Mesh(ball["positions"] + 0.15 * jitter, ball["faces"], crease_angle=0))
    assert ink(scene, facet_angle=0)[120:280, 120:280].sum() > 100
    assert not ink(scene)[120:280, 120:280].any()


@pytest.mark.parametrize(("side", "width"), [(128, 1.5), (512, 1.5), (1024, 3), (3072, 9)])
def test_a_presets_line_scales_with_the_image_down_to_a_floor(side, width):
    with wt.Renderer((side, side), layer="lines") as renderer:
        lines = renderer.render(stage((shapes.sphere(), np.eye(4))), "anime", CAMERA)[..., 3] / 255
    assert lines.sum() / (np.pi * (side / 2 + width)) == pytest.approx(width, rel=0.08)


def test_a_silhouette_is_heavier_than_a_crease():
    lines = ink(stage((shapes.cube(), shapes.rotation(45, "y"))))[200]
    assert lines[:100].sum() == pytest.approx(4, abs=0.2)
    assert lines[190:210].sum() == pytest.approx(2, abs=0.2)


def test_a_contour_tapers_as_its_fold_closes():
    # A flap that touches the wall at its left end, and stands well clear at its right.
    # It is a thin block, since a card that lies close on something gets no line.
    placed = shapes.translation(z=0.196) @ shapes.rotation(-11.3, "y")
    flap = shapes.cube(), placed @ shapes.scaling(1, 1, 1e-3)
    widths = ink(stage(WALL, flap), contact_width=0, crease_width=0)[90:106, 105:295].sum(axis=0)
    assert (np.diff(widths[::20]) > -0.1).all()
    assert widths[0] < 0.3 < widths[40] < 0.7 * widths[-1]


def test_a_line_can_swell_on_the_shade_side():
    scene = stage((shapes.sphere(), np.eye(4)))
    scene.lights = [wt.Sun((-1, 0, 0))]
    row = ink(scene, swell=1)[200]
    assert [row[:200].sum(), row[200:].sum()] == pytest.approx([4, 8], abs=0.4)


def test_the_grounds_shadow_lies_under_the_outline():
    look = wt.Look(wt.TwoBand(), wt.Outline(6, "red"), ground=wt.Ground("#0000ffff"))
    scene = stage((shapes.cube(), np.eye(4)))
    image = wt.render(scene, look, size=(200, 200), antialias=False)
    bare = wt.render(
        scene,
        look.replace(ground=None),
        wt.Camera.fit(scene, look=look),
        size=(200, 200),
        antialias=False,
    )
    is_ink = (bare == (255, 0, 0, 255)).all(axis=2)
    assert is_ink.sum() > 1000
    assert (image[is_ink] == (255, 0, 0, 255)).all()
    assert (image == (0, 0, 255, 255)).all(axis=2).any()


def test_glass_keeps_its_creases():
    scene = wt.Scene()
    scene.add(wt.Mesh(**shapes.cube(), colors="#ffffff60"), shapes.rotation(45, "y"))
    assert ink(scene)[150:250, 190:210].sum(axis=1).min() > 1.5


def test_lines_do_not_pop_as_a_character_moves(corpus):
    """Between close frames, hardly any ink appears where there was none within a pixel."""
    scene = wt.load(corpus / "characters/Knight.glb")
    camera = wt.Camera.fit(scene, clip="Idle")
    with wt.Renderer((512, 512), layer="lines") as renderer:
        shots = [wt.Shot(camera, "Idle", at / 120) for at in range(40)]
        frames = np.array([each[..., 3] for each in renderer.frames(scene, "anime", shots)]) / 255
    nearby = sliding_window_view(frames, (3, 3), axis=(1, 2)).max(axis=(3, 4))
    inner = frames[:, 1:-1, 1:-1]
    popped = np.maximum(inner[1:] - nearby[:-1], inner[:-1] - nearby[1:]) > 0.4
    assert (frames[0] != frames[-1]).any()
    assert popped.sum(axis=(1, 2)).max() < 0.004 * (frames[0] > 0.4).sum()
    totals = frames.sum(axis=(1, 2))
    assert np.abs(np.diff(totals)).max() < 0.005 * totals.mean()


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize("glass_is_lined", [False, True])
def test_glass_behind_a_model_leaves_its_outline_alone(antialias, glass_is_lined):
    scene = stage((shapes.sphere(), np.eye(4)))
    glass = wt.Mesh(**shapes.quad(5, -2), colors="#ffffffe0")
    scene.add(glass, look=None if glass_is_lined else wt.TwoBand())
    look = wt.Look(wt.TwoBand(), wt.Outline(6, "red"))
    image = wt.render(scene, look, CAMERA, size=(400, 400), antialias=antialias)
    outside = 100 * (np.hypot(*pixel_centres((400, 400), 4)) - 1)
    assert (image[(outside > 1) & (outside < 5)] == (255, 0, 0, 255)).all()


@pytest.mark.parametrize("yaw", [3, 40, 77])
def test_a_bubbles_silhouette_has_no_gaps(yaw):
    scene = wt.Scene()
    scene.add(wt.Mesh(**shapes.sphere(1, 24), colors="#ffffff50"), shapes.rotation(yaw, "y"))
    outside = 100 * (np.hypot(*pixel_centres((400, 400), 4)) - 1)
    assert ink(scene)[(outside > 0.7) & (outside < 2.5)].min() > 0.8


def test_a_line_keeps_its_weight_where_it_leaves_the_picture():
    lines = ink(stage((shapes.cube(), shapes.scaling(30, 1, 1))))
    assert lines[:200].sum(axis=0) == pytest.approx(4, abs=0.2)


def test_a_thin_line_of_hard_pixels_is_unbroken():
    scene = stage((shapes.cube(), shapes.rotation(12, "z") @ shapes.rotation(45, "y")))
    look = wt.Look(wt.TwoBand(), wt.Outline(1.4, crease_width=0.5))
    lines = wt.render_layers(scene, look, CAMERA, size=(200, 200), antialias=False).lines
    assert lines[65:135, 85:115, 3].any(axis=1).all()
