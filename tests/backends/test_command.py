"""`wgtoon validate`, and the workflow that runs these tests elsewhere."""

import json
import subprocess
from pathlib import Path

from wgsl.support.cache import cache_folder
from wgtoon.renderer.gpu.adapters import adapters
from wgtoon.validation import suite

MODELS = """
from pathlib import Path
import wgtoon as wt

class Chalk(wt.Material):
    shader = Path(__file__).with_name("chalk.wgsl")
"""


def test_a_look_is_checked_and_its_translations_kept(cli, monkeypatch, tmp_path):
    # test_routes.py compares the adapters; here one saves half the time.
    monkeypatch.setattr(suite, "adapters", lambda: adapters()[:1])
    (tmp_path / "notes.txt").write_text("mine")
    report = json.loads(cli("validate", "--look", "sprite", "--json", "--emit", tmp_path).out)
    assert report["passed"]
    passed = {
        (each["name"], each["subject"]) for each in report["checks"] if each["status"] == "passed"
    }
    assert {
        ("draw", "look"),
        ("match the reference", "preset-sprite"),
        ("no NaN", "anime"),
    } <= passed
    # No machine has all four back ends.
    assert any(each["name"] == "draw" and each["status"] == "not run" for each in report["checks"])
    assert {".spv", ".metal", ".hlsl", ".vert", ".frag"} <= {
        each.suffix for each in tmp_path.iterdir()
    }
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_users_broken_model_fails_with_its_file_and_line(cli_error, capsys, tmp_path):
    (tmp_path / "chalk.wgsl").write_text("fn shade(surface: Surface) -> vec3f {\n return nope;\n}")
    (tmp_path / "models.py").write_text(MODELS)
    (tmp_path / "look.toml").write_text('[material]\nmodel = "chalk"\n')
    message = cli_error(
        "validate", "--models", tmp_path / "models.py", "--look", tmp_path / "look.toml"
    )
    assert "chalk.wgsl:2:" in message
    assert "failed" in capsys.readouterr().out


def test_bad_model_files_are_named(cli_error, tmp_path):
    path = tmp_path / "models.py"
    assert "not a file" in cli_error("validate", "--models", path)
    path.write_text("1 / 0")
    assert "ZeroDivisionError" in cli_error("validate", "--models", path)
    path.write_text("")
    assert "needs a --look" in cli_error("validate", "--models", path)


def test_actionlint_accepts_the_workflow(heavy):
    workflows = list((Path(__file__).parents[2] / ".github/workflows").iterdir())
    assert workflows
    program = cache_folder() / "actionlint/bin/actionlint"
    done = subprocess.run([program, *workflows], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
