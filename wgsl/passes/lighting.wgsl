// Splits the light on a surface into two colours that multiply its flat one.

const BRIGHTEST = 1.0;
/// A channel that is black would tell nothing of the light on it.
const DARKEST_ALBEDO = 0.01;

struct Multipliers {
    /// The surface's own shade, as if nothing cast shadows.
    shade: vec3f,
    shadow: vec3f,
}

fn multipliers(painted: Painted, given: Surface, side: f32) -> Multipliers {
    var surface = given;
    surface.albedo = max(given.albedo, vec3f(DARKEST_ALBEDO));
    surface.plain_albedo = max(given.plain_albedo, vec3f(DARKEST_ALBEDO));
    let flat_color = max(repainted(surface.albedo), vec3f(1e-4));
    var without_emission = painted;
    without_emission.emission = vec3f(0.0);
    let shadowed = min(material_color(without_emission, surface, side), flat_color);
    for (var index = 0u; index < LAMP_COUNT; index++) {
        visibilities[index] = 1.0;
    }
    surface.character.hair_shadow = 0.0;
    let shaded = select(min(shade(surface), flat_color), shadowed, UNLIT);
    let is_black = repainted(given.albedo) < vec3f(DARKEST_ALBEDO);
    return Multipliers(share_of(shaded, flat_color, is_black), share_of(shadowed, shaded, is_black));
}

/// A shade map or a recolouring can leave a channel black even so. It then follows the others.
fn share_of(part: vec3f, whole: vec3f, is_black: vec3<bool>) -> vec3f {
    let is_known = select(vec3f(1.0), step(vec3f(0.1 * DARKEST_ALBEDO), part), is_black);
    let overall = (dot(part, is_known) + 1e-6) / (dot(whole, is_known) + 1e-6);
    return mix(vec3f(overall), (part + 1e-6) / (whole + 1e-6), is_known);
}
