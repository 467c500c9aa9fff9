"""The humanoid bones, gaze and node constraints of VRM 0.x, VRM 1.0 and VRM animations."""

from collections.abc import Iterator, Mapping
from typing import Literal

from wgsl.params.values import Vector, as_number, as_vector
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.scene.humanoid.bones import PARENTS
from wgtoon.scene.rigs.constraints import Constraint
from wgtoon.scene.rigs.gaze import LookAt, RangeMap

VRM, OLD_VRM, ANIMATION = "VRMC_vrm", "VRM", "VRMC_vrm_animation"
Rows = Mapping[int, int]
"""The rig's row for each of the file's nodes."""

_OLD_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_RANGES = ("HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp")
_KINDS: tuple[Literal["roll", "aim", "rotation"], ...] = ("roll", "aim", "rotation")


def is_vrm(document: Document) -> bool:
    return not {VRM, OLD_VRM, ANIMATION}.isdisjoint(document.json.get("extensions") or ())


def old_vrm(document: Document) -> Json:
    """Empty unless the file has only the 0.x extension."""
    return {} if extension(document.json, VRM) else extension(document.json, OLD_VRM)


def old_vector(fields: Json, name: str) -> Vector:
    """VRM 0.x keeps these in Unity's axes, whose z is the opposite of its own."""
    x, y, z = (as_number(fields.get(axis, 0), name) for axis in "xyz")
    return x, y, -z


def read_bones(document: Document, rows: Rows) -> dict[str, int]:
    if old := old_vrm(document):
        nodes = {}
        for each in old.get("humanoid", {}).get("humanBones", ()):
            name = str(each.get("bone"))
            part = name.removeprefix("left").removeprefix("right")
            nodes[name.removesuffix(part) + _OLD_THUMB.get(part, part)] = each.get("node")
    else:
        bones = extension(document.json, VRM, ANIMATION).get("humanoid", {}).get("humanBones", {})
        nodes = {name: (each or {}).get("node") for name, each in bones.items()}
    return {name: rows[node] for name, node in nodes.items() if name in PARENTS and node in rows}


def read_look_at(document: Document) -> LookAt:
    if not is_vrm(document):
        return LookAt()
    if old := old_vrm(document):
        fields = old.get("firstPerson", {})
        moves_bones = fields.get("lookAtTypeName") != "BlendShape"
        offset = old_vector(fields.get("firstPersonBoneOffset", {}), "The eyes' offset")
        prefix, keys = "lookAt", ("xRange", "yRange")
    else:
        fields = extension(document.json, VRM).get("lookAt", {})
        moves_bones = fields.get("type") != "expression"
        offset = as_vector(fields.get("offsetFromHeadBone", (0, 0, 0)), "The eyes' offset")
        prefix, keys = "rangeMap", ("inputMaxValue", "outputScale")
    defaults = dict(zip(keys, (90, 10 if moves_bones else 1), strict=True))
    ranges = (defaults | fields.get(prefix + name, {}) for name in _RANGES)
    maps = (RangeMap(*(as_number(each[key], key) for key in keys)) for each in ranges)
    return LookAt(moves_bones, offset if any(offset) else None, *maps)


def read_constraints(document: Document, rows: Rows) -> Iterator[Constraint]:
    if "VRMC_node_constraint" not in document.json.get("extensionsUsed", ()) and not is_vrm(
        document
    ):
        return
    for index, node in enumerate(document.json.get("nodes", ())):
        constraint = extension(node, "VRMC_node_constraint").get("constraint", {})
        for kind in (each for each in _KINDS if each in constraint):
            fields = constraint[kind]
            name = "X" if kind == "rotation" else fields[f"{kind}Axis"]
            axis = [0.0, 0.0, 0.0]
            axis["XYZ".index(name[-1])] = -1 if name.startswith("Negative") else 1
            weight = min(max(as_number(fields.get("weight", 1), "A constraint's weight"), 0), 1)
            yield Constraint(kind, rows[index], rows[fields["source"]], as_vector(axis, ""), weight)
