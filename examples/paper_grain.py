"""A screen effect of your own: one class and one WGSL file.

wgtoon render --models examples/paper_grain.py --set paper_grain=true -o paper.png
"""

from pathlib import Path

import wgtoon as wt


class PaperGrain(wt.Effect):
    """Watercolour paper: pigment settles in its grain, and pools at the edge of each part."""

    shader = Path(__file__).with_suffix(".wgsl")

    strength: float = wt.param(default=0.35, range=(0, 1), doc="How much the grain shows.")
    size: float = wt.param(default=2.5, range=(1, 8), limits=(0.1, 1e3), doc="In pixels.")
    pooling: float = wt.param(default=0.5, range=(0, 1), doc="How dark the edges of parts dry.")
