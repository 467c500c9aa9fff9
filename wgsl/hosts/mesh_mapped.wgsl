// Vertices that also have UVs, a colour and a tangent.

struct Vertex {
    @location(5) position: vec3f,
    @location(6) normal: vec3f,
    /// The base texture's UV, then the normal map's.
    @location(7) uvs: vec4f,
    @location(8) color: vec4f,
    @location(9) tangent: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    /// Each w holds one number of the mesh's shape: a varying of their own costs 8% on a crowd.
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) @interpolate(flat) tint: vec4f,
    // At a triangle's edge the pixel's centre may lie outside it, and so outside its UV island.
    @location(3) @interpolate(perspective, centroid) uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) color: vec4f,
    @location(5) tangent: vec4f,
}

@vertex
fn vertex(instance: Instance, in: Vertex) -> Varyings {
    let world = world_position(instance, in.position);
    let matrix = linear_part(instance);
    let tangent = vec4f(direction_of(matrix * in.tangent.xyz), sign(in.tangent.w * determinant(matrix)));
    let normal = transform_normal(matrix, in.normal);
    return Varyings(
        clip_position(world),
        vec4f(world, instance.facts.z),
        vec4f(normal, instance.facts.w),
        tint_of(instance),
        in.uvs,
        in.color,
        tangent,
    );
}

fn painted_at(in: Varyings) -> Painted {
    load_material();
    let uv = moved_uv(Uv(in.uvs.xy, dpdx(in.uvs.xy), dpdy(in.uvs.xy)), frame.seconds);
    let second_uv = moved_uv(Uv(in.uvs.zw, dpdx(in.uvs.zw), dpdy(in.uvs.zw)), frame.seconds);
    let normal = direction_of(in.normal.xyz);
    let shape = vec2f(in.position.w, in.normal.w);
    let color = select(vec4f(1.0), in.color, VERTEX_COLORED);
    let emission = select(vec3f(0.0), paint.emission, EMISSIVE);
    var painted = Painted(in.clip.xy, in.position.xyz, normal, normal, in.tint, vec4f(1.0), color, emission, uv, shape);
    if TEXTURED {
        painted.texel = textureSample(base_texture, base_sampler, uv.at);
    }
    if NORMAL_MAPPED {
        let texel = textureSample(normal_texture, normal_sampler, second_uv.at);
        painted.normal = mapped_normal(normal, in.tangent, texel.xyz, paint.normal_scale);
    }
    if EMISSION_MAPPED {
        let at = select(uv.at, second_uv.at, paint.emission_reads_second_uvs != 0.0);
        painted.emission *= textureSample(emission_texture, emission_sampler, at).rgb;
    }
    return painted;
}
