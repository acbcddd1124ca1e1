//! Queries a host's scenery, and validates its answers.

use super::{Cast, Hit, Mass, Motion, Mount, Scenery};
use crate::handle::ObjectId;
use crate::limits::{MAX_COORDINATE, MAX_SPEED, MAX_SPIN};
use crate::math;
use glam::DVec3;
use std::cell::Cell;

/// A [`Scenery`] whose invalid answers are dropped and counted.
pub(crate) struct Checked<'a> {
    pub scenery: &'a dyn Scenery,
    bad_answers: Cell<u32>,
}

impl<'a> Checked<'a> {
    pub fn new(scenery: &'a dyn Scenery) -> Self {
        Self { scenery, bad_answers: Cell::new(0) }
    }

    /// Counts a bad answer if there is no `answer`.
    pub fn expect<T>(&self, answer: Option<T>) -> Option<T> {
        self.bad_answers.set(self.bad_answers.get().saturating_add(answer.is_none().into()));
        answer
    }

    /// The number of bad answers since the last call.
    pub fn take_bad_answers(&self) -> u32 {
        self.bad_answers.take()
    }

    /// Runs `ask`, which repeats earlier queries, without counting its bad answers again.
    pub fn again<T>(&self, ask: impl FnOnce() -> T) -> T {
        let (before, answer) = (self.bad_answers.get(), ask());
        self.bad_answers.set(before);
        answer
    }

    pub fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.expect(sound(cast, self.scenery.cast(cast)?))
    }

    pub fn ground(&self, probe: &Cast) -> Option<Hit> {
        self.expect(sound(probe, self.scenery.ground(probe)?))
    }

    pub fn has_props(&self) -> bool {
        self.scenery.props().is_some()
    }

    pub fn mass(&self, object: ObjectId) -> Option<Mass> {
        let mass = (object != ObjectId::NONE).then(|| self.scenery.props()?.mass(object))??;
        self.expect(mass.fault().is_none().then_some(mass))
    }

    /// An object's mass in an impact, in kilograms: infinite if immovable, and zero for a walker.
    pub fn heft(&self, object: ObjectId) -> f32 {
        self.mass(object)
            .map_or(f32::INFINITY, |it| if it.mount == Mount::Walker { 0.0 } else { it.mass })
    }

    pub fn is_moving(&self, object: ObjectId) -> bool {
        self.motion(object).is_some_and(|motion| motion.is_moving())
    }

    pub fn motion(&self, object: ObjectId) -> Option<Motion> {
        let motion = (object != ObjectId::NONE).then(|| self.scenery.motion(object))??;
        let sound = motion.position.abs().cmple(DVec3::splat(2.0 * MAX_COORDINATE)).all()
            && math::is_rotation(motion.rotation)
            && motion.velocity.length() <= MAX_SPEED
            && motion.spin.length() <= MAX_SPIN;
        self.expect(sound.then(|| Motion { rotation: math::normalize(motion.rotation), ..motion }))
    }
}

/// `hit` with a unit normal that faces the cast, or `None` if the hit is invalid.
fn sound(cast: &Cast, hit: Hit) -> Option<Hit> {
    let normal = hit.normal.try_normalize()?;
    let normal = if normal.dot(cast.direction) > 0.0 { -normal } else { normal };
    let near = (-1e-3..=cast.distance * 1.001 + 1e-3).contains(&hit.distance);
    near.then_some(Hit { distance: hit.distance.max(0.0), normal, ..hit })
}
