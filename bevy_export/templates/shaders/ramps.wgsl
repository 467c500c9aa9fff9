// A ramp's table is in half floats, which unlike whole ones every bindless device can bind.
// Its rows are folded in two, to fit WebGL2, and each is followed by what rounding left over.

fn ramp_texel(table: texture_2d<f32>, cell: u32, row: u32) -> vec3f {
    let width = textureDimensions(table).x;
    let at = vec2u(cell % width, 4u * row + cell / width);
    return textureLoad(table, at, 0).rgb + textureLoad(table, at + vec2u(0u, 2u), 0).rgb;
}

fn ramp_cells(table: texture_2d<f32>) -> f32 {
    return f32(2u * textureDimensions(table).x);
}
