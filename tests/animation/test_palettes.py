import colorsys

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import rigs, shapes
from support.gltf import Gltf
from support.pixels import colors_in
from support.sheets import painted, read

RAMPS = ["#ff3020", "#801810", "#30c040", "#185020", "#ffffff", "#909090", "#484848", "#000000"]
BYTES = [tuple(bytes.fromhex(each[1:])) for each in RAMPS]
SMOOTH = wt.Look(wt.TwoBand(softness=0.9, shadow_tint="#606060"))
SMALL = {"directions": 1, "cell": 48}


def balls(*colors):
    scene = wt.Scene()
    for at, color in enumerate(colors):
        scene.add(painted(shapes.sphere(rings=16), color), shapes.translation(2.2 * at))
    return scene


def solid_colors(image):
    return {each[:3] for each in colors_in(image) if each[3]}


@pytest.mark.parametrize("pixel_art", [False, True])
def test_a_count_gives_an_indexed_png_whose_ramps_keep_their_hue(tmp_path, pixel_art):
    scene, path = balls("#e02020", "#e08020", "#2040e0"), tmp_path / "a.png"
    sheet = wt.sheet(scene, path, SMOOTH, palette=7, pixel_art=pixel_art, **SMALL)
    assert Image.open(path).mode == "P"
    assert (read(path)[0] == sheet.image).all()
    assert set(np.unique(sheet.image[..., 3])) == {0, 255}
    assert len(solid_colors(sheet.image)) == 7
    for part, hue in zip(np.hsplit(sheet.image, 3), (0, 30, 230), strict=True):
        found = [360 * colorsys.rgb_to_hsv(*each)[0] for each in solid_colors(part[:, 2:-2])]
        assert len(found) >= 2
        assert np.abs((np.array(found) - hue + 180) % 360 - 180).max() < 8


def test_a_small_patch_keeps_its_colour_among_many_greys():
    scene = balls("#c0c0c0")
    scene.add(painted(shapes.quad(0.08, 1.2), "red"))
    image = wt.sheet(scene, look=SMOOTH, palette=4, pitch=0, **SMALL).image
    assert any(red > 150 and green < 20 for red, green, _ in solid_colors(image))


def test_few_flat_colours_stay_exact():
    scene = balls("#e02020", "#2040e0")
    plain = wt.sheet(scene, look=wt.TwoBand(softness=0), antialias=False, **SMALL).image
    assert (wt.sheet(scene, look=wt.TwoBand(softness=0), palette=16, **SMALL).image == plain).all()


def test_a_given_palette_shades_each_colour_along_its_own_ramp():
    image = wt.sheet(balls("#d04030", "#50a050"), look=SMOOTH, palette=RAMPS, **SMALL).image
    assert [solid_colors(each) for each in np.hsplit(image, 2)] == [{*BYTES[:2]}, {*BYTES[2:4]}]


GIMP = "GIMP Palette\nName: Ramps 顔\nColumns: 4\n#\n" + "".join(
    f"{r:3} {g:3} {b:3}\tUntitled {r}\n" for r, g, b in BYTES
)
FILES = {
    "a.gpl": GIMP.encode(),
    "windows.GPL": GIMP.replace("\n", "\r\n").encode("utf-8-sig"),
    "latin.gpl": GIMP.replace("顔", "é").encode("latin-1"),
    "aseprite.gpl": b"GIMP Palette\nChannels: RGBA\n#\n9 9 9 0\tClear\n"
    + "".join(f"{r} {g} {b} 255\tA\n" for r, g, b in BYTES).encode(),
    "a.hex": "\n".join(each[1:] for each in RAMPS).encode(),
    "typed.hex": ("; Ramps\r\n\r\n" + " \r\n".join(RAMPS * 2).upper()).encode("utf-8-sig"),
    "a.png": None,
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_entries_in_its_order(cli, tmp_path, name):
    if FILES[name]:
        (tmp_path / name).write_bytes(FILES[name])
    else:
        Image.fromarray(np.uint8([BYTES]).repeat(3, 1).repeat(3, 0)).save(tmp_path / name)
    out = tmp_path / "out.png"
    cli("sheet", "--palette", tmp_path / name, "--directions", 1, "--cell", 24, "-o", out)
    assert Image.open(out).getpalette()[3:] == np.ravel(BYTES).tolist()
    assert solid_colors(read(out)[0]) <= set(BYTES)


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.gpl", b"GIMP Palette\n1 2 3\n300 0 0\n", "line 3"),
        ("a.hex", b"ff0000\nred\n", "line 2"),
        ("a.hex", "ff0000\n".encode("utf-16"), "UTF-8"),
        ("a.hex", b"", "has 0 colours"),
        ("a.hex", "\n".join(f"{at:06x}" for at in range(257)).encode(), "has 257 colours"),
        ("a.ase", b"ASEF", r"\.gpl, \.hex or image"),
    ],
)
def test_a_bad_palette_names_the_cause(tmp_path, name, content, named):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(wt.WgtoonError, match=named):
        wt.sheet(balls("red"), palette=tmp_path / name)


def test_a_palette_of_256_still_has_clear_pixels(tmp_path):
    greys = [(at / 255,) * 3 for at in range(256)]
    sheet = wt.sheet(balls("white"), tmp_path / "a.png", SMOOTH, palette=greys, **SMALL)
    assert (read(tmp_path / "a.png")[0] == sheet.image).all()


def test_the_palettes_file_is_never_replaced(tmp_path):
    Image.new("RGB", (1, 1), "red").save(path := tmp_path / "a.png")
    with pytest.raises(wt.WgtoonError, match="is the palette"):
        wt.sheet(balls("red"), path, palette=path)


def test_a_batch_shares_one_palette_and_a_later_model_joins_it(cli, tmp_path):
    models = []
    for name, color in (("a", (1, 0, 0, 1)), ("b", (0, 0, 1, 1)), ("c", (0.8, 0.1, 0, 1))):
        gltf = Gltf()
        gltf.node(mesh=gltf.mesh(**shapes.sphere(rings=12), material=gltf.material(color)))
        models.append(gltf.save(tmp_path, f"{name}.glb"))
    options = ("--palette", 5, "--cell", 24, "--directions", 1, "--pixel-art", "-o", tmp_path / "o")
    cli("sheet", *models[:2], *options)
    cli("sheet", *models, *options, "--skip-existing")
    paths = [tmp_path / f"o/{name}.png" for name in "abc"]
    assert len({tuple(Image.open(each).getpalette()) for each in paths}) == 1
    reds, blues, later = (solid_colors(read(each)[0]) for each in paths)
    assert len(reds | blues | later) <= 5
    assert (255, 0, 0) in reds
    assert (0, 0, 255) in blues


def test_a_shadow_and_a_background_are_among_the_count(tmp_path):
    scene, look = wt.Scene(), SMOOTH.replace(ground=wt.Ground())
    scene.add(wt.Mesh(**rigs.box(1, 3, 1, 1.5)))
    for background, alphas in ((None, {0, 0x55, 255}), ("teal", {255})):
        wt.sheet(scene, tmp_path / "a.png", look, palette=3, background=background, **SMALL)
        image = read(tmp_path / "a.png")[0]
        assert len(solid_colors(image)) == 3
        assert set(np.unique(image[..., 3])) == alphas
