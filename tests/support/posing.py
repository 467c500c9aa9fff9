"""glTF posing, straight from the specification, one node and one channel at a time."""

import base64
import json
import struct
from urllib.parse import unquote

import numpy as np

DTYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Reference:
    def __init__(self, path):
        data, self.buffers = path.read_bytes(), []
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            data, self.buffers = data[20 : 20 + length], [data[28 + length :]]
        self.file = json.loads(data)
        for uri in (each["uri"] for each in self.file["buffers"] if "uri" in each):
            inline = uri.startswith("data:")
            self.buffers.append(
                base64.b64decode(uri.split(",")[1])
                if inline
                else (path.parent / unquote(uri)).read_bytes()
            )

    def read(self, index):
        accessor = self.file["accessors"][index]
        dtype, width = np.dtype(DTYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        view = self.file["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * dtype.itemsize), dtype.itemsize)
        values = np.ndarray(
            (accessor["count"], width), dtype, self.buffers[view["buffer"]], start, strides
        )
        return (
            np.maximum(values / np.iinfo(dtype).max, -1)
            if accessor.get("normalized")
            else values.astype(float)
        )

    def sample(self, sampler, time, is_rotation):
        times, mode = self.read(sampler["input"])[:, 0], sampler.get("interpolation", "LINEAR")
        keys = self.read(sampler["output"]).reshape(
            len(times), 3 if mode == "CUBICSPLINE" else 1, -1
        )
        values = keys[:, keys.shape[1] // 2]
        if time <= times[0] or time >= times[-1]:
            return values[0 if time <= times[0] else -1]
        at = np.flatnonzero(times <= time)[-1]
        span = times[at + 1] - times[at]
        t, a, b = (time - times[at]) / span, values[at], values[at + 1]
        if mode == "STEP":
            return a
        if mode == "CUBICSPLINE":
            return (
                (2 * t**3 - 3 * t**2 + 1) * a
                + span * (t**3 - 2 * t**2 + t) * keys[at, 2]
                + (3 * t**2 - 2 * t**3) * b
                + span * (t**3 - t**2) * keys[at + 1, 0]
            )
        if is_rotation and abs(a @ b) < 0.999999:
            angle = np.arccos(abs(a @ b))
            return (
                np.sin(angle * (1 - t)) * a + np.copysign(1, a @ b) * np.sin(angle * t) * b
            ) / np.sin(angle)
        return (1 - t) * a + t * (-b if is_rotation and a @ b < 0 else b)

    def triangles(self, clip_index, time):
        """(n, 3, 3) in world space."""
        nodes = [dict(node) for node in self.file["nodes"]]
        if clip_index is not None:
            clip = self.file["animations"][clip_index]
            for channel in clip["channels"]:
                path, sampler = channel["target"]["path"], clip["samplers"][channel["sampler"]]
                nodes[channel["target"]["node"]][path] = self.sample(
                    sampler, time, path == "rotation"
                )
        world = {}

        def visit(index, above):
            world[index] = above @ local_matrix(nodes[index])
            for child in nodes[index].get("children", ()):
                visit(child, world[index])

        # VRM 0.x faces -Z, and is turned to face +Z as every other model does.
        turn = -1 if "VRM" in self.file.get("extensions", ()) else 1
        for root in self.file["scenes"][self.file.get("scene", 0)]["nodes"]:
            visit(root, np.diag([turn, 1, turn, 1.0]))
        return np.concatenate(
            [
                self.posed(nodes[index], primitive, world[index], world)
                for index in world
                if "mesh" in nodes[index]
                for primitive in self.file["meshes"][nodes[index]["mesh"]]["primitives"]
            ]
        )

    def posed(self, node, primitive, matrix, world):
        attributes = primitive["attributes"]
        points = self.read(attributes["POSITION"])
        weights = node.get("weights", self.file["meshes"][node["mesh"]].get("weights", ()))
        for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
            points = points + weight * self.read(target["POSITION"])
        points = np.column_stack([points, np.ones(len(points))])
        if "skin" in node:
            skin = self.file["skins"][node["skin"]]
            joints = np.array([world[joint] for joint in skin["joints"]])
            if "inverseBindMatrices" in skin:
                joints = joints @ self.read(skin["inverseBindMatrices"]).reshape(
                    -1, 4, 4
                ).transpose(0, 2, 1)
            shares = self.read(attributes["WEIGHTS_0"])
            shares /= shares.sum(axis=1, keepdims=True)
            points = np.einsum(
                "vk,vkij,vj->vi",
                shares,
                joints[self.read(attributes["JOINTS_0"]).astype(int)],
                points,
            )
        else:
            points = points @ matrix.T
        order = (
            self.read(primitive["indices"]).astype(int).ravel()
            if "indices" in primitive
            else slice(None)
        )
        return points[order, :3].reshape(-1, 3, 3)


def local_matrix(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), float)
    *axis, w = quaternion / np.linalg.norm(quaternion)
    turned = [each + 2 * np.cross(axis, np.cross(axis, each) + w * each) for each in np.eye(3)]
    matrix = np.eye(4)
    matrix[:3, :3] = np.transpose(turned) * node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix
