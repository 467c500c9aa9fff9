// Velvet: dark where it faces the eye, with a sheen where it turns away.

fn shade(surface: Surface) -> vec3f {
    let key = light_at(surface, 0u);
    let lit = soft_edge(facing(surface, key.direction), 0.1, 0.02) * key.visibility;
    let sheen = 1.0 - soft_edge(facing(surface, surface.to_eye), material.sheen_width, 0.15);
    let cloth = surface.albedo * mix(0.3, 0.8, lit);
    return key.color * mix(cloth, material.sheen_color.rgb, 0.6 * sheen);
}
