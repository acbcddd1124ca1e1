//! Converts between Rapier's body handles and object ids.

use ragdoll_core::ObjectId;
use rapier3d::prelude::{Collider, RigidBodyHandle};

/// The id that identifies a Rapier body in hits, events, pushes and grips.
pub fn object_of(body: RigidBodyHandle) -> ObjectId {
    let (index, generation) = body.into_raw_parts();
    ObjectId::from_bits((u64::from(generation) << 32 | u64::from(index)).wrapping_add(1))
}

pub(crate) fn body_of(object: ObjectId) -> RigidBodyHandle {
    let bits = object.to_bits().wrapping_sub(1);
    RigidBodyHandle::from_raw_parts(bits as u32, (bits >> 32) as u32)
}

pub(crate) fn owner(collider: &Collider) -> ObjectId {
    collider.parent().map_or(ObjectId::NONE, object_of)
}
