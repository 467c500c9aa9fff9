/// Reads a ramp's table, averaged over `softness` either side and never less than a pixel.
/// Row 0 holds colours and row 1 their integral, so any width of box filter costs the same.
fn ramp_at(table: texture_2d<f32>, term: Term, softness: f32) -> vec3f {
    let at = term.value + TIE_BREAK;
    let reach = max(softness, pixel_softness(term) / 1.5);
    let exact = ramp_texel(table, ramp_cell(table, at), 0u);
    let below = ramp_integral(table, at - reach);
    let above = ramp_integral(table, at + reach);
    let average = (above[1] - below[1]) / max(2.0 * reach, 1e-6);
    // Inside one band the exact colour is free of the integral's rounding.
    let within_band = all(below[0] == exact) && all(above[0] == exact);
    return select(max(average, vec3f(0.0)), exact, within_band || reach < 2e-4);
}

/// A host that stores its tables in another form replaces this and the next.
fn ramp_texel(table: texture_2d<f32>, cell: u32, row: u32) -> vec3f {
    return textureLoad(table, vec2u(cell, row), 0).rgb;
}

fn ramp_cells(table: texture_2d<f32>) -> f32 {
    return f32(textureDimensions(table).x);
}

fn ramp_cell(table: texture_2d<f32>, at: f32) -> u32 {
    let cells = ramp_cells(table);
    return u32(clamp(at * cells, 0.0, cells - 1.0));
}

/// The colour at a place, and the integral up to it. Both run on past the ramp's ends.
fn ramp_integral(table: texture_2d<f32>, at: f32) -> mat2x3f {
    let cell = ramp_cell(table, at);
    let color = ramp_texel(table, cell, 0u);
    let beyond = at - f32(cell) / ramp_cells(table);
    return mat2x3f(color, ramp_texel(table, cell, 1u) + color * beyond);
}
