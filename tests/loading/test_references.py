"""Which files a model may pull in."""

import sys
import unicodedata

import pytest
from PIL import Image

import wgtoon as wt
from loading import samples
from support.gltf import Gltf


@pytest.fixture
def load_with(tmp_path):
    """Loads a/b/models/model.glb, whose texture has this URI, and gives its one pixel."""
    folder = tmp_path / "a/b/models"
    folder.mkdir(parents=True)

    def load(uri, real_path, root=None):
        (folder / real_path).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (1, 1), "blue").save(folder / real_path)
        gltf = Gltf()
        samples.quad(gltf, material=gltf.material(texture=gltf.texture(samples.PIXELS)))
        gltf.json["images"] = [{"uri": uri}]
        scene = wt.load(gltf.save(folder), root)
        return scene.nodes[1].mesh.parts[0].paint.texture.picture.pixels.tolist()

    return load


BLUE = [[[0, 0, 255, 255]]]


@pytest.mark.parametrize(
    ("uri", "real_path"),
    [
        ("../textures/a.png", "../textures/a.png"),
        ("..\\Textures\\wood\\A.PNG", "../textures/wood/a.png"),
        ("../models/a.png", "a.png"),
        ("C:\\Users\\artist\\maps\\a.png", "maps/a.png"),
        ("\\\\server\\share\\a.png", "a.png"),
        ("file:///home/artist/a.png", "a.png"),
        ("100%25.png", "100%25.png"),
        (unicodedata.normalize("NFD", "caf\xe9.png"), "caf\xe9.png"),
    ],
)
def test_ordinary_layouts_load_without_a_word(load_with, uri, real_path):
    assert load_with(uri, real_path) == BLUE


@pytest.mark.parametrize(
    ("uri", "real_path"),
    [
        ("../a.png", "../a.png"),
        ("../photos/a.png", "../photos/a.png"),
        ("../models-old/a.png", "../models-old/a.png"),
        ("../../textures/a.png", "../../textures/a.png"),
        ("..%2F..%2Fphotos/a.png", "../../photos/a.png"),
        ("../textures/../../photos/a.png", "../../photos/a.png"),
    ],
)
def test_any_other_file_is_read_only_below_root(load_with, tmp_path, uri, real_path):
    (tmp_path / "elsewhere").mkdir()
    for root in (None, tmp_path / "elsewhere"):
        with pytest.raises(wt.InvalidValueError, match=r"outside its folder.*--root"):
            load_with(uri, real_path, root)
    assert load_with(uri, real_path, tmp_path / "a") == BLUE


def test_a_root_must_exist(load_with, tmp_path):
    with pytest.raises(wt.MissingFileError, match="not a folder"):
        load_with("a.png", "a.png", tmp_path / "gone")


def test_an_absolute_path_is_followed_below_root(load_with, tmp_path):
    assert load_with((tmp_path / "a.png").as_uri(), tmp_path / "a.png", tmp_path) == BLUE


@pytest.mark.parametrize("prefix", ["", "file://", "x:/../../../../../../../../../.."])
def test_an_absolute_path_is_otherwise_never_followed(load_with, tmp_path, prefix):
    with pytest.raises(wt.WgtoonError, match=r"missing|outside"):
        load_with(prefix + (tmp_path / "a.png").as_posix(), tmp_path / "a.png")


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
@pytest.mark.parametrize(
    ("link", "target", "uri"),
    [("models/link.png", "far.png", "link.png"), ("textures", "", "../textures/far.png")],
)
def test_a_link_that_leads_out_is_refused(load_with, tmp_path, link, target, uri):
    (tmp_path / "a/b" / link).symlink_to(tmp_path / target)
    with pytest.raises(wt.InvalidValueError, match="outside its folder"):
        load_with(uri, tmp_path / "far.png")


@pytest.mark.parametrize("uri", ["a\0.png", "a" * 5000, ".", "a.png/b.png"], ids=range(4))
def test_a_name_that_is_no_file_is_refused(load_with, uri):
    with pytest.raises(wt.WgtoonError, match=r"missing|not a file"):
        load_with(uri, "a.png")


def test_an_obj_is_drawn_without_what_it_may_not_have(tmp_path):
    folder = tmp_path / "a/b"
    folder.mkdir(parents=True)
    Image.new("RGB", (1, 1)).save(tmp_path / "far.png")
    (folder / "a.mtl").write_text("newmtl A\nmap_Kd ../../far.png\n")
    (folder / "a.obj").write_text(samples.OBJ.replace("l 1 2", ""))
    with pytest.warns(wt.WgtoonWarning, match=r"far\.png.*drawn without"):
        assert wt.load(folder / "a.obj").nodes[0].mesh.parts[0].paint.texture is None


@pytest.mark.parametrize("command", ["info {}", "render {} -o a.png", "render {} -o out/"])
def test_commands_take_a_root(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "a.mtl").write_text("newmtl A\n")
    model = "models/a.obj"
    (tmp_path / model).write_text("mtllib ../a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl A\nf 1 2 3")
    arguments = command.format(model).split() + ["--size", "8"] * command.startswith("render")
    assert "outside its folder" in cli(*arguments).err
    assert not cli(*arguments, "--root", ".").err
