extends "draw.gd"
## Times a model with its own materials, with the look's, and with the look's outline too.

const TIMED_FRAMES = 9


func _play(job: Dictionary, look: Node3D) -> void:
	var kinds := [[null, null], [look.material, null], [look.material, look.outline]]
	var result := {"restyle": [], "frame": []}
	for kind: Array in kinds:
		look.material = kind[0]
		look.outline = kind[1]
		var start := Time.get_ticks_usec()
		look.restyle()
		result.restyle.append(Time.get_ticks_usec() - start)
		await super(job, look)
		var times := []
		for frame in TIMED_FRAMES:
			start = Time.get_ticks_usec()
			await RenderingServer.frame_post_draw
			look.get_viewport().get_texture().get_image()  # Waits for the GPU.
			times.append(Time.get_ticks_usec() - start)
		result.frame.append(times)
	FileAccess.open("res://times.json", FileAccess.WRITE).store_string(JSON.stringify(result))
