//! The kinds of value in a look file. Each error follows the name of its parameter.

// A crate's models may not have every kind of parameter.
#![allow(dead_code)]

use std::{ops::RangeInclusive, path::Path};

use bevy::{
    asset::{LoadContext, RenderAssetUsages},
    image::{
        CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
    },
    platform::collections::HashMap,
    prelude::*,
};
use toml::Value;

use super::Checked;
use crate::images::{Alpha, prepared};

const BRIGHTEST_LINEAR: f64 = 1e6;

pub fn number(value: &Value, limits: RangeInclusive<f64>) -> Checked<f32> {
    let number = value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64));
    let number = number
        .filter(|number| limits.contains(number))
        .map(|number| number as f32);
    number.ok_or_else(|| {
        format!(
            "must be a number from {:?} to {:?}.",
            limits.start(),
            limits.end()
        )
    })
}

pub fn count(value: &Value, limits: RangeInclusive<f64>) -> Checked<u32> {
    let number = number(value, limits)?;
    let is_whole = number.fract() == 0.0 && number >= 0.0;
    is_whole
        .then_some(number as u32)
        .ok_or("must be a whole number.".into())
}

pub fn switch(value: &Value) -> Checked<bool> {
    value.as_bool().ok_or("must be true or false.".into())
}

pub fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Checked<T> {
    let found = choices
        .iter()
        .find(|(name, _)| value.as_str() == Some(name));
    let names = || Vec::from_iter(choices.iter().map(|(name, _)| name));
    found
        .map(|&(_, chosen)| chosen)
        .ok_or_else(|| format!("must be one of {:?}.", names()))
}

fn numbers(value: &Value, limits: RangeInclusive<f64>) -> Option<Vec<f32>> {
    value
        .as_array()?
        .iter()
        .map(|each| number(each, limits.clone()).ok())
        .collect()
}

pub fn vector(value: &Value) -> Checked<Vec3> {
    let numbers = numbers(value, f64::MIN..=f64::MAX).filter(|numbers| numbers.len() == 3);
    numbers
        .map(|numbers| Vec3::from_slice(&numbers))
        .ok_or("must be three numbers.".into())
}

pub fn color(value: &Value) -> Checked<LinearRgba> {
    let channels = |value, most| match numbers(value, 0.0..=most)?[..] {
        [red, green, blue] => Some([red, green, blue, 1.0]),
        [red, green, blue, alpha] => Some([red, green, blue, alpha]),
        _ => None,
    };
    let srgb = |channels| LinearRgba::from(Srgba::from_f32_array(channels));
    let color = match value {
        Value::String(text) => csscolorparser::parse(text)
            .ok()
            .map(|color| srgb(color.to_array())),
        Value::Table(table) => table
            .get("linear")
            .and_then(|each| channels(each, BRIGHTEST_LINEAR))
            .map(LinearRgba::from_f32_array),
        _ => channels(value, 1.0).map(srgb),
    };
    color.ok_or(
        r##"is not a colour. Write "#rrggbb", a CSS name, or three or four numbers from 0 to 1."##
            .into(),
    )
}

/// Turns a look's ramps and textures into assets.
#[derive(Default)]
pub struct Images<'a, 'b> {
    /// By the names that the look gives them.
    pub files: HashMap<String, Vec<u8>>,
    /// Without it, the files are only listed.
    pub context: Option<&'a mut LoadContext<'b>>,
    count: u32,
}

impl Images<'_, '_> {
    pub fn texture(&mut self, value: &Value, srgb: bool) -> Checked<Option<Handle<Image>>> {
        if value.as_bool() == Some(false) {
            return Ok(None);
        }
        let name = value.get("image").unwrap_or(value).as_str();
        let image = self.decode(name.ok_or("must be the path of an image, or false.")?, srgb)?;
        Ok(image.map(|image| self.add(prepared(&image, Alpha::Data, true).unwrap_or(image))))
    }

    /// `blends` and `grey_is_intensity` apply unless the value gives its own.
    pub fn ramp(
        &mut self,
        value: &Value,
        mut blends: bool,
        mut grey_is_intensity: bool,
    ) -> Checked<Handle<Image>> {
        if let Some(filter) = value.get("filter") {
            blends = choice(filter, &[("linear", true), ("nearest", false)])?;
        }
        if let Some(given) = value.get("grey_is_intensity") {
            grey_is_intensity = switch(given)?;
        }
        // As in a texture, each colour gets an equal share, and blends run between their middles.
        let spread = |colors: Vec<LinearRgba>| {
            let (count, middle) = (colors.len() as f32, 0.5 * f32::from(blends));
            Vec::from_iter(
                colors
                    .into_iter()
                    .zip(0..)
                    .map(|(color, at)| ((at as f32 + middle) / count, color)),
            )
        };
        let as_stop = |item: &Value| item.as_array().filter(|pair| pair.len() == 2).cloned();
        let mut stops = match value.get("image").or(value.get("stops")).unwrap_or(value) {
            Value::String(name) => match self.decode(name, false)? {
                Some(image) => spread(colors_along(&image, grey_is_intensity)?),
                None => Vec::new(),
            },
            Value::Array(items) if !items.is_empty() => {
                match items.iter().map(as_stop).collect::<Option<Vec<_>>>() {
                    Some(pairs) => {
                        let stop = |pair: &Vec<Value>| {
                            Ok((number(&pair[0], 0.0..=1.0)?, color(&pair[1])?))
                        };
                        pairs.iter().map(stop).collect::<Checked<_>>()?
                    }
                    None => spread(items.iter().map(color).collect::<Checked<_>>()?),
                }
            }
            _ => return Err("is not a ramp: give an image, colours or stops.".into()),
        };
        stops.sort_by(|first, second| first.0.total_cmp(&second.0));
        Ok(self.add(crate::ramp(&stops, blends)))
    }

    fn decode(&mut self, name: &str, srgb: bool) -> Checked<Option<Image>> {
        let file = self.files.entry(name.to_owned()).or_default();
        if self.context.is_none() {
            return Ok(None);
        }
        let extension = Path::new(name).extension().and_then(|each| each.to_str());
        let sampler = ImageSamplerDescriptor {
            address_mode_u: ImageAddressMode::Repeat,
            address_mode_v: ImageAddressMode::Repeat,
            ..ImageSamplerDescriptor::linear()
        };
        let image = Image::from_buffer(
            file,
            ImageType::Extension(extension.unwrap_or_default()),
            CompressedImageFormats::NONE,
            srgb,
            ImageSampler::Descriptor(sampler),
            RenderAssetUsages::default(),
        );
        image
            .map(Some)
            .map_err(|error| format!("names {name}, which Bevy cannot read: {error}"))
    }

    fn add(&mut self, image: Image) -> Handle<Image> {
        let Some(context) = &mut self.context else {
            return default();
        };
        self.count += 1;
        context.add_labeled_asset(format!("Image{}", self.count), image)
    }
}

/// Along the middle of its longer side. It must have been read as data, not as sRGB.
fn colors_along(image: &Image, grey_is_intensity: bool) -> Checked<Vec<LinearRgba>> {
    let size = image.size();
    let texel = |at| match size.x >= size.y {
        true => image.get_color_at(at, size.y / 2),
        false => image.get_color_at(size.x / 2, at),
    };
    let texels: Result<Vec<_>, _> = (0..size.max_element()).map(texel).collect();
    let texels = texels.map_err(|error| format!("names an image that cannot be read: {error}"))?;
    let levels = texels.iter().map(|texel| texel.to_linear().to_vec3());
    let is_intensity = grey_is_intensity && levels.clone().all(|level| level == level.xxx());
    let color = |level| match is_intensity {
        true => LinearRgba::from_vec3(level),
        false => Srgba::from_vec3(level).into(),
    };
    Ok(levels.map(color).collect())
}
