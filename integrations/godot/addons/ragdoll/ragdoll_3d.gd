@tool
class_name Ragdoll3D
extends SkeletonModifier3D
## Makes the [Skeleton3D] above it fall, stagger and get up.
##
## Add it under a skeleton and call [method fall] or [method hit]. It finds the limbs by itself, at
## any scale, and collides with the bodies that the game already has. Put it last among the
## skeleton's modifiers, so that a fall starts from the pose that the others made.
## [codeblock]
## $Model/Skeleton3D/Ragdoll3D.hit(direction * 60.0, point)
## [/codeblock]

## A part struck something at more than 1.5 m/s. [param collider] is null for another ragdoll.
signal impacted(bone: int, point: Vector3, normal: Vector3, speed: float, collider: Object)
## The ragdoll has come to rest, and costs next to nothing until it wakes.
signal settled
## The ragdoll was at rest, and is moving again.
signal woke
## The ragdoll was on its feet or getting up, and is going down.
signal lost_balance
## The ragdoll is steady again after a stagger.
signal recovered
## The ragdoll has got up.
signal stood
## The ragdoll failed to get up, and is at rest. That happens in a tight place, with a leg missing,
## and to a character whose limbs are very short for its head.
signal gave_up
## The animation controls the skeleton again, or is blending back in. That also happens to a ragdoll
## that has left the world, or is too far from the target of [method follow].
signal resumed

enum State {
	ANIMATED,  ## The skeleton is left as it is.
	ACTIVE,  ## The ragdoll is moving.
	SETTLED,  ## The ragdoll is at rest.
}

const Fitter := preload("fitter.gd")

## The node that is moved to where the ragdoll gets up. The ragdoll passes through this node's
## colliders. By default it is the [CharacterBody3D] above, or else the model that holds the
## skeleton.
@export var character: Node3D
## In kilograms. At 0 the mass is estimated from the character's size.
@export_range(0, 1000, 0.1, "or_greater", "suffix:kg") var mass: float = 0.0:
	set(value):
		mass = value
		_refit()
## Bone names for roles such as [code]forearm_l[/code], overriding the automatic choice.
@export var bone_map: Dictionary[String, String] = {}:
	set(value):
		bone_map = value
		_refit()
## Bones that must not swing, such as hair that a [SpringBoneSimulator3D] moves.
@export var left_alone: PackedStringArray = []:
	set(value):
		left_alone = value
		_refit()
## Multiplies the world's gravity.
@export_range(-4, 4, 0.01, "or_greater", "or_less") var gravity_scale: float = 1.0:
	set(value):
		gravity_scale = value
		_configure()
## When more than [member RagdollWorld3D.max_active] ragdolls are active, those with a higher
## priority are solved first.
@export var priority: float = 0.0:
	set(value):
		priority = value
		_configure()

@export_group("Collision")
## The physics layers that the ragdoll collides with.
@export_flags_3d_physics var collision_mask: int = 0xffffffff:
	set(value):
		collision_mask = value
		_configure()
## Two ragdolls collide, and pile up, if they share one of these layers. While they touch, they cost
## several times as much to simulate.
@export_flags_3d_physics var pile_layers: int = 0:
	set(value):
		pile_layers = value
		_configure()

@export_group("Reactions")
## Whether the ragdoll tries to stay on its feet after a [method hit].
@export var balance: bool = true
## How much the ragdoll reaches a hand to where it was hit.
@export_range(0, 1) var clutch: float = 1.0
## How much a leg that was hit gives way.
@export_range(0, 1) var buckle: float = 1.0
## How much the ragdoll waves its limbs in a high fall.
@export_range(0, 1) var flail: float = 1.0
## How much the ragdoll puts its hands out to a wall.
@export_range(0, 1) var catch_wall: float = 1.0
## How much the ragdoll writhes once it is down.
@export_range(0, 1) var writhe: float = 0.5
## The share that the ragdoll may use of a small external force that steadies it.
@export_range(0, 1) var help: float = 1.0
## How long the ragdoll stays down, in seconds. If negative, it waits for [method rise].
@export_range(-1, 30, 0.1, "or_greater", "suffix:s") var rise_after: float = 2.0
## Whether [method resume] is called automatically once the ragdoll has recovered or got up. It is
## also called after [signal gave_up], so that a controller never waits for ever, unless the ragdoll
## has lost a limb.
@export var auto_resume: bool = true
## The seconds that [method resume] takes to blend back into the animation.
@export_range(0, 2, 0.01, "suffix:s") var blend_time: float = 0.3

var _fit: Fitter.Fit
var _world: RagdollWorld3D
var _body: RagdollNativeBody
# How far the skeleton has blended back into the animation, from 0 to 1.
var _blend: float = 1.0
var _is_dead := false
var _means_to_rise := false
var _has_fallen := false
var _is_maimed := false
# Whether the game has yet to be told that its animation controls the skeleton again.
var _owes_resume := false
# Whether the rig's settings changed during a fall, and so wait for its end.
var _owes_refit := false


## Makes the character go limp, keeping its pose and velocity. [param velocity] is added if it was
## animated. It stays down, whatever hits it, until [method rise] or [method resume].
func fall(velocity: Vector3 = Vector3.ZERO) -> void:
	if is_falling():
		_body.react(false, [], -1.0)
	else:
		_start(velocity)
	_is_dead = is_falling()
	_means_to_rise = false


## Strikes a living character, which sways, staggers or falls according to the blow, and gets up
## again. For a person, an [param impulse] of 60 N·s is a shove and 300 a knock-down. [param point]
## is global. With no [param bone], the part nearest to the point is struck.
func hit(impulse: Vector3, point: Vector3, bone: int = -1) -> void:
	if is_falling() or _start(Vector3.ZERO):
		if not _is_dead:
			_enliven()
			_means_to_rise = rise_after >= 0.0
			_has_fallen = _has_fallen or not balance
		_body.strike(bone, impulse, point)


## Like [method hit], but an animated character goes limp, and a limp one stays so.
func apply_impulse(impulse: Vector3, point: Vector3, bone: int = -1) -> void:
	if not is_falling():
		fall()
	if is_falling():
		_body.strike(bone, impulse, point)


## Makes the ragdoll get up by itself, with no animation, and then emit [signal stood].
func rise() -> void:
	if is_falling():
		_enliven()
		_body.rise()
		_is_dead = false
		_means_to_rise = true
		_has_fallen = true


## Ends the fall. [member character] is moved to where the ragdoll is, and turned with it unless it
## only staggered. The skeleton blends from the ragdoll's pose into its animation. What was severed
## stays hidden until [method restore_limbs].
func resume() -> void:
	if not is_falling():
		return
	var moved := _find_character()
	var skeleton := get_skeleton().global_transform
	var goal := _body.plan_return()
	if _means_to_rise and not _has_fallen:
		var pelvis := goal.affine_inverse() * _body.get_position()
		goal = skeleton.translated(_body.get_position() - skeleton * pelvis)
	moved.global_transform = goal * skeleton.affine_inverse() * moved.global_transform
	moved.reset_physics_interpolation()
	_body.end()
	_blend = 0.0
	_owes_resume = false
	resumed.emit()


## Cuts off the part that [param bone] is on, with all that hangs from it. Returns the ragdoll of
## the piece, or null with an error. The piece is in a copy of the skeleton and its meshes, so
## remove it with [code]piece.get_skeleton().queue_free()[/code].
func sever(bone: int) -> Ragdoll3D:
	return _part(bone, false)


## Drops the weapon or hat that [param bone] carries. Returns the piece, as [method sever] does.
func drop_gear(bone: int) -> Ragdoll3D:
	return _part(bone, true)


## Restores an animated character's lost limbs and gear, as for a respawn.
func restore_limbs() -> void:
	_is_maimed = false
	if _body:
		_body.forget_losses()


## Copies the skeleton and its meshes, and returns the copy's ragdoll. A client needs one for each
## piece that the server has severed, to receive that piece's updates.
func create_piece() -> Ragdoll3D:
	var skeleton := get_skeleton()
	var copy := skeleton.duplicate(0) as Skeleton3D
	for node: Node in copy.find_children("*", "", true, false):
		if is_instance_valid(node) and (node is CollisionObject3D or node is SkeletonModifier3D):
			node.free()
	var piece := Ragdoll3D.new()
	for property: StringName in [&"collision_mask", &"pile_layers", &"gravity_scale", &"priority"]:
		piece.set(property, get(property))
	piece._fit = _fitted()
	piece.character = copy
	copy.add_child(piece)
	copy.top_level = true
	copy.transform = skeleton.global_transform
	var holder := _find_character()
	holder.add_sibling(copy, true)
	return piece


## Makes a cosmetic ragdoll keep near a global [param target], such as the server's capsule.
func follow(target: Vector3) -> void:
	if is_falling():
		_body.follow(target)


## Undoes [method follow].
func stop_following() -> void:
	if is_falling():
		_body.follow(null)


## On a server: the next update for a client, of about 28 bytes. Send it unless it is empty.
func write_update(peer: int) -> PackedByteArray:
	return _body.write_update(peer, _world.time) if _prepare() else PackedByteArray()


## On a server: takes a receipt that [method receive_update] returned on the client [param peer]. A
## ragdoll at rest then sends that client nothing more.
func acknowledge(peer: int, receipt: int) -> void:
	if _body and receipt >= 0:
		_body.acknowledge(peer, receipt)


## On a server: forgets what was sent to a client that has left.
func forget_peer(peer: int) -> void:
	if _body:
		_body.acknowledge(peer, -1)


## On a client: takes an update, and from then on shows the server's ragdoll. Returns a receipt to
## send back, or -1. Keep [member RagdollWorld3D.time] equal to the server's.
func receive_update(bytes: PackedByteArray) -> int:
	if not _prepare():
		return -1
	if not is_falling() and _blend >= 1.0:
		# Seeding gives the replica its size, and the pose of its fingers.
		_start(Vector3.ZERO)
	return _body.receive_update(bytes, _world.time - _world.replica_delay)


## What is moving the skeleton.
func get_state() -> State:
	return _body.get_state() as State if _body else State.ANIMATED


## Whether the ragdoll controls the skeleton, moving or at rest.
func is_falling() -> bool:
	return get_state() != State.ANIMATED


## The global position of the ragdoll's pelvis, while it is falling.
func get_body_position() -> Vector3:
	return _body.get_position() if is_falling() else global_position


## The velocity of the ragdoll's centre of mass, in m/s.
func get_velocity() -> Vector3:
	return _body.get_velocity() if is_falling() else Vector3.ZERO


## The ragdoll's mass in kilograms, or 0 if the skeleton could not be fitted.
func get_body_mass() -> float:
	return _fitted().rig.get_mass() if get_skeleton() else 0.0


func _ready() -> void:
	if not Engine.is_editor_hint():
		# Deferred until the sibling meshes are ready. Fitting early spares the first fall a hitch.
		_prepare.call_deferred()


func _exit_tree() -> void:
	_body = null
	_world = null


func _process_modification_with_delta(delta: float) -> void:
	if not _body:
		return
	if is_falling():
		_body.draw()
		return
	if _blend < 1.0:
		_blend = minf(_blend + delta / blend_time, 1.0) if blend_time > 0.0 else 1.0
		_body.blend(smoothstep(0.0, 1.0, _blend))
	_body.sample(delta)
	if _owes_refit and _blend >= 1.0:
		_refit()


func _get_configuration_warnings() -> PackedStringArray:
	if not get_skeleton():
		return []
	var warnings := _fitted().messages.duplicate()
	var stretch := get_skeleton().global_basis.get_scale().abs()
	if stretch[stretch.max_axis_index()] > 1.02 * stretch[stretch.min_axis_index()]:
		warnings.append("The skeleton's scale differs between axes, so limbs stretch as they turn.")
	return warnings


func _fitted() -> Fitter.Fit:
	if not _fit:
		_fit = Fitter.fit(get_skeleton(), mass, bone_map, left_alone)
	return _fit


func _refit() -> void:
	_owes_refit = is_falling()
	if _owes_refit:
		return
	_fit = null
	_body = null
	if is_node_ready():
		update_configuration_warnings()
		_ready()


# Creates the native body if there is none yet. Returns whether there is one now.
func _prepare() -> bool:
	if _body or not is_inside_tree():
		return _body != null
	if not get_skeleton():
		push_error("Ragdoll: %s must be a child of a Skeleton3D" % get_path())
		return false
	if not _fitted().rig.is_fitted():
		push_error("Ragdoll: %s cannot be fitted: %s" % [get_path(), _fit.messages[0]])
		return false
	_world = RagdollWorld3D.of(self)
	_body = _world._create_body(_fit.rig, get_skeleton(), _find_character())
	_configure()
	return _body != null


func _configure() -> void:
	if _body:
		_body.configure(get_instance_id(), collision_mask, pile_layers, priority, gravity_scale)


func _start(velocity: Vector3) -> bool:
	if not _prepare():
		return false
	_world._pass_through(_find_character())
	_blend = 1.0
	_is_dead = false
	_means_to_rise = false
	_has_fallen = false
	_owes_resume = _body.seed(velocity)
	return _owes_resume


func _enliven() -> void:
	_body.react(balance, [clutch, buckle, flail, catch_wall, writhe, help], rise_after)


func _part(bone: int, is_gear: bool) -> Ragdoll3D:
	if not _prepare():
		return null
	if bone < 0 or bone >= get_skeleton().get_bone_count():
		push_error("Ragdoll: %s has no bone %d" % [get_skeleton().get_path(), bone])
		return null
	var was_falling := is_falling()
	if not was_falling and not _start(Vector3.ZERO):
		return null
	var piece := create_piece()
	if piece._prepare() and piece._body.take_piece(_body, bone, is_gear):
		piece._configure()
		piece._is_dead = true
		_is_maimed = _is_maimed or not is_gear
		return piece
	piece.get_parent().free()
	if not was_falling:
		_body.end()
	return null


func _find_character() -> Node3D:
	if character:
		return character
	var node := get_parent()
	while node:
		var rigid := node as RigidBody3D
		if node is CharacterBody3D or (rigid and (rigid.lock_rotation or rigid.axis_lock_angular_x)):
			return node
		node = node.get_parent()
	var model := get_skeleton().owner as Node3D
	var is_level := model and not model.find_children("*", "StaticBody3D").is_empty()
	if not model or is_level or model == get_tree().current_scene:
		return get_skeleton()
	return model


func _report(kind: String, bone: int, point: Vector3, normal: Vector3, speed: float, collider: Object) -> void:
	match kind:
		"Impact":
			impacted.emit(bone, point, normal, speed, collider)
		"Settled":
			settled.emit()
			if _means_to_rise and _has_fallen:
				_means_to_rise = false
				gave_up.emit()
				if auto_resume and not _is_maimed:
					resume()
		"Woke":
			woke.emit()
		"Ended":
			if _owes_resume and not is_falling():
				_owes_resume = false
				resumed.emit()
		"LostBalance":
			_has_fallen = true
			lost_balance.emit()
		"Recovered", "Stood":
			(stood if kind == "Stood" else recovered).emit()
			if auto_resume:
				resume()
