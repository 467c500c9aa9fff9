"""Runs inside a contender's own process."""

import importlib
import sys
import time
from collections import deque

import numpy as np
from PIL import Image

from benchmarks.contenders import Prepared
from benchmarks.results import Settings
from benchmarks.scenes import Mode, NotRunError, Stage

# Far apart, so that a frame delivered late or a node left unmoved shows in the picture.
_WARM_UP = (0, 7)
_prepared: Prepared


def prepare(contender: str, case: str, stage: Stage, mode: Mode, settings: Settings) -> str:
    """Builds the scene, warms up and saves a picture. Gives the adapter's name."""
    global _prepared
    picture = settings.picture(case, contender)
    if contender == "baseline":
        assert "wgtoon" not in sys.modules
        sys.path.insert(0, str(settings.baseline))
        contender = "wgtoon"
    try:
        module = importlib.import_module(f"benchmarks.contenders.with_{contender}")
        prepared: Prepared = module.prepare(stage, mode, settings.backend)
    except ModuleNotFoundError as error:
        if contender == "wgtoon":
            raise
        raise NotRunError(f"the module {error.name} is not installed") from None
    _prepared = prepared
    first, last = prepared.frames(_WARM_UP)
    Image.fromarray(last).save(picture, compress_level=1)
    if np.array_equal(first, last):
        raise RuntimeError("two frames are the same: nothing moved, or they share memory")
    return prepared.adapter


def milliseconds_per_frame(count: int) -> float:
    """From the first request to the last array, so a pipeline pays for filling and draining."""
    start = time.perf_counter()
    deque(_prepared.frames(range(count)), maxlen=1)
    return 1000 * (time.perf_counter() - start) / count
