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

/// The file's colour factor, vertex colour and texture.
fn bevy_paint_color(in: bevy_io::VertexOutput) -> vec4f {
    var color = paint.color;
#ifdef VERTEX_COLORS
    color *= in.color;
#endif
    if TEXTURED {
        let uv = bevy_paint_uv(bevy_uvs(in), paint.channels.x);
        color *= textureSampleBias(base_texture, base_sampler, uv, bevy_view::view.mip_bias);
    }
    return color;
}
