// Shadow maps. An opaque caster needs no fragment shader.

fn instance_tint(instance: Instance) -> vec4f {
    return instance.tint;
}

/// A small card, such as a lash or a decal, casts its shadow from further back by its own size.
/// So it leaves no specks on the surface that it lies on.
fn displaced(instance: Instance, shell: u32, position: vec3f) -> vec3f {
    let girth = girth_of(instance, shell) * f32((shell & SHELL_CARD) != 0u);
    let setback = girth * (1.0 - smoothstep(0.02, 0.04, girth / view.model_size));
    return position - towards_eye(view_lens(), position) * setback;
}

fn cut_away(in: Varyings) {
    if CUT_OUT && alpha_of(painted_at(in)) < paint.cutoff {
        discard;
    }
}

@fragment
fn cut_out(in: Varyings) {
    cut_away(in);
}

@fragment
fn faded(in: Varyings) -> @location(0) vec4f {
    cut_away(in);
    return vec4f(stored.style.opacity);
}
