@tool
class_name __CLASS__Override
extends Resource
## Another style for the surfaces whose material, mesh or node name matches a pattern.

## A glob: [code]*[/code] stands for any text, [code]?[/code] for one character, and brackets for one
## of the characters between them.
@export var pattern := "":
	set(value):
		pattern = value
		_glob = _compile(value)
		# Godot replaces some characters in the names of nodes.
		_node_glob = _compile(value.validate_node_name())
## If empty, the look's own.
@export var material: ShaderMaterial
## If empty, these surfaces have no outline.
@export var outline: ShaderMaterial

var _glob := _compile("")
var _node_glob := _glob


## The override for a surface of [param node], or null. Nodes up to [param look] count too.
static func choose(overrides: Array, source: Material, node: MeshInstance3D, look: Node) -> Resource:
	var given := overrides.filter(func(each: Resource) -> bool: return each != null)
	var names: Array[String] = [source.resource_name if source else ""]
	for each: Resource in given:
		if names[0] and each.pattern == names[0]:
			return each
	if not given.is_empty():
		names.append_array(_mesh_names(node))
		var node_names := _node_names(node, look)
		for each: Resource in given:
			if _any_match(each._glob, names) or _any_match(each._node_glob, node_names):
				return each
	return null


static func _any_match(glob: RegEx, names: Array[String]) -> bool:
	return names.any(func(name: String) -> bool: return name and glob.search(name))


## Godot's glTF importer puts the scene's name before each mesh's.
static func _mesh_names(node: MeshInstance3D) -> Array[String]:
	var names: Array[String] = [node.mesh.resource_name]
	if node.owner:
		for scene: String in [node.owner.name, node.owner.scene_file_path.get_file().get_basename()]:
			names.append(names[0].trim_prefix(scene + "_"))
	return names


## The joints of the file have become bones, so those above an attachment count as well.
static func _node_names(node: Node, look: Node) -> Array[String]:
	var names: Array[String] = [node.name]
	while node != look:
		var parent := node.get_parent()
		var bone: int = node.bone_idx if node is BoneAttachment3D and parent is Skeleton3D else -1
		while bone >= 0:
			names.append(parent.get_bone_name(bone).validate_node_name())
			bone = parent.get_bone_parent(bone)
		node = parent
		if node != look:
			names.append(node.name)
	return names


## A name that holds brackets, as in [code]Arm[lb]1[rb][/code], also matches itself.
static func _compile(glob: String) -> RegEx:
	var expression := ""
	for part in RegEx.create_from_string(r"(?s)\[(!?+)(.[^\]]*)\]|\*+|.").search_all(glob):
		if part.get_string(2):
			var negation := "^" if part.get_string(1) else ""
			expression += "[%s%s]" % [negation, _escaped(part.get_string(2)).replace(r"\-", "-")]
		else:
			expression += {"*": ".*", "?": "."}.get(part.get_string()[0], _escaped(part.get_string()))
	var compiled := RegEx.create_from_string(r"(?s)\A(%s|%s)\z" % [expression, _escaped(glob)], false)
	return compiled if compiled.is_valid() else RegEx.create_from_string(r"\A%s\z" % _escaped(glob))


static func _escaped(text: String) -> String:
	return RegEx.create_from_string("[[:punct:]]").sub(text, r"\$0", true)
