extends "draw.gd"
## Does what a game does with the addon. Each job names one of the functions below.

var _facts := {}


func _play(job: Dictionary, look: Node3D) -> void:
	for lamp: Dictionary in job.get("lamps", []):
		var light := OmniLight3D.new()
		light.position = _vector(lamp.position)
		light.light_color = _color(lamp.color)
		light.light_energy = lamp.intensity
		light.omni_range = 1000.0
		light.omni_attenuation = 2.0
		look.add_sibling(light)
	if job.has("action"):
		await super(job, look)
		await call(job.action, look, look.get_child(0))
	await super(job, look)
	FileAccess.open("res://facts.json", FileAccess.WRITE).store_string(JSON.stringify(_facts))


func _meshes(model: Node) -> Array[Node]:
	return model.find_children("*", "MeshInstance3D", true, false)


func use_the_bare_material(look: Node3D, model: Node3D) -> void:
	model.reparent(look.get_parent())
	var material: ShaderMaterial = look.material.duplicate()
	material.set_shader_parameter("smooth_edges", false)
	for node: MeshInstance3D in _meshes(model):
		node.material_override = material


func leave_and_return(look: Node3D, model: Node3D) -> void:
	var copy := model.duplicate()
	model.reparent(look.get_parent())
	await process_frame
	_facts.left_behind = _meshes(model).map(func(node: Node) -> int: return node.get_child_count(true))
	model.free()
	look.add_child(copy)


func change_values(look: Node3D, _model: Node3D) -> void:
	look.material = look.material.duplicate()
	look.outline = look.outline.duplicate()
	await process_frame
	await process_frame
	look.material.set_shader_parameter("base_color", Color.RED)
	look.outline.set_shader_parameter("color", Color.BLUE)


func add_ambient(look: Node3D, _model: Node3D) -> void:
	look.material.set_shader_parameter("ambient_light", Color("#4060a0"))


func paint_over(look: Node3D, model: Node3D) -> void:
	var red := StandardMaterial3D.new()
	red.albedo_color = Color.RED
	for node: MeshInstance3D in _meshes(model):
		node.material_override = red
	look.restyle()


func play_on(_look: Node3D, model: Node3D) -> void:
	for player: AnimationPlayer in model.get_parent().find_children("*", "AnimationPlayer", true, false):
		player.seek(0.9, true)


func save_and_inspect(look: Node3D, model: Node3D) -> void:
	for node in [model] + model.find_children("*", "", true, false).filter(func(each: Node) -> bool: return each.owner or each.get_parent() == model):
		node.owner = look
	var scene := PackedScene.new()
	scene.pack(look)
	ResourceSaver.save(scene, "res://saved.tscn")
	_facts.uniforms = look.material.shader.get_shader_uniform_list()
	_facts.pattern = look.overrides[0].pattern
	_facts.decal_size = str(look.material.get_shader_parameter("decal").get_size())
