"""Puts the picture and the panel on a canvas, and draws only when something has changed."""

import time
from collections.abc import Callable
from typing import Any

import wgpu
from wgpu.utils.imgui import ImguiRenderer

from wgtoon.looks.look import Look, LookLike, as_look
from wgtoon.scene.camera import Camera
from wgtoon.viewer.panel.layout import Panel, input_is_queued, picture_size
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.viewport import Viewport

_POLL_SECONDS = 0.2
# imgui lays out a popup in one frame and shows it in the next.
_FRAMES_AFTER_INPUT = 3
_INPUTS = ("pointer_down", "pointer_up", "pointer_move", "wheel", "key_down", "key_up", "char")


class Viewer:
    """What `wt.view` returns. Its `look` and `camera` outlast the window."""

    def __init__(self, state: ViewerState, canvas: Any) -> None:
        self.state, self.canvas = state, canvas
        self._viewport = Viewport(state)
        device, self._context = self._viewport.gpu.device, canvas.get_wgpu_context()
        texel_format = self._context.get_preferred_format(device.adapter).removesuffix("-srgb")
        self._imgui = ImguiRenderer(device, canvas, texel_format)
        self._imgui.set_gui(self._frame)
        self._panel = Panel(state, self._viewport, self.ask_to_close)
        self._frames_owed = _FRAMES_AFTER_INPUT
        self._last_frame = time.perf_counter()
        self._scene_version = state.scene.version
        self._title = ""
        self._closing = self._was_refused = False
        canvas.add_event_handler(self.wake, *_INPUTS, "resize", order=-100)
        canvas.request_draw(self._draw)

    @property
    def look(self) -> Look:
        """As tuned so far. Assigning one shows it, and can be undone."""
        return self.state.look

    @look.setter
    def look(self, look: LookLike) -> None:
        self.state.look = as_look(look)
        self.wake()

    @property
    def camera(self) -> Camera:
        return self.state.camera

    def wake(self, *_: object) -> None:
        self._frames_owed = _FRAMES_AFTER_INPUT
        self.canvas.request_draw()

    def drop(self, *paths: str) -> None:
        with self.state.reporting():
            for path in paths:
                self.state.open(path)
        self.wake()

    def ask_to_close(self) -> None:
        self.state.confirm_then(lambda: setattr(self, "_closing", True))
        self.wake()

    def poll(self) -> None:
        """Runs between frames, which is the only time that the window can safely close."""
        if self._closing:
            self.canvas.close()
        elif self.state.poll() or self._scene_version != self.state.scene.version:
            self._scene_version = self.state.scene.version
            self.wake()
        elif self._was_refused:
            self.canvas.request_draw()

    def keep_polling(self, call_later: Callable[..., object]) -> None:
        if not self.canvas.get_closed():
            call_later(_POLL_SECONDS, self.keep_polling, call_later)
            self.poll()

    def _draw(self) -> None:
        now, state = time.perf_counter(), self.state
        elapsed, self._last_frame = now - self._last_frame, now
        state.advance(elapsed)
        self._imgui.backend.io.delta_time = max(elapsed, 1e-6)
        self._frames_owed -= 1
        try:
            with self._viewport.gpu.exclusive():
                self._imgui.render()
        except wgpu.DrawCancelled:
            # macOS refuses frames while a window is covered or not yet on screen.
            self._was_refused = True
            if self._frames_owed > 0:
                self.canvas.request_draw()
            raise
        if self._was_refused:
            self._was_refused, self._frames_owed = False, _FRAMES_AFTER_INPUT
        if input_is_queued() or state.playing:
            self.wake()
        elif self._frames_owed > 0:
            self.canvas.request_draw()
        title = f"{state.model.name}{' *' * state.dirty} - wgtoon"
        if title != self._title:
            self._title = title
            self.canvas.set_title(title)

    def _frame(self) -> None:
        self._panel.show()
        ratio, problems = self._context.pixel_ratio, dict(self.state.problems)
        width, height = picture_size(self._context.logical_size)
        self._viewport.size = round(width * ratio), round(height * ratio)
        self._viewport.update()
        self._viewport.present(self._context.get_current_texture())
        if problems != self.state.problems:
            self.wake()

    def _repr_mimebundle_(self, **options: object) -> object:
        bundle = getattr(self.canvas, "_repr_mimebundle_", None)
        return bundle and bundle(**options)
