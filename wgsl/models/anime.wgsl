// Anime: TwoBand for characters. On anything else, with its accents off, it is TwoBand.

/// The face, eye, hair and skin of `Character`, unless the look says otherwise.
fn roles_of(character: Character) -> vec4f {
    let role = material.role;
    let is_face = role == ROLE_FACE || role == ROLE_EYE || role == ROLE_BROW;
    let is_skin = role == ROLE_FACE || role == ROLE_SKIN;
    let told = vec4f(f32(is_face) * character.face, f32(role == ROLE_EYE), f32(role == ROLE_HAIR) * character.hair, f32(is_skin));
    return select(told, vec4f(character.face, character.eye, character.hair, character.skin), role == ROLE_AUTO);
}

/// N·L with the artist's `offset`, or on a face what stands for it.
fn light_term(surface: Surface, light: Light, face: f32, offset: f32) -> Term {
    var term = facing(surface, light.direction);
    if face > 0.0 {
        let smoothed = added(face_light(surface, light.direction), Term(material.face_shift, vec2f(0.0)));
        term = added(scaled(term, 1.0 - face), scaled(smoothed, face));
    }
    return Term(term.value + offset, term.slope);
}

fn lit_share(term: Term, light: Light) -> f32 {
    return soft_edge(term, material.threshold, material.softness) * received(light, material.receive_shadows);
}

/// What multiplies the albedo on the shade side.
fn shade_tint(surface: Surface, albedo: vec3f, roles: vec4f) -> vec3f {
    var tint = mix(material.shadow_tint.rgb, material.skin_tint.rgb, roles.w * material.skin_tint.a);
    if HAS_SHADE_MAP {
        let painted = repainted(material.base_color.rgb * shade_map_at(surface.uv).rgb);
        // Dark texels say too little about a tint.
        tint = min(tint, (painted + 0.03) / (albedo + 0.03));
    }
    return mix(tint, vec3f(1.0), roles.y * material.eye_brightness);
}

/// The tint, deepened far from the light and coloured close to it.
fn accented_tint(surface: Surface, tint: vec3f, term: Term, unshadowed: f32, roles: vec4f) -> vec3f {
    let shallow = soft_edge(term, material.deep_threshold, material.softness);
    let deep = 1.0 - mix(shallow, 1.0, roles.x) * deep_map_at(surface.uv).r;
    let depth = (material.threshold - term.value) / max(material.terminator_width, 1e-6);
    let edge = saturate(1.0 - depth) * unshadowed * material.terminator_tint.a;
    // Skin deepens by more of its own tint, so that it stays warm.
    let on_skin = mix(vec3f(1.0), material.skin_tint.rgb, saturate(2.0 - 2.0 * luminance(material.deep_tint.rgb)));
    let deep_tint = mix(material.deep_tint.rgb, on_skin, roles.w * material.skin_tint.a);
    return mix(tint, material.terminator_tint.rgb, edge) * mix(vec3f(1.0), deep_tint, deep);
}

/// A line of light along the silhouette, on the side of the key light.
fn rim_share(surface: Surface, key: Light) -> f32 {
    let across = key.direction - surface.to_eye * dot(key.direction, surface.to_eye);
    let is_behind = saturate(-dot(key.direction, surface.to_eye));
    let reach = material.rim_width * saturate(1.5 * dot(surface.normal, across) + is_behind);
    let grazing = facing(surface, surface.to_eye);
    return (1.0 - soft_edge(grazing, reach, 0.0)) * saturate(20.0 * reach);
}

/// Moves a colour towards a paler one of its own hue. The alpha of `light` is its strength.
fn brightened(color: vec3f, albedo: vec3f, light: vec4f, share: f32) -> vec3f {
    let pale = mix(sqrt(max(albedo, vec3f(0.0))), vec3f(1.0), 0.06) * light.rgb;
    return mix(color, max(color, pale), saturate(share * light.a));
}

/// A map's hue tints the light, and its value and alpha weaken it.
fn masked(light: vec4f, mask: vec4f) -> vec4f {
    return vec4f(light.rgb * hue_of(mask.rgb, vec3f(1.0)), light.a * mask.a * brightest(mask.rgb));
}

fn shade(given: Surface) -> vec3f {
    let roles = roles_of(given.character);
    var surface = given;
    if roles.z > 0.0 {
        surface = with_hair_proxy(given, roles.z * material.hair_smoothing);
    }
    let face = roles.x * material.face_smoothing;
    let offset = painted_offset(surface, threshold_map_at(surface.uv).r, HAS_THRESHOLD_MAP, material.threshold_channel, material.correction);

    var key = own_light_or(material.light_direction, light_at(surface, 0u));
    if roles.x > 0.0 {
        key.visibility *= 1.0 - roles.x * surface.character.hair_shadow;
    }
    let term = light_term(surface, key, face, offset);
    let lit = lit_share(term, key) * deep_map_at(surface.uv).r;
    let own_color = albedo_apart_from(surface, material.threshold_channel);
    var tint = shade_tint(surface, own_color, roles);
    let is_accented = material.accents == ACCENTS_ALL || surface.character.is_present;
    if is_accented {
        tint = accented_tint(surface, tint, term, received(key, material.receive_shadows), roles);
    }

    var direct = mix(shade_light(surface, key.color) * tint, lit_light(surface, key.color), lit);
    for (var index = 1u; index < light_count(surface); index++) {
        if !is_set(material.light_direction) {
            let light = light_at(surface, index);
            direct += light.color * lit_share(light_term(surface, light, face, offset), light);
        }
    }
    let albedo = lifted_black(own_color, material.black_level * mix(0.3, 1.0, lit) * (1.0 - roles.y));
    var color = composite(albedo, vec3f(0.0), direct);
    let key_light = vec4f(key.color, 1.0);
    if roles.z > 0.0 && material.highlight_color.a > 0.0 {
        let band = hair_highlight(surface, material.highlight_height, material.highlight_width);
        let light = masked(material.highlight_color * key_light, highlight_map_at(surface.uv));
        color = brightened(color, albedo, light, band * roles.z * mix(0.25, 1.0, lit));
    }
    if is_accented && material.rim_color.a > 0.0 {
        let light = masked(material.rim_color * key_light, rim_map_at(surface.uv));
        color = brightened(color, albedo, light, rim_share(surface, key) * key.visibility * (1.0 - roles.x));
    }
    return select(color, vec3f(lit), material.show == SHOW_LIT);
}
