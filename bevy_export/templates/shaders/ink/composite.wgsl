// Lays the ink on Bevy's picture, and then on its depth and its motion vectors.

@group(1) @binding(6) var<storage> backing: array<vec2u>;

@fragment
fn over_texels(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return inked(vec2i(place.xy - view.target_corner));
}

struct OverSamples {
    @location(0) color: vec4f,
    /// Only the samples behind this are inked.
    @builtin(frag_depth) depth: f32,
}

/// Under `Msaa`, Bevy has smoothed the edges. Blending over a texel that is partly surface and
/// partly background would leave a halo, so there the ink replaces the background's samples.
@fragment
fn over_samples(@builtin(position) place: vec4f) -> OverSamples {
    let texel = vec2i(place.xy - view.target_corner);
    let drawn = unpack_ink(ink[index_of(texel)]);
    if drawn.coverage == 0.0 {
        discard;
    }
    var out = OverSamples(vec4f(decoded_from_srgb(unpack4x8unorm(drawn.color)).rgb, 1.0), 1.0);
    var coverage = drawn.coverage;
    if #{TRANSLUCENT} == 0 && drawn.fills_outside && coverage < 1.0 {
        let x = vec2i(1, 0);
        let own = bitcast<f32>(backing[index_of(texel)].x);
        let behind = min(min(depth_at(texel + x), depth_at(texel - x)), min(depth_at(texel + x.yx), depth_at(texel - x.yx)));
        if gap_between(own, behind) > 3.0 {
            out.depth = 0.5 * (own + behind);
            coverage = 1.0;
        }
    }
    out.color *= coverage;
    return out;
}

struct Backed {
    @location(0) motion: vec2f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn depth_and_motion(@builtin(position) place: vec4f) -> Backed {
    let words = backing[index_of(vec2i(place.xy - view.target_corner))];
    if words.x == 0u {
        discard;
    }
    return Backed(unpack2x16float(words.y), bitcast<f32>(words.x));
}
