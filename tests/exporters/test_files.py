"""No exporter leaks an image, replaces an input or leaves a mess on a full disk."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import wgtoon as wt

pytestmark = [
    pytest.mark.parametrize("target", [name[7:] for name in dir(wt) if name.startswith("export_")]),
    pytest.mark.filterwarnings("ignore:.*outside its folder", "ignore:The GLSL holds"),
]
WAYS_OUT = {
    "a relative path": 'threshold_map = "../private/passport.png"',
    "an absolute path": "threshold_map = '{home}/private/passport.png'",
    "a texture folder": 'threshold_map = "../textures/passport.png"',
    "a folder with a longer name": 'threshold_map = "../look2/passport.png"',
    "a linked file": 'threshold_map = "linked.png"',
    "a linked folder": 'threshold_map = "linked/passport.png"',
    "a ramp": 'model = "ramp"\ntones = "../private/passport.png"',
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def export(target):
    return getattr(wt, f"export_{target}")


@pytest.fixture
def home(tmp_path):
    for name in ("private", "textures", "look2", "look/maps"):
        (tmp_path / name).mkdir(parents=True)
        Image.new("RGB", (4, 2), (1, 2, 3)).save(tmp_path / name / "passport.png")
    (tmp_path / "look/linked.png").symlink_to(tmp_path / "private/passport.png")
    (tmp_path / "look/linked").symlink_to(tmp_path / "private", target_is_directory=True)
    return tmp_path.resolve()


def look_file(home, lines):
    path = home / "look/a.toml"
    path.write_text("[material]\n" + lines.format(home=home))
    return path


@pytest.mark.parametrize("way", WAYS_OUT)
def test_an_image_from_outside_the_looks_folder_needs_a_root(export, home, way):
    look = look_file(home, WAYS_OUT[way])
    for root in (None, home / "look/maps"):
        with pytest.raises(wt.InvalidValueError, match=r"passport\.png.*--root"):
            export(wt.Look.load(look).replace(outline=None), home / "out", root=root, force=True)
    assert not (home / "out").exists()
    [image] = export(look, home / "out", root=home).images
    assert image.name == "passport.png"


def test_the_command_takes_a_root_and_lists_what_it_embeds(target, cli, cli_error, home):
    command = ("export", target, "-o", home / "out", "--look")
    inside = look_file(home, 'threshold_map = "maps/passport.png"')
    assert str(home / "look/maps/passport.png") in cli(*command, inside).out
    private = home / "private/passport.png"
    assert str(private) in cli(*command, inside, "--set", f"material.threshold_map={private}").out

    outside = look_file(home, WAYS_OUT["a relative path"])
    assert "--root" in cli_error(*command, outside, "--set", "material.threshold=0.1")
    assert "not a folder" in cli_error(*command, outside, "--root", home / "missing")
    assert str(private) in cli(*command, outside, "--root", private.parent).out


def test_an_image_of_an_override_is_refused_if_it_would_be_embedded(target, export, home):
    look = look_file(home, "[overrides.Face.material]\n" + WAYS_OUT["a relative path"])
    if target == "glsl":
        assert export(look, home / "out").images == ()
    else:
        with pytest.raises(wt.InvalidValueError, match="--root"):
            export(look, home / "out")


@pytest.mark.parametrize("linked", [False, True])
def test_force_does_not_replace_an_input(export, home, linked):
    image = home / "private/passport.png"
    taken = export("toon", home / "out").paths[0]
    taken.unlink()
    if linked:
        taken.symlink_to(image)
    else:
        image = image.rename(taken)
    before = contents(home)
    with pytest.raises(wt.InvalidValueError, match="part of the look"):
        export(wt.Look(wt.Toon(), wt.Outline(width_map=image)), home / "out", force=True)
    assert contents(home) == before


def test_force_does_not_replace_a_read_only_file(export, home):
    taken = export("toon", home / "out").paths[0]
    taken.write_text("mine")
    taken.chmod(0o444)
    before = contents(home)
    with pytest.raises(wt.WgtoonError, match="read-only"):
        export("toon", home / "out", force=True)
    assert contents(home) == before


def test_an_earlier_exports_file_is_not_removed_if_it_is_read_only(export, home):
    textured = wt.TwoBand(threshold_map=home / "private/passport.png")
    plain = set(export(wt.TwoBand(), home / "out").paths)
    [stale, *_] = set(export(textured, home / "out").paths) - plain
    stale.chmod(0o444)
    export(wt.TwoBand(), home / "out")
    assert stale.exists()


def test_a_disk_that_fills_midway_leaves_the_folder_as_it_was(export, tmp_path, monkeypatch):
    export("toon", tmp_path / "old")
    before, written = contents(tmp_path), []

    def write_bytes(path, data):
        written.append(path.write_text("half"))
        if len(written) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    for name in ("old", "new"):
        written.clear()
        with pytest.raises(wt.WgtoonError, match="No space left"):
            export("manga", tmp_path / name)
    assert contents(tmp_path) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit the size of files")
def test_no_room_for_scratch_files_gives_one_message(target, tmp_path):
    command = f'ulimit -f 4; exec "$0" -B -m wgtoon export {target} -o out'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith("error: Cannot write a temporary file: File too large.")
    assert list(tmp_path.iterdir()) == []
