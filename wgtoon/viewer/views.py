"""Ways of seeing a look that are never saved: its normals, UVs, lines and lighting terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from wgsl.params.effects import EFFECTS
from wgsl.params.material import MODELS, Material
from wgtoon.looks.look import Look
from wgtoon.viewer.edits import materials_of, with_materials

PICTURE = "shaded"
_LAYERS = {"normal map": "normals", "ink alone": "lines"}
UV_GRID = "UV grid"


@contextmanager
def unlisted() -> Iterator[None]:
    """Models and effects defined in this block stay out of look files and menus."""
    models, effects = dict(MODELS), dict(EFFECTS)
    try:
        yield
    finally:
        MODELS.clear()
        MODELS.update(models)
        EFFECTS.clear()
        EFFECTS.update(effects)


with unlisted():

    class UvGrid(Material):
        shader = files("wgtoon.viewer") / "uv_grid.wgsl"


def view_names(look: Look) -> list[str]:
    terms = (term for material in materials_of(look) for term in _terms(material))
    return list(dict.fromkeys([PICTURE, *terms, *_LAYERS, UV_GRID]))


def as_seen(look: Look, view: str) -> tuple[Look, str]:
    """The look and the renderer's layer that draw a view."""
    if view == UV_GRID:
        return Look(UvGrid()), "color"
    if view == PICTURE or view in _LAYERS:
        return look, _LAYERS.get(view, "color")
    return with_materials(
        look, lambda each: each.replace(show=view) if view in _terms(each) else each
    ), "color"


def _terms(material: Material) -> list[str]:
    show = material.parameters.get("show")
    return [each for each in show.choices if each != "all"] if show else []
