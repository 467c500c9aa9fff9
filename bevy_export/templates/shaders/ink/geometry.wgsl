// The depths, normals and numbers that the lines are found in, packed as `seen_at` reads them.

@vertex
fn geometry_vertex(in: Vertex, row: InstanceRow) -> Varyings {
    let instance = instance_of(row);
    let axes = view_from_world(view_lens());
    let away = (axes * (view.origin - world_position(instance, in.position))).z;
    var out = varyings_of(in, instance);
    out.id = u32(instance.ids.x) | (u32(instance.ids.y) << 20u);
    out.normal = vec4f(axes * transform_normal(linear_part(instance), in.normal), away);
    return out;
}

@fragment
fn geometry_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    let painted = painted_at(in, in.cutoffs.z);
    let nearest = depth_behind(in.clip.z + f32(TEXELS_PER_PIXEL) * fwidth(in.clip.z), -1.0);
    let is_hidden = farthest_depth(vec2i(in.clip.xy) / i32(TEXELS_PER_PIXEL)) > nearest;
    if is_hidden || (CUT_OUT && alpha_of(painted) < paint.cutoff) {
        discard;
    }
    let normal = vec3u(round(511.0 * direction_of(in.normal.xyz) * select(-1.0, 1.0, front) + 511.0));
    return vec4u(bitcast<u32>(in.normal.w), dot(normal, vec3u(1u, 1u << 10u, 1u << 20u)), in.id, 0u);
}
