// Depth, normals and motion for Bevy's prepasses and shadow maps, with cut-outs left out.

#import bevy_pbr::{
    mesh_bindings as bevy_meshes,
    mesh_types as bevy_mesh_types,
    mesh_view_bindings as bevy_view,
    pbr_functions as bevy_functions,
    pbr_prepass_functions as bevy_prepass_functions,
    prepass_io as bevy_io,
}
#import bevy_render::bindless as bevy_bindless

const BEVY_BLENDED = #{BLENDED} == 1;
/// Under `Msaa` a cut-out's rim covers only some samples, which its colour pass then chooses.
const BEVY_LEAST_COVERAGE = select(0.5, 0.999, #{MULTISAMPLED_VIEW} == 1);

fn bevy_cut_out(in: bevy_io::VertexOutput) {
#ifdef MAY_DISCARD
    bevy_load_material(in.instance_index);
    let uv = bevy_paint_uv(bevy_uvs(in), paint.channels.x);
    let painted = bevy_painted(paint.color, bevy_vertex_color(in), Uv(uv, dpdx(uv), dpdy(uv)), bevy_view::view.mip_bias);
    let is_clear = coverage_of(painted) < BEVY_LEAST_COVERAGE || (BEVY_BLENDED && alpha_of(painted) < 0.5);
    // The shadow map's filter turns the dither into a paler shadow.
    if is_clear || paint.opacity < bevy_dither(in.position.xy) {
        discard;
    }
#endif
#ifdef VISIBILITY_RANGE_DITHER
    bevy_functions::visibility_range_dither(in.position, in.visibility_range_dither);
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
    out.motion_vector = bevy_prepass_functions::calculate_motion_vector(in.world_position, in.previous_world_position);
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
