"""The example notebook, in a real kernel."""

import base64
import io
import re
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/notebook.ipynb"

# A drag, as a browser would send it. With no browser, only a snapshot makes the canvas draw.
DRAG = """
import asyncio

async def draw_frames(count):
    for _ in range(count):
        viewer.canvas.snapshot()
        while viewer.canvas._rfb_pending_snapshot_display:
            await asyncio.sleep(0.01)

await draw_frames(2)
first_yaw = viewer.state.orbit.yaw
for event in [
    dict(event_type="pointer_move", x=200, y=100),
    dict(event_type="pointer_down", button=1),
    dict(event_type="pointer_move", x=100, y=100),
    dict(event_type="pointer_up", button=1),
]:
    viewer.canvas.submit_event(event)
await draw_frames(4)
assert viewer.state.orbit.yaw == first_yaw + 40
"""


def decoded(text):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB"))


def test_the_example_shows_pictures_and_a_canvas_that_responds(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(DRAG))
    NotebookClient(notebook, timeout=90, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [each for cell in notebook.cells for each in cell.get("outputs", [])]
    results = [each.data for each in outputs if each.output_type == "execute_result"]
    scene, look = [decoded(each["image/png"]) for each in results if "image/png" in each][:2]
    assert scene.std() > 20
    assert (scene != look).any()
    assert any("application/vnd.jupyter.widget-view+json" in each for each in results)
    frame = decoded(re.search(r"base64,([^']+)", outputs[-1].data["text/html"])[1])
    assert frame[:500, :500].std(axis=(0, 1)).min() > 20
    assert (tmp_path / "tuned.toml").is_file()
