"""The demo scene as a GLB file, for engines that can only be given a file."""

from pathlib import Path

from wgsl.support.files import write_together
from wgtoon.core.glb import Glb
from wgtoon.demo import demo_scene


def write_demo(path: Path) -> None:
    """Each part becomes a node with its own name and colour, so that overrides still match."""
    glb, pose, nodes = Glb(), demo_scene().pose(), []
    for (node, mesh, *_), matrix in zip(pose.layout.placed, pose.matrices, strict=True):
        attributes = {
            "POSITION": glb.accessor(mesh.geometry.positions),
            "NORMAL": glb.accessor(mesh.normals),
        }
        primitives = []
        for first, count, paint in mesh.parts:
            color = {"baseColorFactor": paint.color}
            material = glb.add("materials", {"name": paint.name, "pbrMetallicRoughness": color})
            indices = glb.accessor(mesh.faces[first : first + count].ravel(), "u4")
            primitives.append({"attributes": attributes, "indices": indices, "material": material})
        shape = glb.add("meshes", {"primitives": primitives})
        entry = {"name": node.name, "mesh": shape, "matrix": matrix.T.ravel().tolist()}
        nodes.append(glb.add("nodes", entry))
    glb.json["scene"] = glb.add("scenes", {"nodes": nodes})
    write_together({path: glb.to_bytes()})
