// Morphs and skins vertices into the buffers that every later pass reads.

/// Each is up to RUN_LENGTH consecutive vertices of one node.
@group(0) @binding(0) var<storage> runs: array<Run>;
/// A row is position, normal, tangent, joints, weights, then six floats per morph target.
@group(0) @binding(1) var<storage> rest: array<f32>;
@group(0) @binding(2) var<storage> palette: array<f32>;
@group(0) @binding(3) var<storage, read_write> positions: array<f32>;
@group(0) @binding(4) var<storage, read_write> normals: array<f32>;
@group(0) @binding(5) var<storage, read_write> tangents: array<vec4f>;

fn rest_vector(at: u32) -> vec3f {
    return vec3f(rest[at], rest[at + 1u], rest[at + 2u]);
}

fn palette_row(at: u32) -> vec4f {
    return vec4f(palette[at], palette[at + 1u], palette[at + 2u], palette[at + 3u]);
}

@compute @workgroup_size(RUN_LENGTH)
fn pose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let run = runs[group.x];
    if index >= run.vertex_count {
        return;
    }
    let row = run.first_row + index * (10u + 2u * run.influence_count + 6u * run.target_count);
    var position = rest_vector(row);
    var normal = rest_vector(row + 3u);
    var tangent = vec4f(rest_vector(row + 6u), rest[row + 9u]);

    for (var each = 0u; each < run.target_count; each++) {
        let weight = palette[run.first_weight + each];
        // An avatar has scores of targets, and an expression uses a few.
        if weight != 0.0 {
            let at = row + 10u + 2u * run.influence_count + 6u * each;
            position += weight * rest_vector(at);
            normal += weight * rest_vector(at + 3u);
        }
    }

    if run.skinned != 0u {
        var rows = mat3x4f();
        for (var each = 0u; each < run.influence_count; each++) {
            let at = run.first_weight + run.target_count + 12u * u32(rest[row + 10u + each]);
            let joint = mat3x4f(palette_row(at), palette_row(at + 4u), palette_row(at + 8u));
            rows += joint * rest[row + 10u + run.influence_count + each];
        }
        let matrix = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
        position = vec4f(position, 1.0) * rows;
        normal = transform_normal(matrix, normal);
        tangent = vec4f(matrix * tangent.xyz, tangent.w * sign(determinant(matrix)));
    }

    let vertex = run.first_vertex + index;
    for (var axis = 0u; axis < 3u; axis++) {
        positions[3u * vertex + axis] = position[axis];
        normals[3u * vertex + axis] = normal[axis];
    }
    if HAS_TANGENTS {
        tangents[vertex] = tangent;
    }
}
