"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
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


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0: Thu", False),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Wed", False),
        ("darwin", "arm64", "Darwin Kernel Version 23.0.0: Fri", True),
        ("win32", "AMD64", "10.0.22631", True),
        ("linux", "x86_64", "#1 SMP PREEMPT_DYNAMIC", True),
    ],
)
def test_only_packages_with_a_wheel_are_required(system, machine, version, has_wheel):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    there = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    names = {x.name for x in map(Requirement, listed) if not x.marker or x.marker.evaluate(there)}
    assert ("imgui-bundle" in names, "trimesh" in names) == (has_wheel, False)


def test_without_optional_packages_only_the_viewer_asks_for_one(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    script = """
import sys
sys.modules.update(dict.fromkeys(["imgui_bundle", "tomlkit", "trimesh"]))
import wgtoon as wt
from wgtoon.cli import main
wt.Look.load("toon").save("a.toml")
main(["render", "a.obj", "--look", "a.toml", "--size", "8", "-o", "a.png"])
try:
    wt.view("a.obj")
except wt.WgtoonError as error:
    print(error)
"""
    assert "pip install imgui-bundle" in run(sys.executable, "-c", script, cwd=tmp_path)
