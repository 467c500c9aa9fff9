"""Wavefront OBJ."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, as_table
from wgtoon.loaders.mtl import ObjMaterial, read_materials
from wgtoon.loaders.obj_text import Label, ObjText
from wgtoon.loaders.polygons import triangulate
from wgtoon.loaders.simple_formats import (
    check_indices,
    linear_colors,
    simple_scene,
    texture_uvs,
)
from wgtoon.loaders.source import POINTS_AND_LINES, Options, Source, lines_of, reporting_damage
from wgtoon.scene.groups import batches, first_with_key, renumber
from wgtoon.scene.mesh import Piece
from wgtoon.scene.scene import Scene
from wgtoon.scene.vertices import finite_or_zero


class _Run(NamedTuple):
    """Consecutive faces with one label."""

    label: Label
    triangles: Integers


class _Vertices(NamedTuple):
    """The different combinations that corners use, counted from 0. -1 is none."""

    positions: Integers
    uvs: Integers | None
    normals: Integers | None


def load_obj(source: Source, options: Options) -> Scene:
    with reporting_damage("OBJ"):
        objects = _objects(source)
    return simple_scene(objects, options)


def _objects(source: Source) -> list[tuple[str, list[Piece]]]:
    with source.open() as file, lines_of(file) as lines:
        text = ObjText(lines)
    if not len(text.positions):
        raise InvalidValueError("It has no vertices. Is it OBJ, saved as UTF-8 text?")
    if text.has_lines or not len(text.sizes) or (text.sizes < 3).any():
        source.notice(POINTS_AND_LINES)
    as_table(text.positions, "The vertices", (3,))
    vertices, runs = _runs(text)
    limits.enforce(len(runs), limits.NODES, "objects, groups and materials")
    materials = read_materials(source, text.libraries, {run.label.material for run in runs})
    by_group = not any(run.label.object for run in runs) and _groups_are_apart(text, vertices, runs)
    grouped: dict[str, dict[str, list[Integers]]] = defaultdict(lambda: defaultdict(list))
    for label, triangles in runs:
        name = (label.group if by_group else label.object) or source.path.stem
        grouped[name][label.material].append(triangles)

    colors = _vertex_colors(text.colors)
    objects = []
    for name, by_material in grouped.items():
        pieces = [
            _piece(text, vertices, alike, colors, materials.get(material, ObjMaterial()))
            for material, alike in by_material.items()
        ]
        objects.append((name, pieces))
    return objects


def _runs(text: ObjText) -> tuple[_Vertices, list[_Run]]:
    vertices, corners = _distinct_corners(text)
    triangles = triangulate(text.positions, vertices.positions[corners], text.sizes)
    for rows in batches(len(triangles)):
        triangles[rows] = corners.take(triangles[rows])
    ends = np.cumsum(np.maximum(text.sizes - 2, 0), dtype=np.int32)
    firsts = [int(ends[face - 1]) for face in text.runs if face]
    runs = map(_Run, text.runs.values(), np.split(triangles, firsts))
    return vertices, [run for run in runs if len(run.triangles)]


def _distinct_corners(text: ObjText) -> tuple[_Vertices, Integers]:
    """The vertices, and which one each corner is. It takes the corners out of `text`."""
    columns, text.corners = text.corners, []
    tables = {"vertex": text.positions, "UV": text.uvs, "normal": text.normals}
    given = {}
    for column, (what, table) in zip(columns, tables.items(), strict=True):
        # Some exporters name UVs or normals that they never write.
        if what == "vertex" or (len(column) and len(table)):
            column -= 1
            indices = column if what == "vertex" else column[column != -1]
            check_indices(indices, len(table), what, 1)
            given[what] = column
    if len(given) == 1:
        return _Vertices(np.arange(len(text.positions), dtype=np.int32), None, None), columns[0]
    corners = first_with_key(len(columns[0]), lambda rows: [x.take(rows) for x in given.values()])
    firsts = renumber(corners, len(corners))
    distinct = {what: column[firsts] for what, column in given.items()}
    return _Vertices(distinct["vertex"], distinct.get("UV"), distinct.get("normal")), corners


def _groups_are_apart(text: ObjText, vertices: _Vertices, runs: list[_Run]) -> bool:
    """Whether no two groups share a vertex. If any do, they are regions of one surface."""
    numbers = {group: at for at, group in enumerate({run.label.group for run in runs})}
    if len(numbers) < 2:
        return True
    owners = np.zeros(len(text.positions), np.int32)
    for label, triangles in runs:
        owners[vertices.positions[triangles]] = numbers[label.group]
    owners = owners[vertices.positions]
    return all((owners[triangles] == numbers[label.group]).all() for label, triangles in runs)


def _vertex_colors(srgb: Floats) -> Floats | None:
    given = np.isfinite(srgb).all(axis=1)
    if not given.any():
        return None
    colors = np.ones((len(srgb), 4), np.float32)
    colors[given] = linear_colors(srgb[given])
    return colors


def _piece(
    text: ObjText,
    vertices: _Vertices,
    runs: list[Integers],
    colors: Floats | None,
    material: ObjMaterial,
) -> Piece:
    faces = np.concatenate(runs) if len(runs) > 1 else runs[0]
    used = _renumbered(faces)
    attributes = {"positions": text.positions.take(vertices.positions[used], axis=0)}
    if colors is not None:
        attributes["colors"] = colors.take(vertices.positions[used], axis=0)
    if (normals := _looked_up(text.normals, vertices.normals, used)) is not None:
        attributes["normals"] = normals
    if (uvs := _looked_up(text.uvs, vertices.uvs, used)) is None:
        return Piece(faces, attributes, material.paint_without_uvs)
    attributes["uvs"] = texture_uvs(uvs * material.uv_scale + material.uv_offset)
    return Piece(faces, attributes, material.paint)


def _renumbered(faces: Integers) -> Integers:
    """Numbers the faces' vertices from 0, in place, and gives their old numbers.

    The time depends on these faces alone, because a file may have thousands of materials.
    """
    lowest, highest = int(faces.min()), int(faces.max())
    if highest - lowest < 8 * faces.size:
        faces -= lowest
        return np.flatnonzero(renumber(faces, highest - lowest + 1)) + lowest
    used, corners = np.unique(faces, return_inverse=True)
    faces[:] = corners.reshape(-1, 3)
    return used


def _looked_up(table: Floats, indices: Integers | None, used: Integers) -> Floats | None:
    """The table's row for each used vertex, or zero where it names none. None if none does."""
    if indices is None or (indices := indices[used]).max() < 0:
        return None
    rows = finite_or_zero(table.take(indices, axis=0))
    rows[indices < 0] = 0
    return rows
