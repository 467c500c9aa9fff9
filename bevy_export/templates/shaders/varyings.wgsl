// What Bevy's vertex shaders hand on only if the mesh has it.

fn bevy_uvs(in: bevy_io::VertexOutput) -> vec4f {
    var both = vec4f(0.0);
#ifdef VERTEX_UVS_A
    both = vec4f(in.uv, both.zw);
#endif
#ifdef VERTEX_UVS_B
    both = vec4f(both.xy, in.uv_b);
#endif
    return both;
}

fn bevy_vertex_color(in: bevy_io::VertexOutput) -> vec4f {
#ifdef VERTEX_COLORS
    return in.color;
#else
    return vec4f(1.0);
#endif
}

fn bevy_moved_uv(in: bevy_io::VertexOutput, channel: u32, seconds: f32) -> Uv {
    let uv = bevy_paint_uv(bevy_uvs(in), channel);
    return moved_uv(Uv(uv, dpdx(uv), dpdy(uv)), seconds);
}
