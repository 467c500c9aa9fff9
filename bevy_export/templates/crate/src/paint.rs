//! What every material has besides its model's parameters.

use bevy::{
    math::Affine2,
    prelude::*,
    render::render_resource::{Face, ShaderType},
};

use crate::{shaders::SOLID_ALPHA, version::UvChannel};

/// How a surface is painted, as a glTF material says it.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[reflect(Default, Debug, Clone)]
pub struct Paint {
    /// The file's colour factor. The material's `base_color` multiplies it.
    pub color: LinearRgba,
    /// Light that is added after shading.
    pub emission: LinearRgba,
    /// Light that is added last of all, unlit or not. [`Flash`](crate::Flash) sets it.
    pub flash: LinearRgba,
    /// Fades the surface with its line and its shadow. [`Fade`](crate::Fade) sets it.
    pub opacity: f32,
    /// Shows the colours as they are, without the model.
    pub unlit: bool,
    /// What the alpha of `color`, the base texture and the vertex colours means.
    pub alpha_mode: AlphaMode,
    /// `None` draws both sides. A mirrored mesh needs `Face::Front`.
    #[reflect(ignore, clone)]
    pub cull_mode: Option<Face>,
    /// Moves the UVs of every texture.
    pub uv_transform: Affine2,
    /// The UVs of the base texture, and of the model's own textures.
    pub base_channel: UvChannel,
    /// The UVs of the normal map.
    pub normal_channel: UvChannel,
    /// The UVs of the emission map.
    pub emission_channel: UvChannel,
    /// Multiplies the tilt of the normal map.
    pub normal_scale: f32,
    /// Vertex colours are then neither colour nor alpha, though a model may read them as data.
    pub ignores_vertex_colors: bool,
    /// The base texture's colours are multiplied by its alpha, as in the copies that a look makes.
    pub premultiplied: bool,
    /// The base texture is mostly a wide gradient, like smoke, with no edge for a line to follow.
    pub fades_out: bool,
    /// As for `StandardMaterial`: moves it forward, in depth and in the order of blending.
    pub depth_bias: f32,
    /// Of surfaces that lie in one plane, the one in the highest layer shows, whole.
    pub layer: u32,
    /// A blended surface is drawn whole in that order, as MToon asks, and never sorted by pixel.
    pub keeps_order: bool,
    /// A blended surface hides what is drawn behind it later.
    pub writes_depth: bool,
    /// Anti-aliases what `Msaa` does not reach: bands, highlights, rims, cut-outs and ink.
    pub smooth_edges: bool,
    /// The crate sets this on the materials of the extra passes that it adds.
    pub part: Part,
}

/// Which of a see-through surface's passes a material draws.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[reflect(Default, Debug, Clone)]
pub enum Part {
    /// All of the surface.
    #[default]
    Whole,
    /// Where a blended surface is opaque. It is drawn first, and hides what is behind it.
    Solid,
    /// Only the depth of a fading surface, so that it does not show its own inside.
    Depth,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            color: LinearRgba::WHITE,
            emission: LinearRgba::BLACK,
            flash: LinearRgba::BLACK,
            opacity: 1.0,
            unlit: false,
            alpha_mode: AlphaMode::Opaque,
            cull_mode: Some(Face::Back),
            uv_transform: Affine2::IDENTITY,
            base_channel: UvChannel::Uv0,
            normal_channel: UvChannel::Uv0,
            emission_channel: UvChannel::Uv0,
            normal_scale: 1.0,
            ignores_vertex_colors: false,
            premultiplied: false,
            fades_out: false,
            depth_bias: 0.0,
            layer: 0,
            keeps_order: false,
            writes_depth: false,
            smooth_edges: true,
            part: Part::Whole,
        }
    }
}

impl Paint {
    /// The alpha below which a cut-out has a hole.
    pub(crate) fn mask(&self) -> Option<f32> {
        match self.alpha_mode {
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::AlphaToCoverage => Some(0.5),
            _ => None,
        }
    }

    pub(crate) fn is_blended(&self) -> bool {
        self.alpha_mode != AlphaMode::Opaque && self.mask().is_none()
    }

    pub(crate) fn fades(&self) -> bool {
        self.opacity < 1.0
    }

    /// Hair, or a whole character, is often marked as blended, and is opaque nearly everywhere.
    pub(crate) fn has_solid_part(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend && self.color.alpha >= SOLID_ALPHA
    }

    /// Below this alpha, its `part` draws nothing.
    pub(crate) fn cutoff(&self) -> f32 {
        match self.mask() {
            Some(cutoff) => cutoff,
            None if self.is_blended() && self.part != Part::Whole => SOLID_ALPHA,
            None => -1.0,
        }
    }

    /// Times a material's `base_color`, whose alpha is opacity.
    pub(crate) fn under(&self, base_color: LinearRgba) -> Self {
        Self {
            color: LinearRgba::from_vec4(
                self.color.to_vec4() * base_color.with_alpha(1.0).to_vec4(),
            ),
            opacity: self.opacity * base_color.alpha,
            ..self.clone()
        }
    }

    /// The mode that Bevy draws it in. A fade blends even a surface that is painted opaque.
    pub(crate) fn drawn_mode(&self) -> AlphaMode {
        match self.part {
            Part::Whole if self.is_blended() => self.alpha_mode,
            _ if self.fades() => AlphaMode::Blend,
            _ if self.alpha_mode == AlphaMode::Opaque => AlphaMode::Opaque,
            _ => AlphaMode::Mask(self.cutoff()),
        }
    }
}

/// A [`Paint`] with its textures.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Coat {
    pub paint: Paint,
    pub base_texture: Option<Handle<Image>>,
    pub normal_texture: Option<Handle<Image>>,
    pub emission_texture: Option<Handle<Image>>,
    /// An outline's `multiply` takes the shaded colour, as MToon asks, and not the albedo.
    pub tints_ink_when_shaded: bool,
}

/// A material whose colours can be read.
pub trait Painted: Material {
    /// With the material's `base_color` multiplied in.
    fn coat(&self) -> Coat;
}

impl Painted for StandardMaterial {
    fn coat(&self) -> Coat {
        Coat {
            paint: Paint {
                color: self.base_color.into(),
                emission: self.emissive,
                unlit: self.unlit,
                alpha_mode: self.alpha_mode,
                cull_mode: self.cull_mode,
                uv_transform: self.uv_transform,
                base_channel: self.base_color_channel.clone(),
                normal_channel: self.normal_map_channel.clone(),
                emission_channel: self.emissive_channel.clone(),
                depth_bias: self.depth_bias,
                ..default()
            },
            base_texture: self.base_color_texture.clone(),
            normal_texture: self.normal_map_texture.clone(),
            emission_texture: self.emissive_texture.clone(),
            tints_ink_when_shaded: false,
        }
    }
}

/// The shaders' `Paint`.
#[derive(ShaderType, Debug, Clone, Default, PartialEq)]
pub struct PaintUniform {
    color: LinearRgba,
    uv_transform: Mat3,
    emission: Vec3,
    cutoff: f32,
    channels: UVec3,
    opacity: f32,
    flash: Vec3,
    normal_scale: f32,
}

impl From<&Paint> for PaintUniform {
    fn from(paint: &Paint) -> Self {
        let number = |channel: &UvChannel| u32::from(*channel == UvChannel::Uv1);
        Self {
            color: paint.color,
            uv_transform: paint.uv_transform.into(),
            emission: paint.emission.to_vec3(),
            cutoff: paint.cutoff(),
            channels: uvec3(
                number(&paint.base_channel),
                number(&paint.normal_channel),
                number(&paint.emission_channel),
            ),
            opacity: paint.opacity,
            flash: paint.flash.to_vec3(),
            normal_scale: paint.normal_scale,
        }
    }
}
