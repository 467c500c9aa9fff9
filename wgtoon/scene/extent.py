"""How far a mesh reaches, leaving out the degenerate faces that draw nothing."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wgtoon.core.arrays import Flags, Floats, box_of, lengths
from wgtoon.scene.geometry import Geometry

# A face is degenerate if it is this much thinner than it is long, or smaller than a typical face.
_NEGLIGIBLE = 1e-6
_SAMPLED_FACES = 256


class Extent(NamedTuple):
    vertices: Flags | slice
    """Selects the vertices that count."""
    center: Floats
    radius: float
    half_size: Floats
    """Of a box with the same centre. It holds every vertex, since a speck shows close up."""


_extents: WeakKeyDictionary[Geometry, Extent] = WeakKeyDictionary()


def extent_of(geometry: Geometry) -> Extent:
    if (extent := _extents.get(geometry)) is None:
        extent = _extents[geometry] = _measure(geometry)
    return extent


def _measure(geometry: Geometry) -> Extent:
    positions, faces = geometry.positions, geometry.faces
    sample = faces[:: len(faces) // _SAMPLED_FACES + 1]
    areas, thin = _areas(positions[sample])
    least_area = _NEGLIGIBLE * float(np.median(areas[~thin])) if not thin.all() else 0.0

    def sound_vertices(among: Flags | slice) -> Flags:
        areas, thin = _areas(positions[faces[among]])
        sound = np.zeros(len(positions), bool)
        sound[faces[among][~thin & (areas > least_area)]] = True
        return sound

    # Most meshes are settled by their outermost vertices alone.
    outermost = np.zeros(len(positions), bool)
    outermost[[end(column) for column in positions.T for end in (np.argmin, np.argmax)]] = True
    first, second, third = (outermost.take(corner) for corner in faces.T)
    if sound_vertices(np.asarray(first | second | third))[outermost].all():
        return Extent(slice(None), *geometry.sphere, _half_size(positions, geometry.sphere[0]))
    sound = sound_vertices(slice(None))
    if geometry.morphs is not None:  # A morph target may open a face that is shut at rest.
        moves = np.asarray(geometry.morphs[..., :3].any(axis=(1, 2)))
        sound[faces[moves[faces].any(axis=1)]] = True
    if not sound.any():
        return Extent(sound, np.zeros(3), 0.0, np.zeros(3))
    center = np.mean(box_of(positions[sound]), axis=0)
    radius = float(lengths(positions[sound] - center).max())
    return Extent(sound, center, radius, _half_size(positions, center))


def _half_size(points: Floats, center: Floats) -> Floats:
    return np.asarray(np.abs(box_of(points) - center).max(axis=0))


def _areas(corners: Floats) -> tuple[Floats, Flags]:
    """Twice each triangle's area, and whether it is as thin as a line."""
    edges = corners[:, (1, 2, 0)].astype(np.float64) - corners
    areas = lengths(np.cross(edges[:, 0], edges[:, 1]))
    return areas, areas <= _NEGLIGIBLE * lengths(edges).max(axis=1) ** 2
