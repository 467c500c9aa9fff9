// Runs a model on listed surfaces, so that tests see its numbers before any clamping hides a NaN.

struct Sample {
    position: vec3f,
    normal: vec3f,
    normal_dx: vec3f,
    normal_dy: vec3f,
    to_eye: vec3f,
    albedo: vec3f,
    light: Light,
}

@group(0) @binding(0) var<storage> samples: array<Sample>;
@group(0) @binding(1) var<storage, read_write> colors: array<vec4f>;
@group(1) @binding(0) var<uniform> material: MaterialParameters;

var<private> sample_light: Light;

fn light_count(surface: Surface) -> u32 {
    return 1u;
}

fn light_at(surface: Surface, index: u32) -> Light {
    return sample_light;
}

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&samples) {
        return;
    }
    let given = samples[id.x];
    var surface: Surface;
    surface.position = given.position;
    surface.normal = given.normal;
    surface.normal_dx = given.normal_dx;
    surface.normal_dy = given.normal_dy;
    surface.to_eye = given.to_eye;
    surface.albedo = given.albedo;
    surface.plain_albedo = given.albedo;
    surface.view_from_world = mat3x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0));
    sample_light = given.light;
    colors[id.x] = vec4f(shade(surface), 1.0);
}
