// Shows eyes and brows through the fringe. They are tested against a depth buffer of their own.

@group(2) @binding(0) var depth_table: texture_2d<f32>;

/// Hides them. Clearing the whole buffer would cost more than all the rest.
@fragment
fn close_features() -> @builtin(frag_depth) f32 {
    return 1.0;
}

/// Opens it again wherever the fringe is what the picture shows, and so not behind a hand or a wall.
@fragment
fn open_fringe(in: Varyings) -> @builtin(frag_depth) f32 {
    let coverage = coverage_of(painted_at(in));
    if in.clip.z < textureLoad(depth_table, vec2u(in.clip.xy), 0).x || (CUT_OUT && coverage < 0.5) {
        discard;
    }
    return 0.0;
}

@fragment
fn over_fringe(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = see_through(in, front);
    let ahead = dot(direction_of(head.z.xyz), towards_eye(view_lens(), in.position.xyz));
    let opacity = mix(stored.style.through_hair.y, stored.style.through_hair.x, interpolated(in).role.y);
    return vec4f(color.rgb, 1.0) * color.a * opacity * smoothstep(0.1, 0.5, ahead);
}
