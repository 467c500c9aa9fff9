"""Real Godot, which `scripts/test --all` installs, and a model that uses all of WGSL."""

import os
from pathlib import Path
from typing import Literal

import pytest

import wgtoon as wt
from wgtoon.validation.godot_app import require_godot
from wgtoon.validation.scenes import TILES


@pytest.fixture(scope="session")
def godot():
    """With the switch, a missing Godot fails."""
    if not os.environ.get("WGTOON_ALL_ROUTES"):
        pytest.skip("needs scripts/test --all")
    return require_godot()


@pytest.fixture(scope="session")
def every_construct():
    class 全構文(wt.Material):
        shader = Path(__file__).with_name("every_construct.wgsl")

        length: float = wt.param(default=2.0, range=(0, 4), doc="*/ uniform int evil; /* \\")
        sample: float = wt.param(default=0.3, doc="[url=x]A `tag`[/url]\n#include __CLASS__")
        shown: bool = wt.param(default=True)
        steps: int = wt.param(default=3, range=(1, 8))
        axis: wt.VectorLike = wt.param(default=(1, 0.5, 0.8))
        mode: Literal['hard", "x:1', "soft-light"] = wt.param(default="soft-light")
        tones: wt.RampLike = wt.param(default=["navy", "teal", "gold"])
        decal: wt.TextureLike = wt.param(default=TILES)
        paint_color: wt.ColorLike = wt.param(default="#336699")

    return 全構文
