"""`wgtoon validate`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bevy_export.versions import DEFAULT_VERSION
from wgsl.support.errors import InvalidValueError
from wgtoon.cli.options import CameraOptions, LookOptions
from wgtoon.cli.validate_backends import validate_backends
from wgtoon.cli.validate_bevy import BevyOptions, validate_bevy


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
    look: LookOptions | None = None,
    options: BevyOptions | None = None,
    camera: CameraOptions | None = None,
) -> None:
    """Check that a look draws the same on every back end, or in Bevy.

    Without a look, it checks every built-in model and preset.

    Args:
        model: For --bevy: a glTF or GLB file. Without one, the demo scene.
        json: Print the result as JSON.
        emit: A folder for the SPIR-V, MSL, HLSL and GLSL.
        differences: A folder for a picture of each mismatch. By default, a temporary one.
        bevy: Build the exported crate and compare with real Bevy. May name a version: 0.18 or 0.19.
    """
    look = look or LookOptions()
    chosen = look.build()
    if look.models and chosen is None:
        raise InvalidValueError("--models needs a --look that uses one of them.")
    if bevy is None:
        if model or camera not in (None, CameraOptions()) or options not in (None, BevyOptions()):
            raise InvalidValueError("A model and the options for drawing it need --bevy.")
        validate_backends(chosen, json, emit, differences)
        return
    if emit or differences:
        raise InvalidValueError(
            "--emit and --differences do not go with --bevy. Use -o for a picture."
        )
    # In `validate --bevy 0.19 hero.glb` and `validate --bevy hero.glb`, the last word is the model.
    if bevy and model is None and not bevy[-1].replace(".", "").isdigit():
        model, bevy = Path(bevy[-1]), bevy[:-1]
    if bevy[1:]:
        raise InvalidValueError(f"--bevy takes one version, not {' '.join(bevy)}.")
    validate_bevy(
        model,
        bevy[0] if bevy else DEFAULT_VERSION,
        chosen,
        options or BevyOptions(),
        camera or CameraOptions(),
        json,
    )
