"""Small controls. Each returns the new value when the user changes it, and None otherwise."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from imgui_bundle import ImVec2, ImVec4, imgui, imgui_ctx

from wgsl.params.color import Color
from wgsl.params.values import Vector
from wgsl.support.errors import printable
from wgtoon.core.backdrops import color_bytes
from wgtoon.viewer.panel import theme

_LABEL_WIDTH = 146
_TIP_WIDTH = 300
ICON_WIDTH = 24


def title_of(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def tip(text: str, beside: bool = False) -> None:
    """A tooltip with no delay, because no frames are drawn while the pointer rests."""
    if text and imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_disabled):
        if beside:  # Where it hides no other row.
            left = imgui.get_item_rect_min() - ImVec2(20, 8)
            imgui.set_next_window_pos(left, imgui.Cond_.always, ImVec2(1, 0))
        with imgui_ctx.begin_tooltip():
            imgui.push_text_wrap_pos(_TIP_WIDTH)
            imgui.text(text)
            imgui.pop_text_wrap_pos()


def note(text: str, color: ImVec4 = theme.QUIET) -> None:
    with imgui_ctx.push_style_color(imgui.Col_.text, color):
        imgui.text_wrapped(printable(text, keep="\n"))


@contextmanager
def row(label: str, doc: str = "") -> Iterator[None]:
    """A label, then a control that leaves room for an icon after it."""
    with imgui_ctx.push_id(label):
        with imgui_ctx.begin_group():
            corner = imgui.get_cursor_screen_pos()
            imgui.push_clip_rect(corner, corner + ImVec2(_LABEL_WIDTH - 4, 40), True)
            # A long name is set smaller before it is cut off.
            fit = min(max((_LABEL_WIDTH - 8) / imgui.calc_text_size(label).x, 0.8), 1)
            imgui.align_text_to_frame_padding()
            imgui.push_font(None, int(theme.TEXT_SIZE * fit))
            imgui.text(label)
            imgui.pop_font()
            imgui.pop_clip_rect()
            imgui.same_line(_LABEL_WIDTH)
            with imgui_ctx.push_item_width(imgui.get_content_region_avail().x - ICON_WIDTH - 2):
                yield
        if not imgui.is_any_item_active():
            tip(f"{label}: {doc}" if doc else "", beside=True)


def icon(glyph: str, doc: str, enabled: bool = True) -> bool:
    imgui.begin_disabled(not enabled)
    with (
        imgui_ctx.push_style_color(imgui.Col_.button, theme.CLEAR),
        imgui_ctx.push_style_var(imgui.StyleVar_.frame_padding, ImVec2(0, 4)),
    ):
        clicked = imgui.button(glyph, ImVec2(ICON_WIDTH, 0))
    imgui.end_disabled()
    tip(doc)
    return clicked


def main_button(label: str, width: float) -> bool:
    with (
        imgui_ctx.push_style_color(imgui.Col_.button, theme.ACCENT),
        imgui_ctx.push_style_color(imgui.Col_.button_hovered, theme.ACCENT_HOVERED),
        imgui_ctx.push_style_color(imgui.Col_.text, theme.GROUND),
    ):
        return imgui.button(label, ImVec2(width, 0))


def tabs(current: str, titles: list[str]) -> str:
    """Tabs made of buttons, because imgui's own miss a tap that has no hover before it."""
    width, draw = imgui.get_content_region_avail().x / len(titles), imgui.get_window_draw_list()
    chosen = current
    for title in titles:
        is_current = title == current
        with (
            imgui_ctx.push_style_color(imgui.Col_.button, theme.CLEAR),
            imgui_ctx.push_style_color(imgui.Col_.text, theme.TEXT if is_current else theme.QUIET),
        ):
            if imgui.button(title, ImVec2(width, 30)):
                chosen = title
        end, line = imgui.get_item_rect_max(), theme.ACCENT if is_current else theme.RAISED
        draw.add_rect_filled(end - ImVec2(width, 2), end, imgui.get_color_u32(line))
        imgui.same_line(0, 0)
    imgui.new_line()
    imgui.spacing()
    return chosen


def share_of_line(count: int) -> float:
    spacing = imgui.get_style().item_spacing.x
    return (imgui.get_content_region_avail().x - spacing * (count - 1)) // count


def number(
    value: float, span: tuple[float, float] | None, whole: bool = False, unit: str = ""
) -> float | None:
    """A bar that fills. Ctrl-click types a value, which may lie beyond the span."""
    if span is None:
        speed = 0.1 if whole else max(abs(value), 0.1) / 100
        changed, new = imgui.drag_float(
            "##number", value, speed, format="%.0f" if whole else "%.4g"
        )
    else:
        low, high = span
        digits = 0 if whole else 1 if high - low > 50 else 2 if high - low > 2 else 3
        if 0 < high - low < 0.1:
            digits = 3 - math.floor(math.log10(high - low))
        _fill((value - low) / (high - low) if high > low else 0)
        with (
            imgui_ctx.push_style_color(imgui.Col_.frame_bg, theme.CLEAR),
            imgui_ctx.push_style_color(imgui.Col_.frame_bg_hovered, ImVec4(1, 1, 1, 0.07)),
            imgui_ctx.push_style_color(imgui.Col_.frame_bg_active, ImVec4(1, 1, 1, 0.1)),
        ):
            changed, new = imgui.slider_float("##number", value, low, high, f"%.{digits}f{unit}")
    return (round(new) if whole else _short(new)) if changed else None


def switch(value: bool) -> bool | None:
    changed, new = imgui.checkbox("##switch", value)
    return new if changed else None


def vector(value: Vector) -> list[float] | None:
    speed = max(*map(abs, value), 1) / 100
    with imgui_ctx.push_style_var(imgui.StyleVar_.item_inner_spacing, ImVec2(3, 0)):
        changed, new = imgui.drag_float3("##vector", list(value), speed, format="%.3g")
    return [_short(each) for each in new] if changed else None


def color(value: Color) -> Color | None:
    """Rounded to eight bits, so that it is saved as "#rrggbb"."""
    flags = imgui.ColorEditFlags_
    options = flags.display_hex | flags.alpha_bar | flags.no_options
    changed, new = imgui.color_edit4("##color", list(value.srgb), options)
    return in_whole_levels(Color([min(max(each, 0), 1) for each in new])) if changed else None


def choice(shown: str, choices: Iterable[str], titled: bool = True) -> str | None:
    picked, title = None, title_of if titled else str
    if begin_menu(title(shown)):
        picked = menu_items({each: title(each) for each in choices}, shown)
        imgui.end_combo()
    return picked


def begin_menu(shown: str) -> bool:
    """A combo box with a lighter arrow than imgui's. If it is open, end it with `end_combo`."""
    draw, corner = imgui.get_window_draw_list(), imgui.get_cursor_screen_pos()
    arrow = corner + ImVec2(imgui.calc_item_width() - 17, 4)
    flags = imgui.ComboFlags_.height_large | imgui.ComboFlags_.no_arrow_button
    is_open = imgui.begin_combo("##menu", printable(shown), flags)
    draw.add_text(arrow, imgui.get_color_u32(theme.QUIET), theme.MENU)
    return is_open


def menu_items(titles: dict[str, str], current: str | None) -> str | None:
    """Titles are drawn apart from the items, since imgui cuts a label short at "##"."""
    picked = None
    for key, title in titles.items():
        with imgui_ctx.push_id(printable(key)):
            left = imgui.get_cursor_pos_x()
            if imgui.selectable("##item", key == current)[0]:
                picked = key
            imgui.same_line(left)
            imgui.text(printable(title))
    return picked


def in_whole_levels(exact: Color) -> Color:
    """A look file can then spell it as #rrggbb."""
    return Color(f"#{color_bytes(exact).tobytes().hex()}")


def path(shown: str, hint: str) -> str | None:
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.elide_left
    entered, text = imgui.input_text_with_hint("##path", hint, shown, flags)
    return text.strip() if entered else None


def _fill(share: float) -> None:
    corner, draw = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    width, height = imgui.calc_item_width(), imgui.get_frame_height()
    draw.add_rect_filled(
        corner, corner + ImVec2(width, height), imgui.get_color_u32(theme.RAISED), 4
    )
    if (filled := width * min(share, 1)) >= 1:
        draw.add_rect_filled(
            corner, corner + ImVec2(filled, height), imgui.get_color_u32(theme.FILL), 4
        )


def _short(value: float) -> float:
    """Rounds away the noise of a 32-bit float."""
    return float(f"{value:.6g}")
