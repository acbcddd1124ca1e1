extends "stage.gd"

const MODELS: Dictionary[String, String] = {
	"quat_man_mixamo.glb": "head",
	"biped_rocketbox.glb": "head",
	"gdquest_mannequiny.glb": "head",
	"khr_cesiumman.glb": "neck",
	"quat_farm_horse.glb": "head",
}


func find_bone(skeleton: Skeleton3D, word: String) -> int:
	for bone: int in skeleton.get_bone_count():
		if word in skeleton.get_bone_name(bone).to_lower():
			return bone
	return -1


func test_characters_fall_at_any_scale_with_no_jump_and_no_stretch() -> void:
	for file: String in MODELS:
		for size: Vector3 in [Vector3.ONE * 0.5, Vector3.ONE, Vector3.ONE * 2.5, Vector3(-1, 1, 1)]:
			var what := "%s at %s" % [file, size]
			var place := Transform3D(Basis(Vector3.UP, 1.0) * Basis.from_scale(size), Vector3(3, 0, 2))
			var skeleton := add_model(file, place)
			var ragdoll := attach(skeleton)
			await wait(0.1)
			var head := find_bone(skeleton, MODELS[file])
			var standing := drawn(ragdoll)
			var tall := standing[head].y
			ragdoll.fall(Vector3(0.0, 0.0, 0.001))
			await wait(1.0 / 60.0)
			check(farthest(standing, drawn(ragdoll)) < 0.04 * tall, "%s jumps by %f" % [what, farthest(standing, drawn(ragdoll))])
			ragdoll.apply_impulse(Vector3.RIGHT * ragdoll.get_body_mass() * sqrt(tall), standing[head])
			await settle(ragdoll)
			var lying := drawn(ragdoll)
			check(lying[head].y > 0.0 and lying[head].y < 0.35 * tall, "%s has its head at %f of %f" % [what, lying[head].y, tall])
			var parent := skeleton.get_bone_parent(head)
			var stretch := lying[head].distance_to(lying[parent]) - standing[head].distance_to(standing[parent])
			check(absf(stretch) < 0.002 * tall, "%s stretches by %f" % [what, stretch])
			skeleton.owner.free()


func test_influence_and_active_work_as_for_any_modifier() -> void:
	var ragdoll := add_mannequin()
	await wait(0.1)
	var standing := drawn_bone(ragdoll, "Hips")
	ragdoll.fall(Vector3.BACK)
	await settle(ragdoll)
	var lying := drawn_bone(ragdoll, "Hips")
	ragdoll.influence = 0.5
	await wait(0.05)
	check(drawn_bone(ragdoll, "Hips").distance_to(standing.lerp(lying, 0.5)) < 0.001, "half is not half way")
	ragdoll.influence = 1.0
	ragdoll.active = false
	await wait(0.05)
	check(lying.y < 0.3 and drawn_bone(ragdoll, "Hips").distance_to(standing) < 0.001, "it shows while inactive")


func test_a_runner_keeps_its_speed_and_passes_through_its_own_capsule() -> void:
	var capsule := CapsuleShape3D.new()
	var runner := add_shape(CharacterBody3D.new(), capsule, Vector3.UP)
	var skeleton := Mannequin.build(Color.WHITE)
	skeleton.position = Vector3.DOWN
	runner.add_child(skeleton)
	var ragdoll := attach(skeleton)
	for frame: int in 10:
		runner.position.z += 4.0 / 60.0
		await process_frame
	ragdoll.fall()
	check(ragdoll.get_velocity().distance_to(Vector3.BACK * 4.0) < 0.1, "its speed is %s" % ragdoll.get_velocity())
	await settle(ragdoll)
	check(absf(ragdoll.get_body_position().x) < 0.6 and ragdoll.get_body_position().z > 1.5, "it lies at %s" % ragdoll.get_body_position())


func test_it_lies_on_every_kind_of_shape_and_falls_when_that_goes() -> void:
	var box := BoxMesh.new()
	box.size = Vector3(6, 2, 6)
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 3.0
	var ball := SphereShape3D.new()
	ball.radius = 30.0
	var field := HeightMapShape3D.new()
	field.map_width = 9
	field.map_depth = 7
	var heights := PackedFloat32Array()
	for at: int in 63:
		heights.append(1.0 + 0.1 * (at % 9 - 4) + 0.05 * (floori(at / 9.0) - 3))
	field.map_data = heights
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, 1.0)
	for shape: Shape3D in [box.create_convex_shape(), box.create_trimesh_shape(), cylinder, ball, field, plane]:
		var support := add_shape(StaticBody3D.new(), shape, Vector3.DOWN * (27.0 if shape == ball else -2.0))
		var ragdoll := add_mannequin(Vector3(1, 3.3, 0))
		var struck: Array[Object] = []
		ragdoll.impacted.connect(func(_bone: int, _point: Vector3, _normal: Vector3, _speed: float, collider: Object) -> void: struck.append(collider))
		ragdoll.fall()
		await settle(ragdoll)
		await physics_frame
		var pelvis := ragdoll.get_body_position()
		var ray := PhysicsRayQueryParameters3D.create(pelvis + Vector3.UP, pelvis + Vector3.DOWN)
		var ground := level.get_world_3d().direct_space_state.intersect_ray(ray)
		if shape == plane:
			ground = {position = Vector3.UP * 3.0}
		check(ground and absf(pelvis.y - ground.position.y - 0.17) < 0.13, "on %s it is at %s, over %s" % [shape, pelvis, ground])
		check(support in struck, "no impact names the %s" % shape)
		if shape == cylinder:
			(support.get_child(0) as CollisionShape3D).disabled = true
		else:
			support.free()
		await wait(2.0)
		check(ragdoll.get_body_position().y < 0.5, "it stays in the air once the %s has gone" % shape)
		ragdoll.get_skeleton().free()


func test_it_pushes_a_crate_and_a_door_and_rides_a_platform() -> void:
	var crate := add_box(RigidBody3D.new(), Vector3.ONE * 0.7, Vector3(0, 0.35, 1.2)) as RigidBody3D
	var door := add_box(RigidBody3D.new(), Vector3(1.2, 2, 0.05), Vector3(10, 1.05, 1)) as RigidBody3D
	var platform := add_box(AnimatableBody3D.new(), Vector3(5, 0.2, 5), Vector3(-15, 0.5, 0))
	var hinge := HingeJoint3D.new()
	crate.mass = 5.0
	# At Godot's own friction of 1, a cube that is struck at its top edge wedges, and the body trips over it.
	crate.physics_material_override = PhysicsMaterial.new()
	crate.physics_material_override.friction = 0.4
	door.mass = 20.0
	hinge.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2.0), Vector3(10.6, 1, 1))
	level.add_child(hinge)
	hinge.node_a = door.get_path()
	var ragdolls: Array[Ragdoll3D] = [add_mannequin(), add_mannequin(Vector3(9.85, 0, 0)), add_mannequin(Vector3(-15, 0.6, 0))]
	await wait(0.5)
	for index: int in 3:
		ragdolls[index].fall(Vector3.BACK * (5.0 if index < 2 else 0.0))
	var fastest := 0.0
	for frame: int in 180:
		await physics_frame
		fastest = maxf(fastest, crate.linear_velocity.length())
	check(crate.position.z > 2.4 and fastest < 9.0, "the crate is at %s, after %f m/s" % [crate.position, fastest])
	check(ragdolls[1].get_body_position().z > 1.3, "the door stopped it at %s" % ragdolls[1].get_body_position())
	await settle(ragdolls[2])
	var seat := ragdolls[2].get_body_position() - platform.position
	for frame: int in 600:
		await physics_frame
		platform.position.x -= minf(frame / 60.0, 3.0) / 60.0
	await wait(0.05)
	check(platform.position.x < -35.0 and (ragdolls[2].get_body_position() - platform.position).distance_to(seat) < 0.4, "it slid")


func test_it_staggers_falls_gets_up_and_hands_back_with_no_jump() -> void:
	var ragdoll := add_mannequin()
	var heard: Array[String] = []
	for event: String in ["lost_balance", "recovered", "stood", "resumed"]:
		ragdoll.connect(event, heard.append.bind(event))
	await wait(0.1)
	for strength: float in [50.0, 300.0]:
		ragdoll.hit(Vector3.FORWARD * strength, drawn_bone(ragdoll, "Chest"))
		var fastest := 0.0
		for frame: int in 1200:
			var last := drawn(ragdoll)
			await process_frame
			if not ragdoll.is_falling():
				fastest = maxf(fastest, farthest(last, drawn(ragdoll)))
		check(fastest < 0.08, "a bone jumped by %f" % fastest)
	check(heard == ["recovered", "resumed", "lost_balance", "stood", "resumed"], "it said %s" % [heard])
	check(drawn_bone(ragdoll, "Head").y > 1.55 and ragdoll.get_skeleton().position.length() > 0.5, "it is not standing where it got up")


func test_a_severed_arm_is_a_skeleton_of_its_own() -> void:
	var ragdoll := add_mannequin()
	await wait(0.1)
	var piece := ragdoll.sever(ragdoll.get_skeleton().find_bone("LeftUpperArm"))
	watch(piece.get_skeleton())
	piece.apply_impulse(Vector3.RIGHT * 15.0, piece.get_body_position())
	await settle(ragdoll)
	await settle(piece)
	check(drawn_bone(piece, "LeftHand").distance_to(drawn_bone(ragdoll, "LeftHand")) > 1.0, "the arm is still on")
	check(drawn_bone(piece, "LeftHand").distance_to(drawn_bone(piece, "LeftUpperArm")) > 0.2, "the piece has no arm")
	check(drawn_bone(ragdoll, "LeftHand").distance_to(drawn_bone(ragdoll, "LeftUpperArm")) < 0.01, "the body has an arm")
	var over := piece.get_body_position()
	check(RagdollWorld3D.of(level).intersect_ray(over + Vector3.UP, over + Vector3.DOWN).get("ragdoll") == piece, "a ray misses it")


func test_the_budget_solves_only_so_many_and_all_end_flat() -> void:
	var world := RagdollWorld3D.of(level)
	var ragdolls: Array[Ragdoll3D] = []
	world.max_active = 2
	for index: int in 6:
		ragdolls.append(add_mannequin(Vector3.RIGHT * 3.0 * index))
		ragdolls[-1].fall(Vector3.BACK)
	await wait(0.2)
	check(world.get_solved_count() == 2 and world.get_active_count() == 6, "%d are solved" % world.get_solved_count())
	for ragdoll: Ragdoll3D in ragdolls:
		await settle(ragdoll)
		check(drawn_bone(ragdoll, "Head").y < 0.5, "one stands")
	world.blast(Vector3(0, 0.2, -1), 5.0, 8.0)
	await wait(0.2)
	check(ragdolls[0].get_state() == Ragdoll3D.State.ACTIVE and ragdolls[5].get_state() == Ragdoll3D.State.SETTLED, "the blast missed")


func test_a_replica_lies_where_the_servers_body_does() -> void:
	var server := add_mannequin()
	var client := add_mannequin()
	var sent := 0
	server.fall(Vector3(2, 2, 3))
	for update: int in 120:
		await wait(4.0 / 60.0)
		var bytes := server.write_update(7)
		sent = bytes.size()
		if sent > 0:
			server.acknowledge(7, client.receive_update(bytes))
	check(sent == 0 and client.get_state() == Ragdoll3D.State.SETTLED, "updates go on")
	check(drawn_bone(server, "Head").distance_to(drawn_bone(client, "Head")) < 0.01, "the replica is elsewhere")


func test_problems_with_a_rig_are_configuration_warnings() -> void:
	var ragdoll := add_mannequin()
	check(ragdoll._get_configuration_warnings().is_empty(), "a sound rig has %s" % ragdoll._get_configuration_warnings())
	ragdoll.mass = 9000.0
	check("mass" in "".join(ragdoll._get_configuration_warnings()), "nothing doubts 9 tonnes")
	ragdoll.bone_map = {"head": "Hat"}
	check("Hat" in "".join(ragdoll._get_configuration_warnings()), "nothing names the missing bone")
	ragdoll.bone_map = {}


func test_the_manuals_first_sample_works() -> void:
	var character := preload("manual.gd").new()
	var nodes: Array[Node] = [character, Node3D.new(), Mannequin.build(Color.WHITE), Ragdoll3D.new()]
	for depth: int in 3:
		nodes[depth + 1].name = ["Model", "Skeleton3D", "Ragdoll3D"][depth]
		nodes[depth].add_child(nodes[depth + 1])
	level.add_child(character)
	character.take_bullet(Vector3.FORWARD, Vector3.UP * 1.3)
	await wait(0.5)
	character.die()
	await settle(character.ragdoll)
	check(character.ragdoll.get_body_position().y < 0.4, "it stands")


func test_the_dead_stay_down_and_a_light_hit_does_not_turn_the_living() -> void:
	var dead := add_mannequin()
	var living := add_mannequin(Vector3.RIGHT * 5.0)
	await wait(0.1)
	dead.fall(Vector3.BACK)
	await settle(dead)
	dead.hit(Vector3.FORWARD * 15.0, dead.get_body_position())
	living.hit(Vector3.FORWARD * 30.0, drawn_bone(living, "LeftUpperArm"))
	await wait(12.0)
	check(dead.get_state() == Ragdoll3D.State.SETTLED and drawn_bone(dead, "Head").y < 0.5, "the dead one rose")
	check(not living.is_falling() and living.get_skeleton().basis.is_equal_approx(Basis.IDENTITY), "it turned")


func test_a_lost_arm_stays_lost_until_it_is_restored() -> void:
	var ragdoll := add_mannequin()
	await wait(0.1)
	var reach := func() -> float: return drawn_bone(ragdoll, "LeftHand").distance_to(drawn_bone(ragdoll, "LeftLowerArm"))
	ragdoll.sever(ragdoll.get_skeleton().find_bone("LeftLowerArm"))
	await wait(0.2)
	ragdoll.resume()
	await wait(1.0)
	check(reach.call() < 0.01, "it grew back in the animation")
	ragdoll.fall()
	await settle(ragdoll)
	check(reach.call() < 0.01, "it grew back in the next fall")
	ragdoll.resume()
	ragdoll.restore_limbs()
	await wait(1.0)
	check(reach.call() > 0.2, "it was not restored")


func test_one_who_cannot_get_up_says_so_and_is_handed_back() -> void:
	var ragdoll := add_mannequin()
	var heard: Array[String] = []
	ragdoll.gave_up.connect(heard.append.bind("gave_up"))
	await wait(0.1)
	ragdoll.fall(Vector3.BACK)
	await settle(ragdoll)
	add_box(StaticBody3D.new(), Vector3(20, 1, 20), Vector3(0, 0.95, 0))
	ragdoll.rise()
	await wait(70.0)
	check(heard == ["gave_up"] and not ragdoll.is_falling(), "it said %s" % [heard])


func test_one_that_loses_its_target_is_handed_back_once() -> void:
	var ragdoll := add_mannequin()
	var heard: Array[String] = []
	ragdoll.resumed.connect(heard.append.bind("resumed"))
	await wait(0.1)
	ragdoll.fall()
	ragdoll.resume()
	await wait(0.5)
	ragdoll.fall()
	ragdoll.follow(Vector3.RIGHT * 500.0)
	await wait(0.5)
	check(heard.size() == 2 and not ragdoll.is_falling(), "it said %s" % [heard])


func test_a_mass_that_is_set_in_a_fall_applies_after_it() -> void:
	var ragdoll := add_mannequin()
	await wait(0.1)
	var before := ragdoll.get_body_mass()
	ragdoll.fall()
	ragdoll.mass = 140.0
	check(ragdoll.get_body_mass() == before, "its mass changed in the fall")
	ragdoll.resume()
	await wait(1.0)
	check(is_equal_approx(ragdoll.get_body_mass(), 140.0), "it has %s kg" % ragdoll.get_body_mass())
