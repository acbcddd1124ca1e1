extends RefCounted
## Keeps a copy of the physics bodies that are near ragdolls, and gives them the ragdolls' pushes.

const Shapes := preload("shapes.gd")

## The size of a grid cell, in metres. Bodies are copied if they are within the margin of a cell
## that holds a ragdoll.
const CELL := 8.0
const MARGIN := 4.0
## How many bodies are polled for edits in each tick, round robin.
const PATROL := 16
## A body that ends a tick this far from its predicted position, in metres, has been teleported.
const JUMP := 1.5
## With Godot Physics: a body that is pushed toward an obstacle within BACKED metres gains at most
## HARDEST m/s toward it from one push.
const BACKED := 0.04
const HARDEST := 1.0


class Copy:
	var rid: RID
	var collider: int
	var shapes: RagdollNativeShapes
	var place: Transform3D
	var is_moving := false
	## A hash of the node's path, which identifies the body on both a server and its clients.
	var name: int
	## The last round of `_recount` in which the body was found near a ragdoll.
	var seen: int


var _set: RagdollNativeSet
var _viewport: Viewport
var _shapes := Shapes.new()
# Keyed by the number of the body's RID. The movers are the bodies that are not static, or that the
# game has moved.
var _copies: Dictionary[int, Copy] = {}
var _movers: Dictionary[int, Copy] = {}
var _names: Dictionary[int, int] = {}
# The instance id of each body that belongs to a ragdoll's character.
var _ignored: Dictionary[RID, int] = {}
var _hinges: Dictionary[int, HingeJoint3D] = {}
var _query := PhysicsShapeQueryParameters3D.new()
var _is_query_stale := true
var _cells_left := PackedVector3Array()
var _copies_left: Array[int] = []
var _preloads: Dictionary[Vector3, bool] = {}
var _round := 0
var _is_jolt: bool = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"


func _init(native: RagdollNativeSet, viewport: Viewport) -> void:
	_set = native
	_viewport = viewport
	var box := BoxShape3D.new()
	box.size = Vector3.ONE * (CELL + 2.0 * MARGIN)
	_query.shape = box
	for hinge: Node in viewport.find_children("*", "HingeJoint3D", true, false):
		_note_hinge(hinge)
	viewport.get_tree().node_added.connect(_note_hinge)


## Makes ragdolls ignore a character's physics bodies, until those leave the tree.
func pass_through(character: Node3D) -> void:
	for node: Node in character.find_children("*", "PhysicsBody3D", true, false) + [character]:
		var body := node as PhysicsBody3D
		if body and not _ignored.has(body.get_rid()):
			_ignored[body.get_rid()] = body.get_instance_id()
			_drop(body.get_rid().get_id())
			body.tree_exited.connect(_stop_ignoring.bind(body.get_rid()), CONNECT_ONE_SHOT)


## Converts the shapes near a point on the next tick, ahead of need: a large mesh takes a while.
func preload_around(point: Vector3) -> void:
	_preloads[((point / CELL).floor() + Vector3.ONE / 2.0) * CELL] = true


func find_collider(name: int) -> Object:
	return instance_from_id(_names[name]) if _names.has(name) else null


## Brings the copies up to date. [param delta] is the seconds since the last call.
func update(delta: float) -> void:
	for copy: Copy in _movers.values():
		if _is_there(copy):
			_move(copy, delta)
	if _copies_left.is_empty():
		_copies_left = _copies.keys()
	for turn: int in mini(PATROL, _copies_left.size()):
		var copy: Copy = _copies.get(_copies_left.pop_back())
		if copy and _is_there(copy):
			_describe(copy)

	var cells := _set.find_cells(CELL)
	for cell: Vector3 in cells + PackedVector3Array(_preloads.keys()):
		_discover(cell)
	_preloads.clear()
	_recount(cells)


## Applies the ragdolls' last pushes as forces, for the coming physics step.
func push(delta: float) -> void:
	for each: Array in _set.get_pushes():
		var copy: Copy = _movers.get(each[0])
		if not copy:
			continue
		if each[4] and PhysicsServer3D.body_get_state(copy.rid, PhysicsServer3D.BODY_STATE_SLEEPING):
			continue
		var rate := (1.0 if _is_jolt else _bearable(copy, each[2])) / delta
		PhysicsServer3D.body_apply_force(copy.rid, each[2] * rate, each[1] - copy.place.origin)
		PhysicsServer3D.body_apply_torque(copy.rid, each[3] * rate)


# The share of an impulse that the floor behind a body can bear in one tick. Godot Physics has
# contacts only at the corners that overlap, so more would drive a crate deep into the floor and
# then throw it out.
func _bearable(copy: Copy, impulse: Vector3) -> float:
	var motion := PhysicsTestMotionParameters3D.new()
	var met := PhysicsTestMotionResult3D.new()
	motion.from = _transform(copy)
	motion.motion = impulse.normalized() * BACKED
	if not PhysicsServer3D.body_test_motion(copy.rid, motion, met):
		return 1.0
	var mass: float = PhysicsServer3D.body_get_param(copy.rid, PhysicsServer3D.BODY_PARAM_MASS)
	return HARDEST * mass / maxf(-impulse.dot(met.get_collision_normal()), HARDEST * mass)


# Copies the bodies near a cell that have no copy yet.
func _discover(cell: Vector3) -> void:
	while true:
		if _is_query_stale:
			var known: Array[RID] = _ignored.keys()
			for copy: Copy in _copies.values():
				known.append(copy.rid)
			_query.exclude = known
			_is_query_stale = false
		for hit: Dictionary in _find(_query, cell):
			var rid: RID = hit.rid
			if not _copies.has(rid.get_id()):
				_add(rid, hit.collider_id)
		if not _is_query_stale:
			return


# Marks the copies near one cell as seen. After a round of all the cells, drops the copies that were
# near none.
func _recount(cells: PackedVector3Array) -> void:
	if _cells_left.is_empty():
		for copy: Copy in _copies.values():
			if copy.seen < _round - 1:
				_drop(copy.rid.get_id())
		_cells_left = cells
		_round += 1
		return
	var query := PhysicsShapeQueryParameters3D.new()
	var found: Array[RID] = []
	query.shape = _query.shape
	var hits := _find(query, _cells_left[-1])
	while not hits.is_empty():
		for hit: Dictionary in hits:
			var rid: RID = hit.rid
			found.append(rid)
			if _copies.has(rid.get_id()):
				_copies[rid.get_id()].seen = _round
		query.exclude = found
		hits = _find(query, _cells_left[-1])
	_cells_left.remove_at(_cells_left.size() - 1)


# Returns up to 16 shape hits near a cell. One mesh can fill the result, so callers repeat the
# query, excluding the bodies already found.
func _find(query: PhysicsShapeQueryParameters3D, cell: Vector3) -> Array[Dictionary]:
	query.transform = Transform3D(Basis.IDENTITY, cell)
	return _viewport.find_world_3d().direct_space_state.intersect_shape(query, 16)


func _add(rid: RID, collider: int) -> void:
	var copy := Copy.new()
	var node := instance_from_id(collider) as Node
	copy.rid = rid
	copy.collider = collider
	copy.seen = _round
	copy.name = str(node.get_path()).hash() if node else 0
	_copies[rid.get_id()] = copy
	if node:
		_names[copy.name] = collider
	_is_query_stale = true
	_describe(copy)


func _drop(key: int) -> void:
	if _copies.has(key):
		_names.erase(_copies[key].name)
	_copies.erase(key)
	_movers.erase(key)
	_set.remove_object(key)
	_is_query_stale = true


# Returns whether a copy's body can be polled, and drops the copy if the body has gone. The copy of
# a body with no node of its own is dropped once `_recount` no longer finds it.
func _is_there(copy: Copy) -> bool:
	if copy.collider != 0 and not is_instance_id_valid(copy.collider):
		_drop(copy.rid.get_id())
		return false
	var body := instance_from_id(copy.collider) as PhysicsBody3D
	if body and not PhysicsServer3D.body_get_space(copy.rid).is_valid():
		_drop(copy.rid.get_id())
		return false
	return body != null or _movers.has(copy.rid.get_id())


func _transform(copy: Copy) -> Transform3D:
	return PhysicsServer3D.body_get_state(copy.rid, PhysicsServer3D.BODY_STATE_TRANSFORM)


func _move(copy: Copy, delta: float) -> void:
	var place := _transform(copy)
	if place == copy.place and not copy.is_moving:
		return
	var velocity: Vector3 = PhysicsServer3D.body_get_state(copy.rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY)
	var is_rigid := PhysicsServer3D.body_get_mode(copy.rid) >= PhysicsServer3D.BODY_MODE_RIGID
	var expected := copy.place.origin + (velocity * delta if is_rigid else Vector3.ZERO)
	var has_jumped := place.origin.distance_to(expected) > JUMP
	_set.move_object(copy.rid.get_id(), _rigid(place), 0.0 if has_jumped else delta)
	copy.is_moving = place != copy.place
	copy.place = place


# Copies a body's shapes, surface and mass properties. `_move` copies its motion.
func _describe(copy: Copy) -> void:
	var key := copy.rid.get_id()
	var place := _transform(copy)
	var mode := PhysicsServer3D.body_get_mode(copy.rid)
	var collider := instance_from_id(copy.collider)
	var shapes := _shapes.of(copy.rid, collider, place.basis.get_scale())
	if shapes != copy.shapes:
		_set.add_object(key, shapes, _rigid(place))
		copy.shapes = shapes
		copy.place = place
	elif place != copy.place and not _movers.has(key):
		# A static body that the game moves is tracked on every tick from then on.
		_set.move_object(key, _rigid(place), 0.0)
		copy.place = place
		_movers[key] = copy
	if mode != PhysicsServer3D.BODY_MODE_STATIC:
		_movers[key] = copy

	var friction: float = PhysicsServer3D.body_get_param(copy.rid, PhysicsServer3D.BODY_PARAM_FRICTION)
	var bounce: float = PhysicsServer3D.body_get_param(copy.rid, PhysicsServer3D.BODY_PARAM_BOUNCE)
	_set.set_surface(key, friction, bounce, PhysicsServer3D.body_get_collision_layer(copy.rid), copy.name)
	if mode < PhysicsServer3D.BODY_MODE_RIGID:
		_set.set_walker(key, collider is CharacterBody3D)
		return
	var state := PhysicsServer3D.body_get_direct_state(copy.rid)
	var inward := _rigid(place).inverse()
	var frame := Transform3D(inward.basis * state.principal_inertia_axes, state.center_of_mass_local)
	var mass: float = PhysicsServer3D.body_get_param(copy.rid, PhysicsServer3D.BODY_PARAM_MASS)
	var hinge := _find_hinge(collider)
	var mount: Variant = null
	if hinge:
		mount = inward * hinge.global_transform
	_set.set_mass(key, mass, state.inverse_inertia.inverse(), frame, mount)


# The hinge that holds a body to the level, if there is one.
func _find_hinge(body: Object) -> HingeJoint3D:
	for hinge: HingeJoint3D in _hinges.values():
		var ends: Array[Node] = [hinge.get_node_or_null(hinge.node_a), hinge.get_node_or_null(hinge.node_b)]
		if body and body in ends and ends[1 - ends.find(body)] is not RigidBody3D:
			return hinge
	return null


func _note_hinge(node: Node) -> void:
	if node is HingeJoint3D and not _hinges.has(node.get_instance_id()):
		var id := node.get_instance_id()
		_hinges[id] = node
		node.tree_exiting.connect(_forget_hinge.bind(id), CONNECT_ONE_SHOT)


func _forget_hinge(id: int) -> void:
	_hinges.erase(id)


func _stop_ignoring(rid: RID) -> void:
	_ignored.erase(rid)
	_is_query_stale = true


static func _rigid(place: Transform3D) -> Transform3D:
	return Transform3D(Basis(place.basis.get_rotation_quaternion()), place.origin)
