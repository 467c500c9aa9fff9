"""What is drawn on every adapter. A new model, preset or layer joins by itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import wgsl.models
from wgsl.compose.bindings import Binding, bindings_of
from wgsl.params.effects import Bloom, Ground, Lines
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.repainting import Recolor
from wgtoon.looks.file import preset_names
from wgtoon.looks.look import Look
from wgtoon.renderer.draw.scene_pass import LAYERS
from wgtoon.scene.lights import Ambient
from wgtoon.scene.scene import Scene
from wgtoon.validation.scenes import TILES, every_paint, glowing_ball, lamplit, portrait, still_life

# Rasterisers differ along edges, whose share of a picture falls as it grows.
SIZE = (1024, 768)


@dataclass(frozen=True)
class Case:
    name: str
    scene: Callable[[], Scene]
    look: Look
    antialias: bool = True
    layer: str = "color"
    has_reference: bool = True
    size: tuple[int, int] = SIZE
    background: str | None = None


def built_in_materials() -> list[Material]:
    """Each model with every texture given, so that none of its code is switched off."""
    models: list[type[Material]] = [getattr(wgsl.models, name) for name in wgsl.models.__all__]
    return [
        model().replace(**{each.parameter.name: TILES for each in _textures(model)})
        for model in models
    ]


def built_in_cases() -> list[Case]:
    """Compiling is what takes the time, so only one model meets every kind of paint."""
    cases = [*_paint_cases(), *_effect_cases()]
    for layer in list(LAYERS)[1:]:
        case = Case(f"layer-{layer}", still_life, cases[0].look, False, layer)
        if layer == "ground":
            case = replace(case, look=case.look.replace(ground=Ground(height=-0.6)))
        elif layer == "mattes":  # It has no lights, and leaves out a surface's glow.
            unlit = wgsl.models.MToon(unlit=True)
            case = replace(case, scene=glowing_ball, look=case.look.replace(material=unlit))
        cases.append(case)
    for material in built_in_materials():
        name = f"model-{material.model}"
        cases.append(Case(name, still_life, Look(type(material)())))
        cases.append(Case(f"{name}-textured", partial(still_life, True), Look(material), False))
    return cases + [Case(f"preset-{name}", still_life, Look.load(name)) for name in preset_names()]


def cases_for(look: Look) -> list[Case]:
    """The look on every kind of paint. Cases with references show if the adapter is at fault."""
    own = [
        Case("look", every_paint, look, has_reference=False),
        Case("look-aliased", every_paint, look, False, has_reference=False),
    ]
    # Nothing in the fixed scenes has a name for an override to match.
    for number, each in enumerate(look.overrides.values(), start=1):
        own.append(Case(f"look-override-{number}", every_paint, each, has_reference=False))
    return own + _paint_cases() + [case for case in built_in_cases() if case.look == look]


def materials_of(look: Look) -> list[Material]:
    return list(dict.fromkeys(each.material for each in (look, *look.overrides.values())))


def _paint_cases() -> list[Case]:
    outline = Outline(width=4, color="#201030", surface_mix=0.4, crease_width=0.6, cutout_width=1)
    look = Look(wgsl.models.TwoBand(), outline)
    return [Case("paints", every_paint, look), Case("paints-aliased", every_paint, look, False)]


def _effect_cases() -> list[Case]:
    plain = Look(wgsl.models.TwoBand())
    banded = wgsl.models.TwoBand(falloff_bands=3)
    anime = wgsl.models.Anime(
        face_shift=-0.3, hair_shadow=0.15, eyes_through_hair=0.7, highlight_color="#ffffff80"
    )
    scrolling = wgsl.models.MToon(uv_scroll_x_speed=1)
    inked = Outline(width=16, color="gray", multiply=1, width_map=TILES)
    glowing = wgsl.models.Ramp(emission_color="#ff8040", emission_strength=3)
    return [
        Case("lamps", lamplit, plain),
        Case("ambient", partial(lamplit, Ambient("#4060c0")), Look(banded)),
        Case("lines", still_life, plain.replace(lines=Lines(width=8, silhouette=True))),
        Case("ground", still_life, plain.replace(ground=Ground(height=-0.6))),
        Case("fade", still_life, Look(wgsl.models.TwoBand(base_color="#ffffffa0"), Outline())),
        Case("face", portrait, Look(anime)),
        Case("scrolling", partial(still_life, True), Look(scrolling, inked), False),
        Case("bloom", still_life, Look(glowing, bloom=Bloom())),
        Case("recolor", still_life, plain.replace(recolor=Recolor({"#e08050": "teal"}, 3))),
        Case("backdrop", still_life, plain, background="navy..#ffc080"),
    ]


def _textures(model: type[Material]) -> Iterable[Binding]:
    return (each for each in bindings_of(model) if each.sampler)
