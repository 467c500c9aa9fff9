"""What every exporter gets from the shared code. A new exporter joins these tests by itself."""

import re

import pytest

import wgtoon as wt
from wgsl.compose.bindings import texture_switches
from wgsl.compose.hooks import HOOKS
from wgsl.compose.prune import unused_functions, without_comments
from wgsl.compose.shader import Shader, Source, constants, material_shader
from wgtoon.exporters.exporter import Exporter, Unsupported, export, sections_except
from wgtoon.validation.cases import built_in_materials

FUNCTIONS = {name: getattr(wt, name) for name in dir(wt) if name.startswith("export_")}
EXPORTERS = [each for each in Exporter.__subclasses__() if each.__module__.startswith("wgtoon.")]
HOST = """
@group(1) @binding(0) var<uniform> material: MaterialParameters;
fn light_count(surface: Surface) -> u32 { return 1u; }
fn light_at(surface: Surface, index: u32) -> Light { return Light(); }
@fragment fn main() -> @location(0) vec4f {
    var surface: Surface;
    surface.uv = moved_uv(surface.uv, 0.0);
    return vec4f(shade(surface), 1.0);
}
"""


class Plain(Exporter):
    """All that a new target takes."""

    def __init__(self, host=HOST):
        self.host = Source("plain.wgsl", host)

    def files(self, look):
        return {"toon.wgsl": self.shaders(look)[0], "notes/model.txt": look.material.model}

    def unsupported(self, look):
        return Unsupported({"lights": "There are none."}, sections_except(look, "bloom"))

    def shaders(self, look):
        switches = constants(**dict(texture_switches(look.material)))
        return [material_shader(type(look.material), (self.host, switches), "1")]


def functions_in(text):
    return re.findall(r"\bfn (\w+)", without_comments(text))


def test_a_new_exporter_is_pruned_checked_reported_and_written(tmp_path):
    done = export(Plain(), wt.Look(wt.Toon(), wt.Outline(), bloom=wt.Bloom()), tmp_path)
    assert list(done) == [tmp_path / "toon.wgsl", tmp_path / "notes/model.txt"]
    assert (list(done.differing), done.left_out) == (["lights"], ("outline",))
    assert done.checked_by.startswith("naga-cli 29.")
    assert (tmp_path / "notes/model.txt").read_text() == "toon"
    written = functions_in((tmp_path / "toon.wgsl").read_text())
    assert "banded" in written
    assert "halftone" not in written


@pytest.mark.parametrize(
    ("call", "instead"), [("moved_uv(surface.uv, 0.0)", "Uv()"), ("shade(surface)", "vec3f()")]
)
def test_a_host_that_forgets_a_hook_cannot_export(tmp_path, call, instead):
    forgetful = Plain(HOST.replace(call, f"{instead} /* {call} */"))
    hook = call.partition("(")[0]
    with pytest.raises(wt.ShaderError, match=f"plain.wgsl never calls the model's {hook}"):
        export(forgetful, wt.Look(wt.Toon()), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_hooks_are_all_that_a_model_leaves_for_its_host_to_call():
    left = set()
    for material in built_in_materials():
        text = without_comments(material.shader.read_text())
        left |= {name for name in functions_in(text) if len(re.findall(rf"\b{name}\(", text)) == 1}
    assert left == set(HOOKS)


def test_each_public_function_has_its_exporter_and_its_command(cli):
    assert len({each.__module__ for each in EXPORTERS}) == len(FUNCTIONS) > 1
    listing = cli("export", "--help").out
    assert all(name.removeprefix("export_") in listing for name in FUNCTIONS)


@pytest.mark.parametrize("exporter", EXPORTERS)
def test_every_host_calls_every_hook(exporter):
    look = wt.Look(wt.MToon(), wt.Outline())
    files = [each for each in exporter().files(look).values() if isinstance(each, Shader)]
    with_model = [each for each in (*files, *exporter().shaders(look)) if "fn shade(" in each.text]
    assert with_model
    assert not {name for each in with_model for name in unused_functions(each)} & set(HOOKS)


def test_no_function_in_a_crate_is_dead(tmp_path):
    others = {each.model: each for each in built_in_materials()}
    wt.export_bevy(wt.Look(wt.Toon(), wt.Outline(), others), tmp_path)
    paths = list(tmp_path.rglob("*.wgsl"))
    assert len(paths) > 2 * len(others)
    for path in paths:
        code = re.sub(r"//.*", "", path.read_text())
        called = set(re.findall(r"(?<!fn )\b(\w+)\(", code))
        entry_points = set(re.findall(r"@(?:vertex|fragment|compute).*\nfn (\w+)", code))
        assert set(functions_in(code)) - called <= entry_points, path.name
