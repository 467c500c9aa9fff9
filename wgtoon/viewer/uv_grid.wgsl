/// Red grows with u and green with v, under a chequer of 16 by 16.
fn shade(surface: Surface) -> vec3f {
    let uv = fract(surface.uv.at);
    let cell = vec2u(uv * 16.0);
    let chequer = select(1.0, 0.6, ((cell.x + cell.y) & 1u) == 1u);
    // Squared, so that the steps look even once encoded.
    return vec3f(uv * uv, 0.2) * chequer;
}
