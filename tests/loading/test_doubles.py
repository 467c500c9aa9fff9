"""Faces that lie exactly on each other."""

import numpy as np
import pytest

import wgtoon as wt
from loading.untidy import (
    BLUE,
    BOX,
    RED,
    ROUTES,
    TORUS,
    differing_pixels,
    open_length,
    spans,
    through,
    through_gltf,
    through_obj,
    tiles,
)
from support import shapes


@pytest.mark.parametrize("copy", [(0, 1, 2), (1, 2, 0), (2, 1, 0)])
@pytest.mark.parametrize("copied", [slice(None), slice(100), slice(None, None, 7)])
@pytest.mark.parametrize("route", ROUTES)
def test_copies_of_faces_are_dropped(tmp_path, route, copy, copied):
    mesh = through(
        route, tmp_path, TORUS.vertices, np.vstack([TORUS.faces, TORUS.faces[copied][:, copy]])
    )
    assert len(mesh.faces) == len(TORUS.faces)
    assert np.linalg.norm(spans(mesh), axis=1).sum() / 2 == pytest.approx(TORUS.area, 1e-5)
    assert open_length(mesh) == 0


def test_a_sheet_doubled_for_a_single_sided_material_draws_as_a_double_sided_one(tmp_path):
    half = {"positions": TORUS.vertices, "faces": TORUS.faces[:200]}
    doubled = half | {"faces": np.vstack([half["faces"], half["faces"][:, ::-1]])}
    tidy = through_gltf(tmp_path, (half, {"doubleSided": True}))
    assert differing_pixels(through_gltf(tmp_path, **doubled), tidy) == 0


@pytest.mark.parametrize("size", [3, 4, 7])
def test_a_polygon_and_its_back_are_cut_alike(tmp_path, size):
    positions = [(np.cos(a), np.sin(a), 0.1 * np.sin(2 * a)) for a in np.arange(size) * 6 / size]
    mesh = through_obj(tmp_path, positions, [range(size), range(size)[::-1]])
    assert len(mesh.faces) == size - 2
    assert (spans(mesh)[:, 2] > 0).all()


def test_each_side_of_a_sheet_shows_its_own_material(tmp_path):
    positions, faces = tiles((0, 0, 1, 1), (1, 0, 1, 1), (2, 0, 1, 1))
    mesh = through_obj(tmp_path, positions, faces, faces[2:, ::-1])
    assert [(p.face_count, p.paint.color, p.paint.double_sided) for p in mesh.parts] == [
        (2, RED, True),
        (4, RED, False),
        (4, BLUE, False),
    ]
    assert spans(mesh)[:, 2].tolist() == [1] * 6 + [-1] * 4


def test_a_back_that_kept_the_fronts_normals_is_lit_as_a_back(tmp_path):
    front, back = shapes.quad(), shapes.quad() | {"faces": shapes.quad()["faces"][:, ::-1]}
    sides = [(x, {"color": c, "doubleSided": True}) for x, c in ((front, RED), (back, BLUE))]
    mesh = through_gltf(tmp_path, *sides)
    assert mesh.normals[mesh.faces[:, 0], 2].tolist() == [1, 1, -1, -1]


@pytest.mark.parametrize(("later", "colors"), [({}, [BLUE]), ({"alphaMode": "BLEND"}, [RED, BLUE])])
def test_a_later_copy_replaces_only_what_it_hides(tmp_path, later, colors):
    layers = (shapes.cube(), {"color": RED}), (shapes.cube(), {"color": BLUE} | later)
    mesh = through_gltf(tmp_path, *layers)
    assert [(part.face_count, part.paint.color) for part in mesh.parts] == [(12, x) for x in colors]
    assert (mesh.geometry.twins // 36 == np.arange(mesh.faces.size) // 36).all()


def test_the_count_of_triangles_is_the_files():
    assert wt.Mesh(BOX.vertices, np.tile(BOX.faces, (2, 1))).triangle_count == 24
