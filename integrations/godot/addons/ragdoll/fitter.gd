@tool
extends RefCounted
## Fits rigs to skeletons. Instances of one model share a rig.


class Fit:
	var rig := RagdollNativeRig.new()
	## Why the rig could not be fitted, or else what the fit had to guess.
	var messages: PackedStringArray


# Cached fits. Each lasts for as long as a node uses it.
static var _known: Dictionary[Array, WeakRef] = {}


static func fit(
	skeleton: Skeleton3D,
	mass: float,
	bone_map: Dictionary[String, String],
	left_alone: PackedStringArray
) -> Fit:
	var place := skeleton.global_transform
	var upward := Vector3.UP * Basis(place.basis.get_rotation_quaternion())
	var up := Vector3.ZERO
	up[upward.abs().max_axis_index()] = signf(upward[upward.abs().max_axis_index()])
	var meshes: Array[MeshInstance3D] = []
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		if mesh.mesh and mesh.visible:
			meshes.append(mesh)

	var key: Array = [up, mass, bone_map.hash(), left_alone.duplicate()]
	# Scales within 5% share a rig, and so a mass.
	for axis: int in 3:
		var stretch := place.basis.get_scale()[axis]
		key.append_array([signf(stretch), roundi(log(absf(stretch)) / 0.05)])
	for bone: int in skeleton.get_bone_count():
		key.append_array([skeleton.get_bone_name(bone), skeleton.get_bone_rest(bone)])
		key.append(skeleton.get_bone_parent(bone))
	for mesh: MeshInstance3D in meshes:
		key.append(mesh.mesh.get_instance_id())
	var found: Fit = _known[key].get_ref() if _known.has(key) else null
	if found:
		return found

	found = Fit.new()
	found.rig.begin(place, up)
	for bone: int in skeleton.get_bone_count():
		var rest := skeleton.get_bone_rest(bone)
		found.rig.add_bone(skeleton.get_bone_name(bone), skeleton.get_bone_parent(bone), rest)
	for mesh: MeshInstance3D in meshes:
		_add_mesh(found.rig, skeleton, mesh)
	var roles := PackedStringArray()
	for role: String in bone_map:
		roles.append_array([role, bone_map[role]])
	found.messages = found.rig.fit(mass, roles, left_alone)
	for old: Array in _known.keys():
		if not _known[old].get_ref():
			_known.erase(old)
	_known[key] = weakref(found)
	return found


static func _add_mesh(rig: RagdollNativeRig, skeleton: Skeleton3D, mesh: MeshInstance3D) -> void:
	var bones := PackedInt32Array()
	var binds: Array[Transform3D] = []
	var holder := mesh.get_parent()
	while holder != skeleton and holder is not BoneAttachment3D:
		holder = holder.get_parent()
	var attachment := holder as BoneAttachment3D
	if attachment:
		bones.append(skeleton.find_bone(attachment.bone_name))
		binds.append(attachment.global_transform.affine_inverse() * mesh.global_transform)
	else:
		var skin := mesh.skin if mesh.skin else skeleton.create_skin_from_rest_transforms()
		for slot: int in skin.get_bind_count():
			var named := skin.get_bind_name(slot)
			bones.append(skeleton.find_bone(named) if named else skin.get_bind_bone(slot))
			binds.append(skin.get_bind_pose(slot))
	for slot: int in bones.size():
		if bones[slot] >= 0:
			binds[slot] = skeleton.get_bone_global_rest(bones[slot]) * binds[slot]

	for surface: int in mesh.mesh.get_surface_count():
		var arrays := mesh.mesh.surface_get_arrays(surface)
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		if attachment:
			rig.add_surface(vertices, [], [], bones, binds)
		elif arrays[Mesh.ARRAY_BONES] != null:
			rig.add_surface(vertices, arrays[Mesh.ARRAY_BONES], arrays[Mesh.ARRAY_WEIGHTS], bones, binds)
