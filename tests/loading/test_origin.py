"""Meshes whose vertices lie at survey coordinates."""

import numpy as np
import pytest
import trimesh

import wgtoon as wt
from support import shapes
from wgtoon.scene.points import posed_points

FAR = np.array([512_345.678, 120.5, 4_612_345.678])
BALL = trimesh.creation.icosphere(2)


def rows(pattern, table):
    return "".join(pattern.format(*row) for row in np.reshape(table, (len(table), -1)).tolist())


def ply_header(encoding, points, faces):
    axes = "".join(f"property double {axis}\n" for axis in "xyz")
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(points)}\n{axes}"
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    )


def content(kind, points, faces):
    if kind == "obj":
        return (rows("v {} {} {}\n", points) + rows("f {} {} {}\n", faces + 1)).encode()
    if kind == "stl":
        facet = "facet normal 0 0 0\nouter loop\n" + "vertex {} {} {}\n" * 3 + "endloop\nendfacet\n"
        return f"solid a\n{rows(facet, points[faces])}endsolid a\n".encode()
    if kind == "text.ply":
        body = rows("{} {} {}\n", points) + rows("3 {} {} {}\n", faces)
        return (ply_header("ascii", points, faces) + body).encode()
    body = points.astype("<f8").tobytes() + np.insert(faces, 0, 3, axis=1).astype("<i4").tobytes()
    return ply_header("binary_little_endian", points, faces).encode() + body


def scene_of(kind, points, faces, folder):
    if kind in ("Mesh", "Trimesh"):
        scene = wt.Scene()
        scene.add({"Mesh": wt.Mesh, "Trimesh": trimesh.Trimesh}[kind](points, faces))
        return scene
    (path := folder / f"a.{kind}").write_bytes(content(kind, points, faces))
    return wt.load(path)


@pytest.mark.parametrize("kind", ["Mesh", "Trimesh", "obj", "stl", "text.ply", "binary.ply"])
def test_a_far_ball_keeps_its_shape_and_its_coordinates(tmp_path, kind):
    scene = scene_of(kind, BALL.vertices + FAR, BALL.faces, tmp_path)
    [node] = scene.nodes
    mesh = node.mesh
    assert (node.transform == np.eye(4)).all()
    assert np.abs(mesh.positions[mesh.faces] - FAR - BALL.triangles).max() < 1e-6
    assert np.abs(mesh.normals - (mesh.positions - FAR)).max() < 0.02
    assert mesh.geometry.positions.dtype == np.float32

    node.transform = turn = shapes.rotation(40, "y") @ shapes.scaling(2)
    [points] = posed_points(scene.rest_pose())
    distances = np.linalg.norm(points - turn[:3, :3] @ FAR, axis=1)
    assert np.abs(distances - 2).max() < 1e-5


def test_a_far_skinned_model_is_framed_as_at_the_origin(corpus):
    knight, far = wt.load(corpus / "characters/Knight.glb"), wt.Scene()
    far.add(knight, transform=shapes.translation(*FAR))
    here, there = (wt.Camera.fit(each, clip="Idle", time=0.3) for each in (knight, far))
    assert np.subtract(there.position, FAR) == pytest.approx(here.position, abs=1e-4)


def test_a_stray_vertex_at_zero_costs_no_precision():
    points = np.vstack([BALL.vertices + FAR, np.zeros(3)])
    mesh = wt.Mesh(points, [*BALL.faces, [len(points) - 1] * 3])
    assert np.abs(mesh.positions[mesh.faces] - FAR - BALL.triangles).max() < 1e-6


def test_a_near_mesh_is_stored_as_it_is():
    mesh = wt.Mesh(BALL.vertices + 20, BALL.faces)
    assert (mesh.geometry.positions[mesh.faces] == np.float32(BALL.triangles + 20)).all()
