class_name RagdollWorld3D
extends Node
## Steps every [Ragdoll3D] of one [World3D], on each physics tick.
##
## One is made when it is first needed. To change its properties in the editor, add your own to the
## scene.
## [codeblock]
## RagdollWorld3D.of(self).blast(grenade.global_position, 6.0, 12.0)
## [/codeblock]

const Scenery := preload("scenery.gd")

@export_group("Budget")
## The most ragdolls that are solved; at 0 there is no limit. The rest fall as rigid pieces and are
## eased flat, starting with the lowest priority and the farthest from the camera.
@export_range(0, 500, 1, "or_greater") var max_active: int = 0
## Beyond this distance from the camera, ragdolls are solved at lower quality. 0 disables this.
@export_range(0, 200, 1, "or_greater", "suffix:m") var quality_distance: float = 0.0
## Whether ragdolls that the camera does not see go unsolved.
@export var skip_unseen: bool = false

@export_group("Network")
## Whether the server's ragdolls are authoritative. If false, a server writes no updates, and a
## client simulates its own ragdolls.
@export var server_side: bool = true
## How far behind [member time] a client shows the server's ragdolls. Allow for two update intervals
## plus the latency.
@export_range(0, 1, 0.01, "suffix:s") var replica_delay: float = 0.2

## The network clock, in seconds. It advances on each physics tick. On a client, set it to the
## server's now and then.
var time: float = 0.0

static var _all: Dictionary[RID, RagdollWorld3D] = {}

var _set := RagdollNativeSet.new()
var _scenery: Scenery
var _viewport: Viewport


## Returns the node for the [World3D] that [param node] is in, creating it if there is none.
static func of(node: Node) -> RagdollWorld3D:
	var viewport := node.get_viewport()
	var space := viewport.find_world_3d().space
	if not _all.has(space) or not is_instance_valid(_all[space]):
		var world := RagdollWorld3D.new()
		world._claim(viewport)
		viewport.add_child.call_deferred(world, false, Node.INTERNAL_MODE_BACK)
	return _all[space]


## Throws falling and settled ragdolls outward, at [param speed] in m/s at the centre and none at
## [param radius]. Scenery shelters them.
func blast(center: Vector3, radius: float, speed: float) -> void:
	_set.blast(center, radius, speed)


## Returns a ray's first hit on a falling or settled ragdoll, as [code]ragdoll[/code],
## [code]bone[/code], [code]position[/code] and [code]normal[/code]; or an empty dictionary. Scenery
## does not stop the ray.
func intersect_ray(from: Vector3, to: Vector3) -> Dictionary:
	var hit := _set.cast(from, to)
	if hit.is_empty():
		return {}
	return {ragdoll = instance_from_id(hit[0]), bone = hit[1], position = hit[2], normal = hit[3]}


## How many ragdolls are moving.
func get_active_count() -> int:
	return _set.get_counts().x


## How many ragdolls are at rest.
func get_settled_count() -> int:
	return _set.get_counts().y


## How many ragdolls the last tick solved.
func get_solved_count() -> int:
	return _set.get_counts().z


func _enter_tree() -> void:
	# Step after the game's scripts have moved their nodes.
	process_physics_priority = maxi(process_physics_priority, 1000)
	if not _scenery:
		_claim(get_viewport())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _all.find_key(self) != null:
		_all.erase(_all.find_key(self))


func _physics_process(delta: float) -> void:
	time += delta
	var space := _viewport.find_world_3d().space
	var down: Vector3 = PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
	var gravity: float = PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY)
	_set.configure(down * gravity, max_active, quality_distance, server_side)
	_look()
	_scenery.update(delta)
	var events := _set.step(delta, time - replica_delay)
	_scenery.push(delta)
	for event: Array in events:
		var ragdoll := instance_from_id(event[0]) as Ragdoll3D
		if ragdoll:
			var collider := _scenery.find_collider(event[6])
			ragdoll._report(event[1], event[2], event[3], event[4], event[5], collider)


func _claim(viewport: Viewport) -> void:
	_viewport = viewport
	_scenery = Scenery.new(_set, viewport)
	_all[viewport.find_world_3d().space] = self


func _look() -> void:
	var camera := _viewport.get_camera_3d()
	var places: Array[Transform3D] = []
	var half_angle := PI
	if camera and (skip_unseen or max_active > 0 or quality_distance > 0.0):
		places.append(camera.global_transform)
		if skip_unseen and camera.projection != Camera3D.PROJECTION_ORTHOGONAL:
			half_angle = camera.project_local_ray_normal(Vector2.ZERO).angle_to(Vector3.FORWARD)
	_set.set_viewers(places, [half_angle])


func _create_body(rig: RagdollNativeRig, skeleton: Skeleton3D, character: Node3D) -> RagdollNativeBody:
	_scenery.pass_through(character)
	_scenery.preload_around(skeleton.global_position)
	return RagdollNativeBody.create(_set, rig, skeleton)


func _pass_through(character: Node3D) -> void:
	_scenery.pass_through(character)
