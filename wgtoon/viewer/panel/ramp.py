"""The ramp editor: a strip with a handle for each stop."""

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, imgui_ctx

from wgsl.params.color import Color
from wgsl.params.ramps import CELLS, ColorRamp
from wgtoon.viewer.panel import theme, widgets

_STRIP_HEIGHT, _HANDLE = 22, 6
_SLICES = 128
# An image gives a stop for each of its pixels: too many to drag.
_MOST_HANDLES = 32


def ramp_details(ramp: ColorRamp) -> object:
    """What goes under the ramp's row. Returns a new ramp, an image's path, or None."""
    storage, slot = imgui.get_state_storage(), imgui.get_id("stop")
    stops = list(ramp.stops)
    chosen = min(storage.get_int(slot), len(stops) - 1)
    corner = imgui.get_cursor_screen_pos()
    width = imgui.get_content_region_avail().x - widgets.ICON_WIDTH - 2
    imgui.invisible_button("strip", ImVec2(width, _STRIP_HEIGHT + _HANDLE + 2))
    editable = len(stops) <= _MOST_HANDLES
    if editable:
        chosen = _point_at(ramp, stops, chosen, (imgui.get_mouse_pos().x - corner.x) / width, width)
        if not imgui.is_item_active():
            widgets.tip("Drag a stop, or click between stops to add one.")
    _draw(ramp, corner, width, chosen if editable else None)

    if editable:
        position, color = stops[chosen]
        with imgui_ctx.push_item_width(126):
            if (moved := widgets.number(position, (0, 1))) is not None:
                stops[chosen] = _between_neighbours(stops, chosen, moved), color
        imgui.same_line()
        with imgui_ctx.push_item_width(width - 132):
            if recolored := widgets.color(color):
                stops[chosen] = position, recolored
        imgui.same_line(0, 2)
        if widgets.icon(theme.REMOVE, "Remove this stop", len(stops) > 1):
            del stops[chosen]
    storage.set_int(slot, chosen)
    with imgui_ctx.push_item_width(width):
        if image := widgets.path(str(ramp.path or ""), "Or an image's path"):
            return {"image": image, "filter": ramp.filter}
    imgui.spacing()
    return None if tuple(stops) == ramp.stops else ColorRamp(stops, ramp.filter)


def _point_at(
    ramp: ColorRamp, stops: list[tuple[float, Color]], chosen: int, at: float, width: float
) -> int:
    """Picks, adds or moves a stop, and gives the index of the chosen one."""
    at = round(min(max(at, 0), 1), 3)
    if imgui.is_item_activated():
        chosen = min(range(len(stops)), key=lambda index: abs(stops[index][0] - at))
        if abs(stops[chosen][0] - at) * width > _HANDLE + 2 and len(stops) < _MOST_HANDLES:
            chosen = sum(position <= at for position, _ in stops)
            stops.insert(chosen, (at, widgets.in_whole_levels(_color_at(ramp, at))))
    elif imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
        stops[chosen] = _between_neighbours(stops, chosen, at), stops[chosen][1]
    return chosen


def _between_neighbours(stops: list[tuple[float, Color]], index: int, position: float) -> float:
    fences = [0.0, *(each for each, _ in stops), 1.0]
    return min(max(position, fences[index]), fences[index + 2])


def _color_at(ramp: ColorRamp, position: float) -> Color:
    return Color.linear(*ramp.table[0, round(position * (CELLS - 1))].tolist())


def _packed(color: Color) -> int:
    red, green, blue, _ = color.srgb
    return imgui.get_color_u32(ImVec4(red, green, blue, 1))


def _draw(ramp: ColorRamp, corner: ImVec2, width: float, chosen: int | None) -> None:
    draw = imgui.get_window_draw_list()
    edges = np.linspace(0, width, _SLICES + 1).round().tolist()
    for index in range(_SLICES):
        draw.add_rect_filled(
            corner + ImVec2(edges[index], 0),
            corner + ImVec2(edges[index + 1], _STRIP_HEIGHT),
            _packed(_color_at(ramp, (index + 0.5) / _SLICES)),
        )
    for index, (position, color) in enumerate(ramp.stops if chosen is not None else ()):
        x = min(max(position * width, _HANDLE + 1), width - _HANDLE)
        middle = corner + ImVec2(x, _STRIP_HEIGHT)
        rim = theme.ACCENT if index == chosen else theme.QUIET
        draw.add_circle_filled(middle, _HANDLE + 1, imgui.get_color_u32(rim))
        draw.add_circle_filled(middle, _HANDLE - 1, _packed(color))
