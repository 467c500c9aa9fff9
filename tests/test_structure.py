import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("wgsl", ("wgpu", "wgtoon", "bevy_export")),
        ("bevy_export", ("wgtoon",)),
        ("wgtoon/looks", ("wgpu", "wgtoon.renderer", "wgtoon.scene")),
        ("wgtoon/scene", ("wgpu", "wgtoon.renderer", "wgtoon.loaders")),
        ("wgtoon/loaders", ("wgpu", "wgtoon.renderer")),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    imported = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert imported
    assert not {name for name in imported if name.startswith(forbidden)}
