// The entry points of every pass that draws surfaces in colour. Another file gives `pass_color`.

fn instance_tint(instance: Instance) -> vec4f {
    return instance.tint;
}

fn color_of(painted: Painted, front: bool) -> vec4f {
    let side = select(-1.0, 1.0, front);
    return pass_color(painted, surface_of(painted, side), side);
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = color_of(painted, front);
    if CUT_OUT && alpha_of(painted) < paint.cutoff {
        discard;
    }
    return for_target(color);
}

/// Runs once per sample. Alpha-to-coverage would write the partial alpha too, and naga translates
/// `sample_mask` into invalid SPIR-V and GLSL.
@fragment
fn smooth_cut_out(
    in: Varyings,
    @builtin(front_facing) front: bool,
    @builtin(sample_index) index: u32,
) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = color_of(painted, front);
    let alpha = alpha_of(painted);
    let coverage = saturate(0.5 + (alpha - paint.cutoff + TIE_BREAK) / max(fwidth(alpha), TIE_BREAK));
    if f32(index) >= round(4.0 * coverage) {
        discard;
    }
    return for_target(color);
}

@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let kept = step(paint.cutoff, alpha_of(painted));
    let alpha = saturate(stored.style.opacity * mix(kept, alpha_of(painted), paint.blended));
    let color = color_of(painted, front).rgb;
    return vec4f(clamp(color, vec3f(0.0), vec3f(BRIGHTEST)) * alpha, alpha);
}
