//! What a server remembers of what it has told one client about one ragdoll.

use super::Update;
use crate::frame::Frame;
use crate::handle::ObjectId;
use crate::math;
use glam::{DVec3, Vec3};

/// A body at rest that has moved this far, in metres, is sent again.
const NOTICED: f32 = 5e-4;

/// What one client has been told about one ragdoll. The server keeps a sender for each such pair,
/// and gives it to [`RagdollSet::write_update`](crate::RagdollSet::write_update). A new sender has
/// sent nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sender {
    /// The bytes to spend on a moving body's limbs; the rest of an update takes 20 more. This may
    /// change at any time. Zero, the default, chooses by the rig's joints, and means 8 for a
    /// humanoid.
    pub limb_bytes: u8,
    /// The pose at rest that is being sent until acknowledged, or has been acknowledged.
    still: Option<Stillness>,
    /// The ticks of the first and the latest update with that pose.
    ticks: [u32; 2],
    acknowledged: bool,
    /// The object that last carried the body, and its key.
    pub(crate) carrier: (ObjectId, u32),
}

/// A fingerprint of a pose at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stillness {
    /// The state, the cut and the carrier.
    label: u32,
    root: DVec3,
    /// The mean of one marker point on each part, relative to the root.
    limbs: Vec3,
}

impl Stillness {
    pub fn of(update: &Update, parts: &[Frame]) -> Self {
        let mark = |part: &Frame| part.position + math::rotate(part.rotation, Vec3::splat(0.5));
        Self {
            label: update.carrier << 8 | u32::from(update.cut) << 4 | update.state as u32,
            root: update.root,
            limbs: parts.iter().map(mark).sum::<Vec3>() / parts.len() as f32,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.label == other.label
            && self.root.distance(other.root) < NOTICED.into()
            && self.limbs.distance(other.limbs) < NOTICED
    }
}

impl Sender {
    /// A sender that spends this many bytes on limbs.
    pub fn new(limb_bytes: u8) -> Self {
        Self { limb_bytes, ..Self::default() }
    }

    /// Takes a receipt that [`RagdollSet::receive_update`](crate::RagdollSet::receive_update) gave
    /// the client. A receipt for an earlier pose at rest, or one that was never issued, is ignored.
    pub fn acknowledge(&mut self, receipt: u32) {
        let [first, latest] = self.ticks;
        self.acknowledged |=
            self.still.is_some() && receipt.wrapping_sub(first) <= latest.wrapping_sub(first);
    }

    /// Whether the client is known to have this pose.
    pub(crate) fn has_told(&self, still: &Stillness) -> bool {
        self.acknowledged && self.still.is_some_and(|told| told.is_like(still))
    }

    /// Records a written update, with its pose if the body is at rest.
    pub(crate) fn note(&mut self, tick: i64, still: Option<Stillness>) {
        let rolled_back = ((tick as u32).wrapping_sub(self.ticks[0]) as i32) < 0;
        if rolled_back || !self.still.zip(still).is_some_and(|(told, still)| told.is_like(&still)) {
            (self.still, self.ticks[0], self.acknowledged) = (still, tick as u32, false);
        }
        self.ticks[1] = tick as u32;
    }
}

/// A sender as numbers, for a host that cannot hold a Rust value. The first is `limb_bytes`.
pub fn sender_to_words(sender: Sender) -> [u64; 9] {
    let blank = Stillness { label: 0, root: DVec3::ZERO, limbs: Vec3::ZERO };
    let Stillness { label, root, limbs } = sender.still.unwrap_or(blank);
    let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    [
        sender.limb_bytes.into(),
        pair(label, sender.acknowledged.into()),
        pair(sender.ticks[0], sender.ticks[1]),
        sender.carrier.0.to_bits(),
        pair(sender.carrier.1, limbs.x.to_bits()),
        pair(limbs.y.to_bits(), limbs.z.to_bits()),
        root.x.to_bits(),
        root.y.to_bits(),
        root.z.to_bits(),
    ]
}

/// The sender that [`sender_to_words`] gave these for. Zeros give the default.
pub fn sender_from_words(bits: [u64; 9]) -> Sender {
    let (low, high) = (|n: usize| bits[n] as u32, |n: usize| (bits[n] >> 32) as u32);
    let still = Stillness {
        label: low(1),
        root: [6, 7, 8].map(|n| f64::from_bits(bits[n])).into(),
        limbs: [high(4), low(5), high(5)].map(f32::from_bits).into(),
    };
    Sender {
        limb_bytes: bits[0] as u8,
        still: (still.label != 0).then_some(still),
        ticks: [low(2), high(2)],
        acknowledged: high(1) != 0,
        carrier: (ObjectId::from_bits(bits[3]), low(4)),
    }
}
