//! A toon material for Bevy __BEVY__, exported by wgtoon. Its `Default` is the look.
//!
//! Add `MaterialPlugin::<__MATERIAL__>::default()` to the app, and give meshes a
//! `MeshMaterial3d<__MATERIAL__>`. The shader reads the camera and the directional lights itself.

use bevy::{prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};

__DOC__
#[derive(Asset, AsBindGroup, TypePath, Debug, Clone)]
pub struct __MATERIAL__ {
    __FIELDS__
    /// Multiplies `base_color`.
    #[texture(1)]
    #[sampler(2)]
    pub base_texture: Option<Handle<Image>>,
}

impl Default for __MATERIAL__ {
    fn default() -> Self {
        Self {
            __VALUES__
            base_texture: None,
        }
    }
}

impl Material for __MATERIAL__ {
    fn fragment_shader() -> ShaderRef {
        "__SHADER__".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.base_color.alpha < 1.0 {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        }
    }
}
