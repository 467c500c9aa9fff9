"""Frame time in Bevy: 1,000 toon materials against 1,000 `StandardMaterial`s.

Run it with `python -m benchmarks.bevy_materials`.
"""

import json
from pathlib import Path

import cyclopts
import numpy as np

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from wgtoon.cli.info import print_table
from wgtoon.cli.options import parse_size
from wgtoon.validation.bevy_app import BevyApp

# In the order of bevy_materials.rs.
_KINDS = ("StandardMaterial", "ToonMaterial", "ToonMaterial and Outline")


def main(*, bevy: str = DEFAULT_VERSION, size: str = "1280x720", frames: int = 30) -> None:
    """Build Bevy with optimisation, which takes minutes the first time, and time whole frames.

    Args:
        bevy: The version of Bevy.
        size: WIDTHxHEIGHT in pixels.
        frames: Timed frames of each kind.
    """
    source = Path(__file__).with_suffix(".rs").read_text(encoding="utf-8")
    app = BevyApp([wt.Look.load("toon")], {"materials": source}, bevy, release=True)
    app.build(show_progress=True)
    result = json.loads(app.run("materials", *map(str, (*parse_size(size), max(frames, 1)))))
    medians = np.median(result["seconds"], axis=1)

    print(f"Bevy {app.version.name} on {result['adapter']}, {size}, medians of {frames} frames")
    print_table(
        ("1,000 balls with", "Frame", "Against standard", "Processor time", "Against standard"),
        (
            (label, *_against(frame, medians[0, 0]), *_against(busy, medians[0, 1]))
            for label, (frame, busy) in zip(_KINDS, medians, strict=True)
        ),
    )


def _against(seconds: float, standard: float) -> tuple[str, str]:
    return f"{1000 * seconds:.1f} ms", f"{seconds / standard:.2f}"


if __name__ == "__main__":
    cyclopts.run(main)
