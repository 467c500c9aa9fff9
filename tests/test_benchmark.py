import json
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

import wgtoon as wt
from benchmarks import chart, inputs, report
from benchmarks.contenders import with_single, with_wgtoon
from benchmarks.pictures import faults_alone, faults_beside
from benchmarks.results import Result
from benchmarks.scenes import NotRunError
from benchmarks.shapes import bumpy_icosphere
from benchmarks.stages import build_stage

ABSENT = Path("absent.glb")


def disc(center=64, shade=190, ink=False):
    y, x = np.mgrid[:128, :128]
    radius = np.hypot(x - center, y - 64)
    image = np.zeros((128, 128, 4), np.uint8)
    image[radius < 40] = (230, 120, 90, 255)
    image[(radius < 40) & (y > 64), 0] = shade
    if ink:
        image[(radius >= 40) & (radius < 42)] = (0, 0, 0, 255)
    return image


@pytest.mark.parametrize(
    ("name", "size", "nodes", "triangles", "moving"),
    [
        ("sprite", (256, 256), 1, 5_120, False),
        ("hero", (1920, 1080), 1, 81_920, False),
        ("scan", (1920, 1080), 1, 1_310_720, False),
        ("crowd", (1920, 1080), 1_000, 1_280_000, False),
        ("crowd-moving", (1920, 1080), 1_000, 1_280_000, True),
    ],
)
def test_scene_contents(name, size, nodes, triangles, moving):
    stage = build_stage(name, ABSENT, "")
    spheres = stage.content
    assert (stage.size, len(set(spheres.colors)), spheres.triangle_count) == (
        size,
        nodes,
        triangles,
    )
    moved = (spheres.transforms[0] != spheres.transforms[-1]).any(axis=(1, 2))
    assert moved.sum() == (nodes if moving else 0)


def test_normals_match_the_outward_faces():
    positions, normals, faces = bumpy_icosphere(5)
    a, b, c = positions[faces].transpose(1, 0, 2)
    flat = np.cross(b - a, c - a)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True)
    assert (flat * normals[faces].mean(axis=1)).sum(axis=1).min() > 0.99


def test_an_absent_character_is_not_run():
    with pytest.raises(NotRunError, match="--character"):
        build_stage("character", ABSENT, "Run")


@pytest.mark.parametrize(
    ("image", "inked", "faults"),
    [
        (disc(), False, []),
        (disc(ink=True), True, []),
        (np.zeros((128, 128, 4), np.uint8), False, ["blank"]),
        (np.full((128, 128, 4), 255, np.uint8), False, ["blank"]),
        (disc(shade=230), False, ["only one tone"]),
        (disc(shade=230, ink=True), True, ["only one tone"]),
        (disc(), True, ["no outline"]),
        (disc(ink=True), False, ["an unwanted outline"]),
    ],
)
def test_picture_check(image, inked, faults):
    assert faults_alone(image, inked=inked) == faults


@pytest.mark.parametrize(
    ("odd", "fault"), [(disc(center=72), "silhouette"), (disc()[::-1], "shading")]
)
def test_a_picture_unlike_the_reference_is_blamed(odd, fault):
    assert faults_beside(disc(), disc(), same_tones=True) == []
    assert faults_beside(odd, disc(), same_tones=True) == [f"its {fault} differs"]


@pytest.mark.parametrize("mode", ["plain", "default"])
def test_wgtoon_passes_the_picture_check_with_and_without_pipelining(mode):
    stage = build_stage("sprite")
    (image,) = with_wgtoon.prepare(stage, mode, None).frames([3])
    assert faults_alone(image, inked=mode == "default") == []
    (single,) = with_single.prepare(stage, mode, None).frames([3])
    assert np.array_equal(single, image)


def test_reports_give_no_time_for_a_wrong_picture():
    results = [
        Result("hero plain", "wgtoon", [9, 10, 13]),
        Result("hero plain", "panda3d", [25, 25, 25]),
        Result("hero plain", "pygfx", [1, 1, 1], faults=["blank"]),
        Result("hero plain", "blender", not_run="no skinning"),
    ]
    markdown = report.as_markdown(results)
    assert "| hero plain | 10.0 ±20% | 25.0 ±0% | failed | not run |" in markdown
    assert "Blender not run (no skinning): hero plain." in markdown
    rows = json.loads(report.as_json(results))["results"]
    assert [row["ratio"] for row in rows] == [1, 2.5, None, None]
    bars = ET.fromstring(chart.as_svg(results)).findall("{*}g/{*}rect")
    ours, theirs = (float(bar.get("width")) for bar in bars)
    assert theirs / ours == pytest.approx(2.5)


@pytest.mark.parametrize("write", [inputs.clean, inputs.fbx, inputs.untidy])
def test_generated_models_hold_the_same_closed_surface(tmp_path, write):
    (mesh,) = (node.mesh for node in wt.load(write(tmp_path, 2)).nodes if node.mesh)
    a, b, c = mesh.positions[mesh.faces].astype(float).transpose(1, 0, 2)
    assert (np.cross(a, b) * c).sum() / 6 == pytest.approx(inputs.balls(2).volume, rel=1e-3)
