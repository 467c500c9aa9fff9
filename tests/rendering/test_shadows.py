"""Lamps, cast shadows and the ground."""

import numpy as np
import pytest
import wgpu.backends.wgpu_native as native

import wgsl.models
import wgtoon as wt
from support import oracle, rigs, shapes
from support.gltf import NEAREST, Gltf
from support.pixels import assert_alike, centre, colors_in, pixel_centres, to_levels
from wgtoon.renderer.gpu.native import Attachments

DARK = wt.TwoBand(shadow_tint="black", softness=0)
SIZE = (200, 200)


def drawn(scene, look=DARK, height=4, antialias=False, distance=9):
    return wt.render(
        scene, look, shapes.front_camera(height, distance), size=SIZE, antialias=antialias
    )


def ball_before_wall(light, scale=1.0, wall=2.0):
    """The ball is off to the left, where only its shadow reaches the picture."""
    scene = wt.Scene([light])
    scene.add(wt.Mesh(**shapes.quad(wall)), shapes.scaling(scale))
    scene.add(wt.Mesh(**shapes.sphere(0.7)), shapes.scaling(scale) @ shapes.translation(-3, 0, 3))
    return scene


def miss_distance(to_light):
    """How far each wall pixel's ray to the light passes from the ball's surface."""
    x, y = pixel_centres(SIZE, 4)
    points = np.stack([x, y, 0 * x], -1)
    return (
        np.linalg.norm(np.cross((-3, 0, 3) - points, oracle.unit(to_light(points))), axis=-1) - 0.7
    )


@pytest.mark.parametrize(("scale", "wall"), [(1, 2), (1e-3, 2), (1e3, 2), (1, 500)])
def test_a_suns_shadow_is_where_geometry_says_at_any_scale(scale, wall):
    image = drawn(
        ball_before_wall(wt.Sun((-1, 0, 1)), scale, wall), height=4 * scale, distance=9 * scale
    )
    miss = miss_distance(lambda points: 0 * points + (-1, 0, 1))
    assert (image[miss < -0.02, 0] == 0).all()
    assert (image[miss > 0.02, 0] == 255).all()


@pytest.mark.parametrize("position", [(-12, 1, 12), (-4.2, 0.2, 4.2)], ids=["far", "near"])
@pytest.mark.parametrize("is_spot", [False, True])
def test_a_lamps_shadow_spreads_from_it(position, is_spot):
    light = (
        wt.SpotLight(position, position, intensity=1e4, outer_angle=60)
        if is_spot
        else wt.PointLight(position, intensity=1e4)
    )
    image, miss = drawn(ball_before_wall(light)), miss_distance(lambda points: position - points)
    assert (miss < -0.03).any()
    assert (miss > 0.03).any()
    assert (image[miss < -0.03, 0] == 0).all()
    assert (image[miss > 0.03, 0] == 255).all()


def test_a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range():
    scene = shapes.scene_of(shapes.quad(2))
    squared = np.hypot(*pixel_centres(SIZE, 4)) ** 2 + 1
    for reach, window in ((None, 1), (2, np.maximum(1 - squared**2 / 16, 0))):
        scene.lights = [wt.PointLight((0, 0, 1), intensity=0.9, range=reach)]
        assert np.abs(drawn(scene)[..., 0] - to_levels(0.9 * window / squared)).max() <= 1


def test_a_spot_light_fills_its_cone_and_its_direction_points_at_it():
    scene = shapes.scene_of(shapes.quad(2))
    scene.lights = [
        wt.SpotLight((0, 0, 1), (0, 0, 1), intensity=99, inner_angle=30, outer_angle=45)
    ]
    image, radius = drawn(scene)[..., 0], np.hypot(*pixel_centres(SIZE, 4))
    assert (image[radius < 0.57] == 255).all()
    assert (image[radius > 1] == 0).all()


def test_a_dim_sun_is_the_key_light_before_a_bright_lamp():
    scene = shapes.scene_of(shapes.quad(2))
    scene.lights = [wt.PointLight((0, 0, -1), "red", 50, shadows=False), wt.Sun((0, 0, -1), "blue")]
    assert centre(drawn(scene, wt.TwoBand(shadow_tint="white"))) == [0, 0, 255, 255]


@pytest.mark.parametrize("name", sorted(set(wgsl.models.__all__) - {"Layered"}))
def test_a_cast_shadow_is_exactly_the_shade_colour(name):
    material = getattr(wt, name)("tan")
    shadowed = drawn(ball_before_wall(wt.Sun((-1, 0, 1))), material)[90:110, 90:110]
    assert (
        shadowed
        == drawn(ball_before_wall(wt.Sun((0, 0, -1), shadows=False)), material)[90:110, 90:110]
    ).all()


def test_a_shadows_edge_is_one_smooth_pixel():
    image = drawn(ball_before_wall(wt.Sun((-1, 0, 1))), antialias=True)[..., 0]
    perimeter = 265
    assert 0.5 * perimeter < ((image > 0) & (image < 255)).sum() < 1.5 * perimeter


@pytest.mark.parametrize("rings", [6, 12, 96])
@pytest.mark.parametrize(
    "material", [wt.TwoBand(), wt.TwoBand(threshold=-0.4), wt.Toon(band_count=0), wt.MToon()]
)
@pytest.mark.parametrize("sun", [(1, 0, 0), (-0.4, 0.8, 0.45)])
def test_a_lone_ball_looks_the_same_with_and_without_shadows(rings, material, sun):
    scene = shapes.scene_of(shapes.sphere(1.8, rings), sun, shapes.rotation(17, "z"))
    without = drawn(scene, material)
    scene.lights = [wt.Sun(sun)]
    assert_alike(drawn(scene, material), without, levels=0, share=0.9995)


@pytest.mark.parametrize("tilt", [0, 45, 80])
def test_a_wall_does_not_shadow_itself(tilt):
    scene = shapes.scene_of(shapes.quad(9))
    scene.lights = [wt.Sun(shapes.rotation(tilt, "y")[:3, 2])]
    assert colors_in(drawn(scene)) == {(255, 255, 255, 255)}


def test_light_passes_through_a_cut_outs_holes(tmp_path):
    gltf = Gltf()
    stencil = gltf.texture([[(255, 255, 255, 255), (255, 255, 255, 0)]], **NEAREST)
    gltf.node(
        mesh=gltf.mesh(**shapes.quad(), material=gltf.material(texture=stencil, alphaMode="MASK")),
        translation=[-4, 0, 4],
    )
    gltf.node(mesh=gltf.mesh(**shapes.quad(2), material=gltf.material()))
    scene = gltf.load(tmp_path)
    scene.lights = [wt.Sun((-1, 0, 1))]
    assert drawn(scene)[100, [25, 75, 125], 0].tolist() == [255, 0, 255]


@pytest.mark.parametrize(
    ("rig", "shaded_only_at_start", "shaded_only_at_end"),
    [(rigs.bar, [(0, 0.7)], [(-0.8, 0)]), (rigs.growing_cube, [], [(0, 0.8), (0, -0.8)])],
)
def test_shadows_follow_skins_and_morphs(tmp_path, rig, shaded_only_at_start, shaded_only_at_end):
    scene = shapes.scene_of(shapes.quad(2))
    scene.add(rig().load(tmp_path), shapes.translation(-4, 0, 4))
    scene.lights = [wt.Sun((-1, 0, 1))]
    shots = [wt.Shot(shapes.front_camera(4, 9), "Move", time) for time in (0, 1)]
    start, end = wt.Renderer(SIZE).frames(scene, DARK, shots)
    for places, levels in ((shaded_only_at_start, [0, 255]), (shaded_only_at_end, [255, 0])):
        for x, y in places:
            assert [
                image[round(100 - 50 * y), round(100 + 50 * x), 0] for image in (start, end)
            ] == levels


def test_a_still_scenes_shadow_map_is_drawn_once(monkeypatch):
    scene, depth_passes = wt.demo_scene(), []
    begin = Attachments.begin

    def spy(self, encoder):
        depth_passes.append(self.label == "shadows")
        return begin(self, encoder)

    monkeypatch.setattr(Attachments, "begin", spy)
    list(
        wt.Renderer((32, 32)).frames(
            scene, None, [wt.Camera.fit(scene, yaw) for yaw in range(0, 360, 40)]
        )
    )
    assert sum(depth_passes) == 1


def test_the_ground_shows_only_the_shadow_on_a_clear_background():
    scene = shapes.scene_of(rigs.box(1, 1, 1, 7.5))
    scene.lights = [wt.Sun((-1, 1, 0))]
    look = wt.Look(DARK, ground=wt.Ground("#0000ff80"))
    image = wt.render(scene, look, wt.Camera.orthographic((0, 20, 0), (0, 7, 0), 4), size=SIZE)
    x, z = pixel_centres(SIZE, 4)
    assert (
        np.abs(
            image[(x > 0.52) & (x < 1.47) & (np.abs(z) < 0.47)] - np.array([0, 0, 255, 128])
        ).max()
        <= 1
    )
    assert not image[(x < -0.53) | (x > 1.53) | (np.abs(z) > 0.53)].any()


def test_framing_and_sheets_leave_room_for_the_grounds_shadow():
    scene, look = wt.Scene(), wt.Look(DARK, ground=wt.Ground())
    scene.add(wt.Mesh(**rigs.box(1, 4, 1, 2)))
    for image in (
        wt.render(scene, look, size=(64, 64)),
        wt.sheet(scene, look=look, directions=1, cell=64).image,
    ):
        assert (image[..., 3] == 0x55).sum() > 20
        assert image[1:-1, 1:-1].sum() == image.sum()


def test_a_shadow_touches_gently_curved_ground():
    scene = shapes.scene_of(shapes.sphere(60, 48), transform=shapes.translation(z=-60))
    scene.add(wt.Mesh(**shapes.cube(0.5)), shapes.translation(-1, 0, 0.5))
    scene.lights = [wt.Sun((-1, 0, 0.45))]
    # The box's side is at x = -0.5, and its shadow reaches 1 / 0.45 beyond.
    assert not drawn(scene)[100, 80:160, 0].any()


@pytest.mark.parametrize("reach", [0.1, 20])
@pytest.mark.parametrize("lens", [{"fov": 25}, {"height": 4}])
def test_shadows_stay_sharp_wherever_along_the_view_the_target_is(reach, lens):
    scene = ball_before_wall(wt.Sun((-1, 0, 1)), wall=300)
    scene.add(wt.Mesh(**shapes.cube(0.3)), shapes.translation(0, 1.3, 0.3))
    make = wt.Camera.perspective if "fov" in lens else wt.Camera.orthographic
    expected, image = (
        wt.render(
            scene, DARK, make((0, 0, 9), (0, 0, 9 - 9 * each), **lens), size=SIZE, antialias=False
        )
        for each in (1, reach)
    )
    assert_alike(image, expected, share=0.995)


@pytest.mark.parametrize(
    "material", [wt.TwoBand(threshold=-0.3), wt.TwoBand(light_direction=(1, 0, 0.2))]
)
def test_a_lone_cube_does_not_shadow_the_faces_that_its_material_lights(material):
    scene = shapes.scene_of(shapes.cube(), (-1, 0.3, 0.8), shapes.rotation(-40, "y"))
    without = drawn(scene, material)
    scene.lights = [wt.Sun((-1, 0.3, 0.8))]
    assert (drawn(scene, material) == without).all()


def test_moving_and_flickering_lamps_build_no_new_pipelines(monkeypatch):
    scene, built = shapes.scene_of(shapes.cube()), []
    for step in range(4):
        flicker = [
            wt.PointLight((0, 0, 1.5 + 3 * step), intensity=step + 0.5),
            wt.SpotLight((0, 8 - 2 * step, 0), (0, 1, 0)),
        ]
        scene.lights = [wt.Sun(), *flicker]
        assert drawn(scene).any()
        monkeypatch.setattr(
            native.GPUDevice, "create_render_pipeline", lambda *_, **made: built.append(made)
        )
    assert not built
