// The hair map says where hair shades each face. It has a square cell for each head.

/// How much a cell shows. The ears are at 1.
const HAIR_MAP_REACH = 1.25;

/// A place as it is seen from the back of the head, in clip space, with the outermost surface
/// nearest. This stereographic view holds the whole face.
fn hair_map_position(place: vec3f) -> vec4f {
    let ahead = place.z + 1.0;
    return vec4f(place.xy / HAIR_MAP_REACH, ahead - 0.6, ahead);
}

/// The same within a cell, which is given by its middle and its half width.
fn in_cell(clip: vec4f, cell: vec3f) -> vec4f {
    return vec4f(clip.xy * cell.z + cell.xy * clip.w, clip.zw);
}

/// Where a place reads the map. The shadow lies below the hair wherever the light is, as an animator
/// draws it, and only leans away from `to_light`. That is in the head's axes.
fn hair_map_uv(place: vec3f, cell: vec3f, length: f32, to_light: vec3f) -> vec2f {
    let clip = hair_map_position(vec3f(place.xy, max(place.z, -0.35)));
    let shift = length / HAIR_MAP_REACH * vec2f(0.4 * to_light.x, 0.2 * to_light.y - 0.2);
    let at = clamp(clip.xy / clip.w + shift, vec2f(-0.96), vec2f(0.96));
    return vec2f(0.5, -0.5) * in_cell(vec4f(at, 0.0, 1.0), cell).xy + 0.5;
}
