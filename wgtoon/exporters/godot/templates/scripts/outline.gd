@tool
extends MultiMeshInstance3D
## The strips that ink one surface. They have no shape of their own: the shader places every corner.

const Bones = preload("bones.gd")
const Edges = preload("edges.gd")
const STRIPS_PER_INSTANCE = 64
const CAP_ERROR_PIXELS = 0.2
const MOST_CAP_STEPS = 12
const UNITS_PIXELS = 0
const UNITS_WORLD = 1
## What the outline takes over from its mesh.
const INHERITED = [&"layers", &"visibility_range_begin", &"visibility_range_end", &"extra_cull_margin"]

static var _strips: Dictionary[int, ArrayMesh] = {}

var _bones: Bones


func _init(node: MeshInstance3D = null, ink: ShaderMaterial = null, edges: Edges = null, surface := 0, bones: Bones = null) -> void:
	if not node:
		return
	material_override = ink
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DISABLED
	visible = node.cast_shadow != SHADOW_CASTING_SETTING_SHADOWS_ONLY
	for property: StringName in INHERITED:
		set(property, node.get(property))

	var cap_steps := _cap_steps(ink)
	var values := {
		"edges": edges.edges,
		"vertices": edges.vertices,
		"morphs": edges.morphs,
		"is_skinned": bones != null,
		"vertex_count": edges.vertex_count,
		"bone_groups": edges.bone_groups,
		"first_edge": edges.first_edges[surface],
		"end_edge": edges.first_edges[surface + 1],
		"strips_per_instance": STRIPS_PER_INSTANCE,
		"cap_steps": cap_steps,
	}
	for key: String in values:
		ink.set_shader_parameter("mesh_" + key, values[key])
	if ink.get_shader_parameter(&"units") == UNITS_WORLD:
		extra_cull_margin += ink.get_shader_parameter(&"width")

	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = _strips_with(cap_steps)
	multimesh.instance_count = ceili((values.end_edge - values.first_edge) / float(STRIPS_PER_INSTANCE))
	for instance in multimesh.instance_count:
		multimesh.set_instance_transform(instance, Transform3D.IDENTITY)
	custom_aabb = bones.bounds if bones else node.get_aabb()
	if bones:
		_bones = bones
		bones.moved.connect(_fit_bounds)


func _fit_bounds() -> void:
	custom_aabb = _bones.bounds


## Enough straight pieces for a quarter disc to look round.
static func _cap_steps(ink: ShaderMaterial) -> int:
	var width: Variant = ink.get_shader_parameter(&"width")
	if not width or ink.get_shader_parameter(&"units") not in [null, UNITS_PIXELS]:
		return MOST_CAP_STEPS >> 1
	var half_step := acos(maxf(1.0 - CAP_ERROR_PIXELS / width, 0.0))
	return clampi(ceili(PI / 4.0 / half_step), 2, MOST_CAP_STEPS)


static func _strips_with(cap_steps: int) -> ArrayMesh:
	if cap_steps not in _strips:
		var corners := 2 * (cap_steps + 1)
		var indices := PackedInt32Array()
		for first in STRIPS_PER_INSTANCE * corners:
			if first % corners < corners - 2:
				indices.append_array([first, first + 1, first + 2])
		var unused := PackedVector3Array()
		unused.resize(STRIPS_PER_INSTANCE * corners)
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = unused
		arrays[Mesh.ARRAY_INDEX] = indices
		_strips[cap_steps] = ArrayMesh.new()
		_strips[cap_steps].add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return _strips[cap_steps]
