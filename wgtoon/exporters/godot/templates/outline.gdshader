// Written by wgtoon. It draws the strips that the look's node makes, and does not work as a next pass.
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform;
__DEFINES__

#ifndef PAINT_SAMPLING
#define PAINT_SAMPLING filter_linear_mipmap, repeat_enable
#define PAINT_FILTER 3
#define PAINT_HOLES 0
#endif

__PARAMETERS__

// The look's node fills in the rest, for each surface that it inks.
group_uniforms paint;
uniform vec4 paint_color : source_color = vec4(1.0);
uniform vec4 paint_base_color : source_color = vec4(1.0);
uniform sampler2D paint_texture : source_color, hint_default_white, PAINT_SAMPLING;
uniform vec4 paint_uv_transform = vec4(1.0, 1.0, 0.0, 0.0);
uniform bool paint_uses_vertex_color = true;
uniform bool paint_vertex_color_is_srgb = false;
uniform bool paint_is_double_sided = false;
uniform float paint_cutoff = 0.0;

group_uniforms mesh;
uniform sampler2D mesh_edges : filter_nearest;
uniform sampler2D mesh_vertices : filter_nearest;
uniform sampler2D mesh_morphs : filter_nearest;
uniform sampler2D mesh_shapes : filter_nearest;
uniform sampler2D mesh_bones : filter_nearest;
uniform bool mesh_is_skinned;
uniform int mesh_vertex_count;
uniform int mesh_bone_groups;
uniform int mesh_first_edge;
uniform int mesh_end_edge;
uniform int mesh_strips_per_instance;
uniform int mesh_cap_steps;
group_uniforms;

__COMMON__

__READERS__

// From here to the next comment, everything is translated from wgtoon's WGSL.

__FORMULAS__

// Each instance is a run of strips.
void vertex() {
	int strip_corners = 2 * (mesh_cap_steps + 1);
	int corner_number = (mesh_first_edge + INSTANCE_ID * mesh_strips_per_instance) * strip_corners + VERTEX_ID;
	POSITION = vec4(0.0, 0.0, -2.0, 1.0);
	if (corner_number < mesh_end_edge * strip_corners) {
		mat4 clip_correction = godot_clip_correction(PROJECTION_MATRIX, CLIP_SPACE_FAR);
		GodotMesh inked_mesh = GodotMesh(
				MODEL_MATRIX, paint_uv_transform, uint(mesh_vertex_count), uint(mesh_bone_groups),
				mesh_is_skinned, paint_is_double_sided);
		StripVertex strip_corner = godot_strip_vertex(
				inked_mesh, uint(corner_number), uint(mesh_cap_steps), clip_correction * PROJECTION_MATRIX, VIEW_MATRIX,
				godot_eye(PROJECTION_MATRIX, INV_VIEW_MATRIX), VIEWPORT_SIZE);
		POSITION = inverse(clip_correction) * strip_corner.clip;
		VERTEX = (VIEW_MATRIX * vec4(strip_corner.position, 1.0)).xyz;
		UV = strip_corner.uv;
		COLOR = paint_uses_vertex_color ? strip_corner.color : vec4(1.0);
		COLOR.rgb = paint_vertex_color_is_srgb ? decode_srgb(COLOR.rgb) : COLOR.rgb;
	}
}

void fragment() {
	vec4 paint_texel = from_picker(paint_color) * COLOR * godot_read_paint_texture(UV, vec2(0.0), vec2(0.0));
	ALBEDO = for_output(strip_color(from_picker(paint_base_color).rgb * paint_texel.rgb));
#ifdef CUT_OUT
	ALPHA = paint_texel.a;
	ALPHA_SCISSOR_THRESHOLD = paint_cutoff;
#endif
}
