"""Our WGSL on Chromium's WebGPU, and the GLSL export's page on its WebGL2."""

import base64
import json
import os
import re
from pathlib import Path

import pytest

import wgtoon as wt
from support.pixels import assert_alike
from wgtoon.exporters.glsl import GlslExporter
from wgtoon.validation import references, suite
from wgtoon.validation.browser.checks import draw_on_webgpu, webgl_checks
from wgtoon.validation.browser.chromium import open_page, require_chromium
from wgtoon.validation.cases import Case, built_in_cases, built_in_materials
from wgtoon.validation.scenes import still_life

# Every kind of pass. The other models run on WebGL2 here, and all of them in the command.
CASES = [
    case
    for case in built_in_cases()
    if case.name == "model-layered" or not case.name.startswith(("model-", "preset-"))
]
SLOPE_IN_A_BRANCH = """\
fn shade(surface: Surface) -> vec3f {
    if surface.normal.x > 0.0 {
        return dpdx(surface.position);
    }
    return surface.albedo;
}
"""


@pytest.fixture(scope="module")
def page():
    """With the switch, a missing Chromium fails."""
    if not os.environ.get("WGTOON_ALL_ROUTES"):
        pytest.skip("needs scripts/test --all")
    with open_page(require_chromium()) as opened:
        yield opened


@pytest.fixture(scope="module")
def on_webgpu(page):
    return draw_on_webgpu(page, CASES, [])


@pytest.mark.parametrize("name", [case.name for case in CASES])
def test_webgpu_draws_the_reference(on_webgpu, name):
    picture = on_webgpu.pictures[name]
    assert not isinstance(picture, str), picture
    assert_alike(references.sampled(picture), references.reference(name), 2, 0.995)


def test_wgsl_that_only_a_browser_refuses_fails_there_with_its_line(page, tmp_path):
    (tmp_path / "mine.wgsl").write_text(SLOPE_IN_A_BRANCH)
    look = wt.Look(type("Sloped", (wt.Material,), {"shader": tmp_path / "mine.wgsl"})())
    assert wt.render(still_life(), look, size=(32, 32)).any()
    drawn = draw_on_webgpu(page, [Case("own", still_life, look, size=(32, 32))], [])
    assert re.search(r"(?s)uniform control flow.*mine\.wgsl:3:", drawn.pictures["own"])


def test_the_exported_page_draws_our_picture_for_every_model(page, tmp_path):
    scrolling = next(each for each in built_in_materials() if isinstance(each, wt.MToon))
    materials = [*built_in_materials(), scrolling.replace(uv_scroll_x_speed=0.3)]
    checks = webgl_checks(page, materials, tmp_path)
    assert [check for check in checks if check.status != "passed"] == []
    assert sum(check.within_2 is not None for check in checks) == len(materials)


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [("gl_FrontFacing", "!gl_FrontFacing", "of pixels agree"), ("void main", "void ?", "ERROR")],
)
def test_a_fault_in_the_glsl_fails(page, monkeypatch, tmp_path, right, wrong, reason):
    files = GlslExporter.files

    def spoiled(exporter, look):
        made = dict(files(exporter, look))
        return made | {"toon.frag": made["toon.frag"].replace(right, wrong)}

    monkeypatch.setattr(GlslExporter, "files", spoiled)
    [failure] = [
        each for each in webgl_checks(page, [wt.Toon()], tmp_path) if each.status == "failed"
    ]
    assert reason in failure.detail


def test_the_command_adds_checks_that_name_webgpu_and_webgl2(page, cli, monkeypatch):
    def one_case(look):
        return [Case("look", still_life, look, False, has_reference=False, size=(256, 192))]

    first = suite.adapters()[:1]
    monkeypatch.setattr(suite, "cases_for", one_case)
    monkeypatch.setattr(suite, "adapters", lambda: first)
    report = json.loads(cli("validate", "--browser", "--look", "sprite", "--json").out)
    assert report["passed"]
    compared = [each["where"] for each in report["checks"] if each["within_2"] is not None]
    assert sorted(where.split(":")[0] for where in compared) == ["WebGL2", "WebGPU"]


def test_the_manuals_code_is_the_pages_and_the_page_holds_copies_of_its_files(tmp_path):
    paths = wt.export_glsl(wt.Ramp(), tmp_path).paths
    html = (tmp_path / "index.html").read_text()
    manual = (Path(__file__).parents[2] / "docs/glsl.md").read_text(encoding="utf-8")
    snippets = re.findall(r"(?s)```js\n(.*?)```", manual)
    assert len(snippets) == 2
    assert all(" ".join(each.split()) in " ".join(html.split()) for each in snippets)
    copies = json.loads(re.search(r'\{"antialias".*\}', html)[0])["copies"]
    assert {name: base64.b64decode(text) for name, text in copies.items()} == {
        path.name: path.read_bytes() for path in paths if path.name != "index.html"
    }


def test_a_missing_or_failing_chromium_gives_a_message(cli, cli_error, monkeypatch, tmp_path):
    monkeypatch.setenv("WGTOON_CHROMIUM", "none")
    assert "apt install chromium" in cli_error("validate", "--browser")
    assert "WGTOON_CHROMIUM" in re.sub(r"\s", "", cli("doctor").out)
    if os.name == "posix":
        (broken := tmp_path / "chromium").write_text("#!/bin/sh\necho Chromium 1.0 is broken\n")
        broken.chmod(0o755)
        monkeypatch.setenv("WGTOON_CHROMIUM", str(broken))
        with pytest.raises(wt.GpuError, match="is broken"), open_page(require_chromium()):
            pass
