"""What the pointer does on the picture, and what the keys do."""

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui

from wgtoon.viewer.panel.dialogs import Dialogs
from wgtoon.viewer.state import ViewerState

GUIDE = """Drag to orbit.
Right-drag or Shift-drag to pan.
Scroll to zoom, and press F to frame.
Ctrl-drag to move the sun.
Ctrl-click a slider to type any value.
Drop a model, a clip or a look file to open it."""


def pointer(state: ViewerState, size: tuple[int, int]) -> None:
    io, buttons = imgui.get_io(), imgui.ButtonFlags_
    any_button = (
        buttons.mouse_button_left | buttons.mouse_button_right | buttons.mouse_button_middle
    )
    imgui.invisible_button("picture", ImVec2(*size), any_button)
    if imgui.is_item_hovered() and io.mouse_wheel:
        state.orbit = state.orbit.zoomed(io.mouse_wheel)
    right, down = io.mouse_delta.x, io.mouse_delta.y
    # The last move and the release may share a frame; the move before the press is no drag.
    held = imgui.is_item_active() or imgui.is_item_deactivated()
    if not held or imgui.is_item_activated() or not (right or down):
        return
    if io.key_shift or not (imgui.is_mouse_down(0) or imgui.is_mouse_released(0)):
        state.orbit = state.orbit.panned(state.camera, right, down, size)
    elif io.key_ctrl:
        state.drag_sun(right, down)
    else:
        state.orbit = state.orbit.turned(right, down)


def keys(state: ViewerState, dialogs: Dialogs, close: Callable[[], None]) -> None:
    def frame() -> None:
        state.orbit = state.orbit.framed()

    key, ctrl, shift = imgui.Key, imgui.Key.mod_ctrl, imgui.Key.mod_shift
    actions: dict[int, Callable[[], None]] = {
        key.f: frame,
        ctrl | key.z: state.undo,
        ctrl | shift | key.z: state.redo,
        ctrl | key.y: state.redo,
        ctrl | key.o: dialogs.open_file,
        ctrl | key.s: dialogs.save,
        ctrl | shift | key.s: dialogs.save_as,
        ctrl | key.p: dialogs.save_picture,
        ctrl | key.e: dialogs.export,
        ctrl | key.q: close,
    }
    for chord, action in actions.items():
        if imgui.is_key_chord_pressed(chord):
            action()
    # wgpu's imgui back end passes the space bar on only as a character.
    if ord(" ") in list(imgui.get_io().input_queue_characters) and state.clip is not None:
        state.playing = not state.playing
