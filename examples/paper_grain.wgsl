/// Smooth noise from 0 to 1, with one bump to each unit.
fn bumps(at: vec2f) -> f32 {
    let cell = vec2i(floor(at));
    let share = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let top = mix(scatter(cell).x, scatter(cell + vec2i(1, 0)).x, share.x);
    let bottom = mix(scatter(cell + vec2i(0, 1)).x, scatter(cell + vec2i(1, 1)).x, share.x);
    return mix(top, bottom, share.y);
}

/// The share of a ring round the pixel that lies on another part, or well behind it.
fn edge_nearby(pixel: vec2f) -> f32 {
    var share = 0.0;
    for (var step = 0; step < 12; step++) {
        let there = pixel + cos_sin(137.5 * f32(step)) * effect.size * (0.5 + f32(step) / 6.0);
        share += f32(id_at(there) != id_at(pixel) || depth_at(there) > 1.02 * depth_at(pixel));
    }
    return share / 12.0;
}

fn apply(pixel: vec2f) -> vec4f {
    let color = color_at(pixel);
    let at = pixel / effect.size;
    let grain = 0.6 * bumps(at) + 0.4 * bumps(0.23 * at + 17.0) - 0.5;
    // Pigment is thinner where the surface faces us, and thicker at edges and in the grain.
    let turned_away = 1.0 - abs(normal_at(pixel).z);
    let pooled = (edge_nearby(pixel) + 0.3 * turned_away) * f32(id_at(pixel) != 0u);
    let density = 1.0 + 2.0 * effect.strength * grain + effect.pooling * pooled;
    return vec4f(pow(0.96 * color.rgb + 1e-4, vec3f(density)), color.a);
}
