"""The rows of a look's recolouring, with the model's own colours to pick from."""

from functools import lru_cache

from imgui_bundle import ImVec4, imgui, imgui_ctx

from wgsl.params.color import Color
from wgsl.params.repainting import MOST_PAIRS, Recolor
from wgtoon.scene.main_colors import main_colors
from wgtoon.scene.scene import Scene
from wgtoon.viewer.panel import theme, widgets


def pair_rows(recolor: Recolor, scene: Scene) -> dict[str, object]:
    """Returns what the user changed."""
    pairs = list(recolor.pairs)
    for at, (old, new) in enumerate(recolor.pairs):
        with imgui_ctx.push_id(str(at)):
            with widgets.row("From", "One of the model's own colours."):
                old = widgets.color(old) or old
            imgui.same_line(0, 2)
            if widgets.icon(theme.REMOVE, "Leave this colour as it is"):
                return {"pairs": recolor.pairs[:at] + recolor.pairs[at + 1 :]}
            with widgets.row("To", "What it becomes."):
                pairs[at] = old, widgets.color(new) or new
    if len(pairs) < MOST_PAIRS:
        widgets.note("Pick one of the model's colours to change.")
        for at, color in enumerate(_swatches(scene, scene.version[0])):
            if imgui.color_button(f"Swatch {at}", ImVec4(*color.srgb)) and color not in dict(pairs):
                pairs.append((color, color))
            imgui.same_line(0, 4)
        imgui.new_line()
    return {} if tuple(pairs) == recolor.pairs else {"pairs": pairs}


@lru_cache(maxsize=1)
def _swatches(scene: Scene, _version: int) -> list[Color]:
    return [color for color, _ in main_colors(scene)]
