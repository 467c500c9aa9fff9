"""OBJ, STL and PLY."""

import os
import struct
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image

import wgtoon as wt
from loading import samples
from support import shapes
from support.pixels import centre

PEACH = [245, 158, 107, 255]
OBJ = (
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n{}f 1/1 2/2 3/3 4/4\n"
)
TEXTURED = OBJ.format("mtllib a.mtl\nusemtl A\n")
PLY = """ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 2
property list uchar int vertex_indices
end_header
-1 -1 0 51 102 153
1 -1 0 51 102 153
1 1 0 51 102 153
-1 1 0 51 102 153
3 0 1 2
3 0 2 3
"""


def drawn(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    scene = wt.load(path)
    scene.lights = [wt.Sun((0, 0, 1))]
    return wt.render(scene, wt.TwoBand(), shapes.front_camera(1.9), size=(8, 8), antialias=False)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "ply", "obj"])
def test_a_bare_mesh_draws_in_peach(tmp_path, kind):
    data = trimesh.creation.box((2, 2, 2)).export(file_type=kind)
    assert centre(drawn(tmp_path / f"box.{kind[:3].upper()}", data)) == PEACH


def test_uvs_alone_are_no_colour(tmp_path):
    assert centre(drawn(tmp_path / "quad.obj", OBJ.format(""))) == PEACH


def test_vertex_colours_are_srgb(tmp_path):
    assert centre(drawn(tmp_path / "quad.ply", PLY)) == [51, 102, 153, 255]


def test_mtl_colours_and_upright_textures(tmp_path):
    image = Image.new("RGB", (8, 8), "blue")
    image.paste("red", (0, 0, 8, 4))
    image.save(tmp_path / "Flag.png")
    (tmp_path / "a b.mtl").write_text(
        "newmtl Plain\nKd 0.2 0.4 0.6\nnewmtl Flag\nKd 0 0 0\nmap_Kd -s 1 1 1 .\\flag.PNG\n"
    )
    plain, flag = (
        drawn(tmp_path / "quad.obj", OBJ.format(f"mtllib a b.mtl\nusemtl {name}\n"))
        for name in ("Plain", "Flag")
    )
    assert centre(plain) == [51, 102, 153, 255]
    assert [flag[2, 4].tolist(), flag[5, 4].tolist()] == [[255, 0, 0, 255], [0, 0, 255, 255]]


def test_a_missing_material_library_is_reported_and_survived(tmp_path):
    with pytest.warns(wt.WgtoonWarning, match=r"gone\.mtl"):
        assert (
            centre(drawn(tmp_path / "quad.obj", OBJ.format("mtllib gone.mtl\nusemtl A\n"))) == PEACH
        )


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace(" ", "\t").replace("\n", "\n  "),
        lambda text: (
            "# caf\xe9, mtllib none\n".encode("latin-1") + text.replace("\n", " # note\n").encode()
        ),
    ],
)
def test_an_obj_as_people_save_it(tmp_path, retype):
    clean = drawn(tmp_path / "clean.obj", OBJ.format(""))
    assert (drawn(tmp_path / "typed.obj", retype(OBJ.format(""))) == clean).all()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obj", b"\x89PNG not a model"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv nan 1 0\nf 1 2 3\n"),
        ("a.stl", trimesh.creation.box().export(file_type="stl")[:-7]),
        ("a.stl", b"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"),
        ("a.ply", PLY.encode()[:-8]),
        ("a.ply", PLY.replace("3 0 2 3", "3 0 2 9").encode()),
        ("a.ply", b""),
        ("a.fbx", b"Kaydara"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, name, content):
    with pytest.raises(wt.InvalidValueError, match=name):
        drawn(tmp_path / name, content)


def test_a_missing_file_is_a_file_not_found_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.stl") as raised:
        wt.load(tmp_path / "gone.stl")
    assert isinstance(raised.value, wt.WgtoonError)


def signed_areas(mesh):
    a, b, c = mesh.positions[mesh.faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),
        ([(0, 0), (2, 1), (4, 0), (4, 3), (2, 2), (0, 3)], 8),
        ([(0, 0), (1, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 7),
    ],
)
def test_a_concave_polygon_is_covered_once(tmp_path, outline, area, winding):
    text = "".join(f"v {x} {y} 0\n" for x, y in outline[::winding])
    (tmp_path / "a.obj").write_text(text + "f " + " ".join(map(str, range(-len(outline), 0))))
    areas = winding * signed_areas(wt.load(tmp_path / "a.obj").nodes[0].mesh)
    assert (len(areas), areas.sum(), areas.min() >= 0) == (len(outline) - 2, area, True)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_mixes_polygons_and_colours_each(tmp_path, encoding):
    points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0)]
    (tmp_path / "a.ply").write_bytes(samples.ply(encoding, points, [(1, 4, 2), (0, 1, 2, 3)]))
    mesh = wt.load(tmp_path / "a.ply").nodes[0].mesh
    assert signed_areas(mesh).tolist() == [0.5] * 3
    reds = mesh.geometry.colors[mesh.faces[:, 0], 0]
    assert reds == pytest.approx([0, 0.0212, 0.0212], abs=1e-4)  # 40 of 255, in linear light.


@pytest.mark.parametrize("libraries", ["mtllib a.mtl\nmtllib b.mtl", "mtllib a.mtl b.mtl"])
def test_objects_take_materials_from_several_libraries(tmp_path, libraries):
    (tmp_path / "a.mtl").write_text("newmtl Red#1\nKd 1 0 0\n")
    (tmp_path / "b.mtl").write_text("newmtl Thin glass\nKd 0 0 1\nTr 0.25\n")
    faces = "usemtl Red#1\no One\nf 1 2 3\no Two\nf 1/1 3/3 \\\n4/4\nusemtl Thin glass\n"
    (tmp_path / "a.obj").write_text(OBJ.format(f"{libraries}\n{faces}"))
    colors = {
        node.name: [(part.face_count, part.paint.color) for part in node.mesh.parts]
        for node in wt.load(tmp_path / "a.obj").nodes
    }
    assert colors == {"One": [(1, (1, 0, 0, 1))], "Two": [(1, (1, 0, 0, 1)), (2, (0, 0, 1, 0.75))]}


@pytest.mark.parametrize(("second", "names"), [("4 5 6", ["Arm", "Leg"]), ("1 3 4", ["a"])])
def test_groups_become_nodes_unless_they_share_a_surface(tmp_path, second, names):
    vertices = "".join(f"v {n} {n * n} 0\n" for n in range(6))
    (tmp_path / "a.obj").write_text(f"{vertices}g Arm\nf 1 2 3\ng Leg\nf {second}\n")
    assert [node.name for node in wt.load(tmp_path / "a.obj").nodes] == names


def test_relative_indices_count_back_from_their_own_line_in_a_long_file(tmp_path):
    count = 13_001
    rows = (f"v {n} 0 0\nv {n} 1 0\nv {n} 0 1\nf -3 -2 -1\n" for n in range(count))
    (tmp_path / "a.obj").write_text("\no A\n" + "".join(rows))
    mesh = wt.load(tmp_path / "a.obj").nodes[0].mesh
    assert (mesh.positions[mesh.faces][..., 0] == np.arange(count)[:, None]).all()


def test_a_vertex_with_two_uvs_is_split(tmp_path):
    (tmp_path / "a.obj").write_text(OBJ.format("v -2 0 0\nf 1/3 4/1 5/2\n"))
    geometry = wt.load(tmp_path / "a.obj").nodes[0].mesh.geometry
    uvs = geometry.uvs[geometry.faces[:2], :2].tolist()
    assert uvs == [[[1, 0], [0, 1], [1, 1]], [[0, 1], [1, 1], [1, 0]]]


def test_lines_are_reported_and_the_triangles_beside_them_kept(tmp_path):
    with pytest.warns(wt.WgtoonWarning, match="points and lines"):
        assert centre(drawn(tmp_path / "quad.obj", OBJ.format("l 1 2\n"))) == PEACH


def test_a_padded_binary_stl_with_z_up(tmp_path):
    (tmp_path / "a.stl").write_bytes(trimesh.creation.box().export(file_type="stl") + bytes(9))
    scene = wt.load(tmp_path / "a.stl", up="z")
    assert scene.triangle_count == 12
    assert (scene.nodes[0].transform @ (1, 2, 3, 1)).tolist() == [1, 3, -2, 1]


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("shift_jis", "赤", "青"),
        ("shift_jis", "表", "ソ"),
        ("gbk", "红色", "蓝色"),
        ("gbk", "a聽", "a"),
        ("big5", "功", "許"),
        ("cp1251", "Кожа", "Трон"),
    ],
)
def test_names_in_any_encoding_are_matched_as_bytes(tmp_path, encoding, first, second):
    library = f"newmtl {first}\nKd 1 0 0\nnewmtl {second}\nKd 0 0 1\n"
    (tmp_path / "a.mtl").write_bytes(library.encode(encoding))
    faces = f"mtllib a.mtl\no {first}\nusemtl {first}\nf 1 2 3\no {second}\nusemtl {second}\n"
    (tmp_path / "a.obj").write_bytes(OBJ.format(faces).encode(encoding))
    scene = wt.load(tmp_path / "a.obj")
    assert [[part.paint.color for part in node.mesh.parts] for node in scene.nodes] == [
        [(1, 0, 0, 1)],
        [(0, 0, 1, 1)],
    ]
    names = [name for node in scene.nodes for name in (node.name, node.mesh.parts[0].paint.name)]
    assert len({name.encode() for name in names}) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are not bytes")
def test_a_file_whose_name_holds_the_byte_of_a_backslash(tmp_path):
    folder, name = (os.fsdecode(each.encode("shift_jis")) for each in ("表", "ソ.png"))
    (tmp_path / folder).mkdir()
    Image.new("RGB", (1, 1), "blue").save(tmp_path / folder / name)
    (tmp_path / "a.mtl").write_bytes("newmtl A\nmap_Kd 表\\ソ.png\n".encode("shift_jis"))
    assert centre(drawn(tmp_path / "a.obj", TEXTURED)) == [0, 0, 255, 255]


@pytest.mark.parametrize("line", ["mtllib old name.mtl\n", ""])
def test_a_library_of_the_models_own_name_stands_in(tmp_path, line):
    (tmp_path / "quad.mtl").write_text("newmtl A\nKd 0 0 1\n")
    with pytest.warns(wt.WgtoonWarning, match=r"quad\.mtl is used instead"):
        image = drawn(tmp_path / "quad.obj", OBJ.format(f"{line}usemtl A\n"))
    assert centre(image) == [0, 0, 255, 255]


def test_a_librarys_images_may_lie_beside_it(tmp_path):
    (tmp_path / "lib").mkdir()
    Image.new("RGB", (1, 1), "blue").save(tmp_path / "lib/t.png")
    (tmp_path / "lib/a.mtl").write_text("newmtl A\nmap_Kd t.png\n")
    text = TEXTURED.replace("a.mtl", "lib/a.mtl")
    assert centre(drawn(tmp_path / "a.obj", text)) == [0, 0, 255, 255]


@pytest.mark.parametrize(
    ("statements", "alphas"),
    [
        ("map_Kd rgba.png", [255, 255]),
        ("map_Kd rgba.png\nd 0.6", [153, 153]),
        ("map_Kd rgba.png\nmap_d ./RGBA.png", [0, 255]),
        ("map_Kd rgba.png\nmap_d -imfchan l grey.png", [255, 0]),
        ("map_Kd grey.png\nmap_d grey.png", [255, 255]),
        ("map_d rgba.png", [0, 255]),
    ],
)
def test_only_map_d_makes_holes(tmp_path, statements, alphas):
    rgba = np.full((8, 8, 4), 200, np.uint8)
    rgba[..., 3] = np.repeat([0, 255], 4)
    Image.fromarray(rgba).save(tmp_path / "rgba.png")
    Image.fromarray(np.repeat(np.uint8([[255, 0]]), 16, axis=1)).save(tmp_path / "grey.png")
    (tmp_path / "a.mtl").write_text(f"newmtl A\n{statements}\n")
    assert drawn(tmp_path / "a.obj", TEXTURED)[4, [1, 6], 3].tolist() == alphas


@pytest.mark.parametrize(
    ("usual", "odd", "srgb"),
    [
        ("1 .4 .2", "1.01 .4 .2", [255, 102, 51]),
        ("1 .4 .2", "90 -1 .2", [255, 102, 51]),
        ("1 0 0", "2 0 0", [255, 0, 0]),
        ("1.5 .4 .2", "3 .4 .2", [255, 102, 51]),
        ("255 102 51", "256 102 51", [255, 102, 51]),
        ("10 10 10", "0 0 0", [10, 10, 10]),
        ("1 1 1", "255 255 255", [1, 1, 1]),
        ("65535 26214 13107", "0 0 0", [255, 102, 51]),
    ],
)
def test_one_odd_vertex_colour_leaves_the_others_alone(tmp_path, usual, odd, srgb):
    corners = "".join(f"v {x} {y} 0 {usual}\n" for x, y in ((-2, -2), (2, -2), (0, 2)))
    text = f"{corners}v 9 9 0 {odd}\nf 1 2 3\n"
    assert centre(drawn(tmp_path / "a.obj", text)) == [*srgb, 255]


def test_bytes_in_a_text_ply_are_bytes_however_dark(tmp_path):
    assert centre(drawn(tmp_path / "a.ply", PLY.replace("51 102 153", "1 0 1"))) == [1, 0, 1, 255]


@pytest.mark.parametrize(
    ("dtype", "level"),
    [
        ("float32", 0.4),
        ("float32", 102),
        ("uint16", 0.4 * 65535),
        ("int32", 102),
        ("int32", 0.4 * 65535),
        ("int32", 0.4 * 2**31),
        ("uint32", 0.4 * 2**32),
    ],
)
def test_a_deep_grey_texture_draws_its_value(tmp_path, dtype, level):
    levels = np.full((8, 8), level).astype(dtype)
    levels[0, 0] = {"float32": np.nan, "uint32": 2**32 - 1}.get(dtype, 0)
    Image.fromarray(levels).save(path := tmp_path / "t.tif")
    if dtype == "uint32":  # Pillow marks all 32-bit integers as signed.
        signed, unsigned = (struct.pack("<HHIH", 339, 3, 1, each) for each in (2, 1))
        path.write_bytes(path.read_bytes().replace(signed, unsigned))
    (tmp_path / "a.mtl").write_text("newmtl A\nmap_Kd t.tif\n")
    assert centre(drawn(tmp_path / "a.obj", TEXTURED)) == [102, 102, 102, 255]
