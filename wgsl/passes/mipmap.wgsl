// Fills the levels of a texture.

@group(1) @binding(0) var larger: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
/// Its x is the alpha at which a cut-out is cut.
@group(1) @binding(2) var<uniform> cutoff: vec4f;

@fragment
fn halve(in: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}

/// With premultiplied alpha, filtering cannot bleed the colour of clear texels.
@fragment
fn premultiply(in: Varyings) -> @location(0) vec4f {
    let texel = textureLoad(larger, vec2u(in.clip.xy), 0);
    return vec4f(texel.rgb * texel.a, texel.a);
}

fn cut(uv: vec2f) -> vec4f {
    let texel = textureLoad(larger, vec2u(uv * vec2f(textureDimensions(larger))), 0);
    return vec4f(straight_alpha(texel).rgb, 1.0) * step(cutoff.x, texel.a);
}

/// From this level on, a cut-out's alpha is the share of it that is solid.
@fragment
fn halve_cut_out(in: Varyings) -> @location(0) vec4f {
    let step = 0.25 * vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    let across = vec2f(step.x, -step.y);
    return 0.25 * (cut(in.uv - step) + cut(in.uv + step) + cut(in.uv - across) + cut(in.uv + across));
}
