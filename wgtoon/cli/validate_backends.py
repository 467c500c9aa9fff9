"""`wgtoon validate`, across this machine's back ends."""

import json as json_format
import runpy
from collections.abc import Sequence
from pathlib import Path

from wgsl.errors import InvalidValueError, MissingFileError, WgtoonError
from wgtoon.cli.info import print_table
from wgtoon.cli.options import LookOptions


def validate_backends(
    *,
    json: bool = False,
    emit: Path | None = None,
    differences: Path | None = None,
    models: Sequence[Path] = (),
    look: LookOptions | None = None,
) -> None:
    """Check that shaders translate for every back end, and draw the same on those present.

    Without a look, it checks every built-in model and preset.

    Args:
        json: Print every check as JSON.
        emit: A folder for the SPIR-V, MSL, HLSL and GLSL.
        differences: A folder for a picture of each mismatch. By default, a temporary one.
        models: A Python file to run first, which defines the look's own models. Repeatable.
    """
    from wgtoon.validation.suite import validate

    for path in models:
        _run_models(path)
    chosen = look.build() if look and (look.look or look.settings) else None
    if models and chosen is None:
        raise InvalidValueError("--models needs a --look that uses one of them.")
    report = validate(chosen, emit=emit, differences=differences)
    if json:
        print(json_format.dumps(report.to_plain(), indent=1))
    else:
        print_table(("Check", "Where", "Result", "Count or reason"), report.summary())
    if not report.passed:
        raise WgtoonError(report.reasons() or "Nothing could be checked. Run `wgtoon doctor`.")


def _run_models(path: Path) -> None:
    if not path.is_file():
        raise MissingFileError(f"{path} is not a file. Check the path.")
    try:
        runpy.run_path(str(path.absolute()))
    except Exception as error:
        raise InvalidValueError(f"{path} failed: {type(error).__name__}: {error}") from None
