import colorsys
import pickle

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import figures, rigs, shapes
from support.pixels import assert_alike
from support.sheets import cells_in, read, tags_of

# A red paint from light to dark; then skin, leather, steel and blue, which must stay.
REDS = ["#f05858", "#d42a2d", "#a01828"]
OTHERS = ["#f5bb96", "#a86848", "#848f94", "#2848d0"]
SWATCHES = np.uint8([[list(bytes.fromhex(each[1:])) for each in REDS + OTHERS]]).repeat(8, 1)
FLAT = wt.Look(wt.TwoBand())


def swatches(look, **options):
    scene = shapes.scene_of(shapes.quad(), texture=SWATCHES, **options)
    return wt.render(scene, look, shapes.front_camera(2), size=(70, 70))[35, 5::10, :3]


def hue_of(color):
    return 360 * colorsys.rgb_to_hsv(*color / 255)[0]


@pytest.mark.parametrize("old", ["#d42a2d", "red"])
def test_one_paint_moves_with_its_shading_and_the_rest_stays(old):
    after = swatches(FLAT.replace(recolor={old: "#20a040"}))
    assert (after[3:] == SWATCHES[0, 24::8]).all()
    assert [hue_of(each) for each in after[:3]] == pytest.approx([135] * 3, abs=12)
    assert (np.diff(after[:3, 1].astype(int)) < -15).all()


def test_the_named_colour_becomes_exactly_the_new_one_and_two_can_swap():
    after = swatches(
        FLAT.replace(recolor={REDS[1]: OTHERS[3], OTHERS[3]: REDS[1], OTHERS[2]: "black"})
    )
    assert (
        np.abs(after[[1, 6, 5]] - np.int16([SWATCHES[0, 48], SWATCHES[0, 8], (0, 0, 0)])).max() <= 1
    )


def test_a_small_tolerance_moves_that_colour_alone():
    after = swatches(FLAT.replace(recolor=wt.Recolor({REDS[1]: "lime"}, tolerance=0.1)))
    assert (after != SWATCHES[0, ::8]).any(axis=1).tolist() == [False, True, *[False] * 5]


@pytest.mark.parametrize(
    "material", [wt.Toon(), wt.Layered(), wt.MToon(shade_color="red"), wt.Hatch()]
)
def test_it_equals_painting_the_model_shade_and_ink_included(material):
    def drawn(color, recolor):
        scene, ball = wt.Scene(), shapes.sphere(rings=16)
        scene.add(wt.Mesh(**ball, colors=[wt.Color(color).srgb] * len(ball["positions"])))
        own = (
            material.replace(shade_color=color, vertex_colors=True)
            if isinstance(material, wt.MToon)
            else material
        )
        look = wt.Look(own, wt.Outline(3, surface_mix=1, darken=0.5), recolor=recolor)
        return np.hstack(
            [
                wt.render(scene, look, size=(48, 48)),
                wt.render_layers(scene, look, size=(48, 48)).lines,
            ]
        )

    assert_alike(drawn("#c02020", {"#c02020": "#2060c0"}), drawn("#2060c0", None), levels=2)


def test_two_teams_share_a_scene_and_unlit_parts_change_too(tmp_path):
    gltf = rigs.post_with_arm()
    gltf.json["materials"][1]["extensions"] = {"KHR_materials_unlit": {}}
    scene, model = wt.Scene(), gltf.load(tmp_path)
    scene.add(model, shapes.translation(-1, -1))
    scene.add(model, shapes.translation(1, -1), FLAT.replace(recolor={"red": "yellow"}))
    image = wt.render(
        scene, FLAT.replace(recolor={"red": "teal"}), shapes.front_camera(4), size=(40, 40)
    )
    assert np.abs(image[20, [10, 30], :3] - np.int16([(0, 128, 128), (255, 255, 0)])).max() <= 1


def test_it_is_saved_in_a_look_and_typed_on_the_command_line(cli, tmp_path):
    path, model = tmp_path / "team.toml", rigs.post_with_arm().save(tmp_path)
    path.write_text('[material]\n\n[recolor]\nred = "gold"  # The cape.\n"#0000FF" = [0, 1, 0]\n')
    look = wt.Look.load(path)
    assert look == FLAT.replace(recolor={"blue": "lime", "#ff0000": "#ffd700"})
    look.save(path)
    assert wt.Look.load(path) == pickle.loads(pickle.dumps(look)) == look
    FLAT.save(tmp_path / "plain.toml")
    typed = ("--recolor", "ff0000=gold", "--recolor", "0,0,1=#00ff00")
    cli(
        "render",
        model,
        "--look",
        tmp_path / "plain.toml",
        *typed,
        "--size",
        32,
        "-o",
        tmp_path / "a.png",
    )
    assert (
        np.asarray(Image.open(tmp_path / "a.png")) == wt.render(wt.load(model), look, size=(32, 32))
    ).all()


def test_an_avatar_keeps_its_own_materials(cli, tmp_path):
    model = figures.avatar().save(tmp_path, "a.vrm")
    cli("render", model, "--recolor", "#00ff80=black", "--size", 32, "-o", tmp_path / "a.png")
    assert_alike(
        np.asarray(Image.open(tmp_path / "a.png")), wt.render(wt.load(model), size=(32, 32))
    )


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        (["red"], "FROM=TO"),
        (["red=bleu"], "bleu"),
        ([f"#00000{at}=red" for at in range(9)], "at most 8"),
    ],
)
def test_a_mistake_is_named(cli_error, tmp_path, typed, named):
    assert named in cli_error(
        "render", *(f"--recolor={each}" for each in typed), "-o", tmp_path / "a.png"
    )


def test_teams_are_rows_of_one_sheet_with_one_palette(cli, tmp_path):
    model, out = rigs.post_with_arm().save(tmp_path), tmp_path / "a.png"
    teams = ("--team", "red", "--team", "green:red=green", "--palette", 6, "--shadow-sheet")
    cli("sheet", model, *teams, "--pixel-art", "--directions", 1, "--cell", 32, "-o", out)
    image, data = read(out)
    assert (
        list(tags_of(data))
        == list(tags_of(read(tmp_path / "a.shadow.png")[1]))
        == ["red_still_S", "green_still_S"]
    )
    first, second = np.vsplit(image.astype(int), 2)
    is_post = first[..., 0] > 100
    assert (second[is_post, 1] > 2 * second[is_post, 0]).all()
    is_arm = first[..., 2] > 100
    assert is_arm.any()
    assert (first[is_arm] == second[is_arm]).all()


def test_the_knights_whole_cape_turns_blue(corpus):
    scene = wt.load(corpus / "characters/Knight.glb")
    sheet = wt.sheet(
        scene, directions=1, yaw=180, pitch=10, teams={"a": None, "b": {"red": "blue"}}
    )
    red, blue = cells_in(sheet).astype(int)
    cape = (red[..., 0] > 2.5 * red[..., 1]) & (red[..., 0] > 130)
    assert cape.sum() > 300
    assert (blue[cape, 2] > 1.5 * blue[cape, 0]).mean() > 0.99
    assert blue[cape, 2].mean() > 150


def test_info_lists_the_colours_to_choose_from(cli, tmp_path):
    words = cli("info", rigs.post_with_arm().save(tmp_path)).out.partition("Main colour")[2].split()
    # The post's faces have an area of 3.52, and the arm's 0.34.
    assert words[3:7] == ["#ff0000", "91%", "#0000ff", "9%"]
