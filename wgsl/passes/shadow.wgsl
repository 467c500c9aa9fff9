// Depth alone. An opaque surface needs no fragment shader.

fn instance_tint(instance: Instance) -> vec4f {
    return instance.tint;
}

@fragment
fn solid(in: Varyings) {
    if alpha_of(painted_at(in)) < paint.cutoff {
        discard;
    }
}
