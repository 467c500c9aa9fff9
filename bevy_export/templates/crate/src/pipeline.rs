//! What makes one material's pipeline differ from another's.

use bevy::{
    prelude::*,
    render::render_resource::{
        BlendState, ColorWrites, DepthBiasState, Face, RenderPipelineDescriptor, TextureFormat,
    },
    shader::ShaderDefVal,
};

use crate::{Paint, Part, paint::Coat, shaders::SORTS_BY_PIXEL};

/// The name and the value of one of a shader's `const` switches.
pub type Switch = (&'static str, bool);

pub fn shader_def((name, value): Switch) -> ShaderDefVal {
    ShaderDefVal::UInt(name.into(), value.into())
}

/// The switches of the code that reads the base texture, which every pass shares.
pub fn texture_switches(coat: &Coat) -> [Switch; 5] {
    [
        ("TEXTURED", coat.base_texture.is_some()),
        ("MASKED", coat.paint.mask().is_some()),
        ("HAS_HOLES", coat.paint.premultiplied),
        ("IGNORES_VERTEX_COLORS", coat.paint.ignores_vertex_colors),
        ("ANTIALIAS", coat.paint.smooth_edges),
    ]
}

/// A constant bias, as `StandardMaterial` has, and a number of layers.
pub fn bias_of(paint: &Paint) -> (i32, u32) {
    // Where it only orders the drawing of what is blended, it must not move any depth.
    let moves_depth = !paint.keeps_order && !paint.fades();
    (
        paint.depth_bias as i32 * i32::from(moves_depth),
        paint.layer,
    )
}

/// Each layer lies nearer than the last by more than rounding can move a depth.
pub fn depth_bias((constant, layers): (i32, u32)) -> DepthBiasState {
    DepthBiasState {
        constant: constant.saturating_add(24 * layers as i32),
        slope_scale: 0.01 * layers as f32,
        clamp: 0.0,
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    cull_mode: Option<Face>,
    writes_depth: bool,
    /// Of the rasteriser. See [`depth_bias`].
    bias: (i32, u32),
    is_blended_over: bool,
    switches: Vec<Switch>,
}

impl PipelineKey {
    /// It culls nothing, and keeps the state that Bevy chose.
    pub fn plain(switches: impl IntoIterator<Item = Switch>) -> Self {
        Self {
            switches: Vec::from_iter(switches),
            ..default()
        }
    }

    /// `maps` say which of its own textures the material has.
    pub fn new(coat: &Coat, maps: &[Switch]) -> Self {
        let paint = &coat.paint;
        let is_blended = paint.is_blended() && paint.part == Part::Whole;
        let is_sortable = is_blended
            && paint.alpha_mode == AlphaMode::Blend
            && !paint.fades()
            && !paint.keeps_order;
        let own = [
            ("NORMAL_MAPPED", coat.normal_texture.is_some()),
            ("EMISSION_MAPPED", coat.emission_texture.is_some()),
            ("UNLIT", paint.unlit),
            ("BLENDED", is_blended),
            ("ADDITIVE", paint.alpha_mode == AlphaMode::Add),
            ("DEPTH_ONLY", paint.part == Part::Depth),
            ("SORTABLE", is_sortable),
        ];
        Self {
            cull_mode: paint.cull_mode,
            bias: bias_of(paint),
            is_blended_over: paint.drawn_mode() == AlphaMode::Blend,
            writes_depth: paint.part == Part::Depth || (is_blended && paint.writes_depth),
            ..Self::plain([&texture_switches(coat), &own[..], maps].concat())
        }
    }

    fn has(&self, switch: &'static str) -> bool {
        self.switches.contains(&(switch, true))
    }

    // Later versions of Bevy make the depth state optional.
    #[allow(clippy::useless_conversion)]
    pub fn apply(&self, pipeline: &mut RenderPipelineDescriptor) {
        pipeline.primitive.cull_mode = self.cull_mode;
        let mut targets = pipeline
            .fragment
            .iter()
            .flat_map(|stage| &stage.targets)
            .flatten();
        let is_hdr = targets.any(|target| target.format == TextureFormat::Rgba16Float);
        let is_multisampled = pipeline.multisample.count > 1;
        let switches = self.switches.iter().copied();
        let switches =
            switches.chain([("MULTISAMPLED_VIEW", is_multisampled), ("HDR_VIEW", is_hdr)]);
        let mut defs: Vec<_> = switches.map(shader_def).collect();
        defs.extend(self.writes_depth.then(|| "WRITES_DEPTH".into()));
        let is_prepass = pipeline
            .vertex
            .shader_defs
            .contains(&"PREPASS_PIPELINE".into());
        pipeline.vertex.shader_defs.extend(defs.clone());

        if let Some(depth) = &mut pipeline.depth_stencil {
            depth.bias = depth_bias(self.bias);
        }

        // Shadow and depth passes may have no fragment stage.
        let Some(fragment) = &mut pipeline.fragment else {
            return;
        };
        fragment.shader_defs.extend(defs);
        if is_prepass {
            return;
        }
        let discards = fragment.shader_defs.contains(&"MAY_DISCARD".into());
        pipeline.multisample.alpha_to_coverage_enabled =
            discards && is_multisampled && self.has("MASKED") && self.has("ANTIALIAS");
        if let Some(depth) = pipeline
            .depth_stencil
            .as_mut()
            .filter(|_| self.writes_depth)
        {
            depth.depth_write_enabled = true.into();
        }
        let is_blending_off = fragment.shader_defs.contains(&SORTS_BY_PIXEL.into());
        for target in fragment.targets.iter_mut().flatten() {
            if self.has("DEPTH_ONLY") {
                target.write_mask = ColorWrites::empty();
            }
            // Where Bevy sorts by pixel it turns blending off, which what is not sorted still needs.
            if is_blending_off {
                target.blend = Some(match self.is_blended_over {
                    true => BlendState::ALPHA_BLENDING,
                    false => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
                });
            }
        }
    }
}
