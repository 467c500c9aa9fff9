//! Uses the exported crates as a game would, and saves what the tests check.
//!
//! conftest.py adds the other files in this folder, and the minimal export, as modules.

use std::{fs, path::PathBuf};

use bevy::{
    camera::ScalingMode,
    light::CascadeShadowConfigBuilder,
    prelude::*,
    render::{
        RenderApp,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        settings::{WgpuSettings, WgpuSettingsPriority},
    },
};
use look_1::TwoBandMaterial;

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

    fn casting_sun(&mut self, towards: Vec3) {
        let sun = self.sun(
            towards,
            DirectionalLight {
                __SHADOWS__: true,
                ..default()
            },
        );
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: 10.0,
            ..default()
        };
        self.entity(sun).insert(cascades.build());
    }

    #[allow(clippy::needless_option_as_deref)]
    fn edit<A: Asset>(&mut self, handle: &Handle<A>, change: impl FnOnce(&mut A)) {
        let mut assets = self.app.world_mut().resource_mut::<Assets<A>>();
        let mut asset = assets.get_mut(handle);
        change(asset.as_deref_mut().unwrap());
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.update();
        }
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

/// Arguments: the folder for the pictures, and which scenes to play.
fn main() {
    let choice = std::env::args().nth(2).unwrap();
    let scenes: &[fn(&mut Game)] = match choice.as_str() {
        "all" => &[
            lighting::by_hand,
            lighting::lights,
            ink::outlines,
            characters::looks,
            lighting::shadows,
            lighting::post_processing,
            lighting::lamp_shadows,
            lighting::bloom,
            lighting::occlusion,
            lighting::ambient,
            lighting::ground,
            ink::scenery,
            ink::halo,
            ink::split_screen,
            ink::render_world,
            ink::motion,
            characters::swapping,
            characters::edits,
            characters::fading,
            characters::reflection,
            files::look_files,
            files::minimal,
            devices::batching,
        ],
        "webgl2" => &[
            ink::outlines,
            characters::looks,
            characters::fading,
            ink::scenery,
        ],
        "batching" => &[devices::batching],
        _ => &[files::bad_look_file],
    };
    let mut settings = WgpuSettings::default();
    let storage_buffers = std::env::var("STORAGE_BUFFERS").map(|count| count.parse().unwrap());
    if let Ok(count) = storage_buffers {
        settings.priority = WgpuSettingsPriority::WebGL2;
        settings.limits.max_storage_buffers_per_shader_stage = count;
    }
    let mut app = headless::app_with(settings, |app| {
        if storage_buffers == Ok(0) {
            app.sub_app_mut(RenderApp)
                .insert_resource(GpuPreprocessingSupport {
                    max_supported_mode: GpuPreprocessingMode::None,
                });
        }
        app.add_plugins((
            MaterialPlugin::<toon_material::ToonMaterial>::default(),
            MaterialPlugin::<ink::ShowMotion>::default(),
        ));
    });
    app.insert_resource(ClearColor(Color::WHITE))
        .insert_resource(GlobalAmbientLight::NONE);
    let camera = front_camera(&mut app);
    app.update();
    let mut game = Game {
        bevys_meshes: app.world().resource::<Assets<Mesh>>().len(),
        app,
        camera,
        props: Vec::new(),
        folder: std::env::args_os().nth(1).unwrap().into(),
    };
    for scene in scenes {
        scene(&mut game);
        game.clear();
        game.replace_camera();
    }
}
