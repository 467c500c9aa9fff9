//! Copies what the cameras can see of the inked meshes into the render world.

use std::{any::TypeId, sync::Arc};

use bevy::{
    camera::visibility::{NoCpuCulling, RenderLayers, VisibleEntities},
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::Affine3A,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};

use super::{IsInked, Shaped, Surface, shape::Shape};
use crate::{
    Lines, Outline, bounds::Bounds, paint::Coat, sources::Primitives, version::MorphWeightsOf,
};

#[derive(Resource, Default)]
pub struct Frame {
    /// Those that can be drawn together lie side by side.
    pub items: Vec<Item>,
    /// Each outline with its opacity. One of no width inks nothing.
    pub styles: Vec<(Outline, f32)>,
    /// For each posed item: its morph weights, and then three rows of each joint's matrix.
    pub palette: Vec<f32>,
    /// By the camera's entity in the render world.
    pub cameras: EntityHashMap<Sight>,
    /// Towards the brightest sun.
    pub sun: Option<Dir3>,
}

pub struct Sight {
    /// In the order of `Frame::items`.
    pub items: Vec<usize>,
    pub fog: Option<DistanceFog>,
}

/// One mesh of one entity.
pub struct Item {
    pub shape: Arc<Shape>,
    pub coat: Coat,
    pub style: usize,
    pub lines: Option<Lines>,
    /// The primitives of a glTF node have the same.
    pub node: u32,
    pub material: u32,
    /// A skinned mesh is posed in the world, so this is then the identity.
    pub matrix: Affine3A,
    pub is_mirrored: bool,
    /// The most that any of its lengths is stretched.
    pub scale: f32,
    /// In the world.
    pub bounds: Bounds,
    /// Its place in the palette, if it is posed, and whether joints follow.
    pub pose: Option<(u32, bool)>,
}

#[derive(SystemParam)]
pub struct Scene<'w, 's> {
    cameras: Query<
        'w,
        's,
        (
            RenderEntity,
            &'static Camera,
            &'static VisibleEntities,
            Option<&'static RenderLayers>,
            Option<&'static DistanceFog>,
        ),
        With<Camera3d>,
    >,
    inked: Query<'w, 's, (&'static Shaped, &'static Surface, &'static GlobalTransform), IsInked>,
    unculled: Query<
        'w,
        's,
        (
            Entity,
            &'static ViewVisibility,
            Option<&'static RenderLayers>,
        ),
        (With<Shaped>, With<NoCpuCulling>),
    >,
    styles: Query<'w, 's, (Option<&'static Outline>, Option<&'static Lines>)>,
    nodes: Query<'w, 's, (&'static Primitives, &'static ChildOf)>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    joints: Query<'w, 's, &'static GlobalTransform>,
    suns: Query<
        'w,
        's,
        (
            &'static DirectionalLight,
            &'static GlobalTransform,
            &'static InheritedVisibility,
        ),
    >,
    weights: MorphWeightsOf<'w, 's>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
}

pub fn extract(scene: Extract<Scene>, mut frame: ResMut<Frame>) {
    *frame = Frame::default();
    let mut sights = Vec::new();
    for (camera, settings, visible, layers, fog) in &scene.cameras {
        let layers = layers.cloned().unwrap_or_default();
        let is_on_layers =
            |own: Option<&RenderLayers>| layers.intersects(own.unwrap_or(&default()));
        let unculled = scene
            .unculled
            .iter()
            .filter(|(_, shown, own)| shown.get() && is_on_layers(*own));
        let seen = visible
            .iter(TypeId::of::<Mesh3d>())
            .copied()
            .chain(unculled.map(|each| each.0));
        let seen: Vec<_> = seen
            .filter(|&each| settings.is_active && scene.inked.contains(each))
            .collect();
        sights.push((camera, seen, fog));
    }

    let mut entities: Vec<_> = sights.iter().flat_map(|each| &each.1).copied().collect();
    entities.sort_by_cached_key(|&each| {
        (
            scene.inked.get(each).ok().map(|inked| inked.0.0.serial),
            each,
        )
    });
    entities.dedup();
    let (mut numbers, mut skins) = (EntityHashMap::new(), HashMap::new());
    for entity in entities {
        if let Some(item) = scene.item(entity, &mut frame, &mut skins) {
            numbers.insert(entity, frame.items.len());
            frame.items.push(item);
        }
    }
    for (camera, seen, fog) in sights {
        let mut items: Vec<_> = seen
            .iter()
            .filter_map(|each| numbers.get(each).copied())
            .collect();
        items.sort_unstable();
        items.dedup();
        if !items.is_empty() {
            frame.cameras.insert(
                camera,
                Sight {
                    items,
                    fog: fog.cloned(),
                },
            );
        }
    }

    let brightness = |sun: &DirectionalLight| sun.illuminance * sun.color.luminance();
    let suns = scene.suns.iter().filter(|sun| sun.2.get());
    let brightest =
        suns.max_by(|first, second| brightness(first.0).total_cmp(&brightness(second.0)));
    frame.sun = brightest.map(|sun| sun.1.back());
}

/// The skins that have been posed so far: where each lies in the palette, and its matrices.
type Skins<'a> =
    HashMap<(AssetId<SkinnedMeshInverseBindposes>, &'a [Entity]), (Option<u32>, Vec<Affine3A>)>;

impl Scene<'_, '_> {
    fn item<'a>(
        &'a self,
        entity: Entity,
        frame: &mut Frame,
        skins: &mut Skins<'a>,
    ) -> Option<Item> {
        let (Shaped(shape), surface, place) = self.inked.get(entity).ok()?;
        let (outline, lines) = self.styles.get(entity).ok()?;
        let opacity = surface.coat.paint.opacity.min(1.0);
        if opacity <= 0.0 {
            return None;
        }
        let blank = Outline {
            width: 0.0,
            ..default()
        };
        let outline = outline.unwrap_or(&blank);
        let style = frame
            .styles
            .iter()
            .position(|each| each.0 == *outline && each.1 == opacity);
        let style = style.unwrap_or_else(|| {
            frame.styles.push((outline.clone(), opacity));
            frame.styles.len() - 1
        });
        let node = match self.nodes.get(entity) {
            Ok((Primitives(all), node)) if all.len() > 1 => node.parent(),
            _ => entity,
        };

        let first = frame.palette.len() as u32;
        let given = self
            .weights
            .get(entity)
            .iter()
            .copied()
            .chain(std::iter::repeat(0.0));
        frame.palette.extend(given.take(shape.morph_reaches.len()));
        let weights = frame.palette[first as usize..]
            .iter()
            .zip(&shape.morph_reaches);
        let growth: f32 = weights.map(|(weight, reach)| weight.abs() * reach).sum();
        let mut item = Item {
            shape: shape.clone(),
            coat: surface.coat.clone(),
            style,
            lines: lines.cloned(),
            node: node.to_bits() as u32,
            material: surface.number,
            matrix: place.affine(),
            is_mirrored: place.affine().matrix3.determinant() < 0.0,
            scale: stretch(&place.affine()),
            bounds: shape.bounds?.moved(growth, &place.affine()),
            pose: (growth > 0.0).then_some((first, false)),
        };
        let Some(skin) = self
            .skins
            .get(entity)
            .ok()
            .filter(|_| shape.influence_count > 0)
        else {
            return Some(item);
        };

        let key = (skin.inverse_bindposes.id(), &skin.joints[..]);
        let (shared, joints) = skins
            .entry(key)
            .or_insert_with(|| (None, self.joint_matrices(skin)));
        let posed = shape.joint_bounds.iter().zip(&*joints);
        let posed = posed.filter_map(|(bounds, joint)| {
            Some((bounds.as_ref()?.moved(growth, joint), stretch(joint)))
        });
        (item.bounds, item.scale) =
            posed.reduce(|sum, each| (sum.0.merged(each.0), sum.1.max(each.1)))?;
        item.matrix = Affine3A::IDENTITY;
        // The parts of a character share their joints, unless morph weights must come before them.
        let can_share = shape.morph_reaches.is_empty();
        let start = shared.filter(|_| can_share).unwrap_or_else(|| {
            *shared = Some(frame.palette.len() as u32);
            frame.palette.extend(joints.iter().flat_map(rows).flatten());
            first
        });
        item.pose = Some((start, true));
        Some(item)
    }

    fn joint_matrices(&self, skin: &SkinnedMesh) -> Vec<Affine3A> {
        let poses = self.bind_poses.get(&skin.inverse_bindposes);
        let matrix = |(&joint, pose): (&Entity, &Mat4)| {
            let place = self
                .joints
                .get(joint)
                .map_or(Affine3A::IDENTITY, GlobalTransform::affine);
            place * Affine3A::from_mat4(*pose)
        };
        skin.joints
            .iter()
            .zip(poses.map_or(&[][..], |poses| poses))
            .map(matrix)
            .collect()
    }
}

pub fn rows(matrix: &Affine3A) -> [[f32; 4]; 3] {
    let matrix = Mat4::from(*matrix);
    [0, 1, 2].map(|row| matrix.row(row).to_array())
}

/// Gershgorin's bound: exact for rotation and scale, and safe under shear.
fn stretch(matrix: &Affine3A) -> f32 {
    let products = (matrix.matrix3.transpose() * matrix.matrix3).abs();
    (products * Vec3A::ONE).max_element().sqrt()
}
