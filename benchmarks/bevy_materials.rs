//! Times frames of 1,000 balls, each with its own material, under a moving sun and camera.

use std::time::Instant;

use bevy::{
    prelude::*,
    render::{
        render_resource::PollType,
        renderer::{RenderAdapterInfo, RenderDevice},
    },
};
use look_0::{Outline, ToonMaterial};

const SIDE: usize = 10;
const WARM_UP_FRAMES: usize = 10;

/// Arguments: the kind of material, the width and height, and the number of frames.
fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [width, height, frames] = [1, 2, 3].map(|at| arguments[at].parse::<u32>().unwrap());
    let mut app = headless::app();
    let world = app.world_mut();
    let ball = world.add_asset(Sphere::new(0.4).mesh().uv(16, 8));
    for index in 0..SIDE.pow(3) {
        let cell = [1, SIDE, SIDE * SIDE].map(|stride| (index / stride % SIDE) as f32);
        let at = Transform::from_translation(Vec3::from(cell) - 4.5);
        let color = Color::hsl(0.36 * index as f32, 0.7, 0.6);
        let entity = world.spawn((Mesh3d(ball.clone()), at)).id();
        if arguments[0] == "standard" {
            let material = world.add_asset::<StandardMaterial>(color);
            world.entity_mut(entity).insert(MeshMaterial3d(material));
        } else {
            let material = world.add_asset::<ToonMaterial>(ToonMaterial {
                base_color: color.into(),
                ..default()
            });
            world.entity_mut(entity).insert(MeshMaterial3d(material));
        }
        if arguments[0] == "outlined" {
            world.entity_mut(entity).insert(Outline::default());
        }
    }
    let sun = world.spawn(DirectionalLight::default()).id();
    let camera = headless::camera(&mut app, uvec2(width, height)).id();

    let frame = |app: &mut App, index: usize| {
        let orbit = Quat::from_rotation_y(0.02 * index as f32);
        for (entity, from) in [(camera, vec3(6.0, 8.0, 18.0)), (sun, vec3(-4.0, 8.0, 4.5))] {
            let place = Transform::from_translation(orbit * from).looking_at(Vec3::ZERO, Vec3::Y);
            app.world_mut().entity_mut(entity).insert(place);
        }
        let start = Instant::now();
        app.update();
        let device = app.world().resource::<RenderDevice>();
        device.poll(PollType::wait_indefinitely()).unwrap();
        start.elapsed().as_secs_f64()
    };
    for index in 0..WARM_UP_FRAMES {
        frame(&mut app, index);
    }
    let pixels = headless::capture(&mut app, camera);
    let drawn = pixels
        .chunks(4)
        .filter(|&pixel| pixel != &pixels[..4])
        .count();
    assert!(10 * drawn > pixels.len() / 4, "the balls were not drawn");

    let seconds: Vec<_> = (0..frames as usize).map(|at| frame(&mut app, at)).collect();
    let adapter = &app.world().resource::<RenderAdapterInfo>().name;
    println!(
        "{}",
        serde_json::json!({"adapter": adapter, "seconds": seconds})
    );
}
