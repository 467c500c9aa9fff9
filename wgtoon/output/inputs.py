"""The files that a job depends on, which none of its outputs may replace."""

from pathlib import Path

from wgtoon.looks.look import Look
from wgtoon.scene.scene import Scene


def inputs_of(scene: Scene, *looks: Look | None) -> dict[Path, str]:
    """For `check_output_paths`. A job with other inputs joins them to this with `|`."""
    nodes = scene.nodes
    meshes = {node.mesh for node in nodes if node.mesh}
    textures = (part.paint.texture for mesh in meshes for part in mesh.parts)
    files = scene.sources | {each.file.path for each in textures if each and each.file}
    inputs = dict.fromkeys(files, "part of the model")
    # Looks are told apart by identity, because equal ones may come from different files.
    for look in {id(each): each for each in (*looks, *(node.look for node in nodes))}.values():
        inputs |= look.inputs if look else {}
    return inputs
