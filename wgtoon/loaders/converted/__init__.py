"""FBX, Collada, PMX and STEP, which outside libraries turn into glTF in another process.

A crash there becomes an error here. The result is read like any glTF file, with the same limits and
the same rules for the textures that it names.
"""

import subprocess
import sys
from pathlib import Path

from wgsl.support.errors import InvalidValueError, MissingToolError, WgtoonError
from wgtoon.loaders.converted import worker
from wgtoon.loaders.converted.image_names import note_images
from wgtoon.loaders.gltf import scene_from
from wgtoon.loaders.gltf.document import Document
from wgtoon.loaders.pictures import reserve_picture
from wgtoon.loaders.source import Options, Source, reporting_damage
from wgtoon.loaders.unpack_budget import MOST_BYTES, UnpackBudget
from wgtoon.scene.scene import Scene

KINDS = {".fbx": "FBX", ".dae": "Collada", ".pmx": "PMX", ".step": "STEP", ".stp": "STEP"}
_INSTALLING_ASSIMP = (
    "conda install -c conda-forge assimp"
    if sys.platform == "win32"
    else 'pip install "wgtoon[fbx]"'
)
_SECONDS, _SECONDS_PER_MEGABYTE = 120, 20


def load_converted(source: Source, options: Options) -> Scene:
    ending = source.path.suffix.lower()
    note_images(data := source.take(), source.references)
    data = _convert(data, ending)
    with reporting_damage(KINDS[ending]):
        document = Document(source, data)
        if not options.only_motion:
            _leave_out_unusable_textures(document)
        return scene_from(document, options)


def _convert(data: bytes, ending: str) -> bytes:
    kind, seconds = KINDS[ending], _SECONDS + _SECONDS_PER_MEGABYTE * len(data) // 2**20
    # The other process imports from where this one does, and from nowhere else.
    start = f"import sys; sys.path[:] = sys.argv[2:]; import {worker.__name__} as w; w.main()"
    paths = [*filter(None, sys.path), str(Path(__file__).parents[3])]
    try:
        done = subprocess.run(
            (sys.executable, "-P", "-c", start, ending[1:], *paths),
            input=data,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise InvalidValueError(f"The {kind} reader was stopped after {seconds} seconds.") from None
    if done.returncode == worker.NOT_INSTALLED:
        command = 'pip install "wgtoon[step]"' if kind == "STEP" else _INSTALLING_ASSIMP
        raise MissingToolError(f"Reading {kind} needs another package: {command}")
    if done.returncode == worker.REFUSED:
        raise InvalidValueError(f"It is not {kind} that we can read ({done.stdout.decode()}).")
    if done.returncode:
        raise InvalidValueError(
            f"The {kind} reader crashed on it, with status {done.returncode}. Export it again."
        )
    return done.stdout


def _leave_out_unusable_textures(document: Document) -> None:
    """These formats often name images that stayed on the author's disk."""
    problems: dict[int, str] = {}
    for at, image in enumerate(document.json.get("images", ())):
        try:
            uri = image.get("uri")
            data = document.read_uri(uri) if uri else bytes(document.view(image["bufferView"]))
            reserve_picture(data, image["name"], size := UnpackBudget("textures", MOST_BYTES))
            if not size.spent:
                problems[at] = f'"{image.get("name")}" is not an image that we read.'
        except WgtoonError as error:
            problems[at] = str(error)
    for material in document.json.get("materials", ()):
        for owner in (material, material.get("pbrMetallicRoughness", {})):
            for key in [key for key in owner if key.endswith("Texture")]:
                if problem := problems.get(
                    document.json["textures"][owner[key]["index"]]["source"]
                ):
                    document.source.notice(f"A texture was left out. {problem}")
                    del owner[key]
                    owner |= material.get("extras", {}).get(key, {})
