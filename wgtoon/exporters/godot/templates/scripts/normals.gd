@tool
extends RefCounted
## Smooth normals for a mesh that has none, which Godot would light as if it were one flat face.

const Cache = preload("cache.gd")
const Topology = preload("topology.gd")
# A machined part keeps its chamfers; a sculpted one is smooth however few its triangles.
const MACHINED_CREASE_DEGREES = 31.0
const SCULPTED_CREASE_DEGREES = 89.0
const COPLANAR_DEGREES = 0.25
const MACHINED_FLAT_SHARE = 0.6
## Below this there are too few faces to suggest a curve.
const FEWEST_SCULPTED_FACES = 48

static var _cache := Cache.new()


## The mesh itself if it has normals, else a copy with them.
static func supplied(mesh: Mesh) -> Mesh:
	if mesh is ArrayMesh:
		for surface in mesh.get_surface_count():
			if _lacks_normals(mesh, surface):
				return _cache.get_or_make(mesh, _with_normals)
	return mesh


static func _lacks_normals(mesh: ArrayMesh, surface: int) -> bool:
	var solid := mesh.surface_get_primitive_type(surface) in [Mesh.PRIMITIVE_TRIANGLES, Mesh.PRIMITIVE_TRIANGLE_STRIP]
	return solid and not mesh.surface_get_format(surface) & (Mesh.ARRAY_FORMAT_NORMAL | Mesh.ARRAY_FLAG_USE_2D_VERTICES)


static func _with_normals(mesh: ArrayMesh) -> ArrayMesh:
	var topology := Topology.new(mesh)
	var normals := _corner_normals(topology)
	var copy := ArrayMesh.new()
	copy.blend_shape_mode = mesh.blend_shape_mode
	for shape in mesh.get_blend_shape_count():
		copy.add_blend_shape(mesh.get_blend_shape_name(shape))
	for surface in mesh.get_surface_count():
		var all_arrays: Array[Array] = [topology.surfaces[surface]]
		all_arrays.append_array(mesh.surface_get_blend_shape_arrays(surface))
		var primitive := mesh.surface_get_primitive_type(surface)
		if _lacks_normals(mesh, surface):
			primitive = Mesh.PRIMITIVE_TRIANGLES
			# Going backwards makes the faces clockwise again.
			var edges := range(topology.first_edges[surface + 1] - 1, topology.first_edges[surface] - 1, -1)
			var corners := edges.map(func(edge: int) -> int: return topology.starts[edge] - topology.first_vertices[surface])
			for arrays in all_arrays:
				_unshare(arrays, corners)
				arrays[Mesh.ARRAY_NORMAL] = PackedVector3Array(edges.map(func(edge: int) -> Vector3: return normals[edge]))
		var flags := mesh.surface_get_format(surface) & Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS
		copy.add_surface_from_arrays(primitive, all_arrays[0], all_arrays.slice(1), {}, flags)
		copy.surface_set_material(surface, mesh.surface_get_material(surface))
	return copy


## Gives each corner a vertex of its own.
static func _unshare(arrays: Array, corners: Array) -> void:
	var count: int = arrays[Mesh.ARRAY_VERTEX].size()
	for kind in arrays.size():
		if kind == Mesh.ARRAY_INDEX or kind in range(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_CUSTOM3 + 1):
			arrays[kind] = null
		elif arrays[kind]:
			var shared: Variant = arrays[kind]
			var stride: int = shared.size() / count
			arrays[kind] = shared.slice(0, 0)
			for vertex: int in corners:
				arrays[kind].append_array(shared.slice(vertex * stride, (vertex + 1) * stride))


static func _corner_normals(topology: Topology) -> PackedVector3Array:
	var count := topology.starts.size()
	var sides := PackedVector3Array()
	for edge in count:
		sides.append(topology.positions[topology.starts[Topology.next(edge)]] - topology.positions[topology.starts[edge]])
	# For each half-edge, its face's normal times twice that face's area.
	var spans := PackedVector3Array()
	for edge in count:
		spans.append(sides[edge - edge % 3].cross(sides[edge - edge % 3 + 1]))
	var bends := PackedFloat32Array()
	for edge in count:
		var twin := topology.twins[edge]
		bends.append(rad_to_deg(spans[edge].normalized().angle_to(spans[twin].normalized())) if twin >= 0 else 180.0)

	# CAD parts are mostly flat regions cut into triangles; sculpted models have hardly any.
	var area := 0.0
	var flat_area := 0.0
	for first in range(0, count, 3):
		area += spans[first].length()
		if min(bends[first], bends[first + 1], bends[first + 2]) <= COPLANAR_DEGREES:
			flat_area += spans[first].length()
	var machined := count < 3 * FEWEST_SCULPTED_FACES or flat_area > MACHINED_FLAT_SHARE * area

	var fans := _fans(topology, bends, MACHINED_CREASE_DEGREES if machined else SCULPTED_CREASE_DEGREES)
	var sums := PackedVector3Array()
	sums.resize(count)
	sums.fill(Vector3.ZERO)
	for edge in count:
		var angle := sides[edge].angle_to(-sides[Topology.next(Topology.next(edge))])
		# Weighting by area keeps a flat face flat right up to the fillet that it runs into.
		sums[fans[edge]] += angle * (spans[edge] if machined else spans[edge].normalized())
	var normals := PackedVector3Array()
	for fan in fans:
		normals.append(sums[fan].normalized() if sums[fan] else Vector3.UP)
	return normals


## Labels the groups of corners that meet at one point with no crease between them.
static func _fans(topology: Topology, bends: PackedFloat32Array, crease: float) -> PackedInt32Array:
	var labels := PackedInt32Array()
	labels.resize(bends.size())
	labels.fill(-1)
	for first in bends.size():
		var walked: Array[int] = []
		var corner := first
		while corner >= 0 and labels[corner] < 0:
			labels[corner] = first
			walked.append(corner)
			corner = Topology.next(topology.twins[corner]) if bends[corner] <= crease else -1
		# A walk that runs into an earlier one belongs to the same fan.
		if corner >= 0:
			for each in walked:
				labels[each] = labels[corner]
	return labels
