"""What pictures cannot show: NaNs, and the bytes that the GPU really reads."""

import itertools

import numpy as np
import pytest

import wgsl.models
import wgtoon as wt
from support import oracle, probe
from wgsl.compose.uniforms import pack, wgsl_struct
from wgsl.params.kinds import COUNT, FLOAT, VECTOR

BUILT_IN = [getattr(wgsl.models, name) for name in wgsl.models.__all__]


def awkward_samples():
    """Every pairing of opposed, equal, perpendicular and zero directions, and random ones."""
    ways = [(0, 0, 0), (0, 0, 1), (0, 0, -1), (1, 0, 0), (0, 1, 0), oracle.unit((1, 1e-20, -1))]
    grid = np.array(list(itertools.product(ways, repeat=3)), float)
    rows = np.concatenate([grid, oracle.unit(np.random.default_rng(0).normal(size=(300, 3, 3)))])
    cases = list(itertools.product((0, 0.02, 2), (0, 1)))
    slopes, visibility = np.repeat(cases, len(rows), axis=0).T[..., None]
    normal, light, eye = np.tile(rows, (len(cases), 1, 1)).transpose(1, 0, 2)
    return {
        "normal": normal,
        "light": light,
        "to_eye": eye,
        "position": eye,
        "normal_dx": slopes * light,
        "normal_dy": slopes * eye,
        "visibility": visibility,
    }


def extremes(model):
    """The defaults; each parameter alone at its limits; and all of them at once."""
    options = {}
    for name, parameter in model.parameters.items():
        if parameter.kind in (FLOAT, COUNT):
            values = np.clip(
                [0, -1e18, 1e18, 1, 1e-30 if parameter.kind is FLOAT else 2], *parameter.limits
            )
            options[name] = values.tolist()
        elif parameter.kind is VECTOR:
            options[name] = [(0, 0, 1), (1e-30, 0, 0), (1e18, 1e18, -1e18), (0, 0, -1), (1, 0, 0)]
    yield model()
    yield from (model(**{name: value}) for name, values in options.items() for value in values)
    yield from (model(**{name: values[at] for name, values in options.items()}) for at in range(5))


@pytest.mark.parametrize("model", BUILT_IN)
def test_no_input_gives_nan_or_negative_light(model):
    samples = awkward_samples()
    for material in dict.fromkeys(extremes(model)):
        colors = probe.shade(material, **samples)
        assert np.isfinite(colors).all(), material
        assert (colors >= 0).all(), material


def test_the_probe_would_see_a_nan(tmp_path):
    (tmp_path / "bad.wgsl").write_text(
        "fn shade(s: Surface) -> vec3f { return normalize(s.normal); }"
    )

    class Careless(wt.Material):
        shader = tmp_path / "bad.wgsl"

    assert np.isnan(probe.shade(Careless(), **awkward_samples())).any()


def test_a_cast_shadow_has_the_colour_of_the_shade_side():
    for material in (wt.Toon(), wt.TwoBand()):
        seen = {"normal": [(0, 0, 1)], "to_eye": [(0, 0, 1)]}
        shadowed = probe.shade(material, **seen, light=[(0, 0, 1)], visibility=[(0,)])
        assert shadowed == pytest.approx(probe.shade(material, **seen, light=[(0, 0.6, -0.8)]))


WIKI_OFFSETS = {
    "base_color": 0, "light_direction": 16, "light_color": 32, "camera_position": 48,
    "ambient_color": 64, "rim_amount": 80, "rim_color": 96, "rim_threshold": 112, "band_count": 116,
}  # fmt: skip


def test_the_gpu_reads_the_wikis_fields_at_the_wikis_offsets():
    assert list(wt.Toon.parameters)[:9] == list(WIKI_OFFSETS)
    reads = "".join(
        f"out[{index}] = bitcast<f32>(words.{name}{'.x' * isinstance(value, (tuple, wt.Color))});"
        for index, (name, value) in enumerate(list(vars(wt.Toon()).items())[:9])
    )
    code = (
        wgsl_struct(wt.Toon, "Block")
        + f"""
        @group(0) @binding(0) var<storage> words: Block;
        @group(0) @binding(1) var<storage, read_write> out: array<f32>;
        @compute @workgroup_size(1) fn main() {{ {reads} }}"""
    )
    own_offsets = 4 * np.arange(64, dtype=np.float32)
    assert probe.dispatch(code, wt.Toon(), own_offsets, 9, 1).tolist() == list(
        WIKI_OFFSETS.values()
    )


def test_parameters_are_packed_at_those_offsets():
    linear = wt.Color.linear
    values = [
        linear(1, 0, 0),
        (2, 0, 0),
        linear(3, 0, 0),
        (4, 0, 0),
        linear(5, 0, 0),
        6,
        linear(7, 0, 0),
        8,
        9,
    ]
    block = pack(wt.Toon(**dict(zip(WIKI_OFFSETS, values, strict=True))))
    *floats, count = WIKI_OFFSETS.values()
    assert [np.frombuffer(block, "<f4", 1, at)[0] for at in floats] == list(range(1, 9))
    assert np.frombuffer(block, "<u4", 1, count)[0] == 9
