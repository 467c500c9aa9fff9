// Ambient occlusion from horizons in the geometry, and thickness from the faces behind it.

@group(1) @binding(1) var backs: texture_2d<u32>;
@group(1) @binding(2) var noisy: texture_2d<f32>;

const DIRECTIONS = 4u;
const STEPS = 6u;

/// Each pixel of a 4x4 block looks its own ways, and `denoise` averages a block's worth. There is no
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
    let turn = f32(place) / 16.0;
    let stagger = (f32(place * 7u % 16u) + 0.5) / 16.0;
    let texels = reach / texel_size(-here.position.z);

    var hidden = 0.0;
    for (var direction = 0u; direction < DIRECTIONS; direction++) {
        let angle = (f32(direction) + turn) * radians(360.0) / f32(DIRECTIONS);
        var horizon = 0.0;
        for (var step = 0u; step < STEPS; step++) {
            let share = (f32(step) + stagger) / f32(STEPS);
            let offset = vec2f(cos(angle), sin(angle)) * (1.5 + texels * share * share);
            let there = seen_at(geometry, at + vec2i(round(offset)));
            let way = there.position - here.position;
            let near = 1.0 - smoothstep(0.5, 1.0, length(way) / reach);
            horizon = max(horizon, dot(here.normal, direction_of(way)) * near * f32(there.node != 0u));
        }
        // Facets rise a little above a smooth normal's plane without hiding anything.
        hidden += smoothstep(0.15, 1.0, horizon) / f32(DIRECTIONS);
    }

    let behind = seen_at(backs, at);
    let thickness = max(here.position.z - behind.position.z, 0.0) * f32(behind.node == here.node);
    return vec4f(hidden, min(thickness / view.model_size, 100.0), 0.0, 1.0);
}

@fragment
fn denoise(in: Varyings) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let here = seen_at(geometry, at);
    let tolerance = 4.0 * texel_size(-here.position.z);
    var sum = vec3f(0.0);
    for (var index = 0; index < 25; index++) {
        let offset = vec2i(index % 5, index / 5) - 2;
        let there = seen_at(geometry, at + offset);
        let off_plane = abs(dot(there.position - here.position, here.normal));
        // The two halves at the rims make one whole, so the 5x5 window holds each pattern once.
        let rim = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
        // Empty pixels take their neighbours' values: a smoothed silhouette reads them.
        let alike = here.node == 0u || (off_plane < tolerance && dot(here.normal, there.normal) > 0.5);
        let inside = clamp(at + offset, vec2i(0), vec2i(view.viewport) - 1);
        let weight = rim.x * rim.y * f32(alike && there.node != 0u);
        sum += vec3f(textureLoad(noisy, inside, 0).xy, 1.0) * weight;
    }
    return vec4f(sum.xy / max(sum.z, 1e-3), 0.0, 1.0);
}
