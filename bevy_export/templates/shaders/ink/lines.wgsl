// Hands the steps that find and ink lines their inputs.

@group(1) @binding(0) var<uniform> effect: EffectParameters;
@group(1) @binding(1) var source: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
}

/// The textures may be larger than this view.
fn source_at(texel: vec2i, outside: vec2f) -> vec2f {
    let inside = clamp(texel, vec2i(0), vec2i(view.viewport) * i32(TEXELS_PER_PIXEL) - 1);
    return select(outside, textureLoad(source, inside, 0).xy, all(inside == texel));
}

@fragment
fn ink_lines(in: Varyings) -> @location(0) vec4f {
    return ink(Varyings(in.clip - vec4f(view.target_corner, 0.0, 0.0)));
}
