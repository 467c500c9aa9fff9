"""The reference pictures in the package. `python -m wgtoon.validation.references` redraws them."""

import io
import sys
from pathlib import Path

import PIL.Image

from wgsl.params.textures import Picture
from wgsl.support.errors import GpuError, WgtoonError
from wgsl.support.files import write_together
from wgtoon.core.arrays import Image
from wgtoon.renderer.gpu.adapters import Adapter, adapters, how_to_get
from wgtoon.validation.cases import built_in_cases
from wgtoon.validation.drawing import draw

FOLDER = Path(__file__).parent / "pictures"
_STRIDE = 8


def sampled(picture: Image) -> Image:
    """The pixels that a reference keeps: an even sample, with nothing averaged."""
    return picture[_STRIDE // 2 :: _STRIDE, _STRIDE // 2 :: _STRIDE]


def reference(name: str) -> Image | None:
    path = FOLDER / f"{name}.webp"
    return Picture.decode(path.read_bytes(), path.name).pixels if path.is_file() else None


def is_llvmpipe(adapter_name: str) -> bool:
    """Mesa's software rasteriser, which lavapipe also uses."""
    return adapter_name.startswith("llvmpipe")


def refresh() -> list[str]:
    """Gives the names of the files that changed."""
    files = {}
    for name, picture in draw(_lavapipe(), built_in_cases()).pictures.items():
        if isinstance(picture, str):
            raise GpuError(f"{name} was not drawn, so no reference has changed. {picture}")
        encoded = io.BytesIO()
        PIL.Image.fromarray(sampled(picture)).save(
            encoded, "WEBP", lossless=True, exact=True, quality=100
        )
        files[FOLDER / f"{name}.webp"] = encoded.getvalue()
    before = {path: path.read_bytes() for path in FOLDER.glob("*.webp")}
    write_together(files)
    for stale in before.keys() - files.keys():
        stale.unlink()
    return sorted(path.name for path in before | files if before.get(path) != files.get(path))


def _lavapipe() -> Adapter:
    for adapter in adapters():
        if adapter.backend == "vulkan" and is_llvmpipe(adapter.name):
            return adapter
    raise GpuError(f"The references are drawn by lavapipe. {how_to_get('vulkan')}")


if __name__ == "__main__":
    try:
        print(f"Changed in {FOLDER}: {', '.join(refresh()) or 'nothing'}.")
    except WgtoonError as error:
        sys.exit(f"error: {error}")
