fn srgb_to_linear(srgb: vec3f) -> vec3f {
    let curve = pow((max(srgb, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, srgb / 12.92, srgb <= vec3f(0.04045));
}
