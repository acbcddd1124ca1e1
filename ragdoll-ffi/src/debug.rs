//! Lines that show a ragdoll's shapes, limits and contacts.

use crate::check::{given, guard, require};
use crate::handles::RagdollId;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::RagdollDVec3;
use ragdoll_core::{DebugLine, LineKind, Show};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Kinds of debug line, as bits: `RAGDOLL_LINE_...`.
pub type RagdollLineKind = u32;

/// The wireframe of a part's shape.
pub const RAGDOLL_LINE_SHAPE: RagdollLineKind = 1;
/// A limited joint's range, with a longer needle where the joint is now.
pub const RAGDOLL_LINE_LIMIT: RagdollLineKind = 2;
/// A line from a contact point along its normal. A greater load gives a longer line.
pub const RAGDOLL_LINE_CONTACT: RagdollLineKind = 4;
/// Every kind.
pub const RAGDOLL_LINE_ALL: RagdollLineKind = 7;

/// A line for the game to draw.
#[repr(C)]
pub struct RagdollDebugLine {
    /// One end, in the world, in metres.
    pub from: RagdollDVec3,
    /// The other end, in metres.
    pub to: RagdollDVec3,
    /// What the line shows, for choosing its colour.
    pub kind: RagdollLineKind,
}

/// Calls `draw` with `user` and each of a ragdoll's lines of the kinds in `show`. `draw` must
/// return normally, and must not change the set. `user` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_debug_lines(
    set: Option<&RagdollSet>,
    body: RagdollId,
    show: RagdollLineKind,
    draw: Option<unsafe extern "C" fn(user: *mut c_void, line: &RagdollDebugLine)>,
    user: *mut c_void,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let (set, draw) = (given(set, "set")?, given(draw, "draw")?);
        require!(
            show & !RAGDOLL_LINE_ALL == 0,
            RAGDOLL_ERROR_INVALID,
            "`show` is {show}; it must be made of RAGDOLL_LINE_..."
        );
        let mut shown = Show::default();
        shown.shapes = show & RAGDOLL_LINE_SHAPE != 0;
        shown.limits = show & RAGDOLL_LINE_LIMIT != 0;
        shown.contacts = show & RAGDOLL_LINE_CONTACT != 0;
        let mut pass_on = |DebugLine { from, to, kind, .. }| {
            let kind = match kind {
                LineKind::Shape => RAGDOLL_LINE_SHAPE,
                LineKind::Limit => RAGDOLL_LINE_LIMIT,
                LineKind::Contact => RAGDOLL_LINE_CONTACT,
                _ => return,
            };
            // SAFETY: the caller vouches for `draw` and `user`.
            unsafe { draw(user, &RagdollDebugLine { from: from.into(), to: to.into(), kind }) }
        };
        Ok(set.ragdolls.debug_lines(body.into(), shown, &mut pass_on)?)
    })
}
