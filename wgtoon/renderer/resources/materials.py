"""A look's values and a file's materials, as the resources of bind group 1."""

from typing import Any, NamedTuple

import wgpu

from wgsl.compose.bindings import bindings_of
from wgsl.compose.specialise import Fixed, trivial_values
from wgsl.compose.uniforms import pack
from wgsl.models import Anime, MToon, TwoBand
from wgsl.params.material import Material
from wgsl.params.outline import Outline
from wgsl.params.parameters import Parameters
from wgsl.params.ramps import ColorRamp
from wgsl.params.textures import Texture, as_texture
from wgsl.params.values import Vector
from wgtoon.looks.look import Look
from wgtoon.renderer.gpu.device import Gpu
from wgtoon.renderer.gpu.recorder import Recorded, Recorder
from wgtoon.renderer.layouts import PAINT, STYLE
from wgtoon.renderer.resources.textures import AlphaUse, sampled
from wgtoon.scene.paint import Paint
from wgtoon.scene.rigs.expressions import PaintValues

HALF, NEARLY_OPAQUE = 0.5, 0.998

_NO_OUTLINE = Outline(width=0)


class Values:
    """One set of parameters on the GPU. Numbers and ramps can be rewritten, but not textures."""

    def __init__(self, gpu: Gpu, values: Parameters, header: bytes = b"") -> None:
        self._uniform = gpu.upload(_uniform_bytes(header, values), "UNIFORM|COPY_DST")
        self._written = Recorded()
        self._written.key = header, values
        self._tables: dict[str, tuple[wgpu.GPUTexture, Recorded]] = {}
        self.resources: dict[str, object] = {"stored": self._uniform}
        for parameter, _, sampler in bindings_of(type(values)):
            value = getattr(values, parameter.name)
            if sampler:
                self.resources |= sampled(gpu, parameter.name, value, parameter.srgb)
            else:
                self._tables[parameter.name] = table, written = _table(gpu, value), Recorded()
                self.resources[f"{parameter.name}_table"], written.key = table, value

    def update(self, recorder: Recorder, values: Parameters, header: bytes = b"") -> None:
        if recorder.must_update(self._written, (header, values)):
            recorder.write(self._uniform, _uniform_bytes(header, values))
            for name, (table, written) in self._tables.items():
                if recorder.must_update(written, ramp := getattr(values, name)):
                    recorder.write_texture(table, ramp.table.tobytes())


def textures_of(values: Parameters) -> tuple[Texture | None, ...]:
    """What `Values.update` cannot change."""
    bindings = bindings_of(type(values))
    return tuple(getattr(values, each.parameter.name) for each in bindings if each.sampler)


class InkStructure(NamedTuple):
    width_map: Texture | None
    width_channel: int
    creases: bool
    contacts: bool
    cut_outs: bool
    is_lit: bool
    """Whether the shaded colour tints it, as MToon asks, and not the albedo."""
    width_map_moves: bool


class CharacterStructure(NamedTuple):
    role: str | None = None
    """None if the model has no use for roles."""
    hair_shadow: bool = False
    through_hair: bool = False
    smooths_hair: bool = False
    smooths_head: bool = False
    """Whether neither the face nor the hair has any use for a normal map."""
    file_shade_map: bool = False


class Structure(NamedTuple):
    """The part of a material and its outline that pipelines, bind groups and draws depend on."""

    model: type[Material]
    fixed: Fixed
    textures: tuple[Texture | None, ...]
    opacity: float
    """Rounded down to one of the few at which a surface is drawn differently."""
    measures_occlusion: bool
    outline: InkStructure | None
    character: CharacterStructure


def structure_of(look: Look, live: bool) -> Structure:
    """A `live` look is being tuned, so none of its values is fixed in a shader."""
    material, outline = look.material, look.outline
    inked = None
    if outline and outline.width:
        inked = InkStructure(
            as_texture(outline.width_map, "width_map"),
            outline.parameters["width_channel"].choices.index(outline.width_channel),
            bool(outline.crease_width),
            bool(outline.contact_width),
            bool(outline.cutout_width),
            isinstance(material, MToon) and bool(outline.multiply),
            isinstance(material, MToon) and material.moves_uvs,
        )
    return Structure(
        type(material),
        () if live else trivial_values(material.without_base_color),
        textures_of(material),
        max(each for each in (0, HALF, 1) if each <= material.base_rgba[3]),
        bool(getattr(material, "occlusion_distance", 0)),
        inked,
        _character_structure(material, live),
    )


def _character_structure(material: Material, live: bool) -> CharacterStructure:
    if not isinstance(material, Anime):
        return CharacterStructure()
    return CharacterStructure(
        material.role,
        live or bool(material.hair_shadow),
        live or any(_through_hair(material)),
        bool(material.hair_smoothing),
        bool(material.hair_smoothing) and material.face_smoothing == 1,
        material.file_shade_map and material.shade_map is None,
    )


def _through_hair(material: Material) -> tuple[float, float]:
    return (
        (material.eyes_through_hair, material.brows_through_hair)
        if isinstance(material, Anime)
        else (0, 0)
    )


class Style:
    """A material and an outline on the GPU. The base colour travels with each instance instead."""

    def __init__(self, gpu: Gpu, look: Look, live: bool) -> None:
        self.look = look
        self.structure = structure_of(look, live)
        self.material = Values(gpu, look.material.without_base_color, _header(look.material))

    def update(self, recorder: Recorder, look: Look) -> None:
        """Takes the values of another look of the same structure."""
        self.look = look
        self.material.update(recorder, look.material.without_base_color, _header(look.material))

    def ink_row(self) -> bytes:
        """As InkStyle in ink/tracing.wgsl."""
        return _header(self.look.material) + pack(self.look.outline or _NO_OUTLINE)


def plain_style(gpu: Gpu) -> Style:
    return Style(gpu, Look(TwoBand()), live=False)


class PaintBinding(NamedTuple):
    """What a draw reads of a file's material, and no more, so that more draws can be merged."""

    texture: Texture | None = None
    normal_map: Texture | None = None
    emission_map: Texture | None = None
    alpha: AlphaUse | None = None
    cutoff: float = 0.0
    normal_scale: float = 1.0
    emission: Vector = (0, 0, 0)
    emission_reads_second_uvs: float = 0.0
    shade_map: Texture | None = None
    """The file's own, for a material that takes it in place of one that it was not given."""
    uniforms: "PaintUniforms | None" = None
    """Set if an expression can change the material."""


def alpha_use(paint: Paint) -> AlphaUse | None:
    if (
        paint.alpha_mode == "opaque"
        or not paint.texture
        or paint.texture.picture.alpha_range[0] == 1
    ):
        return None
    if paint.alpha_mode == "blend":
        return AlphaUse()
    return AlphaUse(paint.alpha_cutoff / max(paint.color[3], 1e-6)) if paint.alpha_cutoff else None


class PaintUniforms:
    """The buffers through which each pass reads one material that an expression can change."""

    def __init__(self) -> None:
        self._buffers: dict[PaintBinding, wgpu.GPUBuffer] = {}
        self._changes: dict[str, Any] = {}
        self._written = Recorded()

    def buffer_for(self, gpu: Gpu, paint: PaintBinding) -> wgpu.GPUBuffer:
        if (key := paint._replace(uniforms=None)) not in self._buffers:
            self._buffers[key] = gpu.upload(_paint_bytes(key, self._changes), "UNIFORM|COPY_DST")
        return self._buffers[key]

    def update(self, recorder: Recorder, values: PaintValues) -> None:
        uv_change = (*values.uv_scale.tolist(), *values.uv_offset.tolist())
        self._changes = {"emission": tuple(values.emission.tolist()), "uv_change": uv_change}
        if recorder.must_update(self._written, self._changes):
            for paint, buffer in self._buffers.items():
                recorder.write(buffer, _paint_bytes(paint, self._changes))


def _paint_bytes(paint: PaintBinding, changes: dict[str, Any]) -> bytes:
    values: dict[str, Any] = paint._asdict() | {"uv_change": (1, 1, 0, 0)}
    return PAINT.pack(**values | changes)


def paint_resources(gpu: Gpu, paint: PaintBinding) -> dict[str, object]:
    changing = paint.uniforms and paint.uniforms.buffer_for(gpu, paint)
    return {
        "paint": changing or gpu.upload(_paint_bytes(paint, {}), "UNIFORM"),
        **sampled(gpu, "base", paint.texture, srgb=True, alpha=paint.alpha),
        **sampled(gpu, "normal", paint.normal_map, srgb=False),
        **sampled(gpu, "emission", paint.emission_map, srgb=True),
        **(sampled(gpu, "shade_map", paint.shade_map, srgb=True) if paint.shade_map else {}),
    }


def _header(material: Material) -> bytes:
    distance = getattr(material, "occlusion_distance", 0.0)
    return STYLE.pack(
        opacity=material.base_rgba[3],
        occlusion_distance=distance,
        through_hair=_through_hair(material),
    )


def _uniform_bytes(header: bytes, values: Parameters) -> bytes:
    # A buffer cannot be empty, though an effect may have no parameters.
    return header + pack(values) or bytes(16)


def _table(gpu: Gpu, ramp: ColorRamp) -> wgpu.GPUTexture:
    rows, cells, _ = ramp.table.shape
    texture = gpu.texture((cells, rows), "rgba32float", "TEXTURE_BINDING|COPY_DST")
    layout = {"bytes_per_row": ramp.table.strides[0]}
    gpu.device.queue.write_texture({"texture": texture}, ramp.table, layout, texture.size)
    return texture
