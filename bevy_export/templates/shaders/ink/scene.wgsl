// What Bevy has drawn so far. These textures span the whole target, of which the view is a part.

#ifdef MULTISAMPLED
@group(0) @binding(8) var scene_depth: texture_multisampled_2d<f32>;
@group(0) @binding(9) var scene_motion: texture_multisampled_2d<f32>;
#else
@group(0) @binding(8) var scene_depth: texture_2d<f32>;
@group(0) @binding(9) var scene_motion: texture_2d<f32>;
#endif
@group(0) @binding(10) var picture: texture_2d<f32>;

/// That of the texel's farthest sample, so that no surface lies behind its own samples.
fn farthest_depth(texel: vec2i) -> f32 {
    var depth = textureLoad(scene_depth, texel + vec2i(view.target_corner), 0).x;
#ifdef MULTISAMPLED
    for (var each = 1; each < #{SAMPLES}; each++) {
        depth = min(depth, textureLoad(scene_depth, texel + vec2i(view.target_corner), each).x);
    }
#endif
    return depth;
}

/// The depth that lies this many texels' widths behind another.
fn depth_behind(depth: f32, gap: f32) -> f32 {
    let share = gap / view.depth_scale;
    return select(depth - share, depth / (1.0 + share), view.eye.w != 0.0);
}

@vertex
fn whole_view(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
