"""Drives the whole viewer, panel included, on a canvas that needs no display."""

import numpy as np
import pytest
from imgui_bundle import imgui
from PIL import Image
from rendercanvas.offscreen import RenderCanvas

from wgtoon.viewer.panel.layout import window_size
from wgtoon.viewer.viewer import Viewer
from wgtoon.viewer.viewport import BACKDROP

# From a row's label to the two ends of its control.
CONTROL = (147, 325)


class User:
    """Finds controls by the words on them, and sends the events that a window would."""

    def __init__(self, state, size, places, pixel_ratio=1):
        self.state, self._places = state, places
        self.size = tuple(round(each * pixel_ratio) for each in size)
        self.canvas = RenderCanvas(size=window_size(size), pixel_ratio=pixel_ratio)
        self.viewer = Viewer(state, self.canvas)
        self.wait()

    def wait(self, frames=3):
        self.viewer.poll()
        for _ in range(frames):
            if not self.canvas.get_closed():
                self.canvas._process_events()  # An offscreen canvas has no loop to do it.
                self._places.clear()
                self.screen = np.array(self.canvas.draw())

    @property
    def picture(self):
        return self.screen[: self.size[1], : self.size[0]]

    @property
    def words(self):
        return "\n".join(self._places)

    def at(self, label):
        left, middle = self._places[label]
        return left + 8, middle

    def control(self, label, share=0.5):
        left, middle = self._places[label]
        return round(left + CONTROL[0] + share * (CONTROL[1] - CONTROL[0])), middle

    def send(self, event_type, **fields):
        self.canvas.submit_event({"event_type": event_type, **fields})
        self.wait(1)

    def drag(self, start, *rest, button=1):
        self.send("pointer_move", x=start[0], y=start[1])
        self.send("pointer_down", button=button)
        for x, y in rest:
            self.send("pointer_move", x=x, y=y)
        self.send("pointer_up", button=button)
        self.wait(2)

    def click(self, label):
        self.drag(self.at(label))

    def choose(self, row, item):
        self.drag(self.control(row))
        self.click(item)

    def press(self, *keys):
        for key in keys:
            self.send("key_down", key=key)
        for key in reversed(keys):
            self.send("key_up", key=key)
        self.wait(2)

    def enter(self, text):
        self.send("char", data=str(text))
        self.press("Enter")


@pytest.fixture
def user_of(monkeypatch, caplog):
    places, users = {}, []

    def noting(function):
        def noted(label, *arguments, **keywords):
            result = function(label, *arguments, **keywords)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            places[label] = round(low.x), round((low.y + high.y) / 2)
            return result

        return noted

    for name in ("text", "text_wrapped", "button", "invisible_button", "color_button", "checkbox"):
        monkeypatch.setattr(imgui, name, noting(getattr(imgui, name)))

    def make(state, size=(200, 520), **options):
        users.append(User(state, size, places, **options))
        return users[-1]

    yield make
    for user in users:
        user.canvas.close()
    # rendercanvas logs what a frame raises, and carries on.
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]


@pytest.fixture
def on_backdrop():
    def lay(image):
        picture = Image.fromarray(image)
        return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, BACKDROP), picture))

    return lay
