@tool
extends RefCounted
## A mesh in the tables that the outline's shader reads.

const Cache = preload("cache.gd")
const Table = preload("table.gd")
const Topology = preload("topology.gd")
const Edges = preload("edges.gd")
## Two faces whose normals differ by more than this, where they meet, make a hard edge.
const SAME_NORMAL_COSINE = cos(deg_to_rad(10.0))

static var _cache := Cache.new()

## For each half-edge: its start, the far vertex of the face across it or -1, and 1 if it is hard.
var edges: ImageTexture
## For each vertex: its position, colour and UV, and then four bones and four weights for each group.
var vertices: ImageTexture
## For each blend shape, each vertex's position.
var morphs: ImageTexture
var bone_groups := 0
var vertex_count := 0
## Where each surface's half-edges begin, and then where the last one's end.
var first_edges: PackedInt32Array


static func of(mesh: Mesh) -> Edges:
	return _cache.get_or_make(mesh, Edges.new)


func _init(mesh: Mesh) -> void:
	var topology := Topology.new(mesh)
	first_edges = topology.first_edges
	vertex_count = topology.positions.size()
	for arrays in topology.surfaces:
		bone_groups = maxi(bone_groups, _groups_in(arrays))
	edges = Table.store(_half_edges(topology))
	vertices = Table.store(_vertices(topology))
	morphs = Table.store(_morphs(mesh))


static func _groups_in(arrays: Array) -> int:
	return arrays[Mesh.ARRAY_BONES].size() / arrays[Mesh.ARRAY_VERTEX].size() / 4 if arrays[Mesh.ARRAY_BONES] else 0


static func _half_edges(topology: Topology) -> PackedVector3Array:
	var normals := PackedVector3Array()
	for surface in topology.surfaces.size():
		if topology.surfaces[surface][Mesh.ARRAY_NORMAL]:
			normals.append_array(topology.surfaces[surface][Mesh.ARRAY_NORMAL])
		normals.resize(topology.first_vertices[surface + 1])
	var starts := topology.starts
	var twins := topology.twins
	var cells := PackedVector3Array()
	for edge in starts.size():
		var twin := twins[edge]
		if twin < 0:
			cells.append(Vector3(starts[edge], -1, 0))
			continue
		# These are Topology.next written out, since a call would double the time that this takes.
		var end := starts[edge - 2 if edge % 3 == 2 else edge + 1]
		var twins_end := starts[twin - 2 if twin % 3 == 2 else twin + 1]
		var agreement := minf(normals[starts[edge]].dot(normals[twins_end]), normals[end].dot(normals[starts[twin]]))
		var far := starts[twin + 2 if twin % 3 == 0 else twin - 1]
		cells.append(Vector3(starts[edge], far, 1 if agreement < SAME_NORMAL_COSINE else 0))
	return cells


func _vertices(topology: Topology) -> PackedVector4Array:
	var stride := 3 + 2 * bone_groups
	var cells := PackedVector4Array()
	cells.resize(vertex_count * stride)
	cells.fill(Vector4.ZERO)
	for surface in topology.surfaces.size():
		var arrays := topology.surfaces[surface]
		var colors: PackedColorArray = arrays[Mesh.ARRAY_COLOR] if arrays[Mesh.ARRAY_COLOR] else []
		var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV] if arrays[Mesh.ARRAY_TEX_UV] else []
		var groups := _groups_in(arrays)
		var bones: PackedInt32Array = arrays[Mesh.ARRAY_BONES] if groups else []
		var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS] if groups else []
		var first := topology.first_vertices[surface]
		for vertex in topology.first_vertices[surface + 1] - first:
			var row := (first + vertex) * stride
			var position := topology.positions[first + vertex]
			var color := colors[vertex] if colors else Color.WHITE
			cells[row] = Vector4(position.x, position.y, position.z, 0)
			cells[row + 1] = Vector4(color.r, color.g, color.b, color.a)
			if uvs:
				cells[row + 2] = Vector4(uvs[vertex].x, uvs[vertex].y, 0, 0)
			for group in groups:
				var at := 4 * (vertex * groups + group)
				cells[row + 3 + 2 * group] = Vector4(bones[at], bones[at + 1], bones[at + 2], bones[at + 3])
				cells[row + 4 + 2 * group] = Vector4(weights[at], weights[at + 1], weights[at + 2], weights[at + 3])
	return cells


static func _morphs(mesh: Mesh) -> PackedVector3Array:
	var cells := PackedVector3Array()
	if mesh is ArrayMesh and mesh.get_blend_shape_count():
		var surfaces := range(mesh.get_surface_count()).map(mesh.surface_get_blend_shape_arrays)
		for shape: int in mesh.get_blend_shape_count():
			for shapes: Array in surfaces:
				cells.append_array(shapes[shape][Mesh.ARRAY_VERTEX])
	return cells
