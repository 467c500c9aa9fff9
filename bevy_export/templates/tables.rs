//! The parameters that a look file can set.

// A model's own default may happen to lie near a famous number.
#![allow(clippy::approx_constant)]

use toml::Value;

use super::{Checked, Parameters, values::*};
use crate::*;

pub const FORMAT_VERSION: i64 = __FORMAT_VERSION__;
pub const SECTIONS: &[&str] = &[__SECTIONS__];
pub const DEFAULT_MODEL: &str = __DEFAULT_MODEL__;
pub const MODELS: &[&str] = &[__MODELS__];

pub fn model_named(name: &str) -> Option<AnyMaterial> {
    match name {
        __NAMED__
        _ => None,
    }
}

pub fn parameters_of(material: &mut AnyMaterial) -> &mut dyn Parameters {
    match material {
        __VARIANTS__
    }
}

__TABLES__
