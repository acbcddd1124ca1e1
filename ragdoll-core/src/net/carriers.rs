//! How both ends name what carries a body: by a short key, made from its surface's user id.

use super::update::KEY_BITS;
use crate::handle::ObjectId;
use crate::save::{plain, saved};
use crate::scenery::{Checked, Motion};
use glam::DVec3;

/// A carrier that has gone is taken to go on as it was for this long, in seconds, while the news that
/// its riders have left it arrives.
const GRACE: f64 = 0.5;

/// A user id that fits is its own key. Zero names nothing.
fn key(user_id: u64) -> u32 {
    let folded = (user_id >> KEY_BITS).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEY_BITS);
    (user_id ^ folded) as u32 & ((1 << KEY_BITS) - 1)
}

/// The one object with this key.
fn find(wanted: u32, scenery: &Checked<'_>) -> Option<ObjectId> {
    let (mut found, mut shared) = (None, false);
    scenery.scenery.objects(&mut |object, user_id| {
        if key(user_id) == wanted {
            shared |= found.replace(object).is_some_and(|other| other != object);
        }
    });
    found.filter(|_| !shared)
}

/// An object's key, or zero if it has none of its own.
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
    /// How it moved when it was last there, and the render time then.
    seen: Option<(Motion, f64)>,
    /// Whether it has been looked for in this frame.
    asked: bool,
}

saved!(Carriers { known });
plain!(Known { key, object, seen, asked });

impl Carriers {
    /// Makes room for the carriers of this many `replicas`.
    pub fn reserve(&mut self, replicas: usize) {
        self.known.reserve((2 * replicas).clamp(8, 1024).saturating_sub(self.known.len()));
    }

    /// Begins a frame, and forgets those that the last did not need.
    pub fn open(&mut self) {
        self.known.retain_mut(|known| std::mem::take(&mut known.asked));
    }

    /// The frame with this key at the render `time`. That of zero is the world's, less `shift`.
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
