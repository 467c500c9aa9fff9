"""One Bevy workspace serves every test here, since each crate takes seconds to compile."""

import os
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

import wgtoon as wt
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgtoon.exporters.bevy import BevyExporter
from wgtoon.validation.bevy_app import BevyApp
from wgtoon.validation.bevy_parity import parity_program

STRIPED = """
fn shade(surface: Surface) -> vec3f {
    const_assert !HAS_TRAP;
    let tone = tones_at(facing(surface, light_at(surface, 0u).direction), 0.0);
    let decal = decal_at(surface.uv).rgb * f32(material.shown);
    return surface.albedo * select(tone, tone * decal, material.source == SOURCE_DECAL);
}
"""
ODD_NAME = '顔 "fn" \\ __CRATE__ {x}\n\u202e[1]'
# Lints the workspace's own crates as it builds them. `cargo clippy` would check Bevy over again.
CLIPPY = {"RUSTC_WORKSPACE_WRAPPER": "clippy-driver", "CLIPPY_ARGS": "-Dwarnings"}


@pytest.fixture(scope="session")
def bevy():
    """scripts/test-bevy sets this."""
    return as_version(os.environ.get("WGTOON_TEST_BEVY", DEFAULT_VERSION)).name


@pytest.fixture(scope="session")
def odd_name():
    return ODD_NAME


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("shader") / "striped.wgsl"
    path.write_text(STRIPED)

    class 縞模様(wt.Material):
        """A "user's" model */ 日本語
        - over __CRATE__ two lines

            fn not_a_doctest() {
        """

        shader = path

        tones: wt.RampLike = wt.param(default=["navy", "teal", "white"], filter="nearest")
        shown: bool = wt.param(default=True, doc="1. Ends\rthe line?\npub evil: u8,")
        decal: wt.TextureLike = wt.param(default=None, absent=(0, 1, 0, 1))
        trap: wt.TextureLike = wt.param(default=None, doc="Breaks the shader when it is given.")
        source: Literal["ramp", "decal"] = wt.param(default="ramp")
        blend: Literal["soft-light", "2 tone", "顔"] = wt.param(default="soft-light")
        near_pi: float = wt.param(default=3.14159)

    return 縞模様


@pytest.fixture(scope="session")
def looks(own_model):
    """The `toon` preset, and a look that uses every other feature of the export."""
    rows, columns = np.mgrid[:32, :32]
    decal = np.dstack([8 * rows, 8 * columns, 255 * (rows // 8 % 2)]).astype(np.uint8)
    ink = wt.Outline(3, "#1c1226", surface_mix=0.4, darken=0.9, crease_width=0.6)
    wide = wt.Outline(0.05, "maroon", "world", crease_width=0.5, crease_angle=30)
    varied = wt.Outline(0.02, "orange", "screen", multiply=1, width_map=decal)
    # Bevy does not measure thickness, so Layered is given a map of it.
    layered = wt.Layered(thickness_map=decal)
    others = [wt.DualTone(), wt.MultiTone(), wt.Ramp(), layered, wt.MToon(), wt.Hatch()]
    mixed = wt.Look(
        wt.TwoBand(shadow_tint="#b5a1d1"),
        ink,
        {
            **{each.model: each for each in others},
            "Solid": wt.Layered(subsurface_depth=1),
            "Varied": wt.Look(wt.TwoBand(), varied),
            "Ramp*": own_model(),
            "Deca?": own_model(decal=decal, source="decal", tones=wt.ColorRamp(["grey", "white"])),
            "Absent": own_model(source="decal"),
            "Trap": own_model(trap=decal),
            "**[GH]host": wt.Look(wt.TwoBand(base_color=(1, 0.5, 0.5, 0.5))),
            ODD_NAME: wt.Look(wt.TwoBand(shadow_tint="red", threshold=0.5), wide),
        },
        bloom=wt.Bloom(strength=0.5, radius=0.08, threshold=0.3),
    )
    return [wt.Look(wt.Toon(), wt.Outline(width=2)), mixed]


@pytest.fixture(scope="session")
def app(looks, bevy):
    version = as_version(bevy)
    game = Path(__file__).with_name("game.rs").read_text()
    game = game.replace("__SHADOWS__", version.placeholders["SHADOWS"])
    game = game.replace("__HDR__", "render::view::Hdr" if bevy == "0.18" else "camera::Hdr")
    example = BevyExporter("look_1", bevy).files(looks[1])["examples/demo.rs"]
    built = BevyApp(looks, parity_program(bevy) | {"game": game, "demo": example}, bevy)
    built.build(environment=CLIPPY)
    return built
