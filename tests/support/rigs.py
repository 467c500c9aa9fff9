"""Small animated models. Each has the clip "Move", one second long."""

import numpy as np

from support import shapes
from support.gltf import Gltf

QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)


def box(width, height, depth, y=0.0):
    cube = shapes.cube(0.5)
    return cube | {"positions": cube["positions"] * (width, height, depth) + (0, y, 0)}


def bar():
    """Two unit-long blocks from y = -1 to 1; the upper one swings left to lie along -x."""
    lower, upper = box(0.3, 1, 0.3, -0.5), box(0.3, 1, 0.3, 0.5)
    gltf = Gltf()
    influences = {
        "JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 24 + [(1, 0, 0, 0)] * 24, "uint8"),
        "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 48),
    }
    joined = {
        name: np.concatenate([lower[name], upper[name] + 24 * (name == "faces")]) for name in lower
    }
    elbow = gltf.node(translation=[0, 1, 0])
    root = gltf.node(translation=[0, -1, 0], children=[elbow])
    binds = gltf.accessor([shapes.translation(y=1).T.ravel(), np.eye(4).ravel()])
    skin = gltf.add("skins", joints=[root, elbow], inverseBindMatrices=binds)
    gltf.node(mesh=gltf.mesh(**joined, attributes=influences, material=gltf.material()), skin=skin)
    gltf.channel(elbow, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN])
    return gltf


def growing_cube():
    """A unit cube whose morph target doubles its height."""
    gltf, cube = Gltf(), shapes.cube(0.5)
    targets = [{"POSITION": gltf.accessor(cube["positions"] * (0, 1, 0))}]
    node = gltf.node(mesh=gltf.mesh(**cube, targets=targets, material=gltf.material()))
    gltf.channel(node, "weights", [0, 1], [0, 1])
    return gltf


def post_with_arm(travel=0.0):
    """A red post on the origin, with a blue arm that swings; both move `travel` along z."""
    gltf = Gltf()
    arm = gltf.node(
        mesh=gltf.mesh(**box(0.1, 0.8, 0.1, 0.4), material=gltf.material((0, 0, 1, 1))),
        translation=[0, 2.3, 0],
    )
    post = gltf.node(
        mesh=gltf.mesh(**box(0.4, 2, 0.4, 1), material=gltf.material((1, 0, 0, 1))), children=[arm]
    )
    gltf.channel(arm, "rotation", [0, 0.5, 1], [(0, 0, 0, 1), (0, 0, 0.5, 0.75**0.5), (0, 0, 0, 1)])
    gltf.channel(
        post, "translation", [0, 0.3, 1], [(0, 0, 0), (0, 0, 0.8 * travel), (0, 0, travel)]
    )
    return gltf
