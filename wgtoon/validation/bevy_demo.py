"""The demo scene as a GLB file, since Bevy can only be given a file."""

from pathlib import Path
from typing import Any

import trimesh

from wgtoon.demo import demo_scene

_visual: Any = trimesh.visual  # Its constructors have no annotations.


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
            material = _visual.material.PBRMaterial(paint.name, baseColorFactor=paint.color)
            part.visual = _visual.TextureVisuals(material=material)
            file.add_geometry(part, parent_node_name=placed.node.name)
    trimesh.exchange.export.export_scene(file, path, "glb", include_normals=True)  # type: ignore[no-untyped-call]
