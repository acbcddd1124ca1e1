//! Dragging, hanging and carrying.

use crate::check::{self, Def, answer, given, guard, require};
use crate::handles::{RagdollId, RagdollObjectId};
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::{Flag, RagdollDVec3, RagdollQuat, RagdollVec3};
use glam::DVec3;
use ragdoll_core::{Anchor, Grip, limits};
use std::mem::MaybeUninit;

/// The most grips on one ragdoll.
pub const RAGDOLL_MAX_GRIPS: u32 = 4;
const _: () = assert!(RAGDOLL_MAX_GRIPS as usize == limits::MAX_GRIPS);

/// Pins a point of a part to an anchor: in the world, on an object, or on another ragdoll.
#[repr(C)]
pub struct RagdollGrip {
    /// Set by `ragdoll_default_grip()`.
    pub struct_size: u32,
    /// The part that is held.
    pub part: u32,
    /// The point that is held, in the part's frame, in metres.
    pub point: RagdollVec3,
    /// The grip breaks when its force, averaged over 0.05 s, exceeds this, in newtons. With 0, the
    /// default, it never breaks.
    pub break_force: f32,
    /// The anchor point, in metres: in the frame of `object` or of `other_part` if either is used,
    /// and otherwise in world space.
    pub anchor: RagdollDVec3,
    /// The object that the grip is anchored to, or zero.
    pub object: RagdollObjectId,
    /// In place of `object`: the ragdoll that the grip is anchored to, or zero.
    pub other: RagdollId,
    /// The part of `other` that the grip is anchored to.
    pub other_part: u32,
    /// Padding; never read.
    pub reserved: [u8; 4],
    /// Whether the grip also holds the part at `rotation`, as a hand holds a weapon; false by
    /// default.
    pub holds_rotation: Flag,
    /// The part's rotation in the anchor's frame.
    pub rotation: RagdollQuat,
}

impl Default for RagdollGrip {
    fn default() -> Self {
        let (point, anchor, other) = Default::default();
        let struct_size = Self::SIZE;
        Self {
            struct_size,
            part: 0,
            point,
            break_force: 0.0,
            anchor,
            object: RagdollObjectId::default(),
            other,
            other_part: 0,
            reserved: [0; 4],
            holds_rotation: false.into(),
            rotation: RagdollQuat::default(),
        }
    }
}

/// Puts a grip on a ragdoll, or releases it if `grip` is NULL. You choose the grip's `number`,
/// under `RAGDOLL_MAX_GRIPS`. Seeding, ending or teleporting a ragdoll releases its grips, and any
/// grips that are anchored to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_set_grip(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    number: u32,
    grip: *const RagdollGrip,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &mut given(set, "set")?.ragdolls;
        if grip.is_null() {
            return Ok(ragdolls.set_grip(body.into(), number as usize, None)?);
        }
        // SAFETY: `grip` is a def.
        let def = unsafe { check::def(grip, "grip") }?;
        let (object, place) = (def.object.bits, DVec3::from(def.anchor));
        require!(
            object == 0 || def.other.bits == 0,
            RAGDOLL_ERROR_INVALID,
            "the grip has both `object` and `other`; give one"
        );
        let (point, part) = (place.as_vec3(), def.other_part as usize);
        let anchor = match (object, def.other.bits) {
            (0, 0) => Anchor::Point(place),
            (_, 0) => Anchor::Object { object: def.object.into(), point },
            _ => Anchor::Part { body: def.other.into(), part, point },
        };
        let mut grip = Grip::new(def.part as usize, def.point.into(), anchor);
        grip.break_force = Some(def.break_force).filter(|&force| force != 0.0);
        grip.rotation = bool::from(def.holds_rotation).then(|| def.rotation.into());
        Ok(ragdolls.set_grip(body.into(), number as usize, Some(grip))?)
    })
}

/// Moves a grip's world-space anchor, to reach `point`, in metres, at the end of the coming step.
/// Does nothing if the grip has broken.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_move_grip(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    number: u32,
    point: RagdollDVec3,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let (body, number) = (body.into(), number as usize);
    guard(error, || Ok(given(set, "set")?.ragdolls.move_grip(body, number, point.into())?))
}

/// Makes a grip hold its part at this `rotation`, in the anchor's frame, by the end of the coming
/// step. It does nothing if the grip has broken.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_turn_grip(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    number: u32,
    rotation: RagdollQuat,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    let (body, number) = (body.into(), number as usize);
    guard(error, || Ok(given(set, "set")?.ragdolls.turn_grip(body, number, rotation.into())?))
}

/// Gives the `force` with which a grip pulls, in newtons, or -1 if it has broken or there is none.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_get_grip_force(
    set: Option<&RagdollSet>,
    body: RagdollId,
    number: u32,
    force: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(force, "force", error, || {
        Ok(given(set, "set")?.ragdolls.grip_force(body.into(), number as usize)?.unwrap_or(-1.0))
    })
}
