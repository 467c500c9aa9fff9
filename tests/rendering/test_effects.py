"""Interior lines, occlusion, thickness, bloom and tiles."""

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import assert_alike, centre, ink_of, pixel_centres, to_linear
from wgtoon.looks.file import preset_names
from wgtoon.renderer import tiles

FLAT = wt.TwoBand(shadow_tint="white")
NO_LINES = wt.Lines(2, depth=0, crease_angle=180, materials=False, objects=False)
SIZE = (128, 128)


def drawn(scene, look, height=2, **options):
    return wt.render(scene, look, shapes.front_camera(height), size=SIZE, **options)


def halves(folder, z=0.0, same_node=True, same_material=True):
    """Two quads that meet down the middle of the picture."""
    gltf = Gltf()
    materials = [gltf.material(name="A"), gltf.material(name="A" if same_material else "B")]
    pieces = [
        gltf.primitive(
            **shapes.quad(3) | {"positions": shapes.quad(3)["positions"] + offset},
            material=material,
        )
        for offset, material in zip([(-3, 0, 0), (3, 0, z)], materials, strict=True)
    ]
    for primitives in [pieces] if same_node else [pieces[:1], pieces[1:]]:
        gltf.node(mesh=gltf.add("meshes", primitives=primitives))
    return gltf.load(folder)


@pytest.mark.parametrize(
    ("border", "switch"),
    [
        ({"z": 0.5}, {"depth": 6}),
        ({"same_node": False}, {"objects": True}),
        ({"same_material": False}, {"materials": True}),
        (None, {"crease_angle": 60}),
    ],
)
def test_each_kind_of_border_is_inked_only_when_asked(tmp_path, border, switch):
    scene = (
        halves(tmp_path, **border)
        if border
        else shapes.scene_of(shapes.cube(2), transform=shapes.rotation(45, "y"))
    )
    assert not ink_of(drawn(scene, wt.Look(FLAT, lines=NO_LINES))).any()
    ink = ink_of(drawn(scene, wt.Look(FLAT, lines=NO_LINES.replace(**switch))))
    assert np.flatnonzero(ink.all(axis=0)).tolist() == [63, 64]
    assert ink.sum() == 2 * 128


@pytest.mark.parametrize(("width", "pixels"), [(1, 2), (3, 2), (4, 4), (7, 6), (15, 14)])
def test_hard_lines_are_as_wide_across_as_down(width, pixels):
    """A border lies between pixels, so those within half the width of it come in pairs."""
    look = wt.Look(wt.TwoBand("white"), lines=wt.Lines(width=width, silhouette=True))
    scene, camera = shapes.scene_of(shapes.quad()), shapes.front_camera(4)
    image = wt.render(scene, look, camera, size=SIZE, antialias=False, background="white")
    is_ink = image[..., 0] == 0
    assert is_ink[64, :64].sum() == is_ink[:64, 64].sum() == pixels


def test_a_smooth_or_steep_surface_has_no_lines():
    assert not ink_of(
        drawn(shapes.scene_of(shapes.sphere(0.9)), wt.Look(FLAT, lines=wt.Lines()))
    ).any()
    slope = shapes.scene_of(shapes.quad(), transform=shapes.rotation(86, "y"))
    assert not ink_of(drawn(slope, wt.Look(FLAT, lines=wt.Lines()))).any()


@pytest.mark.parametrize("turn", [0, 10, 30, 45, 77])
@pytest.mark.parametrize("width", [1, 3])
def test_lines_are_smooth_and_as_wide_at_any_angle(tmp_path, turn, width):
    scene = halves(tmp_path, same_node=False)
    scene.nodes[0].transform = shapes.rotation(turn, "z")
    ink = 1 - to_linear(drawn(scene, wt.Look(FLAT, lines=wt.Lines(width)))[..., 0] / 255)
    middle = np.hypot(*pixel_centres(SIZE, 128)) < 50
    assert ink[middle].sum() / 100 == pytest.approx(width, abs=0.3)
    assert turn in (0, 45) or len(np.unique(ink)) > 3


@pytest.fixture(scope="module")
def gauge(tmp_path_factory):
    """Shows occlusion in red and thickness in green."""
    path = tmp_path_factory.mktemp("shader") / "gauge.wgsl"
    path.write_text(
        "fn shade(s: Surface) -> vec3f { return vec3f(s.occlusion.value, s.thickness, 0.0); }"
    )

    class Gauge(wt.Material):
        shader = path
        occlusion_distance: float = wt.param(default=0.15)

    return Gauge


def corner(scale=1.0):
    """Two walls that meet at a right angle down the middle, opening towards the camera."""
    scene = wt.Scene()
    for side in (-1, 1):
        place = shapes.rotation(-45 * side, "y") @ shapes.translation(side * 1.5)
        scene.add(wt.Mesh(**shapes.quad(1.5)), shapes.scaling(scale) @ place)
    return scene


def test_occlusion_gathers_in_a_corner_within_its_distance(gauge):
    near, far = (
        to_linear(drawn(corner(), gauge(occlusion_distance=each))[64, :, 0] / 255)
        for each in (0.05, 0.2)
    )
    # Right in the corner, half of the sky is hidden.
    assert 0.2 < near[62] < 0.55
    assert near[:40].max() == 0 < far[40]
    assert not drawn(shapes.scene_of(shapes.sphere(0.9)), gauge())[..., 0].any()


def test_occlusion_is_steady_and_ignores_scale(gauge):
    first = drawn(corner(), gauge())
    assert (drawn(corner(), gauge()) == first).all()
    assert_alike(
        wt.render(corner(100), gauge(), shapes.front_camera(200, 500), size=SIZE),
        first,
        levels=3,
        share=0.99,
    )
    moved = wt.render(
        corner(), gauge(), wt.Camera.orthographic((0, 0.0213, 5), (0, 0.0213, 0), 2), size=SIZE
    )
    assert np.abs(to_linear(moved / 255) - to_linear(first / 255))[32:96].max() < 0.03


def test_a_vast_floor_does_not_change_the_models_size(gauge):
    scene = corner()
    alone = drawn(scene, gauge())
    scene.add(wt.Mesh(**shapes.quad(300, z=-50)))
    assert_alike(drawn(scene, gauge())[32:96, 32:96], alone[32:96, 32:96])


def test_nothing_glows_through_in_the_dark():
    scene = shapes.scene_of(shapes.quad())
    scene.lights = []
    assert centre(drawn(scene, wt.Layered(show="subsurface"))) == [0, 0, 0, 255]


def test_thickness_is_the_way_through_the_mesh(gauge):
    thickness = to_linear(drawn(shapes.scene_of(shapes.sphere(0.9)), gauge())[..., 1] / 255)
    radius = np.hypot(*pixel_centres(SIZE, 2)) / 0.9
    assert np.abs(thickness - np.sqrt(np.abs(1 - radius**2)))[radius < 0.9].max() < 0.02


def lamp_and_ball(strength):
    scene = shapes.scene_of(
        shapes.sphere(0.3), transform=shapes.translation(0.6, 0.6), colors="teal"
    )
    scene.add(
        wt.Mesh(**shapes.sphere(0.08)),
        shapes.translation(-0.6, -0.6),
        wt.Ramp(emission_color="red", emission_strength=strength),
    )
    return scene


@pytest.mark.parametrize("background", [None, "#203040"])
def test_emission_above_one_glows_and_the_rest_stays_exact(background):
    plain, glowing = (
        drawn(lamp_and_ball(6), wt.Look(wt.Toon(), bloom=each), background=background)
        for each in (None, wt.Bloom())
    )
    x, y = pixel_centres(SIZE, 2)
    away = np.hypot(x + 0.6, y + 0.6)
    halo = (away > 0.1) & (away < 0.13)
    assert (glowing[halo, 0] > plain[halo, 0] + 30).all()
    assert (glowing[halo, 3] > 0).all()
    solid = (away > 0.9) & ((plain[..., 3] == 0) | (plain[..., 3] == 255))
    assert (glowing[solid] == plain[solid]).all()


def test_highlights_and_weak_emission_do_not_glow():
    bright = wt.Toon(specular_color=wt.Color.linear(50, 50, 50), glossiness=4)
    plain, bloomed = (
        drawn(lamp_and_ball(0.9), wt.Look(bright, bloom=each), antialias=False)
        for each in (None, wt.Bloom())
    )
    assert (plain == bloomed).all()


def test_a_files_emission_shows_under_any_look_and_unlit_is_not_shaded(tmp_path):
    for fields, pixel in [
        ({"emissiveFactor": [0, 1, 0]}, [0, 255, 0, 255]),
        ({"extensions": {"KHR_materials_unlit": {}}}, [255, 0, 0, 255]),
    ]:
        gltf = Gltf()
        gltf.node(mesh=gltf.mesh(**shapes.quad(), material=gltf.material((1, 0, 0, 1), **fields)))
        assert (
            centre(drawn(gltf.load(tmp_path, (0, 0, -1)), wt.TwoBand(shadow_tint="black"))) == pixel
        )


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("preset", ["comic", "painterly"])
def test_tiles_leave_no_seams(monkeypatch, preset, orthographic):
    scene, look = wt.demo_scene(), wt.Look.load(preset)
    scene.find("Staff")[0].look = wt.Ramp(emission_strength=4)
    camera = wt.Camera.fit(scene, orthographic=orthographic)
    whole = wt.Renderer((151, 203)).render(scene, look, camera)
    monkeypatch.setattr(tiles, "_LONGEST_TILE", 100)
    assert_alike(wt.Renderer((151, 203)).render(scene, look, camera), whole, levels=3, share=0.997)


def test_an_image_wider_than_any_texture():
    camera = wt.Camera.orthographic((0, 0, 5), (0, 0, 0), 2)
    row = wt.render(shapes.scene_of(shapes.quad(9000)), FLAT, camera, size=(20_000, 2))[0, :, 3]
    assert np.flatnonzero(row == 255).tolist() == list(range(1000, 19_000))


def test_the_presets_all_differ_and_the_gallery_holds_them(cli, tmp_path):
    scene, names = wt.demo_scene(), preset_names()
    cli("looks", "-o", tmp_path / "gallery.png", "--size", "88", "--background", "white")
    gallery = np.asarray(Image.open(tmp_path / "gallery.png"))
    cells = gallery.reshape(3, 88 + 14, 4, 88, 4).swapaxes(1, 2).reshape(12, 102, 88, 4)
    assert (cells[1, :88] == wt.render(scene, names[1], size=(88, 88), background="white")).all()
    assert (
        len({each[:88].tobytes() for each in cells})
        == len({each[88:].tobytes() for each in cells})
        == len(names)
    )
    assert all(name in cli("looks").out for name in names)
