"""The exported GLSL, drawn in a real OpenGL ES 3.0 context and compared with our picture."""

import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

import wgtoon as wt
from support import shapes
from support.pixels import assert_alike, share_within, to_linear
from wgtoon.exporters.glsl import export_glsl
from wgtoon.scene.mesh import Piece
from wgtoon.scene.paint import Paint
from wgtoon.validation.cases import built_in_materials
from wgtoon.validation.scenes import TILES

SIZE, EYE, FOV = (320, 240), (0, 0, 6), 30
SECONDS = 0.7
SUNS = [wt.Sun((-0.5, 0.7, 0.5), shadows=False), wt.Sun((1, 0, 0.3), "#6080ff", 0.4, shadows=False)]
BALL = shapes.sphere(rings=24)
PLACE = shapes.rotation(25, "z") @ shapes.rotation(140, "y") @ shapes.scaling(1.5, 1.1, 1)
COLORS = np.hstack([to_linear(0.75 + 0.25 * BALL["normals"]), np.ones((len(BALL["normals"]), 1))])
EVERY_KIND = """
fn shade(surface: Surface) -> vec3f {
    let tone = tones_at(facing(surface, direction_of(material.axis)), 0.0) * f32(material.steps);
    let shown = material.shown != 0u && material.source == SOURCE_DECAL;
    return material.gain * tone * select(vec3f(1.0), decal_at(surface.uv).rgb, shown);
}
"""
NAMES = [material.model for material in built_in_materials()] + ["every_kind", "scrolling"]


def clip_from_world():
    """The textbook OpenGL projection, from 1 to 20 units."""
    focal = 1 / np.tan(np.radians(FOV / 2))
    projection = np.diag([focal * SIZE[1] / SIZE[0], focal, -21 / 19, 0])
    projection[2, 3], projection[3, 2] = -40 / 19, -1
    return projection @ shapes.translation(z=-EYE[2])


def ours(material, antialias=False):
    arrays = {name: BALL[name] for name in ("positions", "normals")}
    arrays |= {"uvs": np.tile(BALL["uvs"], 2), "colors": COLORS}
    scene = wt.Scene(SUNS)
    scene.add(wt.Mesh.join("", [Piece(BALL["faces"], arrays, Paint(texture=TILES))]), PLACE)
    camera = wt.Camera.perspective(EYE, (0, 0, 0), FOV)
    return wt.render(scene, material, camera, size=SIZE, antialias=antialias, time=SECONDS)


def job(folder):
    values = {
        "clip_from_world": clip_from_world().T,
        "eye": (*EYE, 1),
        "sun_directions": [(*sun.direction, 0) for sun in SUNS],
        "sun_colors": [(*sun.radiance, 0) for sun in SUNS],
        "sun_count": len(SUNS),
        "viewport_height": SIZE[1],
        "seconds": SECONDS,
        "world_from_mesh": PLACE.T,
        "textured": 1,
        "colored": 1,
    }
    attributes = {f"a_{name}": BALL[f"{name}s"] for name in ("position", "normal", "uv")}
    return {
        "folder": folder,
        "size": SIZE,
        "faces": BALL["faces"],
        "attributes": attributes | {"a_color": COLORS},
        "values": values,
        "base_texture": np.ascontiguousarray(TILES.picture.pixels),
    }


@pytest.fixture(scope="module")
def materials(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "every_kind.wgsl"
    path.write_text(EVERY_KIND)

    class EveryKind(wt.Material):
        shader = path

        gain: float = wt.param(default=0.3)
        axis: wt.VectorLike = wt.param(default=(1, 2, 2))
        steps: int = wt.param(default=3)
        shown: bool = wt.param(default=True)
        source: Literal["ramp", "decal"] = wt.param(default="decal")
        tones: wt.RampLike = wt.param(default=["navy", "teal", "gold"], filter="nearest")
        decal: wt.TextureLike = wt.param(default=TILES, srgb=False)

    listed = [each.replace(base_color="#ffe0d0") for each in built_in_materials()]
    scrolling = wt.MToon(uv_scroll_x_speed=0.3, uv_rotation_speed=0.5)
    return dict(zip(NAMES, [*listed, EveryKind(), scrolling], strict=True))


@pytest.fixture(scope="module")
def in_gles(materials, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("OpenGL ES comes from Mesa")
    folder = tmp_path_factory.mktemp("glsl")
    for name, material in materials.items():
        export_glsl(material, folder / name, antialias=False)
    export_glsl(materials["toon"], folder / "smooth")
    (folder / "jobs").write_bytes(
        pickle.dumps({each: job(folder / each) for each in (*NAMES, "smooth")})
    )
    worker = Path(__file__).with_name("gles_worker.py")
    subprocess.run([sys.executable, worker, folder / "jobs", folder / "results"], check=True)
    version, drawn = pickle.loads((folder / "results").read_bytes())
    # Only Mesa can be held to 3.0. Any other still compiles the shaders as version 300 es.
    assert version.startswith("OpenGL ES 3.0 " if "Mesa" in version else "OpenGL ES 3.")

    def result(name):
        assert not isinstance(drawn[name], str), drawn[name]
        return *drawn[name], json.loads((folder / name / "layout.json").read_text())

    return result


@pytest.mark.parametrize("name", NAMES)
def test_it_draws_our_picture(in_gles, materials, name):
    assert_alike(in_gles(name)[0], ours(materials[name]), 2, 0.995)


@pytest.mark.parametrize("name", NAMES)
def test_the_layout_is_the_drivers(in_gles, name):
    _, offsets, layout = in_gles(name)
    assert offsets == {
        (block, member): details["offset"]
        for block, described in layout["blocks"].items()
        for member, details in described["members"].items()
    }


def test_band_edges_are_smoothed_by_default(in_gles, materials):
    smooth, hard, expected = in_gles("smooth")[0], in_gles("toon")[0], ours(materials["toon"], True)
    edges = (np.abs(smooth.astype(int) - hard).max(axis=-1) > 4) & (expected[..., 3] == 255)
    assert edges.sum() > 100
    assert share_within(smooth[edges], expected[edges], 4) > 0.8


def test_the_command_says_what_it_left_out_and_spares_edits(cli, cli_error, tmp_path):
    assert "outline" in cli("export", "glsl", "--look", "toon", "-o", tmp_path).err
    for name in "toon.vert", "toon.frag":
        assert (tmp_path / name).read_text().startswith("#version 300 es\n")
    (tmp_path / "toon.frag").write_text("edited")
    assert "--force" in cli_error("export", "glsl", "-o", tmp_path)
    assert (tmp_path / "toon.frag").read_text() == "edited"


def test_without_naga_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("WGTOON_NAGA", "none")
    with pytest.raises(wt.WgtoonError, match="cargo install"):
        export_glsl(wt.Toon(), tmp_path / "out")
    assert not (tmp_path / "out").exists()
