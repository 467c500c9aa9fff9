// The character that a draw belongs to. ON_CHARACTER, ON_FACE and ON_HAIR say what it can meet.

@group(1) @binding(100) var<uniform> head: Head;

fn place_of(position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(head.x, head.y, head.z);
}

fn hair_shadow_at(place: vec3f) -> f32 {
    let uv = hair_map_uv(place, head.cell, head.hair_shadow, head.to_light);
    return crisp(textureSampleLevel(hair_map, opacity_sampler, uv, 0.0).r) * f32(head.hair_shadow > 0.0);
}

/// `role` is the vertex attribute.
fn character_at(position: vec3f, role: vec4f, albedo: vec3f) -> Character {
    var character: Character;
    if ON_CHARACTER {
        character.is_present = true;
        character.skin = max(role.w, skin_share(albedo, head.skin_tone) * saturate(1.0 - role.x - role.z));
    }
    if ON_FACE || ON_HAIR {
        character.place = place_of(position);
        character.place_from_world = transpose(mat3x3f(head.x.xyz, head.y.xyz, head.z.xyz));
    }
    if ON_HAIR {
        character.hair = role.z;
    }
    if ON_FACE {
        character.face = role.x;
        // What is white on a tinted face is an eye or a tooth that was painted on it.
        let white = role.x * saturate(2.5 - 7.0 * length(tone_of(albedo).xyz) / max(length(head.skin_tone.xyz), 1e-3));
        character.eye = max(role.y, white * step(0.1, length(head.skin_tone.xyz)));
        character.skin *= 1.0 - character.eye;
        character.hair_shadow = hair_shadow_at(character.place);
    }
    return character;
}

/// The sphere whose contents cast no ordinary shadow on a fragment. A face has its hair's own.
fn unshadowing_sphere(character: Character) -> vec4f {
    let radius = max(head.reach * character.face, head.hair_reach * character.hair * f32(SMOOTHS_HAIR));
    return select(vec4f(0.0), vec4f(head.center, radius), ON_FACE || ON_HAIR);
}
