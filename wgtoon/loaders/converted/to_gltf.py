"""Assimp's scene as glTF. Its own exporter leaves out morph animation, cameras and units."""

import ctypes
import math
from collections import defaultdict
from typing import Any

import numpy as np

from wgtoon.core.arrays import Floats, normalized
from wgtoon.core.glb import Glb
from wgtoon.loaders.converted import assimp
from wgtoon.loaders.converted.assimp import array, listed
from wgtoon.loaders.converted.materials import add_materials
from wgtoon.loaders.source import readable

Json = dict[str, Any]
_TRIANGLES = 4
_MOST_INFLUENCES = 8
_DEFAULT_RATE = 25.0
# MikuMikuDance's unit is about 8 cm.
_PMX_METRES = 0.08


def as_glb(scene: Any, ending: str) -> bytes:
    return _Writer(scene, ending).glb.to_bytes()


class _Writer:
    def __init__(self, scene: Any, ending: str) -> None:
        self.glb = glb = Glb()
        self._meshes = listed(assimp.Mesh, scene.meshes, scene.mesh_count)
        self._numbers: dict[str, int] = {}
        self._made: dict[tuple[int, ...], Json] = {}
        self._target_counts: dict[int, int] = {}

        root = assimp.Node.from_address(scene.root)
        metres = _PMX_METRES if ending == "pmx" else 1.0
        if ending == "fbx":  # Some releases of Assimp have already scaled the root to centimetres.
            metres = _centimetres(scene) / 100 / (math.hypot(*root.matrix[:3]) or 1)
        glb.add("scenes", {"nodes": [glb.add("nodes", {"scale": [metres] * 3})]})
        pending, nodes = [(root, 0)], {}
        while pending:
            node, parent = pending.pop()
            number = glb.add(
                "nodes", {"name": readable(str(node.name)), "matrix": _columns(node.matrix)}
            )
            glb.json["nodes"][parent].setdefault("children", []).append(number)
            self._numbers.setdefault(str(node.name), number)
            nodes[number] = node
            pending += [
                (each, number)
                for each in listed(assimp.Node, node.children, node.child_count)[::-1]
            ]

        add_materials(glb, scene, ending)
        for number, node in nodes.items():
            self._attach_meshes(number, array(node.meshes, "u4", node.mesh_count).tolist())
        for camera in listed(assimp.Camera, scene.cameras, scene.camera_count):
            self._add_camera(camera, is_half_angle=ending == "fbx")
        for animation in listed(assimp.Animation, scene.animations, scene.animation_count):
            self._add_animation(animation)

    def _attach_meshes(self, number: int, indices: list[int]) -> None:
        """Assimp makes a mesh of each material, and they become the primitives of one."""
        key = tuple(at for at in indices if self._meshes[at].kinds & _TRIANGLES)
        if not key:
            return
        parts = [self._meshes[at] for at in key]
        if key not in self._made:
            joints: dict[tuple[int, tuple[float, ...]], int] = {}
            mesh: Json = {"name": readable(str(parts[0].name))}
            mesh["primitives"] = [self._primitive(part, joints, number) for part in parts]
            targets = listed(assimp.Target, parts[0].targets, parts[0].target_count)
            mesh["extras"] = {"targetNames": [_target_name(str(each.name)) for each in targets]}
            self._made[key] = {"mesh": self.glb.add("meshes", mesh)}
            if joints:
                nodes, matrices = zip(*joints, strict=True)
                skin = {"joints": nodes, "inverseBindMatrices": self.glb.accessor(matrices)}
                self._made[key]["skin"] = self.glb.add("skins", skin)
        self.glb.json["nodes"][number] |= self._made[key]
        self._target_counts[number] = parts[0].target_count

    def _primitive(self, mesh: Any, joints: dict[Any, int], node: int) -> Json:
        accessor, count = self.glb.accessor, mesh.vertex_count
        vectors = _vectors(mesh, count)
        attributes = {name: accessor(values) for name, values in vectors.items()}
        for at, address in enumerate(filter(None, mesh.uvs[:2])):
            attributes[f"TEXCOORD_{at}"] = accessor(
                array(address, "f4", count, 3)[:, :2] * (1, -1) + (0, 1)
            )
        # Maya writes black for vertices that nobody has painted.
        if mesh.colors[0] and (colors := array(mesh.colors[0], "f4", count, 4)[:, :3]).any():
            attributes["COLOR_0"] = accessor(colors)
        if mesh.bone_count:
            slots, weights = self._influences(mesh, joints, node)
            for at in range(weights.shape[1] // 4):
                attributes[f"JOINTS_{at}"] = accessor(slots[:, 4 * at : 4 * at + 4], "u4")
                attributes[f"WEIGHTS_{at}"] = accessor(weights[:, 4 * at : 4 * at + 4])
        faces = array(mesh.faces, assimp.FACE, mesh.face_count)
        corners = b"".join(
            ctypes.string_at(at, 12) for at in faces["indices"][faces["count"] == 3].tolist()
        )
        targets = [
            {
                name: accessor(values - vectors[name])
                for name, values in _vectors(each, count).items()
                if name in vectors
            }
            for each in listed(assimp.Target, mesh.targets, mesh.target_count)
        ]
        indices = accessor(np.frombuffer(corners, "u4"), "u4")
        return {
            "attributes": attributes,
            "indices": indices,
            "material": mesh.material,
            "targets": targets,
        }

    def _influences(self, mesh: Any, joints: dict[Any, int], node: int) -> tuple[Floats, Floats]:
        """Each vertex's strongest joints. One that has none follows the mesh's own node."""
        lists, slots = [], []
        for bone in listed(assimp.Bone, mesh.bones, mesh.bone_count):
            key = (self._numbers.get(str(bone.name), node), tuple(_columns(bone.matrix)))
            lists.append(array(bone.weights, assimp.WEIGHT, bone.weight_count))
            slots += [joints.setdefault(key, len(joints))] * bone.weight_count
        pairs = np.concatenate(lists)
        order = np.lexsort((-pairs["weight"], pairs["vertex"]))
        vertices = pairs["vertex"][order]
        ranks = np.arange(len(order)) - vertices.searchsorted(vertices)
        width = 4 if ranks.max(initial=0) < 4 else _MOST_INFLUENCES
        chosen, weights = np.zeros((2, mesh.vertex_count, width), np.float32)
        kept = ranks < width
        chosen[vertices[kept], ranks[kept]] = np.array(slots)[order[kept]]
        weights[vertices[kept], ranks[kept]] = pairs["weight"][order[kept]]
        if (is_loose := weights[:, 0] <= 0).any():
            own = joints.setdefault((node, tuple(np.eye(4).flat)), len(joints))
            chosen[is_loose, 0], weights[is_loose, 0] = own, 1
        return chosen, weights

    def _add_camera(self, camera: Any, is_half_angle: bool) -> None:
        if (parent := self._numbers.get(str(camera.name))) is None:
            return
        aspect, half = camera.aspect or 1.5, camera.fov if is_half_angle else camera.fov / 2
        lens: Json = {
            "type": "perspective",
            "perspective": {"yfov": 2 * math.atan(math.tan(half) / aspect)},
        }
        # A glTF camera looks down its own -z, so it gets a node that turns it.
        back, up = -normalized(np.array(camera.ahead[:])), normalized(np.array(camera.up[:]))
        matrix = [*np.cross(up, back), 0, *up, 0, *back, 0, *camera.position, 1]
        lens["name"] = readable(str(camera.name))
        node = self.glb.add("nodes", {"matrix": matrix, "camera": self.glb.add("cameras", lens)})
        self.glb.json["nodes"][parent].setdefault("children", []).append(node)

    def _add_animation(self, animation: Any) -> None:
        rate = animation.rate or _DEFAULT_RATE
        entry: Json = {"name": readable(str(animation.name)), "channels": [], "samplers": []}

        def add(node: int, path: str, ticks: Floats, values: Floats) -> None:
            times = np.maximum.accumulate(np.maximum(ticks, 0)) / rate
            target = {"node": node, "path": path}
            entry["channels"].append({"sampler": len(entry["samplers"]), "target": target})
            entry["samplers"].append(
                {"input": self.glb.accessor(times), "output": self.glb.accessor(values)}
            )

        for channel in listed(assimp.Channel, animation.channels, animation.channel_count):
            for path in ("translation", "rotation", "scale"):
                layout = assimp.ROTATION_KEY if path == "rotation" else assimp.VECTOR_KEY
                keys = array(getattr(channel, path), layout, getattr(channel, f"{path}_count"))
                if len(keys) and (node := self._numbers.get(str(channel.name))):
                    # Assimp's quaternions start with w.
                    add(
                        node,
                        path,
                        keys["time"],
                        np.roll(keys["value"], -(path == "rotation"), axis=1),
                    )
        for channel in listed(
            assimp.MorphChannel, animation.morph_channels, animation.morph_channel_count
        ):
            # An FBX channel is named after the node, with a star and the number of its geometry.
            node = self._numbers.get(str(channel.name).rsplit("*", 1)[0], 0)
            if channel.key_count and (count := self._target_counts.get(node)):
                keys = array(channel.keys, assimp.MORPH_KEY, channel.key_count)
                add(node, "weights", keys["time"], _morph_weights(keys, count).ravel())
        if entry["channels"]:
            self.glb.add("animations", entry)


def _morph_weights(keys: Any, count: int) -> Floats:
    """A key holds only the targets whose own curves have a key at that time."""
    curves = defaultdict(list)
    for time, targets, weights, size in keys.tolist():
        for target, weight in zip(
            array(targets, "u4", size), array(weights, "f8", size), strict=True
        ):
            curves[int(target)].append((time, weight))
    filled = (
        np.interp(keys["time"], *np.transpose(curves.get(at, [(0, 0)]))) for at in range(count)
    )
    return np.stack(list(filled), axis=1)


def _vectors(mesh: Any, count: int) -> dict[str, Floats]:
    addresses = {"POSITION": mesh.positions, "NORMAL": mesh.normals}
    return {name: array(each, "f4", count, 3) for name, each in addresses.items() if each}


def _columns(matrix: Any) -> list[float]:
    """Assimp stores a matrix by rows, and glTF by columns."""
    return [matrix[4 * row + column] for column in range(4) for row in range(4)]


def _target_name(name: str) -> str:
    """Assimp joins the names of an FBX channel and its shape, which are mostly the same."""
    half = len(name) // 2
    return readable(name[:half] if name[:half] == name[half + 1 :] else name)


def _centimetres(scene: Any) -> float:
    """In one of an FBX file's units."""
    if scene.metadata:
        metadata = assimp.Metadata.from_address(scene.metadata)
        values = array(metadata.values, assimp.METADATA_ENTRY, metadata.count).tolist()
        names = (assimp.String * metadata.count).from_address(metadata.keys)
        for name, (kind, address) in zip(names, values, strict=True):
            if str(name) == "UnitScaleFactor" and (dtype := {3: "f4", 4: "f8"}.get(kind)):
                return float(array(address, dtype, 1)[0])
    return 1.0
