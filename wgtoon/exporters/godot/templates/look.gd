@tool
class_name __CLASS__
extends Node3D
## Restyles every [MeshInstance3D] at or below this node, now or whenever one is added there.
##
## The meshes keep their colours, textures, transparency and sidedness, and the scene's own
## materials are not changed. Of nested looks, the nearest applies. Written by wgtoon.

## A parameter of [member material], [member outline] or an override's has changed.
signal style_changed(style: ShaderMaterial)
signal _sun_changed(direction: Vector3, color: Vector3)

const Bones = preload("scripts/bones.gd")
const Override = preload("scripts/override.gd")
const Painted = preload("scripts/painted.gd")
const Restyled = preload("scripts/restyled.gd")
const Suns = preload("scripts/suns.gd")
## Marks the looks of every addon that wgtoon wrote.
const GROUP = &"wgtoon_looks"

## The shading. A change to its parameters shows at once, on every mesh.
@export var material: ShaderMaterial = __MATERIAL__:
	set(value):
		material = value
		_restyle_soon()
## The ink line, if any.
@export var outline: ShaderMaterial = __OUTLINE__:
	set(value):
		outline = value
		_restyle_soon()
## Exceptions by name. One that names a material exactly wins, else the first that matches.
@export var overrides: Array[Override] = [
	__OVERRIDES__
]:
	set(value):
		overrides = value
		_restyle_soon()
## Smooths the edges of bands and shadows. For silhouettes and outlines, turn on MSAA.
@export var smooth_edges := true:
	set(value):
		smooth_edges = value
		_restyle_soon()
## Shades the materials that are marked as unshaded, as a VRM avatar's all are.
@export var shade_unlit := false:
	set(value):
		shade_unlit = value
		_restyle_soon()

var _waiting: Array[Node] = []
var _shared: Dictionary[Array, WeakRef] = {}
var _last_values: Dictionary[ShaderMaterial, Array] = {}
var _sun: Array[Vector3] = [Vector3.UP, Vector3.ZERO]


func _init() -> void:
	# Signals leave _enter_tree, _exit_tree and _process free for a script that extends this one.
	tree_entered.connect(_on_tree_entered)
	tree_exiting.connect(_on_tree_exiting)
	if Engine.is_editor_hint():
		# No signal tells of a mesh's new material, but each edit passes through the undo history.
		var edits: Object = Engine.get_singleton(&"EditorInterface").get_editor_undo_redo()
		edits.history_changed.connect(_restyle_soon)
		edits.version_changed.connect(_restyle_soon)


## In a game, call this after giving a mesh below this node another mesh or material, or editing its material.
func restyle() -> void:
	_shared.clear()
	_last_values.clear()
	_waiting.assign([self] + find_children("*", "MeshInstance3D", true, false))
	_restyle_waiting()


func _on_tree_entered() -> void:
	add_to_group(GROUP)
	get_tree().node_added.connect(_on_node_added)
	RenderingServer.frame_pre_draw.connect(_before_drawing)


func _on_tree_exiting() -> void:
	get_tree().node_added.disconnect(_on_node_added)
	RenderingServer.frame_pre_draw.disconnect(_before_drawing)


func _on_node_added(node: Node) -> void:
	if node is MeshInstance3D and _is_mine(node):
		if _waiting.is_empty():
			_restyle_waiting.call_deferred()
		_waiting.append(node)


func _restyle_soon() -> void:
	if is_inside_tree():
		restyle.call_deferred()


func _is_mine(node: Node) -> bool:
	while node and not node.is_in_group(GROUP):
		node = node.get_parent()
	return node == self


func _restyle_waiting() -> void:
	for node: Variant in _waiting:
		if is_instance_valid(node) and node is MeshInstance3D and node.is_inside_tree() and _is_mine(node):
			Restyled.remove_from(node)
			if node.mesh and material:
				Restyled.new(node, _styles_of(node), _painted)
	_waiting.clear()
	for key in _shared.keys():
		if not _shared[key].get_ref():
			_shared.erase(key)


## For each surface: its own material, and the material and outline that take its place.
func _styles_of(node: MeshInstance3D) -> Array[Array]:
	var styles: Array[Array] = []
	for surface in node.mesh.get_surface_count():
		var source := node.get_active_material(surface)
		var chosen := Override.choose(overrides, source, node, self)
		if chosen:
			styles.append([source, chosen.material if chosen.material else material, chosen.outline])
		else:
			styles.append([source, material, outline])
	return styles


## Surfaces that look alike share one material, so that Godot can draw them together.
func _painted(style: ShaderMaterial, source: BaseMaterial3D, bones: Bones, shared: bool) -> Painted:
	var key := [style, source, bones].map(func(each: Object) -> int: return each.get_instance_id() if each else 0)
	if shared and key in _shared and _shared[key].get_ref():
		return _shared[key].get_ref()
	var painted := Painted.new(style, source, bones.texture if bones else null, smooth_edges, shade_unlit)
	style_changed.connect(painted.follow)
	_last_values.get_or_add(style, Painted.values_of(style))
	if shared:
		_shared[key] = weakref(painted)
		_sun_changed.connect(painted.expect_sun)
		painted.expect_sun(_sun[0], _sun[1])
	return painted


func _before_drawing() -> void:
	for style in _last_values:
		var values := Painted.values_of(style)
		if values != _last_values[style]:
			_last_values[style] = values
			style_changed.emit(style)
	if RenderingServer.get_current_rendering_method() != "forward_plus":
		var sun := Suns.brightest(self)
		if sun != _sun:
			_sun = sun
			_sun_changed.emit(sun[0], sun[1])
