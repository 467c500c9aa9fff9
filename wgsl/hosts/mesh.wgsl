// Draws surfaces. Joined with mesh_bare.wgsl or mesh_mapped.wgsl, which supply the vertices.

@group(1) @binding(0) var<uniform> material: MaterialParameters;

/// A fragment before lighting.
struct Painted {
    position: vec3f,
    normal: vec3f,
    color: vec4f,
    uv: Uv,
    id: f32,
}

fn light_count(surface: Surface) -> u32 {
    return LIGHT_COUNT;
}

fn light_at(surface: Surface, index: u32) -> Light {
    return Light(frame.suns[index].direction, frame.suns[index].color, 1.0);
}

fn clip_position(position: vec3f) -> vec4f {
    return frame.lens.clip_from_world * vec4f(position, 1.0);
}

/// The fragment as this frame's layer shows it.
fn shaded(painted: Painted, front: bool) -> vec4f {
    var surface: Surface;
    surface.position = painted.position;
    surface.normal = select(-painted.normal, painted.normal, front);
    if ANTIALIAS {
        surface.normal_dx = dpdx(surface.normal);
        surface.normal_dy = dpdy(surface.normal);
    }
    surface.to_eye = towards_eye(frame.lens, painted.position);
    surface.albedo = painted.color.rgb;
    surface.plain_albedo = painted.color.rgb;
    surface.uv = painted.uv;
    surface.view_from_world = view_from_world(frame.lens);

    if DRAWS_LINES {
        return vec4f(0.0);
    } else if DRAWS_NORMALS {
        return normal_as_color(surface.view_from_world * surface.normal);
    } else if DRAWS_RAW_NORMALS {
        return vec4f(surface.view_from_world * surface.normal, 1.0);
    } else if DRAWS_RAW_PLACES {
        return vec4f(surface.position, painted.id);
    }
    return vec4f(shade(surface), 1.0);
}

@fragment
fn opaque(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shaded(painted_at(in), front);
}

@fragment
fn cut_out(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = shaded(painted, front);
    if painted.color.a < paint.cutoff {
        discard;
    }
    return color;
}

struct Covered {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

/// Alpha-to-coverage would write the partial alpha too; a mask of our own keeps samples opaque.
@fragment
fn smooth_cut_out(in: Varyings, @builtin(front_facing) front: bool) -> Covered {
    let painted = painted_at(in);
    let alpha = painted.color.a;
    let coverage = saturate(0.5 + (alpha - paint.cutoff + TIE_BREAK) / max(fwidth(alpha), TIE_BREAK));
    return Covered(shaded(painted, front), (1u << u32(round(4.0 * coverage))) - 1u);
}

@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let solid = step(paint.cutoff, painted.color.a);
    let alpha = saturate(paint.opacity * mix(solid, painted.color.a, paint.blended));
    return vec4f(saturate(shaded(painted, front).rgb) * alpha, alpha);
}
