// Vertices with a position and a normal, and nothing else to fetch or interpolate.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) tint: vec4f,
    @location(3) @interpolate(flat) facts: vec4f,
}

@vertex
fn vertex(instance: Instance, @location(5) position: vec3f, @location(6) normal: vec3f) -> Varyings {
    let world = world_position(instance, position);
    let world_normal = transform_normal(linear_part(instance), normal);
    return Varyings(clip_position(world), world, world_normal, instance.tint, instance.facts);
}

fn painted_at(in: Varyings) -> Painted {
    load_material();
    let normal = direction_of(in.normal);
    let white = vec4f(1.0);
    let emission = select(vec3f(0.0), paint.emission, EMISSIVE);
    return Painted(in.clip.xy, in.position, normal, normal, in.tint, white, white, emission, Uv(), in.facts);
}
