//! What is loaded from the assets: look files, and the minimal export's shader.

use look_1::{Look, LookAsset, LookHandle};

use crate::{toon_material::ToonMaterial, *};

/// Three balls, by the names that the look's overrides match.
fn balls(game: &mut Game) -> Entity {
    game.sun(vec3(-0.6, 0.6, 0.5), default());
    let root = game.spawn((Transform::IDENTITY, Visibility::Visible));
    for (name, x, y) in [
        ("Body", -1.0, 1.0),
        ("Face 1", 1.0, 1.0),
        ("Eyes", 0.0, -1.0),
    ] {
        let ball = game.shape(
            Sphere::new(0.8),
            StandardMaterial::from(ORANGE),
            vec3(x, y, 0.0),
        );
        game.entity(ball).insert((Name::new(name), ChildOf(root)));
    }
    root
}

fn load(game: &mut Game, root: Entity, name: &'static str) -> Handle<LookAsset> {
    let server = game.app.world().resource::<AssetServer>().clone();
    let handle = server.load(name);
    game.entity(root).insert(LookHandle(handle.clone()));
    headless::run_until(&mut game.app, name, |_| {
        (server.is_loaded(&handle) || server.load_state(&handle).is_failed()).then_some(())
    });
    handle
}

pub fn look_files(game: &mut Game) {
    let root = balls(game);
    game.entity(root).insert(Look::tuned());
    game.save("exported");
    game.entity(root).insert(Look::boss());
    let handle = load(game, root, "looks/tuned.toml");
    game.save("loaded");

    let assets =
        std::path::PathBuf::from(std::env::var_os("BEVY_ASSET_ROOT").unwrap()).join("assets");
    fs::copy(
        assets.join("looks/saved.tmp"),
        assets.join("looks/tuned.toml"),
    )
    .unwrap();
    headless::run_until(&mut game.app, "the saved look", |app| {
        app.world()
            .resource::<Assets<LookAsset>>()
            .get(&handle)?
            .outline
            .is_none()
            .then_some(())
    });
    game.save("reloaded");
}

pub fn bad_look_file(game: &mut Game) {
    let root = balls(game);
    load(game, root, "bad.toml");
}

/// The system that the Bevy toon wiki describes.
fn update_toon_materials(
    mut materials: ResMut<Assets<ToonMaterial>>,
    sun: Single<(&GlobalTransform, &DirectionalLight)>,
    camera: Single<&GlobalTransform, With<Camera>>,
) {
    for (_, material) in materials.iter_mut() {
        material.light_direction = sun.0.back().into();
        material.light_color = sun.1.color.into();
        material.camera_position = camera.translation();
    }
}

pub fn minimal(game: &mut Game) {
    game.sun(vec3(-0.4, 0.5, 0.8), default());
    let base_color = ORANGE.into();
    let whole = game.shape(
        Sphere::new(1.8),
        look_0::ToonMaterial {
            base_color,
            ..default()
        },
        Vec3::ZERO,
    );
    game.save("whole_crate");
    game.entity(whole).despawn();
    let ball = game.shape(
        Sphere::new(1.8),
        ToonMaterial {
            base_color,
            ..default()
        },
        Vec3::ZERO,
    );
    game.save("minimal");

    game.entity(ball).despawn();
    let mut bare = Mesh::from(Rectangle::new(1.0, 1.0));
    bare.remove_attribute(Mesh::ATTRIBUTE_UV_0);
    game.shape(
        bare,
        ToonMaterial {
            base_color,
            ..default()
        },
        vec3(1.0, -1.0, 0.0),
    );
    game.app.add_systems(Update, update_toon_materials);
    game.save("minimal_synced");
}
