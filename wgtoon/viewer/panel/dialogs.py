"""The questions that the viewer asks: for a path, and about unsaved changes."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import ImVec2, imgui, imgui_ctx

from wgsl.errors import WgtoonError, WgtoonWarning
from wgsl.files import as_path
from wgtoon.export import export_bevy
from wgtoon.viewer.easel import Easel
from wgtoon.viewer.panel import theme, widgets
from wgtoon.viewer.studio import Studio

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
    def __init__(self, studio: Studio, easel: Easel, fonts: theme.Fonts) -> None:
        self._studio, self._easel, self._fonts = studio, easel, fonts
        self._question: _PathQuestion | None = None

    @property
    def is_open(self) -> bool:
        return bool(self._question or self._studio.held)

    def open_file(self) -> None:
        self._question = _PathQuestion("Open a model or a look", "Open", "", self._studio.open)

    def save(self) -> None:
        studio = self._studio
        if studio.file is None:
            return self.save_as()
        with studio.reporting():
            self._save(studio.file.path)

    def save_as(self) -> None:
        name = str(self._studio.file.path) if self._studio.file else "look.toml"
        self._question = _PathQuestion("Save the look", "Save", name, self._save, ".toml")

    def save_picture(self) -> None:
        def save(path: Path) -> str:
            self._easel.save_picture(path)
            return f"Saved {path.name}."

        self._question = _PathQuestion("Save the picture", "Save", "picture.png", save, ".png")

    def export(self) -> None:
        def write(folder: Path) -> str:
            done = export_bevy(self._studio.look, folder)
            return f"Wrote the crate {done.crate} for Bevy {done.bevy}."

        self._question = _PathQuestion("Export a Bevy crate to a folder", "Export", "toon", write)

    def show(self) -> None:
        if self._question:
            self._ask_for_path(self._question)
        elif self._studio.held:
            self._ask_to_save()

    def _save(self, path: Path) -> None:
        self._studio.save(path)
        self._studio.release()

    def _ask_to_save(self) -> None:
        with self._modal("Save the look?"):
            widgets.note("It has changes that are not saved.")
            imgui.spacing()
            third = widgets.share_of_line(3)
            if widgets.main_button("Save", third) or imgui.is_key_pressed(imgui.Key.enter, False):
                self.save()
            imgui.same_line()
            if imgui.button("Discard", ImVec2(third, 0)):
                with self._studio.reporting():
                    self._studio.release()
            imgui.same_line()
            if _cancelled(third):
                self._studio.held = None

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
                self._question = self._studio.held = None

    def _answer(self, question: _PathQuestion) -> None:
        studio = self._studio
        try:
            path = as_path(question.text.strip()).absolute()
            if not path.suffix:
                path = path.parent / f"{path.name}{question.ending}"
            allowed = (question.agreed_to_replace, studio.file and studio.file.path)
            if question.ending and path not in allowed and os.path.isfile(path):  # noqa: PTH113  (Path's raises on a name that is too long)
                question.agreed_to_replace = path
                question.error = f"{path.name} exists. {question.verb} again to replace it."
                return
            with warnings.catch_warnings(
                record=True, action="always", category=WgtoonWarning
            ) as notes:
                message = question.action(path) or studio.message
        except WgtoonError as error:
            question.error = str(error)
        else:
            studio.message = " ".join([message, *(str(each.message) for each in notes)])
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
