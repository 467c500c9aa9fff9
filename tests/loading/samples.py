"""Small files that use every feature of each format, for tests and as seeds for fuzzing."""

import struct

import DracoPy
import meshopt
import numpy as np

from support import figures, shapes
from support.gltf import Gltf

MTOON = "VRMC_materials_mtoon"
PIXELS = [[(200, 100, 50, 255), (0, 0, 0, 0)]]
OBJ = """mtllib a.mtl
o Arrow
v 0 0 0 1 0 0
v 2 1 0 0 1 0
v 4 0 0 0 0 1
v 4 3 0 1 1 1
v 2 2 0 1 1 1
v 0 3 0 1 1 1
vt 0 0
vt 1 1
vn 0 0 1
usemtl A
f 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1 6/2/1
g tail
f -1//1 -2//1 -3//1
l 1 2
"""
MTL = "newmtl A\nKd 0.2 0.4 0.6\nd 0.5\n"


def ply(encoding, points, polygons):
    """With a colour for each face: 40 times its number in red."""
    header = [
        "ply",
        f"format {encoding} 1.0",
        f"element vertex {len(points)}",
        *(f"property float {axis}" for axis in "xyz"),
        f"element face {len(polygons)}",
        "property list uchar int vertex_indices",
        *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
        "end_header\n",
    ]
    rows = [("3f", point) for point in points]
    rows += [(f"B{len(p)}i3B", (len(p), *p, 40 * at, 0, 255)) for at, p in enumerate(polygons)]
    if encoding == "ascii":
        body = "".join(" ".join(map(str, row)) + "\n" for _, row in rows).encode()
    else:
        order = ">" if "big" in encoding else "<"
        body = b"".join(struct.pack(order + layout, *row) for layout, row in rows)
    return "\n".join(header).encode() + body


def quad(gltf, **changes):
    gltf.node(mesh=gltf.mesh(**shapes.quad() | changes))
    return gltf


def zeros(gltf, count, kind="VEC3", component=5126):
    """An accessor with no data, which reads as zeros."""
    return gltf.add("accessors", count=count, type=kind, componentType=component)


def add_light(gltf, light, **node):
    lights = gltf.json.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {})
    lights.setdefault("lights", []).append(light)
    gltf.node(extensions={"KHR_lights_punctual": {"light": len(lights["lights"]) - 1}}, **node)


def add_draco(gltf, data, vertices, triangles, ids):
    """`ids` numbers the VEC3 attributes, as the stream does."""
    packed = {"bufferView": gltf.view(data), "attributes": ids}
    primitive = {
        "attributes": {name: zeros(gltf, vertices) for name in ids},
        "indices": zeros(gltf, 3 * triangles, "SCALAR", 5123),
        "extensions": {"KHR_draco_mesh_compression": packed},
    }
    gltf.node(mesh=gltf.add("meshes", primitives=[primitive]))
    return gltf


def draco(**encoding):
    cube = shapes.cube()
    data = DracoPy.encode(cube["positions"], cube["faces"], quantization_bits=14, **encoding)
    return add_draco(Gltf(), data, 8, 12, {"POSITION": 0})


def meshopt_accessor(gltf, rows, accessor, mode="ATTRIBUTES", **filter_name):
    view = gltf.view(meshopt.encode_gltf_buffer(rows, mode))
    packed = {"count": len(rows), "byteStride": rows[0].nbytes, "mode": mode, **filter_name}
    gltf.json["bufferViews"][view] = {
        "buffer": 1,
        "byteLength": rows.nbytes,
        **({"byteStride": rows[0].nbytes} if mode == "ATTRIBUTES" else {}),
        "extensions": {"EXT_meshopt_compression": gltf.json["bufferViews"][view] | packed},
    }
    return gltf.add("accessors", bufferView=view, count=len(rows), **accessor)


def packed_quad():
    """Its normals are (0.6, 0, 0.8)."""
    gltf, shape = Gltf(), shapes.quad()
    positions = meshopt.encode_filter_exp(shape["positions"], 16)
    normals = meshopt.encode_filter_oct(np.tile([0.6, 0, 0.8, 0], (4, 1)), 8, 12)
    floats, shorts = {"componentType": 5126}, {"componentType": 5122, "normalized": True}
    attributes = {
        name: meshopt_accessor(gltf, rows, {"type": "VEC3"} | kind, filter=filter_name)
        for name, rows, kind, filter_name in (
            ("POSITION", positions, floats, "EXPONENTIAL"),
            ("NORMAL", normals, shorts, "OCTAHEDRAL"),
        )
    }
    faces = shape["faces"].ravel().astype(np.uint16)
    indices = meshopt_accessor(gltf, faces, {"type": "SCALAR", "componentType": 5123}, "TRIANGLES")
    gltf.node(mesh=gltf.add("meshes", primitives=[{"attributes": attributes, "indices": indices}]))
    return gltf


def vrm0(*materials):
    """A quad for each material, given as its properties. Texture 0 is PIXELS."""
    gltf, properties = Gltf(), []
    gltf.texture(PIXELS)
    for fields in materials:
        quad(gltf, material=gltf.material(extensions={"KHR_materials_unlit": {}}))
        properties.append({"shader": "VRM/MToon", "renderQueue": 2000} | fields)
    gltf.json["extensions"] = {"VRM": {"materialProperties": properties}}
    return gltf


def old_avatar():
    return vrm0(
        {
            "floatProperties": {"_BlendMode": 2, "_OutlineWidthMode": 1, "_ShadeShift": 0.1},
            "vectorProperties": {"_Color": [1, 0.5, 1, 1], "_MainTex": [0, 0, 1, 1]},
            "textureProperties": {"_MainTex": 0, "_BumpMap": 0, "_OutlineWidthTexture": 0},
        }
    )


def swinging_avatar():
    tint = {"material": 0, "type": "color", "targetValue": [1, 0, 0, 1]}
    slide = {"material": 0, "offset": [0.5, 0], "scale": [1, 2]}
    binds = {"materialColorBinds": [tint], "textureTransformBinds": [slide]}
    ranges = {"rangeMapVerticalUp": {"inputMaxValue": 40, "outputScale": 8}}
    gltf = figures.avatar({"happy": binds | {"overrideBlink": "blend"}}, ranges)
    hair = [gltf.child_of("head", (0, 0.1, -0.1))]
    hair.append(gltf.child_of(hair[0], (0, -0.1, 0)))
    settings = {"stiffness": 1, "gravityPower": 0.1, "gravityDir": [0, -1, 0], "hitRadius": 0.02}
    capsule = {"offset": [0, 0, 0], "tail": [0, 0.1, 0], "radius": 0.1}
    gltf.json["extensions"]["VRMC_springBone"] = {
        "springs": [
            {
                "joints": [{"node": each} | settings for each in hair],
                "colliderGroups": [0],
                "center": 0,
            }
        ],
        "colliders": [{"node": gltf.nodes["head"], "shape": {"capsule": capsule}}],
        "colliderGroups": [{"colliders": [0]}],
    }
    for kind, axis in (("roll", "X"), ("aim", "PositiveX")):
        constraint = {kind: {"source": gltf.nodes["leftHand"], f"{kind}Axis": axis, "weight": 0.5}}
        extensions = {"VRMC_node_constraint": {"constraint": constraint}}
        gltf.child_of("leftLowerArm", (0.1, 0, 0), extensions=extensions)
    return gltf


def animated():
    gltf = Gltf()
    skinning = {
        "JOINTS_0": gltf.accessor([(0, 1, 0, 0)] * 4, "uint8"),
        "WEIGHTS_0": gltf.accessor([(0.5, 0.5, 0, 0)] * 4),
    }
    target = zeros(gltf, 4)
    gltf.json["accessors"][target]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(struct.pack("<3f", 0, 1, 0))},
    }
    quad(gltf, normals=None, attributes=skinning, targets=[{"POSITION": target}])
    tip = gltf.node(translation=[0, 1, 0])
    hip = gltf.node(children=[tip], rotation=[0, 0, 0, 1], scale=[1, 1, 1])
    binds = gltf.accessor([np.eye(4).ravel()] * 2)
    skin = gltf.add("skins", joints=[hip, tip], inverseBindMatrices=binds)
    gltf.json["nodes"][0] |= {"skin": skin, "weights": [0.5]}
    gltf.channel(tip, "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, 1, 0)])
    gltf.channel(hip, "translation", [0, 1], np.ones((6, 3)), "CUBICSPLINE")
    gltf.channel(0, "weights", [0, 1], [0, 1], "STEP", clip="Blink")
    return gltf


def furnished():
    gltf = Gltf()
    transform = {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1, "scale": [2, 2]}}
    image = gltf.texture(PIXELS, wrapS=33071, minFilter=9987) | {"extensions": transform}
    toon = {
        "shadeColorFactor": [0.5, 0.5, 0.5],
        "shadeMultiplyTexture": image,
        "outlineWidthMode": "screenCoordinates",
        "outlineWidthFactor": 0.01,
        "renderQueueOffsetNumber": -1,
    }
    material = gltf.material(
        texture=image,
        normalTexture=image,
        emissiveTexture=image,
        emissiveFactor=[1, 0, 0],
        alphaMode="BLEND",
        extensions={MTOON: toon, "KHR_materials_emissive_strength": {"emissiveStrength": 2}},
    )
    colors = {"COLOR_0": gltf.accessor([(255, 9, 0, 255)] * 4, "uint8", normalized=True)}
    quad(gltf, material=material, attributes=colors, mode=5)
    places = {"attributes": {"TRANSLATION": gltf.accessor(np.eye(3))}}
    gltf.node(mesh=0, matrix=np.eye(4).ravel().tolist())
    gltf.node(mesh=0, extensions={"EXT_mesh_gpu_instancing": places})
    cone = {"innerConeAngle": 0.1, "outerConeAngle": 0.5}
    add_light(gltf, {"type": "spot", "range": 9, "spot": cone}, translation=[0, 0, 4])
    add_light(gltf, {"type": "directional", "color": [1, 1, 0], "intensity": 3})
    for kind, lens in (("perspective", {"yfov": 1}), ("orthographic", {"ymag": 1})):
        gltf.node(camera=gltf.add("cameras", type=kind, **{kind: lens}), translation=[0, 0, 5])
    return gltf
