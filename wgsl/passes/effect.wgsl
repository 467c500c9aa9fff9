// What a screen effect is given. `pixel` counts from the image's top left corner, so the middle of
// the first pixel is (0.5, 0.5).

@group(1) @binding(0) var<uniform> effect: EffectParameters;
/// The picture so far, with premultiplied alpha; or the texture that a step names instead.
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var bilinear: sampler;

/// Linear light with straight alpha. Between the middles of pixels, it blends them.
fn color_at(pixel: vec2f) -> vec4f {
    let uv = (pixel - view.tile_corner) / view.viewport;
    let exact = textureLoad(source, vec2i(clamp(pixel - view.tile_corner, vec2f(0.0), view.viewport - 1.0)), 0);
    let blended = textureSampleLevel(source, bilinear, uv, 0.0);
    return straight_alpha(select(blended, exact, all(fract(pixel) == vec2f(0.5))));
}

/// In world units along the view. Where there is nothing, it is NO_DEPTH.
fn depth_at(pixel: vec2f) -> f32 {
    let seen = seen_in_image(pixel);
    return select(-seen.position.z, NO_DEPTH, seen.node == 0u);
}

const NO_DEPTH = 1e30;

/// In view space: x right, y up, z towards the viewer. Where there is nothing, it is zero.
fn normal_at(pixel: vec2f) -> vec3f {
    let seen = seen_in_image(pixel);
    return direction_of(seen.normal) * f32(seen.node != 0u);
}

/// One more than the node's index in the scene, or 0 where there is nothing.
fn id_at(pixel: vec2f) -> u32 {
    return seen_in_image(pixel).node;
}

fn seen_in_image(pixel: vec2f) -> Seen {
    return seen_at(geometry, vec2i(floor((pixel - view.tile_corner) * f32(TEXELS_PER_PIXEL))));
}
