"""Every built-in model, preset and layer, on every route."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

import wgsl.models
import wgtoon as wt
from support.effects import paper_grain
from support.pixels import assert_alike
from wgsl.compose.bindings import texture_switches
from wgsl.compose.shader import constants, material_shader, packaged
from wgtoon.exporters.glsl import webgl_shader
from wgtoon.validation import references
from wgtoon.validation.cases import Case, built_in_cases, built_in_materials
from wgtoon.validation.drawing import draw
from wgtoon.validation.scenes import still_life
from wgtoon.validation.tint import check_with_tint
from wgtoon.validation.translation import label, translate

CASES = [case.name for case in built_in_cases()]


def picture_of(drawn, case):
    picture = drawn.pictures[case]
    assert not isinstance(picture, str), picture
    return picture


def test_a_route_is_the_back_end_that_it_claims(drawings, route_name):
    drawn, route = drawings[route_name], drawings.routes[route_name]
    assert drawn.backend == route.backend
    assert ("SwiftShader" in drawn.adapter) == (route_name == "swiftshader")


def test_a_route_has_only_the_baseline_limits(drawings, route_name):
    limits = drawings[route_name].limits
    assert limits["max-bind-groups"] == 4
    assert limits["max-storage-buffers-per-shader-stage"] == 8
    assert limits["max-sampled-textures-per-shader-stage"] == 16
    assert limits["min-uniform-buffer-offset-alignment"] == 256


@pytest.mark.parametrize("case", CASES)
def test_a_route_draws_the_reference(drawings, route_name, case):
    expected = references.reference(case)
    assert expected is not None, "run python -m wgtoon.validation.references"
    assert_alike(references.sampled(picture_of(drawings[route_name], case)), expected, 2, 0.995)


@pytest.mark.parametrize("case", CASES)
def test_routes_draw_the_same(drawings, other_route_name, case, record_property):
    same = drawings.rasteriser(other_route_name) == drawings.rasteriser(next(iter(drawings.routes)))
    levels, share = (1, 0.999) if same else (2, 0.995)
    first, other = picture_of(drawings.first, case), picture_of(drawings[other_route_name], case)
    changed = (first.view(np.uint32) != other.view(np.uint32))[..., 0]
    apart = np.abs(first[changed].astype(int) - other[changed]).max(axis=-1)
    within = {each: 1 - (apart > each).sum() / changed.size for each in (1, 2)}
    record_property("agreement", (other_route_name, *map(float, within.values())))
    assert within[levels] >= share


def test_no_model_gives_nan(drawings, route_name):
    for model, trap in zip(wgsl.models.__all__, drawings[route_name].traps, strict=True):
        assert not isinstance(trap, str), trap
        assert (trap[..., 1] == 255).mean() > 0.3, model
        assert not trap[..., 0].any(), model


def test_there_is_no_reference_without_a_case():
    assert sorted(path.stem for path in references.FOLDER.iterdir()) == sorted(CASES)


def shaders_of_an_effect():
    with paper_grain() as effect:
        case = Case("", still_life, wt.Look(wt.TwoBand(), effects=[effect()]), size=(64, 48))
        return draw(wt.Renderer((8, 8)).adapter, [case]).shaders


@pytest.fixture(scope="module")
def shaders(drawings):
    found = list(dict.fromkeys([*drawings.first.shaders, *shaders_of_an_effect()]))
    for material in built_in_materials():
        probe = packaged("hosts/probe.wgsl"), constants(**dict(texture_switches(material)))
        found += [webgl_shader(material), material_shader(type(material), probe, "1")]
    return found


@pytest.fixture(scope="module")
def translated(shaders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated")
    return translate(shaders, folder), folder


def test_every_wgsl_file_is_reached(shaders):
    reached = {source.text for shader in shaders for source in shader.sources}
    paths = list(Path(files("wgsl")).rglob("*.wgsl"))
    assert len(paths) > 20
    missed = [path.name for path in paths if path.read_text(encoding="utf-8") not in reached]
    assert not missed, "no case in wgtoon/validation/cases.py, and no preset, uses these"


def test_naga_translates_every_shader(shaders, translated):
    checks, folder = translated
    by_naga = [check for check in checks if check.where != "spirv-val"]
    assert [check for check in by_naga if check.status != "passed"] == []
    assert all(check.where.startswith("naga 29.") for check in by_naga)
    for stem in map(label, shaders):
        assert (folder / f"{stem}.spv").read_bytes()[:4] == b"\x03\x02\x23\x07"
        assert "metal_stdlib" in (folder / f"{stem}.metal").read_text()
        assert (folder / f"{stem}.hlsl").stat().st_size
        suffixes = {path.suffix for path in folder.glob(f"{stem}.*.*")}
        assert ".comp" in suffixes or ".vert" in suffixes


def test_the_spirv_is_valid(heavy, shaders, translated):
    checks = [check for check in translated[0] if check.where == "spirv-val"]
    assert [check for check in checks if check.status != "passed"] == []
    assert len(checks) == len(shaders)


def test_tint_accepts_every_shader(heavy, shaders):
    checks = check_with_tint(shaders)
    assert [check for check in checks if check.status != "passed"] == []
    assert len(checks) == len(shaders)
