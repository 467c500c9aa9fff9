"""STL, binary and text. Its normals are the faces' own, so they are not read."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from wgsl.support.errors import InvalidValueError
from wgtoon.core import limits
from wgtoon.core.arrays import Flags, Floats, as_table
from wgtoon.loaders.simple_formats import simple_scene
from wgtoon.loaders.source import Options, Source, lines_of, reporting_damage
from wgtoon.loaders.text_blocks import GrowingArray, Lines, blocks_of, parse_numbers
from wgtoon.scene.groups import batches, first_equal, renumber
from wgtoon.scene.mesh import Piece
from wgtoon.scene.origin import NO_ORIGIN, origin_near
from wgtoon.scene.paint import Paint
from wgtoon.scene.scene import Scene

_HEADER_BYTES = 84
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])


def load_stl(source: Source, options: Options) -> Scene:
    with reporting_damage("STL"), source.open() as file:
        objects = [(name or source.path.stem, [piece]) for name, piece in _solids(file)]
    if not objects:
        raise InvalidValueError("It has no triangles. Is it STL?")
    return simple_scene(objects, options)


def _solids(file: BinaryIO) -> Iterator[tuple[str, Piece]]:
    # Binary files may start with "solid" too, and some end in padding. Read as a count, any four
    # characters of text claim more triangles than a file within our limit can hold.
    (count,) = struct.unpack("<I", file.read(_HEADER_BYTES)[80:].ljust(4, b"\xff"))
    if _HEADER_BYTES + count * _TRIANGLE.itemsize > file.seek(0, io.SEEK_END):
        file.seek(0)
        yield from _text_solids(file)
    elif count:
        limits.enforce(count, limits.MESH_TRIANGLES, "triangles in one mesh")
        file.seek(_HEADER_BYTES)
        corners = np.empty((count, 3, 3), np.float32)
        for rows in batches(count):
            data = file.read(len(corners[rows]) * _TRIANGLE.itemsize)
            corners[rows] = np.frombuffer(data, _TRIANGLE)["corners"]
        yield "", _welded(corners.reshape(-1, 3), NO_ORIGIN)


def _text_solids(file: BinaryIO) -> Iterator[tuple[str, Piece]]:
    name, corners, origin, first_line = "", GrowingArray(np.float32, 3), NO_ORIGIN, 1
    with lines_of(file) as text:
        for block in blocks_of(text):
            if "\0" in block.rstrip("\0"):
                raise InvalidValueError("It is cut short, or is neither binary STL nor UTF-8 text.")
            if not block.isascii():  # Any kind of space may part the words.
                block = "\n".join(" ".join(line.split()) for line in block.split("\n"))
            lines = Lines(block)
            is_vertex, is_end = lines.with_keyword("vertex"), lines.with_keyword("endsolid")
            points, counts = _points(lines, is_vertex, first_line), np.cumsum(is_vertex)
            is_odd = (is_end | lines.with_keyword("endloop")) & ((corners.count + counts) % 3 > 0)
            if is_odd.any():
                number = first_line + lines.numbers[is_odd][0]
                raise InvalidValueError(f"The facet before line {number} is not a triangle.")

            marks = np.flatnonzero(is_end | lines.with_keyword("solid")).tolist()
            for at, run in enumerate(np.split(points, counts[marks].tolist())):
                if len(run):
                    # 32-bit offsets keep a far solid's precision, in half the memory.
                    origin = origin if corners.count else origin_near([run])
                    corners.extend(run - origin)
                    limits.enforce(
                        corners.count // 3, limits.MESH_TRIANGLES, "triangles in one mesh"
                    )
                if at < len(marks) and not is_end[marks[at]]:
                    name = " ".join(lines.text(marks[at]).split()[1:])
                elif at < len(marks) and corners.count:
                    yield name, _welded(corners.take(), origin)
            first_line += lines.line_breaks
    if corners.count:
        raise InvalidValueError('It is cut short: it does not end in "endsolid".')


def _points(lines: Lines, is_vertex: Flags, first_line: int) -> Floats:
    def parsed(chosen: Flags | list[int]) -> Floats | None:
        try:
            numbers = parse_numbers(lines.values(np.asarray(chosen)), np.float64)
        except ValueError:
            return None
        return numbers.reshape(-1, 3) if (lines.counts[chosen] == 3).all() else None

    if (points := parsed(is_vertex)) is None:
        wrong = next(at for at in np.flatnonzero(is_vertex).tolist() if parsed([at]) is None)
        number = first_line + lines.numbers[wrong]
        raise InvalidValueError(f"The vertex on line {number} is not three numbers.")
    return points


def _welded(corners: Floats, origin: Floats) -> Piece:
    """STL repeats a vertex for each of its faces."""
    faces = first_equal(corners)
    positions = corners[renumber(faces, len(faces))]
    if origin.any():
        positions = positions + origin
    attributes = {"positions": as_table(positions, "The vertices", (3,))}
    return Piece(faces.reshape(-1, 3), attributes, Paint(double_sided=True))
