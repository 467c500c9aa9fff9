"""T-junctions, slivers and gaps are closed; what is meant to be apart stays so."""

import numpy as np
import pytest

import wgtoon as wt
from loading.untidy import (
    BOX,
    ROUTES,
    TILT,
    TORUS,
    bends,
    cube_of_grids,
    differing_pixels,
    joined,
    mesh_of,
    open_length,
    reversed_in_part,
    spans,
    through,
    tiles,
)
from support import shapes
from support.gltf import Gltf


@pytest.mark.parametrize("cuts", [(1, 2, 3), (5, 1, 7), (16, 3, 9)])
@pytest.mark.parametrize("route", ROUTES)
def test_a_cube_of_unequal_grids_is_closed(tmp_path, route, cuts):
    positions, faces = cube_of_grids(cuts)
    mesh = through(route, tmp_path, positions @ TILT, reversed_in_part(faces, 0.1))
    assert (open_length(mesh), bends(mesh)) == (0, {0, 90})
    assert np.linalg.norm(spans(mesh), axis=1).sum() / 2 == pytest.approx(6, 1e-5)


def test_it_draws_as_a_plain_cube_does():
    assert differing_pixels(*(wt.Mesh(*cube_of_grids(x)) for x in ((1, 2, 3), (6, 6, 6)))) < 10


def test_a_wall_of_staggered_bricks_has_only_its_outline():
    rows, count = 40, 30
    bricks = [(x + y % 3 / 3, y, 1, 1) for x in range(count) for y in range(rows)]
    steps = sum(2 * abs((y + 1) % 3 - y % 3) / 3 for y in range(rows - 1))
    positions, faces = tiles(*bricks)
    outline = 2 * (rows + count) + steps
    assert open_length(wt.Mesh(positions @ TILT, faces)) == pytest.approx(outline, 1e-5)


def test_a_long_edge_meets_many_short_ones_that_share_no_vertex_with_it():
    positions, faces = tiles((0, 0, 100, 50), *((40 + x / 10, 50, 0.1, 1) for x in range(200)))
    assert open_length(wt.Mesh(positions, faces)) == pytest.approx(302, 1e-5)


def test_a_gap_that_is_meant_stays_open():
    assert len(wt.Mesh(*tiles((0, 0, 3, 1), (1, 1.001, 1, 1))).faces) == 4


def test_vertices_that_rounding_parted_are_joined():
    corners = TORUS.triangles.reshape(-1, 3)
    corners = corners + np.random.default_rng(0).uniform(-1e-6, 1e-6, corners.shape)
    mesh = wt.Mesh(corners, np.arange(len(corners)).reshape(-1, 3))
    assert (open_length(mesh), len(mesh.positions)) == (0, len(TORUS.vertices))


def skinned(folder, positions, faces, second_weights):
    gltf = Gltf()
    weights = np.c_[1 - second_weights, second_weights, np.zeros((len(positions), 2))]
    attributes = {
        "JOINTS_0": gltf.accessor([(0, 1, 0, 0)] * len(positions), "uint8"),
        "WEIGHTS_0": gltf.accessor(weights),
        "COLOR_0": gltf.accessor(positions / 4),
    }
    material = gltf.material(texture=gltf.texture([[(9, 9, 9)]]))
    mesh = gltf.mesh(
        positions=positions,
        faces=faces,
        uvs=positions[:, :2] / 2,
        attributes=attributes,
        material=material,
    )
    gltf.node(mesh=mesh, skin=gltf.add("skins", joints=[gltf.node(), gltf.node()]))
    return mesh_of(gltf.load(folder))


def test_a_new_vertex_is_painted_as_its_edge_and_moves_with_its_neighbour(tmp_path):
    positions, faces = tiles((0, 0, 4, 1), (0, 1, 1, 1), (1, 1, 3, 1))
    mesh = skinned(tmp_path, positions, faces, (positions[:, 0] / 4) ** 2)
    geometry = mesh.geometry
    assert open_length(mesh) == 12
    assert np.allclose(geometry.uvs[:, :2], mesh.positions[:, :2] / 2)
    assert np.allclose(geometry.colors[:, :3], mesh.positions / 4)
    assert np.allclose(geometry.weights[:, 1], (mesh.positions[:, 0] / 4) ** 2)


@pytest.mark.parametrize("second", [[(0, 1, 1, 1), (1, 1, 3, 1)], [(0, 0, 4, 1)]])
def test_parts_on_different_joints_are_neither_joined_nor_merged(tmp_path, second):
    positions, faces = tiles((0, 0, 4, 1), *second)
    mesh = skinned(tmp_path, positions, faces, 1.0 * (np.arange(len(positions)) > 3))
    assert len(mesh.faces) == len(faces)


@pytest.mark.parametrize("share", [0, 0.3, 1])
@pytest.mark.parametrize("route", ROUTES)
def test_a_sliver_does_not_part_its_neighbours(tmp_path, route, share):
    """The first face is cut in two, and a face with no area fills the crack."""
    (a, b, c), new = BOX.faces[0], len(BOX.vertices)
    positions = np.vstack([BOX.vertices, (1 - share) * BOX.vertices[a] + share * BOX.vertices[b]])
    mesh = through(
        route, tmp_path, positions @ TILT, [(a, new, c), (new, b, c), (a, b, new), *BOX.faces[1:]]
    )
    assert (open_length(mesh), bends(mesh)) == (0, {0, 90})


@pytest.mark.parametrize(("distance", "count"), [(1, 3), (1e-12, 2)])
def test_a_shut_face_is_kept_if_a_morph_target_opens_it(tmp_path, distance, count):
    gltf = Gltf()
    positions = [*shapes.quad()["positions"], *[(0, 0, 1)] * 3]
    targets = [{"POSITION": gltf.accessor([*np.zeros((4, 3)), *distance * np.eye(3)])}]
    mesh = gltf.mesh(positions=positions, faces=[0, 1, 2, 0, 2, 3, 4, 5, 6], targets=targets)
    gltf.node(mesh=mesh, weights=[1])
    assert len(mesh_of(gltf.load(tmp_path)).faces) == count


def test_fine_detail_on_a_vast_ground_is_kept():
    ground = tiles((-1e5, -1e5, 2e5, 2e5))
    mesh = wt.Mesh(*joined(ground, (TORUS.vertices / 10 + (0, 0, 1), TORUS.faces)))
    assert len(mesh.faces) == len(TORUS.faces) + 2
    assert (mesh.geometry.twins < 0).sum() == 4
