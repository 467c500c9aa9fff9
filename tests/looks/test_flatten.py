import numpy as np
import pytest
from PIL import Image

import wgtoon as wt
from support import shapes
from support.gltf import Gltf
from support.pixels import assert_alike

PLAIN = wt.Look(wt.TwoBand())
FLAT = PLAIN.replace(flatten=wt.Flatten())
SKIN, CLOTH, EYE = (220, 170, 130), (60, 90, 150), (20, 15, 15)


def photograph(side=256):
    """Skin above cloth, with grain and stains; an eye; and a line one texel wide."""
    random = np.random.default_rng(3)
    image = np.float64([SKIN] * (side // 2) + [CLOTH] * (side // 2))[:, None].repeat(side, 1)
    stains = np.asarray(
        Image.fromarray(random.normal(0, 5, (32, 32)).astype("f4")).resize((side, side))
    )
    grain = random.normal(0, 6, (256, 256)).repeat(side // 256, 0).repeat(side // 256, 1)
    image += (stains + grain)[..., None]
    image[np.hypot(*(np.indices((side, side)) - side / 4)) < side / 50] = EYE
    image[side // 8, side // 2 : -side // 8] = EYE
    return image.clip(0, 255).astype(np.uint8)


def drawn(texture, look, side=256):
    scene = shapes.scene_of(shapes.quad(), texture=texture)
    return wt.render(scene, look, shapes.front_camera(2), size=(side, side), antialias=False)[
        ..., :3
    ]


@pytest.mark.parametrize("side", [256, 1024])
def test_grain_goes_and_marks_stay(side):
    image = drawn(photograph(side), FLAT, side).astype(int)
    step = side // 16
    for region, color in ((image[6 * step : 7 * step], SKIN), (image[9 * step : -step], CLOTH)):
        assert len(np.unique(region[:, step:-step].reshape(-1, 3), axis=0)) == 1
        assert np.abs(region[0, step] - color).max() <= 5
    dark = image.max(axis=2) < 110
    assert dark[3 * step : 5 * step].sum() == pytest.approx(np.pi * (side / 50) ** 2, rel=0.2)
    assert dark[2 * step, 9 * step : 13 * step].all()


def test_drawn_textures_are_left_alone_unless_asked():
    gradient = np.asarray(Image.linear_gradient("L"))
    colorful = np.random.default_rng(1).integers(30, 226, (16, 16, 3)).repeat(16, 0).repeat(16, 1)
    colorful = (colorful + np.random.default_rng(2).integers(-9, 9, (256, 256, 1))).astype(np.uint8)
    for texture in (gradient, colorful):
        assert (drawn(texture, FLAT) == drawn(texture, PLAIN)).all()
    banded = drawn(gradient, PLAIN.replace(flatten=wt.Flatten(colors=3, drawn_too=True)))[
        8:-8, 128, 0
    ]
    assert (np.bincount(banded) > 2).sum() == 3


def test_a_strength_of_zero_is_off_and_old_looks_have_none(tmp_path):
    texture = photograph()
    assert (drawn(texture, PLAIN.replace(flatten=wt.Flatten(0))) == drawn(texture, PLAIN)).all()
    (tmp_path / "old.toml").write_text('version = 1\n[material]\nmodel = "two_band"\n')
    assert wt.Look.load(tmp_path / "old.toml") == PLAIN


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (70, 3)])
def test_odd_shapes_keep_their_colour(shape):
    texture = np.full((*shape, 3), CLOTH, np.uint8)
    assert (drawn(texture, PLAIN.replace(flatten=wt.Flatten(drawn_too=True)), 8) == CLOTH).all()


def test_a_flattened_copy_draws_in_any_host_as_the_look_does_here(cli, cli_error, tmp_path):
    gltf = Gltf()
    material = gltf.material(texture=gltf.texture(photograph()))
    gltf.node(mesh=gltf.mesh(**shapes.sphere(rings=12), material=material))
    model, copy = gltf.save(tmp_path), tmp_path / "flat.glb"
    cli("flatten", model, "-o", copy)
    images = [
        wt.render(wt.load(path), look, size=(96, 96))
        for path, look in ((model, FLAT), (copy, PLAIN), (model, PLAIN))
    ]
    assert_alike(images[0], images[1], levels=0)
    assert (images[0] != images[2]).any()
    exported = wt.export_bevy(FLAT, tmp_path / "crate", model=model)
    assert_alike(images[0], wt.render(wt.load(exported.model), PLAIN, size=(96, 96)), levels=1)
    assert "flatten" not in exported.left_out
    assert "part of the model" in cli_error("flatten", model, "-o", model)
    assert "no flatten section" in cli_error("flatten", model, "--look", "toon", "-o", copy)


@pytest.mark.parametrize("name", ["FlightHelmet/FlightHelmet.gltf", "EgyptianCat.glb"])
def test_the_default_look_gives_photographed_models_a_few_colours(corpus, name):
    scene = wt.load(corpus / "characters" / name)
    shares = []
    for look in (wt.Look.load("anime"), wt.Look.load("anime").replace(flatten=None)):
        flat = wt.render_layers(scene, look, size=(500, 500), layers="flat", antialias=False).flat
        counts = np.unique(flat[flat[..., 3] == 255].view(np.uint32), return_counts=True)[1]
        shares.append(np.sort(counts)[-12:].sum() / counts.sum())
    assert shares[0] > 0.55 > 2 * shares[1]
