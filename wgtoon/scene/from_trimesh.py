"""Converts a `trimesh.Trimesh` to a `Mesh`."""

from typing import Any

import numpy as np

from wgsl.params.color import Color
from wgsl.params.textures import Picture
from wgtoon.core.arrays import Integers, as_table
from wgtoon.scene.mesh import Mesh, Piece, inferred_paint, join_pieces, with_colors

_WHITE = Color.linear(1, 1, 1)


def mesh_from_trimesh(source: Any) -> Mesh:
    # Its `vertex_normals` are left out: trimesh invents them on demand, and rounds off creases.
    faces: Integers = np.asarray(source.faces, np.int64).reshape(-1, 3)
    attributes = {"positions": as_table(source.vertices, "The vertices", (3,))}
    visual = source.visual
    name, color, image = _material_of(getattr(visual, "material", None))
    picture = None
    if (uvs := getattr(visual, "uv", None)) is not None:
        # trimesh puts v = 0 at the bottom of an image.
        attributes["uvs"] = np.tile(uvs[:, :2] * (1, -1) + (0, 1), 2)
        picture = None if image is None else Picture.from_pillow(image)
    if visual.kind in ("vertex", "face"):
        srgb = np.asarray(getattr(visual, f"{visual.kind}_colors"))
        faces, attributes = with_colors(faces, attributes, srgb, per_face=visual.kind == "face")
    piece = Piece(faces, attributes, inferred_paint(name, color, picture, attributes, True))
    return join_pieces(str(source.metadata.get("name", "")), [piece])


def _material_of(material: Any) -> tuple[str, Color, Any]:
    """Its name, colour and image."""
    name = str(getattr(material, "name", None) or "")
    if hasattr(material, "baseColorFactor"):
        factor = material.baseColorFactor
        color = _WHITE if factor is None else Color.linear(*(factor / 255).tolist())
        return name, color, material.baseColorTexture
    if material is None or _is_placeholder(material):
        return "", _WHITE, None
    # The grey that trimesh puts beside an image is its default, not a tint.
    color = Color((material.diffuse / 255).tolist()) if material.image is None else _WHITE
    return name, color, material.image


def _is_placeholder(material: Any) -> bool:
    """Whether this is the grey that trimesh makes up for a mesh with UVs and no material."""
    from trimesh.visual.material import empty_material

    image, made_up = material.image, empty_material().image
    return bool(image and image.size == made_up.size and image.tobytes() == made_up.tobytes())
