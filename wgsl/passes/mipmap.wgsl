// Fills the levels of a texture.

@group(1) @binding(0) var larger: texture_2d<f32>;
/// Its x is the alpha at which a cut-out is cut.
@group(1) @binding(2) var<uniform> cutoff: vec4f;

/// Blended here, since a software driver's filter rounds down and would tilt a normal map.
@fragment
fn halve(in: Varyings) -> @location(0) vec4f {
    let size = textureDimensions(larger);
    let corner = in.clip.xy * (vec2f(size) / vec2f(max(size / 2u, vec2u(1u)))) - 0.5;
    let first = vec2u(corner);
    let last = min(first + 1u, size - 1u);
    let share = fract(corner);
    let top = mix(textureLoad(larger, first, 0), textureLoad(larger, vec2u(last.x, first.y), 0), share.x);
    let bottom = mix(textureLoad(larger, vec2u(first.x, last.y), 0), textureLoad(larger, last, 0), share.x);
    // A mean that lies half way between two levels then rounds up on every driver.
    return mix(top, bottom, share.y) * 1.00001;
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
