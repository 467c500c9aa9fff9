"""A mesh is geometry together with the materials of its parts."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wgsl.params.color import Color, ColorLike, as_color
from wgsl.params.textures import Picture, Texture, as_picture
from wgsl.params.values import as_number
from wgsl.support.errors import InvalidValueError
from wgsl.support.files import PathLike
from wgtoon.core import limits
from wgtoon.core.arrays import Floats, Integers, as_table, frozen, linear_rgba
from wgtoon.core.attributes import check_assignable
from wgtoon.scene.geometry import Attributes, Geometry, build_geometry, without_unused
from wgtoon.scene.paint import Paint
from wgtoon.scene.topology import is_solid


class Part(NamedTuple):
    """A run of faces with one paint."""

    first_face: int
    face_count: int
    paint: Paint


class Piece(NamedTuple):
    """The arrays of one part, before they are joined into a mesh."""

    faces: Integers
    attributes: Attributes
    paint: Paint


class Mesh:
    """Triangles from arrays, which are copied. Front faces wind anticlockwise.

    Args:
        normals: Made smooth, with creases kept, if not given.
        colors: One colour, or sRGB rows (floats in 0..1, or `uint8`) per vertex or per face.
        texture: An image file or a `uint8` array, read at `uvs`.
        double_sided: By default, any mesh but a closed solid is seen from both sides.
        crease_angle: Edges that bend by more degrees stay sharp. By default it suits the mesh.
    """

    geometry: Geometry
    parts: tuple[Part, ...]
    name: str

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | ColorLike | None = None,
        *,
        texture: PathLike | NDArray[np.uint8] | None = None,
        double_sided: bool | None = None,
        crease_angle: float | None = None,
        name: str = "",
    ) -> None:
        triangles = _as_faces(faces)
        attributes = {"positions": as_table(positions, "positions", (3,))}
        if normals is not None:
            attributes["normals"] = as_table(normals, "normals", (3,))
        if uvs is not None:
            attributes["uvs"] = np.tile(as_table(uvs, "uvs", (2,)), 2)
        elif texture is not None:
            raise InvalidValueError("A mesh with a texture needs uvs.")

        color = Color.linear(1, 1, 1)
        if isinstance(colors, (str, Color)) or np.asarray(colors, object).ndim == 1:
            color = as_color(colors, "colors")
        elif colors is not None:
            triangles, attributes = with_colors(triangles, attributes, _as_colors(colors))
        picture = None if texture is None else as_picture(texture, "texture")

        geometry = build_geometry(triangles, attributes, crease_angle=as_crease(crease_angle))
        if double_sided is None:
            double_sided = not is_solid(geometry.positions, geometry.faces)
        paint = inferred_paint(str(name), color, picture, attributes, bool(double_sided))
        vars(self).update(
            name=str(name), geometry=geometry, parts=(Part(0, len(triangles), paint),)
        )

    def __setattr__(self, name: str, value: object) -> None:
        check_assignable(self, name)
        object.__setattr__(self, name, value)

    @classmethod
    def from_parts(cls, name: str, geometry: Geometry, parts: Iterable[Part]) -> "Mesh":
        mesh = cls.__new__(cls)
        vars(mesh).update(name=name, geometry=geometry, parts=tuple(parts))
        return mesh

    @classmethod
    def join(cls, name: str, pieces: Sequence[Piece], crease_angle: float | None = None) -> "Mesh":
        """Joins pieces, so that normals and outlines continue across a change of material."""
        total = sum(len(piece.faces) for piece in pieces)
        limits.enforce(total, limits.MESH_TRIANGLES, "triangles in one mesh")
        compact = [without_unused(piece.faces, piece.attributes) for piece in pieces]
        starts = np.cumsum([0] + [len(attributes["positions"]) for _, attributes in compact])
        faces = np.concatenate(
            [
                np.add(faces, starts[at], dtype=np.uint32, casting="unsafe")
                for at, (faces, _) in enumerate(compact)
            ]
        )

        joined: Attributes = {}
        for key in dict.fromkeys(key for _, attributes in compact for key in attributes):
            shapes = [attributes[key].shape[1:] for _, attributes in compact if key in attributes]
            shape = (4,) if key == "colors" else max(shapes)
            dtype = np.float64 if key == "positions" else np.float32
            joined[key] = np.full((starts[-1], *shape), key == "colors", dtype)
            for start, (_, attributes) in zip(starts, compact, strict=False):
                if (array := attributes.get(key)) is not None:
                    joined[key][start : start + len(array), : array.shape[1]] = array

        bumpy = any(piece.paint.normal_map for piece in pieces)
        geometry = build_geometry(
            faces, joined, crease_angle=crease_angle, needs_tangents=bumpy, copy=None
        )
        firsts = np.cumsum([0] + [len(piece.faces) for piece in pieces]).tolist()
        parts = (
            Part(firsts[index], len(piece.faces), piece.paint) for index, piece in enumerate(pieces)
        )
        return cls.from_parts(name, geometry, parts)

    @property
    def positions(self) -> Floats:
        """Read-only. Making normals may weld, split and reorder the vertices that were given.

        These are the file's coordinates. A pose's matrices apply to `geometry.positions` instead.
        """
        positions, origin = self.geometry.positions, self.geometry.origin
        return frozen(positions + origin) if origin.any() else positions

    @property
    def normals(self) -> Floats:
        return self.geometry.normals

    @property
    def faces(self) -> Integers:
        return self.geometry.faces

    def __repr__(self) -> str:
        return f"<Mesh {self.name!r}: {len(self.faces):,} triangles>"


def join_pieces(name: str, pieces: Sequence[Piece], crease_angle: float | None = None) -> Mesh:
    """Joins pieces whose source has no front side. Only a closed solid becomes single-sided."""
    mesh = Mesh.join(name, pieces, crease_angle)
    opaque = all(part.paint.alpha_mode == "opaque" for part in mesh.parts)
    if not (opaque and is_solid(mesh.geometry.positions, mesh.faces)):
        return mesh
    parts = (
        Part(first, count, dataclasses.replace(paint, double_sided=False))
        for first, count, paint in mesh.parts
    )
    return Mesh.from_parts(name, mesh.geometry, parts)


def as_crease(angle: float | None) -> float | None:
    return None if angle is None else as_number(angle, "crease_angle", 0, 180)


def with_colors(
    faces: Integers, attributes: Attributes, srgb: NDArray[Any], *, per_face: bool = False
) -> tuple[Integers, Attributes]:
    """Adds sRGB rows as vertex colours. Colours per face give each face its own vertices."""
    vertex_count = len(attributes["positions"])
    if len(srgb) == vertex_count and not per_face:
        return faces, attributes | {"colors": linear_rgba(srgb)}
    if len(srgb) != len(faces):
        raise InvalidValueError(
            f"colors has {len(srgb)} rows, for {vertex_count} vertices and {len(faces)} faces."
        )
    faces, attributes = without_unused(faces, attributes)
    loose = {name: array[faces.ravel()] for name, array in attributes.items()}
    loose["colors"] = np.repeat(linear_rgba(srgb), 3, axis=0)
    return np.arange(faces.size).reshape(-1, 3), loose


def inferred_paint(
    name: str, color: Color, picture: Picture | None, attributes: Attributes, double_sided: bool
) -> Paint:
    """Paint for a source with no alpha mode: it blends if anything in it is see-through."""
    see_through = (
        color.rgba[3] < 1
        or ("colors" in attributes and (attributes["colors"][:, 3] < 1).any())
        or (picture is not None and picture.pixels[..., 3].min() < 255)
    )
    return Paint(
        name,
        color.rgba,
        Texture(picture) if picture else None,
        alpha_mode="blend" if see_through else "opaque",
        double_sided=double_sided,
    )


def _as_faces(faces: ArrayLike) -> Integers:
    table = as_table(faces, "faces", (3,))
    if table.dtype.kind == "f":
        raise InvalidValueError("faces must be whole numbers: three vertex indices per row.")
    return table.astype(np.int64, copy=False)


def _as_colors(colors: object) -> NDArray[Any]:
    table = as_table(colors, "colors", (3, 4))
    if table.dtype != np.uint8 and table.size and not 0 <= table.min() <= table.max() <= 1:
        raise InvalidValueError("colors must be sRGB floats from 0 to 1, or a uint8 array.")
    return table
