extends Node3D
## The samples of docs/godot.md.

@onready var ragdoll: Ragdoll3D = $Model/Skeleton3D/Ragdoll3D


func die() -> void:
	ragdoll.fall()


func take_bullet(direction: Vector3, point: Vector3) -> void:
	ragdoll.hit(direction * 60.0, point) # It staggers or falls, and gets up again.


func send_to(peer: int) -> void: # On the server, about 15 times a second.
	var bytes := ragdoll.write_update(peer)
	if bytes:
		show_update.rpc_id(peer, bytes)


@rpc("authority", "unreliable")
func show_update(bytes: PackedByteArray) -> void:
	take_receipt.rpc_id(1, ragdoll.receive_update(bytes))


@rpc("any_peer", "unreliable")
func take_receipt(receipt: int) -> void:
	ragdoll.acknowledge(multiplayer.get_remote_sender_id(), receipt)
