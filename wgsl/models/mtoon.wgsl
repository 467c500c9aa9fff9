// MToon: the material of VRM avatars, after VRMC_materials_mtoon 1.0.

/// The host reads every texture but the matcap at these UVs.
fn moved_uv(uv: Uv, seconds: f32) -> Uv {
    let elapsed = seconds * uv_animation_mask_at(uv).b;
    let angle = (material.uv_rotation_speed * elapsed) % radians(360.0);
    // The UVs already hold the texture transform, so it is undone for the turn and then done again.
    let u = material.uv_transform_u;
    let v = material.uv_transform_v;
    let area = u.x * v.y - u.y * v.x;
    let sine = sin(angle) / select(area, 1.0, area == 0.0);
    let shear = sine * dot(u.xy, v.xy);
    let turn = mat2x2f(cos(angle) - shear, -sine * dot(v.xy, v.xy), sine * dot(u.xy, u.xy), cos(angle) + shear);
    let pivot = vec2f(0.5 * (u.x + u.y) + u.z, 0.5 * (v.x + v.y) + v.z);
    let scroll = vec2f(material.uv_scroll_x_speed, material.uv_scroll_y_speed) * elapsed;
    return Uv(pivot + turn * (uv.at - pivot) + scroll, turn * uv.dx, turn * uv.dy);
}

/// A straight ramp of half width 1 - toony, never sharper than a pixel.
fn mtoon_lit_share(surface: Surface, light: Light, shift: f32) -> f32 {
    let towards_light = facing(surface, light.direction);
    let half_width = max(max(1.0 - material.shading_toony, pixel_softness(towards_light) / 1.5), 1e-6);
    let tie = max(TIE_BREAK - (1.0 - material.shading_toony), 0.0);
    return saturate(0.5 + 0.5 * (towards_light.value + shift - tie) / half_width) * received(light, material.receive_shadows);
}

fn shade(surface: Surface) -> vec3f {
    let base = select(surface.plain_albedo, surface.albedo, material.vertex_colors != 0u);
    let tinted = select(vec3f(1.0), base, material.shade_multiplies_base != 0u);
    // A look's recolouring reaches whichever of the three holds the shade's paint.
    let is_paint = material.shade_multiplies_base == 0u;
    let mapped = shade_map_at(surface.uv).rgb;
    let shaded = select(material.shade_color.rgb, repainted(material.shade_color.rgb), is_paint && !HAS_SHADE_MAP)
        * select(mapped, repainted(mapped), is_paint && HAS_SHADE_MAP) * tinted;
    let shift = material.shading_shift + material.shading_shift_scale * shading_shift_map_at(surface.uv).r;

    let key = light_at(surface, 0u);
    var direct = mix(shade_light(surface, key.color) * shaded, lit_light(surface, key.color) * base, mtoon_lit_share(surface, key, shift));
    var incoming = key.color;
    for (var index = 1u; index < light_count(surface); index++) {
        let light = light_at(surface, index);
        direct += light.color * base * mtoon_lit_share(surface, light, shift);
        incoming += light.color;
    }

    let skywards = mix(0.5 + 0.5 * surface.normal.y, 0.5, material.gi_equalization);
    let ambient = mix(material.ground_color.rgb, material.sky_color.rgb, saturate(skywards));

    let grazing = 1.0 - dot(surface.normal, surface.to_eye) + material.rim_lift;
    let glow = material.rim_color.rgb * unit_power(grazing, max(material.rim_fresnel_power, 1e-5));
    let reflected = material.matcap_color.rgb * matcap_at(matcap_uv(surface)).rgb;
    let lighting = mix(vec3f(1.0), incoming + ambient, material.rim_lighting_mix);
    let edge = (reflected + glow) * rim_map_at(surface.uv).rgb * lighting;

    let lit = direct * shown(material.show, SHOW_DIFFUSE)
        + base * ambient * shown(material.show, SHOW_AMBIENT)
        + edge * shown(material.show, SHOW_RIM);
    return select(lit, base, material.unlit != 0u);
}
