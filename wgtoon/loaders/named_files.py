"""Lists a model's files without loading it, so that a batch can protect every model's at once."""

import json
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from wgtoon.core.references import Listings, References
from wgtoon.loaders.converted.image_names import note_images
from wgtoon.loaders.gltf.document import note_uris
from wgtoon.loaders.mtl import note_libraries, own_library
from wgtoon.loaders.obj_text import statements
from wgtoon.loaders.ply import texture_files
from wgtoon.loaders.source import lines_of

_GLB_HEADER = struct.Struct("<4s8xI4x")


def named_files(models: Iterable[Path], root: Path | None) -> dict[Path, str]:
    """The models and every existing file that they name, as inputs for `check_output_paths`.

    Damage is left for `load` to report.
    """
    inputs: dict[Path, str] = {}
    listings: Listings = {}
    for model in models:
        references = References(model, root, listings)
        with suppress(OSError, RecursionError, ValueError, struct.error):
            if (scan := _SCANNERS.get(model.suffix.lower())) and model.is_file():
                with model.open("rb") as file:
                    scan(file, references)
        inputs |= dict.fromkeys(references.files, f"part of the model {model.name}")
    return inputs


def _scan_gltf(file: BinaryIO, references: References) -> None:
    header = file.read(_GLB_HEADER.size)
    magic, length = _GLB_HEADER.unpack(header)
    text = file.read(length).rstrip(b"\0") if magic == b"glTF" else header + file.read()
    if isinstance(document := json.loads(text), dict):
        note_uris(document, references)


def _scan_converted(file: BinaryIO, references: References) -> None:
    note_images(file.read(), references)


def _scan_obj(file: BinaryIO, references: References) -> None:
    with lines_of(file) as lines:
        others = statements(line for line in lines if not line.startswith(("v", "f")))
        libraries = [rest for keyword, rest in others if keyword == "mtllib"]
    note_libraries(references, [*libraries, own_library(references)])


def _scan_ply(file: BinaryIO, references: References) -> None:
    with lines_of(file) as lines:
        header = takewhile(lambda line: "end_header" not in line.lower(), lines)
        for name in texture_files(" ".join(line.split()[1:]) for line in header):
            references.note(name)


_SCANNERS: dict[str, Callable[[BinaryIO, References], None]] = {
    **dict.fromkeys((".gltf", ".glb", ".vrm"), _scan_gltf),
    **dict.fromkeys((".fbx", ".dae", ".pmx"), _scan_converted),
    ".obj": _scan_obj,
    ".ply": _scan_ply,
}
