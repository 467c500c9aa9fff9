"""Where a scene's visible meshes are at one moment."""

import copy
import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wgsl.params.values import LARGEST_NUMBER, Vector
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Flags, Floats, Integers, dot, lengths
from wgtoon.scene.humanoid.recognition import find_humanoid
from wgtoon.scene.layout import Layout, Playing
from wgtoon.scene.rigs.expressions import PaintValues
from wgtoon.scene.rigs.model import Model
from wgtoon.scene.rigs.playback import Played, play
from wgtoon.scene.tree import to_world

_serials = itertools.count()
# A mesh counts as a backdrop if it is this many times as large as the rest of the scene.
_BACKDROP_RATIO = 6
_MOST_BACKDROPS = 6
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
SPECK = 1e-3
"""A part this much smaller than the largest covers at most a pixel of a fitted view."""


class Sphere(NamedTuple):
    center: Vector
    radius: float


class Boxes(NamedTuple):
    rows: Integers
    corners: Floats
    """(boxes, 8, 3), in the world."""


class Pose:
    """Each array's rows, and each dictionary's keys, are indices into `layout.placed`."""

    matrices: Floats
    """`geometry.positions` to world. Identity for a skinned mesh, whose joints lead there."""
    world: Floats
    """Unlike the rest, this has a row for every node of the scene."""
    mirrored: Flags
    joints: dict[int, Floats]
    morph_weights: dict[int, Floats]
    paints: dict[tuple[int, int], PaintValues]
    """By row and part, for the materials that an expression has changed."""
    drawn: Flags
    """False for a mesh that is scaled to nothing, or has only degenerate faces."""
    sphere: Sphere
    """It holds all that is drawn."""

    def __init__(self, layout: Layout, transforms: Floats, playing: Sequence[Playing]) -> None:
        self.layout = layout
        self.serial = next(_serials)
        """A unique number, by which a cache can know a pose without keeping it alive."""
        played = Played(transforms.copy(), {}, {})
        with np.errstate(over="ignore", invalid="ignore"):
            for each in playing:
                play(Model(layout.nodes[each.root], layout.nodes), each, played)
            self.world = world = to_world(played.local, layout.climbs)
        if world.size and not np.abs(world).max() < LARGEST_NUMBER:
            raise InvalidValueError("The nodes' transforms multiply to NaN or enormous values.")
        self.morph_weights = {
            row: played.morph_weights.get(node.index, node.morph_weights)
            for row in layout.deforming
            if (node := layout.placed[row].node).morph_weights is not None
        }
        self.paints = {
            part: played.paints[root][name]
            for part, (root, name) in (layout.bound_paints.items() if played.paints else ())
            if name in played.paints.get(root, ())
        }
        self._place_meshes()

    def with_world(self, world: Floats) -> "Pose":
        """The same moment, with other world matrices for the nodes."""
        pose = copy.copy(self)
        for name, member in vars(Pose).items():
            if isinstance(member, cached_property):
                vars(pose).pop(name, None)
        pose.world, pose.serial = world, next(_serials)
        pose._place_meshes()
        return pose

    def _place_meshes(self) -> None:
        layout, world, skins = self.layout, self.world, self.layout.skins
        self.matrices = world[layout.node_indices]
        if len(far := layout.far_rows):
            self.matrices[far, :3, 3] += dot(
                self.matrices[far, :3, :3], layout.far_origins[:, None]
            )
        joints = world[skins.joint_nodes] @ skins.inverse_binds
        if joints.size and not np.abs(joints).max() < LARGEST_NUMBER:
            raise InvalidValueError("A skin's matrices multiply to enormous values.")
        self.joints = {row: joints[span] for row, span in skins.spans.items()}
        # A skinned mesh is mirrored if its first joint is.
        self.matrices[skins.rows] = joints[skins.first_joints]
        self.mirrored = _is_mirrored(self.matrices)
        self.mirrored_key = self.mirrored.tobytes()
        self.matrices[skins.rows] = np.eye(4)
        self._bound(joints)
        self.lowest: float | None = None
        """The least y of any vertex. It is worked out when a ground first needs it."""

    @cached_property
    def casters(self) -> Flags:
        """The meshes that a shadow map has to hold."""
        casters: Flags = self.drawn & self.layout.casts_shadows
        return casters

    @cached_property
    def caster_sphere(self) -> Sphere:
        """Its radius is 0 if nothing casts a shadow."""
        return self.sphere_of(self.casters)

    @cached_property
    def subject(self) -> Flags:
        """The meshes that a fitted view holds: not a backdrop, nor parts shrunk out of sight."""
        near = self.drawn & ~self.layout.is_backdrop
        visible: Flags = near & (self.radii > SPECK * self.radii.max(where=near, initial=0))
        return visible

    @cached_property
    def subject_sphere(self) -> Sphere:
        return self.sphere_of(self.subject)

    @cached_property
    def model_size(self) -> float:
        """The subject's diameter, ignoring a few much larger meshes such as a floor."""
        rows = np.flatnonzero(self.drawn & ~self.layout.is_backdrop)
        rows = rows[np.argsort(-self.radii[rows])]
        for count in range(1, min(len(rows), _MOST_BACKDROPS + 1)):
            rest = rows[count:][self.radii[rows[count:]] > SPECK * self.radii[rows[count]]]
            is_hidden = self.scales[rest[0]] <= SPECK * self.scales[rows[0]]
            is_astray = lengths(self.centers[rest[0]] - self.centers[rows[0]]) > self.radii[rows[0]]
            # A model may be a speck on its floor, but not one that is shrunk or lies far off.
            if (is_hidden or is_astray) and not self.subject[rest[0]]:
                break
            radius = sphere_round(self.centers[rest], self.radii[rest]).radius
            if self.radii[rows[count - 1]] > _BACKDROP_RATIO * radius:
                return 2 * radius
        return 2 * self.subject_sphere.radius

    @cached_property
    def boxes(self) -> Boxes:
        """One for each rigid mesh and for each joint. Together they hold all that is drawn."""
        layout, skins, is_rigid = self.layout, self.layout.skins, self.drawn.copy()
        is_rigid[skins.rows] = False
        rows = np.flatnonzero(is_rigid)
        sizes = layout.half_sizes[rows] + self._growth[rows, None]
        offsets = _CORNERS @ (self.matrices[rows, :3, :3] * sizes[:, None]).swapaxes(1, 2)
        centers, radii = self._joint_spheres
        corners = (
            self.centers[rows, None] + offsets,
            centers[:, None] + radii[:, None, None] * _CORNERS,
        )
        return Boxes(np.concatenate([rows, skins.rows[skins.owners]]), np.concatenate(corners))

    def bone_frames(self, bone: str) -> dict[int, Floats]:
        """For each mesh of a humanoid, the world matrix of one of that humanoid's bones.

        Whatever axes the rig has, x is to the bone's left, y up and z ahead, as in a T-pose.
        """
        frames = {}
        for model in self.layout.models:
            humanoid = find_humanoid(model)
            if humanoid and bone in humanoid.rows and (node := model.node(humanoid.rows[bone])):
                frame = self.world[node.index] @ humanoid.frames[bone]
                frames.update(dict.fromkeys(self.layout.rows_in(model), frame))
        return frames

    def sphere_of(self, chosen: Flags) -> Sphere:
        if np.array_equal(chosen, self.drawn):
            return self.sphere
        return sphere_round(self.centers[chosen], self.radii[chosen])

    def _bound(self, joints: Floats) -> None:
        """Finds spheres that are sure to hold each mesh, and the whole."""
        layout = self.layout
        self._growth = growth = np.zeros(len(layout.placed))
        self._joint_spheres: tuple[Floats, Floats] = np.empty((0, 3)), np.empty(0)
        for row, weights in self.morph_weights.items():
            growth[row] = np.abs(weights) @ layout.placed[row].mesh.geometry.morph_reach
        self.centers, self.scales = _moved(self.matrices, layout.centers)
        self.radii = self.scales * (layout.radii + growth)
        if self.joints:
            # A skinned vertex is a blend of points inside its joints' spheres.
            skins = layout.skins
            centers, scales = _moved(joints[skins.sphere_joints], skins.centers)
            radii = scales * (skins.radii + growth[skins.rows][skins.owners])
            self._joint_spheres = centers, radii
            weights = radii + 1e-30
            middles = np.add.reduceat(weights[:, None] * centers, skins.first_spheres)
            middles /= np.add.reduceat(weights, skins.first_spheres)[:, None]
            reaches = lengths(centers - middles[skins.owners]) + radii
            self.centers[skins.rows] = middles
            self.radii[skins.rows] = np.maximum.reduceat(reaches, skins.first_spheres)
            self.scales[skins.rows] = np.maximum.reduceat(scales, skins.first_spheres)
        self.drawn = (self.scales > 0) & (layout.radii + growth > 0)
        drawn = slice(None) if self.drawn.all() else self.drawn
        self.sphere = sphere_round(self.centers[drawn], self.radii[drawn])


def _is_mirrored(matrices: Floats) -> Flags:
    (a, b, c), (d, e, f), (g, h, i) = matrices[:, :3, :3].transpose(1, 2, 0)
    mirrored: Flags = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0
    return mirrored


def _moved(matrices: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Each point under its matrix, and the most that the matrix stretches any length."""
    linear = np.ascontiguousarray(matrices[:, :3, :3].transpose(1, 2, 0))
    # Gershgorin's bound: exact for rotation and scale, and safe under shear.
    stretch = np.sqrt(np.abs(np.einsum("ijn,ikn->jkn", linear, linear)).sum(axis=1).max(axis=0))
    return np.einsum("ijn,nj->ni", linear, points) + matrices[:, :3, 3], stretch


def sphere_round(centers: Floats, radii: Floats) -> Sphere:
    """A sphere round all the spheres, whose radius does not change as the scene turns."""
    if not len(centers):
        return Sphere((0.0, 0.0, 0.0), 0.0)
    weights = radii + 1e-30
    center = weights @ centers / weights.sum()
    return Sphere(tuple(center.tolist()), float((lengths(centers - center) + radii).max()))
