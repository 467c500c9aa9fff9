fn srgb_to_linear(srgb: vec3f) -> vec3f {
    let curve = pow((max(srgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, srgb / 12.92, srgb <= vec3f(0.04045));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

/// The V of HSV.
fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

/// The colour at full value. Black gives `fallback`.
fn hue_of(color: vec3f, fallback: vec3f) -> vec3f {
    return select(fallback, color / max(brightest(color), 1e-20), brightest(color) > 1e-20);
}

/// A layer of 0.5 changes nothing; darker multiplies and lighter screens.
fn overlay(base: vec3f, layer: vec3f) -> vec3f {
    return max(select(1.0 - 2.0 * (1.0 - base) * (1.0 - layer), 2.0 * base * layer, base < vec3f(0.5)), vec3f(0.0));
}

/// A choice of "none", "red", "green", "blue" and "alpha", in that order.
fn channel_of(color: vec4f, channel: u32, otherwise: f32) -> f32 {
    return select(color[(channel + 3u) % 4u], otherwise, channel == 0u);
}

fn straight_alpha(premultiplied: vec4f) -> vec4f {
    return vec4f(premultiplied.rgb / max(premultiplied.a, 1.0 / 255.0), premultiplied.a);
}

/// Raises a near-black colour towards `level`, so that light and shade can still be told apart on it.
fn lifted_black(color: vec3f, level: f32) -> vec3f {
    let darkness = saturate(1.0 - brightest(color) / max(2.0 * level, 1e-6));
    // It keeps its hue, or dark wood would be mottled with grey. Only black itself turns grey.
    let hue = (color + 0.002 * vec3f(0.85, 0.9, 1.15)) / (brightest(color) + 0.002);
    return color + level * darkness * darkness * hue;
}
