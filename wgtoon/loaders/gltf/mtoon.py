"""VRMC_materials_mtoon 1.0 as a look."""

import dataclasses
import math
from typing import Literal

from wgsl.models import MToon
from wgsl.params.color import Color
from wgsl.params.outline import Outline
from wgsl.params.values import as_number, as_vector
from wgtoon.loaders.gltf.document import Json
from wgtoon.loaders.gltf.textures import TextureReader, UvSource
from wgtoon.looks.look import Look
from wgtoon.scene.paint import Paint

NAME = "VRMC_materials_mtoon"
MATCAP = "matcapTexture"
TEXTURES = {
    "shadeMultiplyTexture": "shade_map",
    "shadingShiftTexture": "shading_shift_map",
    "rimMultiplyTexture": "rim_map",
    "outlineWidthMultiplyTexture": "width_map",
    "uvAnimationMaskTexture": "uv_animation_mask",
    MATCAP: "matcap",
}
"""With the parameter that each becomes."""
# Our own keys, for materials that come from VRM 0.x.
MASKS_IN_RED, RECEIVE_SHADOWS, UNLIT = "masks in red", "receive shadows", "unlit"
MOST_QUEUE_OFFSET = 9

_OUTLINE_UNITS: dict[str, Literal["world", "screen"] | None] = {
    "none": None,
    "worldCoordinates": "world",
    "screenCoordinates": "screen",
}
_BLACK, _WHITE = (0, 0, 0), (1, 1, 1)


def with_mtoon(
    paint: Paint, fields: Json, textures: TextureReader, uvs: UvSource, shade_unlit: bool
) -> Paint:
    material = _material(fields, textures, uvs).replace(
        unlit=bool(fields.get(UNLIT)) and not shade_unlit
    )
    look = Look(material, _outline(fields, textures))
    order = _draw_order(fields) if paint.alpha_mode == "blend" else 0
    writes_depth = bool(fields.get("transparentWithZWrite"))
    return dataclasses.replace(
        paint, look=look, draw_order=order, writes_depth=writes_depth, ignores_vertex_colors=True
    )


def plain_look(unlit: bool) -> Look:
    """For an avatar's other materials, so that they match the MToon ones beside them."""
    return Look(MToon(shade_multiplies_base=True, unlit=unlit, vertex_colors=True))


def _material(fields: Json, textures: TextureReader, uvs: UvSource) -> MToon:
    # Scrolling comes before the texture transform, which the mesh's UVs already hold.
    x, y = (_number(fields, f"uvAnimationScroll{axis}SpeedFactor", 0) for axis in "XY")
    scroll_x, scroll_y = (
        x * along_u + y * along_v for along_u, along_v in zip(*uvs.axes, strict=True)
    )
    rotation = _number(fields, "uvAnimationRotationSpeedFactor", 0)
    turned = uvs if rotation else UvSource()
    transform_u, transform_v = zip(*turned.axes, turned.offset, strict=True)
    return MToon(
        shade_color=_color(fields, "shadeColorFactor", _BLACK),
        shade_map=textures.texture(fields.get("shadeMultiplyTexture")),
        shading_shift=_number(fields, "shadingShiftFactor", 0),
        shading_shift_map=textures.texture(fields.get("shadingShiftTexture")),
        shading_shift_scale=_number(fields.get("shadingShiftTexture") or {}, "scale", 1),
        shading_toony=_number(fields, "shadingToonyFactor", 0.9, 0, 1),
        gi_equalization=_number(fields, "giEqualizationFactor", 0.9, 0, 1),
        matcap=textures.texture(fields.get(MATCAP)),
        matcap_color=_color(fields, "matcapFactor", _WHITE),
        rim_color=_color(fields, "parametricRimColorFactor", _BLACK),
        rim_fresnel_power=_number(fields, "parametricRimFresnelPowerFactor", 5, 0),
        rim_lift=_number(fields, "parametricRimLiftFactor", 0),
        rim_map=textures.texture(fields.get("rimMultiplyTexture")),
        rim_lighting_mix=_number(fields, "rimLightingMixFactor", 1, 0, 1),
        uv_scroll_x_speed=scroll_x,
        uv_scroll_y_speed=scroll_y,
        uv_rotation_speed=rotation,
        uv_transform_u=transform_u,
        uv_transform_v=transform_v,
        receive_shadows=_number(fields, RECEIVE_SHADOWS, 1, 0, 1),
        uv_animation_mask=textures.texture(
            fields.get("uvAnimationMaskTexture"), red_as_grey=MASKS_IN_RED in fields
        ),
    )


def _outline(fields: Json, textures: TextureReader) -> Outline | None:
    units = _OUTLINE_UNITS[fields.get("outlineWidthMode", "none")]
    width = _number(fields, "outlineWidthFactor", 0, 0)
    if not (units and width):
        return None
    return Outline(
        width=width,
        units=units,
        color=_color(fields, "outlineColorFactor", _BLACK),
        multiply=_number(fields, "outlineLightingMixFactor", 1, 0, 1),
        width_map=textures.texture(
            fields.get("outlineWidthMultiplyTexture"), red_as_grey=MASKS_IN_RED in fields
        ),
    )


def _draw_order(fields: Json) -> int:
    """Materials that write depth are drawn first. The rest have orders up to the default, 0."""
    most, key = MOST_QUEUE_OFFSET, "renderQueueOffsetNumber"
    if fields.get("transparentWithZWrite"):
        return int(_number(fields, key, 0, 0, most)) - 2 * most - 1
    return int(_number(fields, key, 0, -most, 0))


def _number(
    fields: Json, key: str, default: float, least: float = -math.inf, most: float = math.inf
) -> float:
    return min(max(as_number(fields.get(key, default), key), least), most)


def _color(fields: Json, key: str, default: tuple[int, int, int]) -> Color:
    return Color.linear(*(max(each, 0) for each in as_vector(fields.get(key, default)[:3], key)))
