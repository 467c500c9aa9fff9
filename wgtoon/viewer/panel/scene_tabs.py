"""The controls that are not part of the look: lights, camera and picture."""

import dataclasses

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.color import Color
from wgtoon.scene.lights import Sun
from wgtoon.viewer.command import render_command
from wgtoon.viewer.orbit import angles_of, direction_at
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.studio import Studio


def lights_tab(studio: Studio) -> None:
    for index, light in enumerate(studio.lights):
        with imgui_ctx.push_id(str(index)):
            imgui.align_text_to_frame_padding()
            imgui.text_disabled(type(light).__name__.replace("Light", " light"))
            imgui.same_line(imgui.get_content_region_avail().x - widgets.ICON_WIDTH)
            removed = widgets.icon(theme.REMOVE, "Remove this light")
            changes = _light_rows(light)
            imgui.separator()
        if removed:
            studio.lights = studio.lights[:index] + studio.lights[index + 1 :]
            break
        if changes:
            with studio.reporting():
                studio.edit_light(index, **changes)
    for title, light in _new_lights(studio).items():
        if imgui.button(f"{theme.ADD}  {title}"):
            with studio.reporting():
                studio.lights = (*studio.lights, light)
        imgui.same_line()
    imgui.new_line()
    widgets.note("Ctrl-drag the picture to move the sun. Lights are not saved with the look.")


def camera_tab(studio: Studio, size: tuple[int, int], fonts: theme.Fonts) -> None:
    orbit = studio.orbit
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
    studio.orbit = orbit

    imgui.separator()
    with widgets.row("Antialias"):
        if (smooth := widgets.switch(studio.antialias)) is not None:
            studio.antialias = smooth
    with widgets.row("Background", "Without one, saved pictures are transparent."):
        rest = imgui.calc_item_width() - imgui.get_frame_height() - 6
        if (filled := widgets.switch(studio.background is not None)) is not None:
            studio.background = Color("white") if filled else None
        if studio.background:
            imgui.same_line()
            imgui.set_next_item_width(rest)
            studio.background = widgets.color(studio.background) or studio.background

    imgui.separator_text("To draw this picture again")
    command = render_command(studio, size)
    with imgui_ctx.push_font(fonts.code, theme.TEXT_SIZE):
        imgui.text_wrapped(command.text)
    for caveat in command.caveats:
        widgets.note(caveat, theme.ACCENT)
    half = ImVec2(widgets.share_of_line(2), 0)
    if imgui.button("Copy command", half):
        _copy(studio, command.text)
    imgui.same_line()
    if imgui.button("Copy camera for Python", half):
        _copy(studio, f"wt.{studio.camera!r}")


def _copy(studio: Studio, text: str) -> None:
    imgui.set_clipboard_text(text)
    studio.message = "Copied."


def _new_lights(studio: Studio) -> dict[str, Sun]:
    return {"Sun": Sun(direction_at(studio.orbit.yaw + 100, 20), "#9db8ff", 0.4, shadows=False)}


def _light_rows(light: Sun) -> dict[str, object]:
    changes: dict[str, object] = {}
    for name in (field.name for field in dataclasses.fields(light)):
        value = getattr(light, name)
        new: object = None
        if name == "direction":
            new = _direction_rows(*angles_of(value))
        elif value is not None:
            with widgets.row(widgets.title_of(name)):
                if isinstance(value, bool):
                    new = widgets.switch(value)
                elif isinstance(value, Color):
                    new = widgets.color(value)
                elif isinstance(value, tuple):
                    new = widgets.vector(value)
                else:
                    amount = widgets.number(value, (0, 3) if isinstance(light, Sun) else None)
                    new = amount and max(amount, 0)
        if new is not None:
            changes[name] = new
    return changes


def _direction_rows(yaw: float, pitch: float) -> object:
    with widgets.row("Bearing", "Round the model; 0 is in front of it."):
        turned = widgets.number(yaw, (-180, 180), unit="°")
    with widgets.row("Height", "Above the horizon."):
        raised = widgets.number(pitch, (-90, 90), unit="°")
    if turned is None and raised is None:
        return None
    return direction_at(yaw if turned is None else turned, pitch if raised is None else raised)
