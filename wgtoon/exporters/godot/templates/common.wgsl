// Godot's camera and skins.

/// Godot's renderers differ in which way y points and in where depth ends.
/// This matrix turns their clip space into ours: y up, and depth from 1 down to 0.
fn godot_clip_correction(projection: mat4x4f, far_depth: f32) -> mat4x4f {
    let span = 1.0 - far_depth;
    return mat4x4f(
        vec4f(1.0, 0.0, 0.0, 0.0),
        vec4f(0.0, sign(projection[1].y), 0.0, 0.0),
        vec4f(0.0, 0.0, 1.0 / span, 0.0),
        vec4f(0.0, 0.0, -far_depth / span, 1.0),
    );
}

/// The eye's position and 1, or under an orthographic camera the direction to it and 0.
fn godot_eye(projection: mat4x4f, world_from_view: mat4x4f) -> vec4f {
    return select(world_from_view[3], world_from_view[2], projection[3].w == 1.0);
}

/// As bones.gd writes it.
@group(0) @binding(0) var mesh_bones: texture_2d<f32>;

/// Where a table that table.gd has made holds an item.
fn godot_cell(index: u32) -> vec2u {
    return vec2u(index % 2048u, index / 2048u);
}

/// The sum of four bones' transforms, each times its weight. The last row means nothing.
fn godot_skin(bones: vec4u, weights: vec4f) -> mat4x4f {
    var sum = mat4x4f();
    for (var slot = 0u; slot < 4u; slot++) {
        if weights[slot] > 0.0 {
            let first = godot_cell(4u * bones[slot]);
            sum += weights[slot] * mat4x4f(
                textureLoad(mesh_bones, first, 0),
                textureLoad(mesh_bones, first + vec2u(1u, 0u), 0),
                textureLoad(mesh_bones, first + vec2u(2u, 0u), 0),
                textureLoad(mesh_bones, first + vec2u(3u, 0u), 0),
            );
        }
    }
    return sum;
}
