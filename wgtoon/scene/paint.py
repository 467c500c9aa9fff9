"""The surface colours that come with a model, as opposed to the look that shades them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wgsl.compose.bindings import Placements
from wgsl.params.color import UNPAINTED_COLOR, Rgba
from wgsl.params.textures import Texture
from wgsl.params.values import Vector
from wgtoon.looks.look import Look

AlphaMode: TypeAlias = Literal["opaque", "mask", "blend"]


@dataclass(frozen=True)
class Paint:
    """A material from a model's file: its colours, textures and transparency."""

    name: str = ""
    color: Rgba = (1, 1, 1, 1)
    """Linear light."""
    texture: Texture | None = None
    normal_map: Texture | None = None
    normal_scale: float = 1.0
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    emission: Vector = (0, 0, 0)
    """Linear light, added under every look. It may exceed 1."""
    emission_map: Texture | None = None
    emission_reads_second_uvs: bool = False
    """Whether that map reads the normal map's UVs instead of the base texture's."""
    unlit: bool = False
    draw_order: int = 0
    """Blended surfaces are drawn in this order first, and by distance second."""
    writes_depth: bool = False
    """Whether an MToon material that is blended hides what is drawn behind it later."""
    look: Look | None = None
    """The look that draws it when none is given, such as a VRM's MToon material."""
    placements: Placements = ()
    """For each texture that has a transform of its own, by its field's name here or in `look`."""
    ignores_vertex_colors: bool = False
    """They are then neither colour nor alpha, though a look may still read them as data."""

    def placements_under(self, look: Look) -> Placements:
        """Those of its own textures, and of the ones that this look shares with its own."""
        if not (self.placements and self.look):
            return ()
        theirs = {key: each.picture for key, each in look.textures().items()}
        replaced = {
            key[1] for key, each in self.look.textures().items() if theirs.get(key) != each.picture
        }
        return tuple(each for each in self.placements if each[0] not in replaced)


UNPAINTED = UNPAINTED_COLOR.rgba
