//! Draws the jobs in a JSON file, each into a file of raw pixels.

use std::{error::Error, fs, path::PathBuf};

use bevy::{
    asset::{AssetPath, RecursiveDependencyLoadState},
    camera::ScalingMode,
    core_pipeline::oit::OrderIndependentTransparencySettings,
    gltf::Gltf,
    light::light_consts::lux::AMBIENT_DAYLIGHT,
    prelude::*,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    look: usize,
    actors: Vec<Actor>,
    suns: Vec<Sun>,
    /// In cd/m².
    ambient: [f32; 3],
    sorts_by_pixel: bool,
    lens: Lens,
    size: [u32; 2],
    antialias: bool,
    background: [f32; 4],
    output: PathBuf,
}

#[derive(Deserialize)]
struct Actor {
    path: PathBuf,
    /// Column by column.
    transform: [f32; 16],
    /// A name, or the index of a clip that has none.
    clip: Option<String>,
    time: f32,
    /// The names of nodes.
    hidden: Vec<String>,
}

#[derive(Deserialize)]
struct Sun {
    direction: [f32; 3],
    radiance: [f32; 3],
}

#[derive(Deserialize)]
struct Lens {
    position: [f32; 3],
    /// Right, up and back.
    axes: [[f32; 3]; 3],
    orthographic: bool,
    /// In world units if orthographic, else per unit of distance.
    half_height: f32,
    near: f32,
    far: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a file of jobs")?;
    let jobs: Vec<Job> = serde_json::from_slice(&fs::read(path)?)?;
    let mut app = headless::app();
    // Held to the end, so that a model is loaded once however many jobs show it.
    let mut files = Vec::new();
    for job in jobs {
        let mut spawned = Vec::new();
        for actor in &job.actors {
            let file = load(&mut app, actor);
            spawned.push(spawn_actor(&mut app, &job, actor, &file));
            files.push(file);
        }
        spawned.extend(job.suns.iter().map(|sun| spawn_sun(&mut app, sun)));
        app.insert_resource(GlobalAmbientLight {
            color: LinearRgba::from_f32_array_no_alpha(job.ambient).into(),
            brightness: 1.0,
            ..default()
        });
        let camera = spawn_camera(&mut app, &job);
        fs::write(&job.output, headless::capture(&mut app, camera))?;
        for entity in spawned.into_iter().chain([camera]) {
            app.world_mut().despawn(entity);
        }
    }
    Ok(())
}

fn load(app: &mut App, actor: &Actor) -> Handle<Gltf> {
    let server = app.world().resource::<AssetServer>().clone();
    let file = server.load(AssetPath::from_path_buf(actor.path.clone()));
    headless::run_until(app, "the model", |_| {
        match server.recursive_dependency_load_state(&file) {
            RecursiveDependencyLoadState::Failed(error) => panic!("{error}"),
            state => state.is_loaded().then_some(()),
        }
    });
    file
}

fn spawn_actor(app: &mut App, job: &Job, actor: &Actor, file: &Handle<Gltf>) -> Entity {
    let files = app.world().resource::<Assets<Gltf>>();
    let gltf = files.get(file).expect("the model has loaded");
    let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
    let scene = scene.expect("the model has a scene").clone();
    let clip = actor.clip.as_ref().map(|name| {
        let unnamed = || gltf.animations.get(name.parse::<usize>().ok()?);
        let clip = gltf.named_animations.get(name.as_str()).or_else(unnamed);
        clip.expect("the model has the clip").clone()
    });

    let transform = Transform::from_matrix(Mat4::from_cols_array(&actor.transform));
    let mut root = app.world_mut().spawn((__SCENE_ROOT__(scene), transform));
    headless::insert_look(&mut root, job.look, job.antialias);
    let root = root.id();
    headless::run_until(app, "the scene", |app| {
        app.world().get::<Children>(root).map(|_| ())
    });

    let world = app.world_mut();
    let graph = clip.map(AnimationGraph::from_clip);
    let graph = graph.map(|(graph, node)| (world.add_asset(graph), node));
    let mut below = vec![root];
    while let Some(entity) = below.pop() {
        let mut entity = world.entity_mut(entity);
        below.extend(entity.get::<Children>().into_iter().flatten());
        let is_hidden = |name: &Name| actor.hidden.iter().any(|each| each == name.as_str());
        if entity.get().is_some_and(is_hidden) {
            entity.insert(Visibility::Hidden);
        }
        // The job's camera and lights take the place of the file's.
        entity.remove::<(DirectionalLight, PointLight, SpotLight)>();
        if let Some(mut camera) = entity.get_mut::<Camera>() {
            camera.is_active = false;
        }
        if let (Some(mut player), Some((graph, node))) =
            (entity.get_mut::<AnimationPlayer>(), &graph)
        {
            player.play(*node).seek_to(actor.time).pause();
            entity.insert(AnimationGraphHandle(graph.clone()));
        }
    }
    root
}

fn spawn_sun(app: &mut App, sun: &Sun) -> Entity {
    let light = DirectionalLight {
        color: LinearRgba::from_f32_array_no_alpha(sun.radiance).into(),
        illuminance: AMBIENT_DAYLIGHT,
        ..default()
    };
    let transform = Transform::default().looking_to(-Vec3::from(sun.direction), Vec3::Y);
    app.world_mut().spawn((light, transform)).id()
}

fn spawn_camera(app: &mut App, job: &Job) -> Entity {
    let lens = &job.lens;
    let projection = if lens.orthographic {
        Projection::from(OrthographicProjection {
            near: lens.near,
            far: lens.far,
            scaling_mode: ScalingMode::FixedVertical {
                viewport_height: 2.0 * lens.half_height,
            },
            ..OrthographicProjection::default_3d()
        })
    } else {
        Projection::from(PerspectiveProjection {
            fov: 2.0 * lens.half_height.atan(),
            near: lens.near,
            far: lens.far,
            near_clip_plane: vec4(0.0, 0.0, -1.0, -lens.near),
            ..default()
        })
    };
    let rotation = Quat::from_mat3(&Mat3::from_cols_array_2d(&lens.axes));
    let transform = Transform::from_translation(lens.position.into()).with_rotation(rotation);
    app.insert_resource(ClearColor(
        LinearRgba::from_f32_array(job.background).into(),
    ));
    let mut camera = headless::camera(app, job.size.into());
    if job.sorts_by_pixel {
        camera.insert(OrderIndependentTransparencySettings {
            __LAYER_COUNT__: 16,
            ..default()
        });
    }
    camera.insert((projection, transform)).id()
}
