"""The controls that change the look: presets, the target of edits, material and effects."""

import inspect

from imgui_bundle import imgui, imgui_ctx

from wgsl.material import MODELS
from wgsl.parameters import Parameters
from wgtoon.looks.file import preset_names
from wgtoon.looks.look import SECTIONS
from wgtoon.viewer import edits
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.panel.parameters import parameter_rows
from wgtoon.viewer.studio import Studio, preset_equal_to


def look_pickers(studio: Studio) -> None:
    started_from = preset_equal_to(studio.origin)
    changed = f"{started_from}, changed" if started_from else "your own"
    shown = studio.preset or ("the model's own" if studio.look == studio.own_look else changed)
    with widgets.row("Preset", "Starts again from a ready-made look."):
        if name := widgets.choice(shown, preset_names()):
            studio.pick_preset(name)

    overrides = studio.look.overrides
    with widgets.row("Apply to", "Pick a material or a part to change it alone."):
        if widgets.begin_menu(studio.target or "Everything"):
            if widgets.menu_items({"all": "Everything"}, None if studio.target else "all"):
                studio.target = None
            for heading, names in (
                {"Overridden": list(overrides)} | edits.target_names(studio.scene)
            ).items():
                listed = [
                    each for each in names if (each in overrides) == (heading == "Overridden")
                ]
                if listed:
                    imgui.separator_text(heading)
                    picked = widgets.menu_items({each: each for each in listed}, studio.target)
                    studio.target = picked or studio.target
            imgui.end_combo()
    if studio.target is not None and studio.target in overrides:
        imgui.same_line(0, 2)
        if widgets.icon(theme.REMOVE, "Remove this override"):
            studio.look = edits.without_override(studio.look, studio.target)


def material_tab(studio: Studio) -> None:
    material = edits.target_look(studio.look, studio.target).material
    with widgets.row("Model", _summary(type(material))):
        models = {each.__name__: each for each in MODELS.values()}
        name = widgets.choice(type(material).__name__, models, titled=False)
    imgui.separator()
    _rows(studio, "material", material)
    if name and models[name] is not type(material):
        studio.edit("material", models[name](base_color=material.base_color))


def effects_tab(studio: Studio, switched_off: dict[str, Parameters]) -> None:
    """`switched_off` remembers settings, so that an effect comes back as it was."""
    for section, kind in SECTIONS.items():
        if studio.target is not None and section not in edits.OVERRIDABLE:
            continue
        values = getattr(edits.target_look(studio.look, studio.target), section)
        with imgui_ctx.push_id(section):
            toggled, _ = imgui.checkbox(widgets.title_of(section), values is not None)
            widgets.tip(_summary(kind))
            if toggled and values is not None:
                switched_off[section] = values
                studio.edit(section, None)
            elif toggled:
                studio.edit(section, switched_off.get(section) or kind())
            elif values is not None:
                _rows(studio, section, values)
            imgui.separator()


def _rows(studio: Studio, section: str, values: Parameters) -> None:
    # An override is reset to the look that it departs from.
    origin = studio.origin if studio.target is None else studio.look
    if changes := parameter_rows(values, getattr(origin, section)):
        with studio.reporting():
            studio.edit(section, values.replace(**changes))


def _summary(owner: type[Parameters]) -> str:
    return (inspect.getdoc(owner) or "").split("\n\n")[0].replace("\n", " ").replace("`", "")
