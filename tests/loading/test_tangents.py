"""Tangents that are made for a normal map agree with MikkTSpace."""

import numpy as np
import pytest

import wgtoon as wt
from support import oracle
from support.gltf import Gltf


def tangents_at_corners(folder, positions, faces, uvs):
    gltf = Gltf()
    material = gltf.material(normalTexture=gltf.texture([[(128, 128, 255)]]))
    normals = [(0, 0, 1)] * len(positions)
    gltf.node(
        mesh=gltf.mesh(
            positions=positions, faces=faces, normals=normals, uvs=uvs, material=material
        )
    )
    [geometry] = (node.mesh.geometry for node in gltf.load(folder).nodes if node.mesh)
    return geometry.tangents[geometry.faces]


def test_a_vertex_on_a_mirror_seam_has_a_tangent_for_each_side(tmp_path):
    positions = np.array([(x, y, 0) for y in (-1, 1) for x in (-1, 0, 1)])
    uvs = np.column_stack([1 - abs(positions[:, 0]), (1 - positions[:, 1]) / 2])
    faces = [(0, 1, 4), (0, 4, 3), (1, 2, 5), (1, 5, 4)]
    tangents = tangents_at_corners(tmp_path, positions, faces, uvs)
    assert np.allclose(tangents[:2], (1, 0, 0, 1))
    assert np.allclose(tangents[2:], (-1, 0, 0, -1))


@pytest.mark.parametrize("is_loose", [False, True])
def test_faces_count_by_their_angle_even_where_their_vertices_are_copies(tmp_path, is_loose):
    """At vertex 0, u runs along x over 90 degrees, and along (2, -1) over the next 45."""
    positions = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 1, 0)])
    uvs, faces = np.array([(0, 0), (1, 0), (0, -1), (-0.5, -0.5)]), np.array([(0, 1, 2), (0, 2, 3)])
    if is_loose:
        positions, uvs, faces = positions[faces.ravel()], uvs[faces.ravel()], range(6)
    expected = oracle.unit(90 * np.array([1, 0, 0]) + 45 * oracle.unit(np.array([2.0, -1, 0])))
    tangents = tangents_at_corners(tmp_path, positions, faces, uvs)
    assert np.allclose(tangents[:, 0], (*expected, 1), atol=1e-6)


def test_a_face_with_no_area_in_the_texture_takes_its_neighbours_tangent(tmp_path):
    positions = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 1, 0)]
    uvs = [(0, 0), (1, 0), (0, -1), (0, -1)]
    tangents = tangents_at_corners(tmp_path, positions, [(0, 1, 2), (0, 2, 3)], uvs)
    assert np.allclose(tangents[1, :2], (1, 0, 0, 1))


def test_a_barrels_tangents_are_those_that_its_exporter_wrote(corpus, tmp_path):
    original, stripped = corpus / "characters/Barrel.glb", tmp_path / "a.glb"
    assert b'"TANGENT"' in original.read_bytes()
    stripped.write_bytes(original.read_bytes().replace(b'"TANGENT"', b'"_UNUSED"'))
    written, made = (
        node.mesh.geometry.tangents[node.mesh.faces]
        for path in (original, stripped)
        for node in wt.load(path).nodes
        if node.mesh
    )
    assert np.abs(written - made).max() < 0.01
