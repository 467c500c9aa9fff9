// A host that fits GLSL ES 3.00: uniform blocks and textures only, and sRGB encoded by hand.

struct View {
    /// OpenGL's convention: depth runs from -1 to 1.
    clip_from_world: mat4x4f,
    /// The eye's position and 1, or under an orthographic camera the direction to it and 0.
    eye: vec4f,
    /// Towards each sun, the key light first.
    sun_directions: array<vec4f, MOST_SUNS>,
    /// Linear colour times intensity.
    sun_colors: array<vec4f, MOST_SUNS>,
    sun_count: u32,
    /// In pixels.
    viewport_height: f32,
    /// The time, for a model that moves its textures.
    seconds: f32,
    /// The linear colour that lights the shade side, and 1. With 0 there, the key light does.
    ambient: vec4f,
}

struct Model {
    world_from_mesh: mat4x4f,
    /// Whether `base_texture` is bound.
    textured: u32,
    /// Whether the `color` attribute is given.
    colored: u32,
    /// Fragments with less alpha are dropped.
    cutoff: f32,
    /// 0 draws solid; 1 takes opacity from the texture and the vertex colours.
    blended: f32,
    /// One value for the whole mesh, where our renderer measures it at each point.
    thickness: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> model: Model;
@group(1) @binding(0) var<uniform> material: MaterialParameters;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn light_count(surface: Surface) -> u32 {
    return clamp(view.sun_count, 1u, MOST_SUNS);
}

fn light_at(surface: Surface, index: u32) -> Light {
    var light: Light;
    light.direction = direction_of(view.sun_directions[index].xyz);
    light.color = view.sun_colors[index].rgb;
    light.visibility = 1.0;
    return light;
}

/// A canvas stores what it is given.
fn canvas_color(linear: vec3f) -> vec3f {
    let color = saturate(linear);
    let curve = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * color, step(color, vec3f(0.0031308)));
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let matrix = model.world_from_mesh;
    let world = matrix * vec4f(in.position, 1.0);
    let normal = transform_normal(mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz), in.normal);
    let color = select(vec4f(1.0), in.color, model.colored != 0u);
    return Varyings(view.clip_from_world * world, world.xyz, normal, in.uv, color);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    var lens: Lens;
    lens.clip_from_world = view.clip_from_world;
    lens.eye = view.eye;

    var surface: Surface;
    // OpenGL counts rows upwards, and models expect them to run down.
    surface.pixel = vec2f(in.clip.x, view.viewport_height - in.clip.y);
    surface.image_height = view.viewport_height;
    surface.ambient = view.ambient;
    surface.position = in.position;
    surface.position_dx = dpdx(in.position);
    surface.position_dy = -dpdy(in.position);
    surface.normal = direction_of(select(-in.normal, in.normal, front));
    if ANTIALIAS {
        surface.normal_dx = dpdx(surface.normal);
        surface.normal_dy = -dpdy(surface.normal);
        surface.smoothing = 1.0;
    }
    surface.to_eye = towards_eye(lens, in.position);
    surface.uv = moved_uv(Uv(in.uv, dpdx(in.uv), -dpdy(in.uv)), view.seconds);
    surface.view_from_world = view_from_world(lens);

    var texel = vec4f(1.0);
    if model.textured != 0u {
        texel = textureSampleGrad(base_texture, base_sampler, surface.uv.at, surface.uv.dx, surface.uv.dy);
    }
    surface.plain_albedo = material.base_color.rgb * texel.rgb;
    surface.albedo = surface.plain_albedo * in.color.rgb;
    surface.vertex_color = in.color;
    surface.texture_alpha = texel.a;
    surface.thickness = model.thickness;

    let shaded = canvas_color(shade(surface));
    let cover = texel.a * in.color.a;
    if cover < model.cutoff {
        discard;
    }
    let alpha = material.base_color.a * mix(1.0, cover, model.blended);
    return vec4f(shaded * alpha, alpha);
}
