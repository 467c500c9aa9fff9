"""Frame time in Godot with a model's own materials, with the `anime` look, and with its outline.

Run it with `python -m benchmarks.godot_frames MODEL...`.
"""

import json
from pathlib import Path

import cyclopts
import numpy as np

import wgtoon as wt
from wgsl.support.cache import scratch_folder
from wgtoon.cli.info import print_table
from wgtoon.validation.glb import glb_of
from wgtoon.validation.godot_app import RENDERERS, require_godot
from wgtoon.validation.godot_parity import GodotProject, godot_can_load
from wgtoon.validation.parity import Actor, Case

_HEADING = ("Model", "Triangles", "Renderer", "Own", "Toon", "Outlined", "Preparing outlines")


def main(*models: Path) -> None:
    godot, rows = require_godot(), []
    for model in models:
        with scratch_folder() as folder:
            if not godot_can_load(path := model):
                (path := folder / "plain.glb").write_bytes(glb_of(wt.load(model).pose()))
            case = Case([Actor(path)], "anime", size=(1280, 720))
            project = GodotProject(folder, [case], shadows=True)
            (folder / "timed.gd").write_bytes(Path(__file__).with_suffix(".gd").read_bytes())
            for renderer, label in RENDERERS.items():
                project.draw(godot, renderer, "timed.gd")
                times = json.loads((folder / "times.json").read_text())
                microseconds = (*np.median(times["frame"], axis=1), times["restyle"][-1])
                figures = (f"{each / 1000:,.0f} ms" for each in microseconds)
                rows.append((model.name, f"{case.scene.triangle_count:,}", label, *figures))
    print(f"Godot {godot}, 1280x720, one sun with shadows, median frame times")
    print_table(_HEADING, rows)


if __name__ == "__main__":
    cyclopts.run(main)
