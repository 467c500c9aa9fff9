// Layered: seven contributions, worked out apart and then blended.

/// The sums over all lights that the ramps are read at.
struct Gathered {
    diffuse: Term,
    diffuse_color: vec3f,
    highlight: Term,
    highlight_color: vec3f,
    through: Term,
    behind: Term,
    power: f32,
}

fn with_light(before: Gathered, surface: Surface, light: Light) -> Gathered {
    var sums = before;
    let power = brightest(light.color);
    sums.power += power;
    let towards_light = facing(surface, light.direction);

    let diffuse = shadowed(positive(towards_light), light.visibility);
    sums.diffuse.slope += diffuse.slope * power;
    sums.diffuse_color += diffuse.value * light.color;

    let alignment = facing(surface, direction_of(light.direction + surface.to_eye));
    let highlight = shadowed(rough_highlight(alignment, material.roughness), reaching(surface, light));
    sums.highlight.slope += highlight.slope * power;
    sums.highlight_color += highlight.value * light.color;

    let through = translucency(surface, light.direction, material.subsurface_distortion, material.subsurface_power);
    sums.through = added(sums.through, scaled(through, power));
    sums.behind = added(sums.behind, scaled(positive(scaled(towards_light, -1.0)), power));
    return sums;
}

fn gather(surface: Surface) -> Gathered {
    // The key light is outside the loop, so that with one light the loop compiles to nothing.
    var sums = with_light(Gathered(), surface, light_at(surface, 0u));
    for (var index = 1u; index < light_count(surface); index++) {
        sums = with_light(sums, surface, light_at(surface, index));
    }
    sums.diffuse.value = brightest(sums.diffuse_color);
    sums.highlight.value = brightest(sums.highlight_color);
    return sums;
}

/// Smoothness 1 blurs each step over half the ramp, which makes even steps a straight line.
fn step_softness(smoothness: f32) -> f32 {
    return 0.25 * smoothness;
}

fn layered_diffuse(surface: Surface, sums: Gathered, key_hue: vec3f) -> vec3f {
    let light = scaled(sums.diffuse, 1.0 / material.diffuse_attenuation);
    let tone = diffuse_ramp_at(light, step_softness(material.diffuse_smoothness));
    let lit = ramp_share(tone, diffuse_ramp_at(Term(), step_softness(material.diffuse_smoothness)), diffuse_ramp_at(Term(1.0, vec2f(0.0)), 0.0));
    return tone * surface.albedo * (1.0 - material.metalness) * key_or_ambient(surface, hue_of(sums.diffuse_color, key_hue), lit);
}

fn layered_specular(surface: Surface, sums: Gathered, key_hue: vec3f) -> vec3f {
    let light = scaled(sums.highlight, 1.0 / material.specular_attenuation);
    let tone = specular_ramp_at(light, step_softness(material.specular_smoothness));
    let tint = material.specular_color.rgb * mix(vec3f(1.0), surface.albedo, material.metalness);

    let skywards = facing(surface, vec3f(0.0, 1.0, 0.0));
    var mirrored = vec3f(mix(0.25, 0.9, soft_edge(skywards, 0.0, 0.5 * material.roughness)));
    if HAS_MATCAP {
        mirrored = matcap_at(matcap_uv(surface)).rgb;
    } else if HAS_ENVIRONMENT {
        mirrored = environment_at(environment_uv(surface)).rgb;
    }
    return tone * tint * hue_of(sums.highlight_color, key_hue) + mirrored * surface.albedo * material.metalness;
}

fn layered_occlusion(surface: Surface) -> vec3f {
    let sky = powered(Term(1.0 - surface.occlusion.value, -surface.occlusion.slope), material.occlusion_contrast);
    let open = soft_edge(sky, 0.5, 0.5 * material.occlusion_smoothness);
    return mix(material.occlusion_color.rgb, material.open_color.rgb, open);
}

fn layered_subsurface(surface: Surface, sums: Gathered) -> vec3f {
    let front = scaled(inverse_diffuse(sums.diffuse, material.subsurface_power), material.subsurface_front);
    let back = scaled(inverse_diffuse(sums.behind, material.subsurface_power), material.subsurface_back);
    let light = added(scaled(sums.through, material.subsurface_scale), scaled(added(front, back), saturate(sums.power)));
    let measured = saturate(surface.thickness / material.subsurface_depth);
    let thickness = select(measured, thickness_map_at(surface.uv).r, HAS_THICKNESS_MAP);
    let passed = scaled(light, (1.0 - thickness) * (1.0 - material.metalness));
    let tone = subsurface_ramp_at(passed, step_softness(material.subsurface_smoothness));
    return tone * material.subsurface_color.rgb * surface.albedo;
}

/// The rim is widest where the surface turns towards `rim_direction`, and tapers away from it.
fn layered_rim(surface: Surface) -> f32 {
    let sideways = direction_of(vec3f((surface.view_from_world * surface.normal).xy, 0.0));
    let side = dot(sideways, direction_of(vec3f(material.rim_direction.xy, 0.0)));
    let width = material.rim_width * select(1.0, side, is_set(material.rim_direction));
    let across = scaled(positive(facing(surface, surface.to_eye)), 1.0 / max(width, 1e-3));
    let tone = rim_ramp_at(across, step_softness(2.0 * material.rim_smoothness)).r;
    return select(0.0, saturate(tone) * material.rim_color.a, width > 1e-3);
}

fn layered_line(surface: Surface) -> f32 {
    let reflected = fresnel(facing(surface, surface.to_eye), material.line_index_of_refraction);
    return soft_edge(reflected, material.line_threshold, 0.0) * material.line_color.a;
}

fn shade(surface: Surface) -> vec3f {
    let sums = gather(surface);
    let key_hue = hue_of(light_at(surface, 0u).color, vec3f(0.0));
    let diffuse = layered_diffuse(surface, sums, key_hue);
    let glint = layered_specular(surface, sums, key_hue);
    let occlusion = layered_occlusion(surface);
    let subsurface = layered_subsurface(surface, sums);
    let glow = emit(material.emission_color.rgb * material.emission_strength * shown(material.show, SHOW_EMISSION));
    let rim_share = layered_rim(surface);
    let line_share = layered_line(surface);

    switch material.show {
        case SHOW_DIFFUSE: { return diffuse; }
        case SHOW_SPECULAR: { return glint; }
        case SHOW_OCCLUSION: { return occlusion; }
        case SHOW_SUBSURFACE: { return subsurface; }
        case SHOW_EMISSION: { return glow; }
        case SHOW_RIM: { return material.rim_color.rgb * rim_share; }
        case SHOW_LINE: { return mix(vec3f(1.0), material.line_color.rgb, line_share); }
        default: {}
    }
    let lit = overlay(diffuse, occlusion) + subsurface + glint + glow;
    return mix(mix(lit, material.rim_color.rgb, rim_share), material.line_color.rgb, line_share);
}
