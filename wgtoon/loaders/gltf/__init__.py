"""glTF 2.0, GLB, VRM and VRM animations."""

from dataclasses import replace

from wgtoon.loaders.gltf.cameras import read_cameras
from wgtoon.loaders.gltf.document import Document
from wgtoon.loaders.gltf.lights import read_lights
from wgtoon.loaders.gltf.nodes import build_scene
from wgtoon.loaders.source import Options, Source, reporting_damage
from wgtoon.scene.scene import Scene


def load_gltf(source: Source, options: Options) -> Scene:
    with reporting_damage("glTF"):
        return scene_from(Document(source, source.take()), options)


def scene_from(document: Document, options: Options) -> Scene:
    if options.only_motion:
        _leave_out_materials(document)
    scene, nodes = build_scene(document, options)
    pose, root = scene.pose(), scene.nodes[0]
    # KHR_node_visibility hides a node's mesh and light, but not its camera.
    placed = {node.index: (entry, pose.world[node.index]) for node, entry, _ in nodes}
    shown = [placed[node.index] for node, _, visible in nodes if visible]
    scene.lights = read_lights(document, shown, pose.subject_sphere) or scene.lights
    if cameras := read_cameras(document, placed, pose.subject_sphere):
        assert root.rig
        scene.cameras = {name: camera for name, (_, camera) in cameras.items()}
        mounts = {name: (row, placed[row][1]) for name, (row, _) in cameras.items()}
        scene.set_rig(root, replace(root.rig, cameras=mounts))
    return scene


def _leave_out_materials(document: Document) -> None:
    """A clip needs the meshes, which show where the soles are, but none of the textures."""
    for mesh in document.json.get("meshes", ()):
        for primitive in mesh["primitives"]:
            primitive.pop("material", None)
