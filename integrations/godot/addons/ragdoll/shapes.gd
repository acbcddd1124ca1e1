extends RefCounted
## Converts the shapes of physics bodies. Bodies that have the same shapes share the result.

## Unused results are evicted when the cache grows to this size, or a multiple of it.
const KEPT := 1024
## A cylinder becomes a prism with this many sides, which is within 0.5% of its radius.
const SIDES := 32

var _known: Dictionary[Array, RagdollNativeShapes] = {}
# How often each shape has been edited.
var _edits: Dictionary[RID, int] = {}


## Returns the converted shapes of a body with this [param scale]. The same object is returned until
## the shapes are edited.
func of(body: RID, collider: Object, scale: Vector3) -> RagdollNativeShapes:
	# Each shape, its transform in the body, and its edit count.
	var key: Array = []
	var stretch := Transform3D(Basis.from_scale(scale.snappedf(1e-4)))
	var node := collider as CollisionObject3D
	for index: int in PhysicsServer3D.body_get_shape_count(body):
		var shape := PhysicsServer3D.body_get_shape(body, index)
		if node and not _watch(node, node.shape_find_owner(index)):
			continue
		var place := stretch * PhysicsServer3D.body_get_shape_transform(body, index)
		key.append_array([shape, place, _edits.get(shape, 0)])
	var shapes: RagdollNativeShapes = _known.get(key)
	if not shapes:
		shapes = RagdollNativeShapes.new()
		for at: int in range(0, key.size(), 3):
			_add(shapes, key[at], key[at + 1])
		_forget_unused()
		_known[key] = shapes
	return shapes


# Starts counting the edits of a shape owner's shapes. Returns whether the owner is enabled.
func _watch(node: CollisionObject3D, holder: int) -> bool:
	for index: int in node.shape_owner_get_shape_count(holder):
		var shape := node.shape_owner_get_shape(holder, index)
		if not _edits.has(shape.get_rid()):
			_edits[shape.get_rid()] = 0
			shape.changed.connect(_count_edit.bind(shape.get_rid()))
	return not node.is_shape_owner_disabled(holder)


func _count_edit(shape: RID) -> void:
	_edits[shape] += 1


func _forget_unused() -> void:
	if _known.size() % KEPT == KEPT - 1:
		for key: Array in _known.keys():
			# The dictionary holds one reference, and this call another.
			if _known[key].get_reference_count() <= 2:
				_known.erase(key)


static func _add(to: RagdollNativeShapes, shape: RID, place: Transform3D) -> void:
	var data: Variant = PhysicsServer3D.shape_get_data(shape)
	var scale := place.basis.get_scale().abs()
	match PhysicsServer3D.shape_get_type(shape):
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			to.add_plane(place * (data as Plane))
		PhysicsServer3D.SHAPE_SPHERE:
			to.add_capsule(place.origin, place.origin, data * scale.x)
		PhysicsServer3D.SHAPE_BOX:
			to.add_box(place, 2.0 * data * scale)
		PhysicsServer3D.SHAPE_CAPSULE:
			var end: Vector3 = Vector3.UP * (data.height / 2.0 - data.radius)
			to.add_capsule(place * end, place * -end, data.radius * scale.x)
		PhysicsServer3D.SHAPE_CYLINDER:
			var rims := PackedVector3Array()
			for side: int in SIDES:
				var corner := Vector3(data.radius, data.height / 2.0, 0.0).rotated(Vector3.UP, TAU * side / SIDES)
				rims.append_array([corner, -corner])
			to.add_hull(place * rims)
		PhysicsServer3D.SHAPE_CONVEX_POLYGON:
			to.add_hull(place * (data as PackedVector3Array))
		PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
			to.add_triangles(place * (data.faces as PackedVector3Array))
		PhysicsServer3D.SHAPE_HEIGHTMAP:
			to.add_heights(place, data.heights, data.width)
