import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.pixels import assert_alike


def extent(image):
    """Left, right, top and bottom of what is drawn."""
    rows, columns = np.nonzero(image[..., 3])
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


@pytest.fixture
def plank():
    scene = shapes.scene_of(
        shapes.cube(), transform=shapes.translation(40, 7, -3) @ shapes.scaling(3, 1, 0.5)
    )
    scene.add(wt.Mesh(**shapes.sphere(0.5), colors="red"), shapes.translation(42, 8.5, -3))
    return scene


def test_an_orthographic_picture_ignores_distance():
    scene = shapes.scene_of(shapes.sphere(), (-1, 1, 1))
    look = wt.Look(wt.Toon("teal"), wt.Outline(3))
    near, far = (
        wt.render(scene, look, shapes.front_camera(3, each), size=(128, 128)) for each in (5, 50)
    )
    assert (near == far).all()


def test_height_and_fov_are_vertical_and_up_is_up():
    scene = shapes.scene_of(shapes.quad(0.5), transform=shapes.translation(1.5, 0.5))
    flat = wt.Camera.orthographic((0, 0, 9), (0, 0, 0), 4)
    deep = wt.Camera.perspective((0, 0, 2), (0, 0, 0), 90)
    for camera in (flat, deep):
        assert extent(wt.render(scene, wt.Toon(), camera, size=(200, 100))) == (125, 150, 25, 50)


def test_looking_straight_down_puts_the_front_at_the_bottom():
    scene = shapes.scene_of(shapes.cube(0.5), transform=shapes.translation(z=1.5))
    camera = wt.Camera.orthographic((0, 9, 0), (0, 0, 0), 4)
    assert extent(wt.render(scene, wt.Toon(), camera, size=(40, 40))) == (15, 25, 30, 40)


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize("size", [(120, 120), (240, 80), (60, 200)])
@pytest.mark.parametrize("pitch", [0, 35, 90, -20])
def test_fit_holds_the_scene_at_every_yaw_and_wastes_little(plank, orthographic, size, pitch):
    fills = []
    for yaw in range(0, 360, 30):
        image = wt.render(
            plank, wt.Toon(), wt.Camera.fit(plank, yaw, pitch, orthographic), size=size
        )
        left, right, top, bottom = extent(image)
        assert 0 < left < right < size[0]
        assert 0 < top < bottom < size[1]
        fills += [(right - left) / size[0], (bottom - top) / size[1]]
    assert max(fills) > 0.7


def test_fit_keeps_one_scale_and_turns_the_right_way(plank):
    front, side = (wt.Camera.fit(plank, yaw, 0, orthographic=True) for yaw in (0, 90))
    assert front.height == side.height
    assert front.axes().back == pytest.approx((0, 0, 1))
    assert side.axes().back == pytest.approx((1, 0, 0))


@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_the_default_view_is_tight_and_centred_at_any_scale(plank, scale):
    scene = wt.Scene(plank.lights)
    scene.add(plank, shapes.scaling(scale))
    image = wt.render(scene, size=(200, 200))
    left, right, top, bottom = extent(image)
    assert right - left > 175
    assert (left + right, top + bottom) == pytest.approx((200, 200), abs=5)
    assert_alike(image, wt.render(plank, size=(200, 200)), levels=2, share=0.995)


def test_fit_follows_the_scene_and_ignores_what_is_hidden(plank):
    before = wt.Camera.fit(plank, 0)
    stray = plank.add(wt.Mesh(**shapes.cube()), shapes.translation(500))
    assert wt.Camera.fit(plank, 0) != before
    stray.visible = False
    assert wt.Camera.fit(plank, 0) == before


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: wt.Camera.perspective((0, 0, 1), (0, 0, 1)), "must differ"),
        (lambda: wt.Camera.perspective((0, 0, 1), (0, 0, 0), fov=180), "fov"),
        (lambda: wt.Camera.perspective((0, 0, np.nan), (0, 0, 0)), "position"),
        (lambda: wt.Camera.orthographic((0, 0, 1), (0, 0, 0), 0), "height"),
        (lambda: wt.Camera.orthographic((0, 1), (0, 0, 0), 1), "three numbers"),
        (lambda: wt.Camera.fit("Fox.glb"), "wt.load"),
        (lambda: wt.Sun((0, 0, 0)), "cannot be zero"),
    ],
)
def test_bad_cameras_and_lights_are_named(make, named):
    with pytest.raises(wt.WgtoonError, match=named):
        make()


@pytest.mark.parametrize(
    ("side", "look"), [(32, None), (64, None), (128, wt.Look(wt.Toon(), wt.Outline(12)))]
)
def test_automatic_framing_leaves_room_for_the_outline(plank, side, look):
    image = wt.render(plank, look, size=(side, side))
    assert 0 < image[1:-1, 1:-1].sum() == image.sum()
