// What every pass of our renderer shares.

/// A sun, a point light or a spot light. Which it is, is in LAMP_KINDS.
struct Lamp {
    color: vec3f,
    inverse_range: f32,
    /// Towards the light.
    direction: vec3f,
    inner_cosine: f32,
    position: vec3f,
    outer_cosine: f32,
    /// Its run of `shadow_views`. These change as it moves, so they are not constants.
    first_view: u32,
    view_count: u32,
}

struct Frame {
    lens: Lens,
    /// Where the camera is, whatever its kind.
    origin: vec3f,
    seconds: f32,
    /// A large image is drawn in tiles. This one's place in it, and the whole image's size.
    tile_corner: vec2f,
    image_size: vec2f,
    /// A point in the middle of the ground's shadow, and how far from it that can reach.
    ground: vec4f,
    model_size: f32,
    /// The key light first.
    lamps: array<Lamp, MOST_LAMPS>,
    /// One per layer of the shadow map: from the world to its clip space.
    shadow_views: array<mat4x4f, MOST_SHADOW_VIEWS>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

/// One part of one node.
struct Instance {
    /// The rows of the mesh-to-world matrix.
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) z: vec4f,
    /// `base_color` times the file's colour factor, with the file's alpha alone.
    @location(3) tint: vec4f,
    /// The node's ID, its paint's, and its typical facet length and radius of curvature.
    @location(4) facts: vec4f,
}

fn world_position(instance: Instance, position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn linear_part(instance: Instance) -> mat3x3f {
    return transpose(mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz));
}

fn clip_position(position: vec3f) -> vec4f {
    return frame.lens.clip_from_world * vec4f(position, 1.0);
}
