// Ambient occlusion from horizons in the geometry, and thickness from the faces behind it.

@group(1) @binding(1) var backs: texture_2d<u32>;
@group(1) @binding(2) var noisy: texture_2d<f32>;

const DIRECTIONS = 4u;
const STEPS = 4u;

/// Each pixel of a 4x4 block looks its own ways, and a blur averages a block's worth. There is no
/// noise that changes with time, so a still scene is steady and a moving one changes smoothly.
@fragment
fn measure(in: Varyings) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let here = seen_at(geometry, at);
    let reach = here.occlusion_distance * view.model_size;
    if here.node == 0u || reach == 0.0 {
        return vec4f(0.0);
    }
    let place = u32(at.x & 3) + 4u * u32(at.y & 3);
    let turn = f32(place) / 16.0 * radians(90.0);
    let stagger = (f32(place * 7u % 16u) + 0.5) / 16.0;
    let texels = reach / texel_size(-here.position.z);

    var hidden = 0.0;
    var heading = vec2f(cos(turn), sin(turn));
    for (var direction = 0u; direction < DIRECTIONS; direction++) {
        heading = vec2f(-heading.y, heading.x);
        var horizon = 0.0;
        for (var step = 0u; step < STEPS; step++) {
            let share = (f32(step) + stagger) / f32(STEPS);
            let offset = heading * (1.0 + texels * share * share * mix(0.5, 1.0, share));
            let there = seen_at(geometry, at + vec2i(round(offset)));
            let way = there.position - here.position;
            let away = max(length(way), 1e-30);
            let near = 1.0 - smoothstep(0.5, 1.0, away / reach);
            horizon = max(horizon, dot(here.normal, way) / away * near * f32(there.node != 0u));
        }
        // Facets rise a little above a smooth normal's plane without hiding anything.
        hidden += smoothstep(0.15, 1.0, horizon) / f32(DIRECTIONS);
    }

    let behind = seen_at(backs, at);
    let thickness = max(here.position.z - behind.position.z, 0.0) * f32(behind.node == here.node);
    return vec4f(hidden, min(thickness / view.model_size, 100.0), 0.0, 1.0);
}

/// Averages along one axis. The third channel is the depth over the model's size, or 0 if empty.
fn blurred(at: vec2i, axis: vec2i) -> vec4f {
    let here = seen_at(geometry, at);
    if here.node == 0u {
        return vec4f(0.0);
    }
    let tolerance = 2.0 * texel_size(-here.position.z);
    var sum = vec3f(0.0);
    for (var offset = -2; offset <= 2; offset++) {
        let texel = clamp(at + axis * offset, vec2i(0), vec2i(view.viewport) - 1);
        let there = seen_at(geometry, texel);
        let off_plane = abs(dot(there.position - here.position, here.normal));
        let alike = there.node != 0u && off_plane < tolerance && dot(here.normal, there.normal) > 0.5;
        // The two ends count half each, so that the window holds each of the four patterns once.
        sum += vec3f(textureLoad(noisy, texel, 0).xy, 1.0) * f32(alike) * select(1.0, 0.5, abs(offset) == 2);
    }
    return vec4f(sum.xy / max(sum.z, 1e-3), min(-here.position.z / view.model_size, 6e4), 1.0);
}

@fragment
fn blur_rows(in: Varyings) -> @location(0) vec4f {
    return blurred(vec2i(in.clip.xy), vec2i(1, 0));
}

@fragment
fn blur_columns(in: Varyings) -> @location(0) vec4f {
    return blurred(vec2i(in.clip.xy), vec2i(0, 1));
}
