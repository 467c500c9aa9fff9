"""The copy of a model that the exporter writes, for what Bevy's own loader gets wrong."""

import json
import re

import numpy as np
import pytest

import wgtoon as wt
from support import figures, shapes
from support.gltf import Gltf
from support.stages import deforming, row
from wgtoon.exporters.bevy.model import model_copy
from wgtoon.validation.bevy_gaps import lasting_gaps, why_bevy_cannot_load
from wgtoon.validation.bevy_parity import Comparison, draw_in_bevy
from wgtoon.validation.parity import Actor, Case, draw_in_python

SIZE = (240, 240)
MISREAD = ["normal scale", "mixed winding", "far away"]
# In levels. Bevy sorts blended layers as RGB9E5, which rounds a dark channel beside a bright one
# by up to 1/512, or 6.4 levels.
CORPUS = {"PhoenixBird.glb": 7, "Icosahedron.glb": 2, "EgyptianCat.glb": 2}


def bumpy():
    gltf, columns = Gltf(), np.tile(np.arange(64), (64, 1))
    texels = np.dstack([128 + 40 * np.sin(columns / 3), 128 + 0 * columns, 240 + 0 * columns])
    material = gltf.material(normalTexture=gltf.texture(texels) | {"scale": 4})
    return row(gltf, [gltf.mesh(**shapes.quad(0.8), material=material)])


def inside_out_in_places():
    gltf, ball = Gltf(), shapes.without(shapes.sphere(0.8, rings=12), "uvs")
    ball["faces"] = np.array(ball["faces"])
    ball["faces"][::5] = ball["faces"][::5, ::-1]
    return row(gltf, [gltf.mesh(**ball, material=gltf.material((1, 0.5, 0.2, 1)))])


def decal():
    """Tilted, so that the depths of its two squares round differently."""
    gltf, tilt = Gltf(), (shapes.rotation(30, "y") @ shapes.rotation(17, "x")).T.ravel().tolist()
    for half, color in ((0.9, (1, 0, 0, 1)), (0.5, (0, 0, 1, 1))):
        gltf.node(mesh=gltf.mesh(**shapes.quad(half), material=gltf.material(color)), matrix=tilt)
    return gltf


def far_away():
    gltf = Gltf()
    mesh = gltf.mesh(**shapes.sphere(0.8, rings=12), material=gltf.material((1, 0.5, 0.2, 1)))
    gltf.node(mesh=mesh, translation=[4e5, 300, 5e6])
    return gltf


def crossing_panes():
    """Of two sizes, since the smaller one colours the line where they meet."""
    gltf = Gltf()
    for turn, half, color in ((30, 0.8, (1, 0, 0, 0.6)), (-30, 0.5, (0, 0, 1, 0.6))):
        glass = gltf.material(color, alphaMode="BLEND", doubleSided=True)
        matrix = shapes.rotation(turn, "y").T.ravel().tolist()
        gltf.node(mesh=gltf.mesh(**shapes.quad(half), material=glass), matrix=matrix)
    return gltf


def compare(app, cases, copies):
    theirs = draw_in_bevy(app, list(cases.values()), copies=copies)
    return {
        name: Comparison(case, draw_in_python(case), image)
        for (name, case), image in zip(cases.items(), theirs, strict=True)
    }


@pytest.fixture(scope="module")
def cases(looks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("misread")

    def actor(name, gltf, **pose):
        return Actor(gltf.save(folder, f"{name}.glb"), **pose)

    models = (bumpy(), inside_out_in_places(), far_away(), decal(), crossing_panes())
    named = zip([*MISREAD, "decal", "crossing panes"], models, strict=True)
    casts = {name: [actor(name, gltf)] for name, gltf in named} | {"deforming": deforming(actor)}
    return {name: Case(actors, "anime", size=SIZE) for name, actors in casts.items()}


@pytest.fixture(scope="module")
def of_copies(app, cases):
    return compare(app, cases, copies=True)


@pytest.mark.parametrize("name", [*MISREAD, "decal", "crossing panes", "deforming"])
def test_bevy_draws_the_copy_as_we_draw_the_model(of_copies, name):
    assert of_copies[name].share_within(2) >= 0.995


def test_bevy_misreads_those_files_themselves(app, cases):
    of_files = compare(app, {name: cases[name] for name in MISREAD}, copies=False)
    assert [name for name, each in of_files.items() if each.agrees] == []


def test_real_models_agree_through_their_copies(app, corpus):
    cases = {x: Case([Actor(corpus / "characters" / x)], "anime", size=(384, 384)) for x in CORPUS}
    shares = {x: each.share_within(CORPUS[x]) for x, each in compare(app, cases, True).items()}
    assert min(shares.values()) >= 0.995, shares


def test_the_command_falls_back_on_the_copy_and_says_why(validate, cases):
    report, notices = validate(cases["normal scale"].actors[0].path, "--size", "200x200", "--json")
    assert re.search("draws the file differently.*export bevy MODEL", notices)
    assert json.loads(report)["bevy"].items() >= {"copy": True, "passed": True}.items()


@pytest.mark.parametrize(
    ("name", "required", "cause"),
    [
        ("a.gltf", ["KHR_texture_transform"], None),
        ("a.gltf", ["EXT_texture_webp"], "Bevy does not read WebP textures"),
        ("a.stl", [], "Bevy reads only glTF"),
    ],
)
def test_what_bevy_cannot_load_is_named(name, required, cause, tmp_path):
    (tmp_path / name).write_text(json.dumps({"extensionsRequired": required}))
    assert why_bevy_cannot_load(tmp_path / name) == cause


def test_another_export_keeps_earlier_models_and_minimal_materials(tmp_path):
    ball = shapes.scene_of(shapes.sphere(rings=4))
    copy = wt.export_bevy("toon", tmp_path / "crate", model=ball).model
    for _ in range(2):
        wt.export_bevy("anime", tmp_path / "crate")
    assert copy.is_file()
    # It is still known as ours, so a changed model replaces it.
    wt.export_bevy("toon", tmp_path / "crate", model=shapes.scene_of(shapes.cube()))

    first = wt.export_bevy("toon", tmp_path / "game", minimal=True).paths
    second = wt.export_bevy(wt.TwoBand(), tmp_path / "game", minimal=True).paths
    assert len({path for path in (*first, *second) if path.is_file()}) == 4


def test_an_empty_model_is_refused(tmp_path):
    with pytest.raises(wt.InvalidValueError, match="model is empty"):
        wt.export_bevy("toon", tmp_path / "crate", model=wt.Scene())


def test_what_no_copy_can_mend_is_named(tmp_path):
    scene = wt.load(crossing_panes().save(tmp_path))
    [gap] = lasting_gaps(scene, wt.Look(wt.Toon()), is_posed=False)
    assert "blended layers" in gap


def test_the_copy_keeps_names_clips_and_an_avatars_morph_targets(cases, tmp_path):
    bar = cases["deforming"].actors[0].model
    for scene in (bar, wt.load(figures.avatar().save(tmp_path, "avatar.vrm"))):
        (tmp_path / "copy.glb").write_bytes(model_copy(scene).glb)
        copy = wt.load(tmp_path / "copy.glb")
        assert copy.clips == pytest.approx(scene.clips)
        assert {node.name for node in copy.nodes} >= {x.name for x in scene.nodes if x.name}
    assert list(copy.expressions) == ["Smile", "Shut", "Open"]
    copy.pose(expression={"Smile": 1})
    assert copy.find("Face")[0].mesh.geometry.morphs[0, :, :3] == pytest.approx(0.02 * np.eye(3))


def test_an_avatars_own_materials_export_as_a_look_beside_its_copy(cli, corpus, tmp_path):
    output = cli("export", "bevy", corpus / "avatars/suzuha.vrm", "-o", tmp_path).out
    assert "with MToonMaterial" in output
    assert "Look::suzuha()" in output
    names = [
        x.paint.name
        for y in wt.load(tmp_path / "assets/suzuha.glb").nodes
        if y.mesh
        for x in y.mesh.parts
    ]
    defaults = (tmp_path / "src/defaults.rs").read_text()
    assert names
    assert all(f'"{name}"' in defaults for name in names)
