//! What makes one material's pipeline differ from another's.

use bevy::{
    prelude::*,
    render::render_resource::{BlendState, ColorWrites, Face, RenderPipelineDescriptor},
    shader::ShaderDefVal,
};

use crate::{Part, paint::Coat};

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

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    cull_mode: Option<Face>,
    writes_depth: bool,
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
        let is_sortable =
            paint.alpha_mode == AlphaMode::Blend && !paint.fades() && !paint.keeps_order;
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
        let is_multisampled = pipeline.multisample.count > 1;
        let switches = self.switches.iter().copied();
        let switches = switches.chain([("MULTISAMPLED_VIEW", is_multisampled)]);
        let mut defs: Vec<_> = switches.map(shader_def).collect();
        defs.extend(self.writes_depth.then(|| "WRITES_DEPTH".into()));
        let is_prepass = pipeline
            .vertex
            .shader_defs
            .contains(&"PREPASS_PIPELINE".into());
        pipeline.vertex.shader_defs.extend(defs.clone());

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
        for target in fragment.targets.iter_mut().flatten() {
            if self.has("DEPTH_ONLY") {
                target.write_mask = ColorWrites::empty();
            }
            // Where Bevy sorts by pixel it turns blending off, which what is not sorted still needs.
            if fragment.shader_defs.contains(&"OIT_ENABLED".into()) {
                target.blend.get_or_insert(BlendState::ALPHA_BLENDING);
            }
        }
    }
}
