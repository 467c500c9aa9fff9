"""The line is compared with the exact set of pixels within its width of the silhouette."""

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.gltf import NEAREST, Gltf
from support.pixels import assert_alike, colors_in, distance_outside, ink_of, pixel_centres

FLAT = wt.TwoBand(shadow_tint="white")
SIZE = (200, 200)


def lined(scene, camera=None, size=SIZE, antialias=False, **outline):
    look = wt.Look(FLAT, wt.Outline(**{"width": 4} | outline))
    return wt.render(scene, look, camera or shapes.front_camera(4), size=size, antialias=antialias)


def convex_hull(points):
    edges = [
        a
        for a in points
        if any(
            (a != b).any()
            and ((b - a)[0] * (points - a)[:, 1] - (b - a)[1] * (points - a)[:, 0] >= -1e-9).all()
            for b in points
        )
    ]
    corners = np.unique(np.round(edges, 9), axis=0)
    return corners[np.argsort(np.arctan2(corners[:, 1], corners[:, 0]))]


def assert_even_ring(image, points, width):
    away = distance_outside(convex_hull(points[:, :2]), *pixel_centres(SIZE, 4)) * SIZE[1] / 4
    ink = ink_of(image)
    assert ink[(away > 0.02) & (away < width - 0.25)].all()
    assert not ink[(away < -0.1) | (away > width + 0.05)].any()


CORNER_ON = shapes.rotation(35.264, "x") @ shapes.rotation(45, "y")


@pytest.mark.parametrize(
    "turn",
    [
        CORNER_ON,
        np.eye(4),
        shapes.rotation(30, "y"),
        shapes.rotation(20, "x") @ shapes.rotation(70, "y"),
    ],
)
@pytest.mark.parametrize("width", [4, 12])
def test_a_hard_edged_cube_gets_one_closed_even_ring(turn, width):
    cube = shapes.cube(0.913)
    image = lined(shapes.scene_of(cube, transform=turn), width=width)
    assert_even_ring(image, cube["positions"] @ turn[:3, :3].T, width)


@pytest.mark.parametrize("turn", [0, 50, 80, 180, 230])
def test_a_single_quad_gets_a_line_round_its_border(turn):
    matrix = shapes.rotation(10, "z") @ shapes.rotation(turn, "y")
    image = lined(shapes.scene_of(shapes.quad(), transform=matrix))
    assert_even_ring(image, shapes.quad()["positions"] @ matrix[:3, :3].T, 4)


def test_a_cape_is_enclosed_by_its_line():
    ball = shapes.sphere(1.5, 24)
    middles = ball["positions"][ball["faces"]].mean(axis=1)
    cape = ball | {"faces": ball["faces"][(middles[:, 2] < 0.3) & (np.abs(middles[:, 1]) < 1)]}
    for yaw in (0, 60, 120):
        image = lined(shapes.scene_of(cape, transform=shapes.rotation(yaw, "y")), width=2)
        cloth, empty = (image[..., 3] > 0) & ~ink_of(image), image[..., 3] == 0
        assert cloth.sum() > 3000
        for shift, axis in [(1, 0), (-1, 0), (1, 1), (-1, 1)]:
            assert not (cloth & np.roll(empty, shift, axis)).any()


def test_the_culled_back_of_a_face_has_no_line():
    scene = shapes.scene_of(shapes.quad(), transform=shapes.rotation(180, "y"), double_sided=False)
    assert not lined(scene).any()


def ring_width(image):
    """From the areas of a disc with and without its ring."""
    covered = image[..., 3] / 255
    surface = covered * (image[..., 0] / 255) ** 2.2
    return np.sqrt(covered.sum() / np.pi) - np.sqrt(surface.sum() / np.pi)


@pytest.mark.parametrize("fov", [15, 90])
@pytest.mark.parametrize("size", [(200, 200), (400, 200)])
@pytest.mark.parametrize("scale", [0.01, 100])
def test_width_in_pixels_ignores_the_view(fov, size, scale):
    scene = shapes.scene_of(shapes.sphere(), transform=shapes.scaling(scale))
    camera = wt.Camera.perspective(
        (0, 0, scale * 1.5 / np.sin(np.radians(fov) / 2)), (0, 0, 0), fov
    )
    assert ring_width(lined(scene, camera, size, antialias=True)) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(("height", "pixels"), [(4, 5), (8, 2.5)])
def test_width_in_world_units_follows_the_view(height, pixels):
    image = lined(
        shapes.scene_of(shapes.sphere()),
        shapes.front_camera(height),
        antialias=True,
        width=0.1,
        units="world",
    )
    assert ring_width(image) == pytest.approx(pixels, abs=0.1)


@pytest.mark.parametrize("shape", [shapes.sphere(), shapes.quad(0.9)], ids=["ball", "quad"])
def test_a_thin_line_keeps_its_ink_as_it_moves(shape):
    totals = []
    for step in range(10):
        scene = shapes.scene_of(shape, transform=shapes.translation(0.002 * step, 0.001 * step))
        covered = [
            lined(scene, antialias=True, width=width)[..., 3].sum() / 255 for width in (0.5, 0)
        ]
        totals.append(covered[0] - covered[1])
    perimeter = 100 * np.pi if len(shape["faces"]) > 2 else 360
    assert totals == pytest.approx([0.5 * perimeter] * 10, rel=0.05)


@pytest.mark.parametrize("inner", [shapes.sphere(0.99), shapes.cube(0.57), shapes.quad(0.7)])
def test_a_shell_just_inside_another_leaves_no_blot(inner):
    scene = shapes.scene_of(shapes.sphere())
    alone = lined(scene, width=8)
    scene.add(wt.Mesh(**inner), shapes.rotation(20, "y"))
    changed = (lined(scene, width=8) != alone).any(axis=-1)
    assert not changed[np.abs(np.hypot(*pixel_centres(SIZE, 4)) - 1) > 0.02].any()


def test_a_part_nearer_than_the_line_is_wide_leaves_no_blot_and_a_farther_one_is_lined():
    for gap, lines in ((0.05, False), (0.5, True)):
        scene = shapes.scene_of(shapes.quad(1.5))
        scene.add(wt.Mesh(**shapes.quad(0.5, z=gap)))
        assert ink_of(lined(scene))[40:160, 40:160].any() == lines


def test_the_fox_has_lines_and_no_blots(corpus):
    scene = wt.load(corpus / "characters/Fox.glb")
    look = wt.Look(FLAT, wt.Outline(3, "#0000ff"))
    for yaw in range(0, 360, 45):
        ink = wt.render(scene, look, wt.Camera.fit(scene, yaw), size=(600, 600), antialias=False)
        ink = (ink == (0, 0, 255, 255)).all(-1)
        assert ink.sum() > 1500
        assert not np.lib.stride_tricks.sliding_window_view(ink, (9, 9)).all(axis=(2, 3)).any()


@pytest.mark.parametrize("double_sided", [False, True])
def test_holes_in_a_cut_out_show_background(tmp_path, double_sided):
    checker = np.full((8, 16, 4), 255)
    checker[..., 3] = 255 * (np.add.outer(np.arange(8), np.arange(16)) % 2)
    gltf = Gltf()
    material = gltf.material(
        texture=gltf.texture(checker, **NEAREST), alphaMode="MASK", doubleSided=double_sided
    )
    gltf.node(mesh=gltf.mesh(**shapes.sphere(1.5), material=material))
    scene = gltf.load(tmp_path)
    scene.nodes[0].transform = shapes.rotation(11, "y")
    image, bare = lined(scene), lined(scene, width=0)
    inside = np.hypot(*pixel_centres(SIZE, 4)) < 1.49
    assert (bare[inside, 3] == 0).mean() > 0.1
    assert (image[inside] == bare[inside]).all()
    assert ink_of(image).sum() > 500


@pytest.mark.parametrize("double_sided", [False, True])
def test_a_mirrored_node_is_the_mirror_image(double_sided):
    tilt = shapes.translation(0.4, 0.2) @ shapes.rotation(25, "x") @ shapes.rotation(30, "y")
    images = []
    for sign in (1, -1):
        mirror = shapes.scaling(sign, 1, 1)
        scene = shapes.scene_of(
            shapes.cube(0.7), (sign, 1, 0.3), mirror @ tilt, double_sided=double_sided
        )
        scene.add(
            wt.Mesh(**shapes.sphere(0.6), double_sided=double_sided),
            mirror @ shapes.translation(-1, -1, 1),
        )
        scene.add(
            wt.Mesh(**shapes.quad(0.4), double_sided=double_sided),
            mirror @ shapes.translation(-1.313, 1.2),
        )
        look = wt.Look(wt.Toon(base_color="tomato"), wt.Outline(3))
        images.append(wt.render(scene, look, shapes.front_camera(4), size=SIZE, antialias=False))
    assert len(colors_in(images[0])) > 4
    assert_alike(images[0], images[1][:, ::-1])


def test_ink_is_a_fixed_colour_or_the_surface_darkened():
    scene = shapes.scene_of(shapes.sphere(), colors=wt.Color.linear(1, 0, 0))
    assert colors_in(lined(scene, color="#123456")) == {
        (0, 0, 0, 0),
        (255, 0, 0, 255),
        (18, 52, 86, 255),
    }
    darkened = lined(scene, surface_mix=1, darken=0.75)[100, 48].tolist()
    assert darkened == pytest.approx([137, 0, 0, 255], abs=1)


def test_creases_are_inked_only_on_request_and_only_where_hard():
    cube = shapes.scene_of(shapes.cube(), transform=shapes.rotation(45, "y"))
    assert ink_of(lined(cube, crease_width=1))[100, 50:150].sum() == 4
    assert not ink_of(lined(cube, crease_width=1, crease_angle=100))[100, 50:150].any()
    ball = shapes.scene_of(shapes.sphere(1.5, rings=4))
    assert not ink_of(lined(ball, crease_width=1, crease_angle=10))[60:140, 60:140].any()


def test_an_edge_that_passes_behind_the_camera_keeps_its_width():
    road = shapes.translation(0, -1) @ shapes.rotation(-90, "x") @ shapes.scaling(1, 50, 1)
    image = lined(
        shapes.scene_of(shapes.quad(), (0, 1, 0), road),
        wt.Camera.perspective((0, 0, 0), (0, 0, -1), 90),
    )
    # The kerbs run at 45 degrees, so a row crosses 4 * sqrt(2) pixels of each.
    assert ink_of(image)[120:180].sum(axis=1) == pytest.approx(np.full(60, 11.3), abs=1.4)


def test_width_can_be_a_share_of_the_image_or_be_painted():
    ball = shapes.sphere()
    assert ring_width(
        lined(shapes.scene_of(ball), antialias=True, width=0.02, units="screen")
    ) == pytest.approx(4, abs=0.1)
    half = np.uint8([[(0, 128, 0)]])
    assert ring_width(
        lined(shapes.scene_of(ball), antialias=True, width_map=half)
    ) == pytest.approx(2, abs=0.1)
    no_blue = shapes.scene_of(ball, colors=np.tile((1.0, 1, 0), (len(ball["uvs"]), 1)))
    assert not ink_of(lined(no_blue, width_channel="blue")).any()
    assert ink_of(lined(no_blue, width_channel="red")).any()
