"""OBJ, STL and PLY files that are read in many blocks, and the memory that this takes."""

import tracemalloc

import numpy as np
import pytest
import trimesh

import wgtoon as wt
from loading import samples
from wgtoon.loaders import text_blocks
from wgtoon.scene.groups import first_equal

OBJ = """\
v 0 0 0
  V 1 0 0
v\t1 1 0 1.0 # with a weight
vt 0.25 0.5
vn 0 0 -1
f 1 2 3
o Second
v 0 0 1 1 0 0
v 1 \\
  0 1 \\ # continued twice
  1 0 0
v 1\u00a01 1 1 0 0
vt 0.75
F -1/-1/1 5//1 \\
4/1/
"""
STL = trimesh.creation.box().export(file_type="stl_ascii")


@pytest.fixture(params=[1, 7, 40, 10**6])
def any_block_size(request, monkeypatch):
    monkeypatch.setattr(text_blocks, "_BLOCK_CHARACTERS", request.param)


def loaded(path, text):
    path.write_bytes(text.encode())
    return [node.mesh for node in wt.load(path).nodes]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_obj_reads_the_same_wherever_a_block_ends(tmp_path, any_block_size, line_end):
    first, second = loaded(tmp_path / "a.obj", OBJ.replace("\n", line_end))
    assert first.positions[first.faces].tolist() == [[[0, 0, 0], [1, 0, 0], [1, 1, 0]]]
    assert (first.geometry.colors == 1).all()
    [corners] = second.faces
    assert second.name == "Second"
    assert second.positions[corners].tolist() == [[1, 1, 1], [1, 0, 1], [0, 0, 1]]
    assert second.geometry.uvs[corners, :2].tolist() == [[0.75, 1], [0, 1], [0.25, 0.5]]
    assert (second.normals == (0, 0, -1)).all()
    assert (second.geometry.colors == (1, 0, 0, 1)).all()


@pytest.mark.parametrize("line", ["v 0\0 0 0", "v 0 0,5 0", "vt", "f 1 2 /3", "f 1 2 3.5"])
def test_a_damaged_line_is_named(tmp_path, line):
    with pytest.raises(wt.InvalidValueError, match=f'A "{line.split()[0]}" line is damaged'):
        loaded(tmp_path / "a.obj", f"{OBJ}{line}\n")


def test_the_solids_of_a_text_stl_are_found_across_blocks(tmp_path, any_block_size):
    text = STL.replace("solid ", "SOLID A  b") + "\n" + STL.replace("0.5", "2")
    meshes = loaded(tmp_path / "a.stl", text)
    assert [(each.name, len(each.faces), each.positions.max()) for each in meshes] == [
        ("A b", 12, 0.5),
        ("a", 12, 2),
    ]


@pytest.mark.parametrize(
    ("line", "message"), [("vertex 1 2", "vertex on line 19 "), ("", "facet before line 21 ")]
)
def test_a_damaged_facet_is_named_by_its_line(tmp_path, any_block_size, line, message):
    lines = STL.split("\n")
    lines[18] = line
    with pytest.raises(wt.InvalidValueError, match=message):
        loaded(tmp_path / "a.stl", "\n".join(lines))


def test_a_plys_faces_of_one_colour_share_their_vertices(tmp_path):
    text = samples.ply("ascii", list(np.ndindex(2, 2, 1)), [(0, 2, 3), (0, 3, 1)]).decode()
    assert len(loaded(tmp_path / "a.ply", text)[0].positions) == 6
    assert len(loaded(tmp_path / "a.ply", text.replace(" 40 ", " 0 "))[0].positions) == 4


def test_equal_rows_are_found_among_many():
    table = np.random.default_rng(0).integers(-20, 20, (100_000, 3)) * np.array([1.0, -1, 1])
    table[::2, 1] += 0  # Zeros of both signs.
    firsts = {}
    expected = [firsts.setdefault(tuple(row), at) for at, row in enumerate(table.tolist())]
    assert first_equal(table).tolist() == expected


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.obj", {}),
        ("a.stl", {}),
        ("a.stl", {"file_type": "stl_ascii"}),
        ("a.ply", {}),
        ("a.ply", {"encoding": "ascii"}),
        ("a.glb", {}),
    ],
)
def test_loading_takes_under_four_times_the_models_memory(tmp_path, name, options):
    trimesh.creation.icosphere(7).export(tmp_path / name, **options)
    tracemalloc.start()
    try:
        scene = wt.load(tmp_path / name)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    triangles = 20 * 4**7
    assert scene.triangle_count == triangles
    # Three indices for each triangle, and a position and a normal for every two.
    assert peak < 4 * 24 * triangles
