// A ramp's table is in half floats, which unlike whole ones every bindless device can bind.

/// Each row is followed by one with what rounding left over.
fn ramp_texel(table: texture_2d<f32>, cell: u32, row: u32) -> vec3f {
    return textureLoad(table, vec2u(cell, 2u * row), 0).rgb + textureLoad(table, vec2u(cell, 2u * row + 1u), 0).rgb;
}
