"""Draws docs/images/engines.png: one frame from Python, and the same from Bevy and from Godot.

Run it with `python -m benchmarks.engines_picture ../shared/corpus/characters/Knight.glb`.
"""

from pathlib import Path

import cyclopts
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import wgtoon as wt
from wgsl.support.cache import scratch_folder
from wgtoon.validation.bevy_parity import compare_with_bevy
from wgtoon.validation.godot_app import require_godot
from wgtoon.validation.godot_parity import GodotProject
from wgtoon.validation.parity import Actor, Case

_OUTPUT = Path(__file__).parents[1] / "docs/images/engines.png"
_SPARE_GEAR = ("2H_*", "*_Offhand", "Rectangle_Shield", "Round_Shield", "Spike_Shield")
_WIDTH, _HEIGHT, _CAPTION = 480, 600, 64
_PAPER, _INK = "#eee9df", "#1c1226"


def main(knight: Path, /, *, output: Path = _OUTPUT) -> None:
    actor = Actor(knight, clip="1H_Melee_Attack_Chop", time=0.45, hide=_SPARE_GEAR)
    camera = wt.Camera.fit(Case([actor]).scene, yaw=20, pitch=5)
    case = Case([actor], "anime", camera, size=(_WIDTH, _HEIGHT), antialias=True, background=_PAPER)
    godot = require_godot()
    [both] = compare_with_bevy([case], "0.18", show_progress=True)
    with scratch_folder() as folder:
        [in_godot] = GodotProject(folder, [case]).draw(godot, "forward_plus")
    godots_name = "Godot {}.{}".format(*godot.version)
    frames = {"Python": both.python, "Bevy 0.18": both.bevy, godots_name: in_godot}

    picture = Image.new("RGB", (len(frames) * _WIDTH, _HEIGHT + _CAPTION), _PAPER)
    picture.paste(Image.fromarray(np.hstack(list(frames.values()))))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(32)
    for column, caption in enumerate(frames):
        pen.text(((column + 0.5) * _WIDTH, _HEIGHT + _CAPTION / 3), caption, _INK, font, "mm")
    picture.save(output, optimize=True)


if __name__ == "__main__":
    cyclopts.run(main)
