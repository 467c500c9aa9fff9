// Draws every frame of the module `hero` in a grid, and then lets each clip play.
// The test adds that module at the end of this file.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use serde_json::{Value, json};

fn main() {
    let folder = std::env::args().nth(1).unwrap();
    let text = std::fs::read_to_string(format!("{folder}/job.json")).unwrap();
    let job: Value = serde_json::from_str(&text).unwrap();
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    let size = Vec2::new(number(&job["size"][0]), number(&job["size"][1]));

    let mut app = headless::app();
    hero::plugin(&mut app);
    app.insert_resource(ClearColor(Color::WHITE));
    let image = Image::new_target_texture(
        size.x as u32,
        size.y as u32,
        bevy::render::render_resource::TextureFormat::Rgba8UnormSrgb,
        None,
    );
    let target = bevy::camera::RenderTarget::Image(app.world_mut().add_asset(image).into());
    let camera = app.world_mut().spawn((Camera2d, target, Msaa::Off)).id();
    for shown in job["shown"].as_array().unwrap() {
        let mut player = hero::Player::new(&folder).playing(shown["name"].as_str().unwrap());
        let share = (number(&shown["frame"]) + 0.5) / player.clip.count as f32;
        player.seconds = share * player.clip.seconds;
        let (x, y) = (number(&shown["x"]), number(&shown["y"]));
        let place = Transform::from_xyz(x - size.x / 2.0, size.y / 2.0 - y, 0.0);
        app.world_mut().spawn((player, place));
    }
    app.update();
    headless::run_until(&mut app, "the images", |app| {
        let mut sprites = app.world_mut().query::<&Sprite>();
        let server = app.world().resource::<AssetServer>();
        let mut all = sprites.iter(app.world());
        all.all(|each| server.is_loaded(&each.image)).then_some(())
    });
    let seen = headless::capture(&mut app, camera);
    std::fs::write(format!("{folder}/seen.rgba"), seen).unwrap();

    app.world_mut().despawn(camera);
    let step = Duration::from_millis(20);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    let mut playing: Vec<_> = hero::CLIPS
        .iter()
        .map(|clip| {
            let player = hero::Player::new(&folder).playing(clip.name);
            (clip, app.world_mut().spawn(player).id(), Vec::new())
        })
        .collect();
    for _ in 0..(number(&job["seconds"]) / step.as_secs_f32()) as usize {
        app.update();
        for (clip, entity, frames) in &mut playing {
            let sprite = app.world().get::<Sprite>(*entity).unwrap();
            frames.push(sprite.texture_atlas.as_ref().unwrap().index - clip.first);
            frames.dedup();
        }
    }
    let played = playing.iter().map(|(clip, _, frames)| {
        let result = json!({"frames": frames, "seconds": clip.seconds});
        (clip.name.to_owned(), result)
    });
    println!("{}", Value::Object(played.collect()));
}
