//! Mipmaps, which Bevy does not make for PNG and JPEG files, and premultiplied alpha.

use bevy::{
    image::{ImageFilterMode, ImageSampler},
    prelude::*,
    render::render_resource::TextureFormat,
};

/// In texels.
const WIDEST_EDGE: usize = 4;

/// What an image's alpha is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Data,
    /// The copy is premultiplied, so that the colour of clear texels does not bleed.
    Opacity,
    /// The same, and its smaller levels hold the share of the cut-out that is solid.
    Cutoff(f32),
}

/// Bevy gives this filter to glTF samplers that do not use mipmaps.
pub fn wants_mipmaps(image: &Image) -> bool {
    !matches!(&image.sampler, ImageSampler::Descriptor(sampler)
        if sampler.mipmap_filter == ImageFilterMode::Nearest)
}

/// `None` if the image has mipmaps already, is not 8-bit RGBA, or has left the main world.
fn texels_of(image: &Image) -> Option<&[[u8; 4]]> {
    let formats = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm];
    let (texels, _) = image.data.as_ref()?.as_chunks();
    let is_plain = texels.len() == image.size().element_product() as usize;
    (is_plain && formats.contains(&image.texture_descriptor.format)).then_some(texels)
}

pub fn has_holes(image: &Image) -> bool {
    texels_of(image).is_some_and(|texels| texels.iter().any(|texel| texel[3] < u8::MAX))
}

/// Whether its alpha is mostly a wide gradient, as of smoke or a glow, and has no edge.
pub fn fades_out(image: &Image) -> bool {
    let (texels, width) = (texels_of(image).unwrap_or_default(), image.width() as usize);
    let most = f32::from(texels.iter().map(|texel| texel[3]).max().unwrap_or(0));
    let is_over = |at: usize, share: f32| f32::from(texels[at][3]) > share * most;
    let (mut edge, mut gradient, mut solid) = (0, 0, 0);
    for at in 0..texels.len() {
        let before = [at.checked_sub(width), (at % width > 0).then(|| at - 1)];
        let crosses = |&other: &usize| is_over(other, 0.5) != is_over(at, 0.5);
        edge += before.into_iter().flatten().filter(crosses).count();
        gradient += usize::from(is_over(at, 0.2) && !is_over(at, 0.8));
        solid += usize::from(is_over(at, 0.8));
    }
    edge > 0 && gradient > (WIDEST_EDGE * edge).max(solid / 2)
}

/// `None` if there is nothing to change, or the image cannot be read.
pub fn prepared(image: &Image, alpha: Alpha, mipmaps: bool) -> Option<Image> {
    let texels = texels_of(image).filter(|_| mipmaps || alpha != Alpha::Data)?;
    let coding = Coding::new(image.texture_descriptor.format.is_srgb());
    let mut level = Level {
        texels: texels.to_vec(),
        size: image.size(),
    };
    if alpha != Alpha::Data {
        for texel in level.texels.iter_mut().filter(|texel| texel[3] < u8::MAX) {
            let color = coding.decode(*texel);
            *texel = coding.encode(color.truncate().extend(1.0) * color.w);
        }
    }

    let mut copy = image.clone();
    let mut data = level.texels.as_flattened().to_vec();
    while mipmaps && level.size != UVec2::ONE {
        level = match alpha {
            Alpha::Cutoff(cutoff) if level.size == image.size() => {
                level.halved_cut_out(&coding, cutoff)
            }
            _ => level.halved(&coding),
        };
        data.extend(level.texels.as_flattened());
        copy.texture_descriptor.mip_level_count += 1;
    }
    copy.data = Some(data);
    Some(copy)
}

/// Turns bytes into linear light and back.
struct Coding {
    srgb: bool,
    light: [f32; 256],
}

impl Coding {
    fn new(srgb: bool) -> Self {
        let light = std::array::from_fn(|byte| match byte as f32 / 255.0 {
            level if srgb => Srgba::gamma_function(level),
            level => level,
        });
        Self { srgb, light }
    }

    fn decode(&self, [red, green, blue, alpha]: [u8; 4]) -> Vec4 {
        let light = |byte| self.light[usize::from(byte)];
        vec4(
            light(red),
            light(green),
            light(blue),
            f32::from(alpha) / 255.0,
        )
    }

    fn encode(&self, color: Vec4) -> [u8; 4] {
        match self.srgb {
            true => Srgba::from(LinearRgba::from_vec4(color)).to_u8_array(),
            false => LinearRgba::from_vec4(color).to_u8_array(),
        }
    }
}

struct Level {
    texels: Vec<[u8; 4]>,
    size: UVec2,
}

impl Level {
    fn at(&self, column: f32, row: f32) -> [u8; 4] {
        let at = uvec2(column as u32, row as u32).min(self.size - 1);
        self.texels[(at.y * self.size.x + at.x) as usize]
    }

    /// `sample` is given the middle and the size of each new texel, counted in old ones.
    fn resampled(&self, coding: &Coding, sample: impl Fn(Vec2, Vec2) -> Vec4) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let step = self.size.as_vec2() / size.as_vec2();
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        let texel = |at: UVec2| coding.encode(sample((at.as_vec2() + 0.5) * step, step));
        Self {
            texels: places.map(texel).collect(),
            size,
        }
    }

    /// One bilinear sample for each texel.
    fn halved(&self, coding: &Coding) -> Self {
        self.resampled(coding, |middle, _| {
            let corner = middle - 0.5;
            let read = |x, y| coding.decode(self.at(corner.x + x, corner.y + y));
            let row = |y| read(0.0, y).lerp(read(1.0, y), corner.x.fract());
            // A mean that lies half way between two levels then rounds up, as in the renderer.
            row(0.0).lerp(row(1.0), corner.y.fract()) * 1.00001
        })
    }

    fn halved_cut_out(&self, coding: &Coding, cutoff: f32) -> Self {
        self.resampled(coding, |middle, step| {
            let cut = |way: Vec2| {
                let at = middle + 0.25 * step * way;
                let color = coding.decode(self.at(at.x, at.y));
                if color.w >= cutoff {
                    color / color.w
                } else {
                    Vec4::ZERO
                }
            };
            0.25 * (cut(Vec2::ONE) + cut(-Vec2::ONE) + cut(vec2(1.0, -1.0)) + cut(vec2(-1.0, 1.0)))
        })
    }
}
