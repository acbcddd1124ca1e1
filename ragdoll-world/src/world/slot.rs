//! Where a world keeps an object, and the handle that names it.

use crate::object::Object;
use ragdoll_core::ObjectId;

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub generation: u32,
    pub object: Option<Object>,
}

pub(super) fn handle(slot: u32, generation: u32) -> ObjectId {
    ObjectId::from_bits(u64::from(generation) << 32 | u64::from(slot))
}

pub(super) fn slot_of(id: ObjectId) -> u32 {
    id.to_bits() as u32
}
