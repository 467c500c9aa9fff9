"""Pixel art's rules, counted with SciPy and not with the product's own helpers."""

import numpy as np
import pytest
from scipy import ndimage

import wgtoon as wt
from support import rigs, shapes
from support.gltf import Gltf
from support.pixels import colors_in
from support.sheets import cells_in, painted, pivot_of

EIGHT = np.ones((3, 3))
PLAIN = wt.Look(wt.TwoBand(), wt.Outline(1, "black"))
FRONT = {"directions": 1, "pitch": 0, "pixel_art": True}


def is_ink(cell):
    return (cell[..., 3] > 0) & (cell[..., :3].max(axis=-1) == 0)


def orphans_in(cell):
    packed = np.ascontiguousarray(cell).view(np.uint32)[..., 0]
    return sum(
        int((np.bincount(ndimage.label(packed == color, EIGHT)[0].ravel())[1:] == 1).sum())
        for color in np.unique(packed[cell[..., 3] > 0])
    )


def doubled_corners(ink):
    """Blocks of 2x2 with three or four pixels of ink."""
    return int((ink[:-1, :-1] * 1 + ink[1:, :-1] + ink[:-1, 1:] + ink[1:, 1:] >= 3).sum())


def trimmed(cell):
    rows, columns = np.nonzero(cell[..., 3])
    return cell[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def moving(tmp_path, shape, path, values):
    gltf = Gltf()
    node = gltf.node(mesh=gltf.mesh(**shape, material=gltf.material((1, 0.5, 0.2, 1))))
    gltf.channel(node, path, np.linspace(0, 1, len(values)), values)
    return gltf.load(tmp_path)


@pytest.mark.parametrize("cell", [17, 32, 47])
def test_a_silhouette_is_sealed_by_one_pixel_with_no_doubled_corner(cell):
    cross = shapes.scene_of(rigs.box(2, 0.7, 0.7))
    cross.add(wt.Mesh(**rigs.box(0.7, 2, 0.7)))
    tilted = shapes.scene_of(shapes.cube(), transform=shapes.rotation(20, "z"))
    for scene in (shapes.scene_of(shapes.sphere(rings=24)), tilted, cross):
        image = wt.sheet(scene, look=PLAIN, cell=cell, **FRONT).image
        ink, outside = is_ink(image), image[..., 3] == 0
        assert set(np.unique(image[..., 3])) == {0, 255}
        assert not (ndimage.binary_dilation(outside) & ~outside & ~ink).any()
        assert ndimage.label(ink, EIGHT)[1] == 1
        assert doubled_corners(ink) == 0


def test_a_wider_line_is_a_whole_number_of_pixels():
    look = wt.Look(wt.TwoBand(), wt.Outline(2.8, "black"))
    image = wt.sheet(shapes.scene_of(shapes.cube()), look=look, cell=32, **FRONT).image
    assert is_ink(image)[16].sum() == is_ink(image)[:, 16].sum() == 6


def test_each_part_keeps_its_own_ink():
    scene = wt.Scene()
    for name, x in (("bare", -3), ("red", 0), ("black", 3)):
        scene.add(wt.Mesh(**shapes.cube()), shapes.translation(x), name=name)
    overrides = {"bare": wt.Look(wt.TwoBand()), "red": wt.Look(wt.TwoBand(), wt.Outline(1, "red"))}
    image = wt.sheet(scene, look=PLAIN.replace(overrides=overrides), cell=48, **FRONT).image
    inks = [colors_in(each) & {(0, 0, 0, 255), (255, 0, 0, 255)} for each in np.hsplit(image, 3)]
    assert inks == [set(), {(255, 0, 0, 255)}, {(0, 0, 0, 255)}]


def test_a_part_before_another_is_inked_and_a_steep_face_is_not():
    scene = shapes.scene_of(shapes.quad(2))
    scene.add(wt.Mesh(**shapes.sphere(1, 24)), shapes.translation(z=2))
    ink = is_ink(wt.sheet(scene, look=PLAIN, cell=48, **FRONT).image)
    assert ndimage.label(ink, EIGHT)[1] == 2
    assert ndimage.label(~ink)[1] == 3
    assert doubled_corners(ink) == 0


@pytest.mark.parametrize("thickness", [0.02, 0.3, 0.7])
@pytest.mark.parametrize("angle", [0, 17, 45, 90])
def test_a_blade_thinner_than_a_pixel_stays_whole(thickness, angle):
    place = shapes.rotation(angle, "z") @ shapes.translation(0.37, 0.2)
    scene = shapes.scene_of(rigs.box(thickness, 20, thickness), transform=place)
    image = wt.sheet(scene, look=PLAIN, cell=32, pixels_per_unit=1, **FRONT).image
    blade = (image[..., 3] > 0) & ~is_ink(image)
    assert ndimage.label(blade, EIGHT)[1] == 1
    # This runs between pixels' centres, and each end may be one pixel out.
    assert np.hypot(*np.ptp(np.nonzero(blade), axis=1)) == pytest.approx(19.5, abs=2)
    assert blade.sum() <= 30


def test_a_thin_blade_stays_before_a_body():
    scene = shapes.scene_of(shapes.quad(12))
    blade = painted(rigs.box(0.3, 16, 0.3), "red")
    scene.add(blade, shapes.translation(z=6) @ shapes.rotation(17, "z"))
    image = wt.sheet(scene, look=wt.TwoBand(), cell=32, pixels_per_unit=1, **FRONT).image
    red = (image[..., 0] > 100) & (image[..., 1] < 50)
    assert ndimage.label(red, EIGHT)[1] == 1
    assert red.any(axis=1).sum() >= 15


def test_an_eye_of_one_pixel_grows_and_does_not_vanish():
    face = np.full((16, 16, 3), 230, np.uint8)
    face[5, 5] = 0
    scene = shapes.scene_of(shapes.quad(8), texture=face.repeat(8, 0).repeat(8, 1))
    image = wt.sheet(scene, look=wt.TwoBand(), cell=24, pixels_per_unit=1, **FRONT).image
    assert is_ink(image).sum() == 2
    assert orphans_in(image) == 0


def test_a_sliding_part_keeps_its_drawing_and_its_path(tmp_path):
    scene = moving(tmp_path, shapes.sphere(0.5, 16), "translation", [(0, 0, 0), (0.83, 0.4, 0)])
    sheet = wt.sheet(scene, clip="Move", cell=40, pixels_per_unit=14, **FRONT)
    cells = cells_in(sheet)
    assert len({trimmed(each).tobytes() for each in cells}) == 1
    middles = [np.nonzero(each[..., 3])[1].mean() + 0.5 - pivot_of(sheet.data)[0] for each in cells]
    assert middles == pytest.approx(14 * 0.83 * np.arange(8) / 8, abs=0.51)


def test_a_sway_too_small_to_see_is_held_and_a_real_turn_is_drawn(tmp_path):
    for degrees, drawings in ((1, 1), (80, 5)):
        turn = (0, 0, np.sin(np.radians(degrees / 2)), np.cos(np.radians(degrees / 2)))
        scene = moving(tmp_path, shapes.cube(), "rotation", [(0, 0, 0, 1), turn, (0, 0, 0, 1)])
        cells = cells_in(wt.sheet(scene, clip="Move", cell=32, **FRONT))
        assert len({each.tobytes() for each in cells}) == drawings


def test_breathing_keeps_one_pixel_of_its_rise(tmp_path):
    scene = moving(tmp_path, shapes.cube(8), "translation", [(0, 0, 0), (0, 0.3, 0), (0, 0, 0)])
    cells = cells_in(wt.sheet(scene, clip="Move", frames=6, cell=32, pixels_per_unit=1, **FRONT))
    tops = [np.nonzero(each[..., 3])[0].min() for each in cells]
    assert (tops[0] - np.array(tops)).tolist() == [0, 0, 1, 1, 1, 0]


def test_a_frame_where_the_model_has_vanished_is_empty(tmp_path):
    scene = moving(tmp_path, shapes.cube(), "scale", [(1, 1, 1), (0, 0, 0)])
    options = {"frames": 3, "once": True, "cell": 16, "pack": True, "palette": 4}
    cells = cells_in(wt.sheet(scene, clip="Move", **options, **FRONT))
    assert cells[..., 3].any(axis=(1, 2)).tolist() == [True, True, False]


@pytest.mark.parametrize(("name", "clip"), [("Knight", "Idle"), ("Fox", "Run")])
def test_real_characters_have_no_orphans_and_do_not_blink(corpus, name, clip):
    scene = wt.load(corpus / f"characters/{name}.glb")
    cells = cells_in(wt.sheet(scene, clip=clip, directions=3, cell=64, pixel_art=True))
    assert len(colors_in(cells)) <= 33
    assert sum(map(orphans_in, cells)) == 0
    assert not cells[:, [0, -1]].any()
    assert not cells[:, :, [0, -1]].any()
    for row in cells.reshape(3, 8, 64, 64, 4):
        assert len({each.tobytes() for each in row}) > 1
        if name == "Knight":
            assert (
                len({trimmed(each[: np.nonzero(each)[0].min() + 11]).tobytes() for each in row})
                == 1
            )
