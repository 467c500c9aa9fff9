//! The uniform that tells the ink's shaders about a camera.

use bevy::{
    prelude::*,
    render::{camera::TemporalJitter, view::ExtractedView},
};

use super::layouts;

pub fn uniform_of(
    view: &ExtractedView,
    size: Vec2,
    jitter: Option<&TemporalJitter>,
) -> layouts::View {
    let mut clip_from_view = view.clip_from_view;
    if let Some(jitter) = jitter {
        jitter.jitter_projection(&mut clip_from_view, size);
    }
    let (place, view_from_world) = (
        view.world_from_view,
        view.world_from_view.to_matrix().inverse(),
    );
    let clip_from_world = view
        .clip_from_world
        .filter(|_| jitter.is_none())
        .unwrap_or(clip_from_view * view_from_world);
    let is_orthographic = clip_from_view.w_axis.w == 1.0;
    let pixel_size = 2.0 / (clip_from_view.y_axis.y * size.y);
    let depth_per_unit = if is_orthographic {
        clip_from_world.row(2).truncate().length()
    } else {
        1.0
    };
    layouts::View {
        clip_from_world: clip_from_world.to_cols_array_2d(),
        view_from_clip: clip_from_view.inverse().to_cols_array_2d(),
        eye: if is_orthographic {
            place.back().extend(0.0)
        } else {
            place.translation().extend(1.0)
        }
        .into(),
        origin: place.translation().into(),
        viewport: size.into(),
        image_size: size.into(),
        target_corner: view.viewport.xy().as_vec2().into(),
        pixel_size,
        scale: 1.0,
        depth_scale: 1.0 / (pixel_size * depth_per_unit),
        ..default()
    }
}

pub fn set_fog(values: &mut layouts::View, fog: &DistanceFog) {
    values.fog_color = fog.color.to_linear().to_f32_array();
    let (extinction, inscattering) = match fog.falloff {
        FogFalloff::Linear { start, end } => {
            values.fog_range = [start, 1.0 / (end - start)];
            default()
        }
        FogFalloff::ExponentialSquared { density } => {
            values.fog_squared = density;
            default()
        }
        FogFalloff::Exponential { density } => (Vec3::splat(density), Vec3::splat(density)),
        FogFalloff::Atmospheric {
            extinction,
            inscattering,
        } => (extinction, inscattering),
    };
    (values.fog_extinction, values.fog_inscattering) = (extinction.into(), inscattering.into());
}
