"""A triangle mesh's arrays, and what is derived from them once."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, box_of, dot, frozen, lengths
from wgtoon.scene.groups import batches, first_with_key, renumber
from wgtoon.scene.normals import Smoothing
from wgtoon.scene.tangents import make_tangents
from wgtoon.scene.vertices import Attributes as Attributes
from wgtoon.scene.vertices import taken

_CURVATURE_SAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Geometry:
    """It is immutable, so the GPU's copy and the values cached here never go stale."""

    origin: Floats
    """In the file's coordinates, as 64-bit floats. It is zero unless the mesh is far from zero."""
    twins: Integers
    """For each half-edge, the one that runs back along it in a neighbouring face, or NO_TWIN."""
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
        names = (name for name in self.__dataclass_fields__ if name not in ("origin", "twins"))
        arrays = {name: getattr(self, name) for name in names}
        return {name: array for name, array in arrays.items() if array is not None}


def _sphere_of(points: Floats) -> tuple[Floats, float]:
    center = np.mean(box_of(points), axis=0)
    return center, float(lengths(points - center).max())


def build_geometry(
    origin: Floats,
    twins: Integers,
    faces: Integers,
    attributes: Attributes,
    crease_angle: float | None,
    needs_tangents: bool,
) -> Geometry:
    """Takes over the arrays, and fills in the normals and tangents that are absent or zero."""
    if "normals" not in attributes or (lengths(attributes["normals"]) < 0.5).any():
        faces, attributes = _with_normals(faces, attributes, twins, crease_angle)
    if needs_tangents:
        faces, attributes = _with_tangents(faces, attributes, twins)
    limits.enforce(len(attributes["positions"]), limits.MESH_VERTICES, "vertices in one mesh")
    arrays = {name: frozen(array) for name, array in attributes.items()}
    return Geometry(origin, frozen(twins), frozen(faces.view(np.uint32)), **arrays)


def _with_normals(
    faces: Integers, attributes: Attributes, twins: Integers, crease_angle: float | None
) -> tuple[Integers, Attributes]:
    positions, morphs = attributes["positions"], attributes.get("morphs")
    smoothing = Smoothing(positions, faces, twins, crease_angle)
    made, fans = smoothing.normals, smoothing.fans
    others = attributes.keys() - {"positions"}
    if not any(name != "normals" or attributes[name].any() for name in others):
        # With no seam to keep, a fan becomes one vertex, which also welds loose triangles.
        vertex_of = np.empty(len(made), np.uint32)
        vertex_of[fans] = faces.ravel()
        return fans.reshape(-1, 3), {"positions": positions[vertex_of], "normals": made}

    corners, fan_of, attributes = _split_by(fans, faces, attributes)
    if "normals" not in attributes:
        attributes["normals"] = np.zeros_like(attributes["positions"])
    missing = lengths(attributes["normals"]) < 0.5
    np.copyto(attributes["normals"], made[fan_of], where=missing[:, None])
    for target in range(0 if morphs is None else morphs.shape[1]):
        moved = smoothing.normals_at(positions + np.asarray(morphs)[:, target, :3])
        attributes["morphs"][missing, target, 3:] = (moved - made)[fan_of[missing]]
    return corners, attributes


def _with_tangents(
    faces: Integers, attributes: Attributes, twins: Integers
) -> tuple[Integers, Attributes]:
    positions, normals = attributes["positions"], attributes["normals"]
    given = attributes.setdefault("tangents", np.zeros((len(positions), 4), np.float32))
    if not (missing := lengths(given[:, :3]) < 0.5).any():
        return faces, attributes
    groups, made = make_tangents(positions, normals, attributes["uvs"][:, 2:], faces, twins)
    groups[~missing[faces.ravel()]] = 0  # A vertex that came with a tangent is not split.
    faces, group_of, attributes = _split_by(groups, faces, attributes)
    missing = lengths(attributes["tangents"][:, :3]) < 0.5
    attributes["tangents"][missing] = made[group_of[missing]]
    return faces, attributes


def _split_by(
    groups: Integers, faces: Integers, attributes: Attributes
) -> tuple[Integers, Integers, Attributes]:
    """Gives each group of corners vertices of its own. Also gives each vertex's group."""
    vertices = faces.ravel()
    group_of = np.empty(len(attributes["positions"]), np.int32)
    group_of[vertices] = groups
    if all((group_of[vertices[rows]] == groups[rows]).all() for rows in batches(len(groups))):
        return faces, group_of, attributes
    corners = first_with_key(len(groups), lambda rows: (groups.take(rows), vertices.take(rows)))
    firsts = np.flatnonzero(renumber(corners, len(corners)))
    return corners.reshape(-1, 3), groups[firsts], taken(attributes, vertices[firsts])
