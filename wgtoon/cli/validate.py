"""`wgtoon validate`."""

import json as json_format
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.errors import InvalidValueError
from wgtoon.cli.options import CameraOptions, LookOptions, parse_size

if TYPE_CHECKING:
    from wgtoon.validation.bevy_parity import Case


def validate(
    model: Path | None = None,
    /,
    *,
    bevy: Annotated[
        list[str] | None, Parameter(consume_multiple=(0, 1), negative=(), show_default=False)
    ] = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    size: str = "512x512",
    clip: str | None = None,
    time: float = 0.0,
    hide: Annotated[list[str] | None, Parameter(negative=())] = None,
    json: bool = False,
    look: LookOptions | None = None,
    camera: CameraOptions | None = None,
) -> None:
    """Check that a look draws the same pixels elsewhere.

    Args:
        model: A glTF or GLB file. Without one, the demo scene.
        bevy: Build the exported crate and compare with real Bevy. May name a version: 0.18 or 0.19.
        output: An image of the two frames and their difference, side by side.
        size: WIDTHxHEIGHT in pixels.
        clip: The animation to pose the model with.
        time: Seconds into that animation.
        hide: Leaves out the nodes whose names match a glob. Repeatable.
        json: Print the result as JSON.
    """
    from wgtoon.images import as_image_path
    from wgtoon.validation.bevy_demo import write_demo
    from wgtoon.validation.bevy_parity import Actor, Case

    if bevy is None:
        raise InvalidValueError("Say what to compare with: --bevy.")
    # In `validate --bevy hero.glb`, the word after the flag is the model.
    if bevy and model is None and not bevy[0].replace(".", "").isdigit():
        model, bevy = Path(bevy[0]), []
    version = as_version(bevy[0] if bevy else DEFAULT_VERSION).name
    picture = output and as_image_path(output)

    with tempfile.TemporaryDirectory(prefix="wgtoon-") as folder:
        if model is None:
            write_demo(model := Path(folder, "demo.glb"))
        actors = [Actor(model, clip=clip, time=time, hide=hide or ())]
        view = wt.Camera.fit(Case(actors).scene, **(camera or CameraOptions()).build())
        case = Case(actors, (look or LookOptions()).build(), view, size=parse_size(size))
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
