// Blending and resolving leave premultiplied alpha; images hold straight alpha.

@group(1) @binding(0) var premultiplied: texture_2d<f32>;

@fragment
fn straighten(in: Varyings) -> @location(0) vec4f {
    return straight_alpha(textureLoad(premultiplied, vec2u(in.clip.xy), 0));
}
