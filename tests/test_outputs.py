"""No output replaces an input or a read-only file, and a job that stops leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from loading import samples
from support.gltf import Gltf
from wgtoon.viewer.views import unlisted

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses links and POSIX signals")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl A\nf 1/1 2/1 3/1\n"
SMALL = {"size": (8, 8)}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def image(name):
    Path(name).parent.mkdir(exist_ok=True)
    Image.new("RGB", (2, 2), "red").save(name, "PNG")


def obj(stem, statement=""):
    Path(f"{stem}.mtl").write_text(f"newmtl A\nnewmtl Unused\n{statement}\n")
    Path(f"{stem}.obj").write_text(f"mtllib {stem}.mtl\n{TRIANGLE}")
    return f"{stem}.obj"


def gltf_naming(collection, name):
    gltf = Gltf()
    samples.quad(gltf)
    gltf.json["buffers"] = [{"byteLength": len(gltf.binary)}]
    gltf.add(collection, uri=name)
    return str(gltf.save(Path(), "hero.glb"))


def ply_naming(name):
    header = f"ply\nformat ascii 1.0\ncomment TextureFile {name}\nelement vertex 3\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    Path("hero.ply").write_text(f"{header}0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")
    return "hero.ply"


def look_naming(name):
    Path("look.toml").write_text(f'[overrides.None.outline]\nwidth_map = "{name}"\n')
    return f"{obj('hero')} --look look.toml"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


NAMERS = {
    "an unused glTF image": lambda name: gltf_naming("images", name.replace(".", "%2E")),
    "an unused glTF buffer": lambda name: gltf_naming("buffers", name),
    "an unused map": lambda name: obj("hero", f"map_Ks -s 2 2 {name.upper()}"),
    "an option after the name": lambda name: obj("hero", f"bump {name} -bm 2"),
    "an absolute path": lambda name: obj("hero", f"map_Ka {Path(name).absolute()}"),
    "a PLY's texture": ply_naming,
    "a look's image": look_naming,
    "a setting": lambda name: f"{obj('hero')} --set outline.width_map={name}",
}


@pytest.mark.parametrize("namer", NAMERS.values(), ids=NAMERS)
@pytest.mark.parametrize(
    ("victim", "command"),
    [
        ("hero.png", "render {} -o hero.png --skip-existing"),
        ("hero.png", "render {} -o . --skip-existing"),
        ("hero.ids.json", "render {} -o hero.png --layers depth,ids"),
        ("hero.normals.png", "sheet {} -o hero.png --normals"),
        ("hero.json", "sheet {} -o hero.png"),
        ("hero.webp", "animate {} -o hero.webp"),
        ("film/frame_0007.png", "animate {} -o film --skip-existing"),
        ("hero.png", "looks {} -o new/../hero.png"),
    ],
)
def test_no_command_replaces_a_file_that_is_named(cli_error, capsys, namer, victim, command):
    image(victim)
    arguments = command.format(namer(victim)).split()
    before = snapshot()
    assert "part of the" in cli_error(*arguments) + capsys.readouterr().err
    assert snapshot() == before


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("victim", ["a.obj", "a.mtl", "look.toml", "mine.py", "mine.wgsl"])
def test_a_link_does_not_hide_an_input(cli_error, link, victim):
    Path("mine.py").write_text("import wgtoon\nclass Mine(wgtoon.Material):\n shader = 'mine.wgsl'")
    Path("mine.wgsl").touch()
    wt.Look.load("toon").save("look.toml")
    model = obj("a")
    link(victim, "out.lines.png")
    options = ("--look", "look.toml", "--models", "mine.py", "--layers", "lines")
    with unlisted():
        assert "Choose another output" in cli_error("render", model, *options, "-o", "out.png")
    assert not Path("out.png").exists()


@pytest.mark.parametrize(
    "write",
    [
        lambda scene: wt.render_layers(scene, **SMALL).save("hero.png"),
        lambda scene: wt.sheet(scene, cell=16, directions=1, normals=True).save("hero.png"),
    ],
)
@pytest.mark.parametrize("holder", ["file", "mesh", "node's look"])
def test_what_is_saved_later_remembers_its_inputs(write, holder):
    image(victim := "hero.normals.png")
    scene, corners = wt.Scene(), [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
    if holder == "file":
        scene.add(wt.load(obj("hero", f"norm {victim}")))
    else:
        texture, look = (victim, None) if holder == "mesh" else (None, wt.MToon(matcap=victim))
        scene.add(wt.Mesh(corners, [(0, 1, 2)], uvs=[(0, 0)] * 3, texture=texture), look=look)
    before = snapshot()
    with pytest.raises(wt.WgtoonError, match=r"hero\.normals\.png is part of the"):
        write(scene)
    assert snapshot() == before


def test_an_old_normal_map_is_removed_only_while_nothing_uses_it():
    for statement, stays in (("", False), ("norm s.normals.png", True)):
        wt.sheet(wt.load(obj("a")), "s.png", cell=16, directions=1, normals=True)
        wt.sheet(wt.load(obj("b", statement)), "s.png", cell=16, directions=1)
        assert Path("s.normals.png").exists() == stays


@pytest.mark.parametrize("skip_existing", [False, True])
@pytest.mark.parametrize("namer", list(NAMERS.values())[:6], ids=list(NAMERS)[:6])
def test_one_models_output_never_replaces_anothers_input(namer, skip_existing):
    for name in ("a.png", "b.lines.png"):
        image(name)
    models = [obj("a"), obj("b"), namer("a.png"), obj("last", "disp b.lines.png")]
    before = snapshot()
    outcomes = wt.batch(wt.still, models, ".", skip_existing=skip_existing, layers="lines", **SMALL)
    assert [each.status for each in outcomes] == ["failed", "failed", "done", "done"]
    assert "part of the model last.obj" in outcomes[1].error
    assert snapshot().items() >= before.items()


def test_a_job_of_ones_own_is_held_to_the_same_rule():
    image("a.small.png")

    def job(scene, output):
        wt.save(wt.render(scene, **SMALL), output.with_suffix(".small.png"))

    outcomes = wt.batch(job, [obj("a"), obj("b", "refl a.small.png")], ".")
    assert [each.status for each in outcomes] == ["failed", "done"]
    assert Image.open("a.small.png").size == (2, 2)


def test_two_jobs_never_write_one_file():
    outcomes = wt.batch(wt.still, [obj("a"), obj("a.lines")], "out", layers="lines", **SMALL)
    assert [each.status for each in outcomes] == ["failed", "done"]
    assert "the output for a.lines.obj" in outcomes[0].error


@pytest.mark.parametrize(
    ("locked", "write"),
    [
        ("a.lines.png", lambda scene: wt.still(scene, "a.png", layers="lines", **SMALL)),
        ("a.png", lambda scene: wt.save(wt.render(scene, **SMALL), "a.png")),
        ("a.json", lambda scene: wt.sheet(scene, "a.png", cell=16, directions=1)),
        ("a.gif", lambda scene: wt.animate(scene, "a.gif", fps=1, **SMALL)),
        ("a/frame_0001.png", lambda scene: wt.animate(scene, "a", fps=1, **SMALL)),
        ("a.toml", lambda _: wt.Look.load("toon").save("a.toml")),
    ],
)
def test_a_read_only_file_is_not_replaced(locked, write):
    write(scene := wt.load(obj("model")))
    Path(locked).chmod(0o444)
    before = {path: path.stat().st_ino for path in snapshot()}
    with pytest.raises(wt.WgtoonError, match=f"{Path(locked).name}: it is read-only"):
        write(scene)
    assert {path: path.stat().st_ino for path in snapshot()} == before


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "sheet -o a.png --cell 32",
        *(f"animate -o {name} --size 64 --fps 2" for name in ("a.gif", "a.mp4", "a.webp", "a")),
    ],
)
def test_a_full_disk_gives_a_message_and_leaves_nothing(cli_error, command):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
    try:
        message = cli_error(*command.split())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Cannot write a" in message
    assert not list(Path().iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
def test_a_full_disk_behind_standard_output_gives_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "wgtoon", "looks", "--schema"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "error: [Errno 28] No space left on device\n")


@posix_only
@pytest.mark.parametrize("ignores_hang_up", [False, True])
def test_losing_the_terminal_cleans_up_unless_under_nohup(ignores_hang_up):
    command = [sys.executable, "-m", "wgtoon", "animate", obj("a"), "-o", "film/a.webp"]
    handler = signal.SIG_IGN if ignores_hang_up else signal.SIG_DFL
    seconds = ["--size", "16", "--seconds", "20" if ignores_hang_up else "9999"]
    with subprocess.Popen(
        command + seconds, preexec_fn=lambda: signal.signal(signal.SIGHUP, handler)
    ) as process:
        while not list(Path().glob("film/.*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGHUP)
    left = [each.name for each in Path("film").iterdir()]
    assert (process.returncode, left) == ((0, ["a.webp"]) if ignores_hang_up else (130, []))


def test_an_image_that_a_setting_drops_from_the_look_is_still_kept(cli_error, tmp_path):
    wt.save(np.full((1, 4, 4), 200, np.uint8), ramp := tmp_path / "ramp.png")
    (look := tmp_path / "look.toml").write_text('[material]\nmodel = "ramp"\ntones = "ramp.png"\n')
    assert "ramp.png" in cli_error(
        "render", "--look", look, "--set", "material.model=toon", "-o", ramp
    )
