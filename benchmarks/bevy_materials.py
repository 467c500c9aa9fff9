"""Frame time in Bevy: 1,000 toon materials against 1,000 `StandardMaterial`s.

Run it with `python -m benchmarks.bevy_materials`.
"""

import json
import statistics
from pathlib import Path

import cyclopts

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION
from wgtoon.cli.info import print_table
from wgtoon.cli.options import parse_size
from wgtoon.validation.bevy_app import BevyApp

# In the order of bevy_materials.rs.
_KINDS = {
    "standard": "StandardMaterial",
    "toon": "ToonMaterial",
    "outlined": "ToonMaterial and Outline",
}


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
    adapter, seconds = result["adapter"], dict(zip(_KINDS, result["seconds"], strict=True))

    medians = {kind: statistics.median(times) for kind, times in seconds.items()}
    print(f"Bevy {app.version.name} on {adapter}, {size}")
    print_table(
        ("1,000 balls with", "Median frame", "Fastest frame", "Against standard"),
        (
            (
                label,
                f"{1000 * medians[kind]:.1f} ms",
                f"{1000 * min(seconds[kind]):.1f} ms",
                f"{medians[kind] / medians['standard']:.2f}",
            )
            for kind, label in _KINDS.items()
        ),
    )


if __name__ == "__main__":
    cyclopts.run(main)
