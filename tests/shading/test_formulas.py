"""Each model, drawn on a sphere, against its formula."""

import numpy as np
import pytest

import wgtoon as wt
from support import oracle, shapes
from support.pixels import share_within, to_levels, to_linear

SIZE = 256
BALL = wt.Mesh(**shapes.sphere(rings=256))


def sometimes(random, vector):
    return vector if random.random() < 0.3 else np.zeros(3)


def random_toon(random):
    return {
        "base_color": random.random(3),
        "light_direction": sometimes(random, random.normal(size=3)),
        "light_color": random.random(3),
        "camera_position": sometimes(random, 4 * oracle.unit(random.normal(size=3))),
        "ambient_color": 0.5 * random.random(3),
        "rim_amount": random.uniform(0, 1),
        "rim_color": random.random(3),
        "rim_threshold": random.choice([0, random.uniform(0, 1)]),
        "band_count": random.integers(0, 9),
        "glossiness": random.uniform(1, 40),
        "specular_color": random.random(3),
    }


def random_two_band(random):
    return {
        "base_color": random.random(3),
        "shadow_tint": random.random(3),
        "light_direction": sometimes(random, random.normal(size=3)),
        "threshold": random.uniform(-0.6, 0.8),
        "softness": random.uniform(0.005, 0.3),
    }


MODELS = [(wt.Toon, random_toon, oracle.toon), (wt.TwoBand, random_two_band, oracle.two_band)]
each_model = pytest.mark.parametrize(
    ("model", "randomize", "formula"), MODELS, ids=[each[0].model for each in MODELS]
)


def build(model, parameters):
    return model(
        **{
            name: wt.Color.linear(*value) if name.endswith(("color", "tint")) else value
            for name, value in parameters.items()
        }
    )


def agreement(material, formula, parameters, suns, lights, position, lens):
    scene = wt.Scene(suns)
    scene.add(BALL)
    make = wt.Camera.perspective if "fov" in lens else wt.Camera.orthographic
    image = wt.render(
        scene, material, make(position, (0, 0, 0), **lens), size=(SIZE, SIZE), antialias=False
    )
    normals, eyes, inside = oracle.unit_sphere_seen(SIZE, position, **lens)
    expected = to_levels(formula(parameters, normals, eyes, normals, lights))
    assert inside.mean() > 0.3
    assert (image[inside, 3] == 255).all()
    return share_within(image[inside, :3], expected[inside], 2)


@each_model
@pytest.mark.parametrize("seed", range(24))
def test_a_sphere_matches_the_formula(model, randomize, formula, seed):
    random = np.random.default_rng(seed)
    parameters = randomize(random)
    position = 5 * oracle.unit(random.normal(size=3))
    direction, color, intensity = (
        position / 5 + random.normal(size=3) * 0.7,
        random.random(3),
        random.uniform(0.3, 1.5),
    )
    sun = wt.Sun(direction, color, intensity, shadows=False)
    light = (oracle.unit(direction), to_linear(color) * intensity)
    lens = {"fov": 26} if seed % 2 else {"height": 2.2}
    assert (
        agreement(build(model, parameters), formula, parameters, [sun], [light], position, lens)
        >= 0.998
    )


@each_model
def test_the_brightest_of_three_suns_is_the_key_light(model, randomize, formula):
    parameters = randomize(np.random.default_rng(1)) | {"light_direction": np.zeros(3)}
    given = [
        ((1, 0, 0.2), (1, 0, 0), 0.3),
        ((-1, 1, 1), (1, 1, 1), 0.7),
        ((0, -1, 0.3), (0, 0, 1), 0.9),
    ]
    lights = [
        (oracle.unit(way), np.array(color) * power)
        for way, color, power in (given[1], given[0], given[2])
    ]
    suns = [wt.Sun(*each, shadows=False) for each in given]
    share = agreement(
        build(model, parameters),
        formula,
        parameters,
        suns,
        lights,
        np.array([0, 0, 5.0]),
        {"height": 2.2},
    )
    assert share >= 0.998


def test_the_defaults_are_the_published_ones():
    grey = np.ones(3)
    toon = {
        "base_color": grey, "light_direction": (0, 0, 0), "light_color": 0.6 * grey,
        "camera_position": (0, 0, 0), "ambient_color": 0.4 * grey, "rim_amount": 0.716,
        "rim_color": grey, "rim_threshold": 0.1, "band_count": 3, "glossiness": 32,
        "specular_color": 0.9 * grey,
    }  # fmt: skip
    assert build(wt.Toon, toon) == wt.Toon()
    assert wt.TwoBand() == wt.TwoBand("white", (0.62, 0.52, 0.78), threshold=0.1, softness=0.02)
    assert wt.Scene().lights == [wt.Sun((-0.4, 0.8, 0.45), "white", 1)]
