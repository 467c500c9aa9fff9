"""Materials that an expression can change, whose values are rewritten as the pose changes."""

import numpy as np

from wgsl.params.color import Color
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.resources.materials import PaintUniforms, Style
from wgtoon.scene.rigs.expressions import PaintValues

_MTOON_COLORS = ("shade_color", "matcap_color", "rim_color")


class BoundPaint:
    """One such material, on one part. Its colour travels with the instance."""

    def __init__(self, part: tuple[int, int], rest: PaintValues) -> None:
        self.part, self.rest = part, rest
        self.uniforms = PaintUniforms()
        self.style: Style | None = None
        self.pattern: str | None = None
        """The override of the given look that `style` follows, if it is not the file's own."""

    def own_style(self, gpu: Gpu, look: Look, pattern: str | None) -> Style:
        """For a part that is drawn with the MToon material which the file gave it."""
        self.style, self.pattern, self._look = Style(gpu, look, live=True), pattern, look
        return self.style

    def look_with(self, values: PaintValues, given: Look | None) -> Look:
        """Each colour moves as far as the expression moves the file's, so a user's changes stay."""
        look = given.overrides[self.pattern] if given and self.pattern else self._look
        if values is self.rest:
            return look

        def moved(color: Color, field: str) -> Color:
            change = getattr(values, field) - getattr(self.rest, field)
            red, green, blue = np.maximum(color.rgba[:3] + change, 0).tolist()
            return Color.linear(red, green, blue, color.rgba[3])

        material, outline = look.material, look.outline
        colors = {field: moved(getattr(material, field), field) for field in _MTOON_COLORS}
        if outline:
            outline = outline.replace(color=moved(Color(outline.color), "outline_color"))
        return look.replace(material=material.replace(**colors), outline=outline)
