// Written by wgtoon. The look's node makes variants of this shader by defining the names tested here.
shader_type spatial;
__DEFINES__

#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
render_mode ambient_light_disabled;
#endif
#ifdef UNLIT
render_mode unshaded;
#endif
#if defined(DOUBLE_SIDED)
render_mode cull_disabled;
#elif defined(INSIDE_OUT)
render_mode cull_front;
#endif
#ifdef BLENDED
// Hair, or a whole character, is often marked as blended. Its solid parts must hide what is behind.
render_mode depth_prepass_alpha;
#endif
#ifndef PAINT_SAMPLING
#define PAINT_SAMPLING filter_linear_mipmap, repeat_enable
#define PAINT_FILTER 3
#define PAINT_HOLES 0
#endif

__PARAMETERS__
/** Lights the shade side in place of the key light's colour, unless its alpha is 0. */
uniform vec4 ambient_light : source_color = vec4(0.0);
/** Smooths the edges of bands and shadows. */
uniform bool smooth_edges = true;

// The model's own colours. The look's node fills these in from each material that it replaces.
group_uniforms paint;
uniform vec4 paint_color : source_color = vec4(1.0);
uniform sampler2D paint_texture : source_color, hint_default_white, PAINT_SAMPLING;
/** The scale and then the offset. */
uniform vec4 paint_uv_transform = vec4(1.0, 1.0, 0.0, 0.0);
uniform bool paint_uses_vertex_color = true;
uniform bool paint_vertex_color_is_srgb = false;
/** Whether the paint's alpha is opacity, and not only what cuts holes. */
uniform bool paint_is_blended = false;
/** Below this alpha the surface is not solid. */
uniform float paint_cutoff : hint_range(0.0, 1.0) = 0.0;
#ifdef NORMAL_MAPPED
uniform sampler2D paint_normal_texture : hint_normal, PAINT_SAMPLING;
uniform float paint_normal_scale = 1.0;
#endif
uniform vec3 paint_emission;
uniform vec3 paint_emission_factor;
uniform sampler2D paint_emission_texture : source_color, hint_default_black, PAINT_SAMPLING;
uniform bool paint_emission_on_uv2 = false;

group_uniforms mesh;
uniform sampler2D mesh_bones : filter_nearest;

// Only Forward+ remembers the key light throughout. For the others the look's node sets these.
group_uniforms key_sun;
uniform vec3 key_sun_direction = vec3(0.0, 1.0, 0.0);
uniform vec3 key_sun_color = vec3(0.0);
group_uniforms;

__COMMON__

__READERS__

// From here to the next comment, everything is translated from wgtoon's WGSL.

__FORMULAS__

// What fragment() leaves for light(). Godot allows 15 vectors on some devices.
varying mat3 seen_positions;
varying mat3 seen_normals;
varying vec4 seen_uv_slopes;
varying vec4 seen_paint;
varying vec4 seen_vertex_color;
varying vec3 seen_emission;
varying vec3 seen_unlit;

#define PAINT_UV(at) (at * paint_uv_transform.xy + paint_uv_transform.zw)
#define SEEN_UV Uv(PAINT_UV(UV), seen_uv_slopes.xy, seen_uv_slopes.zw)
#define SEEN_ALBEDO (seen_paint.rgb * (paint_uses_vertex_color ? seen_vertex_color.rgb : vec3(1.0)))
#define SEEN_SURFACE godot_surface(seen_positions, seen_normals, SEEN_UV, seen_paint, seen_vertex_color, SEEN_ALBEDO, from_picker(ambient_light), FRAGCOORD.xy, VIEWPORT_SIZE.y, smooth_edges, PROJECTION_MATRIX, INV_VIEW_MATRIX)
#define STAND_IN godot_stand_in(key_sun_direction, key_sun_color)

#ifdef SKINNED
void vertex() {
	// Godot rounds weights down to 16 bits, which pulls each vertex a little towards the origin.
	float weight_sum = dot(BONE_WEIGHTS, vec4(1.0));
	VERTEX /= weight_sum > 0.9999 ? weight_sum : 1.0;
	// It skins a normal as if that were a direction, which shifts the bands where a joint bends.
	mat3 skin_basis = mat3(godot_skin(BONE_INDICES, BONE_WEIGHTS));
	if (determinant(skin_basis) != 0.0) {
		NORMAL = transform_normal(skin_basis, inverse(skin_basis) * NORMAL);
	}
}
#endif

void fragment() {
	vec3 world_position = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	seen_positions = mat3(world_position, dFdx(world_position), dFdy(world_position));
	seen_uv_slopes = vec4(dFdx(PAINT_UV(UV)), dFdy(PAINT_UV(UV)));
	Uv paint_uv = godot_moved_uv(SEEN_UV, TIME);

	// Godot has turned the normal of a back face, but takes a mirrored two-sided mesh's front for its back.
	float face_side = FRONT_FACING ? 1.0 : -1.0;
	vec3 world_normal = normalize(mat3(INV_VIEW_MATRIX) * NORMAL) * face_side;
#ifdef DOUBLE_SIDED
	face_side *= sign(determinant(mat3(MODEL_MATRIX)));
#endif
#ifdef NORMAL_MAPPED
	// A compressed normal map holds only x and y.
	vec3 normal_texel = texture(paint_normal_texture, paint_uv.at).rgb;
	if (normal_texel.z < 0.25) {
		normal_texel.z = 0.5 + sqrt(max(0.25 - dot(normal_texel.xy - 0.5, normal_texel.xy - 0.5), 0.0));
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY && defined(SKINNED)
	// This renderer's skinning spoils the tangents.
	world_normal = godot_mapped_by_uvs(seen_positions, world_normal, SEEN_UV, normal_texel, paint_normal_scale);
#else
	vec3 world_tangent = mat3(INV_VIEW_MATRIX) * TANGENT;
	float tangent_side = dot(cross(world_normal, world_tangent), mat3(INV_VIEW_MATRIX) * BINORMAL);
	world_normal = mapped_normal(world_normal, vec4(world_tangent, tangent_side), normal_texel, paint_normal_scale);
#endif
#endif
	world_normal *= face_side;
	seen_normals = mat3(world_normal, dFdx(world_normal), dFdy(world_normal));

	vec4 paint_texel = godot_read_paint_texture(paint_uv.at, paint_uv.dx, paint_uv.dy);
#if defined(CUT_OUT) && !defined(BLENDED)
	// Without smoothing, a cut-out keeps its coverage by being cut at its full size.
	paint_texel.a = smooth_edges ? paint_texel.a : textureLod(paint_texture, paint_uv.at, 0.0).a;
#endif
	seen_paint = vec4(godot_base_color().rgb * from_picker(paint_color).rgb, 1.0) * paint_texel;
	seen_vertex_color = paint_vertex_color_is_srgb ? vec4(decode_srgb(COLOR.rgb), COLOR.a) : COLOR;
	float paint_alpha = paint_color.a * paint_texel.a * (paint_uses_vertex_color ? COLOR.a : 1.0);
#if defined(BLENDED)
	ALPHA = godot_base_color().a * (paint_is_blended ? paint_alpha : step(paint_cutoff, paint_alpha));
#elif defined(CUT_OUT)
	ALPHA = paint_alpha;
	ALPHA_SCISSOR_THRESHOLD = paint_cutoff;
#endif

	seen_emission = vec3(0.0);
#ifdef EMISSIVE
	paint_uv = godot_moved_uv(paint_emission_on_uv2 ? Uv(UV2, dFdx(UV2), dFdy(UV2)) : SEEN_UV, TIME);
	seen_emission = paint_emission + paint_emission_factor * godot_read_paint_emission_texture(paint_uv.at, paint_uv.dx, paint_uv.dy).rgb;
#endif

#ifdef UNLIT
	ALBEDO = for_output(godot_repainted(SEEN_ALBEDO));
#elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// A faint reflection starts SPECULAR_LIGHT above zero, which tells light() that this is the base pass.
	ALBEDO = vec3(0.0);
	RADIANCE = vec4(vec3(0.001), 1.0);
	IRRADIANCE = vec4(1.0);
#else
	ALBEDO = SEEN_ALBEDO;
#endif
	seen_unlit = godot_shade_unlit(SEEN_SURFACE, TIME, STAND_IN);
	EMISSION = for_output(seen_unlit + seen_emission);
}

void light() {
	vec2 shadow_slope = vec2(dFdx(ATTENUATION), dFdy(ATTENUATION)) * float(smooth_edges);
	GodotLight new_light = godot_light(mat3(INV_VIEW_MATRIX) * LIGHT, LIGHT_COLOR / PI, ATTENUATION, shadow_slope, LIGHT_IS_DIRECTIONAL);
	if (LIGHT_IS_DIRECTIONAL || ATTENUATION > 0.0) {
		GodotStep light_step = godot_add_light(SEEN_SURFACE, TIME, new_light, DIFFUSE_LIGHT, STAND_IN, seen_unlit);
		DIFFUSE_LIGHT = light_step.memory;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		// A light with shadows has a pass of its own, which is added to the picture in sRGB.
		vec3 srgb_before = encode_srgb(light_step.before + seen_emission);
		vec3 srgb_after = encode_srgb(light_step.after + seen_emission);
		SPECULAR_LIGHT += SPECULAR_LIGHT == vec3(0.0)
				? light_shown_as(srgb_after - srgb_before)
				: light_shown_as(srgb_after) - light_shown_as(srgb_before);
#else
		SPECULAR_LIGHT += light_step.after - light_step.before;
#endif
	}
}
