"""Names what keeps Bevy from loading a model, or from drawing it as we do."""

import re
from collections.abc import Iterator
from pathlib import Path

from wgtoon.exporters.bevy.model import INFLUENCES
from wgtoon.looks.look import Look
from wgtoon.scene.scene import Scene

_REQUIRED = re.compile(rb'"extensionsRequired"\s*:\s*\[([^\]]*)')
_UNREAD = {
    b"draco": "Draco compression",
    b"meshopt": "meshopt compression",
    b"quantization": "quantised meshes",
    b"instancing": "instancing",
    b"webp": "WebP textures",
    b"basisu": "Basis textures",
}


def why_bevy_cannot_load(path: Path) -> str | None:
    """Or, for an avatar, why it would load only part of what the file says."""
    if (suffix := path.suffix.lower()) == ".vrm":
        return "Bevy reads a VRM as plain glTF"
    if suffix not in (".glb", ".gltf"):
        return "Bevy reads only glTF"
    required = match[1] if (match := _REQUIRED.search(path.read_bytes())) else b""
    unread = [what for word, what in _UNREAD.items() if word in required]
    return f"Bevy does not read {' or '.join(unread)}" if unread else None


def lasting_gaps(scene: Scene, look: Look, is_posed: bool) -> Iterator[str]:
    """What the scene has that not even its copy carries into Bevy."""
    meshes = {node.mesh for node in scene.nodes if node.mesh}
    paints = {part.paint for mesh in meshes for part in mesh.parts}
    weights = (mesh.geometry.weights for mesh in meshes)
    if any(each is not None and ((each > 0).sum(axis=1) > INFLUENCES).any() for each in weights):
        yield f"Bevy moves a vertex by only {INFLUENCES} joints."
    if is_posed and any(node.rig and node.rig.reacts for node in scene.nodes):
        yield "Bevy has no spring bones or constraints."
    if any(dict(paint.placements_under(look)).keys() - {"normal_map"} for paint in paints):
        yield "Bevy gives all of a material's textures one transform."
    if any(paint.alpha_mode == "blend" for paint in paints):
        yield "Bevy sorts only so many blended layers on a pixel, in coarser colours."
        if look.outlines:
            yield "Where a line lies just in front of faint glass, Bevy leaves it darker."
    if any(paint.texture or paint.normal_map for paint in paints):
        yield "Mipmaps are rounded differently, which moves the edges of bands and cut-outs."
    if any(each.surface_mix or each.multiply for each in look.outlines):
        yield "Where strokes of two colours overlap, rounding picks one."
