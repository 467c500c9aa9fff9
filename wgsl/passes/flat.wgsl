// The colours that the surfaces are painted, with no light on them.

const BRIGHTEST = 1.0;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return vec4f(repainted(surface.albedo), 1.0);
}
