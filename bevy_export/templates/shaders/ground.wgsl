// A floor that shows nothing but the key light's shadow.

#import bevy_pbr::{
    clustered_forward as bevy_clusters,
    forward_io as bevy_io,
    lighting as bevy_lighting,
    mesh_bindings as bevy_meshes,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    mesh_view_types as bevy_view_types,
    shadows as bevy_shadows,
}

const ANTIALIAS = false;
/// It is drawn this many pixels' widths behind its place, so that the ink round a sole lies over it.
const SUNK = 24.0;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> ground: GroundParameters;

struct Shadow {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn falloff_bands() -> u32 {
    return 0u;
}

@fragment
fn fragment(in: bevy_io::VertexOutput) -> Shadow {
    bevy_find_lights(in, normalize(in.world_normal));
    let key = bevy_light(Surface(), 0u);
    let alpha = ground.color.a * (1.0 - key.visibility) * f32(brightest(key.color) > 0.0);
    if alpha == 0.0 {
        discard;
    }
    let lens = bevy_lens();
    let pixel = lens.pixel_size * (lens.clip_from_world * in.world_position).w;
    let sunk = in.world_position.xyz - towards_eye(lens, in.world_position.xyz) * SUNK * pixel;
    let clip = lens.clip_from_world * vec4f(sunk, 1.0);
    return Shadow(vec4f(ground.color.rgb, 1.0) * alpha, max(clip.z / clip.w, 0.0));
}
