"""Atlases, cut-outs, decals, survey coordinates, rooms and modelled outlines."""

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import assert_alike, colors_in, pixel_centres, to_levels, to_linear

FLAT = wt.TwoBand(shadow_tint="white")
STARK = wt.TwoBand(shadow_tint="black", softness=0)


def card(folder, texels, shape=None, **material):
    gltf = Gltf()
    paint = gltf.material(texture=gltf.texture(texels), **material)
    gltf.node(mesh=gltf.mesh(**(shape or shapes.quad()), material=paint))
    return gltf.load(folder)


def inside_out(shape):
    return shape | {"faces": shape["faces"][:, ::-1], "normals": -shape["normals"]}


def test_no_neighbouring_cell_of_a_palette_shows_along_edges(tmp_path):
    palette = np.full((64, 64, 3), (255, 0, 0))
    palette[16:48, 16:48] = 0, 255, 0
    # On a face that is seen nearly edge on, a pixel beyond the edge is far off in the texture.
    shape = shapes.quad() | {"uvs": 0.4 + 0.2 * shapes.quad()["uvs"]}
    scene = card(tmp_path, palette, shape)
    camera = wt.Camera.orthographic((5, 0.3, 2), (0, 0, 0), 3)
    image = wt.render(scene, FLAT, camera, size=(64, 64))
    assert {color[:3] for color in colors_in(image) if color[3]} == {(0, 255, 0)}


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize("side", [37, 150, 700])
def test_a_cut_out_keeps_its_coverage_and_its_colour_at_any_size(tmp_path, side, antialias):
    solid = np.kron(np.random.default_rng(0).random((64, 64)) < 0.25, np.ones((8, 8), bool))
    texels = np.where(solid[..., None], (0, 255, 0, 255), (255, 0, 0, 0))
    scene = card(tmp_path, texels, alphaMode="MASK")
    image = wt.render(scene, FLAT, shapes.front_camera(2), size=(side, side), antialias=antialias)
    assert image[..., 3].mean() / 255 == pytest.approx(solid.mean(), abs=0.03)
    assert image[image[..., 3] > 0][:, 0].max() <= 2


@pytest.mark.parametrize("side", [100, 180, 400])
def test_what_is_below_the_cutoff_leaves_no_haze(tmp_path, side):
    texels = np.full((256, 256, 4), 255)
    texels[:, 128:, 3] = 100
    scene = card(tmp_path, texels, alphaMode="MASK")
    image = wt.render(scene, FLAT, shapes.front_camera(2), size=(side, side))
    assert not image[:, side // 2 + 4 : -4, 3].any()


@pytest.mark.parametrize("eye", [(0, 0, 5), (3, 1, 2), (-4, 2, 0.7)])
def test_a_decal_that_lies_in_a_surface_wins_whole(eye):
    def drawn(lift):
        scene, turn = wt.Scene([wt.Sun()]), shapes.rotation(17, "x") @ shapes.rotation(-9, "y")
        scene.add(wt.Mesh(**shapes.quad(1.5), colors="blue"), turn)
        scene.add(wt.Mesh(**shapes.quad(0.6, lift), colors="red"), turn @ shapes.rotation(25, "z"))
        camera = wt.Camera.perspective(eye, (0, 0, 0))
        return wt.render(scene, FLAT, camera, size=(160, 160), antialias=False)

    assert_alike(drawn(0), drawn(1e-3), share=0.998)


@pytest.mark.parametrize(("shadows", "share"), [(False, 0.999), (True, 0.98)])
def test_a_scene_at_survey_coordinates_draws_as_at_the_origin(shadows, share):
    """A shadow map's texels are fixed to the world, so a shadow's edge may move within a pixel."""

    def drawn(place):
        scene = wt.Scene([wt.Sun(shadows=shadows)])
        scene.add(wt.demo_scene(), shapes.translation(*place))
        return wt.render(scene, size=(200, 200))

    assert_alike(drawn((512_345.6, 310, 5_412_345.7)), drawn((0, 0, 0)), levels=3, share=share)


@pytest.mark.parametrize("sun", [(0.3, 1, 0.2), (1, 0.4, 0.3), (-0.5, 0.6, 1)])
def test_no_sun_leaks_into_a_sealed_room(sun):
    scene = wt.Scene([wt.Sun(sun)])
    scene.add(wt.Mesh(**inside_out(shapes.cube(2)), double_sided=False))
    scene.add(wt.Mesh(**shapes.cube(0.3)), shapes.translation(-1, -1.7, -1))
    camera = wt.Camera.perspective((1.5, 1, 1.5), (-2, -1, -2), fov=90)
    light = to_linear(wt.render(scene, STARK, camera, size=(200, 200))[..., 0] / 255)
    # Where two walls meet on the room's outline, a stray pixel is part lit.
    assert light.sum() < 12


def test_an_outline_that_is_modelled_as_a_hull_casts_no_shadow():
    scene = wt.Scene([wt.Sun((0.3, 0.3, 1))])
    scene.add(wt.Mesh(**shapes.cube()))
    scene.add(wt.Mesh(**inside_out(shapes.cube(1.15)), colors="#101010", double_sided=False))
    image = wt.render(scene, STARK, shapes.front_camera(), size=(100, 100))
    assert colors_in(image[15:85, 15:85]) == {(255, 255, 255, 255)}


def test_a_small_card_close_on_a_surface_casts_no_specks():
    scene = wt.Scene([wt.Sun((1, 1, 0.6))])
    scene.add(wt.Mesh(**shapes.cube(3)), shapes.translation(z=-3))
    scene.add(wt.Mesh(**shapes.quad(0.06, 0.02)))
    image = wt.render(scene, STARK, shapes.front_camera(0.4), size=(200, 200))
    assert colors_in(image) == {(255, 255, 255, 255)}


@pytest.mark.parametrize("height", [0.05, 0.5])
def test_a_shadows_edge_has_no_saw_teeth_in_a_close_up(height):
    scene = wt.Scene([wt.Sun((1, 0, 1))])
    scene.add(wt.Mesh(**shapes.quad(20)))
    place = shapes.translation(3, 0, 3) @ shapes.rotation(8, "z") @ shapes.translation(y=2)
    scene.add(wt.Mesh(**shapes.quad(2)), place)
    image = wt.render(scene, STARK, shapes.front_camera(height, 0.5), size=(300, 300))
    edge, across = to_linear(image[..., 0] / 255).sum(axis=0), np.arange(300)
    assert 50 < edge.mean() < 250
    assert np.abs(edge - np.polyval(np.polyfit(across, edge, 1), across)).max() < 1


@pytest.mark.parametrize(
    "model",
    [wt.Toon, wt.TwoBand, wt.MultiTone, wt.DualTone, wt.Ramp, wt.Hatch, wt.MToon, wt.Layered],
)
def test_a_warm_key_can_have_a_cool_shade(model):
    def sides(*more):
        scene = shapes.scene_of(shapes.sphere())
        scene.lights = [wt.Sun((1, 0, 0), "#ffb060", shadows=False), *more]
        image = wt.render(scene, model(), shapes.front_camera(), size=(100, 100)).astype(float)
        return [
            (each[..., 0] - each[..., 2]).mean()
            for each in (image[40:60, 20:35], image[40:60, 65:80])
        ]

    shade, lit = sides(wt.Ambient("#5070ff"))
    assert shade < -10
    assert lit > (-3 if model is wt.Hatch else 10), "a print's paper takes no colour from the key"
    assert sides()[0] > shade + 10


@pytest.mark.parametrize("look", ["anime", "poster", "technical", wt.TwoBand(), wt.MToon()])
def test_under_a_dim_sun_the_lit_side_is_no_darker_than_the_shade(look):
    scene = shapes.scene_of(shapes.sphere())
    scene.lights = [wt.Sun((1, 0, 0), intensity=0.05), wt.Ambient()]
    row = wt.render(scene, look, shapes.front_camera(), size=(100, 100))[50, :, :3].sum(axis=1)
    assert row[75] >= row[25] > 100


def test_ambient_light_takes_the_keys_place_in_the_shade():
    scene = shapes.scene_of(shapes.quad())
    scene.lights = [wt.Sun((0, 0, -1), "red"), wt.Ambient(wt.Color.linear(0.2, 0.4, 0.8), 0.5)]
    look = wt.TwoBand(shadow_tint=wt.Color.linear(0.5, 0.5, 0.5))
    image = wt.render(scene, look, shapes.front_camera(), size=(8, 8))
    assert image[4, 4, :3] == pytest.approx(to_levels([0.05, 0.1, 0.2]), abs=1)


@pytest.mark.parametrize("preset", ["anime", "poster", "toon"])
def test_a_lamp_falls_off_in_bands_under_the_presets(preset):
    scene = shapes.scene_of(shapes.quad(9))
    scene.lights = [wt.PointLight((0, 0, 1), range=6)]
    image = wt.render(scene, preset, shapes.front_camera(4), size=(200, 200), antialias=False)
    assert 3 <= len(np.unique(image[100, :, 1])) <= 12


def test_a_black_model_shows_its_form_under_the_default_look():
    scene = shapes.scene_of(shapes.sphere(), sun=(1, 0, 0), colors="black")
    image = wt.render(scene, None, shapes.front_camera(), size=(100, 100)).astype(int)
    x, _ = pixel_centres((100, 100), 2.5)
    shade, lit = (image[50][np.abs(x[50] - at) < 0.2][:, :3].mean() for at in (-0.6, 0.6))
    assert 10 < shade < lit - 10 < 60


def test_a_dark_colour_keeps_its_hue_as_it_is_raised():
    scene = shapes.scene_of(shapes.quad(), colors="#280000")
    red, green, blue, _ = wt.render(scene, None, shapes.front_camera(), size=(16, 16))[8, 8]
    assert red > 0x30
    assert max(green, blue) < 10


def test_manga_has_solid_blacks_and_technical_runs_from_cool_to_warm(tmp_path):
    dark = shapes.scene_of(shapes.quad(2), colors="#202838")
    image = wt.render(dark, "manga", shapes.front_camera(), size=(64, 64))
    assert colors_in(image) == {(0, 0, 0, 255)}

    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(**shapes.sphere()))
    scene = gltf.load(tmp_path, sun=(1, 0, 0))
    row = wt.render(scene, "technical", shapes.front_camera(), size=(100, 100))[50].astype(int)
    (cool_red, _, cool_blue, _), (red, green, blue, _) = row[18], row[87]
    assert cool_blue > cool_red + 30
    assert red - green < green - blue, "yellow, and not salmon"


def test_the_command_line_adds_ambient_light(cli, tmp_path):
    cli("render", "--ambient", "#5070ff", "--size", "64", "-o", tmp_path / "a.png")
    scene = wt.demo_scene()
    scene.lights.append(wt.Ambient("#5070ff"))
    assert (np.asarray(Image.open(tmp_path / "a.png")) == wt.render(scene, size=(64, 64))).all()
