"""The example effect, defined only for as long as a test needs it."""

import runpy
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from wgsl.params.effects import EFFECTS

PAPER_GRAIN = Path(__file__).parents[2] / "examples/paper_grain.py"


@contextmanager
def paper_grain():
    with mock.patch.dict(EFFECTS):
        yield runpy.run_path(str(PAPER_GRAIN))["PaperGrain"]
