// The entry points of every pass that draws surfaces in colour. Another file gives `pass_color`.

/// With smoothing, a cut-out is solid where it covers this much of a texel, and blended elsewhere.
const SOLID_COVERAGE = 0.75;

fn instance_tint(instance: Instance) -> vec4f {
    return instance.tint;
}

fn displaced(instance: Instance, shell: u32, position: vec3f) -> vec3f {
    return position;
}

fn color_of(painted: Painted, front: bool) -> vec4f {
    let side = select(-1.0, 1.0, front);
    return pass_color(painted, surface_of(painted, side), side);
}

/// How many texels inside the edge of a cut-out a fragment lies.
fn inside_cut_out(painted: Painted) -> f32 {
    let alpha = alpha_of(painted);
    let past = alpha - mix(paint.cutoff, 0.5 * painted.tint.a, painted.minified) + TIE_BREAK;
    return past / max(length(vec2f(dpdx(alpha), dpdy(alpha))), 0.5 * TIE_BREAK);
}

fn coverage_of(painted: Painted) -> f32 {
    let sharp = saturate(0.5 + inside_cut_out(painted));
    let averaged = painted.solid_share * step(paint.cutoff, tint_of(painted).a);
    return select(step(paint.cutoff, alpha_of(painted)), mix(sharp, averaged, painted.minified), ANTIALIAS && MASKED);
}

/// MToon tints its ink with the `shaded` colour, which then takes the albedo's place.
fn marks_of(in: Varyings, painted: Painted, front: bool, flags: u32, shaded: vec3f) -> vec2u {
    let albedo = select(repainted(tint_of(painted).rgb * painted.texel.rgb), shaded, LIGHTS_INK);
    var mark = interpolated(in).shell | flags | select(MARK_BACK, 0u, front);
    // Strands that cut each other and painted lashes count as tiny parts, whose borders thin away.
    let is_feature = CUT_OUT && painted.role.x - painted.role.w > 0.5;
    if THINS_HEAD_INK && (painted.role.z > 0.5 || is_feature) {
        mark = without_girth(mark);
    }
    return vec2u(mark, pack_albedo(albedo, select(2.0, inside_cut_out(painted), CUT_OUT)));
}

/// For the depth prepass, which must drop the same fragments as the pass that follows it.
@fragment
fn cut_out(in: Varyings) {
    if coverage_of(painted_at(in)) < SOLID_COVERAGE {
        discard;
    }
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    let color = color_of(painted, front);
    if CUT_OUT && coverage_of(painted) < SOLID_COVERAGE {
        discard;
    }
    return for_target(color);
}

struct Marked {
    @location(0) color: vec4f,
    @location(1) marks: vec2u,
}

@fragment
fn solid_and_marks(in: Varyings, @builtin(front_facing) front: bool) -> Marked {
    let painted = painted_at(in);
    let flags = select(select(0u, MARK_TRANSLUCENT, CUT_OUT), MARK_CUT_OUT, MASKED);
    let color = color_of(painted, front);
    let out = Marked(for_target(color), marks_of(in, painted, front, flags, color.rgb));
    if CUT_OUT && coverage_of(painted) < SOLID_COVERAGE {
        discard;
    }
    return out;
}

/// The front of what is see-through, for inking after it has been blended.
@fragment
fn translucent_marks(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec2u {
    let painted = painted_at(in);
    var shaded = vec3f(0.0);
    if LIGHTS_INK {
        shaded = color_of(painted, front).rgb;
    }
    let flags = MARK_TRANSLUCENT | select(0u, MARK_CUT_OUT, CUT_OUT && TEXTURED);
    let marks = marks_of(in, painted, front, flags, shaded);
    if CUT_OUT && coverage_of(painted) < 0.5 {
        discard;
    }
    return marks;
}

/// The rim of a cut-out, which covers too little of its texels to be solid.
@fragment
fn fringe(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let painted = painted_at(in);
    return vec4f(saturate(color_of(painted, front).rgb), 1.0) * coverage_of(painted);
}

/// Straight colour, with the file's alpha. The look's opacity is not yet in it.
fn see_through(in: Varyings, front: bool) -> vec4f {
    let painted = painted_at(in);
    let alpha = select(select(1.0, saturate(alpha_of(painted)), CUT_OUT), coverage_of(painted), MASKED);
    return vec4f(clamp(color_of(painted, front).rgb, vec3f(0.0), vec3f(BRIGHTEST)), alpha);
}

@fragment
fn blended(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = see_through(in, front);
    return vec4f(color.rgb, 1.0) * color.a * stored.style.opacity;
}
