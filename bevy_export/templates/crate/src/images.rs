//! Mipmaps, which Bevy does not make for PNG and JPEG files.

use bevy::{
    image::{ImageFilterMode, ImageSampler},
    prelude::*,
    render::render_resource::TextureFormat,
};

/// A copy with mipmaps, or `None` if the image has some, asks for none, or is not 8-bit RGBA.
pub fn with_mipmaps(image: &Image) -> Option<Image> {
    let srgb = match image.texture_descriptor.format {
        TextureFormat::Rgba8UnormSrgb => true,
        TextureFormat::Rgba8Unorm => false,
        _ => return None,
    };
    // Bevy gives this filter to glTF samplers that do not use mipmaps.
    let declined = matches!(&image.sampler, ImageSampler::Descriptor(sampler)
        if sampler.mipmap_filter == ImageFilterMode::Nearest);
    let mut size = image.size();
    let texels = image.data.as_ref()?;
    if declined || texels.len() != 4 * size.element_product() as usize {
        return None;
    }

    let mut copy = image.clone();
    let mut level = texels.clone();
    while size != UVec2::ONE {
        (level, size) = halve(&level, size, srgb);
        copy.data.as_mut()?.extend(&level);
        copy.texture_descriptor.mip_level_count += 1;
    }
    Some(copy)
}

/// The next level: one bilinear sample per texel, in linear light.
fn halve(texels: &[u8], size: UVec2, srgb: bool) -> (Vec<u8>, UVec2) {
    let light: [f32; 256] = std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0));
    let half = (size / 2).max(UVec2::ONE);
    let columns: Vec<_> = taps(size.x, half.x).collect();
    let row_bytes = 4 * size.x as usize;

    let mut halved = Vec::with_capacity(texels.len() / 4);
    for (top, bottom, down) in taps(size.y, half.y) {
        for &(left, right, across) in &columns {
            for channel in 0..4 {
                let encoded = srgb && channel < 3;
                let read = |row: usize, column: usize| {
                    let byte = texels[row * row_bytes + 4 * column + channel];
                    match encoded {
                        true => light[usize::from(byte)],
                        false => f32::from(byte) / 255.0,
                    }
                };
                let blend = |row| read(row, left).lerp(read(row, right), across);
                let mut value = blend(top).lerp(blend(bottom), down);
                if encoded {
                    value = Srgba::gamma_function_inverse(value);
                }
                halved.push((255.0 * value).round() as u8);
            }
        }
    }
    (halved, half)
}

/// For each new texel along one axis: the two old ones round its centre, and the second's share.
fn taps(old: u32, new: u32) -> impl Iterator<Item = (usize, usize, f32)> {
    (0..new).map(move |index| {
        let centre = (index as f32 + 0.5) * old as f32 / new as f32 - 0.5;
        let first = centre as usize;
        (first, (first + 1).min(old as usize - 1), centre.fract())
    })
}
