from importlib.resources import files
from typing import Literal

from wgsl.models.two_band import TwoBand
from wgsl.params.color import ColorLike
from wgsl.params.material import receive_shadows
from wgsl.params.parameters import param
from wgsl.params.textures import TextureLike


class Anime(TwoBand):
    """TwoBand for characters: clean faces, warm skin, and hair that shines and shades the brow."""

    shader = files("wgsl") / "models/anime.wgsl"

    role: Literal["auto", "none", "face", "eye", "brow", "hair", "skin"] = param(
        default="auto", doc="What the surface is, if not what the rig and the materials suggest."
    )
    receive_shadows: float = receive_shadows()
    skin_tint: ColorLike = param(
        default="#efc8cd",
        doc="Takes the place of `shadow_tint` on skin. Its alpha is its strength.",
    )
    shade_map: TextureLike = param(
        default=None, doc="The painted colour of the shade, used where it is darker than the tint."
    )
    file_shade_map: bool = param(
        default=True, doc="With no `shade_map`, takes that of the file's MToon material."
    )
    deep_map: TextureLike = param(
        default=None, srgb=False, doc="Where its red is dark, the deep shade always falls."
    )
    face_smoothing: float = param(
        default=1.0,
        range=(0, 1),
        limits=(0, 1),
        doc="Shades a face as a smooth form. 0 uses its own normals.",
    )
    face_shift: float = param(
        default=0.0, range=(-0.6, 0.6), limits=(-2, 2), doc="Positive enlarges a face's lit side."
    )
    hair_shadow: float = param(
        default=0.075,
        range=(0, 0.3),
        limits=(0, 1),
        doc="How far hair or a hat shades the face, as a fraction of the face's height.",
    )
    eye_brightness: float = param(
        default=0.5, range=(0, 1), limits=(0, 1), doc="How much of their shade the eyes lose."
    )
    eyes_through_hair: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="Their opacity over the fringe."
    )
    brows_through_hair: float = param(
        default=0.0, range=(0, 1), limits=(0, 1), doc="The same for the brows."
    )
    hair_smoothing: float = param(
        default=0.45, range=(0, 1), limits=(0, 1), doc="Shades hair as one mass, and not by strand."
    )
    highlight_color: ColorLike = param(
        default="#fff4e000", doc="The band of light on hair. Its alpha is its strength."
    )
    highlight_height: float = param(
        default=0.62, range=(0, 1), limits=(-1, 1), doc="From the head's middle to its crown."
    )
    highlight_width: float = param(
        default=0.08, range=(0, 0.4), limits=(0, 2), doc="In the same units."
    )
    highlight_map: TextureLike = param(default=None, doc="Multiplies its colour and its strength.")
    deep_tint: ColorLike = param(
        default="white", doc="Multiplies the shade again, far from the light. Faces have none."
    )
    deep_threshold: float = param(default=-0.55, range=(-1, 0.5), doc="Where that begins.")
    terminator_tint: ColorLike = param(
        default="#ff9c8c00", doc="The tint at the edge of the shade. Its alpha is its strength."
    )
    terminator_width: float = param(
        default=0.1, range=(0, 0.5), limits=(0, 2), doc="How far into the shade it fades, in N·L."
    )
    rim_color: ColorLike = param(
        default="#ffffff00", doc="Light along the silhouette. Its alpha is its strength."
    )
    rim_width: float = param(default=0.25, range=(0, 1), limits=(0, 1), doc="In N·V.")
    rim_map: TextureLike = param(default=None, doc="Multiplies its colour and its strength.")
    accents: Literal["all", "characters"] = param(
        default="all", doc="What gets the deep shade, the terminator's tint and the rim."
    )
