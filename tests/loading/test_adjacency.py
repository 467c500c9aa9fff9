"""Which faces continue each other, in any mesh."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wgtoon as wt
from loading.untidy import (
    BOX,
    ROUTES,
    SQUARE,
    TILT,
    bends,
    joined,
    open_length,
    quads,
    through,
    tiles,
)
from support import shapes


@pytest.mark.parametrize("shift", [(1, 1, 0), (1, 0, 0)])
@pytest.mark.parametrize("route", ROUTES)
def test_boxes_that_touch_stay_two_boxes(tmp_path, route, shift):
    # Mirrored, so that the walls between them are cut alike.
    other = BOX.vertices * (-1, 1, 1) + shift, BOX.faces[:, ::-1]
    positions, faces = joined((BOX.vertices, BOX.faces), other)
    order = np.random.default_rng(0).permutation(24)
    mesh = through(
        route, tmp_path, positions[faces[order]].reshape(-1, 3) @ TILT, np.arange(72).reshape(-1, 3)
    )
    assert len(mesh.faces) == 24
    assert (order[mesh.geometry.twins // 3] // 12 == np.repeat(order, 3) // 12).all()


@pytest.mark.parametrize("heights", [[1], [-1], [1, -1]])
@pytest.mark.parametrize("winding", [1, -1])
def test_a_surface_carries_on_past_a_fin(heights, winding):
    fins = [np.c_[np.ones(4), SQUARE * (1, height)][:: winding * height] for height in heights]
    mesh = wt.Mesh(*joined(quads(fins), tiles((0, 0, 1, 1), (1, 0, 1, 1))))
    assert bends(mesh) == {0}
    assert open_length(mesh) == {1: 10, 2: 12}[len(heights)]


@pytest.mark.parametrize("shape", [shapes.sphere(rings=12), shapes.cube(), shapes.quad()])
def test_a_tidy_mesh_is_unchanged(shape):
    mesh = wt.Mesh(**shape)
    assert (mesh.positions[mesh.faces] == np.float32(shape["positions"][shape["faces"]])).all()


@given(
    st.lists(st.tuples(*[st.integers(0, 11)] * 3), min_size=1, max_size=60),
    st.sampled_from([None, False]),
)
def test_any_tangle_gets_mutual_twins_and_finite_normals(faces, double_sided):
    """The points lie on a grid, so that many faces are collinear, coplanar or the same."""
    mesh = wt.Mesh(list(np.ndindex(3, 2, 2)), faces, double_sided=double_sided)
    corners, twins = mesh.positions[mesh.faces], mesh.geometry.twins
    starts, ends = corners.reshape(-1, 3), np.roll(corners, -1, axis=1).reshape(-1, 3)
    paired = np.flatnonzero(twins >= 0)
    assert (twins[twins[paired]] == paired).all()
    assert (starts[paired] == ends[twins[paired]]).all()
    assert np.isfinite(mesh.normals).all()
    assert sum(part.face_count for part in mesh.parts) == len(mesh.faces)
