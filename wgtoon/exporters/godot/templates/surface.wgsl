// Shades with lights that arrive one at a time.
//
// A model asks for all of its lights at once, but Godot calls light() once for each, and keeps only
// two colours between the calls. One holds the result. The other remembers the key light so far.
// Each further light then adds what the model gives with it, less what it gives without it.

@group(1) @binding(0) var<uniform> material: MaterialParameters;

var<private> godot_key: Light;
/// Black if the key light is alone.
var<private> godot_other: Light;

fn light_count(surface: Surface) -> u32 {
    return select(1u, 2u, is_set(godot_other.color));
}

fn light_at(surface: Surface, index: u32) -> Light {
    if index == 0u {
        return godot_key;
    }
    return godot_other;
}

/// `positions` and `normals` hold a value and then its two slopes. `uv` is not yet moved.
fn godot_surface(
    positions: mat3x3f,
    normals: mat3x3f,
    uv: Uv,
    painted: vec4f,
    vertex_color: vec4f,
    albedo: vec3f,
    ambient: vec4f,
    pixel: vec2f,
    image_height: f32,
    smoothing: bool,
    projection: mat4x4f,
    world_from_view: mat4x4f,
) -> Surface {
    var lens: Lens;
    lens.eye = godot_eye(projection, world_from_view);
    var surface: Surface;
    surface.position = positions[0];
    surface.position_dx = positions[1];
    surface.position_dy = positions[2];
    surface.smoothing = f32(smoothing);
    surface.normal = normals[0];
    surface.normal_dx = normals[1] * surface.smoothing;
    surface.normal_dy = normals[2] * surface.smoothing;
    surface.to_eye = towards_eye(lens, surface.position);
    surface.view_from_world = transpose(mat3x3f(world_from_view[0].xyz, world_from_view[1].xyz, world_from_view[2].xyz));
    surface.albedo = albedo;
    surface.plain_albedo = painted.rgb;
    surface.vertex_color = vertex_color;
    surface.texture_alpha = painted.a;
    surface.uv = uv;
    surface.ambient = vec4f(ambient.rgb, f32(ambient.a > 0.0));
    surface.pixel = pixel;
    surface.image_height = image_height;
    // Godot does not measure thickness, so the mesh is solid.
    surface.thickness = 1.0;
    return surface;
}

fn godot_mapped_by_uvs(positions: mat3x3f, normal: vec3f, uv: Uv, texel: vec3f, scale: f32) -> vec3f {
    var surface: Surface;
    surface.position_dx = positions[1];
    surface.position_dy = positions[2];
    surface.normal = normal;
    surface.uv = uv;
    return with_normal_map(surface, texel, scale).normal;
}

fn godot_base_color() -> vec4f {
    return material.base_color;
}

fn godot_repainted(color: vec3f) -> vec3f {
    return repainted(color);
}

fn godot_moved_uv(uv: Uv, seconds: f32) -> Uv {
    return moved_uv(uv, seconds);
}

fn godot_shade(unmoved: Surface, seconds: f32, key: Light, other: Light) -> vec3f {
    godot_key = key;
    godot_other = other;
    var surface = unmoved;
    surface.uv = moved_uv(unmoved.uv, seconds);
    return shade(surface);
}

/// Stands in for the key light until that arrives: the expected sun in shadow, or else no light.
fn godot_stand_in(sun_direction: vec3f, sun_color: vec3f) -> GodotLight {
    return GodotLight(Light(direction_of(sun_direction), sun_color, 0.0), is_set(sun_color));
}

fn godot_shade_unlit(surface: Surface, seconds: f32, stand_in: GodotLight) -> vec3f {
    return godot_shade(surface, seconds, stand_in.light, Light());
}

struct GodotLight {
    light: Light,
    is_sun: bool,
}

/// A sun's attenuation is its shadow. A lamp's also holds its falloff, and the two cannot be parted.
fn godot_light(direction: vec3f, color: vec3f, attenuation: f32, slope: vec2f, is_sun: bool) -> GodotLight {
    var light = Light(direction_of(direction), lamp_light(color, Term(attenuation, slope), falloff_bands()), 1.0);
    if is_sun {
        light.color = color;
        light.visibility = crisp_shadow(attenuation, slope);
    }
    return GodotLight(light, is_sun);
}

struct GodotStep {
    before: vec3f,
    after: vec3f,
    memory: vec3f,
}

/// The key light is the brightest sun, else the brightest lamp. Godot sends the suns first.
fn godot_add_light(
    surface: Surface,
    seconds: f32,
    added: GodotLight,
    memory: vec3f,
    stand_in: GodotLight,
    unlit: vec3f,
) -> GodotStep {
    var step = GodotStep(unlit, vec3f(0.0), memory);
    var key = stand_in;
    let remembers = is_set(memory);
    if remembers {
        key = godot_recall(memory);
        step.before = godot_shade(surface, seconds, key.light, Light());
    }
    // The margins let a sun replace its own stand-in, and let the first of two equal lights stay.
    let brighter = luminance(added.light.color) > select(0.99, 1.01, remembers) * luminance(key.light.color);
    var first = key.light;
    var second = added.light;
    if brighter && (added.is_sun || !key.is_sun) {
        first = added.light;
        second = key.light;
        second.color *= f32(remembers);
        step.memory = godot_remember(added);
    }
    step.after = godot_shade(surface, seconds, first, second);
    return step;
}

/// Each channel holds 13 bits of the colour's logarithm and 16 of the direction, in a number too
/// small to see. The direction's length is 1/4 for a lamp, and from 1/2 to 1 for a sun's visibility.
fn godot_remember(key: GodotLight) -> vec3f {
    let color = round(256.0 * (log2(clamp(key.light.color, vec3f(1e-5), vec3f(1e4))) + 18.0));
    let way = key.light.direction * select(0.25, 0.5 + 0.5 * key.light.visibility, key.is_sun);
    return bitcast<vec3f>((vec3u(color) << vec3u(16u)) | vec3u(round(32767.0 * (way + 1.0))));
}

fn godot_recall(memory: vec3f) -> GodotLight {
    let bits = bitcast<vec3u>(memory);
    let color = exp2(vec3f(bits >> vec3u(16u)) / 256.0 - 18.0);
    let way = vec3f(bits & vec3u(0xffffu)) / 32767.0 - 1.0;
    let is_sun = length(way) > 0.375;
    let visibility = select(1.0, saturate(2.0 * length(way) - 1.0), is_sun);
    return GodotLight(Light(direction_of(way), color, visibility), is_sun);
}
