//! What depends on the device.

use bevy::{
    __BIND_GROUPS__::MaterialBindGroupAllocators,
    render::{RenderApp, render_resource::AsBindGroup, renderer::RenderDevice},
};
use look_1::{RampMaterial, TwoBandMaterial};

use crate::*;

/// A row of 16 tiles, each with a material and a texture of its own, over one with a ramp.
pub fn batching(game: &mut Game) {
    game.sun(Vec3::Z, default());
    for index in 0..16_u8 {
        let texture = Image {
            data: Some(vec![255, 17 * index, 255, 255]),
            ..default()
        };
        let material = TwoBandMaterial {
            base_color: Color::srgb_u8(17 * index, 255, 0).into(),
            base_texture: Some(game.app.world_mut().add_asset(texture)),
            ..default()
        };
        game.shape(
            Rectangle::new(0.25, 1.0),
            material,
            vec3(0.25 * f32::from(index) - 1.875, 1.0, 0.0),
        );
    }
    let ramp = look_1::ramp(
        &[
            (0.0, LinearRgba::RED),
            (0.5, LinearRgba::rgb(0.1, 0.2, 0.3)),
        ],
        false,
    );
    let material = RampMaterial {
        ambient_color: LinearRgba::BLACK,
        specular_color: LinearRgba::BLACK,
        tones: game.app.world_mut().add_asset(ramp),
        ..default()
    };
    game.shape(Rectangle::new(4.0, 1.0), material, Vec3::NEG_Y);
    game.save("batched");

    let world = game.app.sub_app(RenderApp).world();
    println!(
        "bindless {}",
        TwoBandMaterial::bindless_supported(world.resource::<RenderDevice>())
    );
    let allocators = world.resource::<MaterialBindGroupAllocators>();
    println!(
        "bind_groups {}",
        allocators[&std::any::TypeId::of::<TwoBandMaterial>()].slab_count()
    );
}
