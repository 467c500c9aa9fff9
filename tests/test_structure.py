"""Imports run one way. Imports inside functions and under TYPE_CHECKING count like any other."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("wgsl", "bevy_export", "wgtoon")
EXCEPTIONS = {
    # Camera.fit measures a scene, and a scene holds cameras.
    ("wgtoon.scene.camera", "wgtoon.scene.framing"),
    ("wgtoon.scene.camera", "wgtoon.scene.scene"),
    # Scene.add_clip reads a file, and a loader makes a scene.
    ("wgtoon.scene.scene", "wgtoon.loaders.motion"),
    # A notebook shows a scene or a look by rendering it.
    ("wgtoon.scene.scene", "wgtoon.viewer.previews"),
    ("wgtoon.looks.look", "wgtoon.viewer.previews"),
}


def import_graph(root, packages):
    """What each module imports. A stub counts as its module, since it lists the lazy imports."""
    files = {
        path: ".".join(path.relative_to(root).with_suffix("").parts)
        for package in packages
        for pattern in ("*.py", "*.pyi")
        for path in (root / package).rglob(pattern)
    }
    graph = {name.removesuffix(".__init__"): set() for name in files.values()}
    for path, name in files.items():
        imported = graph[name.removesuffix(".__init__")]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = "." * node.level + (node.module or "")
                source = resolve_name(source, name.rpartition(".")[0])
                members = (f"{source}.{each.name}" for each in node.names)
                imported |= {each if each in graph else source for each in members}
    return graph


def a_circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


@pytest.fixture(scope="module")
def graph():
    whole = import_graph(ROOT, PACKAGES)
    for module, imported in EXCEPTIONS:
        whole[module].remove(imported)  # An exception that is no longer needed fails here.
    return whole


def test_there_is_no_import_circle(graph):
    assert a_circle_in(graph) is None


@pytest.mark.parametrize(
    "back", ["def f():\n    import pack.a", "if TYPE_CHECKING:\n    from . import a"]
)
def test_a_hidden_circle_is_found(tmp_path, back):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/a.py").write_text("from pack.b import f")
    (tmp_path / "pack/b.py").write_text(back)
    assert set(a_circle_in(import_graph(tmp_path, ["pack"]))) == {"pack.a", "pack.b"}


@pytest.mark.parametrize(
    ("layer", "forbidden"),
    [
        ("wgsl", ("wgpu", "wgtoon", "bevy_export")),
        ("bevy_export", ("wgtoon",)),
        ("wgtoon.core", ("wgpu", "wgtoon.renderer", "wgtoon.scene", "wgtoon.looks")),
        ("wgtoon.looks", ("wgpu", "wgtoon.renderer", "wgtoon.scene")),
        ("wgtoon.scene", ("wgpu", "wgtoon.renderer", "wgtoon.loaders")),
        ("wgtoon.loaders", ("wgpu", "wgtoon.renderer")),
    ],
)
def test_lower_layers_know_nothing_of_higher_ones(graph, layer, forbidden):
    imported = {each for module in graph if module.startswith(layer) for each in graph[module]}
    assert imported
    assert not {name for name in imported if name.startswith(forbidden)}
