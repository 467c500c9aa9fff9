"""Faces that are wound against their neighbours are turned; right ones are left."""

from itertools import pairwise

import numpy as np
import pytest
import trimesh

import wgtoon as wt
from loading.untidy import (
    BOX,
    ROUTES,
    TORUS,
    differing_pixels,
    open_length,
    reversed_in_part,
    spans,
    through,
    through_gltf,
    tiles,
)
from support import oracle, shapes


@pytest.mark.parametrize("share", [0.02, 0.5, 0.65])
@pytest.mark.parametrize("route", ROUTES)
def test_mixed_winding_is_turned_outwards(tmp_path, route, share):
    mesh = through(route, tmp_path, TORUS.vertices, reversed_in_part(TORUS.faces, share))
    assert np.allclose(oracle.unit(spans(mesh)), TORUS.face_normals, atol=1e-3)
    assert open_length(mesh) == 0


def test_mixed_winding_draws_as_tidy_winding_does():
    """A turned face may start at another corner, which can tip a pixel on a shadow's edge."""
    mixed = wt.Mesh(TORUS.vertices, reversed_in_part(TORUS.faces, 0.4))
    assert differing_pixels(mixed, wt.Mesh(TORUS.vertices, TORUS.faces)) < 5


@pytest.mark.parametrize("double_sided", [True, False])
@pytest.mark.parametrize("normals", ["true", "turned with their faces", "averaged as wound"])
def test_given_normals_end_up_on_the_outside(tmp_path, normals, double_sided):
    ball = trimesh.creation.icosphere(2)
    faces = reversed_in_part(ball.faces, 0.4)
    mixed = trimesh.Trimesh(ball.vertices, faces, process=False)
    shape = {"positions": ball.vertices, "faces": faces, "normals": ball.vertices}
    if normals == "averaged as wound":
        shape["normals"] = np.zeros_like(ball.vertices)
        np.add.at(shape["normals"], faces, mixed.face_normals[:, None])
    elif normals == "turned with their faces":
        signs = np.sign((mixed.face_normals * ball.face_normals).sum(axis=1))[:, None, None]
        shape = {
            "positions": mixed.triangles.reshape(-1, 3),
            "faces": np.arange(faces.size),
            "normals": (mixed.triangles * signs).reshape(-1, 3),
        }
    mesh = through_gltf(tmp_path, (shape, {"doubleSided": double_sided}))
    assert np.allclose(oracle.unit(spans(mesh)), ball.face_normals, atol=1e-3)
    assert np.abs(mesh.normals - mesh.positions).max() < 0.03


def test_a_room_keeps_facing_inwards(tmp_path):
    faces = BOX.faces[:, ::-1].copy()
    faces[0] = BOX.faces[0]
    mesh = through_gltf(tmp_path, positions=BOX.vertices, faces=faces)
    assert np.allclose(spans(mesh), -BOX.face_normals)


def test_a_box_with_any_wall_facing_in_is_still_seen_from_inside():
    faces = np.vstack([BOX.faces[:2, ::-1], BOX.faces[2:]])
    assert wt.Mesh(BOX.vertices, faces).parts[0].paint.double_sided


def test_normals_turn_a_whole_surface_only_if_it_is_double_sided(tmp_path):
    """A single-sided one is an inverted hull, which must stay inside out."""
    hull = shapes.cube() | {"faces": shapes.cube()["faces"][:, ::-1]}
    for double_sided, sign in ((True, 1), (False, -1)):
        mesh = through_gltf(tmp_path, (hull, {"doubleSided": double_sided}))
        assert np.allclose(oracle.unit(spans(mesh)), sign * mesh.normals[mesh.faces[:, 0]])


def test_single_sided_cards_that_face_apart_stay_so(tmp_path):
    positions, faces = tiles((0, 0, 2, 1), (2, 0, 1, 1))
    faces[2:] = faces[2:, ::-1]
    mesh = through_gltf(tmp_path, positions=positions, faces=faces)
    assert spans(mesh)[:, 2].tolist() == [2, 2, -1, -1]


def test_a_lens_over_an_iris_is_not_a_solid(tmp_path):
    ring = [(np.cos(a), np.sin(a), 0) for a in np.arange(8) * np.pi / 4]
    fan = [(8, at, (at + 1) % 8) for at in range(8)]
    layers = [({"positions": [*ring, (0, 0, z)], "faces": fan}, {}) for z in (-0.3, 0.8)]
    assert (spans(through_gltf(tmp_path, *layers))[:, 2] > 0).all()


def test_a_mobius_strip_is_left_with_one_seam():
    turns = np.arange(24)[:, None, None] * np.pi / 12
    across = np.array([-0.2, 0.2])[:, None]
    radii = 1 + across * np.cos(turns / 2)
    positions = np.concatenate(
        [radii * np.cos(turns), radii * np.sin(turns), across * np.sin(turns / 2)], axis=2
    ).reshape(-1, 3)
    rungs = [(2 * at, 2 * at + 1) for at in range(24)] + [(1, 0)]
    faces = [f for (a, b), (c, d) in pairwise(rungs) for f in ((a, c, b), (b, c, d))]
    assert (wt.Mesh(positions, faces).geometry.twins < 0).sum() == 48 + 2
