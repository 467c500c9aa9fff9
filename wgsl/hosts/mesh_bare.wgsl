// Vertices with a position and a normal, and nothing else to fetch or interpolate.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) tint: vec4f,
}

@vertex
fn vertex(instance: Instance, @location(4) position: vec3f, @location(5) normal: vec3f) -> Varyings {
    let world = world_position(instance, position);
    let world_normal = transform_normal(linear_part(instance), normal);
    return Varyings(clip_position(world), world, world_normal, instance.tint);
}

fn painted_at(in: Varyings) -> Painted {
    return Painted(in.position, direction_of(in.normal), in.tint, Uv(), in.tint.r);
}
