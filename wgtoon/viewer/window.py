"""The desktop window."""

import warnings
from typing import Any

# First, so that glfw loads the library that imgui-bundle has already loaded, and not a second.
from imgui_bundle import imgui  # isort: skip

import glfw
from rendercanvas.glfw import RenderCanvas, loop

from wgsl.support.errors import GpuError, WgtoonError
from wgtoon.renderer.gpu.adapters import Adapter
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.renderer.gpu.native import can_present
from wgtoon.viewer.panel.layout import SMALLEST_WINDOW
from wgtoon.viewer.state import ViewerState
from wgtoon.viewer.viewer import Viewer

_NO_DISPLAY = (
    "There is no display to open a window on. Run this on a desktop, "
    "or draw to a file with `wgtoon render MODEL -o out.png` (in Python, wt.render)."
)


def run_window(state: ViewerState, size: tuple[int, int]) -> Viewer:
    """Returns once the window has closed."""
    with warnings.catch_warnings(action="ignore", category=glfw.GLFWError):
        if not glfw.init() or glfw.get_platform() == glfw.PLATFORM_NULL:
            raise WgtoonError(_NO_DISPLAY)
    canvas = RenderCanvas(size=size, title="wgtoon", update_mode="ondemand", max_fps=60)
    try:
        _check_can_present(canvas, shared_gpu(state.backend).adapter)
        viewer = Viewer(state, canvas)
        # rendercanvas has no events for drops, the clipboard, or a close that can be refused.
        window = canvas._window

        def hold_open(_: object) -> None:
            glfw.set_window_should_close(window, False)
            viewer.ask_to_close()

        glfw.set_window_close_callback(window, hold_open)
        # glfw's type stub gives the C callback; its Python wrapper passes a list of paths.
        on_drop: Any = lambda _, paths: viewer.drop(*paths)  # noqa: E731
        glfw.set_drop_callback(window, on_drop)
        glfw.set_window_size_limits(window, *SMALLEST_WINDOW, glfw.DONT_CARE, glfw.DONT_CARE)
        platform = imgui.get_platform_io()
        platform.platform_set_clipboard_text_fn = lambda _, text: glfw.set_clipboard_string(
            window, text
        )
        platform.platform_get_clipboard_text_fn = lambda _: _clipboard(window)
        viewer.keep_polling(loop.call_later)
        loop.run()
    finally:
        canvas.close()
    return viewer


def _check_can_present(canvas: Any, adapter: Adapter) -> None:
    """wgpu aborts the process if a surface is given an adapter that cannot draw on it."""
    if not can_present(adapter.handle, canvas.get_wgpu_context()):
        raise GpuError(
            f"{adapter.name} cannot draw in a window with the {adapter.backend} back end. "
            "Choose another --backend (`wgtoon doctor` lists them), or use `wgtoon render`."
        )


def _clipboard(window: Any) -> str:
    with warnings.catch_warnings(action="ignore", category=glfw.GLFWError):  # It may hold no text.
        text = glfw.get_clipboard_string(window) or b""
    return text if isinstance(text, str) else text.decode(errors="replace")
