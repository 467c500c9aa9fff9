// Draws surfaces. Joined with mesh_bare.wgsl or mesh_mapped.wgsl, which supply the vertices.

/// How enclosed each pixel is, and how thick the mesh is there.
@group(0) @binding(3) var enclosure: texture_2d<f32>;
@group(1) @binding(0) var<uniform> stored_material: MaterialParameters;
var<private> material: MaterialParameters;

/// A fragment before lighting.
struct Painted {
    pixel: vec2f,
    position: vec3f,
    /// Before and after normal mapping.
    smooth_normal: vec3f,
    normal: vec3f,
    /// The instance's tint, the texture and the vertex colour, which multiply to the albedo.
    tint: vec4f,
    texel: vec4f,
    vertex_color: vec4f,
    emission: vec3f,
    uv: Uv,
    /// The mesh's typical facet length and radius of curvature.
    shape: vec2f,
}

/// Geometry layers have no use for a colour, and carry the IDs in its place.
fn tint_of(instance: Instance) -> vec4f {
    return select(instance.tint, vec4f(instance.facts.xy, 0.0, instance.tint.a), DRAWS_GEOMETRY);
}

fn alpha_of(painted: Painted) -> f32 {
    return painted.tint.a * painted.texel.a * painted.vertex_color.a;
}

fn surface_of(painted: Painted, side: f32) -> Surface {
    var surface: Surface;
    surface.position = painted.position;
    surface.position_dx = dpdx(painted.position);
    surface.position_dy = dpdy(painted.position);
    surface.normal = painted.normal * side;
    surface.to_eye = towards_eye(frame.lens, painted.position);
    surface.view_from_world = view_from_world(frame.lens);
    surface.plain_albedo = painted.tint.rgb * painted.texel.rgb;
    surface.albedo = surface.plain_albedo * painted.vertex_color.rgb;
    surface.vertex_color = painted.vertex_color;
    surface.texture_alpha = painted.texel.a;
    surface.uv = painted.uv;
    surface.pixel = painted.pixel + frame.tile_corner;
    if OCCLUDED {
        let at = surface.pixel / frame.image_size * vec2f(textureDimensions(enclosure));
        let measured = textureLoad(enclosure, min(vec2u(at), textureDimensions(enclosure) - 1u), 0);
        surface.occlusion.value = measured.x;
        surface.thickness = measured.y;
    }
    if ANTIALIAS {
        surface.smoothing = 1.0;
        surface.normal_dx = dpdx(surface.normal);
        surface.normal_dy = dpdy(surface.normal);
        surface.occlusion.slope = vec2f(dpdx(surface.occlusion.value), dpdy(surface.occlusion.value));
    }
    return surface;
}

/// The fragment as this frame's layer shows it.
fn shaded(painted: Painted, front: bool) -> vec4f {
    let side = select(-1.0, 1.0, front);
    let surface = surface_of(painted, side);
    if DRAWS_LINES {
        return vec4f(0.0);
    } else if DRAWS_NORMALS {
        return normal_as_color(surface.view_from_world * surface.normal);
    }
    let across = direction_of(cross(direction_of(surface.position_dy), direction_of(surface.position_dx)));
    let facet = across * sign(dot(across, surface.to_eye));
    look_up_shadows(surface.position, mat2x3f(painted.smooth_normal * side, facet), painted.shape);
    var color = surface.albedo;
    if !UNLIT {
        color = shade(surface) + emit(painted.emission);
    }
    // The cap is the largest value of the glow's 16-bit target.
    return vec4f(select(color, min(emitted_light, vec3f(6e4)), DRAWS_GLOW), 1.0);
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = shaded(painted, front);
    if CUT_OUT && alpha_of(painted) < paint.cutoff {
        discard;
    }
    return for_target(color);
}

/// Runs once per sample. Alpha-to-coverage would write the partial alpha too, and naga translates
/// `sample_mask` into invalid SPIR-V and GLSL.
@fragment
fn smooth_cut_out(
    in: Varyings,
    @builtin(front_facing) front: bool,
    @builtin(sample_index) index: u32,
) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = shaded(painted, front);
    let alpha = alpha_of(painted);
    let coverage = saturate(0.5 + (alpha - paint.cutoff + TIE_BREAK) / max(fwidth(alpha), TIE_BREAK));
    if f32(index) >= round(4.0 * coverage) {
        discard;
    }
    return for_target(color);
}

@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let kept = step(paint.cutoff, alpha_of(painted));
    let alpha = saturate(paint.opacity * mix(kept, alpha_of(painted), paint.blended));
    let color = shaded(painted, front).rgb;
    return vec4f(select(saturate(color), color, DRAWS_GLOW) * alpha, alpha);
}

@fragment
fn depth_only(in: Varyings) {
    if alpha_of(painted_at(in)) < paint.cutoff {
        discard;
    }
}

/// As passes/geometry.wgsl reads it.
@fragment
fn geometry(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    let painted = painted_at(in);
    if CUT_OUT && alpha_of(painted) < paint.cutoff {
        discard;
    }
    let axes = view_from_world(frame.lens);
    let depth = (axes * (frame.origin - painted.position)).z;
    let normal = vec3u(round(511.0 * (axes * select(-painted.normal, painted.normal, front)) + 511.0));
    let last = select(u32(painted.tint.y), bitcast<u32>(paint.occlusion_distance), DRAWS_FRONTS);
    return vec4u(bitcast<u32>(depth), dot(normal, vec3u(1u, 1u << 10u, 1u << 20u)), u32(painted.tint.x), last);
}
