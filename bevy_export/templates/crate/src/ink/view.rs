//! One camera's share of the frame, and the order of its passes.

use bevy::{
    camera::MainPassResolutionOverride,
    core_pipeline::prepass::ViewPrepassTextures,
    prelude::*,
    render::{
        camera::MipBias,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::RenderAdapterInfo,
        texture::{FallbackImage, GpuImage},
        view::{ExtractedView, ViewTarget},
    },
};
use bytemuck::bytes_of;
use wgpu::RenderPass;

use super::{
    canvas::Canvas,
    frame::{Frame, Item, Sight},
    instances::{Instances, Place},
    layouts::{self, WIDEST_STROKE, WORKGROUP},
    lines, marks,
    pool::{Buffers, Pool},
    programs::{Gpu, Program, Raster, Resources, Variant},
    strokes,
    view_uniform::{set_fog, uniform_of},
};
use crate::{Outline, OutlineUnits, version::scene_depth};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// After Bevy's opaque pass, so that particles and glass lie over the ink.
    Solid,
    /// After its transparent pass.
    Translucent,
}

/// One of Bevy's depth textures.
#[derive(Clone, Copy)]
pub struct SceneDepth<'w> {
    /// Without any stencil.
    pub texture: &'w TextureView,
    pub attachment: &'w TextureView,
    pub format: TextureFormat,
}

/// An item that the camera sees.
#[derive(Clone, Copy)]
pub struct Seen<'w> {
    pub instance: u32,
    pub item: &'w Item,
    pub place: Place,
    pub outline: &'w Outline,
}

pub struct View<'w> {
    pub gpu: Gpu<'w>,
    pub frame: &'w Frame,
    pub sight: &'w Sight,
    pub seen: Vec<Seen<'w>>,
    pub canvas: &'w Canvas,
    pub instances: &'w Instances,
    pub pool: &'w Buffers,
    pub target: &'w ViewTarget,
    pub depth: SceneDepth<'w>,
    pub prepass: Option<&'w ViewPrepassTextures>,
    pub samples: u32,
    /// Its place in the target.
    pub corner: UVec2,
    pub size: UVec2,
    pub rotation: Quat,
    /// Whether lines have soft edges.
    pub is_smooth: bool,
    world: &'w World,
    values: layouts::View,
    uniform: Buffer,
}

/// Records one stage of a camera's ink.
pub fn record(world: &World, camera: Entity, stage: Stage, encoder: &mut CommandEncoder) {
    let Some(view) = View::new(world, camera) else {
        return;
    };
    let traced = |stage| {
        let in_stage = |each: &&Seen| match stage {
            Stage::Solid => !each.item.is_see_through(),
            Stage::Translucent => each.item.translucent_from(view.frame).is_some(),
        };
        // Without `Msaa`, tracing also smooths the edges that have no ink.
        let is_traced = |each: &&Seen| each.outline.width > 0.0 || view.smooths_edges();
        Vec::from_iter(view.seen.iter().filter(in_stage).filter(is_traced).copied())
    };
    let (solid, translucent) = (traced(Stage::Solid), traced(Stage::Translucent));
    let has_outline = view.seen.iter().any(|each| each.outline.width > 0.0);
    let region_of = |all: &[Seen]| view.region(all, view.reach(all)).filter(|_| has_outline);
    match stage {
        Stage::Solid => {
            if let Some(region) = region_of(&[&solid[..], &translucent].concat()) {
                marks::draw(&view, encoder, stage, region);
                encoder.clear_buffer(view.canvas.grid.get(), 0, None);
            }
            if let Some(region) = region_of(&solid) {
                strokes::draw(&view, encoder, stage, &solid, region);
            }
        }
        Stage::Translucent => {
            if let Some(region) = region_of(&translucent) {
                marks::draw(&view, encoder, stage, region);
                strokes::draw(&view, encoder, stage, &translucent, region);
            }
            lines::draw(&view, encoder);
        }
    }
}

impl<'w> View<'w> {
    fn new(world: &'w World, camera: Entity) -> Option<Self> {
        let (frame, instances, canvas) = (
            world.resource::<Frame>(),
            world.resource::<Instances>(),
            world.resource::<Canvas>(),
        );
        let sight = frame
            .cameras
            .get(&camera)
            .filter(|_| canvas.size != UVec2::ZERO)?;
        let pool = world.resource::<Pool>().buffers.as_ref()?;
        let seen = |&index: &usize| {
            let item = &frame.items[index];
            Some(Seen {
                instance: index as u32,
                item,
                place: instances.places[index]?,
                outline: &frame.styles[item.style].0,
            })
        };
        let seen: Vec<_> = sight.items.iter().filter_map(seen).collect();

        let (gpu, camera) = (Gpu::of(world), world.entity(camera));
        let extracted = camera.get::<ExtractedView>()?;
        let size = camera
            .get::<MainPassResolutionOverride>()
            .map_or(extracted.viewport.zw(), |size| size.0);
        let mut values = uniform_of(extracted, size.as_vec2(), camera.get());
        values.mip_bias = camera.get::<MipBias>().map_or(0.0, |bias| bias.0);
        if let Some(fog) = &sight.fog {
            set_fog(&mut values, fog);
        }
        Some(Self {
            is_smooth: seen.iter().any(|each| each.item.coat.paint.smooth_edges),
            target: camera.get()?,
            depth: scene_depth(camera)?,
            prepass: camera.get(),
            samples: camera.get::<Msaa>()?.samples(),
            corner: extracted.viewport.xy(),
            rotation: extracted.world_from_view.rotation(),
            uniform: gpu.upload(BufferUsages::UNIFORM, bytes_of(&values)),
            gpu,
            frame,
            sight,
            seen,
            canvas,
            instances,
            pool,
            size,
            world,
            values,
        })
    }

    pub fn smooths_edges(&self) -> bool {
        self.is_smooth && self.samples == 1
    }

    pub fn variant(&self, program: &'static Program) -> Variant {
        Variant::new(program, self.samples)
    }

    /// What every program may bind.
    pub fn resources(&self) -> Resources<'_> {
        let motion = self
            .prepass
            .and_then(ViewPrepassTextures::motion_vectors_view);
        Resources::default()
            .buffer("view", &self.uniform)
            .with("scene_depth", self.depth.texture)
            .with("scene_motion", motion.unwrap_or(self.depth.texture))
            .with("picture", self.target.main_texture_view())
    }

    /// White if there is none, or it has not loaded.
    pub fn image(&self, image: Option<AssetId<Image>>) -> &'w GpuImage {
        let loaded = image.and_then(|id| self.world.resource::<RenderAssets<GpuImage>>().get(id));
        loaded.unwrap_or(&self.world.resource::<FallbackImage>().d2)
    }

    /// For a kernel that strides over a list of about this many items.
    pub fn thread_count(&self, items: f32) -> u32 {
        // An idle thread costs a software driver as much as a busy one, and a GPU nothing.
        let is_software =
            self.world.resource::<RenderAdapterInfo>().device_type == wgpu::DeviceType::Cpu;
        let per_thread = if is_software { 16.0 } else { 1.0 };
        WORKGROUP * ((items / per_thread) as u32 / WORKGROUP).clamp(2, 65535)
    }

    /// How many pixels from its edge any of their lines can reach.
    pub fn reach(&self, all: &[Seen]) -> f32 {
        let height = self.size.y as f32;
        let reach = |Seen { outline, .. }: &Seen| {
            let pixels = match outline.units {
                OutlineUnits::Pixels if outline.reference_height > 0.0 => {
                    outline.width * (height / outline.reference_height).max(1.0)
                }
                OutlineUnits::Pixels => outline.width,
                OutlineUnits::Screen => outline.width * height,
                OutlineUnits::World => WIDEST_STROKE,
            };
            let shares = [
                outline.inner_width,
                outline.contact_width,
                outline.cutout_width,
                outline.crease_width,
            ];
            (pixels * (1.0 + outline.swell)).min(WIDEST_STROKE)
                * shares.into_iter().fold(1.0, f32::max)
        };
        all.iter().map(reach).fold(0.0, f32::max)
    }

    /// The pixels within `margin` of the items, if any are in view.
    pub fn region(&self, all: &[Seen], margin: f32) -> Option<URect> {
        let (matrix, size) = (
            Mat4::from_cols_array_2d(&self.values.clip_from_world),
            self.size.as_vec2(),
        );
        let mut covered = Rect::EMPTY;
        for bounds in all.iter().map(|each| each.item.bounds) {
            for corner in 0..8 {
                let sides = BVec3A::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
                let clip = matrix * Vec3A::select(sides, bounds.max, bounds.min).extend(1.0);
                covered = match clip.w > 0.0 {
                    true => {
                        covered.union_point((clip.xy() / clip.w * vec2(0.5, -0.5) + 0.5) * size)
                    }
                    false => covered.union(Rect::from_corners(Vec2::ZERO, size)),
                };
            }
        }
        // The passes look a few texels beyond what they ink.
        let [min, max] = [covered.min - margin - 5.0, covered.max + margin + 6.0];
        let [min, max] = [min, max].map(|point| point.clamp(Vec2::ZERO, size).as_uvec2());
        min.cmplt(max).all().then_some(URect { min, max })
    }

    /// Draws one triangle over the viewport, with a program that has `whole_view`.
    pub fn fill(
        &self,
        pass: &mut RenderPass,
        variant: &Variant,
        raster: &Raster,
        resources: &Resources,
    ) {
        if self.set_pipeline(pass, variant, raster, resources) {
            pass.draw(0..3, 0..1);
        }
    }

    /// Sets its bind groups too. False while it is being compiled.
    pub fn set_pipeline(
        &self,
        pass: &mut RenderPass,
        variant: &Variant,
        raster: &Raster,
        resources: &Resources,
    ) -> bool {
        let Some(pipeline) = self.gpu.render_pipeline(variant, raster) else {
            return false;
        };
        pass.set_pipeline(pipeline);
        for (index, group) in self.gpu.bind_groups(variant, resources).iter().enumerate() {
            pass.set_bind_group(index as u32, &**group, &[]);
        }
        true
    }
}
