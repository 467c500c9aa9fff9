"""VRM expressions, and the names of morph targets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from wgsl.params.color import srgb_to_linear
from wgsl.params.values import as_number
from wgsl.support.errors import InvalidValueError
from wgtoon.core.arrays import Floats
from wgtoon.loaders.gltf.document import Document, Json, extension
from wgtoon.loaders.gltf.textures import uv_source
from wgtoon.loaders.gltf.vrm import VRM, Rows, old_vrm
from wgtoon.loaders.gltf.vrm0 import upgraded_materials
from wgtoon.loaders.source import readable, reporting_damage
from wgtoon.scene.paint import Paint
from wgtoon.scene.rigs.expressions import (
    OVERRIDDEN,
    Expression,
    Expressions,
    MorphBind,
    PaintBind,
    PaintValues,
)

_OLD_PRESETS = {
    **{"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh"},
    **{"joy": "happy", "sorrow": "sad", "fun": "relaxed", "angry": "angry", "neutral": "neutral"},
    **{"blink": "blink", "blink_l": "blinkLeft", "blink_r": "blinkRight", "surprised": "surprised"},
    **{name.lower(): name for name in OVERRIDDEN["overrideLookAt"]},
}
_COLORS = {
    "color": "color",
    "emissionColor": "emission",
    "shadeColor": "shade_color",
    "matcapColor": "matcap_color",
    "rimColor": "rim_color",
    "outlineColor": "outline_color",
}
_OLD_COLORS = {
    "_Color": "color",
    "_EmissionColor": "emissionColor",
    "_ShadeColor": "shadeColor",
    "_RimColor": "rimColor",
    "_OutlineColor": "outlineColor",
}


def target_names(mesh: Json) -> list[str]:
    """VRM 0.x keeps them in each primitive, and other exporters in the mesh."""
    extras = (each.get("extras") for each in (mesh, *mesh["primitives"]))
    lists = (each.get("targetNames") for each in extras if isinstance(each, dict))
    names = next((each for each in lists if each and isinstance(each, list)), [])
    return [str(name) for name in names[: target_count(mesh)]]


def target_count(mesh: Json) -> int:
    return max((len(each.get("targets", ())) for each in mesh["primitives"]), default=0)


def read_expressions(
    document: Document, rows: Rows, meshes: Mapping[int, int], paints: Mapping[str, Paint]
) -> Expressions:
    """`meshes` gives the mesh of each node that is drawn, and `paints` their materials by name."""
    names = {at: target_names(document.entry("meshes", at)) for at in set(meshes.values())}
    targets = defaultdict(list)
    for node, mesh in meshes.items():
        document.budget.spend(64 * len(names[mesh]))
        for target, name in enumerate(names[mesh]):
            targets[name].append((rows[node], target))
    targets.pop("", None)

    materials = _Materials(document, paints)
    defined = {
        name: Expression(
            tuple(_morph_binds(document, entry, rows, meshes)),
            tuple(materials.binds(entry)),
            bool(entry.get("isBinary")),
            tuple((key, entry[key]) for key in OVERRIDDEN if entry.get(key) in ("block", "blend")),
        )
        for name, entry in _entries(document, meshes).items()
        if name
    }
    return Expressions(defined, dict(targets), materials.at_rest)


def with_bound_emission(document: Document) -> set[int]:
    """The materials that an expression can light up, which need their emission maps at rest too."""
    # Damage is reported when the expressions themselves are read.
    with suppress(InvalidValueError), reporting_damage("VRM"):
        entries = _entries(document, {}).values()
        binds = (bind for entry in entries for bind in entry.get("materialColorBinds", ()))
        return {bind["material"] for bind in binds if bind["type"] == "emissionColor"}
    return set()


def _entries(document: Document, meshes: Mapping[int, int]) -> dict[str, Json]:
    """Presets come first. Of two with one name, the first counts."""
    if old := old_vrm(document):
        named = list(_upgraded(document, old, meshes))
    else:
        groups = extension(document.json, VRM).get("expressions", {})
        named = [*groups.get("preset", {}).items(), *groups.get("custom", {}).items()]
    return dict(named) | dict(reversed(named))


def _morph_binds(
    document: Document, entry: Json, rows: Rows, meshes: Mapping[int, int]
) -> Iterator[MorphBind]:
    for bind in entry.get("morphTargetBinds", ()):
        if (node := bind.get("node")) in meshes:
            count = target_count(document.entry("meshes", meshes[node]))
            if bind.get("index") in range(count):
                weight = as_number(bind.get("weight", 1), "An expression's weight")
                yield MorphBind(rows[node], int(bind["index"]), weight)


class _Materials:
    def __init__(self, document: Document, paints: Mapping[str, Paint]) -> None:
        self._document, self._paints = document, paints
        self._entries = dict(enumerate(document.json.get("materials", ())))
        self._entries |= upgraded_materials(document)
        self.at_rest: dict[str, PaintValues] = {}

    def binds(self, entry: Json) -> Iterator[PaintBind]:
        for bind in entry.get("materialColorBinds", ()):
            if (name := self._name(bind.get("material"))) and bind.get("type") in _COLORS:
                field, rest = _COLORS[bind["type"]], self.at_rest[name]
                start = getattr(rest, field)
                target = _numbers([*bind["targetValue"], 1][: len(start)])
                if field == "emission":
                    material = self._entries[bind["material"]]
                    strength = extension(material, "KHR_materials_emissive_strength")
                    target *= strength.get("emissiveStrength", 1)
                yield PaintBind(name, field, target - start)
        for bind in entry.get("textureTransformBinds", ()):
            if name := self._name(bind.get("material")):
                colors = self._entries[bind["material"]].get("pbrMetallicRoughness", {})
                own = uv_source(colors.get("baseColorTexture") or {})
                # The mesh's UVs already hold the material's own transform, which this replaces.
                own_scale = np.diag(own.axes)
                scale = _numbers(bind.get("scale", (1, 1))) / np.where(own_scale, own_scale, 1)
                offset = _numbers(bind.get("offset", (0, 0))) - scale * own.offset
                yield PaintBind(name, "uv_scale", (scale - 1).reshape(2))
                yield PaintBind(name, "uv_offset", offset.reshape(2))

    def _name(self, index: object) -> str | None:
        """None if the material is not drawn."""
        if type(index) is not int or index not in self._entries:
            return None
        own = str(self._entries[index].get("name", ""))
        numbered = f"{own or readable(self._document.source.path.stem)}.{index}"
        if (paint := self._paints.get(numbered) or self._paints.get(own)) is None:
            return None
        self.at_rest.setdefault(paint.name, _values_of(paint))
        return paint.name


def _values_of(paint: Paint) -> PaintValues:
    look = paint.look
    colors = [
        *(getattr(look and look.material, field, None) for field in PaintValues._fields[2:5]),
        getattr(look and look.outline, "color", None),
    ]
    shading = (each.rgba[:3] if each else (0, 0, 0) for each in colors)
    return PaintValues._make(map(_numbers, (paint.color, paint.emission, *shading, (1, 1), (0, 0))))


def _numbers(values: object) -> Floats:
    return np.array(
        [as_number(each, "An expression's value") for each in np.ravel(np.array(values))]
    )


def _upgraded(
    document: Document, old: Json, meshes: Mapping[int, int]
) -> Iterator[tuple[str, Json]]:
    """VRM 0.x's blend shape groups, as 1.0 would store them."""
    nodes, materials = defaultdict(list), defaultdict(list)
    for node, mesh in meshes.items():
        nodes[mesh].append(node)
    for at, material in enumerate(document.json.get("materials", ())):
        materials[material.get("name")].append(at)
    for group in old.get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        entry = {
            "isBinary": group.get("isBinary"),
            "materialColorBinds": [],
            "textureTransformBinds": [],
        }
        entry["morphTargetBinds"] = [
            bind | {"node": node, "weight": bind.get("weight", 100) / 100}
            for bind in group.get("binds", ())
            for node in nodes[bind.get("mesh")]
        ]
        document.budget.spend(256 * len(entry["morphTargetBinds"]))
        for bind in group.get("materialValues", ()):
            for at in materials[bind.get("materialName")]:
                if converted := _upgraded_bind(bind.get("propertyName"), bind.get("targetValue")):
                    kind = "materialColorBinds" if "type" in converted else "textureTransformBinds"
                    entry[kind].append(converted | {"material": at})
        name = str(group.get("name", ""))
        # 0.x has no preset for surprise, so VRoid Studio writes a custom one of that name.
        preset = (
            "surprised" if name.lower() == "surprised" else str(group.get("presetName")).lower()
        )
        yield _OLD_PRESETS.get(preset, name), entry


def _upgraded_bind(name: str | None, value: list[float] | None) -> Json | None:
    if not value or len(value) < 4:
        return None
    if name == "_MainTex_ST":
        # Unity's v runs upwards.
        return {"scale": value[:2], "offset": (value[2], 1 - value[1] - value[3])}
    if name not in _OLD_COLORS:
        return None
    color = value[:3] if name == "_EmissionColor" else map(srgb_to_linear, value[:3])
    return {"type": _OLD_COLORS[name], "targetValue": [*color, value[3]]}
