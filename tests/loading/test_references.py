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

    def load(uri, real_path):
        (folder / real_path).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (1, 1), "blue").save(folder / real_path)
        gltf = Gltf()
        samples.quad(gltf, material=gltf.material(texture=gltf.texture(samples.PIXELS)))
        gltf.json["images"] = [{"uri": uri}]
        return gltf.load(folder).nodes[1].mesh.parts[0].paint.texture.picture.pixels.tolist()

    return load


BLUE = [[[0, 0, 255, 255]]]


@pytest.mark.parametrize(
    ("uri", "real_path"),
    [
        ("../textures/a.png", "../textures/a.png"),
        ("..\\..\\Textures\\wood\\A.PNG", "../../textures/wood/a.png"),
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


def test_another_file_one_level_up_is_named(load_with):
    with pytest.warns(wt.WgtoonWarning, match=r"photos.a\.png, which is outside"):
        assert load_with("../photos/a.png", "../photos/a.png") == BLUE


@pytest.mark.parametrize(
    "uri", ["../../photos/a.png", "..%2F..%2Fphotos/a.png", "../textures/../../photos/a.png"]
)
def test_a_file_further_away_is_refused(load_with, uri):
    with pytest.raises(wt.InvalidValueError, match="outside its folder"):
        load_with(uri, "../../photos/a.png")


@pytest.mark.parametrize("prefix", ["", "file://", "x:/../../../../../../../../../.."])
def test_an_absolute_path_is_never_followed(load_with, tmp_path, prefix):
    with pytest.raises(wt.WgtoonError, match=r"missing|outside"):
        load_with(prefix + (tmp_path / "a.png").as_posix(), tmp_path / "a.png")


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_a_link_that_leads_out_is_named(load_with, tmp_path):
    (tmp_path / "a/b/models/link.png").symlink_to(tmp_path / "far.png")
    with pytest.warns(wt.WgtoonWarning, match=r"far\.png, which is outside"):
        load_with("link.png", tmp_path / "far.png")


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
