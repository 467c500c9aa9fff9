"""PLY."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import Color
from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Integers, as_table
from wgtoon.loaders.ply_tables import Element, read_tables
from wgtoon.loaders.polygons import triangulate
from wgtoon.loaders.simple_formats import (
    check_indices,
    linear_colors,
    optional_pictures,
    simple_scene,
    texture_uvs,
)
from wgtoon.loaders.source import POINTS_AND_LINES, Options, Source, reporting_damage
from wgtoon.scene.groups import Columns, as_columns, batches, first_with_key, renumber
from wgtoon.scene.mesh import Piece, inferred_paint
from wgtoon.scene.scene import Scene
from wgtoon.scene.vertices import Attributes, finite_or_zero, taken

_COLORS = (
    "red green blue alpha",
    "red green blue",
    "diffuse_red diffuse_green diffuse_blue",
    "r g b",
)
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")


class _Faces(NamedTuple):
    vertices: Integers
    sizes: Integers
    per_corner: Attributes


def load_ply(source: Source, options: Options) -> Scene:
    with reporting_damage("PLY"):
        pieces = _pieces(source)
    return simple_scene([(source.path.stem, pieces)] if pieces else [], options)


def texture_files(comments: Iterable[str]) -> list[str]:
    return [each[12:] for each in comments if each.lower().startswith("texturefile ")]


def _pieces(source: Source) -> list[Piece]:
    """One, or none if it has no triangles."""
    attributes, faces, files = _read(source)
    if faces is None:
        return []
    vertices, sizes, per_corner = faces
    check_indices(vertices, len(attributes["positions"]), "vertex")
    triangles = triangulate(attributes["positions"], vertices, sizes)
    limits.enforce(len(triangles), limits.MESH_TRIANGLES, "triangles in one mesh")
    if per_corner:
        vertices, attributes = _distinct_corners(vertices, attributes, per_corner)
    for rows in batches(len(triangles)):
        triangles[rows] = vertices.take(triangles[rows])

    picture = None
    if "uvs" in attributes:
        attributes["uvs"] = texture_uvs(finite_or_zero(attributes["uvs"]))
        if len(files) > 1:
            source.notice("Only the first of its textures is drawn.")
        picture = next(
            iter(optional_pictures(source, [(x, None) for x in files[:1]]).values()), None
        )
    if "colors" in attributes:
        attributes["colors"] = linear_colors(attributes["colors"])
    paint = inferred_paint("", Color.linear(1, 1, 1), picture, attributes, True)
    return [Piece(triangles, attributes, paint)] if len(triangles) else []


def _read(source: Source) -> tuple[Attributes, _Faces | None, list[str]]:
    """Copies out what is drawn, and the names of the textures, so that the rest can be freed."""
    with source.open() as file:
        elements, comments = read_tables(file)
    for name in (files := texture_files(comments)):
        source.references.note(name)
    if "tristrips" in elements:
        raise InvalidValueError("It holds triangle strips. Export it again with faces.")
    attributes = _vertex_attributes(elements["vertex"])
    face = elements.get("face")
    if not face or "edge" in elements:
        source.notice(POINTS_AND_LINES)
    return attributes, _faces(face) if face else None, files


def _faces(face: Element) -> _Faces:
    stored, sizes = face.get("vertex_index") or face["vertex_indices"]
    vertices = stored.astype(np.int32)
    if sizes is None or (vertices != stored).any():
        raise InvalidValueError("Its faces are not lists of whole numbers.")
    per_corner: Attributes = {}
    if (colors := _columns(face, *_COLORS)) is not None:
        per_corner["colors"] = np.repeat(colors, sizes, axis=0)
    if "texcoord" in face and face["texcoord"].values.size == 2 * vertices.size:
        per_corner["uvs"] = face["texcoord"].values.astype(np.float32).reshape(-1, 2)
    return _Faces(vertices.ravel(), sizes, per_corner)


def _distinct_corners(
    vertices: Integers, attributes: Attributes, per_corner: Attributes
) -> tuple[Integers, Attributes]:
    """A vertex for each different combination of a vertex and a corner's own values."""

    def keys(rows: Integers) -> Columns:
        tables = taken(per_corner, rows).values()
        return [vertices.take(rows), *(column for each in tables for column in as_columns(each))]

    corners = first_with_key(len(vertices), keys)
    firsts = np.flatnonzero(renumber(corners, len(corners)))
    return corners, taken(attributes, vertices[firsts]) | taken(per_corner, firsts)


def _vertex_attributes(vertex: Element) -> Attributes:
    positions = np.column_stack([vertex[axis].values for axis in "xyz"])
    positions = positions.astype(np.result_type(positions, np.float32), copy=False)
    attributes = {"positions": as_table(positions, "The vertices", (3,))}
    if (normals := _columns(vertex, "nx ny nz")) is not None:
        attributes["normals"] = finite_or_zero(normals.astype(np.float32))
    if (colors := _columns(vertex, *_COLORS)) is not None:
        attributes["colors"] = colors
    if (uvs := _columns(vertex, *_UVS)) is not None:
        attributes["uvs"] = uvs.astype(np.float32)
    return attributes


def _columns(element: Element, *spellings: str) -> NDArray[Any] | None:
    """The columns named by the first of the spellings that the element has."""
    for names in map(str.split, spellings):
        if all(name in element for name in names):
            return np.column_stack([element[name].values for name in names])
    return None
