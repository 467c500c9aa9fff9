// Hands Godot's meshes to `strip_vertex`. Godot gives a shader neither bones nor other vertices, so
// the mesh and its pose come in tables, which edges.gd, shapes.gd and bones.gd describe.

@group(1) @binding(0) var<uniform> outline: OutlineParameters;
@group(0) @binding(1) var mesh_edges: texture_2d<f32>;
@group(0) @binding(2) var mesh_vertices: texture_2d<f32>;
@group(0) @binding(3) var mesh_morphs: texture_2d<f32>;
@group(0) @binding(4) var mesh_shapes: texture_2d<f32>;

struct GodotMesh {
    world_from_mesh: mat4x4f,
    uv_transform: vec4f,
    vertex_count: u32,
    /// How many groups of four bones a vertex has in its table.
    bone_groups: u32,
    skinned: bool,
    double_sided: bool,
}

var<private> godot_mesh: GodotMesh;

fn godot_vertex_cell(index: u32, column: u32) -> vec4f {
    return textureLoad(mesh_vertices, godot_cell(index * (3u + 2u * godot_mesh.bone_groups) + column), 0);
}

fn half_edge(index: u32) -> HalfEdge {
    let cell = textureLoad(mesh_edges, godot_cell(index), 0);
    return HalfEdge(u32(cell.x), select(u32(abs(cell.y)) | (u32(cell.z) * HARD_EDGE), OPEN_BORDER, cell.y < 0.0));
}

fn posed_position(index: u32) -> vec3f {
    let in_use = textureLoad(mesh_shapes, vec2u(), 0);
    var position = in_use.y * godot_vertex_cell(index, 0u).xyz;
    for (var number = 1u; number <= u32(in_use.x); number++) {
        let shape = textureLoad(mesh_shapes, godot_cell(number), 0);
        position += shape.y * textureLoad(mesh_morphs, godot_cell(u32(shape.x) * godot_mesh.vertex_count + index), 0).xyz;
    }
    if !godot_mesh.skinned {
        return position;
    }
    var skin = mat4x4f();
    for (var group = 0u; group < godot_mesh.bone_groups; group++) {
        skin += godot_skin(vec4u(godot_vertex_cell(index, 3u + 2u * group)), godot_vertex_cell(index, 4u + 2u * group));
    }
    return (skin * vec4f(position, 1.0)).xyz;
}

fn vertex_color(index: u32) -> vec4f {
    return godot_vertex_cell(index, 1u);
}

fn vertex_uv(index: u32) -> vec2f {
    return godot_vertex_cell(index, 2u).xy * godot_mesh.uv_transform.xy + godot_mesh.uv_transform.zw;
}

/// The clip position is in our clip space, which `godot_clip_correction` leads to.
fn godot_strip_vertex(
    mesh: GodotMesh,
    number: u32,
    cap_steps: u32,
    projection: mat4x4f,
    view_from_world: mat4x4f,
    eye: vec4f,
    viewport: vec2f,
) -> StripVertex {
    godot_mesh = mesh;
    let lens = Lens(projection * view_from_world, eye, viewport, 2.0 / (projection[1].y * viewport.y));
    let world = mesh.world_from_mesh;
    return strip_vertex(lens, InkedMesh(world, determinant(world) < 0.0, mesh.double_sided, cap_steps), number);
}
