//! Uses the exported crates as a game would, and saves what test_game.py checks.

use std::{fs, path::PathBuf};

use bevy::{
    __HDR__,
    camera::{ScalingMode, visibility::RenderLayers},
    core_pipeline::{
        prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::Tonemapping,
    },
    light::CascadeShadowConfigBuilder,
    pbr::ScreenSpaceAmbientOcclusion,
    prelude::*,
    render::render_resource::Face,
};
use look_0::{Look, Outline, ToonMaterial};
use look_1::{LayeredMaterial, Paint, TwoBandMaterial};

const ORANGE: Color = Color::srgb_u8(230, 140, 60);

/// An orthographic camera at z = 5 sees x and y from -2 to 2, in 64 pixels.
struct Game {
    app: App,
    camera: Entity,
    props: Vec<Entity>,
    folder: PathBuf,
    bevys_meshes: usize,
}

impl Game {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn(bundle).id();
        self.props.push(entity);
        entity
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn shape<M: Material>(&mut self, mesh: impl Into<Mesh>, material: M, at: Vec3) -> Entity {
        let mesh = self.app.world_mut().add_asset::<Mesh>(mesh);
        let material = self.app.world_mut().add_asset::<M>(material);
        let at = Transform::from_translation(at);
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), at))
    }

    fn wall(&mut self) -> Entity {
        let material = TwoBandMaterial {
            base_color: ORANGE.into(),
            ..default()
        };
        self.shape(Rectangle::new(4.0, 4.0), material, Vec3::ZERO)
    }

    fn sun(&mut self, towards: Vec3, light: DirectionalLight) -> Entity {
        self.spawn((light, Transform::default().looking_to(-towards, Vec3::Y)))
    }

    fn save(&mut self, name: &str) {
        let pixels = headless::capture(&mut self.app, self.camera);
        fs::write(self.folder.join(name).with_extension("rgba"), pixels).unwrap();
    }

    fn replace_camera(&mut self) {
        self.app.world_mut().despawn(self.camera);
        self.camera = front_camera(&mut self.app);
    }

    fn clear(&mut self) {
        for entity in self.props.drain(..) {
            self.app.world_mut().try_despawn(entity).ok();
        }
    }
}

fn front_camera(app: &mut App) -> Entity {
    let projection = Projection::from(OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical {
            viewport_height: 4.0,
        },
        far: 10.0,
        ..OrthographicProjection::default_3d()
    });
    headless::camera(app, UVec2::splat(64))
        .insert((projection, Transform::from_xyz(0.0, 0.0, 5.0)))
        .id()
}

fn main() {
    let mut app = headless::app();
    app.insert_resource(ClearColor(Color::WHITE))
        .insert_resource(GlobalAmbientLight::NONE)
        .init_resource::<Uploads>()
        .add_systems(Update, sync_materials.run_if(resource_exists::<Syncing>))
        .add_systems(Last, count_uploads);
    let camera = front_camera(&mut app);
    app.update();
    let mut game = Game {
        bevys_meshes: app.world().resource::<Assets<Mesh>>().len(),
        app,
        camera,
        props: Vec::new(),
        folder: std::env::args_os().nth(1).unwrap().into(),
    };
    for scene in [by_hand, lights, outlines, looks, shadows, post_processing] {
        scene(&mut game);
        game.clear();
    }
    for scene in [lamp_shadows, bloom, occlusion] {
        game.replace_camera();
        scene(&mut game);
        game.clear();
    }
}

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

fn by_hand(game: &mut Game) {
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

fn lights(game: &mut Game) {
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

fn outlines(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let red = ToonMaterial {
        base_color: LinearRgba::RED,
        ..default()
    };
    let tile = game.shape(Rectangle::new(2.0, 2.0), red, Vec3::ZERO);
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

fn looks(game: &mut Game) {
    game.sun(vec3(0.4, 0.0, 1.0), default());
    let mesh = game.app.world_mut().add_asset(Rectangle::new(1.0, 1.0));
    let material = game.app.world_mut().add_asset::<StandardMaterial>(ORANGE);
    let [left, right] = [-1.0, 1.0].map(|x| {
        let at = Transform::from_xyz(x, 0.0, 0.0);
        let root = game.spawn((Look::default(), at, Visibility::Visible));
        game.app.update();
        let parts = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        (root, game.spawn((parts, ChildOf(root))))
    });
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
    drop((mesh, material));
    for _ in 0..10 {
        game.app.update();
    }
    let world = game.app.world();
    println!(
        "materials {}",
        world.resource::<Assets<ToonMaterial>>().len()
    );
    let meshes = world.resource::<Assets<Mesh>>().len();
    println!("meshes {}", meshes - game.bevys_meshes);
}

fn shadows(game: &mut Game) {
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
    let light = DirectionalLight {
        __SHADOWS__: true,
        ..default()
    };
    let sun = game.sun(vec3(-1.0, 0.0, 1.0), light);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 1,
        maximum_distance: 10.0,
        ..default()
    };
    game.entity(sun).insert(cascades.build());
    game.save("shadows");

    let camera = game.camera;
    game.entity(camera)
        .insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    game.save("prepass");
    game.entity(camera)
        .remove::<(DepthPrepass, NormalPrepass, MotionVectorPrepass)>();
}

/// A caster halfway to each lamp throws a shadow twice its size. Dark suns lengthen the list.
fn lamp_shadows(game: &mut Game) {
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

fn post_processing(game: &mut Game) {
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

fn bloom(game: &mut Game) {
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
fn occlusion(game: &mut Game) {
    game.sun(Vec3::Z, default());
    let material = LayeredMaterial {
        show: LayeredMaterial::SHOW_OCCLUSION,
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
