// Shading for heads. A place is a position in which the head is the unit sphere.

/// A colour's tint, which is zero for grey, and then its value. Both are close to sRGB's scale.
fn tone_of(color: vec3f) -> vec4f {
    let root = sqrt(max(color, vec3f(0.0)));
    let value = max(brightest(root), 1e-3);
    return vec4f(1.0 - root * (1.0 / value), value);
}

/// 1 where a body's colour is that of its face, whose tone is `skin`. Tints are compared in
/// proportion to their strength, so pale skin differs from white cloth.
fn skin_share(albedo: vec3f, skin: vec4f) -> f32 {
    let own = tone_of(albedo);
    let of_tint = distance(own.xyz, skin.xyz) / (length(own.xyz) + length(skin.xyz) + 0.05);
    let difference = of_tint + 0.8 * abs(own.w - skin.w) / max(max(own.w, skin.w), 1e-3);
    return saturate((0.46 - difference) / 0.16);
}

/// Turns a direction in the world into one that has x to the head's left, y up and z ahead.
fn head_axes(character: Character) -> mat3x3f {
    let rows = transpose(character.place_from_world);
    return transpose(mat3x3f(direction_of(rows[0]), direction_of(rows[1]), direction_of(rows[2])));
}

fn place_after(character: Character, step: vec3f) -> vec3f {
    return character.place + character.place_from_world * step;
}

/// The proxy normal of a face, as x and z. It is level, so light from above leaves no beard. The
/// front takes no account of its depth, so the nose and the eye sockets leave no islands.
fn face_proxy(place: vec3f) -> vec2f {
    let below = min(place.y + 0.1, 0.0);
    let across = place.x * inverseSqrt(max(1.0 - 0.75 * below * below, 0.1));
    let rounded = 1.0 - 0.6 * across * across;
    let ahead = mix(place.z, rounded, smoothstep(-0.1, 0.5, place.z + 0.3 * below * below));
    return direction_of(vec3f(across, ahead, 0.0)).xy;
}

/// The light at a place on a face. The cheek keeps it longest, and the jaw loses it first.
fn light_on_face(place: vec3f, bearing: vec2f) -> f32 {
    let from_cheek = saturate(1.0 - abs(place.y + 0.4) / 0.45);
    let cheek = from_cheek * from_cheek * (3.0 - 2.0 * from_cheek);
    return dot(bearing, face_proxy(place)) + abs(bearing.x) * (0.1 * place.y + 0.12 * cheek);
}

/// N·L for a face. Only the light's bearing counts, until it is so steep that it has none.
fn face_light(surface: Surface, to_light: vec3f) -> Term {
    let character = surface.character;
    let level = (head_axes(character) * to_light).xz;
    let bearing = level / max(length(level), 0.4);
    let cosines = vec3f(
        light_on_face(character.place, bearing),
        light_on_face(place_after(character, surface.position_dx), bearing),
        light_on_face(place_after(character, surface.position_dy), bearing),
    );
    return Term(cosines.x + 1.0 - length(bearing), (cosines.yz - cosines.x) * surface.smoothing);
}

/// The surface with its normal bent towards that of a dome over the head, which hangs straight
/// below it. Buns and tails that stand far out keep their own.
fn with_hair_proxy(surface: Surface, share: f32) -> Surface {
    let character = surface.character;
    let squeeze = vec3f(1.0, f32(character.place.y > -0.5), 1.0);
    let outwards = vec3f(character.place.x, max(character.place.y, -0.5), character.place.z);
    let radius = max(length(outwards), 0.1);
    let weight = share * (1.0 - smoothstep(1.5, 2.1, radius));
    let to_world = transpose(head_axes(character)) * (weight / radius);
    let sum = surface.normal * (1.0 - weight) + to_world * outwards;
    let scale = inverseSqrt(max(dot(sum, sum), 0.25));
    let steps = mat2x3f(surface.position_dx, surface.position_dy) * surface.smoothing;
    var bent = surface;
    bent.normal = sum * scale;
    bent.normal_dx = (surface.normal_dx * (1.0 - weight) + to_world * (character.place_from_world * steps[0] * squeeze)) * scale;
    bent.normal_dy = (surface.normal_dy * (1.0 - weight) + to_world * (character.place_from_world * steps[1] * squeeze)) * scale;
    return bent;
}

/// How far inside a crescent of light on the crown a place is. It slides as the eye moves, as a
/// reflection would. `rise` is the upward part of the normal, which sets each strand's piece apart.
fn inside_hair_ring(place: vec3f, rise: f32, eye: vec3f, height: f32, width: f32) -> f32 {
    let way = direction_of(place);
    let level = mix(way.y, rise, 0.2) - 0.3 * eye.y - height + 0.15 * dot(way.xz, eye.xz) - 0.1;
    // The nudge avoids atan2(0, 0) at the crown.
    let turn = atan2(way.x, way.z + 1e-20) / radians(360.0);
    // Counts that share no factor give strokes whose lengths and heights never repeat.
    let waves = abs(2.0 * fract(turn * vec4f(79.0, 17.0, 29.0, 11.0)) - 1.0);
    let stroke = (0.25 + 0.75 * waves.x) * (0.6 + 0.6 * waves.y + 0.5 * waves.z);
    let swell = saturate(2.4 * dot(way, eye) - 0.6);
    return width * (swell * stroke - 0.3) - abs(level + 0.35 * width * (waves.w - 0.5));
}

/// The band of highlight on hair, from 0 to 1.
fn hair_highlight(surface: Surface, height: f32, width: f32) -> f32 {
    let character = surface.character;
    let axes = head_axes(character);
    let eye = axes * surface.to_eye;
    let rise = facing(surface, transpose(axes)[1]);
    let inside = vec3f(
        inside_hair_ring(character.place, rise.value, eye, height, width),
        inside_hair_ring(place_after(character, surface.position_dx), rise.value + rise.slope.x, eye, height, width),
        inside_hair_ring(place_after(character, surface.position_dy), rise.value + rise.slope.y, eye, height, width),
    );
    let is_near = 1.0 - smoothstep(1.6, 1.9, length(character.place));
    return soft_edge(Term(inside.x, (inside.yz - inside.x) * surface.smoothing), 0.0, 0.0) * is_near;
}
