"""Writes small glTF files."""

import io
import json
import struct

import numpy as np
from PIL import Image

import wgtoon as wt

COMPONENT_TYPES = {
    "int8": 5120,
    "uint8": 5121,
    "int16": 5122,
    "uint16": 5123,
    "uint32": 5125,
    "float32": 5126,
}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
NEAREST = {"magFilter": 9728, "minFilter": 9728}


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.binary = b""

    def add(self, collection, **entry):
        self.json.setdefault(collection, []).append(entry)
        return len(self.json[collection]) - 1

    def view(self, data, **extra):
        index = self.add(
            "bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **extra
        )
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **extra):
        array = np.asarray(values, dtype).reshape(len(values), -1)
        if dtype == "float32":
            extra = {"min": array.min(0).tolist(), "max": array.max(0).tolist()} | extra
        return self.add(
            "accessors",
            bufferView=self.view(array.tobytes()),
            componentType=COMPONENT_TYPES[dtype],
            count=len(array),
            type=TYPES[array.shape[1]],
            **extra,
        )

    def texture(self, pixels, **sampler):
        """A texture reference, as a material holds it."""
        png = io.BytesIO()
        Image.fromarray(np.asarray(pixels, np.uint8)).save(png, "PNG")
        source = self.add("images", bufferView=self.view(png.getvalue()), mimeType="image/png")
        return {
            "index": self.add("textures", source=source, sampler=self.add("samplers", **sampler))
        }

    def material(self, color=(1, 1, 1, 1), texture=None, **fields):
        pbr = {"baseColorFactor": list(color)} | ({"baseColorTexture": texture} if texture else {})
        return self.add("materials", pbrMetallicRoughness=pbr, **fields)

    def primitive(self, positions, faces, normals=None, uvs=None, attributes=None, **fields):
        arrays = {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs}
        own = {name: self.accessor(array) for name, array in arrays.items() if array is not None}
        indices = self.accessor(np.ravel(faces), "uint32")
        return {"attributes": own | (attributes or {}), "indices": indices, **fields}

    def mesh(self, **primitive):
        return self.add("meshes", primitives=[self.primitive(**primitive)])

    def node(self, **fields):
        return self.add("nodes", **fields)

    def channel(self, node, path, times, values, interpolation="LINEAR", clip="Move"):
        clips = self.json.setdefault("animations", [])
        if not clips or clips[-1]["name"] != clip:
            clips.append({"name": clip, "channels": [], "samplers": []})
        samplers = clips[-1]["samplers"]
        clips[-1]["channels"].append(
            {"sampler": len(samplers), "target": {"node": node, "path": path}}
        )
        samplers.append(
            {
                "input": self.accessor(times),
                "output": self.accessor(values),
                "interpolation": interpolation,
            }
        )

    def to_bytes(self):
        nodes = self.json.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", ())}
        roots = [index for index in range(len(nodes)) if index not in children]
        defaults = {
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "buffers": [{"byteLength": len(self.binary)}],
        }
        text = json.dumps(defaults | self.json).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def save(self, folder, name="model.glb"):
        (folder / name).write_bytes(self.to_bytes())
        return folder / name

    def load(self, folder, sun=(0, 0, 1)):
        scene = wt.load(self.save(folder))
        scene.lights = [wt.Sun(sun, shadows=False)]
        return scene
