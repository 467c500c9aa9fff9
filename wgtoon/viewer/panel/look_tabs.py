"""The controls that change the look: presets, the target of edits, material and effects."""

import inspect

from imgui_bundle import imgui, imgui_ctx

from wgsl.params.material import MODELS
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.params.repainting import Recolor
from wgtoon.looks.file import preset_names
from wgtoon.looks.parts import OVERRIDABLE, known_sections
from wgtoon.scene.scene import Scene
from wgtoon.viewer import edits
from wgtoon.viewer.outline_units import in_units, width_span
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.panel.parameters import parameter_rows
from wgtoon.viewer.panel.recolor import pair_rows
from wgtoon.viewer.state import ViewerState, preset_equal_to


def look_pickers(state: ViewerState) -> None:
    started_from = preset_equal_to(state.origin)
    changed = f"{started_from}, changed" if started_from else "your own"
    shown = state.preset or ("the model's own" if state.look == state.own_look else changed)
    with widgets.row("Preset", "Starts again from a ready-made look."):
        if name := widgets.choice(shown, preset_names()):
            state.pick_preset(name)

    overrides = state.look.overrides
    with widgets.row("Apply to", "Pick a material or a part to change it alone."):
        if widgets.begin_menu(state.target or "Everything"):
            if widgets.menu_items({"all": "Everything"}, None if state.target else "all"):
                state.target = None
            for heading, names in (
                {"Overridden": list(overrides)} | edits.target_names(state.scene)
            ).items():
                listed = [
                    each for each in names if (each in overrides) == (heading == "Overridden")
                ]
                if listed:
                    imgui.separator_text(heading)
                    picked = widgets.menu_items({each: each for each in listed}, state.target)
                    state.target = picked or state.target
            imgui.end_combo()
    if state.target is not None and state.target in overrides:
        imgui.same_line(0, 2)
        if widgets.icon(theme.REMOVE, "Remove this override"):
            state.look = edits.without_override(state.look, state.target)


def material_tab(state: ViewerState) -> None:
    material = edits.target_look(state.look, state.target).material
    with widgets.row("Model", _summary(type(material))):
        models = {each.__name__: each for each in MODELS.values()}
        name = widgets.choice(type(material).__name__, models, titled=False)
    imgui.separator()
    _rows(state, "material", material)
    if name and models[name] is not type(material):
        state.edit("material", models[name](base_color=material.base_color))


def effects_tab(state: ViewerState, switched_off: dict[str, Parameters]) -> None:
    """`switched_off` remembers settings, so that an effect comes back as it was."""
    for section, kind in known_sections().items():
        if state.target is not None and section not in OVERRIDABLE:
            continue
        values = edits.target_look(state.look, state.target).sections.get(section)
        with imgui_ctx.push_id(section):
            toggled, _ = imgui.checkbox(widgets.title_of(section), values is not None)
            widgets.tip(_summary(kind))
            if toggled and values is not None:
                switched_off[section] = values
                state.edit(section, None)
            elif toggled:
                state.edit(section, switched_off.get(section) or kind())
            elif values is not None:
                _rows(state, section, values)
            imgui.separator()


def _rows(state: ViewerState, section: str, values: Parameters) -> None:
    # An override is reset to the look that it departs from.
    origin = state.origin if state.target is None else state.look
    if isinstance(values, Outline):
        changes = _outline_rows(values, origin.outline or Outline(), state.scene)
    else:
        changes = parameter_rows(
            values, {"material": origin.material, **origin.sections}.get(section), {}
        )
    if isinstance(values, Recolor):
        changes |= pair_rows(values, state.scene)
    if changes:
        with state.reporting():
            state.edit(section, values.replace(**changes))


def _outline_rows(outline: Outline, origin: Outline, scene: Scene) -> dict[str, object]:
    """The width is converted whenever the units change, and when it is reset."""
    size = scene.rest_pose().model_size
    origin = origin.replace(width=in_units(origin, outline.units, size).width)
    changes = parameter_rows(outline, origin, {"width": width_span(outline.units, size)})
    if "units" in changes:
        changes["width"] = in_units(outline, str(changes["units"]), size).width
    return changes


def _summary(owner: type[Parameters]) -> str:
    return (inspect.getdoc(owner) or "").split("\n\n")[0].replace("\n", " ").replace("`", "")
