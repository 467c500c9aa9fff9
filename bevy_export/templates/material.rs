__DOC__
#[derive(Asset, AsBindGroup, Reflect, Debug, Clone, PartialEq)]
#[reflect(Default, Debug, Clone)]
#[data(0, __MATERIAL__Data, binding_array(10))]
#[bindless(index_table(range(0..__BINDING_COUNT__)))]
#[bind_group_data(PipelineKey)]
pub struct __MATERIAL__ {
    __FIELDS__
    /// Multiplies `base_color`.
    #[texture(1)]
    #[sampler(2)]
    pub base_texture: Option<Handle<Image>>,
    /// A normal map. The mesh needs tangents.
    #[texture(3)]
    #[sampler(4)]
    pub normal_texture: Option<Handle<Image>>,
    /// Multiplies the emission of `paint`.
    #[texture(6)]
    #[sampler(7)]
    pub emission_texture: Option<Handle<Image>>,
    /// Alpha mode, sidedness and the like.
    pub paint: Paint,
}

__ITEMS__

/// The shader's `BevyStored`.
#[derive(ShaderType)]
struct __MATERIAL__Data {
    parameters: __MATERIAL__Uniform,
    paint: PaintUniform,
}

impl From<&__MATERIAL__> for __MATERIAL__Data {
    fn from(material: &__MATERIAL__) -> Self {
        Self {
            parameters: material.into(),
            paint: (&material.paint.under(material.base_color)).into(),
        }
    }
}

impl From<&__MATERIAL__> for PipelineKey {
    fn from(material: &__MATERIAL__) -> Self {
        let maps = [
            __MAPS__
        ];
        Self::new(&material.coat(), &maps)
    }
}

impl From<__MATERIAL__> for AnyMaterial {
    fn from(material: __MATERIAL__) -> Self {
        Self::__VARIANT__(material)
    }
}

impl Material for __MATERIAL__ {
    fn fragment_shader() -> ShaderRef {
        shaders::path("__SHADER__").into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shaders::path("__PREPASS_SHADER__").into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.paint.under(self.base_color).drawn_mode()
    }

    fn depth_bias(&self) -> f32 {
        self.paint.depth_bias
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.apply(descriptor);
        Ok(())
    }
}

impl Model for __MATERIAL__ {
    fn with_coat(&self, coat: Coat) -> Self {
        Self {
            base_texture: coat.base_texture,
            normal_texture: coat.normal_texture,
            emission_texture: coat.emission_texture,
            paint: coat.paint,
            ..self.clone()
        }
    }

    fn paint_mut(&mut self) -> &mut Paint {
        &mut self.paint
    }
}

impl Painted for __MATERIAL__ {
    fn coat(&self) -> Coat {
        Coat {
            base_texture: self.base_texture.clone(),
            normal_texture: self.normal_texture.clone(),
            emission_texture: self.emission_texture.clone(),
            paint: self.paint.under(self.base_color),
            tints_ink_when_shaded: __TINTS_INK_WHEN_SHADED__,
        }
    }
}
