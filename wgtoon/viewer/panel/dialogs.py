"""The questions that the viewer asks: for a path, and about unsaved changes."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.support.errors import WgtoonError, WgtoonWarning
from wgsl.support.files import as_path
from wgtoon.exporters.bevy import export_bevy
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.viewport import Viewport

_WIDTH = 460


@dataclass
class _PathQuestion:
    title: str
    verb: str
    text: str
    action: Callable[[Path], str | None]
    """May return a message."""
    ending: str = ""
    """Set for a file that is written: it is added to a name that has none."""
    error: str = ""
    agreed_to_replace: Path | None = None


class Dialogs:
    def __init__(self, state: ViewerState, viewport: Viewport, fonts: theme.Fonts) -> None:
        self._state, self._viewport, self._fonts = state, viewport, fonts
        self._question: _PathQuestion | None = None

    @property
    def is_open(self) -> bool:
        return bool(self._question or self._state.pending_action)

    def open_file(self) -> None:
        self._question = _PathQuestion("Open a model or a look", "Open", "", self._state.open)

    def add_clip(self) -> None:
        title = "Add a clip: FILE, or FILE#Name"
        self._question = _PathQuestion(title, "Add", "", self._state.add_clip)

    def add_prop(self, bone: str) -> None:
        add = partial(self._state.acting.add_prop, bone)
        self._question = _PathQuestion(f"Put a model on {bone}", "Add", "", add)

    def save(self) -> None:
        state = self._state
        if state.file is None:
            return self.save_as()
        with state.reporting():
            self._save(state.file.path)

    def save_as(self) -> None:
        name = str(self._state.file.path) if self._state.file else "look.toml"
        self._question = _PathQuestion("Save the look", "Save", name, self._save, ".toml")

    def save_picture(self) -> None:
        def save(path: Path) -> str:
            self._viewport.save_picture(path)
            return f"Saved {path.name}."

        self._question = _PathQuestion("Save the picture", "Save", "picture.png", save, ".png")

    def export(self) -> None:
        def write(folder: Path) -> str:
            done = export_bevy(self._state.look, folder, root=self._state.root)
            return f"Wrote the crate {done.crate} for Bevy {done.bevy}."

        self._question = _PathQuestion("Export a Bevy crate to a folder", "Export", "toon", write)

    def show(self) -> None:
        if self._question:
            self._ask_for_path(self._question)
        elif self._state.pending_action:
            self._ask_to_save()

    def _save(self, path: Path) -> None:
        self._state.save(path)
        self._state.run_pending_action()

    def _ask_to_save(self) -> None:
        with self._modal("Save the look?"):
            widgets.note("It has changes that are not saved.")
            imgui.spacing()
            third = widgets.share_of_line(3)
            if widgets.main_button("Save", third) or imgui.is_key_pressed(imgui.Key.enter, False):
                self.save()
            imgui.same_line()
            if imgui.button("Discard", ImVec2(third, 0)):
                with self._state.reporting():
                    self._state.run_pending_action()
            imgui.same_line()
            if _cancelled(third):
                self._state.pending_action = None

    def _ask_for_path(self, question: _PathQuestion) -> None:
        with self._modal(question.title):
            if not imgui.is_any_item_active() and not imgui.is_mouse_clicked(0):
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-1)
            flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
            entered, question.text = imgui.input_text("##path", question.text, flags)
            if question.error:
                widgets.note(question.error, theme.ACCENT)
            else:
                widgets.note(f"Paths start from {Path.cwd()}")
            imgui.spacing()
            half = widgets.share_of_line(2)
            if (widgets.main_button(question.verb, half) or entered) and question.text.strip():
                self._answer(question)
            imgui.same_line()
            if _cancelled(half):
                self._question = self._state.pending_action = None

    def _answer(self, question: _PathQuestion) -> None:
        state = self._state
        try:
            path = as_path(question.text.strip()).absolute()
            if not path.suffix:
                path = path.parent / f"{path.name}{question.ending}"
            allowed = (question.agreed_to_replace, state.file and state.file.path)
            # Path.is_file would raise on a name that is too long.
            if question.ending and path not in allowed and os.path.isfile(path):  # noqa: PTH113
                question.agreed_to_replace = path
                question.error = f"{path.name} exists. {question.verb} again to replace it."
                return
            with warnings.catch_warnings(
                record=True, action="always", category=WgtoonWarning
            ) as notes:
                message = question.action(path) or state.message
        except WgtoonError as error:
            question.error = str(error)
        else:
            state.message = " ".join([message, *(str(each.message) for each in notes)])
            self._question = None

    @contextmanager
    def _modal(self, title: str) -> Iterator[None]:
        flags = imgui.WindowFlags_
        screen = imgui.get_io().display_size
        imgui.set_next_window_pos(screen * 0.5, imgui.Cond_.always, ImVec2(0.5, 0.5))
        imgui.set_next_window_size(ImVec2(_WIDTH, 0))
        imgui.set_next_window_focus()
        with (
            imgui_ctx.push_style_var(imgui.StyleVar_.window_rounding, 8),
            imgui_ctx.push_style_var(imgui.StyleVar_.window_border_size, 1),
            imgui_ctx.begin(title, None, flags.no_decoration | flags.no_move),
        ):
            with imgui_ctx.push_font(self._fonts.bold, theme.TEXT_SIZE + 2):
                imgui.text(title)
            imgui.spacing()
            yield


def _cancelled(width: float) -> bool:
    return imgui.button("Cancel", ImVec2(width, 0)) or imgui.is_key_pressed(imgui.Key.escape, False)
