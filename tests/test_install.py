"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    """Built from the source distribution, so that it is checked too."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "docs"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Test")):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_renders_and_exports(tmp_path, source):
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        source(tmp_path / "source"),
    )
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    homes = run(
        sys.executable,
        "-c",
        "import wgtoon, wgsl, bevy_export as b; print(wgtoon.__file__, wgsl.__file__, b.__file__)",
        **elsewhere,
    )
    assert homes.count(str(site)) == 3
    run(sys.executable, "-m", "wgtoon", "render", "-o", "demo.png", "--size", "64x64", **elsewhere)
    assert len(Image.open(tmp_path / "demo.png").getcolors(4096)) > 20
    run(
        sys.executable,
        "-m",
        "wgtoon",
        "export",
        "bevy",
        "--look",
        "toon",
        "-o",
        "crate",
        **elsewhere,
    )
    assert any(
        "struct ToonMaterial" in each.read_text() for each in (tmp_path / "crate/src").rglob("*.rs")
    )
