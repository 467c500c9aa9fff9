"""Meshes as keyword dictionaries, for `wt.Mesh(**shape)` or `Gltf.mesh(**shape)`; and matrices."""

import numpy as np

import wgtoon as wt


def sphere(radius=1.0, rings=96):
    """With exact normals, and UVs whose seam splits the vertices."""
    v, u = np.meshgrid(
        np.linspace(0, 1, rings + 1), np.linspace(0, 1, 2 * rings + 1), indexing="ij"
    )
    down, around = v * np.pi, u * 2 * np.pi
    normals = np.stack(
        [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], -1
    ).reshape(-1, 3)
    grid = np.arange(len(normals)).reshape(u.shape)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    faces = np.concatenate([np.stack([a, b, c], -1)[:-1], np.stack([a, c, d], -1)[1:]]).reshape(
        -1, 3
    )
    return {
        "positions": radius * normals,
        "faces": faces,
        "normals": normals,
        "uvs": np.stack([u, v], -1).reshape(-1, 2),
    }


def quad(half=1.0, z=0.0):
    """Faces +Z, with the image upright on it."""
    return {
        "positions": np.array(
            [(-half, -half, z), (half, -half, z), (half, half, z), (-half, half, z)]
        ),
        "faces": np.array([(0, 1, 2), (0, 2, 3)]),
        "normals": np.tile((0.0, 0, 1), (4, 1)),
        "uvs": np.array([(0.0, 1), (1, 1), (1, 0), (0, 0)]),
    }


def cube(half=1.0):
    """24 vertices: every edge is hard."""
    side = quad(half, half)
    turns = [rotation(a, "y") for a in (0, 90, 180, 270)] + [rotation(a, "x") for a in (90, 270)]
    turns = [np.rint(turn[:3, :3]) for turn in turns]
    return {
        "positions": np.concatenate([side["positions"] @ turn.T for turn in turns]),
        "faces": np.concatenate([side["faces"] + 4 * index for index in range(6)]),
        "normals": np.concatenate([side["normals"] @ turn.T for turn in turns]),
    }


def without(shape, *names):
    return {name: array for name, array in shape.items() if name not in names}


def translation(x=0.0, y=0.0, z=0.0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def scaling(x, y=None, z=None):
    return np.diag([x, x if y is None else y, x if z is None else z, 1.0])


def rotation(degrees, axis):
    first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(4)
    matrix[[first, first, second, second], [first, second, first, second]] = cos, -sin, sin, cos
    return matrix


def scene_of(shape, sun=(0, 0, 1), transform=None, **options):
    scene = wt.Scene([wt.Sun(sun, shadows=False)])
    scene.add(wt.Mesh(**shape, **options), transform)
    return scene


def front_camera(height=2.5, distance=5):
    return wt.Camera.orthographic((0, 0, distance), (0, 0, 0), height)
