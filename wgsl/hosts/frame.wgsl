// What every pass of our renderer shares.

struct Sun {
    direction: vec3f,
    color: vec3f,
}

struct Frame {
    lens: Lens,
    /// The key light first.
    suns: array<Sun, MOST_SUNS>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

/// One part of one node.
struct Instance {
    /// The rows of the mesh-to-world matrix.
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) z: vec4f,
    /// `base_color` times the file's colour factor, with the file's alpha alone.
    /// In a raw layer, red is the node's ID.
    @location(3) tint: vec4f,
}

fn world_position(instance: Instance, position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(instance.x, instance.y, instance.z);
}

fn linear_part(instance: Instance) -> mat3x3f {
    return transpose(mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz));
}
