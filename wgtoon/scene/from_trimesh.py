"""Turns what trimesh holds or parses into our meshes."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wgsl.color import Color
from wgsl.textures import Picture
from wgtoon.arrays import Integers, as_table
from wgtoon.scene.mesh import Mesh, Part, Piece, informal_paint, with_colors
from wgtoon.scene.topology import is_solid

_WHITE = Color.linear(1, 1, 1)


def mesh_from_trimesh(source: Any) -> Mesh:
    # Its `vertex_normals` are left out: trimesh invents them on demand, and rounds off creases.
    fields = {"vertices": source.vertices, "faces": source.faces}
    visual = source.visual
    if visual.kind == "texture":
        fields["visual"] = visual
    elif visual.kind:
        fields[f"{visual.kind}_colors"] = getattr(visual, f"{visual.kind}_colors")
    return join_informal(str(source.metadata.get("name", "")), [piece_from_fields(fields, {})])


def join_informal(name: str, pieces: Sequence[Piece], crease_angle: float | None = None) -> Mesh:
    """Sources that cannot say which side is the front show both, unless they are closed solids."""
    mesh = Mesh.join(name, pieces, crease_angle)
    opaque = all(part.paint.alpha_mode == "opaque" for part in mesh.parts)
    if opaque and is_solid(mesh.positions, mesh.faces):
        mesh.parts = tuple(
            Part(first, count, dataclasses.replace(paint, double_sided=False))
            for first, count, paint in mesh.parts
        )
    return mesh


def piece_from_fields(fields: Mapping[str, Any], pictures: dict[int, Picture]) -> Piece:
    """From the arguments of a `Trimesh`. `pictures` shares decoded images between pieces."""
    from trimesh.geometry import triangulate_quads

    faces: Integers = np.asarray(triangulate_quads(fields["faces"]), np.int64).reshape(-1, 3)
    attributes = {"positions": as_table(fields["vertices"], "The vertices", (3,))}
    normals = fields.get("vertex_normals")
    if normals is not None and np.shape(normals) == attributes["positions"].shape:
        attributes["normals"] = np.nan_to_num(normals, posinf=0, neginf=0)

    visual = fields.get("visual")
    name, color, image = _material_of(getattr(visual, "material", None))
    picture = None
    if (uvs := getattr(visual, "uv", None)) is not None:
        # trimesh puts v = 0 at the bottom of an image.
        attributes["uvs"] = np.tile(uvs[:, :2] * (1, -1) + (0, 1), 2)
        if image is not None:
            if id(image) not in pictures:
                pictures[id(image)] = Picture.from_pillow(image)
            picture = pictures[id(image)]

    for key in ("vertex_colors", "face_colors"):
        if (colors := fields.get(key)) is not None:
            srgb = _as_srgb(as_table(colors, "The colours", (3, 4)))
            faces, attributes = with_colors(faces, attributes, srgb, per_face=key == "face_colors")
            color = Color.linear(1, 1, 1, color.rgba[3])
            break
    return Piece(faces, attributes, informal_paint(name, color, picture, attributes, True))


def _as_srgb(colors: Any) -> Any:
    if colors.dtype.kind == "f" and colors.max(initial=0) <= 1:
        return colors.clip(0, 1)
    return colors.clip(0, 65535) / 65535 if colors.max(initial=0) > 255 else colors.astype(np.uint8)


def _material_of(material: Any) -> tuple[str, Color, Any]:
    """Its name, colour and image."""
    name = str(getattr(material, "name", None) or "")
    if hasattr(material, "baseColorFactor"):
        factor = material.baseColorFactor
        color = _WHITE if factor is None else Color.linear(*(factor / 255).tolist())
        return name, color, material.baseColorTexture
    if material is None or _is_placeholder(material):
        return "", _WHITE, None
    opacity = _opacity(material.kwargs)
    # Exporters write any Kd beside a map, black included, and modelling programs ignore it.
    srgb = material.kwargs.get("kd", material.diffuse[:3] / 255) if material.image is None else 1
    rgba = (*np.resize(np.clip(srgb, 0, 1), 3).tolist(), opacity)
    return name, Color(rgba), material.image


def _is_placeholder(material: Any) -> bool:
    """Whether this is the grey that trimesh makes up for a mesh with UVs and no material."""
    from trimesh.visual.material import empty_material

    image, made_up = material.image, empty_material().image
    return bool(image and image.size == made_up.size and image.tobytes() == made_up.tobytes())


def _opacity(statements: Mapping[str, Any]) -> float:
    opacity = float(statements["d"][-1]) if "d" in statements else 1.0
    # Some exporters write "d 0" for every material; nobody means a model to be invisible.
    return opacity if 0 < opacity < 1 else 1.0
