"""glTF 2.0, GLB and VRM."""

from wgtoon.loaders.gltf.cameras import read_cameras
from wgtoon.loaders.gltf.document import Document
from wgtoon.loaders.gltf.lights import read_lights
from wgtoon.loaders.gltf.nodes import build_scene
from wgtoon.loaders.source import Options, Source, reporting_damage
from wgtoon.scene.scene import Scene


def load_gltf(source: Source, options: Options) -> Scene:
    with reporting_damage("glTF"):
        document = Document(source)
        scene, nodes = build_scene(document, options)
        pose = scene.pose()
        # KHR_node_visibility hides a node's mesh and light, but not its camera.
        placed = [(entry, pose.world[node.index]) for node, entry, _ in nodes]
        shown = [each for each, (*_, visible) in zip(placed, nodes, strict=True) if visible]
        scene.lights = read_lights(document, shown, pose.subject_sphere) or scene.lights
        scene.cameras = read_cameras(document, placed, pose.subject_sphere)
    return scene
