//! The ink's pipelines, and their bind groups, which are filled by the names in the shaders.

// Later versions of Bevy give the descriptors more fields.
#![allow(clippy::needless_update)]

use std::sync::Mutex;

use bevy::{
    ecs::system::SystemParam,
    mesh::VertexBufferLayout,
    platform::collections::HashMap,
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice},
    shader::ShaderDefVal,
};

use crate::{
    pipeline::{Switch, shader_def},
    shaders,
};

/// One of the files in `src/shaders/ink`.
#[derive(PartialEq, Eq, Hash)]
pub struct Program {
    pub file: &'static str,
    pub computes: bool,
    /// Each has its group, its number and its name.
    pub bindings: &'static [(u32, u32, &'static str, Kind)],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Uniform,
    Storage,
    WrittenStorage,
    Sampler,
    FilteredTexture,
    FloatTexture,
    IntegerTexture,
    /// One of Bevy's, which has as many samples as the view.
    SceneTexture,
}

impl Kind {
    fn entry(self, samples: u32) -> BindGroupLayoutEntryBuilder {
        use binding_types::*;
        let unfiltered = TextureSampleType::Float { filterable: false };
        match self {
            Self::Uniform => uniform_buffer_sized(false, None),
            Self::Storage => storage_buffer_read_only_sized(false, None),
            Self::WrittenStorage => storage_buffer_sized(false, None),
            Self::Sampler => sampler(SamplerBindingType::Filtering),
            Self::FilteredTexture => texture_2d(TextureSampleType::Float { filterable: true }),
            Self::SceneTexture if samples > 1 => texture_2d_multisampled(unfiltered),
            Self::FloatTexture | Self::SceneTexture => texture_2d(unfiltered),
            Self::IntegerTexture => texture_2d(TextureSampleType::Uint),
        }
    }
}

/// One way to compile a program.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    program: &'static Program,
    /// Of Bevy's view.
    samples: u32,
    defs: Vec<ShaderDefVal>,
}

impl Variant {
    pub fn new(program: &'static Program, samples: u32) -> Self {
        let mut defs = vec![ShaderDefVal::UInt("SAMPLES".into(), samples)];
        defs.extend((samples > 1).then(|| "MULTISAMPLED".into()));
        Self {
            program,
            samples,
            defs,
        }
    }

    pub fn with(mut self, switches: impl IntoIterator<Item = Switch>) -> Self {
        self.defs.extend(switches.into_iter().map(shader_def));
        self
    }

    pub fn with_number(mut self, name: &'static str, value: u32) -> Self {
        self.defs.push(ShaderDefVal::UInt(name.into(), value));
        self
    }

    fn layout(&self, group: u32) -> BindGroupLayoutDescriptor {
        let entry = |&(_, number, _, kind): &(u32, u32, &str, Kind)| {
            let stages = match kind {
                _ if self.program.computes => ShaderStages::COMPUTE,
                Kind::Uniform | Kind::Storage => ShaderStages::VERTEX_FRAGMENT,
                _ => ShaderStages::FRAGMENT,
            };
            kind.entry(self.samples).build(number, stages)
        };
        let entries: Vec<_> = self
            .program
            .bindings
            .iter()
            .filter(|each| each.0 == group)
            .map(entry)
            .collect();
        BindGroupLayoutDescriptor::new(self.program.file, &entries)
    }

    fn groups(&self) -> impl Iterator<Item = u32> + use<> {
        0..=self
            .program
            .bindings
            .iter()
            .map(|each| each.0)
            .max()
            .unwrap_or(0)
    }
}

/// The rest of a render pipeline.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Raster {
    /// Of the vertex stage and the fragment stage.
    pub entry_points: (&'static str, &'static str),
    pub buffers: Vec<VertexBufferLayout>,
    pub primitive: PrimitiveState,
    pub target: Option<ColorTargetState>,
    pub depth: Option<DepthStencilState>,
    pub multisample: MultisampleState,
}

/// Depth is reversed, so what is as near or nearer passes.
// Later versions of Bevy make these fields optional.
#[allow(clippy::useless_conversion)]
pub fn depth_test(format: TextureFormat, writes: bool) -> DepthStencilState {
    DepthStencilState {
        format,
        depth_write_enabled: writes.into(),
        depth_compare: CompareFunction::GreaterEqual.into(),
        stencil: default(),
        bias: default(),
    }
}

/// What can be bound, by name. Of two with one name, the later counts.
#[derive(Clone, Default)]
pub struct Resources<'a>(Vec<(&'static str, BindingResource<'a>)>);

impl<'a> Resources<'a> {
    pub fn buffer(mut self, name: &'static str, buffer: &'a Buffer) -> Self {
        self.0.push((name, buffer.as_entire_binding()));
        self
    }

    pub fn with(mut self, name: &'static str, resource: impl IntoBinding<'a>) -> Self {
        self.0.push((name, resource.into_binding()));
        self
    }
}

/// Pipelines are queued when they are first asked for.
#[derive(Resource, Default)]
pub struct Programs {
    kernels: Mutex<HashMap<(Variant, &'static str), CachedComputePipelineId>>,
    rasters: Mutex<HashMap<(Variant, Raster), CachedRenderPipelineId>>,
}

#[derive(SystemParam)]
pub struct GpuParam<'w>(
    Res<'w, RenderDevice>,
    Res<'w, PipelineCache>,
    Res<'w, AssetServer>,
    Res<'w, Programs>,
);

impl GpuParam<'_> {
    pub fn get(&self) -> Gpu<'_> {
        Gpu {
            device: &self.0,
            cache: &self.1,
            server: &self.2,
            programs: &self.3,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Gpu<'w> {
    pub device: &'w RenderDevice,
    cache: &'w PipelineCache,
    server: &'w AssetServer,
    programs: &'w Programs,
}

impl<'w> Gpu<'w> {
    pub fn of(world: &'w World) -> Self {
        Self {
            device: world.resource(),
            cache: world.resource(),
            server: world.resource(),
            programs: world.resource(),
        }
    }

    pub fn upload(&self, usage: BufferUsages, contents: &[u8]) -> Buffer {
        self.device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("ink"),
            contents,
            usage,
        })
    }

    pub fn bind_group(&self, variant: &Variant, group: u32, resources: &Resources) -> BindGroup {
        let entry = |&(_, binding, name, _): &(u32, u32, &str, Kind)| {
            let found = resources.0.iter().rfind(|each| each.0 == name);
            let resource = found
                .unwrap_or_else(|| panic!("nothing is bound as {name}"))
                .1
                .clone();
            BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = variant
            .program
            .bindings
            .iter()
            .filter(|each| each.0 == group)
            .map(entry)
            .collect();
        let layout = self.cache.get_bind_group_layout(&variant.layout(group));
        self.device
            .create_bind_group(variant.program.file, &layout, &entries)
    }

    pub fn bind_groups(&self, variant: &Variant, resources: &Resources) -> Vec<BindGroup> {
        variant
            .groups()
            .map(|group| self.bind_group(variant, group, resources))
            .collect()
    }

    /// Runs each entry point with its numbers of workgroups. False if one is still being compiled.
    pub fn dispatch(
        &self,
        pass: &mut ComputePass,
        variant: &Variant,
        resources: &Resources,
        steps: &[(&'static str, UVec2)],
    ) -> bool {
        for (index, group) in self.bind_groups(variant, resources).iter().enumerate() {
            pass.set_bind_group(index as u32, &**group, &[]);
        }
        let mut kernels = self.programs.kernels.lock().unwrap();
        let mut is_ready = true;
        for &(entry_point, workgroups) in steps {
            let id = *kernels
                .entry((variant.clone(), entry_point))
                .or_insert_with(|| {
                    self.cache
                        .queue_compute_pipeline(ComputePipelineDescriptor {
                            label: Some(entry_point.into()),
                            layout: variant
                                .groups()
                                .map(|group| variant.layout(group))
                                .collect(),
                            shader: self.server.load(shaders::path(variant.program.file)),
                            shader_defs: variant.defs.clone(),
                            entry_point: Some(entry_point.into()),
                            ..default()
                        })
                });
            match self.cache.get_compute_pipeline(id) {
                Some(pipeline) => {
                    pass.set_pipeline(pipeline);
                    pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
                }
                None => is_ready = false,
            }
        }
        is_ready
    }

    /// `None` while it is being compiled.
    pub fn render_pipeline(
        &self,
        variant: &Variant,
        raster: &Raster,
    ) -> Option<&'w RenderPipeline> {
        let mut rasters = self.programs.rasters.lock().unwrap();
        let id = *rasters
            .entry((variant.clone(), raster.clone()))
            .or_insert_with(|| {
                let shader = self.server.load(shaders::path(variant.program.file));
                self.cache.queue_render_pipeline(RenderPipelineDescriptor {
                    label: Some(raster.entry_points.1.into()),
                    layout: variant
                        .groups()
                        .map(|group| variant.layout(group))
                        .collect(),
                    vertex: VertexState {
                        shader: shader.clone(),
                        shader_defs: variant.defs.clone(),
                        entry_point: Some(raster.entry_points.0.into()),
                        buffers: raster.buffers.clone(),
                        ..default()
                    },
                    fragment: Some(FragmentState {
                        shader,
                        shader_defs: variant.defs.clone(),
                        entry_point: Some(raster.entry_points.1.into()),
                        targets: Vec::from_iter(raster.target.clone().map(Some)),
                        ..default()
                    }),
                    primitive: raster.primitive,
                    depth_stencil: raster.depth.clone(),
                    multisample: raster.multisample,
                    ..default()
                })
            });
        self.cache.get_render_pipeline(id)
    }
}
