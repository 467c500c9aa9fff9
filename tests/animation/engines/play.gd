# Draws every frame of a sheet's scene in a grid, and then lets each animation play.
extends SceneTree


func _initialize() -> void:
	print("wgtoon: started")
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var scene: PackedScene = load(job.scene)
	var viewport := SubViewport.new()
	viewport.size = Vector2i(job.size[0], job.size[1])
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	RenderingServer.set_default_clear_color(Color.WHITE)
	root.add_child(viewport)
	await process_frame
	for shown in job.shown:
		var sprite: AnimatedSprite2D = scene.instantiate()
		viewport.add_child(sprite)
		sprite.stop()
		sprite.animation = shown.name
		sprite.frame = int(shown.frame)
		sprite.position = Vector2(shown.x, shown.y)
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	viewport.get_texture().get_image().save_png("res://seen.png")

	var played := {}
	for name in job.names:
		var sprite: AnimatedSprite2D = scene.instantiate()
		root.add_child(sprite)
		assert(sprite.is_playing())
		var frames := sprite.sprite_frames
		var seen := [0]
		played[name] = {"frames": seen, "seconds": frames.get_frame_count(name) / frames.get_animation_speed(name)}
		sprite.play(name)
		sprite.frame_changed.connect(func() -> void: seen.append(sprite.frame))
	Engine.max_fps = 60
	await create_timer(job.seconds).timeout
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(played))
	print("wgtoon: finished on ", RenderingServer.get_current_rendering_method())
	quit()
