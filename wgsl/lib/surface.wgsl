// What a host hands to a model. Everything is in world space and linear light.
// The host takes all derivatives, so models may branch freely and run in compute shaders.

struct Surface {
    position: vec3f,
    /// How the position changes from one pixel to the next.
    position_dx: vec3f,
    position_dy: vec3f,
    /// Unit length, after normal mapping, flipped on the back of a face.
    normal: vec3f,
    /// The same for the normal, or zero if edges are not smoothed.
    normal_dx: vec3f,
    normal_dy: vec3f,
    /// Unit length; constant under an orthographic camera.
    to_eye: vec3f,
    /// Turns a direction into x right, y up and z towards the viewer.
    view_from_world: mat3x3f,
    /// `base_color` times the file's colour factor, texture and vertex colour.
    albedo: vec3f,
    /// The same without the vertex colour, for models that read that as data.
    plain_albedo: vec3f,
    /// White on a mesh that has none.
    vertex_color: vec4f,
    texture_alpha: f32,
    /// Zero on a mesh without UVs.
    uv: Uv,
    /// From the image's top left corner.
    pixel: vec2f,
    /// In pixels.
    image_height: f32,
    /// 1 if edges are smoothed, else 0.
    smoothing: f32,
    /// The share of the sky that nearby geometry hides. Measured, like `thickness`, only for a
    /// model that has an `occlusion_distance` parameter.
    occlusion: Term,
    /// How deep the mesh is behind this point, as a fraction of the model's size.
    thickness: f32,
    /// The scene's ambient light, with an alpha of 1 if it has any. Read it through `shade_light`.
    ambient: vec4f,
    /// Filled only for `Anime` and its subclasses. A host that finds no characters leaves it zero.
    character: Character,
}

/// What a surface is on a character. Each role is a share, from 0 to 1.
struct Character {
    /// True anywhere on a character that has a face.
    is_present: bool,
    /// With its eyes, brows and mouth. It fades out where a face runs on into a neck.
    face: f32,
    eye: f32,
    hair: f32,
    /// Of the face or the body.
    skin: f32,
    /// 1 where the hair or a hat keeps the key light off the face.
    hair_shadow: f32,
    /// On a face or hair: the position, with x to the head's left, y up and z ahead, in units that
    /// make the head the unit sphere.
    place: vec3f,
    /// Turns a step in the world into a step of `place`.
    place_from_world: mat3x3f,
}

/// A place in a texture, and how it moves from one pixel to the next.
struct Uv {
    at: vec2f,
    dx: vec2f,
    dy: vec2f,
}

/// The same place in a texture that lies differently on the surface.
fn transformed_uv(uv: Uv, axes: mat2x2f, offset: vec2f) -> Uv {
    return Uv(axes * uv.at + offset, axes * uv.dx, axes * uv.dy);
}

/// A host has at least one light, and index 0 is the key light.
struct Light {
    /// Unit length, towards the light.
    direction: vec3f,
    /// Colour times intensity and attenuation.
    color: vec3f,
    /// 0 in a cast shadow and 1 outside; on its edge, the share of the pixel that is lit.
    visibility: f32,
}

/// A material's own white key light if it has a direction, else the scene's.
fn own_light_or(direction: vec3f, scene_light: Light) -> Light {
    let own = is_set(direction);
    return Light(
        select(scene_light.direction, direction_of(direction), own),
        select(scene_light.color, vec3f(1.0), own),
        // The scene's shadows are those of its own light, so they hold only if the two agree.
        select(scene_light.visibility, 1.0, own && dot(direction_of(direction), scene_light.direction) < 0.999),
    );
}
