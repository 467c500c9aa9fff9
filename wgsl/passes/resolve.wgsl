// Averages the samples of each pixel. A software driver's own resolve takes several times as long.

@group(1) @binding(0) var samples: texture_multisampled_2d<f32>;

fn average(at: vec2u) -> vec4f {
    return 0.25 * (textureLoad(samples, at, 0) + textureLoad(samples, at, 1)
        + textureLoad(samples, at, 2) + textureLoad(samples, at, 3));
}

@fragment
fn resolve(in: Varyings) -> @location(0) vec4f {
    return average(vec2u(in.clip.xy));
}

@fragment
fn resolve_and_straighten(in: Varyings) -> @location(0) vec4f {
    return straight_alpha(average(vec2u(in.clip.xy)));
}
