//! Looks on characters, and what a game does to them.

use bevy::{asset::ReflectAsset, reflect::GetPath};
use look_0::{Fade, Flash, Look, Override, OwnMaterials, SourceMaterial, ToonMaterial, Unstyled};

use crate::*;

/// Two tiles, at x = -1 and 1, that share a mesh and a material. Gives each one's root and part.
fn twins(game: &mut Game) -> [(Entity, Entity); 2] {
    game.sun(vec3(0.4, 0.0, 1.0), default());
    let mesh = game.app.world_mut().add_asset(Rectangle::new(1.0, 1.0));
    let material = game.app.world_mut().add_asset::<StandardMaterial>(ORANGE);
    [-1.0, 1.0].map(|x| {
        let at = Transform::from_xyz(x, 0.0, 0.0);
        let root = game.spawn((Look::default(), at, Visibility::Visible));
        game.app.update();
        let parts = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        (root, game.spawn((parts, ChildOf(root))))
    })
}

pub fn looks(game: &mut Game) {
    let [left, right] = twins(game);
    game.save("restyled");
    let mut handle = |entity| {
        game.entity(entity)
            .get::<MeshMaterial3d<ToonMaterial>>()
            .cloned()
    };
    println!(
        "shared {}",
        handle(left.1).unwrap() == handle(right.1).unwrap()
    );

    let mut root = game.entity(right.0);
    let mut look = root.get_mut::<Look>().unwrap();
    look.material.base_color = LinearRgba::GREEN;
    look.outline = None;
    game.save("retuned");

    game.clear();
    game.run(10);
    let world = game.app.world();
    println!(
        "materials {}",
        world.resource::<Assets<ToonMaterial>>().len()
    );
    let meshes = world.resource::<Assets<Mesh>>().len();
    println!("meshes {}", meshes - game.bevys_meshes);
}

pub fn swapping(game: &mut Game) {
    let [(left, _), (right, _)] = twins(game);
    game.entity(left).remove::<Look>();
    game.save("never_styled");
    game.entity(right).remove::<Look>();
    game.entity(left)
        .insert(look_1::Look::named("boss").unwrap());
    game.save("as_boss");
    game.entity(left).insert(look_1::Look::two_band());
    game.save("as_two_band");
    game.entity(left).remove::<look_1::Look>();
    game.entity(right).insert(Look::default());
    game.save("restored");
}

pub fn edits(game: &mut Game) {
    let [left, right] = twins(game);
    game.entity(right.0).insert(OwnMaterials);
    game.run(2);
    let source = game
        .entity(left.1)
        .get::<SourceMaterial>()
        .unwrap()
        .0
        .clone();
    game.edit(&source, |material| {
        material.base_color = LinearRgba::GREEN.into()
    });
    game.save("source_edited");

    let own = game
        .entity(right.1)
        .get::<MeshMaterial3d<ToonMaterial>>()
        .unwrap()
        .0
        .clone();
    game.edit(&own, |material| material.paint.color = LinearRgba::RED);
    game.entity(right.0)
        .insert(Flash(LinearRgba::BLUE.with_alpha(0.5).into()));
    game.save("flashed");
    game.entity(right.0).remove::<Flash>();
    game.save("own_edited");

    let bar = StandardMaterial {
        unlit: true,
        ..Color::from(LinearRgba::BLUE).into()
    };
    let bar = game.shape(Rectangle::new(1.0, 0.5), bar, Vec3::Y);
    game.entity(bar).insert((Unstyled, ChildOf(left.0)));
    game.entity(left.0).insert(Fade(0.0));
    game.save("unstyled");
}

/// A character of two tiles, one behind the other, whose shadows fall 2 to the right on a wall.
pub fn fading(game: &mut Game) {
    let white = look_1::TwoBandMaterial {
        shadow_tint: LinearRgba::BLACK,
        ..default()
    };
    game.shape(Rectangle::new(4.0, 4.0), white, Vec3::ZERO);
    game.casting_sun(vec3(-1.0, 0.0, 1.0));
    let root = game.spawn((Look::default(), Transform::IDENTITY, Visibility::Visible));
    for (color, z) in [(LinearRgba::RED, 2.0), (LinearRgba::BLUE, 1.9)] {
        let paint = StandardMaterial {
            unlit: true,
            ..Color::from(color).into()
        };
        let tile = game.shape(Rectangle::new(1.0, 1.0), paint, vec3(-1.0, 0.0, z));
        game.entity(tile).insert(ChildOf(root));
    }
    for (name, opacity) in [("half_faded", 0.5), ("faded", 0.0), ("unfaded", 1.0)] {
        game.entity(root).insert(Fade(opacity));
        game.save(name);
    }
    game.entity(root)
        .get_mut::<Look>()
        .unwrap()
        .material
        .base_color
        .alpha = 0.0;
    game.save("alpha_zero");
}

pub fn reflection(game: &mut Game) {
    let registry = game.app.world().resource::<AppTypeRegistry>().read();
    let material = registry.get(std::any::TypeId::of::<ToonMaterial>());
    println!(
        "reflects_asset {}",
        material.unwrap().data::<ReflectAsset>().is_some()
    );
    let look = Look {
        overrides: vec![Override::new("Face*", ToonMaterial::default(), None)],
        ..default()
    };
    println!(
        "reflected_bands {}",
        look.path::<u32>("overrides[0].material.0.band_count")
            .unwrap()
    );
}
