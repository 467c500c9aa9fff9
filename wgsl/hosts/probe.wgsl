// Runs a model on listed surfaces, so that tests see its numbers before any clamping hides a NaN.

struct Sample {
    surface: Surface,
    light: Light,
}

@group(0) @binding(0) var<uniform> material: MaterialParameters;
@group(0) @binding(1) var<storage> samples: array<Sample>;
@group(0) @binding(2) var<storage, read_write> colors: array<vec4f>;

var<private> sample_light: Light;

fn light_count(surface: Surface) -> u32 {
    return 1u;
}

fn light_at(surface: Surface, index: u32) -> Light {
    return sample_light;
}

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&samples) {
        sample_light = samples[id.x].light;
        colors[id.x] = vec4f(shade(samples[id.x].surface), 1.0);
    }
}
