//! The values of the exported look.

// An artist's number may happen to lie near a famous one.
#![allow(clippy::approx_constant)]

use bevy::prelude::*;

use crate::*;

impl Default for Look {
    fn default() -> Self {
        Self {
            material: default(),
            outline: __OUTLINE__,
            __OVERRIDES__
            smooth_edges: true,
        }
    }
}

__DEFAULTS__
