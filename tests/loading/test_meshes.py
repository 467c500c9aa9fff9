"""Meshes from arrays, and the normals that are made for them."""

import numpy as np
import pytest
import trimesh

import wgtoon as wt
from support import oracle, shapes
from support.pixels import centre, colors_in


def corner_errors(mesh):
    """Degrees between each corner's normal and its face's."""
    a, b, c = mesh.positions[mesh.faces].astype(float).transpose(1, 0, 2)
    flat = oracle.unit(np.cross(b - a, c - a))[:, None]
    return np.degrees(np.arccos(np.clip((mesh.normals[mesh.faces] * flat).sum(-1), -1, 1)))


def loose(source):
    return wt.Mesh(source.triangles.reshape(-1, 3), np.arange(source.faces.size).reshape(-1, 3))


def test_loose_triangles_of_a_coarse_ball_are_smoothed():
    mesh = loose(trimesh.creation.icosphere(1))
    assert len(mesh.positions) == 42
    assert np.abs(mesh.normals - mesh.positions).max() < 0.02


def test_a_cube_and_a_chamfer_stay_flat():
    assert corner_errors(loose(trimesh.creation.box())).max() < 0.1
    assert corner_errors(loose(trimesh.creation.cylinder(1, 1, sections=8))).max() < 0.1


def test_a_cylinder_is_round_with_flat_ends():
    mesh = loose(trimesh.creation.cylinder(1, 3, sections=24))
    on_side = np.abs(mesh.normals[:, 2]) < 0.5
    assert np.allclose(mesh.normals[on_side], mesh.positions[on_side] * (1, 1, 0), atol=1e-4)
    assert np.allclose(np.abs(mesh.normals[~on_side]), (0, 0, 1), atol=1e-4)


def test_normals_run_on_across_a_uv_seam():
    mesh = wt.Mesh(**shapes.without(shapes.sphere(rings=24), "normals"))
    assert np.abs(mesh.normals - mesh.positions).max() < 0.01


def test_the_crease_angle_can_be_chosen():
    ball = shapes.without(shapes.sphere(rings=12), "normals")
    assert corner_errors(wt.Mesh(**ball, crease_angle=1)).max() < 0.1


def test_the_fox_is_smooth_and_a_cad_part_is_not(corpus):
    fox = next(node.mesh for node in wt.load(corpus / "characters/Fox.glb").nodes if node.mesh)
    assert (corner_errors(fox) > 3).mean() > 0.9
    part = wt.load(corpus / "meshes/featuretype.STL").nodes[0].mesh
    assert corner_errors(part).max() < 10


def test_only_a_closed_outward_surface_is_single_sided():
    positions, faces = shapes.cube()["positions"], shapes.cube()["faces"]

    def double_sided(positions, faces):
        return wt.Mesh(positions, faces).parts[0].paint.double_sided

    assert not double_sided(positions, faces)
    assert double_sided(positions, faces[1:])
    assert double_sided(positions, faces[:, ::-1])
    # A small shell that is inside out would vanish, however much the large one outweighs it.
    assert double_sided([*positions, *(positions / 4 + 3)], [*faces, *(faces[:, ::-1] + 24)])


def seen(mesh):
    scene = wt.Scene([wt.Sun((0, 0, 1))])
    scene.add(mesh)
    return wt.render(scene, wt.TwoBand(), shapes.front_camera(1.5), size=(16, 16), antialias=False)


def test_a_mesh_wound_inside_out_still_shows_its_lit_front():
    ball = shapes.sphere(2, 16)
    assert centre(seen(wt.Mesh(ball["positions"], ball["faces"][:, ::-1]))) == [255] * 4


@pytest.mark.parametrize(
    "colors",
    [
        "#336699",
        (0.2, 0.4, 0.6),
        [(0.2, 0.4, 0.6)] * 4,
        np.array([(51, 102, 153, 255)] * 2, np.uint8),
    ],
)
def test_colours_are_srgb_for_the_mesh_each_vertex_or_each_face(colors):
    assert colors_in(seen(wt.Mesh(**shapes.quad(), colors=colors))) == {(51, 102, 153, 255)}


def test_a_mesh_keeps_its_own_copy_of_the_arrays():
    shape = {
        name: array.astype(np.uint32 if name == "faces" else np.float32)
        for name, array in shapes.quad().items()
    }
    mesh = wt.Mesh(**shape)
    shape["positions"][:], shape["faces"][:] = 0, 0
    assert centre(seen(mesh)) == [255] * 4


def test_a_trimesh_brings_its_colours():
    box = trimesh.creation.box((3, 3, 3))
    assert centre(seen(box)) == [255] * 4
    box.visual.face_colors = (10, 200, 30, 255)
    assert centre(seen(box)) == [10, 200, 30, 255]


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"faces": [(0, 1, 4)]}, "vertex 4"),
        ({"faces": [(0, 1, -1)]}, "vertex -1"),
        ({"faces": [(0, 1, 2, 3)]}, r"faces must have the shape \(n, 3\)"),
        ({"faces": [(0, 1, 2.5)]}, "whole numbers"),
        ({"positions": [(0, 0, np.nan)] * 4}, "finite"),
        ({"normals": [(0, 0, 1)]}, "4 positions but 1 normals"),
        ({"colors": [(0, 0, 255)] * 4}, "0 to 1"),
        ({"colors": [(0, 0, 1)] * 3}, "3 rows"),
    ],
)
def test_bad_arrays_are_named(changes, named):
    with pytest.raises(wt.InvalidValueError, match=named):
        wt.Mesh(**shapes.quad() | changes)


@pytest.mark.parametrize(
    ("matrix", "named"),
    [(np.eye(3), "4x4"), (shapes.translation(1).T, "Transpose"), (np.eye(4) * np.nan, "NaN")],
)
def test_bad_transforms_are_named(matrix, named):
    with pytest.raises(wt.InvalidValueError, match=named):
        shapes.scene_of(shapes.quad()).nodes[0].transform = matrix
