@tool
extends RefCounted
## Which triangles of a mesh touch, judged by position, so that seams in UVs or normals do not count.
##
## All surfaces count as one. Half-edge [code]3 * face + corner[/code] runs from that corner of the
## face to the next, anticlockwise.

## Positions are welded on a grid with this many cells along the mesh's longest side.
const GRID_CELLS = (1 << 21) - 2

## Each surface's arrays.
var surfaces: Array[Array] = []
var positions := PackedVector3Array()
## Where each surface's vertices and half-edges begin, and then where the last one's end.
var first_vertices := PackedInt32Array([0])
var first_edges := PackedInt32Array([0])
## The vertex at which each half-edge starts.
var starts := PackedInt32Array()
## The half-edge that runs back along each one in a neighbouring face, or -1.
var twins := PackedInt32Array()


func _init(mesh: Mesh) -> void:
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		surfaces.append(arrays)
		if arrays[Mesh.ARRAY_VERTEX] is PackedVector3Array:
			_add_faces(arrays, mesh.surface_get_primitive_type(surface) if mesh is ArrayMesh else Mesh.PRIMITIVE_TRIANGLES)
			positions.append_array(arrays[Mesh.ARRAY_VERTEX])
		first_vertices.append(positions.size())
		first_edges.append(starts.size())
	_find_twins(_welded(mesh.get_aabb()))


static func next(edge: int) -> int:
	return edge - 2 if edge % 3 == 2 else edge + 1


func _add_faces(arrays: Array, primitive: int) -> void:
	var listed: PackedInt32Array = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(arrays[Mesh.ARRAY_VERTEX].size())
	var first := positions.size()
	var strip := primitive == Mesh.PRIMITIVE_TRIANGLE_STRIP
	if not strip and primitive != Mesh.PRIMITIVE_TRIANGLES:
		return
	for at in range(0, listed.size() - 2, 1 if strip else 3):
		# Godot's front faces are clockwise.
		var turn := at % 2 if strip else 0
		starts.append(first + listed[at])
		starts.append(first + listed[at + 2 - turn])
		starts.append(first + listed[at + 1 + turn])


## For each vertex, a number that is equal where positions differ only by rounding.
func _welded(box: AABB) -> PackedInt32Array:
	var scale := GRID_CELLS / maxf(box.get_longest_axis_size(), 1e-30)
	var numbers: Dictionary[Vector3i, int] = {}
	var places := PackedInt32Array()
	for position in positions:
		# An uneven offset keeps cell borders off the planes of symmetry, where seams usually lie.
		var cell := Vector3i((position - box.position) * scale + Vector3.ONE * 0.382)
		places.append(numbers.get_or_add(cell, numbers.size()))
	return places


func _find_twins(places: PackedInt32Array) -> void:
	# Each holds the two ends in order, 1 if the half-edge runs backwards, and the half-edge.
	var edges := PackedVector4Array()
	for first in range(0, starts.size(), 3):
		var face := Vector3i(places[starts[first]], places[starts[first + 1]], places[starts[first + 2]])
		if face.x != face.y and face.y != face.z and face.z != face.x:
			for corner in 3:
				var from := face[corner]
				var to := face[(corner + 1) % 3]
				edges.append(Vector4(from, to, 0, first + corner) if from < to else Vector4(to, from, 1, first + corner))
	edges.sort()
	twins.resize(starts.size())
	twins.fill(-1)
	# Each edge is a run of forward half-edges and then backward ones: pair them from the ends in.
	var low := 0
	for end in range(1, edges.size() + 1):
		if end == edges.size() or edges[end].y != edges[low].y or edges[end].x != edges[low].x:
			var high := end - 1
			while edges[low].z < edges[high].z:
				twins[int(edges[low].w)] = int(edges[high].w)
				twins[int(edges[high].w)] = int(edges[low].w)
				low += 1
				high -= 1
			low = end
