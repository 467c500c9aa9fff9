// Stands between a host and a model: red where the model gives NaN or infinity, else green.
// A picture alone would not show them, since software drivers clamp a NaN to a plausible colour.

fn shade(given: Surface) -> vec3f {
    // Stripes across the mesh take turns at the inputs that break careless formulas.
    let stripe = u32(abs(given.position.x) * 24.0) % 8u;
    let to_light = light_at(given, 0u).direction;
    var surface = given;
    surface.normal = select(surface.normal, vec3f(0.0), stripe == 1u);
    surface.normal = select(surface.normal, given.to_eye, stripe == 2u);
    surface.normal = select(surface.normal, -to_light, stripe == 3u);
    surface.to_eye = select(surface.to_eye, -to_light, stripe == 4u);
    surface.albedo = select(surface.albedo, vec3f(0.0), stripe == 5u);
    surface.plain_albedo = select(surface.plain_albedo, vec3f(0.0), stripe == 5u);
    surface.normal_dx = select(surface.normal_dx, vec3f(0.0), stripe == 6u);
    surface.normal_dy = select(surface.normal_dy, vec3f(0.0), stripe == 6u);

    // By its bits: a compiler may fold `x != x` to false.
    let exponents = bitcast<vec3u>(trapped_shade(surface)) & vec3u(0x7f800000u);
    let broken = any(exponents == vec3u(0x7f800000u));
    return vec3f(f32(broken), f32(!broken), 0.0);
}
