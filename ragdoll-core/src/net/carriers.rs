//! How server and client identify a body's carrier: by a short key, made from its surface's user
//! id.

use super::update::KEY_BITS;
use crate::handle::ObjectId;
use crate::save::{plain, saved};
use crate::scenery::{Checked, Motion};
use glam::DVec3;

/// A carrier that has gone is extrapolated for this long, in seconds, while the updates that take
/// its riders off it arrive.
const GRACE: f64 = 0.5;

/// Hashes a user id to a key. An id that fits in a key is unchanged. Zero means no carrier.
fn key(user_id: u64) -> u32 {
    let folded = (user_id >> KEY_BITS).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEY_BITS);
    (user_id ^ folded) as u32 & ((1 << KEY_BITS) - 1)
}

/// The object with this key, if there is exactly one.
fn find(wanted: u32, scenery: &Checked<'_>) -> Option<ObjectId> {
    let (mut found, mut shared) = (None, false);
    scenery.scenery.objects(&mut |object, user_id| {
        if key(user_id) == wanted {
            shared |= found.replace(object).is_some_and(|other| other != object);
        }
    });
    found.filter(|_| !shared)
}

/// An object's key, or zero if it has no unique key.
pub(crate) fn key_of(wanted: ObjectId, scenery: &Checked<'_>) -> u32 {
    let mut own = 0;
    scenery.scenery.objects(&mut |object, user_id| {
        if object == wanted {
            own = key(user_id);
        }
    });
    if own != 0 && find(own, scenery) == Some(wanted) { own } else { 0 }
}

/// The carriers that a client's replicas are on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Carriers {
    known: Vec<Known>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Known {
    key: u32,
    object: ObjectId,
    /// The object's motion when it was last found, and the render time then.
    seen: Option<(Motion, f64)>,
    /// Whether the object has been looked up in this frame.
    asked: bool,
}

saved!(Carriers { known });
plain!(Known { key, object, seen, asked });

impl Carriers {
    /// Makes room for the carriers of this many `replicas`.
    pub fn reserve(&mut self, replicas: usize) {
        self.known.reserve((2 * replicas).clamp(8, 1024).saturating_sub(self.known.len()));
    }

    /// Begins a render frame, and forgets the carriers that the last one did not use.
    pub fn open(&mut self) {
        self.known.retain_mut(|known| std::mem::take(&mut known.asked));
    }

    /// The motion of the carrier with this key at the render `time`. Key zero gives the world's
    /// frame before the origin's `shift`.
    pub fn frame(
        &mut self,
        key: u32,
        time: f64,
        shift: DVec3,
        scenery: &Checked<'_>,
    ) -> Option<Motion> {
        if key == 0 {
            return Some(Motion { position: -shift, ..Motion::default() });
        }
        let place = self.known.iter().position(|known| known.key == key).unwrap_or_else(|| {
            self.known.push(Known { key, ..Known::default() });
            self.known.len() - 1
        });
        let known = &mut self.known[place];
        if !std::mem::replace(&mut known.asked, true) {
            let motion = scenery.motion(known.object).or_else(|| {
                known.object = find(key, scenery)?;
                scenery.motion(known.object)
            });
            known.seen = motion.map(|motion| (motion, time)).or(known.seen);
        }
        let (motion, then) = known.seen.filter(|(_, then)| (time - then).abs() <= GRACE)?;
        Some(motion.after(time - then))
    }

    pub fn shift_origin(&mut self, by: DVec3) {
        let seen = self.known.iter_mut().filter_map(|known| known.seen.as_mut());
        seen.for_each(|(motion, _)| motion.position -= by);
    }
}
