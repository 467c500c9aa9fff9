// The marks that the ink is traced over.

/// The shaded colour tints the ink, as MToon asks, and not the albedo.
const LIGHTS_INK = #{LIGHTS_INK} == 1;
const TRANSLUCENT = #{TRANSLUCENT} == 1;

@vertex
fn marks_vertex(in: Vertex, row: InstanceRow) -> Varyings {
    let instance = instance_of(row);
    var out = varyings_of(in, instance);
    out.id = mark_of(instance, in.shell);
    return out;
}

@fragment
fn marks_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec2u {
    let painted = painted_at(in, select(in.cutoffs.x, in.cutoffs.y, TRANSLUCENT));
    var albedo = tint_of(painted).rgb * painted.texel.rgb;
    if LIGHTS_INK {
        albedo = textureLoad(picture, vec2i(in.clip.xy + view.target_corner), 0).rgb;
    }
    let solid_flags = select(select(0u, MARK_TRANSLUCENT, CUT_OUT), MARK_CUT_OUT, MASKED);
    let flags = select(solid_flags, MARK_TRANSLUCENT | select(0u, MARK_CUT_OUT, CUT_OUT && TEXTURED), TRANSLUCENT);
    let to_edge = select(2.0, inside_cut_out(painted), CUT_OUT);
    if CUT_OUT && coverage_of(painted) < 0.5 {
        discard;
    }
    return vec2u(in.id | flags | select(MARK_BACK, 0u, front), pack_albedo(albedo, to_edge));
}
