//! Plays one sprite sheet. Add `plugin` to the app, and spawn a `Player` where the feet belong.
#![allow(dead_code)]

use std::collections::HashMap;

use bevy::{
    image::{ImageLoaderSettings, ImageSampler},
    prelude::*,
    sprite::Anchor,
};

/// One row of the sheet: an animation, seen from one side.
#[derive(Debug, PartialEq)]
pub struct Clip {
    pub name: &'static str,
    pub first: usize,
    pub count: usize,
    pub seconds: f32,
    pub loops: bool,
}

pub struct Atlas {
    pub image: &'static str,
    pub size: [u32; 2],
    /// Each frame's x, y, width and height, and then the pivot from its top left corner.
    pub frames: &'static [[i32; 6]],
}

#[derive(Component, Clone, Debug)]
#[require(Sprite)]
pub struct Player {
    /// Where the images lie below `assets`.
    folder: String,
    pub clip: &'static Clip,
    pub seconds: f32,
    pub speed: f32,
}

impl Player {
    /// It starts on the first clip. `folder` holds the images, and is "" for `assets` itself.
    pub fn new(folder: impl Into<String>) -> Self {
        Self {
            folder: folder.into(),
            clip: &CLIPS[0],
            seconds: 0.0,
            speed: 1.0,
        }
    }

    pub fn playing(mut self, name: &str) -> Self {
        self.play(name);
        self
    }

    /// Starts a clip, unless it is already playing. It panics if the sheet has none of that name.
    pub fn play(&mut self, name: &str) {
        if name != self.clip.name {
            let found = CLIPS.iter().find(|clip| clip.name == name);
            self.clip = found.unwrap_or_else(|| panic!("the sheet has no clip {name:?}"));
            self.seconds = 0.0;
        }
    }

    pub fn is_finished(&self) -> bool {
        !self.clip.loops && self.seconds >= self.clip.seconds
    }

    /// An index into an atlas's frames.
    pub fn frame(&self) -> usize {
        let count = self.clip.count as i64;
        let step = (self.seconds / self.clip.seconds * count as f32).floor() as i64;
        let within = match self.clip.loops {
            true => step.rem_euclid(count),
            false => step.clamp(0, count - 1),
        };
        self.clip.first + within as usize
    }
}

/// The child of a `Player` that shows its shadow.
#[derive(Component)]
pub struct Shadow;

pub fn plugin(app: &mut App) {
    let systems = (load, advance).chain();
    app.add_systems(PostUpdate, systems.before(TransformSystems::Propagate));
}

fn load(
    mut commands: Commands,
    mut added: Query<(Entity, &Player, &mut Sprite), Added<Player>>,
    server: Res<AssetServer>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut known: Local<HashMap<&'static str, Handle<TextureAtlasLayout>>>,
) {
    for (entity, player, mut sprite) in &mut added {
        let mut fill = |sprite: &mut Sprite, atlas: &Atlas| {
            let layout = known.entry(atlas.image);
            let layout = layout.or_insert_with(|| layouts.add(atlas.layout()));
            sprite.texture_atlas = Some(layout.clone().into());
            sprite.image = atlas.load(&server, &player.folder);
        };
        fill(&mut sprite, &SPRITES);
        if let Some(shadows) = &SHADOWS {
            let mut shadow = Sprite::default();
            fill(&mut shadow, shadows);
            let behind = Transform::from_xyz(0.0, 0.0, -0.001);
            commands.spawn((Shadow, shadow, behind, ChildOf(entity)));
        }
    }
}

fn advance(
    time: Res<Time>,
    mut players: Query<(&mut Player, &mut Sprite, &mut Anchor), Without<Shadow>>,
    mut shadows: Query<(&ChildOf, &mut Sprite, &mut Anchor), With<Shadow>>,
) {
    for (mut player, mut sprite, mut anchor) in &mut players {
        player.seconds += time.delta_secs() * player.speed;
        if player.clip.loops {
            player.seconds = player.seconds.rem_euclid(player.clip.seconds);
        }
        SPRITES.show(player.frame(), &mut sprite, &mut anchor);
    }
    for (parent, mut sprite, mut anchor) in &mut shadows {
        if let (Ok((player, body, _)), Some(atlas)) = (players.get(parent.parent()), &SHADOWS) {
            sprite.flip_x = body.flip_x;
            atlas.show(player.frame(), &mut sprite, &mut anchor);
        }
    }
}

impl Atlas {
    pub fn layout(&self) -> TextureAtlasLayout {
        let mut layout = TextureAtlasLayout::new_empty(self.size.into());
        for &[x, y, width, height, ..] in self.frames {
            layout.add_texture(IRect::new(x, y, x + width, y + height).as_urect());
        }
        layout
    }

    #[allow(deprecated)]
    fn load(&self, server: &AssetServer, folder: &str) -> Handle<Image> {
        let path = std::path::Path::new(folder).join(self.image);
        server.load_with_settings(path, |settings: &mut ImageLoaderSettings| {
            if HARD_PIXELS {
                settings.sampler = ImageSampler::nearest();
            }
        })
    }

    /// A flipped sprite turns round its pivot.
    fn show(&self, index: usize, sprite: &mut Sprite, anchor: &mut Anchor) {
        let [_, _, width, height, x, y] = self.frames[index].map(|each| each as f32);
        let side = if sprite.flip_x { -1.0 } else { 1.0 };
        anchor.0 = Vec2::new(side * (x / width - 0.5), 0.5 - y / height);
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = index;
        }
    }
}

const HARD_PIXELS: bool = __NEAREST__;

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub const CLIPS: &[Clip] = &[
    __CLIPS__
];

#[rustfmt::skip]
pub const SPRITES: Atlas = __SPRITES__;

#[rustfmt::skip]
pub const SHADOWS: Option<Atlas> = __SHADOWS__;

