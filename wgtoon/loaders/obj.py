"""Wavefront OBJ."""

from collections import defaultdict

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, as_table
from wgtoon.loaders.mtl import ObjMaterial, read_materials
from wgtoon.loaders.obj_text import Label, ObjText
from wgtoon.loaders.polygons import triangulate
from wgtoon.loaders.simple_formats import check_indices, finite_or_zero, linear_colors, simple_scene
from wgtoon.loaders.source import POINTS_AND_LINES, Options, Source, lines_of, reporting_damage
from wgtoon.scene.mesh import Piece
from wgtoon.scene.scene import Scene


def load_obj(source: Source, options: Options) -> Scene:
    with reporting_damage("OBJ"):
        objects = _objects(source)
    return simple_scene(objects, options)


def _objects(source: Source) -> list[tuple[str, list[Piece]]]:
    text = ObjText(lines_of(source.take()))
    if not len(text.vertices):
        raise InvalidValueError("It has no vertices. Is it OBJ, saved as UTF-8 text?")
    if text.has_lines or not len(text.sizes) or (text.sizes < 3).any():
        source.notice(POINTS_AND_LINES)
    as_table(text.vertices[:, :3], "The vertices", (3,))
    check_indices(text.corners[:, 0] - 1, len(text.vertices), "vertex", 1)
    for column, table, what in ((1, text.uvs, "UV"), (2, text.normals, "normal")):
        if not len(table):  # Some exporters name UVs or normals that they never write.
            text.corners[:, column] = 0
        indices = text.corners[:, column]
        check_indices(indices[indices != 0] - 1, len(table), what, 1)

    runs = _runs(text)
    limits.enforce(len(runs), limits.NODES, "objects, groups and materials")
    materials = read_materials(source, text.libraries, {label.material for label, *_ in runs})
    by_group = not any(label.object for label, *_ in runs) and _groups_are_apart(text, runs)
    grouped: dict[str, dict[str, list[_Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        name = (run[0].group if by_group else run[0].object) or source.path.stem
        grouped[name][run[0].material].append(run)

    colors = _vertex_colors(text.vertices[:, 3:])
    objects = []
    for name, by_material in grouped.items():
        pieces = [
            _piece(text, alike, colors, materials.get(material, ObjMaterial()))
            for material, alike in by_material.items()
        ]
        objects.append((name, pieces))
    return objects


_Run = tuple[Label, Integers, Integers]
"""Consecutive faces with one label: their sizes, and their corners."""


def _runs(text: ObjText) -> list[_Run]:
    firsts = list(text.runs)[1:]
    first_corners = np.concatenate([[0], np.cumsum(text.sizes)])[firsts]
    sizes, corners = np.split(text.sizes, firsts), np.split(text.corners, first_corners)
    runs = zip(text.runs.values(), sizes, corners, strict=True)
    return [run for run in runs if (run[1] > 2).any()]


def _groups_are_apart(text: ObjText, runs: list[_Run]) -> bool:
    """Whether no two groups share a vertex. If any do, they are regions of one surface."""
    numbers: dict[str, int] = {}
    owners = np.zeros(len(text.vertices) + 1, np.int32)
    for label, _, corners in runs:
        owners[corners[:, 0]] = numbers.setdefault(label.group, len(numbers))
    return all((owners[corners[:, 0]] == numbers[label.group]).all() for label, _, corners in runs)


def _vertex_colors(srgb: Floats) -> Floats | None:
    given = np.isfinite(srgb).all(axis=1)
    if not given.any():
        return None
    colors = np.ones((len(srgb), 4), np.float32)
    colors[given] = linear_colors(srgb[given])
    return colors


def _piece(text: ObjText, runs: list[_Run], colors: Floats | None, material: ObjMaterial) -> Piece:
    sizes = np.concatenate([sizes for _, sizes, _ in runs])
    corners = np.concatenate([each for *_, each in runs]) if len(runs) > 1 else runs[0][2]
    triangles = triangulate(text.vertices[:, :3], corners[:, 0] - 1, sizes)
    distinct, vertex_of = _distinct_rows(corners)
    vertices, uvs, normals = (distinct - 1).T

    attributes = {"positions": text.vertices[vertices, :3]}
    if colors is not None:
        attributes["colors"] = colors[vertices]
    if (normals >= 0).any():
        attributes["normals"] = _looked_up(text.normals, normals)
    if (uvs >= 0).any():
        upwards = _looked_up(text.uvs, uvs) * material.uv_scale + material.uv_offset
        attributes["uvs"] = np.tile((upwards * (1, -1) + (0, 1)).astype(np.float32), 2)
        return Piece(vertex_of[triangles], attributes, material.paint)
    return Piece(vertex_of[triangles], attributes, material.paint_without_uvs)


def _distinct_rows(corners: Integers) -> tuple[Integers, Integers]:
    """The different combinations of vertex, UV and normal, and which one each corner is."""
    lowest = corners[:, 0].min()
    vertices = corners[:, 0] - lowest
    # Where each vertex has one UV and one normal, as in a scan, nothing needs sorting.
    if vertices.max() < len(corners):
        by_vertex = np.zeros((vertices.max() + 1, 3), np.int32)
        by_vertex[vertices] = corners
        if all(np.array_equal(by_vertex[vertices, at], corners[:, at]) for at in (1, 2)):
            used = by_vertex[:, 0] > 0
            return by_vertex[used], (np.cumsum(used, dtype=np.int32) - 1)[vertices]
    keys = vertices.astype(np.int64)
    for column in corners.T[1:]:
        if column.any():
            keys = np.unique(keys, return_inverse=True)[1] * (int(column.max()) + 1) + column
    different, vertex_of = np.unique(keys, return_inverse=True)
    distinct = np.empty((len(different), 3), np.int32)
    distinct[vertex_of] = corners
    return distinct, vertex_of.astype(np.int32)


def _looked_up(table: Floats, indices: Integers) -> Floats:
    """The table's rows at the indices, or zero where an index is negative."""
    return finite_or_zero(table[indices]) * (indices >= 0)[:, None]
