// Takes the place of what the host imports from Bevy, so that naga can check the whole file.

struct bevy_io_VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) world_position: vec4f,
    @location(1) world_normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct BevyView {
    world_from_view: mat4x4f,
    clip_from_view: mat4x4f,
    viewport: vec4f,
    exposure: f32,
}

struct BevySun {
    color: vec4f,
    direction_to_light: vec3f,
}

struct BevyLights {
    directional_lights: array<BevySun, 10>,
    n_directional_lights: u32,
}

struct BevyGlobals {
    time: f32,
}

@group(0) @binding(0) var<uniform> bevy_view_view: BevyView;
@group(0) @binding(1) var<uniform> bevy_view_lights: BevyLights;
@group(0) @binding(2) var<uniform> bevy_view_globals: BevyGlobals;
