"""Where everything goes: the picture, the bar below it and the panel beside it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.params.parameters import Parameters
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.panel.acting_tab import acting_tab
from wgtoon.viewer.panel.controls import GUIDE, keys, pointer
from wgtoon.viewer.panel.dialogs import Dialogs
from wgtoon.viewer.panel.look_tabs import effects_tab, look_pickers, material_tab
from wgtoon.viewer.panel.scene_tabs import camera_tab, lights_tab
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.viewport import Viewport
from wgtoon.viewer.views import view_names

_PANEL_WIDTH, _BAR_HEIGHT = 380, 44
_REST_POSE = "Rest pose"
SMALLEST_WINDOW = (_PANEL_WIDTH + 64, 300)


def window_size(picture: tuple[int, int]) -> tuple[int, int]:
    return picture[0] + _PANEL_WIDTH, picture[1] + _BAR_HEIGHT


def picture_size(window: tuple[float, float]) -> tuple[int, int]:
    return max(int(window[0]) - _PANEL_WIDTH, 1), max(int(window[1]) - _BAR_HEIGHT, 1)


def input_is_queued() -> bool:
    """imgui spreads quick clicks and keys over several frames."""
    return len(imgui.get_current_context().input_events_queue) > 0


class Panel:
    def __init__(self, state: ViewerState, viewport: Viewport, close: Callable[[], None]) -> None:
        self._state, self._viewport, self._close = state, viewport, close
        self._fonts = theme.apply_theme()
        self._dialogs = Dialogs(state, viewport, self._fonts)
        self._switched_off: dict[str, Parameters] = {}
        self._tab = "Material"

    def show(self) -> None:
        screen, state = imgui.get_io().display_size, self._state
        width, height = picture_size((screen.x, screen.y))
        was_asking = self._dialogs.is_open
        area = partial(_area, disabled=was_asking)
        with area("picture", (0, 0), (width, height), (0, 0), imgui.WindowFlags_.no_background):
            pointer(state, (width, height))
        with area("bar", (0, height), (width, screen.y - height), (12, 10)):
            self._bar()
        with area("panel", (width, 0), (screen.x - width, screen.y), (14, 12)):
            self._heading()
            look_pickers(state)
            imgui.spacing()
            self._tabs()
            self._footer()
        self._problems(width, height)
        if was_asking:
            self._dialogs.show()
        elif not imgui.get_io().want_text_input:
            keys(state, self._dialogs, self._close)
        if not imgui.is_any_item_active():
            state.history.commit()

    def _heading(self) -> None:
        state = self._state
        imgui.align_text_to_frame_padding()
        room = imgui.get_content_region_avail().x - 5 * (widgets.ICON_WIDTH + 2)
        name = state.file.path.name if state.file else "Untitled look"
        with imgui_ctx.begin_child("name", ImVec2(room, imgui.get_frame_height())):
            with imgui_ctx.push_font(self._fonts.bold, theme.TEXT_SIZE + 3):
                imgui.text(name)
            if state.dirty:
                imgui.same_line()
                imgui.set_cursor_pos_y(2)
                imgui.text_colored(theme.ACCENT, "not saved")

        def reset() -> None:
            state.look = state.origin

        for glyph, doc, enabled, action in (
            (theme.OPEN, "Open a model or a look (Ctrl+O)", True, self._dialogs.open_file),
            (theme.UNDO, "Undo (Ctrl+Z)", state.history.can_undo, state.undo),
            (theme.REDO, "Redo (Ctrl+Shift+Z)", state.history.can_redo, state.redo),
            (theme.RESET, "Reset the whole look", state.look != state.origin, reset),
            (theme.HELP, GUIDE, True, lambda: None),
        ):
            imgui.same_line(0, 2)
            if widgets.icon(glyph, theme.with_command_key(doc), enabled):
                action()
        imgui.spacing()

    def _tabs(self) -> None:
        state = self._state
        tabs: dict[str, Callable[[], None]] = {
            "Material": lambda: material_tab(state),
            "Effects": lambda: effects_tab(state, self._switched_off),
            "Acting": lambda: acting_tab(state, self._dialogs),
            "Lights": lambda: lights_tab(state),
            "Camera": lambda: camera_tab(state, self._viewport.size, self._fonts),
        }
        width = imgui.get_content_region_avail().x
        message = imgui.calc_text_size(state.message, wrap_width=width).y
        footer = imgui.get_frame_height_with_spacing() + message + 12
        self._tab = widgets.tabs(self._tab, list(tabs))
        # The scroll bar lies in the margin, so rows keep their width.
        imgui.set_next_window_content_size(ImVec2(width, 0))
        with imgui_ctx.begin_child(self._tab, ImVec2(width + 12, -footer)):
            tabs[self._tab]()

    def _footer(self) -> None:
        dialogs = self._dialogs
        imgui.separator()
        widgets.note(self._state.message)
        if widgets.main_button("Save look", 88):
            dialogs.save()
        widgets.tip(theme.with_command_key("Write the look file, keeping its comments (Ctrl+S)"))
        for label, doc, action in (
            ("Save as", "Write the look to another file (Ctrl+Shift+S)", dialogs.save_as),
            ("Picture", "Save the picture as an image (Ctrl+P)", dialogs.save_picture),
            ("Export to Bevy", "Write the look as a Rust crate (Ctrl+E)", dialogs.export),
        ):
            imgui.same_line()
            if imgui.button(label, ImVec2(-1 if action == dialogs.export else 0, 0)):
                action()
            widgets.tip(theme.with_command_key(doc))

    def _bar(self) -> None:
        state, viewport = self._state, self._viewport
        timing_starts = imgui.get_window_width() - 72
        with imgui_ctx.push_id("view"), imgui_ctx.push_item_width(120):
            state.view = widgets.choice(state.view, view_names(state.look)) or state.view
            widgets.tip("See one lighting term, or the geometry. The look is not changed.")
        if clips := state.scene.clips:
            imgui.same_line(0, 14)
            with imgui_ctx.push_id("clip"), imgui_ctx.push_item_width(170):
                if picked := widgets.choice(state.clip or _REST_POSE, [_REST_POSE, *clips], False):
                    state.play(picked if picked in clips else None)
        if state.clip is not None:
            imgui.same_line()
            if widgets.icon(theme.PAUSE if state.playing else theme.PLAY, "Play or pause (Space)"):
                state.playing = not state.playing
            imgui.same_line()
            imgui.set_next_item_width(max(timing_starts - imgui.get_cursor_pos_x() - 12, 40))
            if (time := widgets.number(state.time, (0, clips[state.clip]), unit=" s")) is not None:
                state.time, state.playing = max(time, 0), False
        imgui.same_line()
        imgui.set_cursor_pos_x(max(imgui.get_cursor_pos_x(), timing_starts))
        imgui.text_disabled(f"{1000 * viewport.seconds:.1f} ms")
        adapter = viewport.gpu.adapter
        widgets.tip(
            f"The last picture: {viewport.size[0]} x {viewport.size[1]} pixels, "
            f"{state.scene.triangle_count:,} triangles, on {adapter.name} ({adapter.backend})."
        )

    def _problems(self, width: int, height: int) -> None:
        problems = self._state.problems
        if not problems:
            return
        imgui.set_next_window_pos(ImVec2(12, 12))
        imgui.set_next_window_size_constraints(
            ImVec2(width - 24, 0), ImVec2(width - 24, height / 2)
        )
        flags = imgui.WindowFlags_
        still = flags.no_title_bar | flags.no_move | flags.no_focus_on_appearing
        with (
            imgui_ctx.push_style_color(imgui.Col_.window_bg, theme.ALARM),
            imgui_ctx.push_style_var(imgui.StyleVar_.window_rounding, 6),
            imgui_ctx.begin("problems", None, still | flags.always_auto_resize),
        ):
            with imgui_ctx.push_font(self._fonts.code, theme.TEXT_SIZE):
                imgui.text_wrapped("\n\n".join(problems.values()))
            if "action" in problems and imgui.button("Dismiss"):
                del problems["action"]


@contextmanager
def _area(
    name: str,
    corner: tuple[float, float],
    size: tuple[float, float],
    padding: tuple[float, float],
    more_flags: int = 0,
    *,
    disabled: bool,
) -> Iterator[None]:
    flags = imgui.WindowFlags_
    fixed = flags.no_decoration | flags.no_move | flags.no_bring_to_front_on_focus
    imgui.set_next_window_pos(ImVec2(*corner))
    imgui.set_next_window_size(ImVec2(*size))
    imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(*padding))
    with imgui_ctx.begin(name, None, fixed | flags.no_scroll_with_mouse | more_flags):
        imgui.pop_style_var()
        imgui.begin_disabled(disabled)
        yield
        imgui.end_disabled()
