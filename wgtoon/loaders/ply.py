"""PLY."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.params.color import Color
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import as_table
from wgtoon.loaders.ply_tables import Element, read_tables
from wgtoon.loaders.polygons import triangulate
from wgtoon.loaders.simple_formats import (
    check_indices,
    finite_or_zero,
    linear_colors,
    optional_pictures,
    simple_scene,
)
from wgtoon.loaders.source import POINTS_AND_LINES, Options, Source, reporting_damage
from wgtoon.scene.geometry import Attributes
from wgtoon.scene.mesh import Piece, inferred_paint
from wgtoon.scene.scene import Scene

_COLORS = (
    "red green blue alpha",
    "red green blue",
    "diffuse_red diffuse_green diffuse_blue",
    "r g b",
)
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")


def load_ply(source: Source, options: Options) -> Scene:
    with reporting_damage("PLY"):
        piece = _piece(source)
    return simple_scene([(source.path.stem, [piece])] if piece else [], options)


def texture_files(comments: Iterable[str]) -> list[str]:
    return [each[12:] for each in comments if each.lower().startswith("texturefile ")]


def _piece(source: Source) -> Piece | None:
    elements, comments = read_tables(source.take())
    for name in (files := texture_files(comments)):
        source.references.note(name)
    if "tristrips" in elements:
        raise InvalidValueError("It holds triangle strips. Export it again with faces.")
    attributes = _vertex_attributes(elements["vertex"])
    face = elements.get("face")
    if not face or "edge" in elements:
        source.notice(POINTS_AND_LINES)
    if not face:
        return None
    stored, sizes = face.get("vertex_index") or face["vertex_indices"]
    vertices = stored.astype(np.int32)
    if sizes is None or (vertices != stored).any():
        raise InvalidValueError("Its faces are not lists of whole numbers.")
    check_indices(vertices, len(attributes["positions"]), "vertex")
    triangles = triangulate(attributes["positions"], vertices, sizes)

    per_corner: Attributes = {}
    if (colors := _columns(face, *_COLORS)) is not None:
        per_corner["colors"] = np.repeat(linear_colors(colors), sizes, axis=0)
    if "texcoord" in face and len(face["texcoord"].values) == 2 * len(vertices):
        per_corner["uvs"] = face["texcoord"].values.reshape(-1, 2)
    if per_corner:
        attributes = {name: array[vertices] for name, array in attributes.items()} | per_corner
    else:
        triangles = vertices[triangles]

    picture = None
    if "uvs" in attributes:
        upwards = finite_or_zero(attributes["uvs"])
        attributes["uvs"] = np.tile((upwards * (1, -1) + (0, 1)).astype(np.float32), 2)
        if len(files) > 1:
            source.notice("Only the first of its textures is drawn.")
        picture = next(
            iter(optional_pictures(source, [(x, None) for x in files[:1]]).values()), None
        )
    paint = inferred_paint("", Color.linear(1, 1, 1), picture, attributes, True)
    return Piece(triangles, attributes, paint) if len(triangles) else None


def _vertex_attributes(vertex: Element) -> Attributes:
    positions = np.column_stack([vertex[axis].values for axis in "xyz"])
    attributes = {"positions": as_table(positions.astype(np.float64), "The vertices", (3,))}
    if (normals := _columns(vertex, "nx ny nz")) is not None:
        attributes["normals"] = finite_or_zero(normals)
    if (colors := _columns(vertex, *_COLORS)) is not None:
        attributes["colors"] = linear_colors(colors)
    if (uvs := _columns(vertex, *_UVS)) is not None:
        attributes["uvs"] = uvs
    return attributes


def _columns(element: Element, *spellings: str) -> NDArray[Any] | None:
    """The columns named by the first of the spellings that the element has."""
    for names in map(str.split, spellings):
        if all(name in element for name in names):
            return np.column_stack([element[name].values for name in names])
    return None
