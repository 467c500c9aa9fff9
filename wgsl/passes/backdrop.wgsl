// Lays the picture over a gradient or an image. Both have premultiplied alpha.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var backdrop_texture: texture_2d<f32>;
@group(1) @binding(2) var backdrop_sampler: sampler;

@fragment
fn over_backdrop(in: Varyings) -> @location(0) vec4f {
    let scales = view.image_size / vec2f(textureDimensions(backdrop_texture));
    let shown = select(scales / max(scales.x, scales.y), vec2f(1.0), STRETCHES);
    let uv = 0.5 + ((in.clip.xy + view.tile_corner) / view.image_size - 0.5) * shown;
    let behind = textureSample(backdrop_texture, backdrop_sampler, uv);
    let color = from_target(textureLoad(source, vec2u(in.clip.xy), 0));
    return rounded_for_target(color + behind * (1.0 - color.a));
}
