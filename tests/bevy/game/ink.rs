//! Outlines among the other things that a game draws.

use bevy::{
    __HDR__,
    anti_alias::taa::TemporalAntiAliasing,
    asset::RenderAssetUsages,
    camera::{RenderTarget, Viewport, visibility::RenderLayers},
    core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass},
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use look_0::{Outline, ToonMaterial};

use crate::*;

fn red() -> ToonMaterial {
    ToonMaterial {
        base_color: LinearRgba::RED,
        ..default()
    }
}

fn line(width: f32) -> Outline {
    Outline { width, ..default() }
}

fn flat(color: LinearRgba) -> StandardMaterial {
    StandardMaterial {
        unlit: true,
        ..Color::from(color).into()
    }
}

pub fn outlines(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let tile = game.shape(Rectangle::new(2.0, 2.0), red(), Vec3::ZERO);
    let parent = game.spawn((Transform::IDENTITY, Visibility::Visible));
    game.entity(tile)
        .insert((Outline::default(), ChildOf(parent)));
    game.save("outlined");
    game.entity(tile).get_mut::<Outline>().unwrap().width = 5.0;
    game.save("widened");
    game.entity(parent).insert(Visibility::Hidden);
    game.save("hidden");
    game.entity(parent).insert(Visibility::Visible);
    game.entity(tile).insert(RenderLayers::layer(1));
    game.save("other_layer");
    game.entity(tile).remove::<(Outline, RenderLayers)>();
    game.save("outline_removed");
    game.entity(tile).insert(Outline::default());
    game.save("outlined_again");
    game.entity(tile).despawn();
    game.save("despawned");
}

/// A tile with a line 4 pixels wide. Strips of scenery cross its left side, at four heights.
pub fn scenery(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let tile = game.shape(Rectangle::new(2.0, 3.0), red(), Vec3::ZERO);
    game.entity(tile).insert(line(4.0));
    let glass = LinearRgba::BLUE.with_alpha(0.5);
    for (color, y, z) in [
        (LinearRgba::GREEN, 1.0, 1.0),
        (LinearRgba::GREEN, 0.5, -1.0),
        (glass, -0.5, 1.0),
        (glass, -1.0, -1.0),
    ] {
        game.shape(Rectangle::new(1.0, 0.25), flat(color), vec3(-1.25, y, z));
    }
    game.save("scenery");
    let camera = game.camera;
    game.entity(camera).insert(Msaa::Sample4);
    game.save("scenery_msaa");
    game.entity(camera)
        .insert((Hdr, DepthPrepass, MotionVectorPrepass));
    game.save("scenery_hdr");
    game.entity(camera).insert(DistanceFog {
        color: LinearRgba::WHITE.into(),
        falloff: FogFalloff::Linear {
            start: 0.0,
            end: 10.0,
        },
        ..default()
    });
    game.save("foggy_ink");
}

/// A black ball with a black line, on white. Any light texel inside the line is a halo.
pub fn halo(game: &mut Game) {
    let ball = game.shape(
        Sphere::new(1.3),
        flat(LinearRgba::BLACK),
        vec3(0.02, 0.03, 0.0),
    );
    game.entity(ball).insert(line(3.0));
    game.save("ball");
    let camera = game.camera;
    game.entity(camera).insert(Msaa::Sample4);
    game.save("ball_msaa");
    game.entity(camera)
        .insert((Msaa::Off, TemporalAntiAliasing::default()));
    game.run(20);
    game.save("ball_taa");
}

/// The second camera draws the lower right quarter, at half the size.
pub fn split_screen(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let tile = game.shape(Rectangle::new(1.0, 1.0), red(), vec3(-1.0, 1.0, 0.0));
    game.entity(tile).insert(line(2.0));
    let first = game.camera;
    let target = game.entity(first).get::<RenderTarget>().cloned().unwrap();
    let second = front_camera(&mut game.app);
    game.props.push(second);
    let viewport = Viewport {
        physical_position: UVec2::splat(32),
        physical_size: UVec2::splat(32),
        ..default()
    };
    let settings = Camera {
        order: 1,
        viewport: Some(viewport),
        clear_color: ClearColorConfig::None,
        ..default()
    };
    game.entity(second).insert((settings, target));
    game.save("split_screen");
    for camera in [first, second] {
        game.entity(camera).insert(Msaa::Sample4);
    }
    game.save("split_screen_msaa");
}

pub fn render_world(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let mut mesh = Mesh::from(Rectangle::new(2.0, 2.0));
    mesh.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let tile = game.shape(mesh, red(), Vec3::ZERO);
    game.run(3);
    game.entity(tile).insert(line(2.0));
    game.run(5);
    game.save("render_world");
}

/// Its red is how far what is behind it has moved sideways, in quarters of the view.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct ShowMotion {}

impl Material for ShowMotion {
    fn fragment_shader() -> ShaderRef {
        "motion.__SUFFIX__".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

/// A tile with a line 6 pixels wide moves by 2 pixels on each frame.
pub fn motion(game: &mut Game) {
    #[derive(Component)]
    struct Moving;
    let tile = game.shape(Rectangle::new(1.0, 1.0), red(), Vec3::ZERO);
    game.entity(tile).insert((line(6.0), Moving));
    game.shape(Rectangle::new(4.0, 4.0), ShowMotion {}, Vec3::Z);
    let camera = game.camera;
    game.entity(camera)
        .insert((DepthPrepass, MotionVectorPrepass));
    // Back and forth, so that it stays in view however many frames the picture takes.
    game.app
        .add_systems(Update, |mut moving: Query<&mut Transform, With<Moving>>| {
            for mut place in &mut moving {
                place.translation.x = 0.125 - place.translation.x;
            }
        });
    game.save("motion");
}
