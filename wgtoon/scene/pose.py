"""Where a scene's visible meshes are at one moment."""

import itertools
from collections.abc import Sequence

import numpy as np

from wgsl.errors import InvalidValueError
from wgsl.values import LARGEST_NUMBER
from wgtoon.arrays import Flags, Floats, Integers, box_of, dot, lengths
from wgtoon.scene.clips import TRS_COLUMNS, matrices_from_trs
from wgtoon.scene.layout import Layout, Playing
from wgtoon.scene.node import NO_PARENT

_serials = itertools.count()


class Pose:
    """Arrays have a row, and dictionaries a key, per entry of `layout.placed`."""

    matrices: Floats
    """Mesh to world. Identity for a skinned mesh, whose joints lead straight to the world."""
    world: Floats
    """Unlike the rest, this has a row for every node of the scene."""
    mirrored: Flags
    joints: dict[int, Floats]
    morph_weights: dict[int, Floats]

    def __init__(self, layout: Layout, transforms: Floats, playing: Sequence[Playing]) -> None:
        self.layout = layout
        self.serial = next(_serials)
        """Tells poses apart without keeping them alive."""
        local = transforms.copy()
        animated_weights: dict[int, Floats] = {}
        for each in playing:
            _play(layout, each, local, animated_weights)
        with np.errstate(over="ignore", invalid="ignore"):
            self.world = world = _to_world(local, layout.parents)
        if world.size and not np.abs(world).max() < LARGEST_NUMBER:
            raise InvalidValueError("The nodes' transforms multiply to NaN or enormous values.")

        self.matrices = world[layout.node_indices]
        self.mirrored = _is_mirrored(self.matrices)
        self.joints, self.morph_weights = {}, {}
        for row in layout.deforming:
            node = layout.placed[row].node
            if node.morph_weights is not None:
                self.morph_weights[row] = animated_weights.get(node.index, node.morph_weights)
            if node.skin:
                self.joints[row] = world[node.skin.joints + node.index] @ node.skin.inverse_binds
                self.matrices[row] = np.eye(4)
                self.mirrored[row] = np.linalg.det(self.joints[row][0]) < 0
        self.mirrored_key = self.mirrored.tobytes()
        self.centers, self.radii = self._spheres()
        center, self.radius = _enclosing(self.centers, self.radii)
        self.center: list[float] = center.tolist()

    def _spheres(self) -> tuple[Floats, Floats]:
        """A sphere that is sure to hold each mesh."""
        layout = self.layout
        rest_radii = layout.radii.copy()
        for row, weights in self.morph_weights.items():
            rest_radii[row] += np.abs(weights) @ layout.placed[row].mesh.geometry.morph_reach
        centers, radii = _moved_spheres(self.matrices, layout.centers, rest_radii)
        for row, joints in self.joints.items():
            per_joint = _moved_spheres(joints, layout.centers[row], rest_radii[row])
            centers[row], radii[row] = _enclosing(*per_joint)
        return centers, radii


def _play(layout: Layout, playing: Playing, local: Floats, weights: dict[int, Floats]) -> None:
    rig = layout.nodes[playing.root].rig
    assert rig is not None
    clip = rig.clips[playing.clip]
    time = clip.local_time(playing.time)
    rows, moved = rig.rest.copy(), np.zeros(len(rig.rest), bool)
    for track in clip.tracks:
        if track.path == "weights":
            nodes = (track.nodes + playing.root).tolist()
            weights.update(zip(nodes, track.sample(time), strict=True))
        else:
            rows[track.nodes, TRS_COLUMNS[track.path]] = track.sample(time)
            moved[track.nodes] = True
    local[np.flatnonzero(moved) + playing.root] = matrices_from_trs(rows[moved])


def _to_world(matrices: Floats, parents: Integers) -> Floats:
    """Works in place. Each pass doubles the length of the chains multiplied so far."""
    above = parents.copy()
    while len(pending := np.flatnonzero(above != NO_PARENT)):
        matrices[pending] = matrices[above[pending]] @ matrices[pending]
        above[pending] = above[above[pending]]
    return matrices


def _is_mirrored(matrices: Floats) -> Flags:
    x, y, z = matrices[:, 0, :3], matrices[:, 1, :3], matrices[:, 2, :3]
    return dot(x, np.cross(y, z)) < 0


def _moved_spheres(matrices: Floats, centers: Floats, radii: Floats) -> tuple[Floats, Floats]:
    linear = matrices[:, :3, :3]
    # The Frobenius norm bounds the stretch even under shear.
    stretch = np.sqrt(np.einsum("nij,nij->n", linear, linear))
    return dot(linear, centers[..., None, :]) + matrices[:, :3, 3], stretch * radii


def _enclosing(centers: Floats, radii: Floats) -> tuple[Floats, float]:
    if not len(centers):
        return np.zeros(3), 0.0
    low, high = box_of(centers)
    center = (low + high) / 2
    return center, float((lengths(centers - center) + radii).max())
