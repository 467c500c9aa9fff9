// Draws surfaces, up to the point where the passes differ. Each pass's file adds `instance_tint`,
// `displaced` and the fragment entry points. `Vertex` and `Varyings` are generated from the attribute table.

struct StoredMaterial {
    style: Style,
    @align(16) parameters: MaterialParameters,
}

@group(1) @binding(0) var<uniform> stored: StoredMaterial;
var<private> material: MaterialParameters;

/// A fragment before lighting.
struct Painted {
    pixel: vec2f,
    position: vec3f,
    /// Before and after normal mapping.
    smooth_normal: vec3f,
    normal: vec3f,
    /// The instance's tint, the texture and the vertex colour, which multiply to the albedo.
    tint: vec4f,
    texel: vec4f,
    vertex_color: vec4f,
    emission: vec3f,
    uv: Uv,
    /// The mesh's typical facet length and radius of curvature.
    shape: vec2f,
    /// How far a cut-out's texture has shrunk to its smaller levels, from 0 to 1.
    minified: f32,
    /// The alpha of those levels, which is the share of the cut-out that is solid.
    solid_share: f32,
    role: vec4f,
}

@vertex
fn vertex(in: VertexInput) -> Varyings {
    let instance = instance_of(in);
    let matrix = linear_part(instance);
    var vertex = vertex_of(in);
    let world = displaced(instance, vertex.shell, world_position(instance, vertex.position));
    vertex.tangent = vec4f(direction_of(matrix * vertex.tangent.xyz), sign(vertex.tangent.w * determinant(matrix)));
    vertex.shell = select(mark_of(instance, vertex.shell), u32(instance.fading_group), LISTS_FRAGMENTS);

    var out = varyings_of(vertex);
    out.clip = clip_position(world);
    // The shape rides in two spare components: a varying of its own costs 8% on a crowd.
    out.position = vec4f(world, instance.shape.x);
    out.normal = vec4f(transform_normal(matrix, vertex.normal), instance.shape.y);
    out.tint = instance_tint(instance);
    return out;
}

/// The material's own animation comes first, and then the transform that an expression gives.
fn uv_now(at: vec2f) -> Uv {
    let uv = moved_uv(Uv(at, dpdx(at), dpdy(at)), view.seconds);
    if !CHANGES_UVS {
        return uv;
    }
    let scale = paint.uv_change.xy;
    return Uv(uv.at * scale + paint.uv_change.zw, uv.dx * scale, uv.dy * scale);
}

fn painted_at(in: Varyings) -> Painted {
    load_material();
    let vertex = interpolated(in);
    let normal = direction_of(in.normal.xyz);
    let shape = vec2f(in.position.w, in.normal.w);
    let emission = select(vec3f(0.0), paint.emission, EMISSIVE);
    var painted = Painted(in.clip.xy, in.position.xyz, normal, normal, in.tint, vec4f(1.0), vertex.color, emission, Uv(), shape, 0.0, 0.0, vertex.role);
    if !HAS_UVS {
        return painted;
    }
    let uv = uv_now(vertex.uvs.xy);
    let second_uv = uv_now(vertex.uvs.zw);
    painted.uv = uv;
    if TEXTURED {
        painted.texel = textureSample(base_texture, base_sampler, uv.at);
    }
    if TEXTURED && HAS_HOLES {
        let size = vec2f(textureDimensions(base_texture));
        let stride = max(dot(uv.dx * size, uv.dx * size), dot(uv.dy * size, uv.dy * size));
        if MASKED && ANTIALIAS && HAS_MIPMAPS {
            let level = 0.5 * log2(max(stride, 1.0));
            painted.minified = saturate(level);
            painted.solid_share = textureSampleLevel(base_texture, base_sampler, uv.at, max(level, 1.0)).a;
        }
        var color = painted.texel;
        // Without smoothing, a cut-out keeps its coverage by being cut at its full size.
        if MASKED && !ANTIALIAS && HAS_MIPMAPS {
            let sharp = textureSampleLevel(base_texture, base_sampler, uv.at, 0.0);
            color = select(sharp, color, color.a > 0.05);
            painted.texel.a = sharp.a;
        }
        painted.texel = vec4f(color.rgb / max(color.a, 1e-4), painted.texel.a);
    }
    if NORMAL_MAPPED {
        let texel = textureSample(normal_texture, normal_sampler, normal_map_uv(uv, second_uv).at);
        painted.normal = mapped_normal(normal, vertex.tangent, texel.xyz, paint.normal_scale * (1.0 - vertex.role.z * f32(SMOOTHS_HAIR)));
    }
    if EMISSION_MAPPED {
        let own = Uv(select(uv.at, second_uv.at, paint.emission_reads_second_uvs != 0.0), uv.dx, uv.dy);
        painted.emission *= textureSample(emission_texture, emission_sampler, emission_map_uv(uv, own).at).rgb;
    }
    return painted;
}

/// The instance's tint times the vertex colour, unless the file's material ignores that.
fn tint_of(painted: Painted) -> vec4f {
    return painted.tint * select(painted.vertex_color, vec4f(1.0), IGNORES_VERTEX_COLORS);
}

fn alpha_of(painted: Painted) -> f32 {
    return tint_of(painted).a * painted.texel.a;
}

/// Occlusion and thickness. Their map is coarser than the picture, so of the four nearest texels,
/// those at this fragment's depth count the most.
fn occlusion_at(painted: Painted) -> vec2f {
    let size = vec2f(textureDimensions(occlusion_map));
    let at = (painted.pixel + view.tile_corner) / view.image_size * size - 0.5;
    let depth = (view_from_world(view_lens()) * (view.origin - painted.position)).z / view.model_size;
    let corners = vec4u(clamp(floor(at).xyxy + vec4f(0.0, 0.0, 1.0, 1.0), vec4f(0.0), size.xyxy - 1.0));
    let texels = transpose(mat4x4f(
        textureLoad(occlusion_map, corners.xy, 0),
        textureLoad(occlusion_map, corners.zy, 0),
        textureLoad(occlusion_map, corners.xw, 0),
        textureLoad(occlusion_map, corners.zw, 0),
    ));
    let far = fract(at);
    let bilinear = vec4f(1.0 - far.x, far.x, 1.0 - far.x, far.x) * vec4f(vec2f(1.0 - far.y), far.yy);
    let gaps = (texels[2] - depth) / (2e-3 * depth);
    let weights = (bilinear + 1e-3) * texels[3] / (1.0 + gaps * gaps);
    return vec2f(dot(weights, texels[0]), dot(weights, texels[1])) / max(dot(weights, vec4f(1.0)), 1e-30);
}

fn surface_of(painted: Painted, side: f32) -> Surface {
    var surface: Surface;
    // Positions are drawn relative to a point near the camera, and models get the true ones.
    surface.position = painted.position + view.world_origin;
    drawn_position = painted.position;
    true_position = surface.position;
    surface.ambient = select(vec4f(0.0), vec4f(lights.ambient, 1.0), HAS_AMBIENT);
    surface.position_dx = dpdx(painted.position);
    surface.position_dy = dpdy(painted.position);
    surface.normal = painted.normal * side;
    surface.to_eye = towards_eye(view_lens(), painted.position);
    surface.view_from_world = view_from_world(view_lens());
    surface.plain_albedo = painted.tint.rgb * painted.texel.rgb;
    surface.albedo = tint_of(painted).rgb * painted.texel.rgb;
    surface.vertex_color = painted.vertex_color;
    surface.texture_alpha = painted.texel.a;
    surface.uv = painted.uv;
    surface.pixel = (painted.pixel + view.tile_corner) / view.scale;
    surface.image_height = view.image_size.y / view.scale;
    surface.character = character_at(painted.position, painted.role, surface.albedo);
    if OCCLUDED {
        let measured = occlusion_at(painted);
        surface.occlusion.value = measured.x;
        surface.thickness = measured.y;
    }
    if ANTIALIAS {
        surface.smoothing = 1.0;
        surface.normal_dx = dpdx(surface.normal);
        surface.normal_dy = dpdy(surface.normal);
        surface.occlusion.slope = vec2f(dpdx(surface.occlusion.value), dpdy(surface.occlusion.value));
    }
    return surface;
}

/// What the look's material makes of a fragment.
fn material_color(painted: Painted, surface: Surface, side: f32) -> vec3f {
    // Scaled first, so that the cross product stays in range on a tiny or a huge model.
    let scale = 1.0 / max(brightest(abs(surface.position_dx) + abs(surface.position_dy)), 1e-30);
    let across = direction_of(cross(surface.position_dy * scale, surface.position_dx * scale));
    let facet = across * sign(dot(across, surface.to_eye));
    let normals = mat2x3f(painted.smooth_normal * side, facet);
    let sphere = unshadowing_sphere(surface.character);
    look_up_shadows(Receiver(painted.position, normals, painted.shape, stored.style.opacity < 1.0, sphere));
    if UNLIT {
        return repainted(surface.albedo);
    }
    return shade(surface) + emit(painted.emission);
}
