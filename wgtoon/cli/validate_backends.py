"""`wgtoon validate`, across this machine's back ends."""

import json as json_format
from pathlib import Path
from typing import TYPE_CHECKING

from wgsl.support.errors import WgtoonError
from wgtoon.cli.info import print_table

if TYPE_CHECKING:
    from wgtoon import Look


def validate_backends(
    look: "Look | None", json: bool, emit: Path | None, differences: Path | None, browser: bool
) -> None:
    from wgtoon.validation.suite import validate

    report = validate(look, emit=emit, differences=differences, browser=browser)
    if json:
        print(json_format.dumps(report.to_plain(), indent=1))
    else:
        print_table(("Check", "Where", "Result", "Count or reason"), report.summary())
    if not report.passed:
        raise WgtoonError(report.reasons() or "Nothing could be checked. Run `wgtoon doctor`.")
