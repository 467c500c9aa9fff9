"""A triangle mesh's arrays, and what is derived from them once."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wgsl.params.values import LARGEST_NUMBER
from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, box_of, dot, frozen, lengths, normalized
from wgtoon.scene.normals import Smoothing, tangents_from_uvs
from wgtoon.scene.origin import NO_ORIGIN, origin_near
from wgtoon.scene.topology import batches, find_twins

Attributes: TypeAlias = dict[str, NDArray[Any]]
"""Arrays with a row per vertex, named as the fields of `Geometry`."""

_CURVATURE_SAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Geometry:
    """It is immutable, so the GPU's copy and the values cached here never go stale."""

    faces: Integers
    positions: Floats
    """Relative to `origin`, as all the bounds here are."""
    normals: Floats
    uvs: Floats | None = None
    """Four columns: the base texture's UV, then the normal map's."""
    colors: Floats | None = None
    """Linear RGBA."""
    tangents: Floats | None = None
    joints: Floats | None = None
    weights: Floats | None = None
    morphs: Floats | None = None
    """(vertices, targets, 6): how each target moves the position and the normal."""
    origin: Floats = field(default_factory=lambda: NO_ORIGIN)
    """In the file's coordinates, as 64-bit floats. It is zero unless the mesh is far from zero."""

    @cached_property
    def digest(self) -> bytes:
        """A hash of the arrays, which lets equal meshes be drawn as instances."""
        digest = hashlib.sha256()
        for name, array in self._arrays().items():
            digest.update(f"{name}{array.shape}".encode())
            digest.update(array.data)
        return digest.digest()

    @cached_property
    def byte_count(self) -> int:
        return sum(array.nbytes for array in self._arrays().values())

    @cached_property
    def twins(self) -> Integers:
        return find_twins(self.positions, self.faces)

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        return box_of(self.positions) if len(self.positions) else (np.zeros(3), np.zeros(3))

    @cached_property
    def sphere(self) -> tuple[Floats, float]:
        return _sphere_of(self.positions)

    @cached_property
    def joint_spheres(self) -> tuple[Integers, Floats, Floats]:
        """The joints in use, and the centre and radius of the vertices that each one moves."""
        assert self.joints is not None
        assert self.weights is not None
        vertices, slots = np.nonzero(self.weights)
        joints = self.joints[vertices, slots].astype(np.intp)
        order = np.argsort(joints)
        used, starts = np.unique(joints[order], return_index=True)
        spheres = [
            _sphere_of(each) for each in np.split(self.positions[vertices[order]], starts[1:])
        ]
        return (
            used,
            np.array([each[0] for each in spheres]),
            np.array([each[1] for each in spheres]),
        )

    @cached_property
    def curvature(self) -> tuple[float, float]:
        """The typical facet length and radius of curvature, over the smoothly shaded areas."""
        faces = self.faces[:: len(self.faces) // _CURVATURE_SAMPLES + 1]
        steps, turns = (
            (each[faces] - each[np.roll(faces, 1, axis=1)]).reshape(-1, 3)
            for each in (self.positions, self.normals)
        )
        bends = lengths(turns)
        if not (curved := bends > 1e-3).any():
            return 0.0, self.sphere[1]
        facets = np.abs(dot(steps, turns))[curved] / bends[curved]
        radius = min(float(np.percentile(facets / bends[curved], 75)), self.sphere[1])
        return float(np.percentile(facets, 75)), radius

    @cached_property
    def morph_reach(self) -> Floats:
        """How far each target moves any vertex."""
        return np.zeros(0) if self.morphs is None else lengths(self.morphs[..., :3]).max(axis=0)

    def _arrays(self) -> Attributes:
        arrays = {
            name: getattr(self, name) for name in self.__dataclass_fields__ if name != "origin"
        }
        return {name: array for name, array in arrays.items() if array is not None}


def _sphere_of(points: Floats) -> tuple[Floats, float]:
    center = np.mean(box_of(points), axis=0)
    return center, float(lengths(points - center).max())


def build_geometry(
    faces: Integers,
    attributes: Attributes,
    *,
    crease_angle: float | None = None,
    needs_tangents: bool = False,
    copy: bool | None = True,
) -> Geometry:
    """Copies the arrays and fills in the normals and tangents that are absent or zero.

    With `copy=None` it takes them over instead.
    """
    limits.enforce(len(faces), limits.MESH_TRIANGLES, "triangles in one mesh")
    faces, attributes = without_unused(faces, attributes)
    for name, array in attributes.items():
        if array.size and not max(float(array.max()), -float(array.min())) <= LARGEST_NUMBER:
            raise InvalidValueError(f"The mesh's {name} hold NaN, infinite or enormous values.")
    # Joints lead straight to the world, so a skinned mesh has no matrix to hold an origin.
    origin = NO_ORIGIN if "joints" in attributes else origin_near([attributes["positions"]])
    if origin.any():
        attributes = attributes | {"positions": attributes["positions"] - origin}
    attributes = {
        name: np.array(array, np.float32, order="C", copy=copy)
        for name, array in attributes.items()
    }

    twins = None
    if "normals" in attributes:
        attributes["normals"] = normalized(attributes["normals"])
    if "normals" not in attributes or (lengths(attributes["normals"]) < 0.5).any():
        twins = find_twins(attributes["positions"], faces)
        faces, attributes = _with_normals(faces, attributes, twins, crease_angle)
    limits.enforce(len(attributes["positions"]), limits.MESH_VERTICES, "vertices in one mesh")
    if needs_tangents:
        attributes["tangents"] = _tangents(faces, attributes)

    arrays = {name: frozen(array) for name, array in attributes.items()}
    geometry = Geometry(
        frozen(np.array(faces, np.uint32, order="C", copy=copy)), origin=origin, **arrays
    )
    if twins is not None:
        vars(geometry)["twins"] = twins
    return geometry


def without_unused(faces: Integers, attributes: Attributes) -> tuple[Integers, Attributes]:
    count = len(attributes["positions"])
    for name, array in attributes.items():
        if len(array) != count:
            raise InvalidValueError(f"The mesh has {count} positions but {len(array)} {name}.")
    if faces.size and not 0 <= faces.min() <= faces.max() < count:
        wrong = faces.min() if faces.min() < 0 else faces.max()
        raise InvalidValueError(f"A face uses vertex {wrong}, but there are only {count}.")
    used = np.zeros(count, bool)
    for rows in batches(len(faces)):
        used[faces[rows]] = True
    if used.all():
        return faces, attributes
    return (np.cumsum(used) - 1)[faces], {name: array[used] for name, array in attributes.items()}


def _with_normals(
    faces: Integers, attributes: Attributes, twins: Integers, crease_angle: float | None
) -> tuple[Integers, Attributes]:
    positions, morphs = attributes["positions"], attributes.get("morphs")
    smoothing = Smoothing(positions, faces, twins, crease_angle)
    made, fans = smoothing.normals, smoothing.fans
    vertices = faces.ravel()
    # A fan becomes one vertex, which also welds an STL's loose triangles, unless a seam crosses it.
    vertex_of, fan_of, corners = np.empty(len(made), np.int32), np.arange(len(made)), fans
    vertex_of[fans] = vertices
    has_data = any(
        name != "normals" or attributes[name].any() for name in attributes.keys() - {"positions"}
    )
    if has_data and not np.array_equal(vertex_of[fans], vertices):
        pairs, corners = np.unique(fans * np.int64(len(positions)) + vertices, return_inverse=True)
        fan_of, vertex_of = np.divmod(pairs, len(positions))

    attributes = {name: array.take(vertex_of, axis=0) for name, array in attributes.items()}
    missing = (
        lengths(attributes.setdefault("normals", np.zeros_like(attributes["positions"]))) < 0.5
    )
    attributes["normals"][missing] = made[fan_of[missing]]
    for target in range(0 if morphs is None else morphs.shape[1]):
        moved = smoothing.normals_at(positions + np.asarray(morphs)[:, target, :3])
        attributes["morphs"][missing, target, 3:] = (moved - made)[fan_of[missing]]
    return corners.reshape(-1, 3), attributes


def _tangents(faces: Integers, attributes: Attributes) -> Floats:
    positions = attributes["positions"]
    tangents: Floats = attributes.get("tangents", np.zeros((len(positions), 4), np.float32))
    if (missing := lengths(tangents[:, :3]) < 0.5).any():
        made = tangents_from_uvs(positions, attributes["normals"], attributes["uvs"][:, 2:], faces)
        tangents[missing] = made[missing]
    return tangents
