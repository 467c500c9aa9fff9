"""The demo scene as a GLB file, since Bevy can only be given a file."""

from pathlib import Path

import trimesh
from trimesh.visual.material import PBRMaterial

from wgtoon.demo import demo_scene


def write_demo(path: Path) -> None:
    """Each part becomes a node with its own name and colour, so that overrides still match."""
    pose, file = demo_scene().pose(), trimesh.Scene()
    for placed, matrix in zip(pose.layout.placed, pose.matrices, strict=True):
        mesh = placed.mesh
        file.graph.update(placed.node.name, matrix=matrix)
        for first, count, paint in mesh.parts:
            faces = mesh.faces[first : first + count]
            part = trimesh.Trimesh(
                mesh.positions, faces, vertex_normals=mesh.normals, process=False
            )
            part.remove_unreferenced_vertices()
            material = PBRMaterial(paint.name, baseColorFactor=paint.color)
            part.visual = trimesh.visual.TextureVisuals(material=material)
            file.add_geometry(part, parent_node_name=placed.node.name)
    path.write_bytes(trimesh.exchange.gltf.export_glb(file, include_normals=True))
