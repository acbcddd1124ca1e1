//! Tips over a limp body that stands balanced on its legs.
//!
//! Straight legs need no muscle, so the body would stand for seconds, and then sink to its knees. A
//! small torque therefore unlocks the knees, or the hips of a biped that has none, while damping
//! briefly props up the legs on one side. The body then falls to the other side. Both torques are
//! internal, and act once in a fall.

use crate::figure::Figure;
use crate::math;
use crate::save::plain;
use glam::{Quat, Vec3};

/// The cosine of the greatest tilt at which a body counts as upright.
const UPRIGHT: f32 = 0.7;
/// How long the legs are unlocked, and those on one side propped up, as multiples of the time that
/// a free fall through the standing height takes.
const UNLOCKING: f32 = 0.8;
const RESISTING: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Collapse {
    /// Seconds since the collapse began, if it has.
    since: Option<f32>,
    /// Whether the left side gives way first.
    to_left: bool,
}

plain!(Collapse { since, to_left });

impl Collapse {
    /// Sets a figure's controls for a step of `time`. Returns whether the figure is still being
    /// tipped over.
    pub fn steer(&mut self, figure: &mut Figure, gravity: Vec3, time: f32) -> bool {
        (figure.controls.unlock, figure.controls.resist) = Default::default();
        let (model, anatomy) = (figure.model(), &figure.model().anatomy);
        if figure.actuation.get().is_some_and(|actuation| actuation.keeps_its_feet(model)) {
            self.since = None;
            return false;
        }
        let fall_time = (2.0 * anatomy.standing_height / gravity.length().max(0.01)).sqrt();
        if self.since.is_some_and(|since| since > fall_time * RESISTING) {
            return false;
        }
        let is_on_legs = figure.touching() & anatomy.leg_parts != 0;
        if self.since.is_none() && !is_on_legs {
            return false;
        }
        let (root, up) = (model.topology.root, -gravity.normalize_or_zero());
        let rest = figure.rig.desc().parts[root].rotation;
        let turn = math::compose(Quat::from_array(figure.rotations()[root]), rest.conjugate());
        let is_upright = math::rotate(turn, Vec3::Y).dot(up) > UPRIGHT;
        let is_standing = is_upright && is_on_legs;
        if self.since.is_none() {
            if !is_standing || figure.controls.pinned.is_some() {
                return false;
            }
            // Fall to the side toward which the figure already leans or moves.
            let (left, velocity) =
                (math::rotate(turn, Vec3::X), figure.velocity() - figure.carrier_velocity());
            self.to_left = left.dot(velocity) * fall_time - left.dot(up) * anatomy.standing_height
                > -0.01 * anatomy.standing_height;
        }
        let since = *self.since.insert(self.since.map_or(0.0, |since| since + time));
        let sides =
            |weak: f32, strong: f32| if self.to_left { [weak, strong] } else { [strong, weak] };
        // In the air the torque would only fling the leg.
        let unlock = f32::from(is_standing && since < fall_time * UNLOCKING);
        let resist = f32::from(is_upright && since < fall_time * RESISTING);
        figure.controls.unlock = sides(unlock, if anatomy.is_beast { 0.0 } else { unlock });
        figure.controls.resist = sides(0.0, resist);
        is_upright
    }
}
