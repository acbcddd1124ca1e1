extends "stage.gd"
## Times whole frames of 32 falling characters, with Ragdoll3D and with Godot's own physical bones.

const COUNT := 32
const FRAMES := 120
# The bones that get a body, and the bone that each reaches to.
const LIMBS: Dictionary[String, String] = {
	"Hips": "Spine", "Spine": "Neck", "Head": "",
	"LeftUpperArm": "LeftLowerArm", "LeftLowerArm": "LeftHand", "LeftUpperLeg": "LeftLowerLeg", "LeftLowerLeg": "LeftFoot",
	"RightUpperArm": "RightLowerArm", "RightLowerArm": "RightHand", "RightUpperLeg": "RightLowerLeg", "RightLowerLeg": "RightFoot",
}


func add_physical_bones(skeleton: Skeleton3D) -> PhysicalBoneSimulator3D:
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	for limb: String in LIMBS:
		var start := skeleton.get_bone_global_rest(skeleton.find_bone(limb)).origin
		var along := Vector3.UP * 0.2
		if LIMBS[limb]:
			along = skeleton.get_bone_global_rest(skeleton.find_bone(LIMBS[limb])).origin - start
		var capsule := CapsuleShape3D.new()
		capsule.radius = 0.05 if "er" in limb else 0.1
		capsule.height = maxf(along.length(), 2.0 * capsule.radius)
		var collider := CollisionShape3D.new()
		collider.shape = capsule
		var bone := PhysicalBone3D.new()
		bone.add_child(collider)
		bone.set("bone_name", limb)
		bone.mass = 6.0
		bone.body_offset = Transform3D(Basis(Quaternion(Vector3.UP, along.normalized())), along / 2.0)
		bone.joint_offset = Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3.DOWN * along.length() / 2.0)
		if limb != "Hips":
			bone.joint_type = PhysicalBone3D.JOINT_TYPE_HINGE if "Lower" in limb else PhysicalBone3D.JOINT_TYPE_CONE
		simulator.add_child(bone)
	return simulator


## Microseconds for each character and frame.
func play(kind: String) -> float:
	var skeletons: Array[Skeleton3D] = []
	var modifiers: Array[SkeletonModifier3D] = []
	for index: int in COUNT:
		var skeleton := Mannequin.build(Color.WHITE)
		skeleton.position = Vector3(4.0 * (index % 8), 0.5, 4.0 * (index >> 3))
		skeleton.rotation.x = 0.3
		level.add_child(skeleton)
		skeletons.append(skeleton)
		modifiers.append(Ragdoll3D.new() if kind == "Ragdoll3D" else add_physical_bones(skeleton))
		if kind == "Ragdoll3D":
			skeleton.add_child(modifiers[-1])
	await wait(0.1)
	for skeleton: Skeleton3D in skeletons:
		# Only the bones are timed.
		for attachment: Node in skeleton.find_children("*", "BoneAttachment3D", false, false):
			attachment.free()
	for modifier: SkeletonModifier3D in modifiers:
		modifier.call("fall" if kind == "Ragdoll3D" else "physical_bones_start_simulation")
	var start := Time.get_ticks_usec()
	await wait(FRAMES / 60.0)
	var spent := float(Time.get_ticks_usec() - start) / (COUNT * FRAMES)
	watch(skeletons[0])
	await wait(0.05)
	check(_drawn[skeletons[0]][0].y < 0.6, "%s did not fall" % kind)
	for skeleton: Skeleton3D in skeletons:
		skeleton.free()
	return spent


func test_both_kinds_fall_and_are_timed() -> void:
	var best: Dictionary[String, float] = {"Ragdoll3D": INF, "PhysicalBoneSimulator3D": INF}
	for run: int in 3:
		for kind: String in best:
			best[kind] = minf(best[kind], await play(kind))
	for kind: String in best:
		print("%s: %.1f µs for each character and frame" % [kind, best[kind]])
