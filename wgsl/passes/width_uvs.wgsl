// Finds where each vertex lies in an outline's width map, when that moves or has its own transform.

struct StoredMaterial {
    style: Style,
    @align(16) parameters: MaterialParameters,
}

@group(1) @binding(0) var<uniform> stored: StoredMaterial;
@group(1) @binding(1) var<storage> uvs: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> width_uvs: array<vec4f>;
var<private> material: MaterialParameters;

@compute @workgroup_size(64)
fn place_widths(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    material = stored.parameters;
    for (var vertex = id.x; vertex < arrayLength(&uvs); vertex += 64u * groups.x) {
        let moved = moved_uv(Uv(uvs[vertex].xy, vec2f(0.0), vec2f(0.0)), view.seconds);
        width_uvs[vertex] = width_map_uv(moved, moved).at.xyxy;
    }
}
