//! Reads a mesh's vertices, with a default for each attribute that it lacks.

use bevy::{mesh::VertexAttributeValues as Values, prelude::*};

use crate::topology::attribute;

pub struct Vertices<'a> {
    normals: &'a [[f32; 3]],
    uvs: [&'a [[f32; 2]]; 2],
    colors: &'a [[f32; 4]],
    joints: &'a [[u16; 4]],
    weights: &'a [[f32; 4]],
}

impl<'a> Vertices<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let pairs = |which| match attribute(mesh, which) {
            Some(Values::Float32x2(all)) => &all[..],
            _ => &[],
        };
        let quadruples = |which| match attribute(mesh, which) {
            Some(Values::Float32x4(all)) => &all[..],
            _ => &[],
        };
        Self {
            normals: attribute(mesh, Mesh::ATTRIBUTE_NORMAL)
                .and_then(Values::as_float3)
                .unwrap_or_default(),
            uvs: [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].map(pairs),
            colors: quadruples(Mesh::ATTRIBUTE_COLOR),
            joints: match attribute(mesh, Mesh::ATTRIBUTE_JOINT_INDEX) {
                Some(Values::Uint16x4(all)) => all,
                _ => &[],
            },
            weights: quadruples(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        }
    }

    pub fn is_skinned(&self) -> bool {
        !self.joints.is_empty()
    }

    pub fn normal(&self, vertex: usize) -> Vec3 {
        self.normals
            .get(vertex)
            .map_or(Vec3::ZERO, |&each| Vec3::from(each).normalize_or_zero())
    }

    /// Both sets.
    pub fn uvs(&self, vertex: usize) -> Vec4 {
        let [first, second] = self
            .uvs
            .map(|set| set.get(vertex).map_or(Vec2::ZERO, |&each| each.into()));
        (first, second).into()
    }

    pub fn color(&self, vertex: usize) -> Vec4 {
        self.colors
            .get(vertex)
            .map_or(Vec4::ONE, |&each| each.into())
    }

    /// As floats, which is how the shaders take them.
    pub fn joints(&self, vertex: usize) -> Vec4 {
        self.joints
            .get(vertex)
            .map_or(Vec4::ZERO, |each| each.map(f32::from).into())
    }

    pub fn weights(&self, vertex: usize) -> Vec4 {
        self.weights
            .get(vertex)
            .map_or(Vec4::ZERO, |&each| each.into())
    }
}
