extends Node3D
## Some mannequins, stairs and crates to knock them into.

const Mannequin := preload("mannequin.gd")

var ragdolls: Array[Ragdoll3D] = []


func _ready() -> void:
	_add_box(StaticBody3D.new(), Vector3(40, 1, 40), Vector3(0, -0.5, 0), Color.DIM_GRAY)
	for step: int in 5:
		var size := Vector3(2.0, 0.17 * (step + 1), 0.3 if step < 4 else 1.4)
		var place := Vector3(-2.6, size.y / 2.0, -0.3 * step - size.z / 2.0)
		_add_box(StaticBody3D.new(), size, place, Color.SLATE_GRAY)
	for crate: int in 6:
		var body := RigidBody3D.new()
		body.mass = 4.0
		var place := Vector3(1.7 + 0.55 * (crate % 2), 0.25 + 0.5 * (crate >> 1), -1.2)
		_add_box(body, Vector3.ONE * 0.5, place, Color.PERU)
	for place: Vector3 in [Vector3(-2.6, 0.85, -1.6), Vector3(-1, 0, 1), Vector3(0.5, 0, 0.5), Vector3(2, 0, 0)]:
		var skeleton := Mannequin.build(Color.from_hsv(0.2 * ragdolls.size(), 0.5, 0.9))
		var ragdoll := Ragdoll3D.new()
		skeleton.position = place
		skeleton.add_child(ragdoll)
		add_child(skeleton)
		ragdolls.append(ragdoll)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	var key := event as InputEventKey
	if click and click.pressed and click.button_index <= MOUSE_BUTTON_RIGHT:
		var strength := 60.0 if click.button_index == MOUSE_BUTTON_LEFT else 300.0
		_shoot(click.position, strength, click.shift_pressed)
	elif key and key.pressed:
		for ragdoll: Ragdoll3D in ragdolls:
			if key.keycode in [KEY_F, KEY_SPACE]:
				ragdoll.fall()
			elif key.keycode == KEY_R:
				ragdoll.rise()
		if key.keycode == KEY_SPACE:
			RagdollWorld3D.of(self).blast(Vector3(0, 0.1, 2), 8.0, 10.0)


# A game would use its own hitboxes for animated characters. Here the bone nearest the ray is hit.
func _shoot(pixel: Vector2, strength: float, is_cut: bool) -> void:
	var camera := get_viewport().get_camera_3d()
	var from := camera.project_ray_origin(pixel)
	var way := camera.project_ray_normal(pixel)
	var hit := RagdollWorld3D.of(self).intersect_ray(from, from + 100.0 * way)
	var nearest := 0.25
	for ragdoll: Ragdoll3D in ragdolls:
		var skeleton := ragdoll.get_skeleton()
		for bone: int in 0 if ragdoll.is_falling() else skeleton.get_bone_count():
			var point := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			if (point - from).slide(way).length() < nearest:
				nearest = (point - from).slide(way).length()
				hit = {ragdoll = ragdoll, bone = bone, position = point}
	if hit and is_cut and hit.bone > 0:
		hit.ragdoll.sever(hit.bone)
	elif hit and hit.ragdoll in ragdolls:
		hit.ragdoll.hit(way * strength, hit.position, hit.bone)


func _add_box(body: PhysicsBody3D, size: Vector3, place: Vector3, colour: Color) -> void:
	var collider := CollisionShape3D.new()
	var shape := BoxShape3D.new()
	var mesh := BoxMesh.new()
	shape.size = size
	mesh.size = size
	collider.shape = shape
	body.position = place
	body.add_child(collider)
	body.add_child(Mannequin.painted(mesh, colour))
	add_child(body)
