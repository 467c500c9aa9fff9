// Takes the place of Bevy's host, whose imports naga cannot read, so that the rest can be checked.

@group(3) @binding(0) var<uniform> material: MaterialParameters;

fn light_count(surface: Surface) -> u32 {
    return 1u;
}

fn light_at(surface: Surface, index: u32) -> Light {
    return Light();
}

@fragment
fn fragment(@location(0) position: vec3f) -> @location(0) vec4f {
    var surface: Surface;
    surface.position = position;
    surface.uv = moved_uv(surface.uv, 0.0);
    return vec4f(shade(surface), 1.0);
}
