"""Draws docs/images/bevy-knight.png: one frame from Python, and the same one from Bevy.

Run it with `python -m benchmarks.bevy_picture ../shared/corpus/characters/Knight.glb`.
"""

from pathlib import Path

import cyclopts
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import wgtoon as wt
from wgtoon.validation.bevy_parity import Actor, Case, compare_with_bevy

_OUTPUT = Path(__file__).parents[1] / "docs/images/bevy-knight.png"
_SPARE_GEAR = ("2H_*", "*_Offhand", "Rectangle_Shield", "Round_Shield", "Spike_Shield")
_SIDE, _CAPTION = 600, 64
_PAPER, _INK = "#eee9df", "#1c1226"


def main(knight: Path, /, *, output: Path = _OUTPUT) -> None:
    actor = Actor(knight, clip="1H_Melee_Attack_Chop", time=0.45, hide=_SPARE_GEAR)
    camera = wt.Camera.fit(Case([actor]).scene, yaw=20, pitch=5)
    case = Case([actor], "anime", camera, size=(_SIDE, _SIDE), antialias=True, background=_PAPER)
    [both] = compare_with_bevy([case], "0.18", show_progress=True)

    picture = Image.new("RGB", (2 * _SIDE, _SIDE + _CAPTION), _PAPER)
    picture.paste(Image.fromarray(np.hstack([both.python, both.bevy])))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(32)
    for column, caption in enumerate(("Python", "Bevy 0.18")):
        pen.text(((column + 0.5) * _SIDE, _SIDE + _CAPTION / 3), caption, _INK, font, "mm")
    picture.save(output, optimize=True)
    print(f"{both.share_within(2):.2%} of pixels are within 2/255.")


if __name__ == "__main__":
    cyclopts.run(main)
