from importlib.resources import files
from typing import Literal

from wgsl.params.color import ColorLike
from wgsl.params.material import Material, falloff_bands, receive_shadows
from wgsl.params.parameters import param
from wgsl.params.textures import TextureLike
from wgsl.params.values import VectorLike


class MToon(Material):
    """The material of VRM avatars."""

    shader = files("wgsl") / "models/mtoon.wgsl"
    model = "mtoon"

    shade_color: ColorLike = param(default=(0.97, 0.81, 0.86), doc="The colour of the shade side.")
    shade_map: TextureLike = param(default=None, doc="Multiplies it.")
    shade_multiplies_base: bool = param(
        default=False,
        doc="Multiplies it by the surface's colour too, for models not made for MToon.",
    )
    shading_shift: float = param(default=0.0, range=(-1, 1), doc="Positive enlarges the lit side.")
    shading_shift_map: TextureLike = param(
        default=None, srgb=False, absent=(0, 0, 0, 1), doc="Its red is added to the shift."
    )
    shading_shift_scale: float = param(default=1.0, range=(-2, 2), doc="Multiplies that map.")
    shading_toony: float = param(default=0.9, range=(0, 1), limits=(0, 1), doc="1 is a hard edge.")
    sky_color: ColorLike = param(default="black", doc="Ambient light from above.")
    ground_color: ColorLike = param(default="black", doc="Ambient light from below.")
    gi_equalization: float = param(
        default=0.9, range=(0, 1), limits=(0, 1), doc="Evens out those two."
    )
    matcap: TextureLike = param(
        default=None, absent=(0, 0, 0, 1), doc="A picture of a ball, added to the surface."
    )
    matcap_color: ColorLike = param(default="white", doc="Multiplies the matcap.")
    rim_color: ColorLike = param(default="black", doc="Added towards the silhouette.")
    rim_fresnel_power: float = param(
        default=5.0, range=(0, 20), limits=(0, 1000000.0), doc="Higher narrows the rim."
    )
    rim_lift: float = param(default=0.0, range=(0, 1), doc="Widens the rim.")
    rim_map: TextureLike = param(default=None, doc="Masks the rim and the matcap.")
    rim_lighting_mix: float = param(
        default=1.0, range=(0, 1), limits=(0, 1), doc="How much the lights colour them."
    )
    uv_scroll_x_speed: float = param(
        default=0.0, range=(-2, 2), limits=(-1000000.0, 1000000.0), doc="UV units per second."
    )
    uv_scroll_y_speed: float = param(
        default=0.0, range=(-2, 2), limits=(-1000000.0, 1000000.0), doc="UV units per second."
    )
    uv_rotation_speed: float = param(
        default=0.0, range=(-7, 7), limits=(-1000000.0, 1000000.0), doc="Radians per second."
    )
    uv_animation_mask: TextureLike = param(
        default=None, srgb=False, doc="Its blue multiplies those speeds."
    )
    show: Literal["all", "diffuse", "ambient", "rim"] = param(
        default="all", doc="Draws one term alone."
    )
    falloff_bands: int = falloff_bands()
    receive_shadows: float = receive_shadows()
    unlit: bool = param(default=False, doc="Draws the surface's colour whatever the lights.")
    vertex_colors: bool = param(
        default=False, doc="Multiplies by the vertex colours, which MToon itself ignores."
    )
    uv_transform_u: VectorLike = param(
        default=(1, 0, 0),
        doc="The file's texture transform, which follows rotation: u becomes this · (u, v, 1).",
    )
    uv_transform_v: VectorLike = param(default=(0, 1, 0), doc="The same for v.")

    @property
    def moves_uvs(self) -> bool:
        return any((self.uv_scroll_x_speed, self.uv_scroll_y_speed, self.uv_rotation_speed))
