//! The materials and the outline. Their `Default`s are the exported look.

use bevy::{
    asset::embedded_asset,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

use crate::{
    paint::{Coat, Paint, PaintUniform, Painted, PipelineKey},
    restyle::{self, Model},
    shader,
};

pub(crate) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/prepass.wgsl");
    __REGISTRATIONS__
}

__MATERIALS__

/// An ink line of even width round a mesh. It follows skins and morph targets.
///
/// Put it beside a `Mesh3d` that has one of this crate's materials or a `StandardMaterial`.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Outline {
    __OUTLINE_FIELDS__
}
__OUTLINE_CHOICES__

/// The shader's `OutlineParameters`.
#[derive(ShaderType, Clone, PartialEq)]
pub(crate) struct OutlineUniform {
    __UNIFORM_FIELDS__
}

impl From<&Outline> for OutlineUniform {
    fn from(outline: &Outline) -> Self {
        Self {
            __UNIFORM_VALUES__
        }
    }
}
