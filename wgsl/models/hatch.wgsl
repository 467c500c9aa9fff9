// Hatch: tone drawn as ink on paper.

/// In pixels. A finer pattern turns to grey.
const LEAST_SPACING = 3.0;

fn hatch_light(surface: Surface, light: Light) -> f32 {
    let lit = soft_edge(facing(surface, light.direction), material.threshold, material.softness);
    return lit * light.visibility * brightest(light.color);
}

fn hatch_pattern(surface: Surface, cover: f32) -> f32 {
    let spacing = scaled_width(material.spacing, LEAST_SPACING, material.reference_height, surface.image_height);
    let at = turned(surface.pixel, material.angle);
    switch material.style {
        case STYLE_CROSS_HATCH: { return cross_hatching(at, spacing, cover, surface.smoothing); }
        case STYLE_STIPPLE: { return stipple(at, spacing, cover, surface.smoothing); }
        case STYLE_HALFTONE: { return halftone(at, spacing, cover, surface.smoothing); }
        default: { return hatching(at.y, spacing, cover, surface.smoothing); }
    }
}

/// The colour as thinned paint: white at a strength of 0, and itself at 1.
fn wash(color: vec3f, strength: f32) -> vec3f {
    return select(pow(max(color, vec3f(1e-4)), vec3f(strength)), color, strength == 1.0);
}

fn shade(surface: Surface) -> vec3f {
    var light = 0.0;
    for (var index = 0u; index < light_count(surface); index++) {
        light += hatch_light(surface, light_at(surface, index));
    }
    // As in a print, light colours are bare paper and dark ones solid ink.
    let lightness = sqrt(saturate(luminance(surface.albedo)));
    let own_tone = material.surface_tone * (1.0 - smoothstep(0.0, 0.65, lightness));
    let tone = saturate(mix(own_tone, 1.0, material.shadow_cover * (1.0 - saturate(light))));
    let cover = mix(tone, 1.0, smoothstep(0.0, 0.04, tone - material.solid_from));
    if material.show == SHOW_TONE {
        return vec3f(1.0 - cover);
    }
    let paper = material.paper_color.rgb * wash(surface.albedo, material.paper_mix);
    let ink = material.ink_color.rgb * wash(surface.albedo, material.ink_mix);
    return mix(paper, ink, hatch_pattern(surface, cover)) * key_or_ambient(surface, vec3f(1.0), saturate(light));
}
