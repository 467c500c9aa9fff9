"""A row of controls for each parameter of a material or an effect, chosen by its kind."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from imgui_bundle import imgui, imgui_ctx

from wgsl.params import kinds
from wgsl.params.kinds import Parameter
from wgsl.params.parameters import Parameters
from wgsl.params.ramps import ColorRamp
from wgsl.params.textures import Texture
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.panel.ramp import ramp_details

_SHORTEST_RUN = 3
_BLENDS = {"stepped": "nearest", "blended": "linear"}


def parameter_rows(
    values: Parameters, origin: Parameters | None, spans: Mapping[str, tuple[float, float]]
) -> dict[str, object]:
    """Returns what the user changed. A row resets to `origin`, or else to the default.

    `spans` replaces the declared ranges of some sliders.
    """
    if origin is None or type(origin) is not type(values):
        origin = type(values)()
    changes: dict[str, object] = {}
    # `show` gets no row, because the view menu sets it without changing the look.
    names = (each for each in values.parameters if (each, getattr(values, each)) != ("show", "all"))
    for name, label in _under_headings(names):
        value, parameter = getattr(values, name), values.parameters[name]
        if name in spans:
            parameter = dataclasses.replace(parameter, range=spans[name])
        with imgui_ctx.push_id(name):
            with widgets.row(widgets.title_of(label), parameter.doc.replace("`", "")):
                new = _CONTROLS[parameter.kind.name](value, parameter)
            if value != getattr(origin, name):
                imgui.same_line(imgui.get_cursor_pos_x() + _last_column())
                if widgets.icon(theme.RESET, "Reset"):
                    changes[name] = getattr(origin, name)
            if isinstance(value, ColorRamp):
                new = ramp_details(value) or new
        if new is not None:
            changes[name] = new
    return changes


def _under_headings(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name with its label. A run that shares a first word gets that word as a heading."""
    had_heading = False
    for word, group in groupby(names, key=lambda name: name.partition("_")[0]):
        run = list(group)
        if has_heading := len(run) >= _SHORTEST_RUN:
            with imgui_ctx.push_style_color(imgui.Col_.text, theme.QUIET):
                imgui.separator_text(widgets.title_of(word))
        elif had_heading:
            imgui.separator()
        had_heading = has_heading
        for name in run:
            yield name, name.removeprefix(f"{word}_") if has_heading else name


def _last_column() -> float:
    return imgui.get_content_region_avail().x - widgets.ICON_WIDTH


def _number(value: float, parameter: Parameter) -> float | None:
    whole = parameter.kind is kinds.COUNT
    new, (low, high) = widgets.number(value, parameter.range, whole), parameter.limits
    return None if new is None else min(max(new, low, 0 if whole else low), high)


def _ramp(ramp: ColorRamp, _: Parameter) -> object:
    shown = next(name for name, each in _BLENDS.items() if each == ramp.filter)
    if picked := widgets.choice(shown, _BLENDS):
        return ramp.to_plain() | {"filter": _BLENDS[picked]}
    return None


def _texture(texture: Texture | None, _: Parameter) -> object:
    hint = "Pixels in memory" if texture else "An image's path"
    typed = widgets.path(str((texture and texture.picture.path) or ""), hint)
    return False if typed == "" else typed


_CONTROLS: dict[str, Callable[[Any, Parameter], object]] = {
    kinds.FLOAT.name: _number,
    kinds.COUNT.name: _number,
    kinds.SWITCH.name: lambda value, _: widgets.switch(value),
    kinds.CHOICE.name: lambda value, parameter: widgets.choice(value, parameter.choices),
    kinds.COLOR.name: lambda value, _: widgets.color(value),
    kinds.VECTOR.name: lambda value, _: widgets.vector(value),
    kinds.RAMP.name: _ramp,
    kinds.TEXTURE.name: _texture,
}
