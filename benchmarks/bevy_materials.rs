//! Times frames of 1,000 balls or of 20 characters, under a moving sun and camera.

use std::{
    ffi::c_long,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{
    core_pipeline::prepass::DepthPrepass,
    prelude::*,
    render::{
        render_resource::PollType,
        renderer::{RenderAdapterInfo, RenderDevice},
    },
    time::TimeUpdateStrategy,
};
use bevy_mod_outline::{
    AutoGenerateOutlineNormalsPlugin, InheritOutline, OutlineMode, OutlinePlugin, OutlineVolume,
};
use look_0::Look;
use serde::Deserialize;

const SIDE: usize = 10;
const CLOCKS_PER_SECOND: f64 = if cfg!(windows) { 1e3 } else { 1e6 };

unsafe extern "C" {
    /// The processor time of all threads, a software driver's too. On Windows, the time passed.
    safe fn clock() -> c_long;
}

#[derive(Deserialize)]
struct Job {
    size: [u32; 2],
    frames: u32,
    msaa: bool,
    model: Option<Model>,
    /// Of the model's bounding sphere.
    #[serde(default)]
    center: [f32; 3],
    #[serde(default)]
    radius: f32,
}

#[derive(Deserialize)]
struct Model {
    path: PathBuf,
    clip: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Standard,
    Toon,
    Outlined,
    Extruded,
    Flooded,
}

fn spawn_balls(app: &mut App) -> Vec<Entity> {
    let world = app.world_mut();
    let ball = world.add_asset(Sphere::new(0.4).mesh().uv(16, 8));
    let spawn = |index: usize| {
        let cell = [1, SIDE, SIDE * SIDE].map(|stride| (index / stride % SIDE) as f32);
        let at = Transform::from_translation(Vec3::from(cell) - 4.5);
        let color = Color::hsl(0.36 * index as f32, 0.7, 0.6);
        let material = MeshMaterial3d(world.add_asset::<StandardMaterial>(color));
        world.spawn((Mesh3d(ball.clone()), material, at)).id()
    };
    (0..SIDE.pow(3)).map(spawn).collect()
}

fn spawn_characters(app: &mut App, job: &Job, model: &Model) -> Vec<Entity> {
    let server = app.world().resource::<AssetServer>().clone();
    let file: Handle<Gltf> = server.load(model.path.clone());
    headless::run_until(app, "the model", |_| {
        server.is_loaded_with_dependencies(&file).then_some(())
    });
    let gltf = app.world().resource::<Assets<Gltf>>().get(&file).unwrap();
    let scene = gltf.scenes[0].clone();
    let clip = model.clip.as_deref();
    let clip = clip.map(|name| gltf.named_animations[name].clone());

    let scale = 2.6 / job.radius;
    let spawn = |index: u8| {
        let cell = vec3(f32::from(index % 5) - 2.0, 0.0, f32::from(index / 5) - 1.5);
        let at = Transform::from_translation(4.0 * cell - scale * Vec3::from(job.center));
        let character = (SceneRoot(scene.clone()), at.with_scale(Vec3::splat(scale)));
        app.world_mut().spawn(character).id()
    };
    let roots = (0..20).map(spawn).collect();
    app.update();
    if let Some((graph, node)) = clip.map(AnimationGraph::from_clip) {
        let world = app.world_mut();
        let graph = AnimationGraphHandle(world.add_asset(graph));
        let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
        for (entity, index) in Vec::from_iter(players.iter(world)).into_iter().zip(0_u8..) {
            let mut player = AnimationPlayer::default();
            player.play(node).repeat().seek_to(0.03 * f32::from(index));
            world.entity_mut(entity).insert((player, graph.clone()));
        }
    }
    roots
}

fn style(world: &mut World, root: Entity, kind: Kind) {
    let (look, mut entity) = (Look::default(), world.entity_mut(root));
    let peer = OutlineVolume {
        visible: true,
        width: look.outline.as_ref().unwrap().width,
        colour: Color::BLACK,
    };
    match kind {
        Kind::Standard => return,
        Kind::Toon => entity.insert(Look {
            outline: None,
            ..look
        }),
        Kind::Outlined => entity.insert(look),
        Kind::Extruded => entity.insert((peer, OutlineMode::ExtrudeFlat)),
        Kind::Flooded => entity.insert((peer, OutlineMode::FloodFlat)),
    };
    if entity.contains::<OutlineVolume>() {
        entity.insert_recursive::<Children>(InheritOutline);
        entity.remove::<InheritOutline>();
    }
}

struct Crowd {
    app: App,
    camera: Entity,
    sun: Entity,
}

impl Crowd {
    fn new(kind: Kind, job: &Job) -> Self {
        let mut app = headless::app_with(default(), |app| {
            if matches!(kind, Kind::Extruded | Kind::Flooded) {
                app.add_plugins((OutlinePlugin, AutoGenerateOutlineNormalsPlugin::default()));
            }
        });
        let roots = match &job.model {
            Some(model) => spawn_characters(&mut app, job, model),
            None => spawn_balls(&mut app),
        };
        for root in roots {
            style(app.world_mut(), root, kind);
        }
        let sun = app.world_mut().spawn(DirectionalLight::default()).id();
        let samples = if job.msaa { Msaa::Sample4 } else { Msaa::Off };
        let mut camera = headless::camera(&mut app, job.size.into());
        // Without the prepass, Bevy's order of drawing alone moves a time by a quarter.
        let camera = camera.insert((samples, DepthPrepass)).id();

        let mut crowd = Self { app, camera, sun };
        crowd.time_frame(0);
        let pixels = headless::capture(&mut crowd.app, camera);
        let drawn = pixels.chunks(4).filter(|&pixel| pixel != &pixels[..4]);
        assert!(drawn.count() > pixels.len() / 80, "the crowd is missing");
        if let Some(folder) = std::env::var_os("FRAMES_FOLDER").map(PathBuf::from) {
            std::fs::write(folder.join(format!("{}.rgba", kind as u8)), pixels).unwrap();
        }
        let step = TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60);
        crowd.app.insert_resource(step);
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

/// Its argument is a job, as JSON. It saves each kind's first frame in `FRAMES_FOLDER`, if set.
fn main() {
    use Kind::*;
    let job: Job = serde_json::from_str(&std::env::args().nth(1).unwrap()).unwrap();
    let kinds = [Standard, Toon, Outlined, Extruded, Flooded];
    let mut crowds = kinds.map(|kind| Crowd::new(kind, &job));
    // The kinds take turns frame by frame, so that a busy machine slows them alike.
    let mut seconds = kinds.map(|_| Vec::new());
    for index in 0..job.frames {
        for (crowd, times) in crowds.iter_mut().zip(&mut seconds) {
            times.push(crowd.time_frame(index));
        }
    }
    let adapter = &crowds[0].app.world().resource::<RenderAdapterInfo>().name;
    let result = serde_json::json!({"adapter": adapter, "seconds": seconds});
    println!("{result}");
}
