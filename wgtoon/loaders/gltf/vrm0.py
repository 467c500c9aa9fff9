"""Rewrites VRM 0.x materials as VRM 1.0 would store them."""

import math

from wgsl.params.color import srgb_to_linear
from wgsl.params.values import as_number
from wgtoon.loaders.gltf import mtoon
from wgtoon.loaders.gltf.document import Document, Json, extension

_OPAQUE, _MASK, _BLEND, _BLEND_WITH_DEPTH = range(4)
_ALPHA_MODES = {_OPAQUE: "OPAQUE", _MASK: "MASK", _BLEND: "BLEND", _BLEND_WITH_DEPTH: "BLEND"}
_MTOON = "VRM/MToon"
_UNLIT_BLEND_MODES = {
    "VRM/UnlitTexture": _OPAQUE,
    "VRM/UnlitCutout": _MASK,
    "VRM/UnlitTransparent": _BLEND,
    "VRM/UnlitTransparentZWrite": _BLEND_WITH_DEPTH,
}
# Widths were in centimetres, or in hundredths of half the image's height.
_OUTLINES = {0: ("none", 0), 1: ("worldCoordinates", 1 / 100), 2: ("screenCoordinates", 1 / 200)}
_CULL_BACK = 2
_DEFAULTS = {
    "_BumpScale": 1,
    "_Color": (1, 1, 1, 1),
    "_CullMode": _CULL_BACK,
    "_Cutoff": 0.5,
    "_EmissionColor": (0, 0, 0),
    "_IndirectLightIntensity": 0.1,
    "_MainTex": (0, 0, 1, 1),
    "_OutlineColor": (0, 0, 0),
    "_OutlineColorMode": 0,
    "_OutlineLightingMix": 1,
    "_OutlineWidth": 0.5,
    "_OutlineWidthMode": 0,
    "_ReceiveShadowRate": 1,
    "_RimColor": (0, 0, 0),
    "_RimFresnelPower": 1,
    "_RimLift": 0,
    "_RimLightingMix": 0,
    "_ShadeColor": (0.97, 0.81, 0.86),
    "_ShadeShift": 0,
    "_ShadeToony": 0.9,
    "_UvAnimRotation": 0,
    "_UvAnimScrollX": 0,
    "_UvAnimScrollY": 0,
}


def upgraded_materials(document: Document) -> dict[int, Json]:
    """The converted materials by index. One with another shader keeps its glTF material."""
    olds = {
        index: _values(old) | {"queue": old.get("renderQueue", -1)}
        for index, old in enumerate(extension(document.json, "VRM").get("materialProperties", ()))
        if old.get("shader") in (_MTOON, *_UNLIT_BLEND_MODES)
    }
    offsets = _queue_offsets(list(olds.values()))
    return {
        index: _material(old, offsets.get((old["_BlendMode"], old["queue"]), 0))
        | {"name": entry.get("name", "")}
        for index, entry in enumerate(document.json.get("materials", ()))
        if (old := olds.get(index))
    }


def _values(old: Json) -> Json:
    values: Json = _DEFAULTS | old.get("floatProperties", {}) | old.get("vectorProperties", {})
    values.setdefault("_BlendMode", _blend_mode(old.get("keywordMap", {}), values.get("_ZWrite")))
    values["unlit"] = old["shader"] != _MTOON
    images = {name: at for name, at in old.get("textureProperties", {}).items() if at >= 0}
    if values["unlit"]:
        values |= {"_BlendMode": _UNLIT_BLEND_MODES[old["shader"]]}
    x, y, width, height = values["_MainTex"]
    # Unity's v runs upwards.
    transform = {"KHR_texture_transform": {"offset": (x, 1 - height - y), "scale": (width, height)}}
    return values | {
        "maps": {name: {"index": at, "extensions": transform} for name, at in images.items()}
    }


def _blend_mode(keywords: Json, writes_depth: object) -> int:
    """Some exporters write only the shader's keywords."""
    if keywords.get("_ALPHABLEND_ON"):
        return _BLEND_WITH_DEPTH if writes_depth == 1 else _BLEND
    return _MASK if keywords.get("_ALPHATEST_ON") else _OPAQUE


def _queue_offsets(olds: list[Json]) -> dict[tuple[int, int], int]:
    """Ranks each blended group's queues: up from 0 with depth writes, and up to 0 without."""
    offsets: dict[tuple[int, int], int] = {}
    for mode, step in ((_BLEND_WITH_DEPTH, 1), (_BLEND, -1)):
        queues = sorted({old["queue"] for old in olds if old["_BlendMode"] == mode})[::step]
        offsets |= {(mode, queue): step * rank for rank, queue in enumerate(queues)}
    return offsets


def _material(old: Json, queue_offset: int) -> Json:
    maps = old["maps"]
    return {
        "pbrMetallicRoughness": {
            "baseColorFactor": [*_linear(old["_Color"]), old["_Color"][3]],
            "baseColorTexture": maps.get("_MainTex"),
        },
        "normalTexture": "_BumpMap" in maps and maps["_BumpMap"] | {"scale": old["_BumpScale"]},
        "emissiveFactor": old["_EmissionColor"][:3],
        "emissiveTexture": maps.get("_EmissionMap"),
        "alphaMode": _ALPHA_MODES[old["_BlendMode"]],
        "alphaCutoff": old["_Cutoff"],
        "doubleSided": old["_CullMode"] != _CULL_BACK,
        "extensions": {mtoon.NAME: _mtoon(old) | {"renderQueueOffsetNumber": queue_offset}},
    }


def _mtoon(old: Json) -> Json:
    maps = old["maps"]
    shift, toony = (as_number(old[key], key) for key in ("_ShadeShift", "_ShadeToony"))
    half_width = (1 - toony) * (1 - shift) / 2
    outline_mode, outline_unit = _OUTLINES[old["_OutlineWidthMode"]]
    return {
        mtoon.MASKS_IN_RED: True,
        mtoon.RECEIVE_SHADOWS: old["_ReceiveShadowRate"],
        mtoon.UNLIT: old["unlit"],
        "transparentWithZWrite": old["_BlendMode"] == _BLEND_WITH_DEPTH,
        "shadeColorFactor": _shade_color(old),
        "shadeMultiplyTexture": maps.get("_ShadeTexture", maps.get("_MainTex")),
        "shadingShiftFactor": -shift - half_width,
        "shadingToonyFactor": 1 - half_width,
        "giEqualizationFactor": 1 - old["_IndirectLightIntensity"],
        "matcapTexture": "_SphereAdd" in maps and {"index": maps["_SphereAdd"]["index"]},
        "parametricRimColorFactor": _linear(old["_RimColor"]),
        "parametricRimFresnelPowerFactor": old["_RimFresnelPower"],
        "parametricRimLiftFactor": old["_RimLift"],
        "rimMultiplyTexture": maps.get("_RimTexture"),
        "rimLightingMixFactor": old["_RimLightingMix"],
        "outlineWidthMode": outline_mode,
        "outlineWidthFactor": as_number(old["_OutlineWidth"], "_OutlineWidth") * outline_unit,
        "outlineWidthMultiplyTexture": maps.get("_OutlineWidthTexture"),
        "outlineColorFactor": _linear(old["_OutlineColor"]),
        "outlineLightingMixFactor": old["_OutlineLightingMix"] if old["_OutlineColorMode"] else 0,
        "uvAnimationScrollXSpeedFactor": old["_UvAnimScrollX"],
        "uvAnimationScrollYSpeedFactor": -old["_UvAnimScrollY"],
        "uvAnimationRotationSpeedFactor": math.tau * old["_UvAnimRotation"],
        "uvAnimationMaskTexture": maps.get("_UvAnimMaskTexture"),
    }


def _shade_color(old: Json) -> list[float]:
    """An unlit material that is shaded after all takes the default shade of its own colour."""
    tints = _linear(old["_Color"]) if old["unlit"] else (1, 1, 1)
    return [each * tint for each, tint in zip(_linear(old["_ShadeColor"]), tints, strict=True)]


def _linear(srgb: list[float]) -> list[float]:
    return [srgb_to_linear(each) for each in srgb[:3]]
