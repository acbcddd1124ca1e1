//! Throws the ragdolls near a point away from it, as far as scenery leaves them exposed.

use super::RagdollSet;
use crate::error::{Result, ensure};
use crate::handle::RagdollId;
use crate::limits::{MAX_SPEED, check_place};
use crate::save::plain;
use crate::scenery::{Bounds, Cast, Checked, Scenery};
use glam::{DVec3, Vec3};

/// A blast this near to a wall, in metres, is on its face.
const ON_FACE: f32 = 5e-4;

/// A blast, and one ragdoll within its reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blast {
    pub centre: DVec3,
    /// In metres, and in m/s.
    radius: f32,
    speed: f32,
    body: RagdollId,
    /// The ragdoll's count of seeds and teleports at the blast. If the count changes, the blast is
    /// ignored.
    cuts: u8,
}
plain!(Blast { centre, radius in f32::MIN_POSITIVE..=f32::MAX, speed in -MAX_SPEED..=MAX_SPEED, body, cuts });

impl RagdollSet {
    /// Throws every ragdoll near `centre` away from it, as the next step begins. A part at the
    /// centre gains `speed`, in m/s, and the gain falls linearly to zero at `radius`. `centre` and
    /// `radius` are in metres.
    ///
    /// A part that the step's scenery hides from the centre is sheltered. A ragdoll wakes unless
    /// all its parts are sheltered.
    pub fn blast(&mut self, centre: DVec3, radius: f32, speed: f32) -> Result<()> {
        self.each_in_blast(centre, radius, speed, |set, blast| set.blasts.push(blast))
    }

    /// [`RagdollSet::blast`], at once and with no shelter.
    pub fn blast_through_scenery(&mut self, centre: DVec3, radius: f32, speed: f32) -> Result<()> {
        self.each_in_blast(centre, radius, speed, |set, blast| {
            set.throw(&blast, &Checked::new(&()))
        })
    }

    fn each_in_blast(
        &mut self,
        centre: DVec3,
        radius: f32,
        speed: f32,
        with: fn(&mut Self, Blast),
    ) -> Result<()> {
        let inward = &self.convention.inward;
        let (centre, radius, speed) =
            (inward.point(centre), inward.length(radius), inward.length(speed));
        check_place(format_args!("`centre`"), centre)?;
        ensure!(
            radius.is_normal() && radius > 0.0,
            "`radius` is {radius}; it must be finite and above zero"
        );
        ensure!(speed.abs() <= MAX_SPEED, "`speed` is {speed}; it must be within {MAX_SPEED} m/s");
        let near =
            |bounds: Bounds| centre.clamp(bounds.min, bounds.max).distance(centre) < radius.into();
        for index in 0..self.store.slots.len() {
            if self.is_within(index, near) {
                let (body, cuts) =
                    (self.store.figures[index].handle, self.store.slots[index].replication.cuts);
                with(self, Blast { centre, radius, speed, body, cuts });
            }
        }
        Ok(())
    }

    /// Applies the queued blasts, now that the `scenery` is known.
    pub(super) fn set_off_blasts(&mut self, scenery: &dyn Scenery) {
        let scenery = &Checked::new(scenery);
        for place in 0..self.blasts.len() {
            let blast = self.blasts[place];
            self.throw(&blast, scenery);
            self.store.log.add_bad_answers(blast.body, blast.centre, scenery.take_bad_answers());
        }
        self.blasts.clear();
    }

    fn throw(&mut self, blast: &Blast, scenery: &Checked<'_>) {
        let is_same_fall = |&index: &usize| self.store.slots[index].replication.cuts == blast.cuts;
        let Some(index) = self.store.falling(blast.body).ok().filter(is_same_fall) else { return };
        let (figure, up) =
            (&self.store.figures[index], -self.store.settings.gravity.normalize_or_zero());
        let mut impulses = [Vec3::ZERO; crate::limits::MAX_PARTS];
        self.store.with_drawn(index, blast.centre, |parts| {
            for (part, (frame, impulse)) in parts.iter().zip(&mut impulses).enumerate() {
                let (away, own) =
                    (frame.to_outer(figure.model().centre(part)), &figure.rig.desc().parts[part]);
                let speed = blast.speed * (1.0 - away.length() / blast.radius).max(0.0);
                if speed != 0.0
                    && !is_hidden(blast.centre, away, up, figure.options.stopped_by, scenery)
                {
                    *impulse = away.normalize_or_zero() * (speed * own.mass);
                }
            }
        });
        if impulses.iter().all(|&impulse| impulse == Vec3::ZERO) {
            return;
        }
        self.store.wake_up(index);
        let figure = &mut self.store.figures[index];
        for (part, &impulse) in impulses.iter().enumerate() {
            figure.strike(part, impulse, Vec3::ZERO, &mut self.blow);
        }
        let (root, change) =
            (figure.model().topology.root, impulses.iter().sum::<Vec3>() / figure.model().mass);
        self.flinch(index, root, Vec3::ZERO, change);
    }
}

/// Whether scenery in these `groups` lies between `centre` and the point that is `away` from it.
///
/// Rounding can put a blast on either side of the face that it is on. So such a wall shelters
/// nothing, unless the ray meets a second face, and such a floor counts as under the blast.
fn is_hidden(centre: DVec3, away: Vec3, up: Vec3, groups: u32, scenery: &Checked<'_>) -> bool {
    let Some(way) = away.try_normalize() else { return false };
    let mut passed = 0.0;
    // One ray for each of the three faces that meet at a corner, and one more.
    for _ in 0..4 {
        let ray =
            Cast::ray(centre + (way * passed).as_dvec3(), way, (away.length() - passed).max(0.0));
        let Some(hit) = scenery.cast(&Cast { groups, ..ray }) else { return false };
        passed += hit.distance;
        if passed * -hit.normal.dot(way) > ON_FACE || hit.normal.dot(up) > 0.7 {
            return true;
        }
        passed += ON_FACE;
    }
    true
}
