// Averages the samples of each pixel. A software driver's own resolve takes several times as long.

@group(1) @binding(0) var samples: texture_multisampled_2d<f32>;

fn sample_at(at: vec2u, index: i32) -> vec4f {
    return decoded_from_srgb(textureLoad(samples, at, index));
}

fn average(at: vec2u) -> vec4f {
    return 0.25 * (sample_at(at, 0) + sample_at(at, 1) + sample_at(at, 2) + sample_at(at, 3));
}

/// Into the sRGB view, which rounds the silhouette as the driver's own resolve would. Opaque pixels
/// are first rounded as below, so that an effect changes none that it does not touch.
@fragment
fn resolve(in: Varyings) -> @location(0) vec4f {
    let color = average(vec2u(in.clip.xy));
    let rounded = decoded_from_srgb(round(255.0 * encoded_as_srgb(color)) / 255.0);
    return select(color, rounded, color.a == 1.0);
}

@fragment
fn resolve_and_straighten(in: Varyings) -> @location(0) vec4f {
    return encoded_as_srgb(straight_alpha(average(vec2u(in.clip.xy))));
}
