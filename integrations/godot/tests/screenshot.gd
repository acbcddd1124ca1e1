extends SceneTree
## Plays the demo for a moment, and saves the picture at the path that follows `--`.


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var demo: Node3D = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	await process_frame
	var ragdolls: Array[Ragdoll3D] = demo.ragdolls
	ragdolls[0].fall(Vector3.BACK * 2.0)
	ragdolls[1].hit(Vector3.FORWARD * 70.0, Vector3(-1, 1.3, 1.1))
	ragdolls[2].sever(ragdolls[2].get_skeleton().find_bone("RightUpperArm"))
	ragdolls[2].apply_impulse(Vector3.BACK * 60.0, Vector3(0.5, 1.4, 0.5))
	ragdolls[3].fall(Vector3(0, 1, -4))
	for frame: int in 48:
		await process_frame
	await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
