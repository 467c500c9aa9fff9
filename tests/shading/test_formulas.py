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


def randomizer(colors="", ramps="", fixed=(), **ranges):
    def stops(random):
        positions = [0, *np.sort(random.choice(np.arange(1, 64), 3, replace=False)) / 64]
        return [(position, random.random(3)) for position in positions]

    return lambda random: (
        {f"{name}_color": random.random(3) * 0.8 for name in f"base {colors}".split()}
        | {name: stops(random) for name in ramps.split()}
        | {
            name: random.choice(span) if isinstance(span, list) else random.uniform(*span)
            for name, span in ranges.items()
        }
        | dict(fixed)
    )


UNIT, SOURCES = (0.05, 0.95), ["view", "light"]
MODELS = [
    (wt.Toon, random_toon, oracle.toon),
    (wt.TwoBand, random_two_band, oracle.two_band),
    (
        wt.Anime,
        lambda random: randomizer(
            "rim", threshold=(-0.2, 0.5), softness=(0.005, 0.2), deep_threshold=(-0.8, -0.3),
            terminator_width=(0.05, 0.5), rim_width=(0.2, 0.8),
        )(random) | {f"{name}_tint": random.random(3) for name in ("shadow", "deep", "terminator")},
        oracle.anime,
    ),
    (
        wt.DualTone,
        randomizer(
            diffuse_threshold=UNIT, diffuse_min=(0, 0.5), diffuse_max=(0.5, 1), shininess=(2, 80),
            specular_threshold=UNIT, specular_min=(0, 0.1), specular_max=UNIT,
            edge_source=SOURCES, edge_threshold=(0, 0.5), edge_value=UNIT,
        ),
        oracle.dual_tone,
    ),
    (
        wt.MultiTone,
        randomizer(
            ramps="diffuse_tones specular_tones edge_tones", shininess=(2, 80), edge_source=SOURCES
        ),
        oracle.multi_tone,
    ),
    (
        wt.Ramp,
        randomizer(
            "ambient specular rim emission", "tones", specular_amount=(2, 30), rim_power=(0.5, 4),
            rim_threshold=(0.02, 0.4), emission_strength=(0, 0.5),
        ),
        oracle.ramp,
    ),
    (
        wt.MToon,
        randomizer(
            "shade sky ground rim", shading_shift=(-0.5, 0.5), shading_toony=UNIT,
            gi_equalization=UNIT, rim_lift=(0, 0.3), rim_fresnel_power=(1, 8),
            rim_lighting_mix=UNIT,
        ),
        oracle.mtoon,
    ),
    (
        wt.Layered,
        randomizer(
            "specular open subsurface emission rim line", "diffuse_ramp specular_ramp",
            {"thickness_map": np.full((1, 1), 51, np.uint8), "rim_direction": (0, 0, 0)},
            diffuse_attenuation=(0.5, 2), specular_attenuation=(0.5, 2), roughness=(0.2, 0.9),
            metalness=UNIT, subsurface_distortion=(0, 0.9), subsurface_power=(1, 4),
            subsurface_scale=(0, 3), subsurface_front=UNIT, subsurface_back=UNIT,
            emission_strength=(0, 0.3), rim_width=(0.2, 0.6), line_index_of_refraction=(1.2, 2),
            line_threshold=(0.2, 0.6),
        ),
        oracle.layered,
    ),
    (
        wt.Hatch,
        randomizer(
            "ink paper", spacing=(3, 12), angle=(0, 180), threshold=(-0.3, 0.5),
            softness=(0.05, 0.6), shadow_cover=UNIT,
        ),
        oracle.hatch,
    ),
]  # fmt: skip
each_model = pytest.mark.parametrize(
    ("model", "randomize", "formula"), MODELS, ids=[each[0].model for each in MODELS]
)


def build(model, parameters):
    def given(name, value):
        if isinstance(value, list):
            return [(position, wt.Color.linear(*color)) for position, color in value]
        return wt.Color.linear(*value) if name.endswith(("color", "tint")) else value

    return model(**{name: given(name, value) for name, value in parameters.items()})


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
@pytest.mark.parametrize("seed", range(12))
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
    parameters = randomize(np.random.default_rng(1))
    if "light_direction" in parameters:
        parameters["light_direction"] = np.zeros(3)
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
