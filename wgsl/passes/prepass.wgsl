// Depth, normals and IDs, packed as geometry.wgsl reads them.

/// This pass has no use for a colour, and carries the IDs in its place.
fn instance_tint(instance: Instance) -> vec4f {
    return vec4f(instance.ids.xy, 0.0, instance.tint.a);
}

fn displaced(instance: Instance, shell: u32, position: vec3f) -> vec3f {
    return position;
}

/// For the depth prepass, which must drop the same fragments as the pass that follows it.
@fragment
fn cut_out(in: Varyings) {
    if alpha_of(painted_at(in)) < paint.cutoff {
        discard;
    }
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    let painted = painted_at(in);
    if CUT_OUT && alpha_of(painted) < paint.cutoff {
        discard;
    }
    let axes = view_from_world(view_lens());
    let depth = (axes * (view.origin - painted.position)).z;
    let normal = vec3u(round(511.0 * (axes * select(-painted.normal, painted.normal, front)) + 511.0));
    return vec4u(
        bitcast<u32>(depth),
        dot(normal, vec3u(1u, 1u << 10u, 1u << 20u)),
        u32(painted.tint.x) | (u32(painted.tint.y) << 20u),
        bitcast<u32>(stored.style.occlusion_distance),
    );
}
