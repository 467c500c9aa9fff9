"""The JSON Schema of look files, for editors to complete and check them with."""

from typing import Any

import wgsl.models
from wgsl.params.kinds import TEXTURE
from wgsl.params.parameters import Parameters
from wgtoon.looks.parts import OVERRIDABLE, SECTIONS
from wgtoon.looks.tables import FORMAT_VERSION

_CHANNELS = {
    "type": "array",
    "items": {"type": "number", "minimum": 0},
    "minItems": 3,
    "maxItems": 4,
}


def look_schema() -> dict[str, Any]:
    """The schema covers the built-in models only."""
    models = [getattr(wgsl.models, name) for name in wgsl.models.__all__]
    materials = [_table(model, {"model": {"const": model.model}}) for model in models]
    sections: dict[str, Any] = {
        name: {"anyOf": [{"type": "boolean"}, _table(owner)]} for name, owner in SECTIONS.items()
    }
    sections["recolor"]["anyOf"][1]["additionalProperties"] = {"$ref": "#/$defs/color"}
    stops = {"type": "array", "minItems": 1}
    ramp = _object(
        {
            "image": {"type": "string"},
            "stops": stops,
            "filter": {"enum": ["nearest", "linear"]},
            "grey_is_intensity": {"type": "boolean"},
        }
    )
    texture = _object({"image": {"type": "string"}, "from_model": {"type": "boolean"}})
    parts = {name: {"$ref": f"#/$defs/{name}"} for name in ("material", *SECTIONS)}
    override = _object({name: parts[name] for name in OVERRIDABLE})
    overrides = {"type": "object", "additionalProperties": override}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A wgtoon look",
        **_object({"version": {"const": FORMAT_VERSION}, **parts, "overrides": overrides}),
        "$defs": {
            "color": {"anyOf": [{"type": "string"}, _CHANNELS, _object({"linear": _CHANNELS})]},
            "ramp": {"anyOf": [{"type": "string"}, stops, ramp]},
            "texture": {"anyOf": [{"type": "string"}, {"const": False}, texture]},
            "material": {"anyOf": materials},
            **sections,
        },
    }


def _table(owner: type[Parameters], extra: dict[str, object] | None = None) -> dict[str, object]:
    own = {
        name: {"description": each.doc}
        | ({"$ref": "#/$defs/texture"} if each.kind is TEXTURE else each.kind.schema(each))
        for name, each in owner.parameters.items()
    }
    return _object({**(extra or {}), **own})


def _object(properties: dict[str, Any]) -> dict[str, object]:
    return {"type": "object", "properties": properties, "additionalProperties": False}
