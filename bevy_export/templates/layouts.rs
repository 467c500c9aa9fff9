//! The structs, constants and bindings that Rust shares with the ink's shaders.

use bytemuck::{Pod, Zeroable};

use super::programs::{Kind, Program};

__CONSTANTS__

__STRUCTS__

__PROGRAMS__
