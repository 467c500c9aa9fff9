"""Frame time in Bevy: a look against `StandardMaterial`, and its ink against bevy_mod_outline's.

Run it with `python -m benchmarks.bevy_materials [MODEL --clip NAME]`.
"""

import json
from pathlib import Path

import cyclopts
import numpy as np

import wgtoon as wt
from wgtoon.cli.info import print_table
from wgtoon.cli.options import parse_size
from wgtoon.validation.bevy_app import BevyApp

# In the order of bevy_materials.rs. The peer outlines `StandardMaterial`s.
_KINDS = (
    "StandardMaterial",
    "toon, no outline",
    "toon",
    "bevy_mod_outline, extruded",
    "bevy_mod_outline, flooded",
)
# The peer has one release for each version of Bevy.
_BEVY, _PEER = "0.18", 'bevy_mod_outline = "0.12"\n'


def main(
    model: Path | None = None,
    *,
    clip: str | None = None,
    size: str = "1280x720",
    frames: int = 30,
    msaa: bool = False,
) -> None:
    """Build Bevy with optimisation, which takes minutes the first time, and time whole frames.

    Args:
        model: A glTF file, of which 20 stand in rows. By default, 1,000 balls in as many materials.
        clip: The animation that they play.
        size: WIDTHxHEIGHT in pixels.
        frames: Timed frames of each kind.
        msaa: Draws with four samples to a pixel.
    """
    source = Path(__file__).with_suffix(".rs").read_text(encoding="utf-8")
    looks = [wt.Look.load("toon")]
    app = BevyApp(looks, {"materials": source}, _BEVY, release=True, dependencies=_PEER)
    app.build(show_progress=True)
    job: dict[str, object] = {"size": parse_size(size), "frames": max(frames, 1), "msaa": msaa}
    if model:
        center, radius = wt.load(model).pose().sphere
        job["model"] = {"path": str(model.resolve()), "clip": clip}
        job |= {"center": list(map(float, center)), "radius": float(radius)}
    result = json.loads(app.run("materials", json.dumps(job)))
    medians = np.median(result["seconds"], axis=1)

    print(f"Bevy {_BEVY} on {result['adapter']}, {size}, medians of {frames} frames")
    crowd = f"20 of {model.name} with" if model else "1,000 balls with"
    print_table(
        (crowd, "Frame", "Against standard", "Processor time", "Against standard"),
        (
            (label, *_against(frame, medians[0, 0]), *_against(busy, medians[0, 1]))
            for label, (frame, busy) in zip(_KINDS, medians, strict=True)
        ),
    )


def _against(seconds: float, standard: float) -> tuple[str, str]:
    return f"{1000 * seconds:.1f} ms", f"{seconds / standard:.2f}"


if __name__ == "__main__":
    cyclopts.run(main)
