// The colours that came with the file, for the surface and for its ink.

@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var normal_texture: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;
@group(1) @binding(5) var<uniform> paint: Paint;
@group(1) @binding(6) var emission_texture: texture_2d<f32>;
@group(1) @binding(7) var emission_sampler: sampler;

/// The sRGB target encodes what it is given, so this is the inverse of that.
fn normal_as_color(normal: vec3f) -> vec4f {
    return vec4f(srgb_to_linear(0.5 * normal + 0.5), 1.0);
}
