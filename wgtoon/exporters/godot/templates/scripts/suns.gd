@tool
extends RefCounted
## Finds the key sun, for the renderers whose shaders cannot.

static var _suns: Array = []
static var _watching := false


## The direction towards the brightest sun that lights [param node], and its linear colour.
static func brightest(node: Node3D) -> Array[Vector3]:
	if not _watching:
		_watching = true
		_suns = node.get_tree().root.find_children("*", "DirectionalLight3D", true, false)
		node.get_tree().node_added.connect(_on_node_added)
	var found: Array[Vector3] = [Vector3.UP, Vector3.ZERO]
	var most := 0.0
	for sun: Variant in _suns:
		if is_instance_valid(sun) and _lights(sun, node):
			var color: Color = (sun.light_color.srgb_to_linear() * sun.light_energy)
			if color.get_luminance() > most:
				most = color.get_luminance()
				found = [sun.global_basis.z, Vector3(color.r, color.g, color.b)]
	return found


static func _lights(sun: DirectionalLight3D, node: Node3D) -> bool:
	var shines := sun.sky_mode != DirectionalLight3D.SKY_MODE_SKY_ONLY and sun.light_cull_mask & 1
	return shines and sun.is_inside_tree() and sun.is_visible_in_tree() and sun.get_world_3d() == node.get_world_3d()


static func _on_node_added(node: Node) -> void:
	if node is DirectionalLight3D and node not in _suns:
		_suns = _suns.filter(func(sun: Variant) -> bool: return is_instance_valid(sun)) + [node]
