"""Removing the WGSL that nothing reaches."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wgtoon as wt
from wgsl.compose.naga import NAGA_MAJOR, find_naga, run_naga
from wgsl.compose.prune import pruned, unused_functions, without_comments
from wgsl.compose.shader import Shader, Source, material_shader, packaged
from wgtoon.exporters.glsl import webgl_shader
from wgtoon.validation.cases import built_in_materials

KEPT_AND_DEAD = """\
// The heading.

/// Dead: only a comment and a member name it.
fn rim() -> f32 { return only_for_rim(); }
fn only_for_rim() -> f32 { return DEAD; } // Goes with its line.
const DEAD = 1.0;
/* fn hidden() { /* nested { */ rim() } */
struct Kept { rim: f32, size: array<f32, COUNT> }
const COUNT = 2;
var<private> unused: f32;
var<private>counter: Kept;
alias Unused = f32;
@group(0) @binding(0) var<uniform> bound: Bound;
struct Bound { value: f32 };
const_assert CHECKED > 0;
const CHECKED = 1;

/// Stays with its function.
@must_use fn helper() -> f32 { let rim = counter.rim; return rim; }
@compute @workgroup_size(1) fn main() { _ = helper (); }
"""


def shader_of(*texts):
    return Shader(tuple(Source(f"{index}.wgsl", text) for index, text in enumerate(texts)))


def declared(text):
    return re.findall(r"(?:fn|struct|const|alias|var<\w+>) ?(\w+)\s*[({:=]", without_comments(text))


def test_only_what_an_entry_point_a_binding_or_an_assertion_reaches_is_kept():
    shader = pruned(shader_of(KEPT_AND_DEAD, "// Nothing here is used.\n\nfn spare() {}\n"))
    kept = ["Kept", "COUNT", "counter", "bound", "Bound", "CHECKED", "helper", "main"]
    assert declared(shader.text) == kept
    assert shader.text.startswith("// The heading.\n\n/* fn hidden")
    assert "/// Stays with its function.\n@must_use fn helper" in shader.text
    assert not re.search("Dead|Goes|Nothing", shader.text)
    run_naga(find_naga(NAGA_MAJOR), shader)


def test_bevys_directives_are_kept_and_both_sides_of_a_condition_count():
    text = (
        "#import a::{\n    b as c,\n}\nconst ON = #{ON};\nconst OFF = #{OFF};\n"
        "fn first() {}\nfn second() {}\nfn third() {}\n"
        "#ifdef X\n@fragment\nfn f() { first(); c::third(); }\n"
        "#else\n@fragment\nfn f() { if ON { second(); } }\n#endif\n"
    )
    expected = text.replace("const OFF = #{OFF};\n", "").replace("fn third() {}\n", "")
    assert pruned(shader_of(text)).text == expected + "\n"


@given(st.lists(st.sets(st.integers(0, 7), max_size=2), min_size=8, max_size=8), st.text("/* \n"))
def test_the_functions_kept_are_those_that_calls_reach(calls, noise):
    comment = "".join(f"//{line} f7();\n" for line in noise.split("\n"))
    bodies = [" ".join(f"f{callee}();" for callee in callees) for callees in calls]
    text = "".join(f"{comment}fn f{at}() {{ {body} }}\n" for at, body in enumerate(bodies))
    reached = {0}
    for _ in calls:
        reached |= {callee for caller in reached for callee in calls[caller]}
    shader = shader_of(text, "@vertex fn main() { f0(); }")
    assert unused_functions(shader) == [f"f{at}" for at in range(8) if at not in reached]


@pytest.mark.parametrize("material", built_in_materials(), ids=lambda each: each.model)
def test_a_pruned_model_is_still_valid(material):
    whole = webgl_shader(material)
    assert len(pruned(whole).text) < 0.8 * len(whole.text)
    run_naga(find_naga(NAGA_MAJOR), pruned(whole))


def test_a_host_with_no_entry_point_keeps_no_function():
    assert "fn " not in pruned(material_shader(wt.Toon, [packaged("hosts/srgb.wgsl")], "1")).text
