//! A small game that shows the looks: `cargo run --example demo -- [hero.glb] [look.toml]`.
//!
//! Bevy draws the arena with `StandardMaterial`, and a look draws the fighters. A look file is
//! loaded again whenever it is saved.

use std::f32::consts::TAU;

use bevy::{
    asset::UnapprovedPathMode,
    camera::primitives::Aabb,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::NotShadowCaster,
    prelude::*,
};

use __CRATE__ as looks;

use looks::{Fade, Flash, Look, LookAsset, LookHandle, LookPlugin, Unstyled};

const KEYS: &str = "WASD: walk   Space: strike   L: next look   N: night";
/// In the crate's `assets`, if a model was exported with it.
const MODEL: Option<&str> = __MODEL__;
const HEIGHT: f32 = 1.7;
const ARENA_RADIUS: f32 = 5.0;
const REACH: f32 = 2.2;
const FULL_HEALTH: u8 = 3;

fn main() {
    let named = |is_look: bool| {
        let mut paths = std::env::args_os().skip(1).flat_map(std::path::absolute);
        paths.find(|path| path.extension().is_some_and(|each| each == "toml") == is_look)
    };
    let files = Files {
        model: named(false),
        look: named(true),
    };
    // Bevy watches only its folder of assets, and the named files may lie anywhere.
    let watched = files.look.as_deref().and_then(std::path::Path::parent);
    let assets = AssetPlugin {
        file_path: watched.map_or("assets".into(), |folder| folder.display().to_string()),
        watch_for_changes_override: Some(watched.is_some()),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        meta_check: bevy::asset::AssetMetaCheck::Never,
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), LookPlugin))
        .insert_resource(ClearColor(Color::srgb(0.62, 0.74, 0.86)))
        .insert_resource(files)
        .add_systems(Startup, (spawn_arena, spawn_fighters))
        .add_systems(
            Update,
            (walk, recover, strike, change_look, change_hour, fit_model).chain(),
        )
        .run();
}

#[derive(Resource)]
struct Files {
    model: Option<std::path::PathBuf>,
    look: Option<std::path::PathBuf>,
}

/// The parent of all that a look restyles.
#[derive(Component)]
struct Fighters;

#[derive(Component)]
struct Hero;

/// A model of any size, which has yet to be scaled to the arena.
#[derive(Component)]
struct Unfitted;

#[derive(Component)]
#[require(Fade, Flash)]
struct Enemy {
    health: u8,
    bar: Entity,
}

#[derive(bevy::ecs::system::SystemParam)]
struct Shapes<'w>(
    ResMut<'w, Assets<Mesh>>,
    ResMut<'w, Assets<StandardMaterial>>,
);

impl Shapes<'_> {
    fn at<M: Into<Mesh>, P: Into<StandardMaterial>>(
        &mut self,
        place: Vec3,
        mesh: M,
        paint: P,
    ) -> impl Bundle + use<M, P> {
        let (mesh, material) = (self.0.add(mesh), self.1.add(paint));
        (
            Mesh3d(mesh),
            MeshMaterial3d(material),
            Transform::from_translation(place),
        )
    }

    /// A figure in a pointed hat, which faces +z.
    fn figure(&mut self, hue: f32) -> impl Bundle + use<> {
        let (cloth, skin) = (Color::hsl(hue, 0.7, 0.55), Color::srgb(1.0, 0.82, 0.68));
        children![
            self.at(vec3(0.0, 0.45, 0.0), Capsule3d::new(0.32, 0.4), cloth),
            self.at(vec3(0.0, 1.15, 0.0), Sphere::new(0.3), skin),
            self.at(vec3(0.0, 1.62, 0.0), Cone::new(0.4, 0.55), cloth),
            self.at(vec3(-0.11, 1.16, 0.26), Sphere::new(0.05), Color::BLACK),
            self.at(vec3(0.11, 1.16, 0.26), Sphere::new(0.05), Color::BLACK),
            self.at(
                vec3(0.48, 0.7, 0.15),
                Cuboid::new(0.07, 1.4, 0.07),
                Color::hsl(30.0, 0.5, 0.4)
            ),
        ]
    }
}

fn glowing(color: Color) -> StandardMaterial {
    StandardMaterial {
        unlit: true,
        ..color.into()
    }
}

fn round_arena(turns: f32, radius: f32) -> Vec3 {
    Quat::from_rotation_y(turns * TAU) * Vec3::Z * radius
}

fn spawn_arena(mut commands: Commands, mut shapes: Shapes) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        DebandDither::Disabled,
        __BLOOM_COMPONENT__
        Transform::from_xyz(0.0, 5.0, 8.0).looking_at(0.4 * Vec3::Y, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight {
            __SHADOWS__: true,
            ..default()
        },
        Transform::from_xyz(-0.4, 0.8, 0.45).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let matte = |color: Color| StandardMaterial {
        perceptual_roughness: 1.0,
        ..color.into()
    };
    let floor = Cylinder::new(ARENA_RADIUS + 1.0, 0.2);
    commands.spawn(shapes.at(-0.1 * Vec3::Y, floor, matte(Color::srgb(0.4, 0.45, 0.33))));
    for turns in [0.2, 0.4, 0.6, 0.8] {
        let place = round_arena(turns, ARENA_RADIUS - 0.6) + 0.6 * Vec3::Y;
        let stone = matte(Color::srgb(0.45, 0.43, 0.42));
        commands.spawn(shapes.at(place, Cuboid::new(0.5, 1.2, 0.5), stone));
        let color = Color::srgb(1.0, 0.7, 0.35);
        let torch = PointLight {
            color,
            intensity: 60_000.0,
            range: 4.0,
            ..default()
        };
        let flame = shapes.at(place + 0.9 * Vec3::Y, Sphere::new(0.12), glowing(color));
        commands.spawn((flame, torch, NotShadowCaster));
    }
}

fn spawn_fighters(
    mut commands: Commands,
    mut shapes: Shapes,
    files: Res<Files>,
    assets: Res<AssetServer>,
) {
    let fighters = commands
        .spawn((Fighters, Transform::IDENTITY, Visibility::Visible))
        .id();
    let fighter = |place| {
        (
            Transform::from_translation(place),
            Visibility::Visible,
            ChildOf(fighters),
        )
    };

    let hero = commands.spawn((Hero, fighter(Vec3::ZERO))).id();
    let exported = MODEL.map(|name| match files.look {
        Some(_) => format!("{}/assets/{name}", env!("CARGO_MANIFEST_DIR")).into(),
        None => name.into(),
    });
    match files.model.clone().or(exported) {
        Some(path) => {
            let scene = __SCENE_ROOT__(assets.load(GltfAssetLabel::Scene(0).from_asset(path)));
            commands.spawn((scene, Unfitted, ChildOf(hero)))
        }
        None => commands.spawn((
            shapes.figure(210.0),
            Transform::IDENTITY,
            Visibility::Visible,
            ChildOf(hero),
        )),
    };
    let ring = Torus::new(0.62, 0.7);
    let aura = shapes.at(
        0.05 * Vec3::Y,
        ring,
        glowing(Color::srgba(0.4, 0.9, 1.0, 0.6)),
    );
    commands.spawn((aura, Unstyled, NotShadowCaster, ChildOf(hero)));

    for (turns, hue) in [(0.27, 5.0), (0.5, 300.0), (0.73, 45.0)] {
        let bar = shapes.at(
            2.15 * Vec3::Y,
            Cuboid::new(0.8, 0.08, 0.02),
            glowing(Color::srgb(0.9, 0.1, 0.1)),
        );
        let bar = commands.spawn((bar, Unstyled, NotShadowCaster)).id();
        let enemy = Enemy {
            health: FULL_HEALTH,
            bar,
        };
        commands
            .spawn((enemy, fighter(round_arena(turns, 2.0)), shapes.figure(hue)))
            .add_child(bar);
    }
}

/// Scales a model to a fighter's height, and stands it on the floor.
fn fit_model(
    mut commands: Commands,
    model: Single<(Entity, &mut Transform, &GlobalTransform), With<Unfitted>>,
    children: Query<&Children>,
    parts: Query<(&Aabb, &GlobalTransform)>,
) {
    let (entity, mut transform, place) = model.into_inner();
    let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for (bounds, own) in children
        .iter_descendants(entity)
        .filter_map(|part| parts.get(part).ok())
    {
        let matrix = place.affine().inverse() * own.affine();
        let center = matrix.transform_point3a(bounds.center);
        let reach = matrix.matrix3.abs() * bounds.half_extents;
        (low, high) = (low.min(center - reach), high.max(center + reach));
    }
    if low.is_finite() {
        let (scale, middle) = (
            1.2 * HEIGHT / (high - low).max_element(),
            low.midpoint(high),
        );
        transform.translation = -scale * vec3(middle.x, low.y, middle.z);
        transform.scale = Vec3::splat(scale);
        commands.entity(entity).remove::<Unfitted>();
    }
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut hero: Single<&mut Transform, With<Hero>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = vec3(
        axis(KeyCode::KeyA, KeyCode::KeyD),
        0.0,
        axis(KeyCode::KeyW, KeyCode::KeyS),
    );
    if let Ok(way) = Dir3::new(way) {
        let moved = hero.translation + 3.0 * time.delta_secs() * way;
        hero.translation = moved.clamp_length_max(ARENA_RADIUS);
        hero.look_to(-way, Vec3::Y);
    }
}

fn strike(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<&Transform, With<Hero>>,
    mut enemies: Query<(&mut Enemy, &mut Flash, &Transform)>,
) {
    for (mut enemy, mut flash, place) in &mut enemies {
        let is_near = place.translation.distance(hero.translation) < REACH;
        if keys.just_pressed(KeyCode::Space) && is_near {
            enemy.health = enemy.health.saturating_sub(1);
        }
        if keys.pressed(KeyCode::Space) && is_near {
            **flash = Color::WHITE;
        }
    }
}

/// A flash dies away. An enemy with no health fades out, and then comes back.
fn recover(
    time: Res<Time>,
    mut enemies: Query<(&mut Enemy, &mut Flash, &mut Fade)>,
    mut bars: Query<&mut Transform>,
) {
    let seconds = time.delta_secs();
    for (mut enemy, mut flash, mut fade) in &mut enemies {
        **flash = flash.with_alpha((flash.alpha() - 3.0 * seconds).max(0.0));
        let change = if enemy.health == 0 { -0.7 } else { 2.0 };
        // It stays below 0 for a while, which is as invisible as 0.
        **fade = (**fade + change * seconds).min(1.0);
        if **fade < -1.5 {
            enemy.health = FULL_HEALTH;
        }
        if let Ok(mut bar) = bars.get_mut(enemy.bar) {
            bar.scale.x = f32::from(enemy.health) / f32::from(FULL_HEALTH);
        }
    }
}

/// Goes through the look file if there is one, the exported looks, and no look at all.
fn change_look(
    mut commands: Commands,
    (keys, files, assets): (Res<ButtonInput<KeyCode>>, Res<Files>, Res<AssetServer>),
    fighters: Single<Entity, With<Fighters>>,
    mut window: Single<&mut Window>,
    mut changes: Local<usize>,
) {
    if *changes > 0 && !keys.just_pressed(KeyCode::KeyL) {
        return;
    }
    let file = files
        .look
        .as_ref()
        .and_then(|path| path.file_name()?.to_str());
    let names: Vec<_> = file
        .into_iter()
        .chain(Look::NAMES)
        .chain(["no look"])
        .collect();
    let name = names[*changes % names.len()];
    *changes += 1;
    window.title = format!("{name}   {KEYS}");

    let mut fighters = commands.entity(*fighters);
    fighters.remove::<(Look, LookHandle)>();
    if let Some(look) = Look::named(name) {
        fighters.insert(look);
    } else if file == Some(name) {
        let path = std::path::PathBuf::from(name);
        fighters.insert(LookHandle(assets.load::<LookAsset>(path)));
    }
}

/// At night only the torches and Bevy's ambient light are left.
fn change_hour(
    keys: Res<ButtonInput<KeyCode>>,
    mut sun: Single<&mut Visibility, With<DirectionalLight>>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut sky: ResMut<ClearColor>,
    mut other_hour: Local<Option<(GlobalAmbientLight, ClearColor)>>,
) {
    if keys.just_pressed(KeyCode::KeyN) {
        let night = || {
            let moonlight = GlobalAmbientLight {
                color: Color::srgb(0.6, 0.7, 1.0),
                brightness: 350.0,
                ..default()
            };
            (moonlight, ClearColor(Color::srgb(0.05, 0.06, 0.14)))
        };
        let other = other_hour.get_or_insert_with(night);
        std::mem::swap(&mut *ambient, &mut other.0);
        std::mem::swap(&mut *sky, &mut other.1);
        sun.toggle_inherited_hidden();
    }
}
