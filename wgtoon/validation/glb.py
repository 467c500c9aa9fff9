"""A scene as a plain GLB file, for an engine that cannot read it as it is."""

from functools import cache

from wgtoon.exporters.glb import SceneGlb
from wgtoon.scene.pose import Pose


def glb_of(pose: Pose) -> bytes:
    """Names are kept, so that overrides still match. Skins, morphs and normal maps are not."""
    glb = SceneGlb()
    material = cache(lambda paint: glb.put("materials", **glb.material(paint)))
    for row, (node, mesh, *_) in enumerate(pose.layout.placed):
        geometry, matrix = mesh.geometry, pose.matrices[row]
        if row in pose.joints:  # The mesh stays as it was bound, and goes with its first joint.
            matrix = pose.joints[row][0]
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "COLOR_0": geometry.colors}
        arrays["TEXCOORD_0"] = None if geometry.uvs is None else geometry.uvs[:, :2]
        primitives = [
            glb.primitive(mesh.faces, part, arrays)[0] | {"material": material(part.paint)}
            for part in mesh.parts
        ]
        index = glb.put("meshes", name=mesh.name, primitives=primitives)
        glb.put("nodes", name=node.name, mesh=index, matrix=matrix.T.ravel().tolist())
    return glb.finish(list(range(len(pose.layout.placed))))
