@tool
extends Node3D
## A hidden child of a mesh, which holds its new materials and its outline.
##
## It tells only the [RenderingServer] of them, so none of this is saved with the scene.

const Bones = preload("bones.gd")
const Edges = preload("edges.gd")
const Normals = preload("normals.gd")
const Outline = preload("outline.gd")
const Painted = preload("painted.gd")
const Shapes = preload("shapes.gd")
const NAME = "_wgtoon_restyled"

var _node: MeshInstance3D
var _mesh: Mesh
var _shapes: Shapes
var _materials: Array[Material] = []


## [param styles] and [param painted] are as look.gd makes them.
func _init(node: MeshInstance3D = null, styles: Array[Array] = [], painted := Callable()) -> void:
	if not node:
		return
	name = NAME
	_node = node
	_mesh = Normals.supplied(node.mesh)
	node.add_child(self, false, INTERNAL_MODE_BACK)
	var bones := Bones.of(node)
	for surface in styles.size():
		var source: Material = styles[surface][0]
		var outline: ShaderMaterial = styles[surface][2]
		if not Painted.can_replace(source):
			_materials.append(source)
			continue
		var style: ShaderMaterial = styles[surface][1]
		_materials.append(painted.call(style, source, bones, true))
		if outline:
			_shapes = _shapes if _shapes else Shapes.new(node)
			var ink: Painted = painted.call(outline, source, bones, false)
			ink.set_shader_parameter(&"paint_base_color", style.get_shader_parameter(&"base_color"))
			ink.set_shader_parameter(&"mesh_shapes", _shapes.texture)
			add_child(Outline.new(node, ink, Edges.of(_mesh), surface, bones))
	_show(_mesh, _materials, null)


static func remove_from(node: MeshInstance3D) -> void:
	var old := node.get_node_or_null(NAME)
	if old:
		old.free()


func _exit_tree() -> void:
	var own: Array[Material] = []
	for surface in _node.get_surface_override_material_count():
		own.append(_node.get_surface_override_material(surface))
	_show(_node.mesh, own, _node.material_override)
	_shapes = null
	queue_free()


func _show(mesh: Mesh, materials: Array[Material], over_all: Material) -> void:
	if mesh and _node.get_base() != mesh.get_rid():
		_node.set_base(mesh.get_rid())
		for shape in _node.get_blend_shape_count():
			_node.set_blend_shape_value(shape, _node.get_blend_shape_value(shape))
	var instance := _node.get_instance()
	RenderingServer.instance_geometry_set_material_override(instance, over_all.get_rid() if over_all else RID())
	for surface in materials.size():
		var material := materials[surface]
		RenderingServer.instance_set_surface_override_material(instance, surface, material.get_rid() if material else RID())
