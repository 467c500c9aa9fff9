"""`src/embedded.rs` and `src/images`: a look's ramps and textures."""

import hashlib
import io
import uuid

import numpy as np

from bevy_export.template import fill
from wgsl.params.kinds import Parameter
from wgsl.params.ramps import ColorRamp
from wgsl.params.textures import Sampling, Texture

_WRAPS = {"repeat": "Repeat", "clamp-to-edge": "ClampToEdge", "mirror-repeat": "MirrorRepeat"}


class EmbeddedImages:
    """Collects each distinct image as the look's values are written."""

    def __init__(self) -> None:
        self._constants: dict[tuple[object, bool], str] = {}
        self._handles: list[str] = []
        self._insertions: list[str] = []
        self._files: dict[str, bytes] = {}
        self.loaders: set[str] = set()
        """Which of "ramp" and "texture" are in use."""

    def constant_for(self, image: object, parameter: Parameter) -> str:
        """The name of the Rust constant that holds its handle."""
        key = (image, parameter.srgb)
        if key not in self._constants:
            self._constants[key] = f"{parameter.name}_{len(self._constants)}".upper()
            self._add(self._constants[key], image, parameter.srgb)
        return self._constants[key]

    def files(self) -> dict[str, bytes]:
        if not self.loaders:
            return {}
        values = {
            "IMAGE_IMPORTS": "asset::RenderAssetUsages,\nimage::*,"
            if "texture" in self.loaders
            else "",
            "HANDLES": "".join(self._handles),
            "INSERTIONS": "".join(self._insertions),
            "LOADERS": "\n".join(fill(f"{name}.rs", {}) for name in sorted(self.loaders)),
        }
        return {"src/embedded.rs": fill("embedded.rs", values).encode(), **self._files}

    def _add(self, constant: str, image: object, srgb: bool) -> None:
        if isinstance(image, ColorRamp):
            loader, suffix, options = "ramp", "f32", f", {str(image.filter == 'linear').lower()}"
            stops = [(position, *color.rgba) for position, color in image.stops]
            content = np.array(stops, "<f4").tobytes()
        else:
            assert isinstance(image, Texture)
            loader, suffix = "texture", "png"
            options = f", {str(srgb).lower()}, {_sampler(image.sampling)}"
            content = _png(image)
        path = f"images/{constant.lower()}.{suffix}"
        # From the content, so that two crates in one game share an image or else never collide.
        identity = uuid.UUID(bytes=hashlib.sha256(content + options.encode()).digest()[:16])
        self._handles.append(f'pub const {constant}: Handle<Image> = uuid_handle!("{identity}");\n')
        self._insertions.append(f'add({constant}, {loader}(include_bytes!("{path}"){options}));\n')
        self._files[f"src/{path}"] = content
        self.loaders.add(loader)


def _png(texture: Texture) -> bytes:
    import PIL.Image

    PIL.Image.fromarray(texture.picture.pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _sampler(sampling: Sampling) -> str:
    fields = {
        "address_mode_u": f"ImageAddressMode::{_WRAPS[sampling.wrap_u]}",
        "address_mode_v": f"ImageAddressMode::{_WRAPS[sampling.wrap_v]}",
        "mag_filter": f"ImageFilterMode::{sampling.magnify.title()}",
        "min_filter": f"ImageFilterMode::{sampling.minify.title()}",
        "mipmap_filter": f"ImageFilterMode::{(sampling.mipmaps or 'nearest').title()}",
    }
    lines = "".join(f"    {name}: {value},\n" for name, value in fields.items())
    return f"ImageSamplerDescriptor {{\n{lines}    ..default()\n}}"
