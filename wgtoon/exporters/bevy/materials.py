"""The materials of a model's copy. What Bevy's loader would drop is repeated in their `extras`."""

from typing import Any

from wgtoon.exporters.glb import SceneGlb
from wgtoon.scene.paint import Paint


def add_material(glb: SceneGlb, paint: Paint, layer: int, casts_shadows: bool) -> int:
    material = glb.material(paint)
    material["pbrMetallicRoughness"]["metallicFactor"] = 0
    material |= glb.map("normalTexture", paint.normal_map, texCoord=1, scale=paint.normal_scale)
    second = int(paint.emission_reads_second_uvs)
    material |= glb.map("emissiveTexture", paint.emission_map, texCoord=second)

    extensions: dict[str, Any] = {"KHR_materials_unlit": {}} if paint.unlit else {}
    if (strength := max(paint.emission)) > 1:
        material["emissiveFactor"] = [each / strength for each in paint.emission]
        extensions["KHR_materials_emissive_strength"] = {"emissiveStrength": strength}
    if extensions:
        glb.json["extensionsUsed"] = sorted({*glb.json.get("extensionsUsed", ()), *extensions})
    notes = {"wgtoon": _notes(paint, layer, casts_shadows)}
    return glb.put("materials", **material, extensions=extensions, extras=notes)


def _notes(paint: Paint, layer: int, casts_shadows: bool) -> dict[str, object]:
    """As `Notes` in the crate's notes.rs."""
    textures = filter(None, (paint.texture, paint.normal_map, paint.emission_map))
    is_ordered = paint.alpha_mode == "blend" and paint.look is not None
    return {
        "mipmaps": next((bool(each.sampling.mipmaps) for each in textures), None),
        "casts_no_shadows": not casts_shadows,
        "layer": layer,
        "normal_scale": paint.normal_scale,
        "draw_order": paint.draw_order if is_ordered else None,
        "writes_depth": paint.writes_depth,
        "ignores_vertex_colors": paint.ignores_vertex_colors,
    }
