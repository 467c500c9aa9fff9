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

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> material: MaterialParameters;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var normal_sampler: sampler;

@fragment
fn fragment(in: bevy_io::VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let side = select(-1.0, 1.0, front != bevy_is_mirrored(in.instance_index));
    let normal = bevy_normal(in);
    let color = bevy_paint_color(in);
    let uv = bevy_paint_uv(bevy_uvs(in), paint.channels.x);

    let lens = bevy_lens();
    var surface: Surface;
    surface.position = in.world_position.xyz;
    surface.normal = normal * side;
    if SMOOTH_EDGES {
        // `side` comes from a storage buffer, which some drivers do not read for helper pixels.
        surface.normal_dx = dpdx(normal) * side;
        surface.normal_dy = dpdy(normal) * side;
    }
    surface.to_eye = towards_eye(lens, surface.position);
    surface.albedo = material.base_color.rgb * color.rgb;
    surface.uv = Uv(uv, dpdx(uv), dpdy(uv));
    surface.view_from_world = view_from_world(lens);

    bevy_find_lights(in, direction_of(in.world_normal) * side);
    let shaded = shade(surface);
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
#ifdef MAY_DISCARD
    if color.a < paint.cutoff {
        discard;
    }
#endif
    let coverage = mix(step(paint.cutoff, color.a), color.a, paint.blended);
    let alpha = saturate(material.base_color.a * coverage);
    return bevy_for_blending(bevy_fogged(vec4f(shaded, alpha), surface.position, in.position.xy));
}

fn bevy_normal(in: bevy_io::VertexOutput) -> vec3f {
    var normal = direction_of(in.world_normal);
#ifdef VERTEX_TANGENTS
    if NORMAL_MAPPED {
        let uv = bevy_paint_uv(bevy_uvs(in), paint.channels.y);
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
