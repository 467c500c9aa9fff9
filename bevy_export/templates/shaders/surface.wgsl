// Hands Bevy's fragments to the model's `shade`, at the end of this file.

#import bevy_pbr::{
    clustered_forward as bevy_clusters,
    forward_io as bevy_io,
    lighting as bevy_lighting,
    mesh_bindings as bevy_meshes,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    mesh_view_types as bevy_view_types,
    pbr_functions as bevy_functions,
    shadows as bevy_shadows,
}
#import bevy_render::bindless as bevy_bindless
#import bevy_core_pipeline::oit as bevy_oit

const NORMAL_MAPPED = #{NORMAL_MAPPED} == 1;
const EMISSION_MAPPED = #{EMISSION_MAPPED} == 1;
const UNLIT = #{UNLIT} == 1;
/// The file's alpha is opacity.
const BEVY_BLENDED = #{BLENDED} == 1;
const BEVY_ADDITIVE = #{ADDITIVE} == 1;
/// It only lays down depth, so that what fades does not show its own inside.
const BEVY_DEPTH_ONLY = #{DEPTH_ONLY} == 1;
/// It may be blended out of turn, in order of depth.
const BEVY_SORTABLE = #{SORTABLE} == 1;

@group(#{MATERIAL_BIND_GROUP}) @binding(3) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var emission_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var emission_sampler: sampler;

@fragment
fn fragment(in: bevy_io::VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    bevy_load_material(in.instance_index);
    let uv = bevy_moved_uv(in, paint.channels.x, bevy_view::globals.time);
    let painted = bevy_painted(paint.color, bevy_vertex_color(in), uv, bevy_view::view.mip_bias);
    var shaded = vec3f(0.0);
    if !BEVY_DEPTH_ONLY {
        shaded = bevy_shaded(in, front, painted, uv) + paint.flash;
    }
    var coverage = select(coverage_of(painted), saturate(alpha_of(painted)), BEVY_BLENDED);

#ifdef VISIBILITY_RANGE_DITHER
    bevy_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
#ifdef MAY_DISCARD
    // Under `Msaa`, the alpha of a smoothed cut-out becomes the share of the samples that it covers.
    coverage = select(step(0.5, coverage), coverage, ANTIALIAS && #{MULTISAMPLED_VIEW} == 1);
    if coverage <= 0.0 {
        discard;
    }
#endif
    let alpha = saturate(paint.opacity * coverage);
#ifdef WRITES_DEPTH
    if alpha <= 0.0 || (BEVY_DEPTH_ONLY && coverage < 0.5) {
        discard;
    }
#endif
    let color = bevy_fogged(vec4f(shaded, alpha), in.world_position.xyz, in.position.xy);
#ifdef OIT_ENABLED
    if BEVY_SORTABLE {
        // What is solid has been drawn already, and would only use up a layer.
        if alpha > 1.0 / 512.0 && alpha < BEVY_SOLID_ALPHA {
            bevy_sort(in.position, select(saturate(color), color, #{HDR_VIEW} == 1));
        }
        discard;
    }
#endif
    return bevy_for_blending(color);
}

fn bevy_shaded(in: bevy_io::VertexOutput, front: bool, painted: Painted, uv: Uv) -> vec3f {
    let side = select(-1.0, 1.0, front != bevy_is_mirrored(in.instance_index));
    let normal = bevy_normal(in);
    let lens = bevy_lens();
    var surface: Surface;
    surface.position = in.world_position.xyz;
    surface.position_dx = dpdx(surface.position);
    surface.position_dy = dpdy(surface.position);
    surface.normal = normal * side;
    if ANTIALIAS {
        surface.smoothing = 1.0;
        // `side` comes from a storage buffer, which some drivers do not read for helper pixels.
        surface.normal_dx = dpdx(normal) * side;
        surface.normal_dy = dpdy(normal) * side;
    }
    surface.to_eye = towards_eye(lens, surface.position);
    surface.vertex_color = painted.vertex_color;
    surface.plain_albedo = painted.tint.rgb * painted.texel.rgb;
    surface.albedo = tint_of(painted).rgb * painted.texel.rgb;
    surface.texture_alpha = painted.texel.a;
    surface.uv = uv;
    surface.pixel = in.position.xy - bevy_view::view.viewport.xy;
    surface.image_height = bevy_view::view.viewport.w;
    surface.occlusion = bevy_occlusion(in.position.xy);
    // Bevy does not measure thickness, so the mesh is solid.
    surface.thickness = 1.0;
    surface.view_from_world = view_from_world(lens);
    if UNLIT {
        return surface.albedo;
    }
    var emission = paint.emission;
    if EMISSION_MAPPED {
        emission *= bevy_emission_texel(bevy_moved_uv(in, paint.channels.z, bevy_view::globals.time).at);
    }
    bevy_find_lights(in, direction_of(in.world_normal) * side);
    surface.ambient = bevy_ambient(surface);
    return shade(surface) + emission;
}

fn bevy_normal(in: bevy_io::VertexOutput) -> vec3f {
    var normal = direction_of(in.world_normal);
#ifdef VERTEX_TANGENTS
    if NORMAL_MAPPED {
        let texel = bevy_normal_texel(bevy_moved_uv(in, paint.channels.y, bevy_view::globals.time).at);
        normal = mapped_normal(normal, in.world_tangent, texel, paint.normal_scale);
    }
#endif
    return normal;
}

fn bevy_emission_texel(uv: vec2f) -> vec3f {
    return textureSample(emission_texture, emission_sampler, uv).rgb;
}

fn bevy_normal_texel(uv: vec2f) -> vec3f {
    return textureSampleBias(normal_texture, normal_sampler, uv, bevy_view::view.mip_bias).xyz;
}

/// In the form that the blend state of each `AlphaMode` expects.
fn bevy_for_blending(color: vec4f) -> vec4f {
#ifdef BLEND_MULTIPLY
    return vec4f(color.rgb * color.a, color.a);
#else
#ifdef BLEND_PREMULTIPLIED_ALPHA
    return select(vec4f(color.rgb * paint.opacity, color.a), vec4f(color.rgb * color.a, 0.0), BEVY_ADDITIVE);
#else
    return color;
#endif
#endif
}
