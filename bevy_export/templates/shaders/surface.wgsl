// Hands Bevy's fragments to the model's `shade`, at the end of this file.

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

const SMOOTH_EDGES = #{SMOOTH_EDGES};
const NORMAL_MAPPED = #{NORMAL_MAPPED};
const EMISSION_MAPPED = #{EMISSION_MAPPED};
const UNLIT = #{UNLIT};

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> material: MaterialParameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var emission_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var emission_sampler: sampler;

@fragment
fn fragment(in: bevy_io::VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let side = select(-1.0, 1.0, front != bevy_is_mirrored(in.instance_index));
    let normal = bevy_normal(in);
    let uv = bevy_moved_uv(in, paint.channels.x);
    let texel = bevy_base_texel(uv.at);

    let lens = bevy_lens();
    var surface: Surface;
    surface.position = in.world_position.xyz;
    surface.position_dx = dpdx(surface.position);
    surface.position_dy = dpdy(surface.position);
    surface.normal = normal * side;
    if SMOOTH_EDGES {
        surface.smoothing = 1.0;
        // `side` comes from a storage buffer, which some drivers do not read for helper pixels.
        surface.normal_dx = dpdx(normal) * side;
        surface.normal_dy = dpdy(normal) * side;
    }
    surface.to_eye = towards_eye(lens, surface.position);
    surface.vertex_color = bevy_vertex_color(in);
    surface.plain_albedo = material.base_color.rgb * paint.color.rgb * texel.rgb;
    surface.albedo = surface.plain_albedo * surface.vertex_color.rgb;
    surface.texture_alpha = texel.a;
    surface.uv = uv;
    surface.pixel = in.position.xy - bevy_view::view.viewport.xy;
    surface.occlusion = bevy_occlusion(in.position.xy);
    // Bevy does not measure thickness, so the mesh is solid.
    surface.thickness = 1.0;
    surface.view_from_world = view_from_world(lens);

    var shaded = surface.albedo;
    if !UNLIT {
        let emission = bevy_emission(in);
        bevy_find_lights(in, direction_of(in.world_normal) * side);
        shaded = shade(surface) + emission;
    }
    let painted_alpha = paint.color.a * texel.a * surface.vertex_color.a;
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
#ifdef MAY_DISCARD
    if painted_alpha < paint.cutoff {
        discard;
    }
#endif
    let coverage = mix(step(paint.cutoff, painted_alpha), painted_alpha, paint.blended);
    let alpha = saturate(material.base_color.a * coverage);
    return bevy_for_blending(bevy_fogged(vec4f(shaded, alpha), surface.position, in.position.xy));
}

fn bevy_moved_uv(in: bevy_io::VertexOutput, channel: u32) -> Uv {
    let uv = bevy_paint_uv(bevy_uvs(in), channel);
    return moved_uv(Uv(uv, dpdx(uv), dpdy(uv)), bevy_view::globals.time);
}

fn bevy_emission(in: bevy_io::VertexOutput) -> vec3f {
    var emission = paint.emission.rgb;
    if EMISSION_MAPPED {
        let uv = bevy_moved_uv(in, paint.channels.z).at;
        emission *= textureSample(emission_texture, emission_sampler, uv).rgb;
    }
    return emission;
}

fn bevy_normal(in: bevy_io::VertexOutput) -> vec3f {
    var normal = direction_of(in.world_normal);
#ifdef VERTEX_TANGENTS
    if NORMAL_MAPPED {
        let uv = bevy_moved_uv(in, paint.channels.y).at;
        let texel = textureSampleBias(normal_texture, normal_sampler, uv, bevy_view::view.mip_bias);
        normal = mapped_normal(normal, in.world_tangent, texel.xyz, 1.0);
    }
#endif
    return normal;
}

/// In the form that the blend state of each `AlphaMode` expects.
fn bevy_for_blending(color: vec4f) -> vec4f {
#ifdef BLEND_MULTIPLY
    return vec4f(color.rgb * color.a, color.a);
#else
    return select(color, vec4f(color.rgb * color.a, 0.0), paint.additive != 0u);
#endif
}
