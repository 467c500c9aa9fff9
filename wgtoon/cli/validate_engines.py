"""`wgtoon validate --bevy` and `--godot`."""

import json as json_format
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from cyclopts import Parameter

import wgtoon as wt
from bevy_export.versions import as_version
from wgsl.support.cache import scratch_folder
from wgsl.support.notices import notify
from wgsl.support.outputs import check_output_paths
from wgtoon.cli.options import CameraOptions, LookChoice, Root, parse_size

if TYPE_CHECKING:
    from wgtoon.validation.parity import Case


@Parameter(name="*", group="With --bevy or --godot")
@dataclass(kw_only=True)
class EngineOptions:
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
    root: Root = None


class Request(NamedTuple):
    model: Path | None
    look: LookChoice
    options: EngineOptions
    camera: CameraOptions
    json: bool

    @property
    def see(self) -> str:
        picture = self.options.output
        return f"See {picture}." if picture else "Add -o difference.png to see where."


def validate_bevy(request: Request, bevy: str) -> None:
    from wgtoon.looks.look import as_look
    from wgtoon.validation.bevy_app import BevyError
    from wgtoon.validation.bevy_gaps import lasting_gaps, why_bevy_cannot_load
    from wgtoon.validation.bevy_parity import compare_with_bevy
    from wgtoon.validation.comparison import ANY_RASTERISER

    version = as_version(bevy).name
    with _case(request, lambda _: True, takes_own_look=True) as case:
        print(f"Building with Bevy {version}. The first time takes minutes.", file=sys.stderr)
        [result] = compare_with_bevy([case], version, show_progress=sys.stderr.isatty())
    if request.options.output:
        wt.save(result.picture(), request.options.output)
    if request.json:
        shares = {f"within_{levels}": result.share_within(levels) for levels in (1, 2)}
        report = {"version": version, **shares, "copy": result.is_copy, "passed": result.agrees}
        print(json_format.dumps({"bevy": report}))
    else:
        print("Shares of the model's own pixels:")
        for each in filter(None, (result.of_files, result)):
            figures = ", ".join(f"{each.share_within(n):.3%} within {n}/255" for n in (1, 2))
            print(f"Bevy {version}, {'its copy' if each.is_copy else 'the file'}: {figures}")
    if result.is_copy and request.model:
        failure = "draws the file differently" if result.of_files else "cannot load the file"
        cause = why_bevy_cannot_load(request.model) or f"Bevy {failure}"
        notify(f"{cause}. Give the game the copy that `wgtoon export bevy MODEL` writes.")
    if not result.agrees:
        gaps = " ".join(lasting_gaps(case.scene, as_look(case.look), bool(request.options.clip)))
        causes = f"What can differ in this model: {gaps} " * bool(gaps)
        raise BevyError(f"It takes {ANY_RASTERISER}. {causes}{request.see}")


def validate_godot(request: Request) -> None:
    from wgtoon.validation.godot_app import GodotError, require_godot
    from wgtoon.validation.godot_parity import PLAIN, compare_with_godot, godot_can_load

    godot = require_godot()
    with _case(request, godot_can_load) as case:
        report, picture = compare_with_godot(godot, case)
    if request.options.output:
        wt.save(picture, request.options.output)
    if request.json:
        plain = [each for each in report.checks if each.name == PLAIN]
        summary = {
            "version": str(godot),
            "within_1": min(
                (each.within_1 for each in plain if each.within_1 is not None), default=0
            ),
            "within_2": min(
                (each.within_2 for each in plain if each.within_2 is not None), default=0
            ),
            "passed": report.passed,
        }
        print(json_format.dumps({"godot": summary, **report.to_plain()}, indent=1))
    else:
        print("Shares of the model's own pixels:")
        for each in report.checks:
            shares = ((each.within_1, 1), (each.within_2, 2))
            figures = [f"{share:.3%} within {n}/255" for share, n in shares if share is not None]
            outlines = "without" if each.name == PLAIN else "with"
            print(f"{each.where}, {outlines} outlines: {', '.join(figures) or each.detail}")
    if not report.passed:
        raise GodotError(f"{report.reasons()} {request.see}".strip())


@contextmanager
def _case(
    request: Request, engine_can_load: Callable[[Path], bool], takes_own_look: bool = False
) -> Iterator["Case"]:
    """An engine needs a file, so the demo scene, or a model that it cannot read, is written out."""
    from wgtoon.core.images import as_image_path
    from wgtoon.output.inputs import inputs_of
    from wgtoon.scene.own_look import fitted_to, own_look
    from wgtoon.validation.glb import glb_of
    from wgtoon.validation.parity import Actor, Case

    model, options = request.model, request.options
    look, size, hide = request.look.for_scene(None), parse_size(options.size), options.hide or ()
    actor = model and Actor(
        model, clip=options.clip, time=options.time, hide=hide, root=options.root
    )
    scene = actor.model if actor else wt.demo_scene()
    if takes_own_look:
        look = fitted_to(scene, request.look.for_scene(scene)) or own_look(scene)
    if options.output:
        inputs = inputs_of(scene, look) | request.look.inputs
        check_output_paths([as_image_path(options.output)], inputs)
    with scratch_folder() as folder:
        if not (actor and model and engine_can_load(model)):
            if model:
                notify(f"The engine cannot read {model}, so both draw a plain, still copy of it.")
            else:
                scene.hide(*hide)
            path = folder / f"{model.stem if model else 'demo'}.glb"
            path.write_bytes(glb_of(scene.pose(options.clip, options.time)))
            actor = Actor(path)
        view = wt.Camera.fit(Case([actor]).scene, **request.camera.build())
        yield Case([actor], look, view, size=size)
