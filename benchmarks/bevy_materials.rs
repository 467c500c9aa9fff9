//! Times frames of 1,000 balls, each with its own material, under a moving sun and camera.

use std::{ffi::c_long, time::Instant};

use bevy::{
    prelude::*,
    render::{
        render_resource::PollType,
        renderer::{RenderAdapterInfo, RenderDevice},
    },
};
use look_0::{Outline, ToonMaterial};

const SIDE: usize = 10;
const CLOCKS_PER_SECOND: f64 = if cfg!(windows) { 1e3 } else { 1e6 };

unsafe extern "C" {
    /// The processor time of all threads, a software driver's too. On Windows, the time passed.
    safe fn clock() -> c_long;
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Standard,
    Toon,
    Outlined,
}

struct Crowd {
    app: App,
    camera: Entity,
    sun: Entity,
}

impl Crowd {
    fn new(kind: Kind, size: UVec2) -> Self {
        let mut app = headless::app();
        let world = app.world_mut();
        let ball = world.add_asset(Sphere::new(0.4).mesh().uv(16, 8));
        for index in 0..SIDE.pow(3) {
            let cell = [1, SIDE, SIDE * SIDE].map(|stride| (index / stride % SIDE) as f32);
            let at = Transform::from_translation(Vec3::from(cell) - 4.5);
            let color = Color::hsl(0.36 * index as f32, 0.7, 0.6);
            let entity = world.spawn((Mesh3d(ball.clone()), at)).id();
            if kind == Kind::Standard {
                let material = world.add_asset::<StandardMaterial>(color);
                world.entity_mut(entity).insert(MeshMaterial3d(material));
            } else {
                let material = world.add_asset::<ToonMaterial>(ToonMaterial {
                    base_color: color.into(),
                    ..default()
                });
                world.entity_mut(entity).insert(MeshMaterial3d(material));
            }
            if kind == Kind::Outlined {
                world.entity_mut(entity).insert(Outline::default());
            }
        }
        let sun = world.spawn(DirectionalLight::default()).id();
        let camera = headless::camera(&mut app, size).id();

        let mut crowd = Self { app, camera, sun };
        crowd.time_frame(0);
        let pixels = headless::capture(&mut crowd.app, camera);
        let drawn = pixels.chunks(4).filter(|&pixel| pixel != &pixels[..4]);
        assert!(drawn.count() > pixels.len() / 40, "the balls are missing");
        crowd.time_frame(0);
        crowd
    }

    /// The seconds that pass until the GPU has finished, and the processor's seconds in them.
    fn time_frame(&mut self, index: u32) -> [f64; 2] {
        let orbit = Quat::from_rotation_y(0.02 * index as f32);
        let places = [vec3(6.0, 8.0, 18.0), vec3(-4.0, 8.0, 4.5)];
        for (entity, from) in [self.camera, self.sun].into_iter().zip(places) {
            let place = Transform::from_translation(orbit * from).looking_at(Vec3::ZERO, Vec3::Y);
            self.app.world_mut().entity_mut(entity).insert(place);
        }
        let (start, clocks) = (Instant::now(), clock());
        self.app.update();
        let device = self.app.world().resource::<RenderDevice>();
        device.poll(PollType::wait_indefinitely()).unwrap();
        let busy = (clock() - clocks) as f64 / CLOCKS_PER_SECOND;
        [start.elapsed().as_secs_f64(), busy]
    }
}

/// Arguments: the width, the height and the number of frames.
fn main() {
    let [width, height, frames] = [1, 2, 3].map(|at| {
        let argument = std::env::args().nth(at).unwrap();
        argument.parse::<u32>().unwrap()
    });
    let kinds = [Kind::Standard, Kind::Toon, Kind::Outlined];
    let mut crowds = kinds.map(|kind| Crowd::new(kind, uvec2(width, height)));
    // The kinds take turns frame by frame, so that a busy machine slows them alike.
    let mut seconds = kinds.map(|_| Vec::new());
    for index in 0..frames {
        for (crowd, times) in crowds.iter_mut().zip(&mut seconds) {
            times.push(crowd.time_frame(index));
        }
    }
    let adapter = &crowds[0].app.world().resource::<RenderAdapterInfo>().name;
    let result = serde_json::json!({"adapter": adapter, "seconds": seconds});
    println!("{result}");
}
