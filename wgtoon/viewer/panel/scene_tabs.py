"""The controls that are not part of the look: lights, camera and picture."""

import dataclasses
from typing import Any

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.params.color import Color
from wgsl.support.errors import printable
from wgtoon.core.backdrops import Backdrop, as_background
from wgtoon.scene.lights import Ambient, Light, PointLight, SpotLight, Sun
from wgtoon.scene.subjects import FRAMES, FULL
from wgtoon.viewer.command import render_command
from wgtoon.viewer.orbit import angles_of, direction_at
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.state import ViewerState

_FREE = "Orbit"
_DOCS = {"range": "The distance at which it has faded to nothing. 0 is no limit."}


def lights_tab(state: ViewerState) -> None:
    for index, light in enumerate(state.lights):
        with imgui_ctx.push_id(str(index)):
            imgui.align_text_to_frame_padding()
            imgui.text_disabled(_title(type(light)))
            imgui.same_line(imgui.get_content_region_avail().x - widgets.ICON_WIDTH)
            removed = widgets.icon(theme.REMOVE, "Remove this light")
            changes = _light_rows(light)
            imgui.separator()
        if removed:
            state.lights = state.lights[:index] + state.lights[index + 1 :]
            break
        if changes:
            with state.reporting():
                state.edit_light(index, **changes)
    half = ImVec2(widgets.share_of_line(2), 0)
    for kinds in ((Sun, Ambient), (PointLight, SpotLight)):
        for kind in kinds:
            if imgui.button(f"{theme.ADD}  {_title(kind)}", half):
                with state.reporting():
                    state.add_light(kind)
            imgui.same_line()
        imgui.new_line()
    hint = "Ctrl-drag the picture to move the sun. Lights are not saved with the look."
    widgets.note(theme.with_command_key(hint))


def camera_tab(state: ViewerState, size: tuple[int, int], fonts: theme.Fonts) -> None:
    orbit = state.orbit
    for name, most in (("yaw", 180), ("pitch", 90)):
        with widgets.row(widgets.title_of(name)):
            if (angle := widgets.number(getattr(orbit, name), (-most, most), unit="°")) is not None:
                orbit = dataclasses.replace(orbit, **{name: min(max(angle, -most), most)})  # type: ignore[arg-type]
    with widgets.row("Orthographic"):
        if (flat := widgets.switch(orbit.orthographic)) is not None:
            orbit = dataclasses.replace(orbit, orthographic=flat)
    with widgets.row("Framing", "Undoes panning and zooming. (F)"):
        if imgui.button("Frame the model", ImVec2(imgui.calc_item_width(), 0)):
            orbit = orbit.framed()
    state.orbit = orbit
    _subject_rows(state)

    imgui.separator()
    with widgets.row("Antialias"):
        if (smooth := widgets.switch(state.antialias)) is not None:
            state.antialias = smooth
    with widgets.row("Background", "Without one, saved pictures are transparent."):
        rest = imgui.calc_item_width() - imgui.get_frame_height() - 6
        if (filled := widgets.switch(state.background is not None)) is not None:
            state.background = Color("white") if filled else None
        if isinstance(state.background, Color):
            imgui.same_line()
            imgui.set_next_item_width(rest)
            state.background = widgets.color(state.background) or state.background
    with widgets.row("Gradient or image", "Colours from the top down, or an image's path."):
        shown = state.background.text if isinstance(state.background, Backdrop) else ""
        if (typed := widgets.path(shown, "navy..orange")) is not None:
            with state.reporting():
                state.background = as_background(typed or None)

    imgui.separator_text("To draw this picture again")
    command = render_command(state, size)
    with imgui_ctx.push_font(fonts.code, theme.TEXT_SIZE):
        imgui.text_wrapped(printable(command.text))
    for caveat in command.caveats:
        widgets.note(caveat, theme.ACCENT)
    half = ImVec2(widgets.share_of_line(2), 0)
    if imgui.button("Copy command", half):
        _copy(state, command.text)
    imgui.same_line()
    if imgui.button("Copy camera for Python", half):
        _copy(state, f"wt.{state.camera!r}")


def _subject_rows(state: ViewerState) -> None:
    with widgets.row("Subject", "What fills the picture."):
        picked = widgets.choice(state.acting.frame or FULL, FRAMES, titled=False)
    with widgets.row("Subject by name", "A glob of nodes, meshes or materials."):
        shown = state.acting.frame if state.acting.frame not in FRAMES else None
        typed = widgets.path(shown or "", "Hand*")
    if picked or typed is not None:
        with state.reporting():
            state.set_frame(picked or typed or FULL)
    if cameras := state.scene.cameras:
        with widgets.row("Camera", "One of the file's own. Moving the view lets go of it."):
            if name := widgets.choice(state.own_camera or _FREE, [_FREE, *cameras], titled=False):
                state.own_camera = name if name in cameras else None


def _copy(state: ViewerState, text: str) -> None:
    imgui.set_clipboard_text(text)
    state.message = "Copied."


def _title(kind: type[Light]) -> str:
    return kind.__name__.replace("Light", " light")


def _light_rows(light: Light) -> dict[str, object]:
    changes: dict[str, object] = {}
    for name in (field.name for field in dataclasses.fields(light)):
        value = getattr(light, name)
        if name == "shadows" and isinstance(light, Ambient):
            continue
        if name == "direction":
            new = _direction_rows(*angles_of(value))
        else:
            with widgets.row(widgets.title_of(name), _DOCS.get(name, "")):
                new = _light_control(light, name, value)
        if new is not None:
            changes[name] = new or None if name == "range" else new
    return changes


def _light_control(light: Light, name: str, value: Any) -> object:
    if isinstance(value, bool):
        return widgets.switch(value)
    if isinstance(value, Color):
        return widgets.color(value)
    if isinstance(value, tuple):
        return widgets.vector(value)
    if isinstance(light, SpotLight) and name.endswith("_angle"):
        inner, outer = max(light.inner_angle, 0.1), light.outer_angle
        low, high = (0, outer) if name == "inner_angle" else (inner, 90)
        angle = widgets.number(value, (0, 90), unit="°")
        return None if angle is None else min(max(angle, low), high)
    amount = widgets.number(value or 0, None if isinstance(light, PointLight) else (0, 3))
    return amount and max(amount, 0)


def _direction_rows(yaw: float, pitch: float) -> object:
    with widgets.row("Bearing", "Round the model; 0 is in front of it."):
        turned = widgets.number(yaw, (-180, 180), unit="°")
    with widgets.row("Height", "Above the horizon."):
        raised = widgets.number(pitch, (-90, 90), unit="°")
    if turned is None and raised is None:
        return None
    return direction_at(yaw if turned is None else turned, pitch if raised is None else raised)
