//! The server's end of a network: writes what a client needs to draw a ragdoll.

use crate::error::{Result, ensure};
use crate::handle::ObjectId;
use crate::handle::RagdollId;
use crate::limits::MAX_NETWORK_TIME;
use crate::math;
use crate::net::{self, Sender, Stillness, TICKS, Update};
use crate::scenery::{Checked, Motion, Scenery};
use crate::set::RagdollSet;
use crate::state::State;

/// The tick nearest to `time`.
pub(crate) fn tick(time: f64) -> Result<i64> {
    ensure!(
        time.abs() <= MAX_NETWORK_TIME,
        "`time` is {time}; it must be within {MAX_NETWORK_TIME:e} s of zero"
    );
    Ok(libm::round(time * TICKS) as i64)
}

impl RagdollSet {
    /// Writes an update of a ragdoll for one client, and returns its length in bytes. Call it after
    /// a step, as often as you want to send, with the `scenery` of that step and the server's
    /// `time` in seconds.
    ///
    /// The length is zero if there is nothing to send: the ragdoll is unseeded or a replica, the
    /// client has [acknowledged](Sender::acknowledge) its pose at rest, or
    /// [`Settings::server_side`](crate::Settings::server_side) is off. A `buffer` of
    /// [`MAX_UPDATE_BYTES`](crate::limits::MAX_UPDATE_BYTES) holds any update.
    ///
    /// Only the first update of a ragdoll allocates.
    pub fn write_update(
        &self,
        body: RagdollId,
        sender: &mut Sender,
        time: f64,
        scenery: &dyn Scenery,
        buffer: &mut [u8],
    ) -> Result<usize> {
        let (index, tick) = (self.store.index(body)?, tick(time)?);
        let (slot, figure, mut told) =
            (&self.store.slots[index], &self.store.figures[index], *sender);
        if !self.store.settings.server_side || slot.state == State::Unseeded {
            *sender = Sender::new(sender.limb_bytes);
            return Ok(0);
        }
        let converted = self.convention.convert(scenery);
        let scenery = Checked::new(converted.as_ref().map_or(scenery, |it| it));
        let carrier = self.carrier_now(index, &scenery);
        let object = carrier.map_or(ObjectId::NONE, |(object, _)| object);
        if object != told.carrier.0 {
            told.carrier =
                (object, if object == ObjectId::NONE { 0 } else { net::key_of(object, &scenery) });
        }
        let named = carrier.filter(|_| told.carrier.1 != 0).map(|(_, motion)| motion);
        let frame = named.unwrap_or(Motion { position: -self.network.shift, ..Motion::default() });
        // A client cannot identify a carrier that has no key, so its rider is sent as active while
        // the carrier moves.
        let adrift = named.is_none() && carrier.is_some_and(|(_, motion)| motion.is_moving());
        let state = if adrift { State::Active } else { slot.state };

        let (root, early) = (self.store.drawn_root(index), tick as f64 / TICKS - time);
        let velocity = match (slot.state, carrier) {
            (State::Active, _) => figure.velocity() - frame.velocity_at(root),
            (_, Some((_, motion))) if adrift => motion.velocity_at(root),
            _ => glam::Vec3::ZERO,
        };
        let update = Update {
            tick,
            state,
            cut: slot.replication.cuts % 4,
            carrier: named.map_or(0, |_| told.carrier.1),
            root: frame.to_local(root + velocity.as_dvec3() * early),
            portion: figure.rig.portion(),
        };
        let length = self.store.with_unscaled(index, root, |parts| {
            let back = math::normalize(frame.rotation).conjugate();
            parts.iter_mut().for_each(|part| *part = part.turned(back));
            let still = (state != State::Active).then(|| Stillness::of(&update, parts));
            if still.is_some_and(|still| told.has_told(&still)) {
                return Ok(0);
            }
            told.note(tick, still);
            let limbs = figure.rig.limbs();
            let bytes = if told.limb_bytes == 0 { limbs.usual_bytes() } else { told.limb_bytes };
            update.encode([figure.rig.whole().limbs(), limbs], parts, bytes, buffer)
        })?;
        *sender = told;
        Ok(length)
    }

    /// The object that carries a ragdoll, and its motion at the host's time.
    fn carrier_now(&self, index: usize, scenery: &Checked<'_>) -> Option<(ObjectId, Motion)> {
        let slot = &self.store.slots[index];
        if let Some(seat) = &slot.seat {
            let frame = &self.store.sleepers.frames[seat.frame];
            return Some((frame.object, frame.now));
        }
        let object = self.store.figures[index]
            .support
            .carrier
            .filter(|_| slot.state == State::Active)?
            .object;
        Some((object, scenery.motion(object)?))
    }
}
