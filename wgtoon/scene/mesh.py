"""A mesh is geometry together with the materials of its parts."""

import dataclasses
from collections.abc import Iterable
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
from wgtoon.scene.geometry import Geometry, build_geometry
from wgtoon.scene.paint import Paint
from wgtoon.scene.repair import repair
from wgtoon.scene.repair.draft import Draft
from wgtoon.scene.topology import is_solid
from wgtoon.scene.vertices import Attributes, check_counts, join_arrays, taken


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

    Mixed winding, doubled faces, slivers and T-junctions are repaired.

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
    triangle_count: int
    """How many it was given. Repairs may leave `faces` with more or fewer."""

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

        two_sided = double_sided is None or bool(double_sided)
        paint = inferred_paint(str(name), color, picture, attributes, two_sided)
        draft = _draft_of([Piece(triangles, attributes, paint)])
        self._build(str(name), draft, as_crease(crease_angle), cull_solid=double_sided is None)

    def __setattr__(self, name: str, value: object) -> None:
        check_assignable(self, name)
        object.__setattr__(self, name, value)

    @classmethod
    def join(
        cls,
        name: str,
        pieces: Iterable[Piece],
        crease_angle: float | None = None,
        *,
        cull_solid: bool = False,
    ) -> "Mesh":
        """Joins pieces, so that normals and outlines continue across a change of material.

        With `cull_solid`, an opaque, closed solid becomes single-sided.
        """
        mesh, draft = cls.__new__(cls), _draft_of(pieces)
        opaque = all(paint.alpha_mode == "opaque" for paint in draft.paints)
        mesh._build(name, draft, crease_angle, cull_solid and opaque)
        return mesh

    def _build(self, name: str, draft: Draft, crease_angle: float | None, cull_solid: bool) -> None:
        given = len(draft.faces)
        repair(draft)
        parts, twins = [Part(*each) for each in draft.parts()], draft.twins()
        if cull_solid and not draft.shows_backs and is_solid(draft.positions, draft.faces, twins):
            parts = [
                Part(first, count, dataclasses.replace(paint, double_sided=False))
                for first, count, paint in parts
            ]
        bumpy = any(part.paint.normal_map for part in parts)
        geometry = build_geometry(
            draft.origin, twins, draft.faces, draft.attributes, crease_angle, bumpy
        )
        vars(self).update(name=name, geometry=geometry, parts=tuple(parts), triangle_count=given)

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
        return f"<Mesh {self.name!r}: {self.triangle_count:,} triangles>"


def join_pieces(name: str, pieces: Iterable[Piece], crease_angle: float | None = None) -> Mesh:
    """Joins pieces whose source has no front side. Only a closed solid becomes single-sided."""
    return Mesh.join(name, pieces, crease_angle, cull_solid=True)


def _draft_of(pieces: Iterable[Piece]) -> Draft:
    """It keeps none of the pieces' arrays, so a loader can let them go."""
    faces, attributes, paints = zip(*pieces, strict=True)
    counts = [len(each) for each in faces]
    limits.enforce(sum(counts), limits.MESH_TRIANGLES, "triangles in one mesh")
    return Draft(*join_arrays(list(zip(faces, attributes, strict=True))), paints, counts)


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
    check_counts(faces, attributes)
    loose = taken(attributes, faces.ravel())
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
    return table


def _as_colors(colors: object) -> NDArray[Any]:
    table = as_table(colors, "colors", (3, 4))
    if table.dtype != np.uint8 and table.size and not 0 <= table.min() <= table.max() <= 1:
        raise InvalidValueError("colors must be sRGB floats from 0 to 1, or a uint8 array.")
    return table
