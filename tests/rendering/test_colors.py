"""Gamma, exact colours, alpha and smoothing."""

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.gltf import NEAREST, Gltf
from support.pixels import centre, colors_in, pixel_centres, to_levels

FLAT = wt.TwoBand(shadow_tint="white")
both_qualities = pytest.mark.parametrize("antialias", [False, True])


def drawn(scene, look=FLAT, size=(64, 64), height=2.5, **options):
    return wt.render(scene, look, shapes.front_camera(height), size=size, **options)


def layers(folder, *materials):
    """Quads from back to front; each material is a function of the file being built."""
    gltf = Gltf()
    for depth, material in reversed(list(enumerate(materials))):
        gltf.node(mesh=gltf.mesh(**shapes.quad(z=0.1 * depth), material=material(gltf)))
    return gltf.load(folder)


@both_qualities
def test_a_factor_is_linear_and_a_texel_is_srgb(tmp_path, antialias):
    factor = layers(tmp_path, lambda gltf: gltf.material((0.5, 0.5, 0.5, 1)))
    assert centre(drawn(factor, antialias=antialias)) == pytest.approx([188, 188, 188, 255], abs=1)
    texel = layers(tmp_path, lambda gltf: gltf.material(texture=gltf.texture([[(128,) * 3]])))
    assert centre(drawn(texel, antialias=antialias)) == [128, 128, 128, 255]


@both_qualities
@pytest.mark.parametrize(
    "material", [wt.TwoBand(), wt.Toon(rim_color="black", specular_color="black")]
)
def test_every_level_comes_back_exactly_in_full_light(material, antialias):
    scene = wt.Scene([wt.Sun((0, 0, 1))])
    for level in range(256):
        place = shapes.translation(level % 16 - 7.5, 7.5 - level // 16)
        scene.add(
            wt.Mesh(**shapes.quad(0.5), colors=f"#{level:02x}{level:02x}{255 - level:02x}"), place
        )
    image = drawn(scene, material, height=16, antialias=antialias)[2::4, 2::4].reshape(-1, 4)
    assert image.tolist() == [[level, level, 255 - level, 255] for level in range(256)]


@both_qualities
def test_both_chosen_colours_appear_under_the_default_sun(antialias):
    scene = wt.Scene()
    scene.add(wt.Mesh(**shapes.sphere()))
    for material, wanted in [
        (wt.TwoBand(shadow_tint="#9e85c7"), [(255, 255, 255, 255), (0x9E, 0x85, 0xC7, 255)]),
        (wt.TwoBand("#ff8040", shadow_tint="#60ff00"), [(255, 128, 64, 255), (0x60, 128, 0, 255)]),
    ]:
        image = drawn(scene, material, antialias=antialias)
        assert all((image == color).all(-1).sum() > 300 for color in wanted)


def test_a_white_ball_vanishes_over_white():
    image = drawn(shapes.scene_of(shapes.sphere())).astype(float)
    alpha = image[..., 3:] / 255
    assert ((alpha > 0) & (alpha < 1)).sum() > 50
    assert (image[..., :3] * alpha + 255 * (1 - alpha)).min() >= 254


def test_edge_pixels_have_the_surfaces_own_colour():
    image = drawn(shapes.scene_of(shapes.sphere(), colors="#3c78c8"))
    assert np.abs(image[image[..., 3] > 0, :3] - np.array([0x3C, 0x78, 0xC8])).max() <= 1


@both_qualities
@pytest.mark.parametrize(
    ("alpha", "seen"), [(0.6, (255, 0, 0)), (0.5, (255, 0, 0)), (0.4, (0, 0, 255))]
)
def test_a_cut_out_is_all_or_nothing(tmp_path, antialias, alpha, seen):
    scene = layers(
        tmp_path,
        lambda gltf: gltf.material((0, 0, 1, 1)),
        lambda gltf: gltf.material((1, 0, 0, alpha), alphaMode="MASK"),
    )
    assert colors_in(drawn(scene, height=1.5, antialias=antialias)) == {(*seen, 255)}


def test_an_opaque_material_ignores_its_alpha(tmp_path):
    assert centre(drawn(layers(tmp_path, lambda gltf: gltf.material((1, 0, 0, 0.2))))) == [
        255,
        0,
        0,
        255,
    ]


@both_qualities
def test_blended_layers_are_sorted_and_give_straight_alpha(tmp_path, antialias):
    blue, red = (
        lambda gltf, color=color: gltf.material(color, alphaMode="BLEND")
        for color in [(0, 0, 1, 0.5), (1, 0, 0, 0.5)]
    )
    expected = [*to_levels(np.array([0.5, 0, 0.25]) / 0.75), 0.75 * 255]
    assert centre(drawn(layers(tmp_path, blue, red), antialias=antialias)) == pytest.approx(
        expected, abs=1.5
    )


def test_blended_parts_of_one_mesh_are_sorted_too(tmp_path):
    gltf = Gltf()
    near, far = (
        gltf.primitive(**shapes.quad(z=z), material=gltf.material(color, alphaMode="BLEND"))
        for z, color in [(1, (1, 0, 0, 0.8)), (0, (0, 0, 1, 0.8))]
    )
    gltf.node(mesh=gltf.add("meshes", primitives=[near, far]))
    red, _, blue, _ = centre(drawn(gltf.load(tmp_path)))
    assert red > blue


def test_solid_texels_of_a_blended_mesh_hide_its_far_side(tmp_path):
    near, far = shapes.quad(z=1), shapes.quad(z=0)
    gltf = Gltf()
    gltf.node(
        mesh=gltf.mesh(
            positions=np.concatenate([near["positions"], far["positions"]]),
            faces=np.concatenate([near["faces"], far["faces"] + 4]),
            attributes={"COLOR_0": gltf.accessor([(1, 0, 0)] * 4 + [(0, 0, 1)] * 4)},
            material=gltf.material(alphaMode="BLEND"),
        )
    )
    assert centre(drawn(gltf.load(tmp_path))) == [255, 0, 0, 255]


def test_the_base_colours_alpha_shows_through():
    assert centre(
        drawn(shapes.scene_of(shapes.quad()), wt.TwoBand((1, 0, 0, 0.4)))
    ) == pytest.approx([255, 0, 0, 102], abs=1)


@both_qualities
@pytest.mark.parametrize(
    ("background", "corner"),
    [(None, (0, 0, 0, 0)), ("#204060", (32, 64, 96, 255)), ("#ff804080", (255, 128, 64, 128))],
)
def test_backgrounds(background, corner, antialias):
    image = drawn(shapes.scene_of(shapes.sphere()), background=background, antialias=antialias)
    assert image[0, 0].tolist() == pytest.approx(corner, abs=0 if corner[3] != 128 else 1)


@both_qualities
@pytest.mark.parametrize(
    "material",
    [
        wt.Toon(rim_color="black", specular_color="black"),
        wt.TwoBand(shadow_tint="black", threshold=0.5, softness=0),
    ],
)
@pytest.mark.parametrize("tilt", [0, 17, 41])
def test_a_face_on_a_threshold_has_one_tone(material, antialias, tilt):
    turn = shapes.rotation(tilt, "x") @ shapes.rotation(tilt, "y")
    scene = shapes.scene_of(shapes.quad(9), turn[:3, :3] @ (0.75**0.5, 0, 0.5), turn)
    camera = wt.Camera.perspective((0.3, 0.2, 5), (0, 0, 0))
    assert (
        len(colors_in(wt.render(scene, material, camera, size=(128, 128), antialias=antialias)))
        == 1
    )


@pytest.mark.parametrize(
    "material", [wt.TwoBand("tan", softness=0), wt.Toon("sienna"), wt.Toon("sienna", band_count=0)]
)
def test_band_edges_approach_a_supersampled_picture(material):
    scene = shapes.scene_of(shapes.sphere(), (-0.4, 0.8, 0.45))
    large = drawn(scene, material, (768, 768), antialias=False) / 255
    ideal = (large[..., :3] ** 2.2).reshape(96, 8, 96, 8, 3).mean(axis=(1, 3)) ** (1 / 2.2) * 255
    inside = large[..., 3].reshape(96, 8, 96, 8).min(axis=(1, 3)) == 1
    hard, smooth = (
        np.square(drawn(scene, material, (96, 96), antialias=each)[..., :3] - ideal)[inside].mean()
        for each in (False, True)
    )
    assert smooth < hard / 3


def test_a_cut_outs_edge_is_smoothed(tmp_path):
    ramp = np.full((1, 2, 4), 255)
    ramp[0, 0, 3] = 0
    scene = layers(
        tmp_path,
        lambda gltf: gltf.material(texture=gltf.texture(ramp, wrapS=33071), alphaMode="MASK"),
    )
    scene.nodes[0].transform = shapes.rotation(10, "z")
    alpha = drawn(scene, height=1)[..., 3] / 255
    x, y = pixel_centres(alpha.shape, len(alpha))
    exact = np.clip(0.5 + x * np.cos(np.radians(10)) + y * np.sin(np.radians(10)), 0, 1)
    edge = (exact > 0) & (exact < 1)
    assert np.abs(alpha - exact)[edge].mean() < 1 / 16  # The mean error of four samples.
    assert (alpha[~edge] == exact[~edge]).mean() > 0.99


def test_distant_textures_average_in_linear_light(tmp_path):
    checker = 255 * (np.add.outer(np.arange(512), np.arange(512)) % 2)
    smooth = layers(tmp_path, lambda gltf: gltf.material(texture=gltf.texture(checker)))
    assert np.abs(drawn(smooth, height=1.9)[..., 0] - 187.5).max() <= 1.5
    sharp = layers(tmp_path, lambda gltf: gltf.material(texture=gltf.texture(checker, **NEAREST)))
    assert set(np.unique(drawn(sharp, height=1.9, antialias=False)[..., 0])) == {0, 255}


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize("background", ["#20304010", "#8a6f5b80", "#8a6f5b"])
def test_a_background_is_one_colour_near_the_model_and_far_from_it(background, antialias):
    scene, camera = shapes.scene_of(shapes.quad(0.1)), shapes.front_camera(4)
    image = wt.render(
        scene, None, camera, size=(64, 64), antialias=antialias, background=background
    )
    assert len(np.unique(image[:28].reshape(-1, 4), axis=0)) == 1
