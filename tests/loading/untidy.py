"""Builds untidy meshes, and measures what became of them."""

import numpy as np
import trimesh

import wgtoon as wt
from support import oracle, shapes
from support.gltf import Gltf

ROUTES = ["Mesh", "obj", "ply", "stl", "glb"]
TORUS = trimesh.creation.torus(1, 0.4, major_sections=24, minor_sections=12)
BOX = trimesh.creation.box()
TILT = (shapes.rotation(31, "x") @ shapes.rotation(17, "y"))[:3, :3]
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)


def through_gltf(folder, *primitives, **shape):
    """Each primitive is a shape and its material's fields."""
    gltf = Gltf()
    entries = [
        gltf.primitive(**arrays, material=gltf.material(**material))
        for arrays, material in primitives or [(shape, {})]
    ]
    gltf.node(mesh=gltf.add("meshes", primitives=entries))
    return mesh_of(gltf.load(folder))


def through_obj(folder, positions, *polygon_lists):
    """Each list of polygons has a material: red, and then blue."""
    (folder / "a.mtl").write_text("newmtl 0\nKd 1 0 0\nnewmtl 1\nKd 0 0 1\n")
    rows = ["mtllib a.mtl", *("v {:.6f} {:.6f} {:.6f}".format(*point) for point in positions)]
    for at, polygons in enumerate(polygon_lists):
        rows += [f"usemtl {at}", *(f"f {' '.join(str(i + 1) for i in p)}" for p in polygons)]
    (folder / "a.obj").write_text("\n".join(rows))
    return mesh_of(wt.load(folder / "a.obj"))


def through(route, folder, positions, faces):
    """A double-sided mesh, by one of the ROUTES."""
    if route == "Mesh":
        return wt.Mesh(positions, faces)
    if route == "obj":
        return through_obj(folder, positions, faces)
    if route == "glb":
        return through_gltf(
            folder, ({"positions": positions, "faces": faces}, {"doubleSided": True})
        )
    trimesh.Trimesh(positions, faces, process=False).export(path := folder / f"a.{route}")
    return mesh_of(wt.load(path))


def mesh_of(scene):
    [mesh] = (node.mesh for node in scene.nodes if node.mesh)
    return mesh


def spans(mesh):
    a, b, c = mesh.positions[mesh.faces].astype(float).transpose(1, 0, 2)
    return np.cross(b - a, c - a)


def open_length(mesh):
    corners = mesh.positions[mesh.faces]
    sizes = np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2).ravel()
    return sizes[mesh.geometry.twins < 0].sum()


def bends(mesh):
    """In degrees, across each half-edge that has a twin."""
    normals, twins = oracle.unit(spans(mesh)), mesh.geometry.twins
    own = np.flatnonzero(twins >= 0)
    cosines = (normals[own // 3] * normals[twins[own] // 3]).sum(axis=1)
    return set(np.degrees(np.arccos(cosines.clip(-1, 1))).round().tolist())


def picture(mesh):
    scene = wt.Scene()
    scene.add(mesh)
    return wt.render(scene, size=(96, 96)).astype(int)


def differing_pixels(first, second):
    return (np.abs(picture(first) - picture(second)).max(axis=2) > 40).sum()


def reversed_in_part(faces, share):
    turned = np.random.default_rng(1).random(len(faces)) < share
    return np.where(turned[:, None], faces[:, ::-1], faces)


def quads(corners):
    """Loose quads, from (n, 4, 3) points."""
    faces = 4 * np.arange(len(corners))[:, None, None] + [(0, 1, 2), (0, 2, 3)]
    return np.reshape(corners, (-1, 3)).astype(float), faces.reshape(-1, 3)


def tiles(*rectangles):
    """Loose quads in the plane z = 0, from x, y, width and height."""
    return quads([np.c_[SQUARE * (w, h) + (x, y), np.zeros(4)] for x, y, w, h in rectangles])


def cube_of_grids(cuts):
    return quads(
        [
            np.roll(np.c_[np.full(4, side / 2), (SQUARE[::side] + cell) / count - 0.5], axis, 1)
            for axis, count in enumerate(cuts)
            for side in (-1, 1)
            for cell in np.ndindex(count, count)
        ]
    )


def joined(*meshes):
    starts = np.cumsum([0] + [len(positions) for positions, _ in meshes])
    faces = [faces + start for (_, faces), start in zip(meshes, starts, strict=False)]
    return np.vstack([positions for positions, _ in meshes]), np.vstack(faces)
