// Blurs emission down a pyramid and back up. Every filter has a finite reach, so beyond the glow
// the sum is exactly zero.

/// Four bilinear taps on the diagonals, `reach` texels out.
fn spread(uv: vec2f, reach: f32, threshold: f32) -> vec3f {
    let step = reach / vec2f(textureDimensions(source));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let at = uv + step * (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0);
        let light = textureSampleLevel(source, bilinear, at, 0.0).rgb;
        sum += light * max(brightest(light) - threshold, 0.0) / max(brightest(light), 1e-6);
    }
    return 0.25 * sum;
}

@fragment
fn keep_bright(in: Varyings) -> @location(0) vec4f {
    return vec4f(spread(in.uv, 0.5, effect.threshold), 1.0);
}

@fragment
fn shrink(in: Varyings) -> @location(0) vec4f {
    return vec4f(spread(in.uv, 1.0, 0.0), 1.0);
}

/// Blended over the finer level. The share is fractional for the level at the radius itself, so the
/// glow grows smoothly with it.
@fragment
fn grow(in: Varyings) -> @location(0) vec4f {
    let texels = effect.radius * f32(textureDimensions(source).y);
    let share = 0.7 * saturate(texels - 1.0);
    return vec4f(spread(in.uv, 0.75, 0.0) * share, share);
}

@fragment
fn add_glow(in: Varyings) -> @location(0) vec4f {
    let uv = (in.clip.xy + view.tile_corner) / view.image_size;
    // Light adds up past white; this rolls it off, so the glow keeps its hue.
    let light = spread(uv, 0.5, 0.0) * effect.strength;
    let glow = light / (1.0 + brightest(light));
    if brightest(glow) < 1.0 / 2048.0 {
        discard;
    }
    return vec4f(glow, brightest(glow));
}
