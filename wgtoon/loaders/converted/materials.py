"""Assimp's materials and textures as glTF's."""

import re
from typing import Any

import numpy as np

from wgsl.params.color import srgb_to_linear
from wgtoon.core.glb import Glb
from wgtoon.loaders.converted import assimp
from wgtoon.loaders.converted.assimp import array, listed
from wgtoon.loaders.source import readable

# Assimp's numbers for what a texture is used for, and for the types of a property.
_BASE_MAPS, _NORMAL_MAPS, _EMISSION_MAPS, _OPACITY_MAP = (12, 1), (6, 13), (4, 14), 8
_FLOATS, _STRING = 1, 3


def add_materials(glb: Glb, scene: Any, ending: str) -> None:
    images = _Images(glb, scene)
    for material in listed(assimp.Material, scene.materials, scene.material_count):
        glb.add("materials", _material(_properties(material), images, ending))


def _properties(material: Any) -> dict[tuple[str, int], Any]:
    found: dict[tuple[str, int], Any] = {}
    for each in listed(assimp.Property, material.properties, material.property_count):
        if each.layer == 0 and each.kind == _STRING:
            text = array(each.data, "u1", each.size)[4:-1].tobytes()
            found[str(each.key), each.usage] = text.decode(errors="surrogateescape")
        elif each.layer == 0:
            dtype = "f4" if each.kind == _FLOATS or str(each.key) == "$tex.uvtrafo" else "i4"
            found[str(each.key), each.usage] = array(each.data, dtype, each.size // 4).tolist()
    return found


def _material(values: dict[tuple[str, int], Any], images: "_Images", ending: str) -> dict[str, Any]:
    def texture(usages: tuple[int, ...]) -> dict[str, Any] | None:
        usage = next((each for each in usages if values.get(("$tex.file", each))), None)
        if usage is None:
            return None
        x, y, width, height, *_ = values.get(("$tex.uvtrafo", usage)) or (0, 0, 1, 1)
        # glTF's v runs downwards.
        transform = {"offset": (x, 1 - height - y), "scale": (width, height)}
        return {
            "index": images.texture(values["$tex.file", usage]),
            "texCoord": min((values.get(("$tex.uvwsrc", usage)) or [0])[0], 1),
            "extensions": {"KHR_texture_transform": transform},
        }

    color = (values.get(("$clr.base", 0)) or values.get(("$clr.diffuse", 0)) or [0.8] * 3)[:3]
    color = [srgb_to_linear(each) for each in color] if ending == "pmx" else color
    # Exporters disagree on which end of the scale is opaque, and only PMX hides parts with it.
    alpha = (values.get(("$mat.opacity", 0)) or [1])[0]
    alpha = alpha if ending == "pmx" else alpha or 1
    colors: dict[str, Any] = {"baseColorFactor": [*color, alpha]}
    emission = (values.get(("$clr.emissive", 0)) or [0] * 3)[:3]
    material: dict[str, Any] = {
        "name": readable(values.get(("?mat.name", 0), "")),
        "pbrMetallicRoughness": colors,
        "emissiveFactor": emission,
        "doubleSided": True,
        # What each texture's absence would change, for when its image cannot be had.
        "extras": {
            "baseColorTexture": dict(colors),
            "emissiveTexture": {"emissiveFactor": [0] * 3},
        },
    }
    if base := texture(_BASE_MAPS):
        colors["baseColorTexture"] = base
        if ending != "pmx":  # In the others, a texture takes the place of the colour.
            colors["baseColorFactor"] = [1, 1, 1, alpha]
    if normals := texture(_NORMAL_MAPS):
        material["normalTexture"] = normals
    if glow := texture(_EMISSION_MAPS):
        material["emissiveTexture"] = glow
    if alpha < 1:
        material["alphaMode"] = "BLEND"
    elif base and (ending == "pmx" or ("$tex.file", _OPACITY_MAP) in values):
        material["alphaMode"] = "MASK"
    return material


class _Images:
    def __init__(self, glb: Glb, scene: Any) -> None:
        self._glb = glb
        self._textures: dict[str, int] = {}
        self._embedded: dict[str, Any] = {}
        for at, each in enumerate(listed(assimp.Texture, scene.textures, scene.texture_count)):
            if each.width and not each.height:  # It then holds a whole image file.
                names = (f"*{at}", _file_name(str(each.name)), str(each.name))
                self._embedded |= dict.fromkeys(names, each)

    def texture(self, path: str) -> int:
        if path not in self._textures:
            image: dict[str, Any] = {"name": readable(path)}
            if own := self._embedded.get(path) or self._embedded.get(_file_name(path)):
                image["bufferView"] = self._glb.view(array(own.data, np.uint8, own.width).tobytes())
            else:
                image["uri"] = path.replace("%", "%25")
            self._textures[path] = self._glb.add(
                "textures", {"source": self._glb.add("images", image)}
            )
        return self._textures[path]


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
