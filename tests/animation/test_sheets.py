import json

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import rigs, shapes
from support.pixels import assert_alike


def cells_of(image, side):
    rows, columns = image.shape[0] // side, image.shape[1] // side
    return np.asarray(image).reshape(rows, side, columns, side, 4).swapaxes(1, 2)


def assert_full_and_clear_of_borders(cells):
    covered = cells[..., 3].any(axis=(0, 1))
    assert cells[..., 3].any(axis=(2, 3)).all()
    assert covered[1:-1, 1:-1].sum() == covered.sum()
    assert max(np.ptp(each) for each in np.nonzero(covered)) >= len(covered) - 7


def pivot_of(sheet):
    return sheet.data["meta"]["slices"][0]["keys"][0]["pivot"]


@pytest.mark.parametrize(("travel", "in_place"), [(0, False), (0, True), (5, True)])
def test_a_still_post_never_moves(tmp_path, travel, in_place):
    sheet = wt.sheet(
        rigs.post_with_arm(travel).load(tmp_path), clip="Move", cell=64, in_place=in_place
    )
    cells = cells_of(sheet.image, 64)
    assert_full_and_clear_of_borders(cells)
    post = cells[:, :, 32:]
    assert post[..., 0].any()
    assert (post == post[:, :1]).all()
    assert (cells[:, 0] != cells[:, 3]).any(axis=(1, 2, 3)).all()


def test_root_motion_stays_unless_it_is_removed(tmp_path):
    cells = cells_of(
        wt.sheet(rigs.post_with_arm(5).load(tmp_path), clip="Move", directions=4, cell=64).image, 64
    )
    assert_full_and_clear_of_borders(cells)
    west = [np.nonzero(cell[..., 0] > 200)[1].mean() for cell in cells[1]]
    assert (np.diff(west) < 0).all()


@pytest.mark.parametrize("outline", [wt.Outline(9), wt.Outline(0.3, units="world")])
def test_the_outline_is_fitted_too(tmp_path, outline):
    sheet = wt.sheet(
        rigs.bar().load(tmp_path), look=wt.Look(wt.Toon(), outline), clip="Move", cell=64
    )
    assert_full_and_clear_of_borders(cells_of(sheet.image, 64))


def test_the_light_stays_put_on_screen():
    scene = shapes.scene_of(shapes.sphere(), (-1, 1, 0.2), shapes.translation(9, 4, 0))
    cells = cells_of(wt.sheet(scene, cell=64).image, 64)
    assert cells.shape[:2] == (8, 1)
    for cell in cells[1:, 0]:
        assert_alike(cell, cells[0, 0], levels=8, share=0.99)


def test_a_fixed_scale_and_the_pivot_place_a_unit_box_exactly():
    sheet = wt.sheet(
        shapes.scene_of(rigs.box(1, 2, 1, 1)),
        look=wt.Toon(),
        directions=1,
        pitch=0,
        cell=(50, 70),
        pixels_per_unit=20,
    )
    rows, columns = np.nonzero(sheet.image[..., 3])
    x, y = pivot_of(sheet).values()
    assert (columns.min(), columns.max() + 1, rows.min(), rows.max() + 1) == (
        x - 10,
        x + 10,
        y - 40,
        y,
    )
    with pytest.raises(wt.WgtoonError, match="at least 22x42"):
        wt.sheet(
            shapes.scene_of(rigs.box(1, 2, 1, 1)),
            look=wt.Toon(),
            directions=1,
            pitch=0,
            cell=32,
            pixels_per_unit=20,
        )


def test_the_default_camera_draws_a_ground_square_two_to_one():
    tile = shapes.scene_of(shapes.quad(), transform=shapes.rotation(-90, "x"))
    rows, columns = np.nonzero(
        wt.sheet(tile, look=wt.Toon(), directions=1, yaw=45).image[..., 3] > 127
    )
    assert np.ptp(columns) == pytest.approx(2 * np.ptp(rows), abs=3)


def test_pixel_art_is_hard_and_its_normal_map_matches():
    sheet = wt.sheet(
        shapes.scene_of(shapes.sphere()), directions=2, cell=65, pixel_art=True, normals=True
    )
    assert len(np.unique(sheet.image.reshape(-1, 4), axis=0)) == 4
    assert (sheet.normals[..., 3] == sheet.image[..., 3]).all()
    for cell in cells_of(sheet.normals, 65)[:, 0]:
        rows, columns = np.nonzero(cell[..., 3])
        across, up = (
            np.array([columns - columns.mean(), rows.mean() - rows])
            / sheet.data["meta"]["pixelsPerUnit"]
        )
        inner = np.hypot(across, up) < 0.9
        expected = (
            np.stack([across, up, np.sqrt(np.abs(1 - across**2 - up**2))], -1) * 127.5 + 127.5
        )
        assert np.abs(cell[rows, columns, :3] - expected)[inner].max() < 3


def test_the_json_describes_every_cell(cli, tmp_path):
    gltf = rigs.bar()
    gltf.channel(1, "scale", [0, 2], [(1, 1, 1)] * 2, clip='Id"le')
    cli(
        "sheet",
        gltf.save(tmp_path),
        "--clip",
        "Move",
        "--clip",
        'Id"le',
        "--directions",
        "4",
        "--frames",
        "3",
        "--cell",
        "20x30",
        "--normals",
        "-o",
        tmp_path / "a.b.png",
    )
    data = json.loads((tmp_path / "a.b.json").read_text())
    assert (
        Image.open(tmp_path / "a.b.png").size
        == Image.open(tmp_path / "a.b.normals.png").size
        == (60, 240)
    )
    assert (data["meta"]["image"], data["meta"]["size"]) == ("a.b.png", {"w": 60, "h": 240})
    assert [each["frame"] for each in data["frames"]] == [
        {"x": x, "y": y, "w": 20, "h": 30} for y in range(0, 240, 30) for x in (0, 20, 40)
    ]
    tags = data["meta"]["frameTags"]
    assert [tag["name"] for tag in tags] == [
        f"{clip}_{way}" for clip in ("Move", 'Id"le') for way in "SWNE"
    ]
    lengths = [
        sum(each["duration"] for each in data["frames"][tag["from"] : tag["to"] + 1])
        for tag in tags
    ]
    assert lengths == [1000] * 4 + [2000] * 4


def test_somebody_elses_normal_map_is_not_replaced(tmp_path):
    (theirs := tmp_path / "hero.normals.png").write_text("mine")
    with pytest.raises(wt.WgtoonError, match=r"hero\.normals\.png was not written by wgtoon"):
        wt.sheet(shapes.scene_of(shapes.cube()), tmp_path / "hero.png", cell=16, normals=True)
    assert theirs.read_text() == "mine"


def test_somebody_elses_json_is_not_replaced(tmp_path):
    (tmp_path / "hero.json").write_text('{"health": 3}')
    with pytest.raises(wt.WgtoonError, match=r"hero\.json was not written by wgtoon"):
        wt.sheet(shapes.scene_of(shapes.cube()), tmp_path / "hero.png")
    assert [each.name for each in tmp_path.iterdir()] == ["hero.json"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"frames": 0}, "frames"),
        ({"frames": 10**6}, "across the sheet"),
        ({"cell": 4}, "no room"),
        ({"directions": 0}, "directions"),
    ],
)
def test_bad_sheets_are_refused(options, named):
    with pytest.raises(wt.WgtoonError, match=named):
        wt.sheet(shapes.scene_of(shapes.cube()), **options)


def test_the_running_fox_fills_its_cells(cli, corpus, tmp_path):
    cli("sheet", corpus / "characters/Fox.glb", "--clip", "Run", "-o", tmp_path / "fox.png")
    cells = cells_of(np.asarray(Image.open(tmp_path / "fox.png")), 128)
    assert cells.shape[:2] == (8, 8)
    assert_full_and_clear_of_borders(cells)


def test_a_normal_map_that_no_longer_matches_is_removed(tmp_path):
    for normals in (True, False):
        wt.sheet(shapes.scene_of(shapes.cube()), tmp_path / "a.png", cell=16, normals=normals)
        assert (tmp_path / "a.normals.png").exists() == normals
