@tool
extends RefCounted
## A skin's pose in a table that shaders can read. The meshes that share the skin share this too.

signal moved

const Bones = preload("bones.gd")
const Table = preload("table.gd")
const KEY = &"__CLASS__Bones"

## For each bone, the three columns of its basis and then its origin.
var texture := ImageTexture.new()
## Holds every mesh of the skin, as it is posed now.
var bounds: AABB

var _skeleton: Skeleton3D
var _skin: Skin
var _bones := PackedInt32Array()
var _at_rest: AABB


## Null if the mesh is not skinned.
static func of(node: MeshInstance3D) -> Bones:
	var reference := node.get_skin_reference()
	var skeleton := node.get_node_or_null(node.skeleton) as Skeleton3D
	if not (reference and skeleton and node.mesh is ArrayMesh and node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES):
		return null
	if not reference.has_meta(KEY):
		reference.set_meta(KEY, Bones.new(skeleton, reference.get_skin(), node.get_aabb()))
	var bones: Bones = reference.get_meta(KEY)
	bones._at_rest = bones._at_rest.merge(node.get_aabb())
	bones._read()
	return bones


func _init(skeleton: Skeleton3D, skin: Skin, at_rest: AABB) -> void:
	_skeleton = skeleton
	_skin = skin
	_at_rest = at_rest
	for bind in skin.get_bind_count():
		var name := skin.get_bind_name(bind)
		_bones.append(maxi(skeleton.find_bone(name) if name else skin.get_bind_bone(bind), 0))
	# Only during this signal do the bones include what modifiers such as IK have done.
	skeleton.skeleton_updated.connect(_read)


func _read() -> void:
	var cells := PackedVector3Array()
	for bind in _bones.size():
		var pose := _skeleton.get_bone_global_pose(_bones[bind]) * _skin.get_bind_pose(bind)
		cells.append_array([pose.basis.x, pose.basis.y, pose.basis.z, pose.origin])
		bounds = bounds.merge(pose * _at_rest) if bind else pose * _at_rest
	Table.store(cells, texture)
	moved.emit()
