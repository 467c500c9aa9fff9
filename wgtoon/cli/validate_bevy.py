"""`wgtoon validate --bevy`."""

import json as json_format
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import wgtoon as wt
from bevy_export.versions import as_version
from wgtoon.cli.options import CameraOptions, parse_size

if TYPE_CHECKING:
    from wgtoon import Look
    from wgtoon.validation.bevy_parity import Case


@Parameter(name="*", group="With --bevy")
@dataclass(kw_only=True)
class BevyOptions:
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None
    """An image of the two frames and their difference, side by side."""
    size: str = "512x512"
    """WIDTHxHEIGHT in pixels."""
    clip: str | None = None
    """The animation to pose the model with."""
    time: float = 0.0
    """Seconds into that animation."""
    hide: list[str] | None = None
    """Leaves out the nodes whose names match a glob. Repeatable."""


def validate_bevy(
    model: Path | None,
    bevy: str,
    look: "Look | None",
    options: BevyOptions,
    camera: CameraOptions,
    json: bool,
) -> None:
    from wgtoon.core.images import as_image_path
    from wgtoon.validation.bevy_demo import write_demo
    from wgtoon.validation.bevy_parity import Actor, Case

    version = as_version(bevy).name
    picture = options.output and as_image_path(options.output)
    with tempfile.TemporaryDirectory(prefix="wgtoon-") as folder:
        if model is None:
            write_demo(model := Path(folder, "demo.glb"))
        actors = [Actor(model, clip=options.clip, time=options.time, hide=options.hide or ())]
        view = wt.Camera.fit(Case(actors).scene, **camera.build())
        case = Case(actors, look, view, size=parse_size(options.size))
        _compare_with_bevy(case, version, picture, json)


def _compare_with_bevy(case: "Case", version: str, picture: Path | None, as_json: bool) -> None:
    from wgtoon.validation.bevy_app import BevyError
    from wgtoon.validation.bevy_parity import LEAST_SHARE, compare_with_bevy

    print(f"Building with Bevy {version}. The first time takes minutes.", file=sys.stderr)
    [result] = compare_with_bevy([case], version, show_progress=sys.stderr.isatty())
    if picture:
        wt.save(result.picture(), picture)
    one, two = result.share_within(1), result.share_within(2)
    if as_json:
        report = {"version": version, "within_1": one, "within_2": two, "passed": result.agrees}
        print(json_format.dumps({"bevy": report}))
    else:
        print(f"Bevy {version}: {one:.3%} of pixels within 1/255, {two:.3%} within 2/255.")
    if not result.agrees:
        where = f"See {picture}." if picture else "Add -o difference.png to see where."
        raise BevyError(f"Fewer than {LEAST_SHARE:.1%} of pixels are within 2/255. {where}")
