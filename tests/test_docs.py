"""The manual's snippets run, and what it takes from the code is current."""

import json
import re
import runpy
import shlex
import tomllib
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

import wgtoon as wt
from support import figures, rigs
from wgtoon.looks.file import preset_names

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need a window, a network or minutes; the tests of their own features cover them.
SLOW = re.compile(r"\b(view|validate|looks)\b")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def state(tmp_path, monkeypatch):
    """A folder with the files that the manual names."""
    model = rigs.bar()
    model.json["animations"][0]["name"] = "Run"
    for name in ("hero.glb", "villain.glb"):
        model.save(tmp_path, name)
    figures.avatar().save(tmp_path, "avatar.vrm")
    (tmp_path / "walk.bvh").write_text(figures.bvh([((0, 0.95, z), {}) for z in (0, 0.5)]))
    wt.Look.load("toon").save(tmp_path / "hero.toml")
    corners = "vertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1"
    (tmp_path / "bracket.stl").write_text(
        f"solid\nfacet normal 0 -1 0\nouter loop\n{corners}\nendloop\nendfacet\nendsolid\n"
    )
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_snippets_run_and_its_links_lead_somewhere(page, state, cli):
    names = {"wt": wt}
    for code in blocks(page, "python"):
        if not SLOW.search(code):
            exec(code, names)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("wgtoon ") and not SLOW.search(line):
            cli(*shlex.split(line, comments=True)[1:])
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_generated_tables_and_the_schema_are_current():
    texts = runpy.run_path(str(ROOT / "scripts/refresh_docs.py"))["current_texts"]()
    assert [path.name for path, text in texts.items() if path.read_text("utf-8") != text] == []


def test_the_schema_accepts_real_looks_and_rejects_a_typo(tmp_path):
    checker = jsonschema.Draft202012Validator(
        json.loads((ROOT / "docs/look.schema.json").read_text())
    )
    [example] = blocks(ROOT / "docs/looks.md", "toml")
    (tmp_path / "example.toml").write_text(example)
    for name in (*preset_names(), tmp_path / "example.toml"):
        wt.Look.load(name).save(tmp_path / "look.toml")
        checker.validate(tomllib.loads((tmp_path / "look.toml").read_text()))
    checker.validate(tomllib.loads(example))
    assert not checker.is_valid({"material": {"treshold": 1}})


def test_a_model_of_ones_own_renders_validates_and_exports_in_under_40_lines(state, capsys):
    files = list((ROOT / "examples").glob("velvet.*"))
    assert sum(len(each.read_text().splitlines()) for each in files) < 40
    runpy.run_path(str(ROOT / "examples/velvet.py"), run_name="__main__")
    assert "valid: True" in capsys.readouterr().out
    assert len(Image.open("velvet.png").getcolors(2**24)) > 100
    assert "struct VelvetMaterial" in (state / "velvet_toon/src/materials.rs").read_text()
