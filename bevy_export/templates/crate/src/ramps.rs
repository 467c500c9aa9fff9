//! Colour ramps, as the tables that the shaders read.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use half::f16;

use crate::shaders::RAMP_CELLS;

/// An image for a material's ramp, from stops that rise from 0 to 1.
///
/// With `blends` the colours run into each other. Without, each holds until the next stop.
pub fn ramp(stops: &[(f32, LinearRgba)], blends: bool) -> Image {
    let color_at = |place: f32| {
        let passed = stops.partition_point(|stop| stop.0 <= place);
        match (stops.get(passed.saturating_sub(1)), stops.get(passed)) {
            (Some(&(start, first)), Some(&(end, second))) if blends && passed > 0 => {
                first.mix(&second, (place - start) / (end - start))
            }
            (before, _) => before.map_or(LinearRgba::BLACK, |stop| stop.1),
        }
    };
    // The colours and their running integral, each followed by what rounding leaves over.
    let mut rows = [const { Vec::new() }; 4];
    let mut integral = Vec4::ZERO.as_dvec4();
    for cell in 0..RAMP_CELLS {
        let place = match cell {
            0 => 0.0,
            _ if cell == RAMP_CELLS - 1 => 1.0,
            _ => (cell as f32 + 0.5) / RAMP_CELLS as f32,
        };
        let color = color_at(place).to_vec4().min(Vec4::splat(f16::MAX.into()));
        for (row, values) in [(0, color), (2, integral.as_vec4())] {
            for value in values.to_array() {
                let rounded = f16::from_f32(value);
                rows[row].extend(rounded.to_le_bytes());
                rows[row + 1].extend(f16::from_f32(value - rounded.to_f32()).to_le_bytes());
            }
        }
        integral += color.as_dvec4() / f64::from(RAMP_CELLS);
    }
    let size = Extent3d {
        width: RAMP_CELLS / 2,
        height: 8,
        depth_or_array_layers: 1,
    };
    let (format, usage) = (TextureFormat::Rgba16Float, RenderAssetUsages::default());
    Image::new(size, TextureDimension::D2, rows.concat(), format, usage)
}
