/// GGX's distribution, scaled so that its peak is 1 at any roughness.
fn rough_highlight(alignment: Term, roughness: f32) -> Term {
    // The floor keeps a mirror's peak from being 0 / 0.
    let spread = max(roughness * roughness * roughness * roughness, 1e-6);
    let cosine = saturate(alignment.value);
    let falloff = max(cosine * cosine * (spread - 1.0) + 1.0, spread);
    let lobe = (spread / falloff) * (spread / falloff);
    return Term(lobe, alignment.slope * lobe * 4.0 * cosine * (1.0 - spread) / falloff);
}

/// The share of unpolarised light that a dielectric reflects.
fn fresnel(towards_eye: Term, index_of_refraction: f32) -> Term {
    let here = reflectance(saturate(towards_eye.value), index_of_refraction);
    let beside = reflectance(saturate(towards_eye.value) + 1e-3, index_of_refraction);
    return Term(here, towards_eye.slope * (beside - here) * 1e3);
}

fn reflectance(cosine: f32, index_of_refraction: f32) -> f32 {
    let inside = sqrt(max(index_of_refraction * index_of_refraction - 1.0 + cosine * cosine, 1e-12));
    let first = (inside - cosine) / (inside + cosine);
    let second = (cosine * (inside + cosine) - 1.0) / max(cosine * (inside - cosine) + 1.0, 1e-6);
    return 0.5 * first * first * (1.0 + second * second);
}

/// Where a matcap holds this normal, with world up at the top of the image.
fn matcap_uv(surface: Surface) -> Uv {
    let level = vec3f(surface.to_eye.z, 0.0, -surface.to_eye.x);
    // Straight above or below, world up gives no direction: use the camera's right.
    let right = select(transpose(surface.view_from_world)[0], direction_of(level), dot(level, level) > 1e-8);
    let axes = mat2x3f(0.495 * right, -0.495 * cross(surface.to_eye, right));
    return Uv(0.5 + surface.normal * axes, surface.normal_dx * axes, surface.normal_dy * axes);
}

/// Where an equirectangular image holds what the surface mirrors.
fn environment_uv(surface: Surface) -> Uv {
    let mirrored = reflect(-surface.to_eye, surface.normal);
    // The nudge avoids atan2(0, 0) straight up and down.
    let around = atan2(mirrored.x, 1e-20 - mirrored.z) / radians(360.0);
    return Uv(vec2f(0.5 + around, acos(clamp(mirrored.y, -1.0, 1.0)) / radians(180.0)), vec2f(0.0), vec2f(0.0));
}
