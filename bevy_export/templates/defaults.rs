//! The values of the exported looks.

// An artist's number may happen to lie near a famous one, and a look's name may sound like a method.
#![allow(clippy::approx_constant, clippy::self_named_constructors, clippy::should_implement_trait)]
#![allow(clippy::wrong_self_convention)]

use crate::*;

impl Look {
    /// Those of the exported looks, in order.
    pub const NAMES: [&str; __COUNT__] = [__NAMES__];

    /// The exported look that has one of [`Look::NAMES`].
    pub fn named(name: &str) -> Option<Self> {
        match name {
            __ARMS__
            _ => None,
        }
    }

    __LOOKS__
}

impl Default for Look {
    fn default() -> Self {
        Self::__FIRST__()
    }
}

__DEFAULTS__
