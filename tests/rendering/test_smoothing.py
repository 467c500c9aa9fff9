"""Edges are smoothed with one sample to a texel, and compared with 8x8 supersampling."""

import dataclasses

import numpy as np
import pytest
import wgpu

import wgtoon as wt
from support import shapes
from support.pixels import distance_outside, pixel_centres, to_levels, to_linear

FLAT = wt.TwoBand(shadow_tint="white")


def supersampled(scene, look, camera, side):
    """Eight by eight hard samples, and the four of them that 4x MSAA takes, as sRGB levels."""
    large = wt.render(
        scene, look, camera, size=(8 * side,) * 2, antialias=False, background="white"
    )
    samples = to_linear(np.arange(256) / 255).astype(np.float32)[large[..., :3]]
    samples = samples.reshape(side, 8, side, 8, 3)
    four = sum(samples[:, y, :, x] for x, y in ((3, 1), (7, 3), (1, 5), (5, 7))) / 4
    edges = np.ptp(samples, axis=(1, 3)).max(axis=-1) > 0.1
    return to_levels(samples.mean(axis=(1, 3))), to_levels(four), edges


@pytest.mark.parametrize("width", [0, 1.5])
@pytest.mark.parametrize("name", ["characters/Knight.glb", "scenes/BridgeGarden.glb"])
def test_real_edges_are_smoother_than_four_samples_make_them(corpus, name, width):
    scene = wt.load(corpus / name)
    scene.lights = [wt.Sun(shadows=False)]
    camera = dataclasses.replace(wt.Camera.fit(scene), padding=0.0)
    small, large = (wt.Look(FLAT, wt.Outline(width * each) if width else None) for each in (1, 8))
    exact, four, edges = supersampled(scene, large, camera, 320)
    ours = wt.render(scene, small, camera, size=(320, 320), background="white")[..., :3]
    errors = [np.abs(each - exact).max(axis=-1)[edges].mean() for each in (ours, four)]
    assert errors[0] < errors[1]


@pytest.mark.parametrize("turn", [1, 8, 30, 44, 77])
def test_a_straight_silhouette_has_its_exact_coverage_and_no_fringe(turn):
    matrix = shapes.rotation(turn, "z")
    scene = shapes.scene_of(shapes.quad(), transform=matrix, colors="#ff8000")
    image = wt.render(scene, FLAT, shapes.front_camera(4), size=(200, 200))
    corners = (shapes.quad()["positions"] @ matrix[:3, :3].T)[:, :2]
    inside = distance_outside(corners, *pixel_centres((1600, 1600), 4)) < 0
    exact = inside.reshape(200, 8, 200, 8).mean(axis=(1, 3))
    assert np.abs(image[..., 3] / 255 - exact)[(exact > 0) & (exact < 1)].mean() < 0.04
    assert np.abs(image[image[..., 3] > 0][:, :3] - np.array([255, 128, 0])).max() <= 2


def test_an_intersection_is_smoothed():
    scene = wt.Scene([wt.Sun(shadows=False)])
    for color, slope in (("white", 20), ("black", -20)):
        turn = shapes.rotation(7, "z") @ shapes.rotation(slope, "x")
        scene.add(wt.Mesh(**shapes.quad(5), colors=color), turn)
    image = wt.render(scene, FLAT, shapes.front_camera(2), size=(100, 100))
    # The white in each column tells where the two planes meet, to a fraction of a pixel.
    white = to_linear(image[..., 0] / 255).sum(axis=0)
    assert np.abs(white - 50 + np.tan(np.radians(7)) * (np.arange(100) - 49.5))[2:-2].max() < 0.15


def test_an_edge_does_not_crawl_in_a_slow_turn():
    scene = shapes.scene_of(shapes.quad())
    cameras = [
        wt.Camera.orthographic((0, 0, 5), (0, 0, 0), 3, up=(np.sin(turn), np.cos(turn), 0))
        for turn in np.radians(np.linspace(3, 4, 30))
    ]
    with wt.Renderer((120, 120)) as renderer:
        alphas = np.array([each[..., 3] for each in renderer.frames(scene, FLAT, cameras)]) / 255
    # No point of an edge moves by more than 0.035 of a pixel between frames.
    assert np.abs(np.diff(alphas[:, 30:90], axis=0)).max() < 0.16


def test_no_texture_is_multisampled(monkeypatch):
    device, counts = wgpu.backends.wgpu_native.GPUDevice, []
    create = device.create_texture

    def spying(self, **options):
        counts.append(options.get("sample_count", 1))
        return create(self, **options)

    monkeypatch.setattr(device, "create_texture", spying)
    wt.Renderer((97, 61)).render(wt.demo_scene())
    assert set(counts) == {1}
