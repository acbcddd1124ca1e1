//! Keeps a limp body from staying on its feet or its knees.
//!
//! A figure that goes limp standing square is balanced, and would stand for seconds; one that drops
//! straight down can end kneeling. So while its legs hold it up, they are made to give way. The torques
//! are across its own joints, and never move its centre of mass by themselves.

use crate::math;
use crate::rig::Connection;
use crate::stepping::Figure;
use glam::{Quat, Vec3};

/// The heights of the root, as shares of the standing height, above which it stands and kneels.
const STANDING: f32 = 0.6;
const KNEELING: f32 = 0.19;
/// The length of one push, in seconds, and of all that it gets. After those it may stay as it is, as it
/// must if it is wedged.
const PUSH: f32 = 0.4;
const ALL_PUSHES: f32 = 2.5;

#[derive(Debug, Default)]
pub(super) struct Slump {
    /// For how long it has been pushed over, in seconds.
    spent: f32,
    /// How much longer the push lasts, in seconds, and the axis that it is about.
    left: f32,
    axis: Vec3,
}

impl Slump {
    /// Sets the torques for the step after one of `time`. Returns whether there are any.
    pub fn steer(&mut self, figure: &mut Figure, touching: u64, gravity: Vec3, time: f32) -> bool {
        let (up, strength) = (-gravity.normalize_or_zero(), gravity.length());
        let height = height_on_legs(figure, touching, up);
        let speed = figure.speed / figure.model().scale.sqrt();
        let standing = height > STANDING && speed < 2.0 && self.spent < 3.5 * PUSH;
        let kneeling =
            height > KNEELING && !figure.leaning && speed < 1.0 && self.spent < ALL_PUSHES;
        self.left -= time;
        if self.left <= 0.0 && (standing || kneeling) && share_on_legs(figure, strength) > 0.25 {
            // Toward the side that it leans to already, and from standing a little forward.
            let side = left_side(figure);
            let roll =
                side.cross(up).normalize_or_zero() * if side.dot(up) > 0.02 { -1.0 } else { 1.0 };
            self.axis = roll + side * if standing { 0.5 } else { 0.0 };
            (self.left, self.spent) = (PUSH, self.spent + PUSH);
        }
        let pushing = self.left > 0.0 && height > 0.0;

        // Hind legs alone can prop up a rump, and fold only if they are made to.
        let folding = standing || (pushing && has_many_legs(figure));
        figure.buckle = if folding { 0.5 * strength } else { 0.0 };
        figure.topple = self.axis
            * if pushing { strength * (0.3 + 0.5 * (self.spent - self.left)) } else { 0.0 };
        // Knees and feet slide out from under it.
        figure.grip = if pushing && !standing { 0.2 } else { 1.0 };
        pushing
    }
}

/// The direction of the root's left, in the world.
fn left_side(figure: &Figure) -> Vec3 {
    let root = figure.model().topology.root;
    let rest = figure.rig.desc().parts[root].rotation;
    let turn = math::compose(Quat::from_array(figure.rotations()[root]), rest.conjugate());
    math::rotate(turn, Vec3::X)
}

/// Whether it has more parts in its legs than two legs have.
fn has_many_legs(figure: &Figure) -> bool {
    figure.model().legs.count_ones() > 4
}

/// The share of its weight that its legs bear.
fn share_on_legs(figure: &Figure, gravity: f32) -> f32 {
    let model = figure.model();
    let legs = (0..model.topology.triangles.len()).filter(|part| model.legs >> part & 1 == 1);
    legs.map(|part| figure.load(part)).sum::<f32>() / (model.mass * gravity)
}

/// How high its legs hold its root over level ground, as a share of its standing height.
fn height_on_legs(figure: &Figure, touching: u64, up: Vec3) -> f32 {
    let model = figure.model();
    let root = model.topology.root;
    if touching & model.legs == 0 || touching >> root & 1 == 1 || figure.pinned.is_some() {
        return 0.0;
    }
    // An animal on its side lies on its thighs, and is down already.
    if has_many_legs(figure) && left_side(figure).dot(up).abs() > 0.8 {
        return 0.0;
    }
    let height = |&point: &usize| Vec3::from(figure.positions()[point]).dot(up);
    let middle = |part: usize| model.topology.triangles[part].iter().map(height).sum::<f32>() / 3.0;
    // A thigh reaches the root, so its middle says nothing of how high the ground is.
    let is_thigh = |joint: &Connection| {
        joint.parent == root
            && model.legs >> joint.child & 1 == 1
            && model.topology.joints.iter().any(|other| other.parent == joint.child)
    };
    // An animal whose head or chest is down may still be standing at the other end.
    let is_down = |joint: &Connection| has_many_legs(figure) && model.legs >> joint.child & 1 == 0;
    let supports =
        model.topology.joints.iter().filter(|joint| {
            touching >> joint.child & 1 == 1 && !is_thigh(joint) && !is_down(joint)
        });
    let heights =
        supports.map(|joint| (middle(root) - middle(joint.child)) / model.standing_height);
    let (least, most) = heights
        .fold((f32::MAX, f32::MIN), |(least, most), height| (least.min(height), most.max(height)));
    // On stairs, or draped over something, a raised root is no sign of kneeling.
    if (0.0..0.2).contains(&(most - least)) { most } else { 0.0 }
}
