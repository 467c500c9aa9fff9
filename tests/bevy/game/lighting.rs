//! Materials by hand, under Bevy's lights, shadows and effects.

use bevy::{
    __HDR__,
    core_pipeline::{
        prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::Tonemapping,
    },
    pbr::ScreenSpaceAmbientOcclusion,
    render::render_resource::Face,
};
use look_0::ToonMaterial;
use look_1::{Ground, LayeredMaterial, LayeredShow, Paint, TwoBandMaterial};

use crate::*;

#[derive(Resource, Default)]
struct Uploads(usize);

fn count_uploads(mut events: MessageReader<AssetEvent<ToonMaterial>>, mut count: ResMut<Uploads>) {
    count.0 += events.read().count();
}

#[derive(Resource)]
struct Syncing;

/// The per-frame system of the Bevy toon wiki.
fn sync_materials(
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

pub fn by_hand(game: &mut Game) {
    game.app
        .init_resource::<Uploads>()
        .add_systems(Update, sync_materials.run_if(resource_exists::<Syncing>))
        .add_systems(Last, count_uploads);
    let toon = |color: Color| ToonMaterial {
        base_color: color.into(),
        ..default()
    };
    let (tile, blue) = (Rectangle::new(1.0, 1.0), Color::srgb_u8(40, 90, 200));
    game.shape(tile, toon(ORANGE), vec3(-1.0, 1.0, 0.0));
    game.shape(tile, toon(blue), vec3(1.0, 1.0, 0.0));
    game.shape(
        tile,
        StandardMaterial::from(ORANGE.darker(0.2)),
        vec3(0.0, -1.0, 0.0),
    );
    let sun = game.sun(Vec3::NEG_Z, default());
    game.save("unlit");

    game.app.insert_resource(Uploads(0));
    let turned = Transform::default().looking_to(vec3(-0.4, 0.0, -1.0), Vec3::Y);
    game.entity(sun).insert(turned);
    game.save("by_hand");
    println!("uploads {}", game.app.world().resource::<Uploads>().0);

    game.app.insert_resource(Syncing);
    game.save("synced");
    game.app.world_mut().remove_resource::<Syncing>();
}

pub fn lights(game: &mut Game) {
    game.wall();
    game.save("no_lights");

    let above = Transform::from_xyz(0.0, 0.0, 4.0);
    let point = game.spawn((PointLight::default(), above));
    game.save("point");
    game.entity(point).despawn();

    let spot = SpotLight {
        inner_angle: 0.2,
        outer_angle: 0.25,
        ..default()
    };
    let spot = game.spawn((spot, above.looking_at(vec3(1.0, -1.0, 0.0), Vec3::Y)));
    game.save("spot");
    game.entity(spot).despawn();

    let sun = |illuminance| DirectionalLight {
        illuminance,
        ..default()
    };
    game.sun(Vec3::Z, sun(1000.0));
    game.sun(Vec3::NEG_Z, sun(8000.0));
    game.sun(Vec3::Z, sun(1000.0));
    game.save("key_light");
}

pub fn shadows(game: &mut Game) {
    game.wall();
    // Each shadow falls 1 to the right. The lower caster is cut away altogether.
    for (y, alpha) in [(1.0, 1.0), (-1.0, 0.0)] {
        let paint = Paint {
            color: LinearRgba::WHITE.with_alpha(alpha),
            alpha_mode: AlphaMode::Mask(0.5),
            ..default()
        };
        let material = TwoBandMaterial { paint, ..default() };
        game.shape(Rectangle::new(1.0, 1.0), material, vec3(-1.0, y, 1.0));
    }
    game.casting_sun(vec3(-1.0, 0.0, 1.0));
    game.save("shadows");

    let camera = game.camera;
    game.entity(camera)
        .insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    game.save("prepass");
    game.entity(camera)
        .remove::<(DepthPrepass, NormalPrepass, MotionVectorPrepass)>();
}

/// A caster halfway to each lamp throws a shadow twice its size. Dark suns lengthen the list.
pub fn lamp_shadows(game: &mut Game) {
    game.wall();
    let caster = TwoBandMaterial::default();
    game.shape(Rectangle::new(0.5, 0.5), caster, vec3(0.0, 0.0, 2.0));
    let dark = DirectionalLight {
        illuminance: 0.0,
        ..default()
    };
    for _ in 0..3 {
        game.sun(Vec3::Z, dark);
    }
    let point = PointLight {
        color: LinearRgba::RED.into(),
        __SHADOWS__: true,
        ..default()
    };
    game.spawn((point, Transform::from_xyz(-1.0, 0.0, 4.0)));
    let spot = SpotLight {
        color: LinearRgba::GREEN.into(),
        inner_angle: 0.7,
        __SHADOWS__: true,
        ..default()
    };
    game.spawn((spot, Transform::from_xyz(1.0, 0.0, 4.0)));
    game.save("lamp_shadows");
}

pub fn post_processing(game: &mut Game) {
    game.wall();
    game.sun(Vec3::Z, default());
    let camera = game.camera;
    game.entity(camera).insert(Tonemapping::Reinhard);
    game.save("tonemapping");
    game.entity(camera).insert(Hdr);
    game.save("hdr_tonemapping");
    game.entity(camera).insert(Tonemapping::None);
    game.save("hdr");
    game.entity(camera).insert(DistanceFog {
        color: LinearRgba::BLUE.into(),
        falloff: FogFalloff::Linear {
            start: 0.0,
            end: 10.0,
        },
        ..default()
    });
    game.save("fog");
}

pub fn bloom(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let tile = |base_color, emission| TwoBandMaterial {
        base_color,
        paint: Paint {
            emission,
            ..default()
        },
        ..default()
    };
    let (black, square) = (LinearRgba::BLACK, Rectangle::new(0.5, 0.5));
    game.shape(Rectangle::new(2.0, 4.0), tile(black, black), Vec3::NEG_X);
    game.shape(
        square,
        tile(black, LinearRgba::BLUE * 3.0),
        vec3(-1.0, 0.0, 1.0),
    );
    game.shape(square, tile(ORANGE.into(), black), vec3(1.0, 0.0, 1.0));
    let camera = game.camera;
    game.entity(camera).insert(Hdr);
    game.save("no_bloom");
    game.entity(camera).insert(look_1::bloom());
    game.save("bloom");
}

/// A block stands out of a wall, which shows its back.
pub fn occlusion(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let material = LayeredMaterial {
        show: LayeredShow::Occlusion,
        occlusion_color: LinearRgba::RED,
        open_color: LinearRgba::GREEN,
        ..default()
    };
    let mut inside_out = material.clone();
    inside_out.paint.cull_mode = Some(Face::Front);
    let wall = Plane3d::new(Vec3::NEG_Z, Vec2::splat(4.0));
    game.shape(wall, inside_out, Vec3::ZERO);
    game.shape(Cuboid::new(1.0, 2.0, 0.8), material.clone(), Vec3::ZERO);
    let camera = game.camera;
    game.entity(camera).insert(Projection::default());
    game.save("no_occlusion");
    game.entity(camera)
        .insert(ScreenSpaceAmbientOcclusion::default());
    game.save("occlusion");

    let mut glass = material;
    glass.paint.alpha_mode = AlphaMode::Blend;
    // Otherwise its opaque parts would be drawn as solid.
    glass.paint.keeps_order = true;
    game.shape(Rectangle::new(1.0, 2.0), glass, vec3(0.5, 0.0, 2.0));
    game.save("behind_glass");
}

pub fn ambient(game: &mut Game) {
    game.wall();
    game.app.insert_resource(GlobalAmbientLight::default());
    game.save("ambient_alone");
    let far_lamp = PointLight {
        range: 4.2,
        ..default()
    };
    let lamp = game.spawn((far_lamp, Transform::from_xyz(-1.0, 0.0, 4.0)));
    game.save("ambient_and_lamp");
    game.entity(lamp).despawn();

    let sun = game.sun(Vec3::Z, default());
    game.save("ambient_lit_side");
    game.entity(sun)
        .insert(Transform::default().looking_to(Vec3::Z, Vec3::Y));
    game.save("ambient_shade_side");
    let color = LinearRgba::rgb(0.25, 0.5, 1.0).into();
    game.app
        .insert_resource(GlobalAmbientLight { color, ..default() });
    game.save("blue_ambient");
    game.app.insert_resource(GlobalAmbientLight::NONE);
}

/// A tile 1 above the ground throws its shadow 1 to the right.
pub fn ground(game: &mut Game) {
    game.shape(
        Rectangle::new(1.0, 1.0),
        TwoBandMaterial::default(),
        vec3(-1.0, 0.0, 1.0),
    );
    game.casting_sun(vec3(-1.0, 0.0, 1.0));
    let ground = Ground {
        color: LinearRgba::BLUE.with_alpha(0.5),
        ..default()
    };
    let upright = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    let ground = game.spawn((ground, upright));
    game.save("ground");
    game.entity(ground).remove::<Ground>();
    game.save("no_ground");
}
