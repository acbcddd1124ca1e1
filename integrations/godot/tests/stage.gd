extends SceneTree
## What the tests share. A script that extends this has each of its `test_` functions run on a fresh
## floor, and quits with the number of checks that failed.

const Mannequin := preload("res://demo/mannequin.gd")

var level: Node3D
var failures: int = 0
var _drawn: Dictionary[Skeleton3D, PackedVector3Array] = {}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	for method: Dictionary in get_method_list():
		if method.name.begins_with("test_"):
			level = Node3D.new()
			level.add_child(RagdollWorld3D.new())
			root.add_child(level)
			current_scene = level
			add_box(StaticBody3D.new(), Vector3(200, 1, 200), Vector3(0, -0.5, 0))
			var before := failures
			await call(method.name)
			print("ok  " if failures == before else "FAIL", " ", method.name)
			level.free()
			_drawn.clear()
			await process_frame
	quit(failures)


func check(holds: bool, otherwise: String) -> void:
	if not holds:
		failures += 1
		print("  ", otherwise)


func wait(seconds: float) -> void:
	for frame: int in maxi(1, roundi(60.0 * seconds)):
		await process_frame


func settle(ragdoll: Ragdoll3D) -> void:
	for frame: int in 900:
		await process_frame
		if ragdoll.get_state() == Ragdoll3D.State.SETTLED:
			await wait(0.05)
			return
	check(false, "it never settled")


func add_shape(body: PhysicsBody3D, shape: Shape3D, place: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = place
	level.add_child(body)
	return body


func add_box(body: PhysicsBody3D, size: Vector3, place: Vector3) -> PhysicsBody3D:
	var box := BoxShape3D.new()
	box.size = size
	return add_shape(body, box, place)


func add_mannequin(place: Vector3 = Vector3.ZERO) -> Ragdoll3D:
	var skeleton := Mannequin.build(Color.WHITE)
	skeleton.position = place
	level.add_child(skeleton)
	return attach(skeleton)


## Loads one of the models in RAGDOLL_MODELS, and returns its skeleton.
func add_model(file: String, place: Transform3D) -> Skeleton3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.handle_binary_image_mode = GLTFState.HANDLE_BINARY_IMAGE_MODE_DISCARD_TEXTURES
	document.append_from_file(OS.get_environment("RAGDOLL_MODELS").path_join(file), state)
	var model := document.generate_scene(state) as Node3D
	model.transform = place
	level.add_child(model)
	return model.find_children("*", "Skeleton3D", true, false)[0]


func attach(skeleton: Skeleton3D) -> Ragdoll3D:
	var ragdoll := Ragdoll3D.new()
	skeleton.add_child(ragdoll)
	watch(skeleton)
	return ragdoll


## Notes where a skeleton's bones are drawn, which only its signal can tell.
func watch(skeleton: Skeleton3D) -> void:
	skeleton.skeleton_updated.connect(_note.bind(skeleton))
	_note(skeleton)


func _note(skeleton: Skeleton3D) -> void:
	var points := PackedVector3Array()
	for bone: int in skeleton.get_bone_count():
		points.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin)
	_drawn[skeleton] = points


func drawn(ragdoll: Ragdoll3D) -> PackedVector3Array:
	return _drawn[ragdoll.get_skeleton()]


func drawn_bone(ragdoll: Ragdoll3D, bone: String) -> Vector3:
	return drawn(ragdoll)[ragdoll.get_skeleton().find_bone(bone)]


func farthest(one: PackedVector3Array, other: PackedVector3Array) -> float:
	var most := 0.0
	for bone: int in one.size():
		most = maxf(most, one[bone].distance_to(other[bone]))
	return most
