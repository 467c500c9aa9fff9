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
