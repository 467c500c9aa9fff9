"""Anime on a doll whose parts lie at known places, and on things that are no character."""

import numpy as np
import pytest

import wgtoon as wt
from support import dolls, oracle, shapes
from support.dolls import (
    CENTER,
    CHARACTER_CONTROLS,
    COLORS,
    FRINGE_END,
    RADIUS,
    Doll,
    Portrait,
    sun,
)
from support.pixels import assert_alike, colors_in, pixel_centres, to_levels, to_linear
from support.specks import patch_sizes

SHADOW, WARM = (0.25, 0.25, 0.5), (0.8, 0.5, 0.4)
TINTED = wt.Anime(
    shadow_tint=wt.Color.linear(*SHADOW),
    skin_tint=wt.Color.linear(*WARM),
    softness=0,
    eye_brightness=1,
)
LIT = wt.Anime(show="lit", softness=0)
BEHIND = sun(180, 0)
CHEEK, EYE, BROW, HIDDEN_EYE, HAND, GLOVE = (
    (-0.3, -0.5), (-0.4, 0), (-0.4, 0.42), (0.35, 0.05), (2.2, -2), (-2.2, -2)
)  # fmt: skip


def tinted(name, tint=(1, 1, 1), colors=COLORS):
    return pytest.approx(to_levels(to_linear(np.divide(colors[name], 255)) * tint), abs=1.5)


@pytest.fixture
def portrait(tmp_path):
    return Portrait(Doll().load(tmp_path))


@pytest.mark.parametrize("preset", ["anime", "sprite"])
def test_with_no_face_the_presets_give_the_two_documented_colours(preset):
    scene = shapes.scene_of(shapes.sphere(rings=24), (1, 0.3, -0.2), colors="white")
    look = wt.Look.load(preset).replace(outline=None)
    image = wt.render(scene, look, shapes.front_camera(), size=(64, 64), antialias=False)
    assert colors_in(image) == {(0, 0, 0, 0), (255, 255, 255, 255), (0xB5, 0xA1, 0xD1, 255)}


def test_with_no_face_it_is_two_band():
    assert list(wt.Anime.parameters)[: len(wt.TwoBand.parameters)] == list(wt.TwoBand.parameters)
    scene = wt.demo_scene()
    scene.lights += [wt.PointLight((1, 1, 1)), wt.Ambient("navy")]
    values = {"threshold": 0.3, "black_level": 0.05, "falloff_bands": 2, "shadow_tint": "teal"}
    anime, two_band = (wt.render(scene, m(**values), size=(96, 96)) for m in (wt.Anime, wt.TwoBand))
    assert_alike(anime, two_band, share=1)


@pytest.mark.parametrize(
    "options",
    [{}, {"named": True}, {"unit": 100, "seed": 3}, {"colors": {"skin": (110, 70, 50)}}],
    ids=["unnamed", "named", "centimetres", "dark"],
)
def test_skin_shades_warm_and_cloth_and_hair_do_not(tmp_path, options):
    portrait = Portrait(Doll(**options).load(tmp_path), options.get("unit", 1))
    image, colors = portrait.draw(TINTED, BEHIND), COLORS | options.get("colors", {})
    assert portrait.at(image, *CHEEK) == tinted("skin", WARM, colors)
    assert portrait.at(image, *HAND) == tinted("skin", WARM, colors)
    assert portrait.at(image, *GLOVE) == tinted("cloth", SHADOW)
    assert portrait.at(image, 0, 0.6) == tinted("hair", SHADOW)
    assert portrait.at(image, *EYE) == tinted("eye")


@pytest.mark.parametrize(("named", "tint"), [(False, SHADOW), (True, WARM)])
def test_a_green_head_is_a_face_only_if_it_is_named_so(tmp_path, named, tint):
    colors = COLORS | {"skin": (120, 220, 200)}
    portrait = Portrait(Doll(named, colors=colors).load(tmp_path))
    assert portrait.at(portrait.draw(TINTED, BEHIND), *CHEEK) == tinted("skin", tint, colors)


@pytest.mark.parametrize(
    ("names", "tint"),
    [
        (("Face", "Eyes"), WARM),
        (("顔", "前髪"), WARM),
        (("Face", "Hands"), SHADOW),
        (("Surface", "Eyes"), SHADOW),
    ],
)
def test_with_no_rig_a_face_needs_its_name_and_eyes_or_hair(names, tint):
    scene = wt.Scene()
    for name, (_, color, _, shape) in zip(names, dolls.parts(), strict=False):
        points = CENTER + RADIUS * shape["positions"]
        scene.add(wt.Mesh(points, shape["faces"], colors=np.divide(COLORS[color], 255), name=name))
    portrait = Portrait(scene)
    assert portrait.at(portrait.draw(TINTED, BEHIND), *CHEEK) == tinted("skin", tint)


def test_the_deep_shade_spares_the_face_and_keeps_skin_warm(portrait):
    image = portrait.draw(TINTED.replace(deep_tint=wt.Color.linear(0.2, 0.3, 0.6)), BEHIND)
    assert portrait.at(image, *GLOVE) == tinted("cloth", np.multiply(SHADOW, (0.2, 0.3, 0.6)))
    assert portrait.at(image, *HAND) == tinted("skin", np.square(WARM))
    assert portrait.at(image, *CHEEK) == tinted("skin", WARM)


@pytest.mark.parametrize("export", [wt.export_glsl, wt.export_godot])
def test_an_export_says_that_it_finds_no_faces(tmp_path, export):
    assert "characters" in export(wt.Anime(), tmp_path / "a").differing
    assert "characters" not in export(wt.Anime(role="none"), tmp_path / "b").differing


def test_long_brown_hair_in_one_piece_is_not_taken_for_the_face(tmp_path, monkeypatch):
    curtain = ("Hair", "hair", "head", dolls.blob((0, -1, -1.2), (1.1, 2.2, 0.3)))
    listed = [*dolls.parts(hair=False), curtain]
    monkeypatch.setattr(dolls, "parts", lambda _: listed)
    colors = COLORS | {"hair": (150, 100, 70)}
    portrait = Portrait(Doll(colors=colors).load(tmp_path))
    image = portrait.draw(TINTED, BEHIND)
    assert portrait.at(image, *CHEEK) == tinted("skin", WARM)
    assert portrait.at(image, 0, -2) == tinted("hair", SHADOW, colors)


def test_a_look_can_say_what_a_part_is(tmp_path):
    portrait = Portrait(Doll(named=True).load(tmp_path))
    roles = {"Glove": "skin", "Hand": "none", "Eye": "brow"}
    look = wt.Look(TINTED, None, {name: TINTED.replace(role=role) for name, role in roles.items()})
    image = portrait.draw(look, BEHIND)
    assert portrait.at(image, *GLOVE) == tinted("cloth", WARM)
    assert portrait.at(image, *HAND) == tinted("skin", SHADOW)
    assert portrait.at(image, *EYE) == tinted("eye", SHADOW)
    plain = portrait.draw(wt.TwoBand(), sun(40))
    assert_alike(portrait.draw(wt.Anime(role="none")), plain, share=1)


@pytest.mark.parametrize("bearing", [-120, -75, 50, 90])
def test_the_edge_of_the_shade_lies_where_the_formula_puts_it(bearing):
    scene = shapes.scene_of(shapes.sphere(rings=48))
    scene.lights = [sun(bearing, 55)]
    image = wt.render(
        scene, LIT.replace(role="face"), shapes.front_camera(2), size=(96, 96), antialias=False
    )
    x, y = pixel_centres((96, 96), 2)
    inside = x**2 + y**2 < 0.95
    points = np.dstack([x, y, np.sqrt(np.abs(1 - x**2 - y**2))])
    # A sphere's area is even along each axis, so 94% of it lies within 0.94, and 95% below 0.9.
    depth, chin = 1.1 * 0.94, -np.sqrt(1 - (0.9 - 0.6 * 0.94) ** 2)
    place = (points - (0, (1 + chin) / 2, 0.9 - depth)) / (0.94, (1 - chin) / 2, depth)
    expected = oracle.face_light(place, bearing) > 0.1
    assert 0.1 < expected[inside].mean() < 0.95
    assert (expected == (image[..., 0] > 127))[inside].mean() > 0.985


@pytest.mark.parametrize("elevation", [10, 45, 75])
def test_a_face_has_one_shape_of_light_which_shrinks_smoothly_as_the_sun_goes_round(
    tmp_path, elevation
):
    portrait = Portrait(Doll(hair=False).load(tmp_path), side=120)
    x, y = pixel_centres((120, 120), 6)
    face, shares = x**2 + y**2 < 0.9, []
    for bearing in range(0, 181, 15):
        lit = portrait.draw(LIT, sun(bearing, elevation))[..., 0] > 127
        shares.append(lit[face].mean())
        assert len(patch_sizes(face & ~lit)) <= 1 + (bearing < 45)
        assert len(patch_sizes(face & lit)) <= 1 + (bearing > 135)
    assert shares[0] > 0.99
    assert shares[-1] < 0.2
    assert -0.2 < np.diff(shares).min() <= np.diff(shares).max() < 0.01


def test_its_own_normals_would_blotch_that_face(tmp_path):
    portrait = Portrait(Doll(hair=False).load(tmp_path), side=120)
    x, y = pixel_centres((120, 120), 6)
    images = (portrait.draw(LIT.replace(role="none"), sun(each, 45)) for each in (0, 30, 60))
    assert max(len(patch_sizes((x**2 + y**2 < 0.9) & (each[..., 0] < 127))) for each in images) > 2


@pytest.mark.parametrize(
    "turn", [shapes.rotation(130, "y"), shapes.rotation(50, "z") @ shapes.rotation(20, "x")]
)
def test_the_shading_turns_with_the_head(tmp_path, turn):
    doll, light = Doll().load(tmp_path), sun(60)
    turn = shapes.translation(3, -2, 1) @ turn
    turned = wt.Scene()
    turned.add(doll, turn)
    look = TINTED.replace(highlight_color="white", brows_through_hair=0.5)
    moved = Portrait(turned, to_world=turn).draw(look, wt.Sun(turn[:3, :3] @ light.direction))
    assert_alike(moved, Portrait(doll).draw(look, light), 2, 0.997)


def shadow_end(portrait, image, x=-0.1):
    """The height at which the shade under the fringe ends."""
    heights = np.arange(FRINGE_END - 0.02, -0.9, -0.01)
    return next(y for y in heights if portrait.at(image, x, y)[0] > 127)


def test_the_fringe_casts_a_crisp_shadow_as_long_as_asked(tmp_path):
    portrait = Portrait(Doll().load(tmp_path), side=360)
    for share in (0.08, 0.16):
        image = portrait.draw(LIT.replace(hair_shadow=share), sun(0, 60))
        # The face is two radii high.
        assert shadow_end(portrait, image) == pytest.approx(FRINGE_END - 2 * share, abs=0.05)
        assert set(np.unique(image[150:210, 165:180, 0])) == {0, 255}
    for look, light in ((LIT.replace(hair_shadow=0), sun(0, 60)), (LIT, sun(0, 60, shadows=False))):
        assert shadow_end(portrait, portrait.draw(look, light)) > FRINGE_END - 0.03


def test_that_shadow_is_in_the_layer_of_cast_shadows(portrait):
    portrait.scene.lights, size = [sun(0, 60)], (180, 180)
    shade, shadow = (
        wt.Renderer(size, layer=layer, antialias=False).render(
            portrait.scene, TINTED, portrait.camera
        )
        for layer in ("shade", "shadow")
    )
    assert portrait.at(shade, -0.1, 0.25).tolist() == [255, 255, 255]
    assert portrait.at(shadow, -0.1, 0.25) == pytest.approx(to_levels(WARM), abs=1)


def test_a_hat_that_is_added_casts_that_shadow_and_takes_it_along(tmp_path):
    scene = Doll(hair=False).load(tmp_path)
    brim = dolls.card(-0.6, 0.6, FRINGE_END, 0.87, 1.08)
    hat = wt.Mesh(CENTER - (0, 1.5, 0) + RADIUS * brim["positions"], brim["faces"])
    node, portrait = scene.add(hat, parent=scene.bones["head"]), Portrait(scene, side=360)
    look = LIT.replace(hair_shadow=0.1)
    assert shadow_end(portrait, portrait.draw(look, sun(0, 60))) == pytest.approx(0.1, abs=0.05)
    node.transform = shapes.translation(0, -0.1 * RADIUS, 0.05 * RADIUS)
    assert portrait.at(portrait.draw(look), -0.1, 0.05)[0] == 0
    node.casts_shadows = False
    assert portrait.at(portrait.draw(look), -0.1, 0.05)[0] == 255


@pytest.mark.parametrize(("share", "level"), [(1, 0), (0.5, 188), (0, 255)])
def test_a_roof_shades_a_face_as_much_as_its_material_allows(portrait, share, level):
    portrait.scene.add(wt.Mesh(**shapes.cube(0.3)), shapes.translation(0, 2.6, 1))
    image = portrait.draw(LIT.replace(receive_shadows=share), sun(0, 45))
    assert portrait.at(image, *CHEEK)[0] == pytest.approx(level, abs=1)


def test_eyes_and_brows_show_through_the_fringe_and_through_nothing_else(portrait):
    look = TINTED.replace(eyes_through_hair=0.25, brows_through_hair=0.5, shadow_tint="white")
    image, colors = (
        portrait.draw(look, sun(0)),
        {k: to_linear(np.divide(v, 255)) for k, v in COLORS.items()},
    )
    for place, name, share in (
        (BROW, "brow", 0.5),
        (HIDDEN_EYE, "eye", 0.25),
        ((0, 0.42), "eye", 0),
    ):
        expected = to_levels(share * colors[name] + (1 - share) * colors["hair"])
        assert portrait.at(image, *place) == pytest.approx(expected, abs=2)

    hand = wt.Mesh(**shapes.quad(0.07), colors="black")
    portrait.scene.add(hand, shapes.translation(0, 1.6, 1.15 * RADIUS))
    image = portrait.draw(look)
    assert [portrait.at(image, *each).max() for each in (BROW, HIDDEN_EYE)] == [0, 0]
    portrait.camera = wt.Camera.orthographic((0, 1.6, -1), CENTER, 0.6)
    assert_alike(
        portrait.draw(look),
        portrait.draw(look.replace(eyes_through_hair=0, brows_through_hair=0)),
        0,
        1,
    )


def test_the_highlight_is_a_band_across_the_hair(portrait):
    plain, shining = (
        portrait.draw(TINTED.replace(highlight_color=each), sun(0)) for each in ("#0000", "white")
    )
    x, y = pixel_centres((180, 180), 6)
    changed = (shining != plain).any(axis=-1)
    assert (shining[changed, :3] > plain[changed, :3]).all()
    assert np.ptp(x[changed]) > 0.8
    assert 0.5 < y[changed].min() < y[changed].max() < 0.9


def test_the_painted_shade_of_a_file_is_taken_where_it_is_darker(tmp_path):
    gltf = dolls.Figure(skin=False)
    shade = {"shadeMultiplyTexture": gltf.texture([[(255, 120, 255)]])}
    material = gltf.material(
        texture=gltf.texture([[(255, 255, 255)]]), extensions={"VRMC_materials_mtoon": shade}
    )
    gltf.node(mesh=gltf.mesh(**shapes.quad(9), material=material))
    portrait = Portrait(gltf.load(tmp_path))
    painted = (to_linear(120 / 255) + 0.03) / 1.03
    assert portrait.at(portrait.draw(TINTED, BEHIND), 0, 0) == pytest.approx(
        to_levels([0.25, painted, 0.5]), abs=1
    )
    image = portrait.draw(TINTED.replace(file_shade_map=False))
    assert portrait.at(image, 0, 0) == pytest.approx(to_levels(SHADOW), abs=1)


def test_every_control_of_a_character_changes_the_picture(portrait):
    busy = wt.Anime(highlight_color="white", deep_tint="gray", deep_threshold=0)
    portrait.scene.add(wt.Mesh(**shapes.sphere(0.04, 8)), shapes.translation(0, 1.35))
    before = portrait.draw(busy, sun(-60))
    for name, value in CHARACTER_CONTROLS.items():
        if name != "file_shade_map":
            assert (portrait.draw(busy.replace(**{name: value})) != before).any(), name


def test_each_of_a_crowd_is_shaded_as_it_is_alone(tmp_path):
    models = [
        Doll().load(tmp_path),
        Doll(hair=False, colors={"skin": (110, 70, 50)}).load(tmp_path),
    ]
    members = [
        (models[at % 2], shapes.translation(0.6 * at) @ shapes.rotation(25 * at - 50, "y"))
        for at in range(5)
    ]
    camera = wt.Camera.orthographic((1.2, 1.6, 2), (1.2, 1.6, 0), 0.4)
    look = TINTED.replace(brows_through_hair=0.5, highlight_color="white")

    def drawn(chosen):
        scene = wt.Scene([sun(40)])
        for model, transform in chosen:
            scene.add(model, transform)
        return wt.render(scene, look, camera, size=(750, 100), antialias=False)

    together = drawn(members)
    for at, member in enumerate(members):
        head = slice(150 * at + 45, 150 * at + 105)
        assert_alike(together[:, head], drawn([member])[:, head], 1, 0.995)


def test_a_frame_of_a_film_is_the_same_as_a_still(tmp_path):
    scene = Doll().walk().load(tmp_path, sun=(1, 1, 1))
    scene.lights = [sun(50)]
    camera = wt.Camera.perspective((0, 1.6, 2), (0, 1.6, 0), 15)
    shots = [wt.Shot(camera, "Move", time) for time in (0, 0.2, 0.4)]
    *_, last = wt.Renderer((96, 96)).frames(scene, "anime", shots)
    fresh = Doll().walk().load(tmp_path)
    fresh.lights = scene.lights
    assert np.array_equal(
        last, wt.render(fresh, "anime", camera, size=(96, 96), clip="Move", time=0.4)
    )


def test_a_head_that_is_hidden_or_scaled_to_nothing_still_draws(portrait):
    portrait.draw("anime", sun(30))
    portrait.scene.bones["head"].transform = shapes.scaling(0)
    assert portrait.draw("anime")[150, 156, 3] == 255
    for node in portrait.scene.nodes:
        node.visible = not node.mesh or len(node.mesh.faces) < 1000
    assert portrait.draw("anime")[150, 156, 3] == 255


def test_an_avatar_s_own_face_takes_no_shadow_from_its_head_but_does_from_a_roof(tmp_path):
    mtoon = {"VRMC_materials_mtoon": {"shadingShiftFactor": 2}}
    portrait = Portrait(Doll(fields={"extensions": mtoon}).as_vrm().load(tmp_path))
    x, y = pixel_centres((180, 180), 6)
    face = (np.hypot(x, y) < 0.9) & (y < -0.2)
    for bearing in (0, 70):
        image = portrait.draw(None, sun(bearing, 50))
        assert np.abs(image[face, :3] - np.array(COLORS["skin"])).max() <= 1
    portrait.scene.add(wt.Mesh(**shapes.cube(0.3)), shapes.translation(0, 2.6, 1))
    assert portrait.draw(None, sun(0, 45))[face, :3].max() == 0
