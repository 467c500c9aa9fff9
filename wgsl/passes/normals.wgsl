// A normal map in view space.

const BRIGHTEST = 1.0;

fn pass_color(painted: Painted, surface: Surface, side: f32) -> vec4f {
    return normal_as_color(surface.view_from_world * surface.normal);
}
