"""glTF materials, textures and samplers."""

import math
from typing import NamedTuple

import numpy as np

from wgsl.textures import Filter, Picture, Sampling, Texture, Wrap
from wgsl.values import as_number
from wgtoon.arrays import Floats
from wgtoon.loaders.gltf.document import Document, Json
from wgtoon.scene.paint import AlphaMode, Paint

_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp-to-edge", 33648: "mirror-repeat"}
_FILTERS: dict[int, tuple[Filter, Filter | None]] = {
    9728: ("nearest", None),
    9729: ("linear", None),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
    9987: ("linear", "linear"),
}


class UvSource(NamedTuple):
    """Which of a mesh's UV sets a texture reads, and the 2x3 matrix to apply first."""

    attribute: str = "TEXCOORD_0"
    matrix: Floats = np.eye(2, 3)


class GltfMaterial(NamedTuple):
    paint: Paint
    base_uvs: UvSource = UvSource()
    normal_uvs: UvSource = UvSource()


class PaintReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._pictures: dict[int, Picture] = {}

    def material(self, index: int) -> GltfMaterial:
        material = self._document.entry("materials", index)
        pbr = material.get("pbrMetallicRoughness", {})
        factor, base = pbr.get("baseColorFactor", (1, 1, 1, 1)), pbr.get("baseColorTexture")
        if legacy := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
            factor, base = legacy.get("diffuseFactor", (1, 1, 1, 1)), legacy.get("diffuseTexture")
        red, green, blue, alpha = (max(as_number(each, "A colour factor"), 0) for each in factor)
        normal = material.get("normalTexture")
        paint = Paint(
            str(material.get("name", "")),
            (red, green, blue, min(alpha, 1)),
            self._texture(base),
            self._texture(normal),
            as_number((normal or {}).get("scale", 1), "A normal map's scale"),
            _ALPHA_MODES[material.get("alphaMode", "OPAQUE")],
            as_number(material.get("alphaCutoff", 0.5), "alphaCutoff"),
            bool(material.get("doubleSided")),
        )
        return GltfMaterial(paint, _uv_source(base or {}), _uv_source(normal or {}))

    def _texture(self, reference: Json | None) -> Texture | None:
        if not reference:
            return None
        texture = self._document.entry("textures", reference["index"])
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture).get("source")
        if source is None:
            self._document.notices["A texture with no readable image was left out."] = None
            return None
        sampler = (
            self._document.entry("samplers", texture["sampler"]) if "sampler" in texture else {}
        )
        sampling = Sampling(
            _WRAPS[sampler.get("wrapS", 10497)],
            _WRAPS[sampler.get("wrapT", 10497)],
            _FILTERS[sampler.get("magFilter", 9729)][0],
            *_FILTERS[sampler.get("minFilter", 9987)],
        )
        return Texture(self._picture(source), sampling)

    def _picture(self, index: int) -> Picture:
        if index not in self._pictures:
            image = self._document.entry("images", index)
            uri = image.get("uri")
            data = self._document.read_uri(uri) if uri else self._document.view(image["bufferView"])
            name = uri if uri and not uri.startswith("data:") else f"images[{index}]"
            self._pictures[index] = Picture.decode(bytes(data), name)
        return self._pictures[index]


def _uv_source(reference: Json) -> UvSource:
    transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
    (x, y), (width, height) = transform.get("offset", (0, 0)), transform.get("scale", (1, 1))
    cos, sin = math.cos(transform.get("rotation", 0)), math.sin(transform.get("rotation", 0))
    return UvSource(
        f"TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}",
        np.array([[cos * width, sin * height, x], [-sin * width, cos * height, y]], np.float64),
    )
