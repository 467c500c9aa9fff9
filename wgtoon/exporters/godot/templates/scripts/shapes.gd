@tool
extends RefCounted
## The weights of a mesh's blend shapes, in a table that the outline's shader reads.

const Table = preload("table.gd")

## The first cell holds the number of shapes in use, and the weight of the mesh's own shape.
## Each shape in use then has a cell with its index and its weight.
var texture := ImageTexture.new()

var _node: MeshInstance3D
var _cells := PackedVector3Array()


func _init(node: MeshInstance3D) -> void:
	_node = node
	_read()
	if node.get_blend_shape_count():
		RenderingServer.frame_pre_draw.connect(_read)


func _read() -> void:
	var cells := PackedVector3Array([Vector3(0, 1, 0)])
	for shape in _node.get_blend_shape_count():
		var weight := _node.get_blend_shape_value(shape)
		if weight:
			var replaces: bool = _node.mesh.blend_shape_mode == Mesh.BLEND_SHAPE_MODE_NORMALIZED
			cells[0] += Vector3(1, -weight if replaces else 0.0, 0)
			cells.append(Vector3(shape, weight, 0))
	# The size stays the same however many shapes are in use, so the texture can be updated in place.
	cells.resize(1 + _node.get_blend_shape_count())
	if cells != _cells:
		_cells = cells
		Table.store(cells, texture)
