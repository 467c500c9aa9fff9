"""One Bevy workspace serves every test here, since each crate takes seconds to compile."""

import os
import shutil
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from bevy_export.template import fill_text
from bevy_export.versions import DEFAULT_VERSION, as_version
from wgsl.support.cache import cache_folder
from wgtoon.exporters.bevy import BevyExporter, MinimalExporter
from wgtoon.exporters.bevy.looks import named_looks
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
TUNED = """
[material]
shadow_tint = [0.2, 0.3, 0.9]
light_direction = [1, 1, 1]
threshold_map = "map.png"
falloff_bands = 2

[outline]
width = 0.03
units = "screen"
color = { linear = [0.1, 0, 0.2] }

[recolor]
"#e68c3c" = "seagreen"
blue = "red"
tolerance = 1.5

[flatten]

[lines]
silhouette = true
color = "#00ff0080"

[overrides."F*".material]
model = "ramp"
tones = ["navy", "gold", "white"]

[overrides."Face*"]
material = { model = "ramp", tones = { image = "r.png", filter = "nearest" } }
outline = { color = "teal" }

[overrides.Eyes]
material = { model = "layered", diffuse_ramp = [[0.9, "white"], [0, "crimson"]] }
outline = false
"""
SHOW_MOTION = """#import bevy_pbr::mesh_view_bindings as bevy_view

@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let motion = textureLoad(bevy_view::motion_vector_prepass_texture, vec2i(place.xy), 0);
    return vec4f(4.0 * abs(motion.xy), 0.0, 1.0);
}
"""
WIKI_UNIFORMS = [
    ("base_color", "LinearRgba"),
    ("light_direction", "Vec3"),
    ("light_color", "LinearRgba"),
    ("camera_position", "Vec3"),
    ("ambient_color", "LinearRgba"),
    ("rim_amount", "f32"),
    ("rim_color", "LinearRgba"),
    ("rim_threshold", "f32"),
    ("band_count", "u32"),
]
GAME = Path(__file__).with_name("game")
ODD_NAME = '顔 "fn" \\ __CRATE__ {x}\n\u202e[1]'
# Lints the workspace's own crates as it builds them. `cargo clippy` would check Bevy over again.
CLIPPY = {"RUSTC_WORKSPACE_WRAPPER": "clippy-driver", "CLIPPY_ARGS": "-Dwarnings"}


@pytest.fixture(scope="session")
def bevy():
    """scripts/test-bevy sets this."""
    return as_version(os.environ.get("WGTOON_TEST_BEVY", DEFAULT_VERSION)).name


@pytest.fixture(scope="session")
def wiki_uniforms():
    return WIKI_UNIFORMS


@pytest.fixture(scope="session")
def clippy():
    return CLIPPY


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
    """A plain look, one that uses most other features of the export, and one with lines."""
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
    lined = wt.Look(wt.Toon(), lines=wt.Lines(width=2, color="navy", silhouette=True))
    return [wt.Look(wt.Toon(), wt.Outline(width=2)), mixed, lined]


@pytest.fixture(scope="session")
def tuned_file(tmp_path_factory):
    """A look file with every kind of value."""
    folder = tmp_path_factory.mktemp("tuned")
    rows, columns = np.mgrid[:16, :16]
    Image.fromarray((16 * columns * (rows % 2)).astype(np.uint8)).save(folder / "map.png")
    Image.fromarray(np.uint8([[[20, 0, 90], [200, 40, 0], [255, 255, 200]]])).save(folder / "r.png")
    (folder / "tuned.toml").write_text(TUNED, encoding="utf-8-sig")
    return folder / "tuned.toml"


@pytest.fixture(scope="session")
def app(looks, tuned_file, bevy):
    """`look_0` holds one look, as the first crates did, and `look_1` several."""
    several = [*looks[1:], *map(wt.Look.load, ("boss", "anime", tuned_file))]
    example = BevyExporter("look_1", bevy, named_looks(several)).files(None)["examples/demo.rs"]
    programs = parity_program(bevy) | {"game": game_program(looks[0], bevy), "demo": example}
    built = BevyApp([looks[0], several], programs, bevy)
    built.build(environment=CLIPPY)
    return built


@pytest.fixture(scope="session")
def play(app, looks, tuned_file, bevy, tmp_path_factory):
    """Plays some of the game's scenes. Gives each picture, and each figure it printed, by name."""

    def play(scenes, files=(), **environment):
        root, version = tmp_path_factory.mktemp("game"), as_version(bevy)
        wt.export_bevy(looks[0], root, bevy, minimal=True)
        shutil.copytree(tuned_file.parent, root / "assets/looks")
        shader = {f"motion.{version.shader_suffix}": version.in_dialect(SHOW_MOTION)}
        for name, text in (shader | dict(files)).items():
            (root / "assets" / name).write_text(text)
        output = app.run("game", root, scenes, environment={"BEVY_ASSET_ROOT": root} | environment)
        pictures = {x.stem: np.fromfile(x, "u1").reshape(64, 64, 4) for x in root.glob("*.rgba")}
        return dict(line.split() for line in output.splitlines()) | pictures

    return play


@pytest.fixture(scope="session")
def new_mesa():
    """The environment for a lavapipe that is newer than Debian 12's."""
    if not os.environ.get("WGTOON_ALL_ROUTES"):
        pytest.skip("needs scripts/test --all")
    folder = cache_folder() / "mesa"
    [driver] = (folder / "share/vulkan/icd.d").glob("lvp*.json")
    return {
        "LD_LIBRARY_PATH": folder / "lib",
        "VK_ICD_FILENAMES": driver,
        "MESA_SHADER_CACHE_DIR": folder / "shader-cache",
    }


@pytest.fixture(scope="session")
def game(play):
    return play("all", {"looks/saved.tmp": '[material]\nbase_color = "lime"\nthreshold = -2'})


@pytest.fixture
def validate(app, bevy, cli, monkeypatch):
    """`wgtoon validate --bevy`, with the workspace that is already built and holds its look."""
    monkeypatch.setattr("wgtoon.validation.bevy_parity.BevyApp", lambda *_: app)
    monkeypatch.setattr(app, "build", lambda **_: None)
    return lambda *arguments: cli("validate", "--bevy", bevy, *arguments)


def game_program(look, bevy):
    version, minimal = as_version(bevy), MinimalExporter(bevy).files(look)
    modules = {path.stem: path.read_text() for path in sorted(GAME.iterdir())}
    modules["toon_material"] = minimal["src/toon_material.rs"]
    text = modules.pop("main") + "".join(f"mod {x} {{\n{y}}}\n" for x, y in modules.items())
    hdr = "render::view::Hdr" if bevy == "0.18" else "camera::Hdr"
    bind_groups = "pbr" if bevy < "0.20" else "render::material_bind_groups"
    own = {"HDR": hdr, "BIND_GROUPS": bind_groups, "SUFFIX": version.shader_suffix}
    return fill_text(text, {**version.placeholders, **own})
