// Depth, normals and motion for Bevy's prepasses and shadow maps, with cut-outs left out.

#import bevy_pbr::{
    mesh_bindings as bevy_meshes,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    prepass_io as bevy_io,
}

/// As for `StandardMaterial`: a blended surface fainter than this casts no shadow.
const FAINTEST_CASTING_ALPHA = 0.05;

fn bevy_cut_out(in: bevy_io::VertexOutput) {
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
#ifdef MAY_DISCARD
    let texel = bevy_base_texel(bevy_paint_uv(bevy_uvs(in), paint.channels.x));
    let alpha = paint.color.a * texel.a * bevy_vertex_color(in).a;
    if alpha < mix(paint.cutoff, FAINTEST_CASTING_ALPHA, paint.blended) {
        discard;
    }
#endif
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: bevy_io::VertexOutput, @builtin(front_facing) front: bool) -> bevy_io::FragmentOutput {
    bevy_cut_out(in);
    var out: bevy_io::FragmentOutput;
#ifdef NORMAL_PREPASS
    let side = select(-1.0, 1.0, front != bevy_is_mirrored(in.instance_index));
    out.normal = vec4f(0.5 * side * normalize(in.world_normal) + 0.5, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.motion_vector = bevy_pbr::pbr_prepass_functions::calculate_motion_vector(
        in.world_position,
        in.previous_world_position,
    );
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
    return out;
}
#else
@fragment
fn fragment(in: bevy_io::VertexOutput) {
    bevy_cut_out(in);
}
#endif
