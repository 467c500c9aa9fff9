// Gives the ink the depth and the motion of what it outlines, and Bevy's fog.

/// Two words for each texel: the depth, and the motion as two halves.
@group(1) @binding(6) var<storage, read_write> backing: array<atomic<u32>>;

fn note_ink(texel: vec2i, drawn: Ink, depth: f32, inked: vec2f) {
    if drawn.coverage > 0.5 || drawn.fills_outside {
        let at = 2u * index_of(texel);
        if atomicMax(&backing[at], bitcast<u32>(depth)) < bitcast<u32>(depth) && #{HAS_MOTION} == 1 {
            let motion = textureLoad(scene_motion, nearest_beside(inked) + vec2i(view.target_corner), 0).xy;
            atomicStore(&backing[at + 1u], pack2x16float(motion));
        }
    }
}

/// At a corner the point may lie just off the mesh, so it takes the nearest of the texels round it.
fn nearest_beside(point: vec2f) -> vec2i {
    var nearest = inside_view(vec2i(point));
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = inside_view(vec2i(point + vec2f(f32(corner & 1u), f32(corner >> 1u)) * 1.5 - 0.75));
        nearest = select(nearest, texel, gap_between(depth_at(texel), depth_at(nearest)) > 4.0);
    }
    return nearest;
}

fn fogged(color: vec3f, place: vec2f, depth: f32) -> vec3f {
    let clip = vec4f((place / view.viewport - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
    let seen = view.view_from_clip * clip;
    let away = length(seen.xyz / seen.w);
    let linear = saturate((away - view.fog_range.x) * view.fog_range.y);
    let squared = away * view.fog_squared * away * view.fog_squared;
    let hidden = max(vec3f(linear), 1.0 - exp(-away * view.fog_extinction - squared));
    let added = max(vec3f(linear), 1.0 - exp(-away * view.fog_inscattering - squared));
    return color * (1.0 - hidden * view.fog_color.a) + view.fog_color.rgb * added * view.fog_color.a;
}

@compute @workgroup_size(64)
fn fog_strokes(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < stroke_count(); index += ink_pass.thread_count) {
        let stroke = strokes.items[index];
        let own = decoded_from_srgb(unpack4x8unorm(stroke.color));
        let color = fogged(own.rgb, 0.5 * (stroke.start + stroke.end), dot(stroke.depths, vec2f(0.5)));
        strokes.items[index].color = pack4x8unorm(encoded_as_srgb(vec4f(color, own.a)));
    }
}
