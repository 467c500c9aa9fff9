//! Draws [`Ground`], as a child with a wide square for its mesh.

use bevy::{
    camera::primitives::Aabb, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef,
};

use crate::{
    Ground, LookSystems, bounds::Bounds, sections::GroundUniform, shaders, tree::Tree,
    version::OnRemove,
};

/// In world units.
const SIDE: f32 = 500.0;

pub fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Catcher>::default())
        .add_systems(PostUpdate, lay.in_set(LookSystems::Follow))
        .add_observer(take_up);
}

/// The child that draws this entity's ground.
#[derive(Component)]
struct Laid(Entity);

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Catcher {
    #[uniform(0)]
    ground: GroundUniform,
}

impl Material for Catcher {
    fn fragment_shader() -> ShaderRef {
        shaders::path("ground").into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// All else that is blended stands on it.
    fn depth_bias(&self) -> f32 {
        -1e6
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

type Bounded<'w, 's> =
    Query<'w, 's, (Ref<'static, Aabb>, &'static GlobalTransform), Without<MeshMaterial3d<Catcher>>>;

fn lay(
    mut commands: Commands,
    grounds: Query<(Entity, Ref<Ground>, &GlobalTransform, Option<&Laid>)>,
    (bounded, tree): (Bounded, Tree),
    mut meshes: ResMut<Assets<Mesh>>,
    mut catchers: ResMut<Assets<Catcher>>,
) {
    for (entity, ground, place, laid) in &grounds {
        let (mut lowest, mut is_new) = (None, ground.is_changed());
        tree.walk(ground.follows_model.then_some(entity), |each| {
            if let Ok((bounds, own)) = bounded.get(each) {
                let matrix = place.affine().inverse() * own.affine();
                let low = Bounds::round(bounds.center, bounds.half_extents)
                    .moved(0.0, &matrix)
                    .min
                    .y;
                lowest = Some(low.min(lowest.unwrap_or(low)));
                is_new |= bounds.is_added();
            }
            true
        });
        if !is_new {
            continue;
        }
        let child = laid
            .map(|laid| laid.0)
            .filter(|&child| commands.get_entity(child).is_ok());
        let child = child.unwrap_or_else(|| {
            let square = meshes.add(Plane3d::default().mesh().size(SIDE, SIDE));
            commands.spawn((Mesh3d(square), ChildOf(entity))).id()
        });
        let catcher = catchers.add(Catcher {
            ground: GroundUniform::from(&*ground),
        });
        let height = Transform::from_xyz(0.0, lowest.unwrap_or(0.0) + ground.height, 0.0);
        commands
            .entity(child)
            .try_insert((MeshMaterial3d(catcher), height));
        commands.entity(entity).try_insert(Laid(child));
    }
}

fn take_up(removed: OnRemove<Ground>, grounds: Query<&Laid>, mut commands: Commands) {
    if let Ok(&Laid(child)) = grounds.get(removed.entity) {
        commands.entity(child).try_despawn();
    }
}
