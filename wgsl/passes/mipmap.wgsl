@group(1) @binding(0) var larger: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

@fragment
fn halve(in: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}
