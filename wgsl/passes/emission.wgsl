// Only the light that surfaces emit, for bloom.

/// Near the largest value of the 16-bit target.
const BRIGHTEST = 6e4;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    _ = material_color(painted, surface, side);
    return vec4f(min(emitted_light, vec3f(BRIGHTEST)), 1.0);
}
