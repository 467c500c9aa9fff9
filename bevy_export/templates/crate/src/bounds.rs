//! Boxes whose sides follow the axes.

// Without the feature, only the ground uses them.
#![cfg_attr(not(feature = "outlines"), allow(dead_code))]

use bevy::{math::Affine3A, prelude::*};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub fn round(center: Vec3A, reach: Vec3A) -> Self {
        Self {
            min: center - reach,
            max: center + reach,
        }
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// It holds all that lies within `margin` of this one, once that has been moved.
    pub fn moved(self, margin: f32, matrix: &Affine3A) -> Self {
        let (center, reach) = (
            self.min.midpoint(self.max),
            0.5 * (self.max - self.min) + margin,
        );
        Self::round(
            matrix.transform_point3a(center),
            matrix.matrix3.abs() * reach,
        )
    }
}
