"""A reference picture is worth having only if it notices that its feature has gone."""

from dataclasses import replace

import pytest

import wgtoon as wt
from wgtoon.validation import references
from wgtoon.validation.cases import built_in_cases
from wgtoon.validation.comparison import ANY_RASTERISER, share_within
from wgtoon.validation.drawing import draw
from wgtoon.validation.scenes import lamplit, still_life


def with_look(case, **changes):
    return replace(case, look=case.look.replace(**changes))


def switched_off(case):
    """The case once for each thing that it is there to check, without that thing."""
    kind, material = case.name.split("-")[0], case.look.material
    for section in ("outline", "lines", "bloom", "ground", "recolor"):
        if getattr(case.look, section) and kind not in ("layer", "preset"):
            yield section, with_look(case, **{section: None})
    if kind == "layer":
        yield "layer", replace(case, layer="color")
    if kind in ("model", "preset"):
        other = wt.Toon() if material in (wt.TwoBand(), wt.Anime()) else wt.TwoBand()
        yield "material", with_look(case, material=other)
    if case.name.endswith("textured"):
        yield "textures", replace(with_look(case, material=type(material)()), scene=still_life)
    if kind == "lamps":
        yield "lamps", replace(case, scene=still_life)
    if kind == "ambient":
        yield "ambient", replace(case, scene=lamplit)
        yield "bands", with_look(case, material=material.replace(falloff_bands=0))
    if kind == "backdrop":
        yield "backdrop", replace(case, background=None)
    if kind == "face":
        for name in ("face_smoothing", "hair_shadow", "eyes_through_hair"):
            yield name, with_look(case, material=material.replace(**{name: 0}))
    if kind == "fade":
        yield "alpha", with_look(case, material=material.replace(base_color="white"))


@pytest.fixture(scope="module")
def pictures():
    cases = [
        replace(without, name=f"{case.name} {feature}")
        for case in built_in_cases()
        for feature, without in switched_off(case)
    ]
    return draw(wt.Renderer((8, 8)).adapter, cases).pictures


@pytest.mark.parametrize("case", built_in_cases(), ids=lambda case: case.name)
def test_a_case_fails_without_its_feature(pictures, case):
    features = [feature for feature, _ in switched_off(case)]
    assert features, "say in switched_off what this case checks"
    for feature in features:
        picture = references.sampled(pictures[f"{case.name} {feature}"])
        share = share_within(references.reference(case.name), picture, ANY_RASTERISER.levels)
        assert share < ANY_RASTERISER.share, feature
