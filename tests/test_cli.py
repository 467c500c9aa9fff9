import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from wgtoon.cli import main

NO_DRIVERS = {
    "VK_ICD_FILENAMES": "/none.json",
    "VK_DRIVER_FILES": "/none.json",
    "__EGL_VENDOR_LIBRARY_FILENAMES": "/none.json",
}
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="hides drivers from Linux's loaders"
)


def run(*arguments, **environment):
    headless = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    }
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=headless | environment,
        capture_output=True,
        text=True,
    )


@pytest.fixture
def model(tmp_path):
    gltf = Gltf()
    gltf.node(
        name="[bold]Box",
        mesh=gltf.mesh(**shapes.cube(), material=gltf.material((1, 0, 0, 1), name="Paint")),
    )
    gltf.node(name="Ball", mesh=gltf.mesh(**shapes.sphere(rings=8)), translation=[2, 0, 0])
    return gltf.save(tmp_path)


def test_with_no_display_the_demo_renders_silently(tmp_path):
    done = run("-m", "wgtoon", "render", "-o", tmp_path / "new/demo.png", "--size", "96x64")
    assert (done.returncode, done.stderr) == (0, "")
    assert np.array_equal(
        Image.open(tmp_path / "new/demo.png"), wt.render(wt.demo_scene(), size=(96, 64))
    )


@linux_only
@pytest.mark.parametrize("command", ["render", "doctor"])
def test_with_no_driver_it_names_the_package(tmp_path, command):
    (tmp_path / "out.png").write_text("precious")
    done = run(
        "-m",
        "wgtoon",
        command,
        *(["-o", tmp_path / "out.png"] * (command == "render")),
        **NO_DRIVERS,
    )
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "mesa-vulkan-drivers" in done.stderr
    assert (tmp_path / "out.png").read_text() == "precious"


def test_help_imports_neither_numpy_nor_wgpu():
    done = run("-X", "importtime", "-m", "wgtoon", "--help")
    assert "render" in done.stdout
    assert not {line.split()[-1] for line in done.stderr.splitlines()} & {"numpy", "wgpu"}


@pytest.mark.parametrize(
    "command",
    [
        "render",
        "animate",
        "sheet",
        "view",
        "looks",
        "validate",
        "info",
        "doctor",
        "export bevy",
        "export glsl",
    ],
)
def test_every_command_has_help(cli, command):
    assert f"wgtoon {command}" in cli(*command.split(), "--help").out


def test_options_mean_what_they_mean_in_python(cli, model, tmp_path):
    cli(
        "render",
        model,
        "-o",
        tmp_path / "out.png",
        "--look",
        "toon",
        "--set",
        "material.band_count=2",
        "--set",
        "outline.color=#00f",
        "--size",
        "80X60",
        "--yaw",
        "-40",
        "--pitch",
        "30",
        "--ortho",
        "--sun",
        "-1,2,3",
        "--background",
        "navy",
        "--no-antialias",
        "--hide",
        "Ba*",
    )
    scene = wt.load(model)
    scene.lights, scene.find("Ball")[0].visible = [wt.Sun((-1, 2, 3))], False
    look = wt.Look(wt.Toon(band_count=2), wt.Look.load("toon").outline.replace(color="blue"))
    expected = wt.render(
        scene,
        look,
        wt.Camera.fit(scene, -40, 30, True),
        size=(80, 60),
        background="navy",
        antialias=False,
    )
    assert np.array_equal(Image.open(tmp_path / "out.png"), expected)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["gone.glb"], "gone.glb does not exist"),
        (["bad.glb"], "bad.glb: It is neither GLB nor glTF"),
        (["--set", "material.treshold=1"], 'Did you mean "threshold"'),
        (["--set", "threshold"], "NAME=VALUE"),
        (["--look", "gone.toml"], "gone.toml does not exist"),
        (["--size", "0x10"], "at least 1"),
        (["--size", "99999x10"], "at most 32768"),
        (["--size", "big"], "WIDTHxHEIGHT"),
        (["--sun", "1,2"], "three numbers"),
        (["--hide", "Nothing"], "No node matches"),
        (["--backend", "metal" if sys.platform != "darwin" else "dx12"], "exists only on"),
    ],
)
def test_a_failure_is_one_line_and_leaves_the_output_alone(
    cli_error, tmp_path, monkeypatch, arguments, named
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.glb").write_text("not a model")
    (tmp_path / "out.png").write_text("precious")
    message = cli_error("render", *arguments, "-o", "out.png")
    assert named in message
    assert "\n" not in message
    assert (tmp_path / "out.png").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_model_is_never_taken_for_the_output(cli_error, model):
    before = model.read_bytes()
    assert ".png" in cli_error("render", "-o", model)
    assert model.read_bytes() == before


def test_a_write_that_fails_midway_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(path, _):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "out.png").write_text("precious")
    monkeypatch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
    with pytest.raises(wt.WgtoonError, match="No space left"):
        wt.save(np.zeros((2, 2, 4), np.uint8), tmp_path / "out.png")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]


def test_info_lists_names_as_they_are(cli, model):
    rows = [line.split() for line in cli("info", model).out.splitlines()]
    assert ["Triangles", str(12 + 224)] in rows
    assert ["[bold]Box", "12", "Paint"] in rows
    assert ["Size", "4", "x", "2", "x", "2"] in rows


def test_doctor_names_the_adapter_and_the_tools(cli):
    report = cli("doctor").out
    assert f"drawn by {wt.Renderer((1, 1)).adapter.name}" in report
    assert "naga-cli" in report


@pytest.mark.parametrize(
    "command",
    [
        "info {}",
        "render {} -o a.png --size 8",
        "render {} -o out/ --size 8",
        "render {} -o a.png --clip Run",
        "render {} -o a.png --hide Nothing",
        "render {} -o a.png --look bad.toml",
    ],
)
def test_no_control_code_in_a_name_reaches_the_terminal(capsys, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    name, gltf = "Odd\x1b]0;\x07\x9b\r\n\u202eName", Gltf()
    node = gltf.node(name=name, mesh=gltf.mesh(**shapes.cube(), material=gltf.material(name=name)))
    gltf.node(name=name, camera=gltf.add("cameras", type="perspective", perspective={"yfov": 0}))
    gltf.channel(node, "scale", [0], [(1, 1, 1)], clip=name)
    (tmp_path / "bad.toml").write_text(f"[{json.dumps(name)}]")
    said = ""
    try:
        main(command.format(gltf.save(tmp_path).name).split())
    except SystemExit as stopped:
        said = stopped.code
    said += "".join(capsys.readouterr())
    assert r"Odd\x1b]0;\x07\x9b\r\n\u202eName" in said
    assert said.replace("\n", "").isprintable()


def test_a_pipe_in_a_windows_code_page_survives_any_name(tmp_path):
    (tmp_path / "a.obj").write_text("o 髪\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "utf-8")
    done = run("-m", "wgtoon", "info", tmp_path / "a.obj", PYTHONIOENCODING="cp1252")
    assert (done.returncode, r"\u9aea" in done.stdout) == (0, True)
