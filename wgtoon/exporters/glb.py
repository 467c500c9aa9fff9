"""Builds a GLB file from a scene's parts and paints."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.params.textures import Texture
from wgtoon.core.glb import Glb
from wgtoon.core.images import encode_image
from wgtoon.scene.mesh import Part
from wgtoon.scene.paint import Paint

_WRAPS = {"repeat": 10497, "clamp-to-edge": 33071, "mirror-repeat": 33648}
_FILTERS = {
    ("nearest", None): 9728,
    ("linear", None): 9729,
    ("nearest", "nearest"): 9984,
    ("linear", "nearest"): 9985,
    ("nearest", "linear"): 9986,
    ("linear", "linear"): 9987,
}


class SceneGlb(Glb):
    def __init__(self) -> None:
        super().__init__()
        self._textures: dict[tuple[Texture, bool], int] = {}

    def put(self, collection: str, **entry: object) -> int:
        return self.add(collection, entry)

    def primitive(
        self, faces: NDArray[Any], part: Part, arrays: Mapping[str, NDArray[Any] | None]
    ) -> tuple[dict[str, object], NDArray[Any]]:
        """Without its material. It holds only the vertices that it uses, which are also given."""
        used, corners = np.unique(faces[part.first_face :][: part.face_count], return_inverse=True)
        attributes = {
            name: self.accessor(array[used], "u2" if name.startswith("JOINTS") else "f4")
            for name, array in arrays.items()
            if array is not None
        }
        indices = self.accessor(corners.ravel(), "u4")
        return {"attributes": attributes, "indices": indices}, used

    def material(self, paint: Paint) -> dict[str, Any]:
        """What any reader of glTF understands of it. It is not yet added."""
        surface = {"baseColorFactor": paint.color, **self.map("baseColorTexture", paint.texture)}
        return {
            "name": paint.name,
            "pbrMetallicRoughness": surface,
            "alphaMode": paint.alpha_mode.upper(),
            "alphaCutoff": paint.alpha_cutoff,
            "doubleSided": paint.double_sided,
            "emissiveFactor": [min(each, 1) for each in paint.emission],
            **self.map("emissiveTexture", paint.emission_map),
        }

    def map(self, name: str, texture: Texture | None, **more: object) -> dict[str, object]:
        """Each texture has an image of its own, since engines keep one sampler for an image."""
        if texture is None:
            return {}
        if (key := (texture, name == "normalTexture")) not in self._textures:
            sampling = texture.sampling
            sampler = self.put(
                "samplers",
                magFilter=_FILTERS[sampling.magnify, None],
                minFilter=_FILTERS[sampling.minify, sampling.mipmaps],
                wrapS=_WRAPS[sampling.wrap_u],
                wrapT=_WRAPS[sampling.wrap_v],
            )
            view = self.view(encode_image(texture.picture.pixels, ".png"))
            image = self.put("images", bufferView=view, mimeType="image/png")
            self._textures[key] = self.put("textures", source=image, sampler=sampler)
        return {name: {"index": self._textures[key], **more}}

    def finish(self, roots: list[int]) -> bytes:
        self.json["scene"] = self.put("scenes", nodes=roots)
        return self.to_bytes()
