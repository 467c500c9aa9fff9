extends SceneTree
## Draws each job in jobs.json with its look's node, and saves the frame as raw RGBA.

const GENERATE_TANGENTS = 8
const NO_MESH_COMPRESSION = 64
## Meshes are restyled, and then posed, at the end of the frame in which they are added.
const FRAMES = 2
const ALPHA_MODES = {BaseMaterial3D.TRANSPARENCY_DISABLED: "opaque", BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR: "mask"}

var _mipmapped := {}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	print("wgtoon: started")
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		var viewport := _stage(job)
		root.add_child(viewport)
		var look: Node3D = load(job.look).new()
		look.smooth_edges = job.antialias
		viewport.add_child(look)
		for actor: Dictionary in job.actors:
			_add_actor(look, actor)
		await _play(job, look)
		var image := viewport.get_texture().get_image()
		image.convert(Image.FORMAT_RGBA8)
		FileAccess.open(job.output, FileAccess.WRITE).store_buffer(image.get_data())
		viewport.queue_free()
	print("wgtoon: finished on ", RenderingServer.get_current_rendering_method())
	quit()


func _play(_job: Dictionary, _look: Node3D) -> void:
	for frame in FRAMES:
		await RenderingServer.frame_post_draw


func _stage(job: Dictionary) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(job.size[0], job.size[1])
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.msaa_3d = Viewport.MSAA_4X if job.antialias else Viewport.MSAA_DISABLED

	var lens: Dictionary = job.lens
	var camera := Camera3D.new()
	camera.transform = Transform3D(_vector(lens.axes[0]), _vector(lens.axes[1]), _vector(lens.axes[2]), _vector(lens.position))
	if lens.orthographic:
		camera.set_orthogonal(2.0 * lens.half_height, lens.near, lens.far)
	else:
		camera.set_perspective(rad_to_deg(2.0 * atan(lens.half_height)), lens.near, lens.far)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = _color(job.background)
	viewport.add_child(camera)

	for sun: Dictionary in job.suns:
		var light := DirectionalLight3D.new()
		light.quaternion = Quaternion(Vector3.BACK, _vector(sun.direction))
		light.light_color = _color(sun.radiance)
		light.shadow_enabled = job.shadows
		light.directional_shadow_max_distance = lens.far
		viewport.add_child(light)
	return viewport


func _add_actor(look: Node3D, actor: Dictionary) -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.create_animations = actor.clip != null
	# The loader reports errors that it recovers from, such as a mesh with no UVs to make tangents of.
	Engine.print_error_messages = false
	var result := document.append_from_file(actor.path, state, GENERATE_TANGENTS | NO_MESH_COMPRESSION)
	Engine.print_error_messages = true
	if result != OK:
		push_error("Godot cannot load %s. It reads neither Draco nor meshopt compression." % actor.path)
		return
	# Godot resamples animations, so one of its samples must fall on the time that is compared.
	var rate: float = ceilf(30.0 * actor.time) / actor.time if actor.time else 30.0
	var model := document.generate_scene(state, rate, false, false)
	var matrix: Array = actor.transform
	var place := Node3D.new()
	place.transform = Transform3D(_vector(matrix), _vector(matrix.slice(4)), _vector(matrix.slice(8)), _vector(matrix.slice(12)))
	place.add_child(model)
	for node in model.find_children("*", "Node3D", true, false) + [model]:
		if node is Light3D or node is Camera3D or actor.hidden.any(func(name: String) -> bool: return name.validate_node_name() == node.name):
			node.hide()
		if node is MeshInstance3D:
			for surface in node.mesh.get_surface_count():
				_prepare(node.mesh.surface_get_material(surface), actor)
	look.add_child(place)
	if actor.clip != null:
		var player: AnimationPlayer = model.find_children("*", "AnimationPlayer", true, false)[0]
		player.play(state.get_animations()[actor.clip_index].resource_name)
		player.seek(actor.time, true)
		player.pause()


## Does what wgtoon's loader does and Godot's leaves to the editor's importer or to the developer.
func _prepare(material: BaseMaterial3D, actor: Dictionary) -> void:
	if not material:
		return
	if actor.unpainted:
		material.albedo_color = _color(actor.unpainted)
	if not actor.has_unlit:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_PER_PIXEL
	var mode: String = ALPHA_MODES.get(material.transparency, "blend")
	var uses := {"albedo_texture": mode, "emission_texture": "opaque", "normal_texture": "normal"}
	for slot: String in uses:
		var texture: Texture2D = material.get(slot)
		if texture and not texture.has_meta(&"mipmapped"):
			var key := [texture, uses[slot], material.alpha_scissor_threshold if uses[slot] == "mask" else 0.0]
			if key not in _mipmapped:
				var ours: Array = actor.textures.filter(func(each: Dictionary) -> bool:
					return each.use == key[1] and (each.use != "mask" or is_equal_approx(each.cutoff, key[2])))
				_mipmapped[key] = ImageTexture.create_from_image(_with_mipmaps(texture.get_image(), ours))
				_mipmapped[key].set_meta(&"mipmapped", true)
			material.set(slot, _mipmapped[key])


## Godot averages mipmaps in sRGB, so a texture takes those of ours that is most like it.
func _with_mipmaps(image: Image, ours: Array) -> Image:
	image.decompress()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	var size := image.get_size()
	var best: Image
	var least_error := 0.01
	for each: Dictionary in ours:
		if Vector2i(each.width, each.height) == size:
			var other := Image.create_from_data(size.x, size.y, true, Image.FORMAT_RGBA8, FileAccess.get_file_as_bytes(each.path))
			var error := _difference(image, other)
			if error < least_error:
				best = other
				least_error = error
	if not best:
		image.generate_mipmaps()
	return best if best else image


## The mean difference over an even sample. Two JPEG decoders do not agree exactly.
func _difference(first: Image, second: Image) -> float:
	var sum := 0.0
	for cell in 4096:
		var at := Vector2i(Vector2(cell & 63, cell >> 6) / 64.0 * Vector2(first.get_size()))
		var apart := first.get_pixelv(at) - second.get_pixelv(at)
		sum += Vector4(apart.r, apart.g, apart.b, apart.a).length()
	return sum / 4096.0


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _color(linear: Array) -> Color:
	return Color(linear[0], linear[1], linear[2]).linear_to_srgb()
