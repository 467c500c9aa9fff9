//! What every material has besides its model's parameters.

use bevy::{
    math::Affine2,
    prelude::*,
    render::render_resource::{Face, RenderPipelineDescriptor, ShaderType},
    shader::ShaderDefVal,
};

use crate::version::UvChannel;

/// How a surface is painted, as a glTF material says it.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[reflect(Default, Debug, Clone)]
pub struct Paint {
    /// The file's colour factor. The material's `base_color` multiplies it.
    pub color: LinearRgba,
    /// Light that is added after shading.
    pub emission: LinearRgba,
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
    /// Moves a blended surface forward in the order of drawing.
    pub depth_bias: f32,
    /// Anti-aliases the edges of bands, highlights and rims, which `Msaa` does not reach.
    pub smooth_edges: bool,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            color: LinearRgba::WHITE,
            emission: LinearRgba::BLACK,
            unlit: false,
            alpha_mode: AlphaMode::Opaque,
            cull_mode: Some(Face::Back),
            uv_transform: Affine2::IDENTITY,
            base_channel: UvChannel::Uv0,
            normal_channel: UvChannel::Uv0,
            emission_channel: UvChannel::Uv0,
            depth_bias: 0.0,
            smooth_edges: true,
        }
    }
}

impl Paint {
    /// Below this alpha there is a hole.
    pub(crate) fn cutoff(&self) -> Option<f32> {
        match self.alpha_mode {
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::AlphaToCoverage => Some(0.5),
            _ => None,
        }
    }

    pub(crate) fn is_blended(&self) -> bool {
        self.alpha_mode != AlphaMode::Opaque && self.cutoff().is_none()
    }

    /// With `color` multiplied by the red, green and blue of `tint`.
    pub(crate) fn tinted(&self, tint: LinearRgba) -> Self {
        let product = self.color.to_vec4() * tint.with_alpha(1.0).to_vec4();
        Self {
            color: LinearRgba::from_vec4(product),
            ..self.clone()
        }
    }

    /// A see-through `base_color` blends even a surface that is painted opaque.
    pub(crate) fn alpha_mode_at(&self, opacity: f32) -> AlphaMode {
        if opacity < 1.0 && !self.is_blended() {
            AlphaMode::Blend
        } else {
            self.alpha_mode
        }
    }
}

/// A [`Paint`] with its textures.
#[derive(Debug, Clone, Default)]
pub struct Coat {
    pub paint: Paint,
    pub base_texture: Option<Handle<Image>>,
    pub normal_texture: Option<Handle<Image>>,
    pub emission_texture: Option<Handle<Image>>,
}

/// A material whose colours can be read.
pub trait Painted: Material {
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
        }
    }
}

/// The shaders' `Paint`.
#[derive(ShaderType, Debug, Clone, PartialEq)]
pub struct PaintUniform {
    color: LinearRgba,
    uv_transform: Mat3,
    emission: LinearRgba,
    channels: UVec3,
    cutoff: f32,
    blended: f32,
    additive: u32,
}

impl From<&Paint> for PaintUniform {
    fn from(paint: &Paint) -> Self {
        let number = |channel: &UvChannel| u32::from(*channel == UvChannel::Uv1);
        Self {
            color: paint.color,
            uv_transform: paint.uv_transform.into(),
            emission: paint.emission,
            channels: uvec3(
                number(&paint.base_channel),
                number(&paint.normal_channel),
                number(&paint.emission_channel),
            ),
            cutoff: paint.cutoff().unwrap_or(-1.0),
            blended: paint.is_blended().into(),
            additive: (paint.alpha_mode == AlphaMode::Add).into(),
        }
    }
}

/// What makes one material's pipeline differ from another's.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub cull_mode: Option<Face>,
    /// The values of the shader's `const` switches.
    pub switches: Vec<(&'static str, bool)>,
}

impl PipelineKey {
    pub fn apply(&self, pipeline: &mut RenderPipelineDescriptor) {
        pipeline.primitive.cull_mode = self.cull_mode;
        for &(name, value) in &self.switches {
            let switch = ShaderDefVal::Bool(name.into(), value);
            pipeline.vertex.shader_defs.push(switch.clone());
            // Shadow and depth passes may have no fragment stage.
            if let Some(fragment) = &mut pipeline.fragment {
                fragment.shader_defs.push(switch);
            }
        }
    }
}
