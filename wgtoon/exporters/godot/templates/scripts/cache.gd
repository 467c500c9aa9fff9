@tool
extends RefCounted
## Keeps what was derived from each mesh, until that mesh changes or is freed.

var _derived: Dictionary[int, Variant] = {}
var _swept_size := 0


func get_or_make(mesh: Mesh, make: Callable) -> Variant:
	var id := mesh.get_instance_id()
	if id not in _derived:
		if _derived.size() >= 2 * _swept_size:
			_sweep()
		_derived[id] = make.call(mesh)
		mesh.changed.connect(_forget.bind(id), CONNECT_ONE_SHOT)
	return _derived[id]


func _forget(id: int) -> void:
	_derived.erase(id)


func _sweep() -> void:
	for id in _derived.keys():
		if not is_instance_id_valid(id):
			_derived.erase(id)
	_swept_size = _derived.size()
