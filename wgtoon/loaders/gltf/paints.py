"""glTF materials."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from wgsl.compose.bindings import Placements
from wgsl.params.color import Rgba
from wgsl.params.values import as_number, as_vector
from wgtoon.loaders.gltf import mtoon
from wgtoon.loaders.gltf.document import Document, Json, extension, unused_name
from wgtoon.loaders.gltf.expressions import with_bound_emission
from wgtoon.loaders.gltf.textures import TextureReader, UvSource, uv_source
from wgtoon.loaders.gltf.vrm0 import upgraded_materials
from wgtoon.loaders.source import readable
from wgtoon.scene.paint import AlphaMode, Paint

_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_DARKEST_DIELECTRIC = 0.02
_CLEAR_GLASS_ALPHA = 0.25


class GltfMaterial(NamedTuple):
    paint: Paint
    first_uvs: UvSource = UvSource()
    second_uvs: UvSource = UvSource()


def read_materials(
    document: Document, indices: Iterable[int], shade_unlit: bool
) -> dict[int, GltfMaterial]:
    upgraded = upgraded_materials(document)
    entries = {at: upgraded.get(at) or document.entry("materials", at) for at in indices}
    glowing = with_bound_emission(document)
    maps = {at: _maps(entry, at in glowing) for at, entry in entries.items()}
    textures = TextureReader(document, (each for m in maps.values() for each in m.values()))
    is_avatar = bool(extension(document.json, "VRM", "VRMC_vrm"))
    materials = {}
    for at, entry in entries.items():
        first, second = _uv_pair(maps[at])
        paint = _paint(entry, maps[at], textures)
        if paint.emission_map and uv_source(maps[at]["emission_map"]) == second != first:
            paint = dataclasses.replace(paint, emission_reads_second_uvs=True)
        extensions = entry.get("extensions") or {}
        if mtoon.NAME in extensions:
            paint = mtoon.with_mtoon(paint, extensions[mtoon.NAME], textures, first, shade_unlit)
            paint = dataclasses.replace(paint, placements=_placements(maps[at], first))
        else:
            unlit = not shade_unlit and "KHR_materials_unlit" in extensions
            if unlit:
                paint = dataclasses.replace(paint, emission=(0, 0, 0), emission_map=None)
            # An avatar is unlit only in its own materials. A look that is given shades all of it.
            look = mtoon.plain_look(unlit) if is_avatar else None
            paint = dataclasses.replace(paint, look=look, unlit=unlit and not is_avatar)
        if _has_stray_textures(maps[at], first, second, paint.placements):
            document.source.notice(
                "A material's textures use too many UV sets or transforms; some use its first."
            )
        materials[at] = GltfMaterial(paint, first, second)
    if any(each.paint.look for each in materials.values()):
        _name_uniquely(materials, readable(document.source.path.stem))
    return materials


def _name_uniquely(materials: dict[int, GltfMaterial], model: str) -> None:
    """A model's own look is edited and saved as an override for each material's name."""
    owners = {each.paint.name: at for at, each in sorted(materials.items(), reverse=True)}
    for at, each in materials.items():
        if not each.paint.name or each.paint.look != materials[owners[each.paint.name]].paint.look:
            name = unused_name(f"{each.paint.name or model}.{at}", at, owners)
            materials[at] = each._replace(paint=dataclasses.replace(each.paint, name=name))
            owners[name] = at


def _maps(material: Json, may_glow: bool) -> dict[str, Json]:
    """The textures that are drawn, in the order in which they choose their UVs."""
    maps = {
        "base": extension(material, _GLOSSINESS).get("diffuseTexture")
        or material.get("pbrMetallicRoughness", {}).get("baseColorTexture"),
        **{name: extension(material, mtoon.NAME).get(key) for key, name in mtoon.TEXTURES.items()},
        "normal_map": material.get("normalTexture"),
    }
    if may_glow or any(material.get("emissiveFactor", ())):
        maps["emission_map"] = material.get("emissiveTexture")
    return {name: reference for name, reference in maps.items() if reference}


def _uv_pair(maps: dict[str, Json]) -> tuple[UvSource, UvSource]:
    """A mesh has two pairs of UVs. The normal map reads the second, and emission either."""
    sources = {name: uv_source(each) for name, each in maps.items() if name != "matcap"}
    normal, emission = sources.pop("normal_map", None), sources.pop("emission_map", None)
    first = next(iter(sources.values()), emission or UvSource())
    return first, normal or emission or first


def _placements(maps: dict[str, Json], first: UvSource) -> Placements:
    """MToon animates UVs before each texture's transform, so all are found from the first."""
    found = []
    for name, reference in maps.items():
        own = uv_source(reference)
        start = UvSource(own.attribute) if name == "matcap" else first
        if own != start and (placement := own.placement_from(start)):
            found.append((name, placement))
    return tuple(found)


def _has_stray_textures(
    maps: dict[str, Json], first: UvSource, second: UvSource, placements: Placements
) -> bool:
    unplaced = maps.keys() - {"matcap", "normal_map", *dict(placements)}
    return any(
        uv_source(maps[name]) not in (first, second if name == "emission_map" else first)
        for name in unplaced
    )


def emissive_strength(material: Json) -> float:
    """VRM had an extension of its own for this before Khronos did."""
    early = extension(material, "VRMC_materials_hdr_emissiveMultiplier").get(
        "emissiveMultiplier", 1
    )
    strength = extension(material, "KHR_materials_emissive_strength").get("emissiveStrength", early)
    return as_number(strength, "emissiveStrength")


def _paint(material: Json, maps: dict[str, Json], textures: TextureReader) -> Paint:
    *color, alpha = _base_color(material)
    alpha_mode = _ALPHA_MODES[material.get("alphaMode", "OPAQUE")]
    glass = extension(material, "KHR_materials_transmission")
    clearness = as_number(glass.get("transmissionFactor", 0), "transmissionFactor")
    if clearness > 0 and alpha_mode == "opaque" and "transmissionTexture" not in glass:
        alpha_mode, alpha = "blend", 1 - min(clearness, 1) * (1 - _CLEAR_GLASS_ALPHA)
    emission = [
        max(each * emissive_strength(material), 0)
        for each in as_vector(material.get("emissiveFactor", (0, 0, 0)), "emissiveFactor")
    ]
    return Paint(
        name=str(material.get("name", "")),
        color=(*as_vector(color, "A colour factor"), alpha),
        texture=textures.texture(maps.get("base")),
        normal_map=textures.texture(maps.get("normal_map")),
        normal_scale=as_number(maps.get("normal_map", {}).get("scale", 1), "A normal map's scale"),
        alpha_mode=alpha_mode,
        alpha_cutoff=as_number(material.get("alphaCutoff", 0.5), "alphaCutoff"),
        double_sided=bool(material.get("doubleSided")),
        emission=as_vector(emission, "The emission"),
        emission_map=textures.texture(maps.get("emission_map")),
    )


def _base_color(material: Json) -> Rgba:
    factor = material.get("pbrMetallicRoughness", {}).get("baseColorFactor", (1, 1, 1, 1))
    if glossy := extension(material, _GLOSSINESS):
        factor = glossy.get("diffuseFactor", (1, 1, 1, 1))
        specular = glossy.get("specularFactor", (0, 0, 0))
        if max(factor[:3]) < _DARKEST_DIELECTRIC and max(specular) > 0.5:
            factor = (*specular, factor[3])  # A metal, whose colour is all in its reflection.
    red, green, blue, alpha = (max(as_number(each, "A colour factor"), 0) for each in factor)
    return red, green, blue, min(alpha, 1)
