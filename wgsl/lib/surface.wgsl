// What a host hands to a model. Everything is in world space and linear light.

struct Surface {
    position: vec3f,
    /// Unit length, after normal mapping, flipped on the back of a face.
    normal: vec3f,
    /// How the normal changes from one pixel to the next. Zero turns edge smoothing off.
    /// The host takes the derivatives, so models may branch freely and run in compute shaders.
    normal_dx: vec3f,
    normal_dy: vec3f,
    /// Unit length; constant under an orthographic camera.
    to_eye: vec3f,
    /// `base_color` times the file's colour factor, texture and vertex colour.
    albedo: vec3f,
    /// Zero on a mesh without UVs.
    uv: Uv,
    /// Turns a direction into x right, y up and z towards the viewer.
    view_from_world: mat3x3f,
}

/// A place in a texture, and how it moves from one pixel to the next.
struct Uv {
    at: vec2f,
    dx: vec2f,
    dy: vec2f,
}

/// A host has at least one light, and index 0 is the key light.
struct Light {
    /// Unit length, towards the light.
    direction: vec3f,
    /// Colour times intensity and attenuation.
    color: vec3f,
    /// 0 in a cast shadow, 1 outside.
    visibility: f32,
}

/// A material's own white key light if it has a direction, else the scene's.
fn own_light_or(direction: vec3f, scene_light: Light) -> Light {
    let own = is_set(direction);
    return Light(
        select(scene_light.direction, direction_of(direction), own),
        select(scene_light.color, vec3f(1.0), own),
        scene_light.visibility,
    );
}
