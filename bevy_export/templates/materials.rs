//! A material for each model. Its `Default` is the first use of that model in the exported looks.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

use crate::{
    model::{self, AnyModel, Model},
    paint::{Coat, Paint, PaintUniform, Painted},
    pipeline::PipelineKey,
    shaders,
};

pub(crate) fn plugin(app: &mut App) {
    __REGISTRATIONS__
}

/// The type of [`Look::material`](crate::Look::material): the model that the exported looks share,
/// or [`AnyMaterial`] if they have different ones.
pub type LookMaterial = __LOOK_MATERIAL__;

/// Any of the crate's materials. `into()` makes one.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[reflect(Debug, Clone)]
#[allow(clippy::large_enum_variant)]
pub enum AnyMaterial {
    __VARIANTS__
}

impl AnyMaterial {
    /// The tint that every model has.
    pub fn base_color_mut(&mut self) -> &mut LinearRgba {
        match self {
            __BASE_COLORS__
        }
    }

    pub(crate) fn as_model(&self) -> &dyn AnyModel {
        match self {
            __MODELS__
        }
    }
}

__MATERIALS__
