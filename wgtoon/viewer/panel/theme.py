"""Colours, fonts, icons and spacing."""

import sys
from importlib.resources import files
from typing import NamedTuple

from imgui_bundle import ImVec2, ImVec4, imgui

TEXT_SIZE = 16.0


def _rgb(code: int, alpha: float = 1.0) -> ImVec4:
    return ImVec4((code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, alpha)


TEXT, QUIET = _rgb(0xE9E7F0), _rgb(0x9A97AB)
GROUND, RAISED, HOVERED = _rgb(0x1E1C27), _rgb(0x2E2B3C), _rgb(0x3D394F)
ACCENT, ACCENT_HOVERED, FILL = _rgb(0xF59E6B), _rgb(0xFFB588), _rgb(0x5B4F8A)
ALARM, CLEAR = _rgb(0x571B27), _rgb(0, 0)

# Font Awesome 4.
UNDO, REDO, RESET, PLAY, PAUSE = "\uf112", "\uf064", "\uf0e2", "\uf04b", "\uf04c"
REMOVE, ADD, OPEN, HELP, MENU = "\uf00d", "\uf067", "\uf07c", "\uf059", "\uf107"

_COLORS = {
    "text check_mark": TEXT,
    "text_disabled": QUIET,
    "window_bg": GROUND,
    "popup_bg": _rgb(0x262332),
    "frame_bg button header separator": RAISED,
    "frame_bg_hovered frame_bg_active button_hovered header_hovered": HOVERED,
    "border scrollbar_grab": HOVERED,
    "button_active header_active text_selected_bg checkbox_selected_bg": FILL,
    "scrollbar_grab_hovered scrollbar_grab_active": FILL,
    "nav_cursor": ACCENT,
    "scrollbar_bg slider_grab slider_grab_active": CLEAR,
}


class Fonts(NamedTuple):
    bold: imgui.ImFont
    code: imgui.ImFont


def with_command_key(text: str) -> str:
    """On macOS, imgui takes the Command key wherever other systems use Control."""
    return text.replace("Ctrl", "Cmd") if imgui.get_io().config_mac_osx_behaviors else text


def apply_theme() -> Fonts:
    style, io = imgui.get_style(), imgui.get_io()
    for names, color in _COLORS.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), color)
    style.window_padding, style.frame_padding = ImVec2(14, 12), ImVec2(8, 4)
    style.item_spacing, style.item_inner_spacing = ImVec2(6, 5), ImVec2(6, 4)
    style.frame_rounding = style.popup_rounding = 4
    style.window_border_size, style.scrollbar_size, style.grab_min_size = 0, 10, 1
    style.separator_text_border_size, style.separator_text_padding = 1, ImVec2(0, 4)
    style.disabled_alpha = 0.4
    io.config_mac_osx_behaviors = sys.platform == "darwin"
    io.config_input_text_cursor_blink = False  # It would need frames while nothing happens.

    def add(name: str, size: float = TEXT_SIZE, merge: bool = False) -> imgui.ImFont:
        config = imgui.ImFontConfig()
        config.merge_mode = merge
        path = files("imgui_bundle") / "assets/fonts" / name
        return io.fonts.add_font_from_file_ttf(str(path), size, config)

    add("Roboto/Roboto-Regular.ttf")
    add("fontawesome-webfont.ttf", TEXT_SIZE - 2, merge=True)
    return Fonts(add("Roboto/Roboto-Bold.ttf"), add("Inconsolata-Medium.ttf"))
