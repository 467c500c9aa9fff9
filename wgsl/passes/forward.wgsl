// The picture itself.

const BRIGHTEST = 1.0;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return vec4f(material_color(painted, surface, side), 1.0);
}
