"""The triangles that a head carries, from all of its meshes, in one table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wgtoon.core.arrays import (
    Flags,
    Floats,
    Integers,
    lengths,
    linear_rgba,
    normalized,
    transformed,
)
from wgtoon.scene.anatomy.roles import Role
from wgtoon.scene.mesh import Mesh
from wgtoon.scene.paint import Paint

# A shell with a vertex that the head moves less than this runs on into the body.
_BODY_WEIGHT = 0.2


class HeadMesh(NamedTuple):
    """One mesh of a character, at rest."""

    mesh: Mesh
    matrix: Floats
    """From its positions to the head's frame: x to the left, y up and z ahead."""
    weights: Floats
    """How much the head carries each vertex."""
    shells: Integers
    """Of each vertex."""
    hints: Sequence[Role]
    """What each part's names suggest."""
    given: Sequence[Role]
    """What the look says that each part is."""


class Triangles(NamedTuple):
    """Each array has a row for each triangle."""

    meshes: Integers
    faces: Integers
    """Its number in its mesh."""
    vertices: Integers
    """Numbered through all the meshes."""
    corners: Floats
    normals: Floats
    areas: Floats
    colors: Floats
    """The square root of the albedo at its middle, which is close to sRGB."""
    is_solid: Flags
    pieces: Integers
    """Equal for the triangles of one shell that have one material."""
    joins_body: Flags
    hints: Integers
    given: Integers

    @property
    def middles(self) -> Floats:
        middles: Floats = self.corners.mean(axis=1)
        return middles


def triangles_of(meshes: Sequence[HeadMesh]) -> Triangles | None:
    tables, first_vertex, first_piece = [], 0, 0
    for number, each in enumerate(meshes):
        shell_count = int(each.shells.max()) + 1
        for part in range(len(each.mesh.parts)):
            if table := _part_table(each, part, number, first_vertex, first_piece):
                tables.append(table)
            first_piece += shell_count
        first_vertex += len(each.weights)
    if not tables:
        return None
    joined = Triangles._make(map(np.concatenate, zip(*tables, strict=True)))
    return joined._replace(pieces=np.unique(joined.pieces, return_inverse=True)[1])


def _part_table(
    source: HeadMesh, part: int, number: int, first_vertex: int, first_piece: int
) -> Triangles | None:
    mesh, weights = source.mesh, source.weights
    first, count, paint = mesh.parts[part]
    listed = mesh.faces[first : first + count]
    faces = first + np.flatnonzero(weights[listed].max(axis=1, initial=0) > 0.5)
    if not len(faces):
        return None
    vertices = mesh.faces[faces].astype(np.intp)
    corners = transformed(source.matrix, mesh.geometry.positions[vertices.ravel()]).reshape(
        -1, 3, 3
    )
    spans = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    colors, shells = _colors(mesh, paint, vertices), source.shells[vertices[:, 0]]
    return Triangles(
        np.full(len(faces), number),
        faces,
        vertices + first_vertex,
        corners,
        normalized(spans) * np.sign(np.linalg.det(source.matrix)),
        lengths(spans) / 2,
        np.sqrt(colors[:, :3].clip(0, 1)),
        (colors[:, 3] >= 0.5) | (paint.alpha_mode == "opaque"),
        shells.astype(np.int64) + first_piece,
        np.isin(shells, source.shells[weights < _BODY_WEIGHT]),
        np.full(len(faces), source.hints[part]),
        np.full(len(faces), source.given[part]),
    )


def _colors(mesh: Mesh, paint: Paint, vertices: Integers) -> Floats:
    geometry, colors = mesh.geometry, np.tile(paint.color, (len(vertices), 1)).astype(np.float64)
    if paint.texture and geometry.uvs is not None:
        pixels = paint.texture.picture.pixels
        size = np.array(pixels.shape[1::-1])
        x, y = (
            (geometry.uvs[vertices, :2].mean(axis=1) % 1 * size).astype(np.intp).clip(0, size - 1).T
        )
        colors *= linear_rgba(pixels[y, x])
    if geometry.colors is not None and not paint.ignores_vertex_colors:
        colors *= geometry.colors[vertices].mean(axis=1)
    return colors
