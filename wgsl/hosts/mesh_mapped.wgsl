// Vertices that also have UVs, a colour and a tangent.

struct Vertex {
    @location(4) position: vec3f,
    @location(5) normal: vec3f,
    /// The base texture's UV, then the normal map's.
    @location(6) uvs: vec4f,
    @location(7) color: vec4f,
    @location(8) tangent: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    // At a triangle's edge the pixel's centre may lie outside it, and so outside its UV island.
    @location(3) @interpolate(perspective, centroid) covered_uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) color: vec4f,
    @location(5) tangent: vec4f,
    @location(6) @interpolate(flat) id: f32,
}

@vertex
fn vertex(instance: Instance, in: Vertex) -> Varyings {
    let world = world_position(instance, in.position);
    let matrix = linear_part(instance);
    let tangent = vec4f(direction_of(matrix * in.tangent.xyz), in.tangent.w * determinant(matrix));
    return Varyings(
        clip_position(world),
        world,
        transform_normal(matrix, in.normal),
        in.uvs,
        in.uvs,
        instance.tint * in.color,
        vec4f(tangent.xyz, sign(tangent.w)),
        instance.tint.r,
    );
}

fn painted_at(in: Varyings) -> Painted {
    let uvs = in.covered_uvs;
    let dx = dpdx(in.uvs);
    let dy = dpdy(in.uvs);
    var painted = Painted(in.position, direction_of(in.normal), in.color, Uv(uvs.xy, dx.xy, dy.xy), in.id);
    if TEXTURED {
        painted.color *= textureSampleGrad(base_texture, base_sampler, uvs.xy, dx.xy, dy.xy);
    }
    if NORMAL_MAPPED {
        let texel = textureSampleGrad(normal_texture, normal_sampler, uvs.zw, dx.zw, dy.zw);
        painted.normal = mapped_normal(painted.normal, in.tangent, texel.xyz, paint.normal_scale);
    }
    return painted;
}
