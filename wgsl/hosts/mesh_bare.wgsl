// Vertices with a position and a normal, and nothing else to fetch or interpolate.

struct Varyings {
    @builtin(position) clip: vec4f,
    /// Each w holds one number of the mesh's shape: a varying of their own costs 8% on a crowd.
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) @interpolate(flat) tint: vec4f,
}

@vertex
fn vertex(instance: Instance, @location(5) position: vec3f, @location(6) normal: vec3f) -> Varyings {
    let world = world_position(instance, position);
    let world_normal = transform_normal(linear_part(instance), normal);
    let shape = instance.facts.zw;
    return Varyings(clip_position(world), vec4f(world, shape.x), vec4f(world_normal, shape.y), tint_of(instance));
}

fn painted_at(in: Varyings) -> Painted {
    load_material();
    let normal = direction_of(in.normal.xyz);
    let shape = vec2f(in.position.w, in.normal.w);
    let white = vec4f(1.0);
    let emission = select(vec3f(0.0), paint.emission, EMISSIVE);
    return Painted(in.clip.xy, in.position.xyz, normal, normal, in.tint, white, white, emission, Uv(), shape);
}
