// A toon material for Bevy, exported by wgtoon. `fragment` hands each pixel to `shade`, at the end.

#import bevy_pbr::{forward_io as bevy_io, mesh_view_bindings as bevy_view}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> material: MaterialParameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var base_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var base_sampler: sampler;

/// Bevy's default sun, 10,000 lux, at its default exposure. It shows the authored colours.
const BEVY_DAYLIGHT = 10000.0 / (1.2 * exp2(9.7));

@fragment
fn fragment(in: bevy_io::VertexOutput) -> @location(0) vec4f {
    let camera = bevy_view::view.world_from_view;
    let is_orthographic = bevy_view::view.clip_from_view[3].w == 1.0;
    var surface: Surface;
    surface.position = in.world_position.xyz;
    surface.position_dx = dpdx(surface.position);
    surface.position_dy = dpdy(surface.position);
    surface.normal = normalize(in.world_normal);
    surface.normal_dx = dpdx(surface.normal);
    surface.normal_dy = dpdy(surface.normal);
    surface.smoothing = 1.0;
    surface.to_eye = normalize(select(camera[3].xyz - surface.position, camera[2].xyz, is_orthographic));
    surface.view_from_world = transpose(mat3x3f(camera[0].xyz, camera[1].xyz, camera[2].xyz));
    surface.pixel = in.position.xy - bevy_view::view.viewport.xy;
    surface.image_height = bevy_view::view.viewport.w;
    surface.vertex_color = vec4f(1.0);
#ifdef VERTEX_COLORS
    surface.vertex_color = in.color;
#endif
#ifdef VERTEX_UVS_A
    surface.uv = moved_uv(Uv(in.uv, dpdx(in.uv), dpdy(in.uv)), bevy_view::globals.time);
#endif
    let texel = textureSample(base_texture, base_sampler, surface.uv.at);
    surface.texture_alpha = texel.a;
    surface.plain_albedo = material.base_color.rgb * texel.rgb;
    surface.albedo = surface.plain_albedo * surface.vertex_color.rgb;
    return vec4f(shade(surface), material.base_color.a);
}

fn light_count(surface: Surface) -> u32 {
    return max(bevy_view::lights.n_directional_lights, 1u);
}

/// Bevy's directional lights, with the brightest first.
fn light_at(surface: Surface, index: u32) -> Light {
    var key = 0u;
    for (var each = 1u; each < bevy_view::lights.n_directional_lights; each++) {
        let more = bevy_view::lights.directional_lights[each].color - bevy_view::lights.directional_lights[key].color;
        key = select(key, each, more.r + more.g + more.b > 0.0);
    }
    let slot = select(select(index, 0u, index == key), key, index == 0u);
    let color = bevy_view::lights.directional_lights[slot].color.rgb * bevy_view::view.exposure / BEVY_DAYLIGHT;
    return Light(bevy_view::lights.directional_lights[slot].direction_to_light, color, 1.0);
}
