//! Bevy without a window, stepped by hand, with the exported crates `look_0`, `look_1` and so on.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

use bevy::{
    asset::UnapprovedPathMode,
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{CachedPipelineState, PipelineCache, TextureFormat},
        settings::WgpuSettings,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};

const PATIENCE: Duration = Duration::from_secs(120);
/// A change takes a few frames to reach the pipelines that it needs.
const QUIET_FRAMES: usize = 3;

pub fn app() -> App {
    app_with(default(), |_| {})
}

/// `more` may add plugins.
pub fn app_with(settings: WgpuSettings, more: impl FnOnce(&mut App)) -> App {
    let mut plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(AssetPlugin {
            unapproved_path_mode: UnapprovedPathMode::Allow,
            watch_for_changes_override: Some(std::env::var_os("BEVY_ASSET_ROOT").is_some()),
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<WinitPlugin>();
    // A process can have many apps, but only one logger.
    static LOGGING: AtomicBool = AtomicBool::new(false);
    if LOGGING.swap(true, Ordering::Relaxed) {
        plugins = plugins.disable::<LogPlugin>();
    }
    let mut app = App::new();
    // Time stands still, so that every frame of a scene is the same.
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(default()));
    __PLUGINS__
    more(&mut app);
    app.finish();
    app.cleanup();
    app
}

pub fn insert_look(entity: &mut EntityWorldMut, index: usize, smooth_edges: bool) {
    match index {
        __INSERTIONS__
        _ => panic!("there is no look {index}"),
    };
}

/// A camera that draws exact colours into an image of this size.
pub fn camera(app: &mut App, size: UVec2) -> EntityWorldMut<'_> {
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().add_asset(image);
    app.world_mut().spawn((
        Camera3d::default(),
        RenderTarget::Image(target.into()),
        Tonemapping::None,
        DebandDither::Disabled,
        Msaa::Off,
    ))
}

pub fn run_until<T>(app: &mut App, what: &str, mut done: impl FnMut(&mut App) -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        app.update();
        if let Some(result) = done(app) {
            return result;
        }
    }
    panic!("gave up waiting for {what}");
}

/// Runs until every pipeline is ready. Bevy only logs one that fails; here it ends the program.
pub fn settle(app: &mut App) {
    let mut quiet = 0;
    run_until(app, "the shaders", |app| {
        let cache = app.sub_app(RenderApp).world().resource::<PipelineCache>();
        let waiting = cache.waiting_pipelines().next().is_some();
        for pipeline in cache.pipelines().filter(|_| !waiting) {
            if let CachedPipelineState::Err(error) = &pipeline.state {
                panic!("a pipeline failed: {error}");
            }
        }
        quiet = if waiting { 0 } else { quiet + 1 };
        (quiet == QUIET_FRAMES).then_some(())
    });
}

/// What a camera sees once everything is ready, as rows of sRGB bytes with alpha.
pub fn capture(app: &mut App, camera: Entity) -> Vec<u8> {
    settle(app);
    let target = app.world().get::<RenderTarget>(camera).cloned();
    let (sender, receiver) = mpsc::channel();
    app.world_mut()
        .spawn(Screenshot(target.expect("the camera has a target")))
        .observe(move |captured: On<ScreenshotCaptured>| {
            sender.send(captured.image.data.clone()).ok();
        });
    run_until(app, "the picture", |_| receiver.try_recv().ok().flatten())
}
