// What the material gives, even on a surface that is unlit or that glows.

const BRIGHTEST = 1.0;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return vec4f(shade(surface), 1.0);
}
