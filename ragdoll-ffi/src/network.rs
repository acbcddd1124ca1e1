//! Replicating a server's ragdolls to its clients.

use crate::check::{self, answer, given, guard};
use crate::handles::RagdollId;
use crate::scenery::RagdollScenery;
use crate::set::RagdollSet;
use crate::status::{RagdollError, RagdollStatus};
use crate::values::Flag;
use ragdoll_core::__private::{sender_from_words, sender_to_words};
use ragdoll_core::{Sender, limits};
use std::mem::MaybeUninit;

/// The largest update of any rig, in bytes.
pub const RAGDOLL_MAX_UPDATE_BYTES: usize = 384;
const _: () = assert!(RAGDOLL_MAX_UPDATE_BYTES == limits::MAX_UPDATE_BYTES);

/// What one client has been told about one ragdoll. The server keeps a sender for each such pair. A
/// sender starts as all zeros, may be copied, and needs no freeing.
#[repr(C)]
pub struct RagdollSender {
    /// The bytes to spend on a moving ragdoll's limbs; an update takes 20 more. It may change at
    /// any time. With zero it is chosen from the rig's joints, and is 8 for a humanoid.
    pub limb_bytes: u8,
    /// Private to the library.
    pub memory: [u64; 11],
}

impl RagdollSender {
    fn with<T>(&mut self, change: impl FnOnce(&mut Sender) -> T) -> T {
        let mut sender = sender_from_words(std::array::from_fn(|word| self.memory[word]));
        sender.limb_bytes = self.limb_bytes;
        let result = change(&mut sender);
        self.memory.iter_mut().zip(sender_to_words(sender)).for_each(|(word, bits)| *word = bits);
        result
    }
}

/// A client's acknowledgement of an update.
#[repr(C)]
pub struct RagdollReceipt {
    /// Whether to send `number` back. True for an update of a ragdoll at rest, which the server
    /// repeats until it is acknowledged.
    pub due: Flag,
    /// The value for the server to pass to `ragdoll_acknowledge`.
    pub number: u32,
}

/// Writes an update of a ragdoll for one client. Call this after a step, as often as you want to
/// send, with the `scenery` of that step and the server's `time` in seconds.
///
/// A `capacity` of `RAGDOLL_MAX_UPDATE_BYTES` is always enough. `length` gets zero if there is
/// nothing to send: the ragdoll is unseeded or a replica, the client has acknowledged its pose at
/// rest, or `server_side` is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_write_update(
    set: Option<&RagdollSet>,
    body: RagdollId,
    sender: Option<&mut RagdollSender>,
    time: f64,
    scenery: Option<&RagdollScenery>,
    bytes: *mut u8,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(length, "length", error, || {
        let (ragdolls, scenery) = (&given(set, "set")?.ragdolls, given(scenery, "scenery")?);
        given(sender, "sender")?.with(|kept| {
            let (mut sender, mut room) = (*kept, [0; RAGDOLL_MAX_UPDATE_BYTES]);
            let length = scenery.with(|scenery| {
                ragdolls.write_update(body.into(), &mut sender, time, scenery, &mut room)
            })?;
            // SAFETY: `bytes` is null or has room for `capacity`.
            unsafe { check::write_array(&room[..length], bytes, capacity, "bytes") }?;
            *kept = sender;
            Ok(length)
        })
    })
}

/// Gives a sender the `number` of a client's receipt. A receipt from an earlier time that the
/// ragdoll was at rest is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_acknowledge(
    sender: Option<&mut RagdollSender>,
    number: u32,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        given(sender, "sender")?.with(|sender| sender.acknowledge(number));
        Ok(())
    })
}

/// Gives a ragdoll an update that was written for the same rig. Updates may come late, twice, out
/// of order or not at all. `time` is the render time, in the server's seconds. `receipt` may be
/// NULL.
///
/// The call fails if the update is too short or too long, is of an unknown version or another rig,
/// or is stamped over 20 s from `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ragdoll_receive_update(
    set: Option<&mut RagdollSet>,
    body: RagdollId,
    bytes: *const u8,
    length: usize,
    time: f64,
    receipt: Option<&mut MaybeUninit<RagdollReceipt>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        // SAFETY: `bytes` is null or has `length` bytes.
        let bytes = unsafe { check::array(bytes, length, RAGDOLL_MAX_UPDATE_BYTES, "bytes") }?;
        let number = given(set, "set")?.ragdolls.receive_update(body.into(), bytes, time)?;
        let (due, number) = (number.is_some().into(), number.unwrap_or(0));
        check::offer(receipt, RagdollReceipt { due, number });
        Ok(())
    })
}

/// Poses every ragdoll that has had updates, as it was on the server at the render `time`, in
/// seconds. Call this on each frame, after any step, with `scenery` as it is drawn for that same
/// time.
///
/// A ragdoll that was being simulated blends to the server's pose. Any other stays
/// `RAGDOLL_STATE_UNSEEDED`, and should not be drawn, until its pose and its carrier are known.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_pose_replicas(
    set: Option<&mut RagdollSet>,
    time: f64,
    scenery: Option<&RagdollScenery>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    guard(error, || {
        let ragdolls = &mut given(set, "set")?.ragdolls;
        Ok(given(scenery, "scenery")?.with(|scenery| ragdolls.pose_replicas(time, scenery))?)
    })
}

/// Whether a ragdoll is being posed from updates. Hits, pins, blasts and teleports do not affect
/// such a replica.
#[unsafe(no_mangle)]
pub extern "C" fn ragdoll_is_replica(
    set: Option<&RagdollSet>,
    body: RagdollId,
    replica: Option<&mut MaybeUninit<Flag>>,
    error: Option<&mut MaybeUninit<RagdollError>>,
) -> RagdollStatus {
    answer(replica, "replica", error, || {
        Ok(given(set, "set")?.ragdolls.is_replica(body.into())?.into())
    })
}
