//! Shows the look on a turntable: on a few shapes, or on the glTF file that is named.

use bevy::{asset::UnapprovedPathMode, core_pipeline::tonemapping::Tonemapping, prelude::*};

use __CRATE__::{Look, LookPlugin};

fn main() {
    let assets = AssetPlugin {
        // The model may lie anywhere, not only under `assets/`.
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), LookPlugin))
        .insert_resource(ClearColor(Color::srgb(0.93, 0.91, 0.86)))
        .add_systems(Startup, (spawn_stage, spawn_subject))
        .add_systems(Update, turn)
        .run();
}

fn spawn_stage(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        __BLOOM_COMPONENT__
        Transform::from_xyz(0.0, 2.0, 5.0).looking_at(Vec3::Y, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(-0.4, 0.8, 0.45).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn spawn_subject(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut subject = commands.spawn((Look::default(), Transform::IDENTITY, Visibility::Visible));

    if let Some(Ok(path)) = std::env::args_os().nth(1).map(std::path::absolute) {
        let scene = assets.load(GltfAssetLabel::Scene(0).from_asset(path));
        subject.insert(__SCENE_ROOT__(scene));
        return;
    }
    let shapes = [
        (meshes.add(Sphere::new(0.6).mesh().uv(64, 32)), -1.4, 15.0),
        (meshes.add(Torus::new(0.25, 0.65)), 0.0, 45.0),
        (meshes.add(Cuboid::from_length(0.8)), 1.4, 190.0),
    ];
    for (mesh, x, hue) in shapes {
        subject.with_child((
            Mesh3d(mesh),
            MeshMaterial3d(materials.add(Color::hsl(hue, 0.8, 0.65))),
            Transform::from_xyz(x, 1.0, 0.0).with_rotation(Quat::from_rotation_x(0.6)),
        ));
    }
}

fn turn(time: Res<Time>, mut subject: Single<&mut Transform, With<Look>>) {
    subject.rotate_y(0.5 * time.delta_secs());
}
