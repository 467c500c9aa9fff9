"""A material model of your own: it renders, validates and exports like the built-in ones."""

from pathlib import Path

import wgtoon as wt


class Velvet(wt.Material):
    """Cloth with a sheen along its edges."""

    shader = Path(__file__).with_suffix(".wgsl")

    sheen_color: wt.ColorLike = wt.param(default="#ffd8f0", doc="The colour of the sheen.")
    sheen_width: float = wt.param(default=0.4, range=(0, 1), doc="How far in it reaches.")


if __name__ == "__main__":
    look = wt.Look(Velvet(sheen_width=0.45), wt.Outline(2))
    wt.save(wt.render(wt.demo_scene(), look, size=(512, 512)), "velvet.png")
    print("valid:", wt.validate(look).passed)
    wt.export_bevy(look, "velvet_toon")
