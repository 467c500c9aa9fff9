"""Planted faults, each of which `validate` must catch and place."""

import dataclasses

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from wgsl.compose.shader import Shader
from wgtoon.renderer.gpu.adapters import adapters
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.validation import suite
from wgtoon.validation.cases import Case, built_in_cases
from wgtoon.validation.scenes import still_life
from wgtoon.validation.suite import validate


@pytest.fixture(autouse=True)
def one_picture(monkeypatch):
    """One case is enough to show a fault, and compiles a tenth as much."""
    known = [case for case in built_in_cases() if case.name == "model-two_band"]
    monkeypatch.setattr(suite, "built_in_cases", lambda: known)
    monkeypatch.setattr(suite, "built_in_materials", lambda: [wt.TwoBand()])
    monkeypatch.setattr(suite, "adapters", lambda: adapters()[:1])
    monkeypatch.setattr(
        suite, "cases_for", lambda look: [Case("look", still_life, look, has_reference=False)]
    )


@pytest.fixture
def plant(monkeypatch):
    """Rewrites shaders on their way to the adapter, on all back ends or on one."""
    compile_as_written = Gpu.compile

    def rewrite(old, new, backend=None):
        def compile_faulty(gpu, shader):
            if backend in (None, gpu.adapter.backend):
                sources = (
                    dataclasses.replace(each, text=each.text.replace(old, new))
                    for each in shader.sources
                )
                shader = Shader(tuple(sources))
            return compile_as_written(gpu, shader)

        monkeypatch.setattr(Gpu, "compile", compile_faulty)

    return rewrite


@pytest.fixture
def own_model(tmp_path):
    def define(body):
        path = tmp_path / "mine.wgsl"
        path.write_text(f"// Mine.\nfn shade(surface: Surface) -> vec3f {{\n{body}\n}}\n")
        return type("Mine", (wt.Material,), {"shader": path})()

    return define


FLIPPED_SIGN = "dot(surface.normal, direction)", "-dot(surface.normal, direction)"
# Each of the two is then read four bytes from where it was written.
SHIFTED_OFFSET = "threshold: f32,\n    softness: f32,\n", "softness: f32,\n    threshold: f32,\n"


def failed(report):
    return {check.name for check in report.failures}


def test_with_no_fault_it_passes(tmp_path):
    report = validate(differences=tmp_path)
    assert report.passed, report.reasons()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", [SHIFTED_OFFSET, FLIPPED_SIGN], ids=["offset", "sign"])
def test_one_adapter_is_enough_to_catch_wrong_pixels(plant, tmp_path, fault):
    plant(*fault)
    report = validate(differences=tmp_path)
    assert failed(report) == {"match the reference"}
    [path] = tmp_path.iterdir()
    assert str(path) in report.reasons()
    expected, got, marked = np.hsplit(np.asarray(Image.open(path)), 3)
    assert np.array_equal(marked[..., 0] > 0, (expected != got).any(axis=-1))


def test_a_users_look_that_differs_on_one_back_end_is_caught(plant, monkeypatch, tmp_path):
    if len({adapter.backend for adapter in adapters()}) < 2:
        pytest.skip("this machine has one back end")
    monkeypatch.setattr(suite, "adapters", adapters)
    plant(*FLIPPED_SIGN, backend=adapters()[-1].backend)
    assert failed(validate(wt.TwoBand(), differences=tmp_path)) == {"match the first adapter"}


@pytest.mark.parametrize(
    "formula",
    [
        "vec3f(sqrt(dot(surface.normal, light_at(surface, 0u).direction)))",
        "normalize(surface.normal + surface.normal_dx * 0.0) * 0.5 + 0.5",
        "surface.albedo / surface.albedo.g",
    ],
    ids=["negative root", "zero vector", "black surface"],
)
def test_a_nan_is_caught(own_model, formula):
    report = validate(own_model(f"return {formula};"))
    assert failed(report) == {"no NaN"}
    assert "Mine" in report.reasons()


def test_a_derivative_in_a_branch_is_caught_at_its_line(heavy, own_model):
    branch = (
        "if surface.normal.x > 0.0 {\nreturn abs(dpdx(surface.position));\n}\nreturn vec3f(1.0);"
    )
    report = validate(own_model(branch))
    assert {check.where for check in report.failures} == {"Tint"}
    assert "mine.wgsl:4: error" in report.reasons()


def test_a_derivative_outside_a_branch_is_fine(own_model):
    report = validate(own_model("return 0.5 + abs(dpdx(surface.position));"))
    assert report.passed, report.reasons()


def test_a_mistake_names_the_users_line_and_nothing_is_drawn(own_model):
    report = validate(own_model("let a = 1.0;\nreturn surface.albedoo;"))
    assert "mine.wgsl:4:" in report.reasons()
    assert {check.status for check in report.checks if check.name == "draw"} == {"not run"}


def test_with_no_adapter_the_shaders_are_still_translated(monkeypatch, tmp_path):
    monkeypatch.setattr(suite, "adapters", tuple)
    report = validate(wt.Toon(), emit=tmp_path)
    assert report.passed
    assert {path.suffix for path in tmp_path.iterdir()} == {
        ".spv",
        ".metal",
        ".hlsl",
        ".vert",
        ".frag",
    }
    drawing = [check for check in report.checks if check.name == "draw"]
    assert [check.status for check in drawing] == ["not run"] * 4


def test_missing_tools_are_not_run_and_nothing_at_all_is_no_pass(monkeypatch, tmp_path):
    monkeypatch.setenv("WGTOON_NAGA", "none")
    monkeypatch.setenv("WGTOON_CACHE", str(tmp_path))
    monkeypatch.setattr(suite, "adapters", tuple)
    report = validate()
    assert not report.passed
    assert all(check.status == "not run" and check.detail for check in report.checks)
    assert {"naga", "Tint"} <= {check.where for check in report.checks}
