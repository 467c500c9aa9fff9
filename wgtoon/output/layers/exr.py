"""A frame and its layers in one OpenEXR file, with the mattes as Cryptomatte."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wgsl.support.errors import FileAccessError, MissingToolError
from wgtoon.core.arrays import Image
from wgtoon.core.oklab import decoded
from wgtoon.output.layers.drawing import PICTURE, Drawn
from wgtoon.output.layers.mattes import coverage_of
from wgtoon.scene.scene import Scene
from wgtoon.scene.tree import NO_PARENT

_CRYPTOMATTE = "CryptoObject"


class ExrWriter:
    def __init__(self, scene: Scene, names: Sequence[str]) -> None:
        try:
            import mmh3
            import OpenEXR
        except ImportError:
            raise MissingToolError('.exr needs more packages: pip install "wgtoon[exr]"') from None
        self._library, self._names = OpenEXR, list(names)
        self.needed = [PICTURE, *dict.fromkeys([*names, *["ids"] * ("mattes" in names)])]
        """The layers that `write` must be given."""
        self._header: dict[str, object] = {"comments": "wgtoon"}
        if "mattes" in names:
            paths = _paths_in(scene)
            hashes = {at: _as_finite(mmh3.hash(each, signed=False)) for at, each in paths.items()}
            self._known, self._hashes = np.array(list(paths)), np.zeros(len(scene.nodes) + 1, "u4")
            self._hashes[self._known] = list(hashes.values())
            key = f"cryptomatte/{_as_finite(mmh3.hash(_CRYPTOMATTE, signed=False)):08x}"[:-1]
            self._header |= {
                f"{key}/name": _CRYPTOMATTE,
                f"{key}/hash": "MurmurHash3_32",
                f"{key}/conversion": "uint32_to_float32",
                f"{key}/manifest": json.dumps({paths[at]: f"{hashes[at]:08x}" for at in paths}),
            }

    def write(self, frame: Drawn, path: Path) -> None:
        channels = _linear("", frame[PICTURE])
        for name in self._names:
            channels |= self._channels(name, frame)
        library = self._library
        header = {"compression": library.ZIP_COMPRESSION, "type": library.scanlineimage}
        planes = {name: np.ascontiguousarray(each) for name, each in channels.items()}
        try:
            library.File(header | self._header, planes).write(str(path))
        except RuntimeError as error:
            raise FileAccessError(f"Cannot write an EXR file: {error}") from None

    def _channels(self, name: str, frame: Drawn) -> dict[str, NDArray[Any]]:
        values = frame[name]
        if name in ("depth", "ids"):
            return {"depth.Z" if name == "depth" else "ids.id": values}
        if name == "normals":
            return {
                f"normals.{axis}": values[..., at].astype("f2") for at, axis in enumerate("XYZ")
            }
        if name != "mattes":
            return _linear(f"{name}.", values)
        ids, shares = coverage_of(values, frame["ids"], self._known)
        hashes = self._hashes[ids].view(np.float32)
        ranks = hashes[..., 0], shares[..., 0], hashes[..., 1], shares[..., 1]
        return {f"{_CRYPTOMATTE}00.{each}": rank for each, rank in zip("RGBA", ranks, strict=True)}


def _linear(prefix: str, image: Image) -> dict[str, NDArray[Any]]:
    """Linear light with premultiplied alpha, as EXR expects."""
    alpha = image[..., 3] / np.float32(255)
    planes = (*(decoded(image[..., at]) * alpha for at in range(3)), alpha)
    return {prefix + name: each.astype("f2") for name, each in zip("RGBA", planes, strict=True)}


def _paths_in(scene: Scene) -> dict[int, str]:
    """A different name for each ID, after its top node's, so that `Knight/*` picks a character."""
    tops, uses, paths = dict[int, str](), Counter[str](), {}
    for node in scene.nodes:
        tops[node.index] = node.name if node.parent == NO_PARENT else tops[node.parent]
    for node, *_ in scene.layout().placed:
        top = tops[node.index] if node.parent != NO_PARENT else ""
        path = (
            "/".join(filter(None, (top, node.label or "mesh"))).encode("utf-8", "replace").decode()
        )
        uses[path] += 1
        paths[node.index + 1] = path if uses[path] == 1 else f"{path}#{uses[path]}"
    return paths


def _as_finite(bits: int) -> int:
    """Cryptomatte stores a hash as a float, which must be neither denormal nor infinite."""
    return bits ^ 1 << 23 if bits >> 23 & 255 in (0, 255) else bits
