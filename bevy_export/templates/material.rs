__DOC__
#[derive(Asset, AsBindGroup, Reflect, Debug, Clone, PartialEq)]
#[reflect(Default, Debug, Clone)]
#[uniform(5, PaintUniform)]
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
__CHOICES__

impl Material for __MATERIAL__ {
    fn fragment_shader() -> ShaderRef {
        shader("__SHADER__")
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shader("prepass.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.paint.alpha_mode_at(self.base_color.alpha)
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
}

impl Painted for __MATERIAL__ {
    fn coat(&self) -> Coat {
        Coat {
            base_texture: self.base_texture.clone(),
            normal_texture: self.normal_texture.clone(),
            emission_texture: self.emission_texture.clone(),
            paint: self.paint.tinted(self.base_color),
        }
    }
}

impl From<&__MATERIAL__> for PaintUniform {
    fn from(material: &__MATERIAL__) -> Self {
        Self::from(&material.paint)
    }
}

impl From<&__MATERIAL__> for PipelineKey {
    fn from(material: &__MATERIAL__) -> Self {
        Self {
            cull_mode: material.paint.cull_mode,
            switches: vec![
                ("SMOOTH_EDGES", material.paint.smooth_edges),
                ("TEXTURED", material.base_texture.is_some()),
                ("NORMAL_MAPPED", material.normal_texture.is_some()),
                ("EMISSION_MAPPED", material.emission_texture.is_some()),
                ("UNLIT", material.paint.unlit),
                __SWITCHES__
            ],
        }
    }
}
