extends RefCounted
## A figure of capsules, 1.8 m tall.

# Each bone's name, its parent's, where it starts and ends, and its radius. The right side mirrors X.
const TRUNK: Array[Array] = [
	["Hips", "", Vector3(0, 0.95, 0), Vector3(0, 1.02, 0), 0.135],
	["Spine", "Hips", Vector3(0, 1.08, 0), Vector3(0, 1.22, 0), 0.12],
	["Chest", "Spine", Vector3(0, 1.26, 0), Vector3(0, 1.37, 0), 0.145],
	["Neck", "Chest", Vector3(0, 1.5, 0), Vector3(0, 1.56, 0), 0.045],
	["Head", "Neck", Vector3(0, 1.64, 0), Vector3(0, 1.7, 0.01), 0.1],
]
const SIDE: Array[Array] = [
	["UpperArm", "Chest", Vector3(0.19, 1.44, 0), Vector3(0.25, 1.16, -0.02), 0.05],
	["LowerArm", "UpperArm", Vector3(0.25, 1.16, -0.02), Vector3(0.28, 0.91, 0.03), 0.04],
	["Hand", "LowerArm", Vector3(0.28, 0.91, 0.03), Vector3(0.28, 0.8, 0.05), 0.035],
	["UpperLeg", "Hips", Vector3(0.1, 0.92, 0), Vector3(0.1, 0.5, 0.01), 0.075],
	["LowerLeg", "UpperLeg", Vector3(0.1, 0.5, 0.01), Vector3(0.1, 0.08, -0.02), 0.055],
	["Foot", "LowerLeg", Vector3(0.1, 0.08, -0.02), Vector3(0.1, 0.04, 0.09), 0.04],
	["Toes", "Foot", Vector3(0.1, 0.035, 0.1), Vector3(0.1, 0.035, 0.14), 0.035],
]


static func build(colour: Color) -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	for row: Array in TRUNK:
		_add_bone(skeleton, row, "", colour)
	for side: String in ["Left", "Right"]:
		for row: Array in SIDE:
			_add_bone(skeleton, row, side, colour)
	skeleton.reset_bone_poses()
	return skeleton


static func painted(mesh: PrimitiveMesh, colour: Color) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	node.mesh = mesh
	node.material_override = material
	return node


static func _add_bone(skeleton: Skeleton3D, row: Array, side: String, colour: Color) -> void:
	var mirror := Vector3(-1.0 if side == "Right" else 1.0, 1.0, 1.0)
	var start: Vector3 = row[2] * mirror
	var along: Vector3 = row[3] * mirror - start
	var parent := maxi(skeleton.find_bone(side + row[1]), skeleton.find_bone(row[1]))
	var above := skeleton.get_bone_global_rest(parent).origin if parent >= 0 else Vector3.ZERO
	var bone := skeleton.add_bone(side + row[0])
	skeleton.set_bone_parent(bone, parent)
	skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, start - above))

	var capsule := CapsuleMesh.new()
	capsule.radial_segments = 16
	capsule.radius = row[4]
	capsule.height = along.length() + 2.0 * row[4]
	var mesh := painted(capsule, colour)
	mesh.transform = Transform3D(Basis(Quaternion(Vector3.UP, along.normalized())), along / 2.0)
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = side + row[0]
	attachment.add_child(mesh)
	skeleton.add_child(attachment)
