// A software driver's sRGB targets are slow, so there we draw through a plain view and encode here.
// Both polynomials are within a tenth of an 8-bit level.

fn encoded_as_srgb(linear: vec4f) -> vec4f {
    let s = sqrt(saturate(linear.rgb));
    let x = s * s;
    let curve = ((0.5173332 * s - 1.6237575) * x + (2.0316897 * s - 1.4027947)) * x + (1.5179632 * s - 0.0401104);
    return vec4f(select(curve, 12.92 * x, x < vec3f(0.0031308)), linear.a);
}

fn decoded_from_srgb(srgb: vec4f) -> vec4f {
    let e = srgb.rgb;
    let curve = (((0.5265022 - 0.116785 * e) * e + 0.5603763) * e + 0.0284034) * e + 0.0010463;
    return vec4f(select(curve, e * (1.0 / 12.92), e < vec3f(0.04045)), srgb.a);
}

fn for_target(color: vec4f) -> vec4f {
    return select(color, encoded_as_srgb(color), ENCODES_SRGB);
}

/// For colours that are read again. Drivers round sRGB differently, unless it is already a level.
fn rounded_for_target(color: vec4f) -> vec4f {
    let encoded = round(255.0 * encoded_as_srgb(color)) / 255.0;
    return select(decoded_from_srgb(encoded), encoded, ENCODES_SRGB);
}

fn from_target(texel: vec4f) -> vec4f {
    return select(texel, decoded_from_srgb(texel), ENCODES_SRGB);
}
