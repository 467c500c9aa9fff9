"""glTF images, samplers and texture transforms."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wgsl.params.textures import Filter, Picture, Sampling, Texture, Wrap
from wgsl.params.values import as_number
from wgtoon.core.arrays import Floats
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.pictures import decode_pictures, reserve_picture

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
    """Which of a mesh's UV sets a texture reads, and what is done to it first."""

    attribute: str = "TEXCOORD_0"
    axes: tuple[tuple[float, float], tuple[float, float]] = ((1, 0), (0, 1))
    """Where the u axis and the v axis go."""
    offset: tuple[float, float] = (0, 0)

    def apply(self, uvs: Floats) -> Floats:
        if self == UvSource(self.attribute):
            return uvs
        return uvs @ np.array(self.axes, np.float32) + np.array(self.offset, np.float32)

    def placement_from(self, first: "UvSource") -> tuple[float, ...] | None:
        """The axes and the offset that lead from `first` to this, if any do."""
        if self.attribute != first.attribute or abs(np.linalg.det(first.axes)) < 1e-12:
            return None
        axes = np.linalg.solve(first.axes, self.axes)
        numbers = [*axes.ravel().tolist(), *(self.offset - first.offset @ axes).tolist()]
        return tuple(as_number(each, "A texture's transform") for each in numbers)


def uv_source(reference: Json) -> UvSource:
    transform = extension(reference, "KHR_texture_transform")
    (x, y), (width, height) = (
        [as_number(each, f"A texture's {name}") for each in transform.get(name, default)]
        for name, default in (("offset", (0, 0)), ("scale", (1, 1)))
    )
    angle = as_number(transform.get("rotation", 0), "A texture's rotation")
    cos, sin = math.cos(angle), math.sin(angle)
    return UvSource(
        f"TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}",
        ((cos * width, -sin * width), (sin * height, cos * height)),
        (x, y),
    )


class TextureReader:
    def __init__(self, document: Document, references: Iterable[Json]) -> None:
        self._document = document
        self._greys: dict[Picture, Picture] = {}
        sources = dict.fromkeys(self._image_of(each["index"]) for each in references)
        files = {index: self._file(index) for index in sources if index is not None}
        # Images that hold the same bytes are decoded once.
        names = dict(files.values())
        for data, name in names.items():
            reserve_picture(data, name, document.source.textures)
        pictures = decode_pictures(names)
        self._pictures = {index: pictures[data].result() for index, (data, _) in files.items()}

    def texture(self, reference: Json | None, *, red_as_grey: bool = False) -> Texture | None:
        if not reference or (image := self._image_of(reference["index"])) is None:
            return None
        entry = self._document.entry("textures", reference["index"])
        sampler = self._document.entry("samplers", entry["sampler"]) if "sampler" in entry else {}
        sampling = Sampling(
            _WRAPS[sampler.get("wrapS", 10497)],
            _WRAPS[sampler.get("wrapT", 10497)],
            _FILTERS[sampler.get("magFilter", 9729)][0],
            *_FILTERS[sampler.get("minFilter", 9987)],
        )
        picture = self._pictures[image]
        return Texture(self._grey(picture) if red_as_grey else picture, sampling)

    def _grey(self, picture: Picture) -> Picture:
        if picture not in self._greys:
            self._document.source.textures.spend(picture.pixels.nbytes)
            self._greys[picture] = Picture(picture.pixels.take([0, 0, 0, 3], axis=2))
        return self._greys[picture]

    def _image_of(self, texture: int) -> int | None:
        entry = self._document.entry("textures", texture)
        # KTX2 comes last: it is the lossiest, and needs an extra.
        webp, basis = (extension(entry, x) for x in ("EXT_texture_webp", "KHR_texture_basisu"))
        choices = (webp, entry, basis)
        image: int | None = next((each["source"] for each in choices if "source" in each), None)
        if image is None:
            self._document.source.notice("A texture with no readable image was left out.")
        return image

    def _file(self, index: int) -> tuple[bytes, str]:
        """Its content, and its name for messages."""
        image, name = self._document.entry("images", index), f"images[{index}]"
        if uri := image.get("uri"):
            return self._document.read_uri(uri), name if uri.startswith("data:") else uri
        view = self._document.view(image["bufferView"])
        self._document.budget.spend(len(view))
        return view.tobytes(), name
