// One of the two colours that lighting.wgsl finds.

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return vec4f(multipliers(painted, surface, side).shadow, 1.0);
}
