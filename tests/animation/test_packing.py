"""Packing, the shadow's sheet, each clip's timing, and the files beside a sheet."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wgtoon as wt
from support import rigs, shapes
from support.sheets import cells_in, frames_of, pivot_of, read, tags_of
from wgtoon.output.sheets.packing import packed

GROUNDED = wt.Look.load("sprite").replace(ground=wt.Ground())


def rectangles(data):
    return {tuple(each["frame"].values()) for each in data["frames"]}


def post(sun):
    scene = wt.Scene([wt.Sun(sun)])
    scene.add(wt.Mesh(**rigs.box(1, 4, 1, 2)))
    return scene


@pytest.fixture
def two_clips(tmp_path):
    gltf = rigs.bar()
    gltf.channel(1, "scale", [0, 0.5], [(1, 1, 1), (2, 2, 2)], clip="Grow=big")
    return gltf.save(tmp_path)


@given(
    st.lists(st.tuples(st.integers(1, 24), st.integers(1, 24)), min_size=1, max_size=30),
    st.integers(0, 3),
)
def test_any_frames_come_back_whole_and_stay_apart(sizes, padding):
    cells = np.zeros((len(sizes), 26, 26, 4), np.uint8)
    for at, (width, height) in enumerate(sizes):
        cells[at, at % 3 : at % 3 + height, 1 : 1 + width] = 1 + at
    atlas = packed([cells], padding)
    image, used = atlas.image_of(cells), np.zeros(np.add(atlas.size[::-1], padding), int)
    for at, (x, y, width, height, left, top) in enumerate(atlas.frames):
        assert (width, height, left, top) == (*sizes[at], 1, at % 3)
        assert (image[y : y + height, x : x + width] == 1 + at).all()
        used[y : y + height + padding, x : x + width + padding] += 1
    assert used.max() == 1


def test_packing_keeps_every_pixel_and_merges_equal_frames(tmp_path):
    scene = rigs.post_with_arm().load(tmp_path)
    options = {"clip": "Move", "directions": 3, "cell": 48, "normals": True}
    grid, tight = wt.sheet(scene, **options), wt.sheet(scene, pack=True, **options)
    assert (cells_in(tight) == cells_in(grid)).all()
    assert (frames_of(tight.normals, tight.data) == frames_of(grid.normals, grid.data)).all()
    # The arm swings out and back, so frames 5, 6 and 7 repeat 3, 2 and 1.
    assert len(rectangles(tight.data)) == 3 * 5
    assert sum(w * h for _, _, w, h in rectangles(tight.data)) >= 0.75 * tight.image[..., 0].size


@pytest.mark.parametrize(("name", "clip"), [("Knight", "1H_Melee_Attack_Chop"), ("Fox", "Run")])
def test_real_sheets_fill_three_quarters(corpus, name, clip):
    sheet = wt.sheet(wt.load(corpus / f"characters/{name}.glb"), clip=clip, cell=40, pack=True)
    assert sum(w * h for _, _, w, h in rectangles(sheet.data)) >= 0.75 * sheet.image[..., 0].size


@pytest.mark.parametrize("sun", [(-0.4, 0.8, 0.45), (2, 1, -2)])
@pytest.mark.parametrize("pixel_art", [False, True])
def test_a_ground_moves_nothing_and_its_shadow_stays_in_the_cell(sun, pixel_art):
    options = {"directions": 2, "cell": 48, "pixel_art": pixel_art}
    bare, grounded = wt.sheet(post(sun), **options), wt.sheet(post(sun), look=GROUNDED, **options)
    assert grounded.data == bare.data
    solid = bare.image[..., 3] == 255
    assert (grounded.image[solid] == bare.image[solid]).all()
    assert (grounded.image[..., 3] == 0x55).sum() > 5
    assert cells_in(grounded)[:, 1:-1, 1:-1].sum() == grounded.image.sum()


@pytest.mark.parametrize("pixel_art", [False, True])
def test_the_shadows_sheet_holds_all_of_it_round_the_same_pivot(pixel_art):
    options = {"directions": 1, "cell": 48, "pixels_per_unit": 8, "pixel_art": pixel_art}
    sheet = wt.sheet(post((2, 1, 0)), shadow_sheet=True, **options)
    assert (sheet.image == wt.sheet(post((2, 1, 0)), **options).image).all()
    # From x = 0.5 under the post to -0.5 - 2 * 4; its depth of 1 is seen at half its size.
    rows, columns = np.nonzero(sheet.shadow.image[..., 3] > 0x55 / 2)
    x, y = pivot_of(sheet.shadow.data)
    found = (columns.min() - x, columns.max() + 1 - x, rows.min() - y, rows.max() + 1 - y)
    assert found == pytest.approx((-68, 4, -2, 2), abs=1)
    assert len(rows) == pytest.approx(72 * 4, rel=0.1)


def test_a_shadow_that_fits_has_the_sprites_layout():
    sheet = wt.sheet(
        post((-0.1, 1, 0.3)), directions=2, cell=48, pixels_per_unit=8, shadow_sheet=True
    )
    assert sheet.shadow.data == sheet.data
    with pytest.raises(wt.WgtoonError, match="casts shadows"):
        wt.sheet(shapes.scene_of(shapes.cube()), shadow_sheet=True)


def timing_of(data):
    repeats = {tag["name"]: tag.get("repeat") for tag in data["meta"]["frameTags"]}
    return {
        name: ([data["frames"][at]["duration"] for at in numbers], repeats[name])
        for name, numbers in tags_of(data).items()
    }


@pytest.mark.parametrize(
    ("options", "move", "grow"),
    [
        ("--frames 4 --frames Grow=big=3 --play-once Grow=big", [250] * 4, ([250] * 3, "1")),
        ("--fps 10", [100] * 10, ([100] * 5, None)),
        ("--fps 4 --frames Move=2 --play-once Grow=big", [500] * 2, ([250] * 3, "1")),
    ],
)
def test_each_clip_has_its_own_frames_and_looping(cli, two_clips, tmp_path, options, move, grow):
    clips, out = ("--clip", "Move", "--clip", "Grow=big"), tmp_path / "a.png"
    cli("sheet", two_clips, *clips, *options.split(), "--directions", 1, "--cell", 32, "-o", out)
    image, data = read(out)
    assert timing_of(data) == {"Move_S": (move, None), "Grow=big_S": grow}
    assert image.shape[:2] == (64, 32 * max(len(move), len(grow[0])))
    assert frames_of(image, data)[..., 3].any(axis=(1, 2)).all()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--frames Mov=3", 'Did you mean "Move"'),
        ("--play-once Grow=big", "is not drawn"),
        ("--frames 3 --fps 10", "not both"),
        ("--frames many", "takes a count"),
        ("--palette 0", "at least 1"),
        ("--engine unity", "godot"),
        ("--pack --frames 900000 --cell 512", "Too many"),
    ],
)
def test_bad_options_are_named(cli_error, two_clips, tmp_path, options, named):
    assert named in cli_error(
        "sheet", two_clips, "--clip", "Move", *options.split(), "-o", tmp_path / "a.png"
    )


@pytest.mark.parametrize("suffix", [".tres", ".tscn", ".rs", ".shadow.tres", ".shadow.json"])
def test_a_file_that_someone_wrote_or_edited_is_never_replaced(tmp_path, suffix):
    sheet = wt.sheet(post((1, 1, 1)), cell=16, shadow_sheet=True, engine=["godot", "bevy"])
    sheet.save(tmp_path / "a.png")
    sheet.save(tmp_path / "a.png")
    path = tmp_path / f"a{suffix}"
    path.write_text(edited := f"mine\n{path.read_text()}")
    with pytest.raises(wt.WgtoonError, match="has been edited"):
        sheet.save(tmp_path / "a.png")
    assert path.read_text() == edited


def test_an_earlier_sheets_files_are_brought_up_to_date_or_removed(tmp_path):
    wt.sheet(post((1, 1, 1)), tmp_path / "a.png", cell=16, shadow_sheet=True, engine="godot")
    wt.sheet(post((1, 1, 1)), tmp_path / "a.png", cell=20)
    assert {each.name for each in tmp_path.iterdir()} == {"a.png", "a.json", "a.tres", "a.tscn"}
    assert "Rect2(0, 20, 20, 20)" in (tmp_path / "a.tres").read_text()
