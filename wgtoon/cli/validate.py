"""`wgtoon validate`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bevy_export.versions import DEFAULT_VERSION
from wgsl.support.errors import InvalidValueError
from wgtoon.cli.options import CameraOptions, LookOptions
from wgtoon.cli.validate_backends import validate_backends
from wgtoon.cli.validate_engines import EngineOptions, Request, validate_bevy, validate_godot


def validate(
    model: Path | None = None,
    /,
    *,
    json: bool = False,
    emit: Path | None = None,
    differences: Path | None = None,
    bevy: Annotated[
        list[str] | None, Parameter(consume_multiple=(0, 2), show_default=False)
    ] = None,
    godot: bool = False,
    browser: bool = False,
    look: LookOptions | None = None,
    options: EngineOptions | None = None,
    camera: CameraOptions | None = None,
) -> None:
    """Check that a look draws the same on every back end, or in Bevy or Godot.

    Without a look, it checks every built-in model and preset.

    Args:
        model: For --bevy or --godot: the model to draw. Without one, the demo scene.
        json: Print the result as JSON.
        emit: A folder for the SPIR-V, MSL, HLSL and GLSL.
        differences: A folder for a picture of each mismatch. By default, a temporary one.
        browser: Also draw on Chromium's WebGPU, and run the GLSL export on its WebGL2.
        bevy: Build the exported crate and compare with real Bevy. May name its version, as in 0.20.
        godot: Load the exported addon and compare with real Godot, on Forward+ and Compatibility.
    """
    look, options, camera = (
        look or LookOptions(),
        options or EngineOptions(),
        camera or CameraOptions(),
    )
    choice = look.choose()
    if look.models and choice.for_scene(None) is None:
        raise InvalidValueError("--models needs a --look that uses one of them.")
    if bevy is None and not godot:
        if model or camera != CameraOptions() or options != EngineOptions():
            raise InvalidValueError(
                "A model and the options for drawing it need --bevy or --godot."
            )
        validate_backends(choice.for_scene(None), json, emit, differences, browser)
        return
    if emit or differences or browser:
        raise InvalidValueError(
            "--browser, --emit and --differences do not go with --bevy or --godot. "
            "Use -o for a picture."
        )
    if bevy is None:
        validate_godot(Request(model, choice, options, camera, json))
        return
    if godot:
        raise InvalidValueError("Give --bevy or --godot, not both.")
    # In `validate --bevy 0.19 hero.glb` and `validate --bevy hero.glb`, the last word is the model.
    if bevy and model is None and not bevy[-1].replace(".", "").isdigit():
        model, bevy = Path(bevy[-1]), bevy[:-1]
    if bevy[1:]:
        raise InvalidValueError(f"--bevy takes one version, not {' '.join(bevy)}.")
    validate_bevy(
        Request(model, choice, options, camera, json), bevy[0] if bevy else DEFAULT_VERSION
    )
