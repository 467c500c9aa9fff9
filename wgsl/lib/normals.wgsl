/// Carries a normal through a matrix that may stretch or mirror. The result has unit length.
fn transform_normal(matrix: mat3x3f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(
        cross(matrix[1], matrix[2]),
        cross(matrix[2], matrix[0]),
        cross(matrix[0], matrix[1]),
    );
    let mirrored = dot(matrix[0], cofactors[0]) < 0.0;
    return direction_of(cofactors * select(normal, -normal, mirrored));
}

/// Applies a texel of a glTF normal map. `tangent.w` gives the side that the bitangent is on.
fn mapped_normal(normal: vec3f, tangent: vec4f, texel: vec3f, scale: f32) -> vec3f {
    let along = direction_of(tangent.xyz - normal * dot(normal, tangent.xyz));
    let across = cross(normal, along) * sign(tangent.w);
    let tilt = (2.0 * texel - 1.0) * vec3f(scale, scale, 1.0);
    return direction_of(along * tilt.x + across * tilt.y + normal * tilt.z);
}

/// The surface under a normal map of the material's own, whose tangents come from the UVs.
fn with_normal_map(surface: Surface, texel: vec3f, scale: f32) -> Surface {
    let uv = surface.uv;
    let winding = sign(uv.dx.x * uv.dy.y - uv.dy.x * uv.dx.y);
    let along_u = (surface.position_dx * uv.dy.y - surface.position_dy * uv.dx.y) * winding;
    let along_v = (surface.position_dy * uv.dx.x - surface.position_dx * uv.dy.x) * winding;
    let side = -sign(dot(cross(surface.normal, direction_of(along_u)), along_v));
    var mapped = surface;
    mapped.normal = mapped_normal(surface.normal, vec4f(direction_of(along_u), side), texel, scale);
    return mapped;
}
