//! Keeps a limp body from staying on its feet or its knees.
//!
//! A figure that goes limp standing square is balanced, and would stand for seconds; one that drops
//! straight down can end kneeling. So while its legs hold it up, they are made to give way. The torques
//! are across its own joints, and never move its centre of mass by themselves. Where that is not
//! enough, the body is made to [keel](super::keel) over.

use super::keel::Keel;
use crate::figure::Figure;
use crate::math;
use crate::rig::Connection;
use crate::save::plain;
use glam::{Quat, Vec3};

/// The heights of the root, as shares of the standing height, above which it stands and kneels.
const STANDING: f32 = 0.6;
const KNEELING: f32 = 0.19;
/// The length of one push, in seconds, and of all that it gets. After those it may stay as it is, as it
/// must if it is wedged.
const PUSH: f32 = 0.4;
const ALL_PUSHES: f32 = 2.5;
/// The sines of the roll at which an animal lies on its side, and at which one that is being rolled
/// is let go.
const LYING: f32 = 0.75;
const ROLLED: f32 = 0.9;
/// The sine of the rise of a trunk that is upright.
const UPRIGHT: f32 = 0.65;

#[derive(Debug, Default)]
pub(crate) struct Slump {
    /// For how long it has been pushed over, in seconds.
    spent: f32,
    /// How much longer the push lasts, in seconds, and the axis that it is about.
    left: f32,
    axis: Vec3,
    keel: Keel,
    /// Whether a roll has begun, and is not yet far enough to be let go.
    keeling: bool,
}

plain!(Slump { spent, left, axis, keel, keeling });

impl Slump {
    /// Steers the step after one of `time`. Returns whether it does anything.
    pub fn steer(&mut self, figure: &mut Figure, gravity: Vec3, time: f32) -> bool {
        let upheld = figure.actuation.get().is_some_and(|it| it.keeps_its_feet(figure.model()));
        if upheld || figure.is_fast() {
            let controls = &mut figure.controls;
            (controls.buckle, controls.topple, controls.traction) = (0.0, Vec3::ZERO, 1.0);
            return false;
        }
        let (touching, felt) = (figure.touching(), figure.felt(time, gravity));
        let up = -gravity.normalize_or_zero();
        let speed = figure.progress.speed / figure.model().scale.sqrt();
        if up == Vec3::ZERO || touching == 0 {
            return self.give_way(figure, touching, gravity, (speed, felt));
        }
        if figure.model().anatomy.is_upright_quadruped {
            let side = axis(figure, figure.model().topology.root, Vec3::X);
            self.keeling = side.dot(up).abs() < if self.keeling { ROLLED } else { LYING };
            let rolling = self.keeling
                && speed < 3.0
                && self.keel.roll(figure, (side, touching), gravity, (time, felt));
            if rolling || !self.keeling {
                let folding = rolling && height_on_legs(figure, touching, up) > STANDING;
                figure.controls.buckle = if folding { 0.25 * gravity.length() } else { 0.0 };
                (figure.controls.topple, figure.controls.traction) = (Vec3::ZERO, 1.0);
                return rolling;
            }
            return self.give_way(figure, touching, gravity, (speed, felt));
        }
        let pushing = self.give_way(figure, touching, gravity, (speed, felt));
        // Hips alone cannot overturn one whose knees are wide apart.
        let kneels = pushing
            && figure.controls.buckle == 0.0
            && !figure.rig.desc().flat
            && left_side(figure).dot(up).abs() < LYING;
        let is_slow = speed < if self.keeling { 2.0 } else { 1.0 };
        self.keeling =
            is_slow && !figure.support.piled && (kneels || sits_up(figure, touching, up));
        if !self.keeling {
            return pushing;
        }
        let side = axis(figure, figure.model().anatomy.chest, Vec3::X);
        self.keel.roll(figure, (side, touching), gravity, (time, felt)) || pushing
    }

    /// Sets the torques in its legs. Returns whether there are any.
    fn give_way(
        &mut self,
        figure: &mut Figure,
        touching: u64,
        gravity: Vec3,
        (speed, time): (f32, f32),
    ) -> bool {
        let (up, strength) = (-gravity.normalize_or_zero(), gravity.length());
        let height = height_on_legs(figure, touching, up);
        let standing = height > STANDING && speed < 2.0 && self.spent < 3.5 * PUSH;
        let kneeling =
            height > KNEELING && !figure.support.piled && speed < 1.0 && self.spent < ALL_PUSHES;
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
        let folding = standing || (pushing && figure.model().anatomy.has_many_legs());
        figure.controls.buckle = if folding { 0.5 * strength } else { 0.0 };
        figure.controls.topple = self.axis
            * if pushing { strength * (0.3 + 0.5 * (self.spent - self.left)) } else { 0.0 };
        // Knees and feet slide out from under it.
        figure.controls.traction = if pushing && !standing { 0.2 } else { 1.0 };
        pushing
    }
}

/// Where `part` has taken a direction of the rest pose.
fn axis(figure: &Figure, part: usize, direction: Vec3) -> Vec3 {
    let rest = figure.rig.desc().parts[part].rotation;
    let turn = math::compose(Quat::from_array(figure.rotations()[part]), rest.conjugate());
    math::rotate(turn, direction)
}

/// The direction of the root's left, in the world.
fn left_side(figure: &Figure) -> Vec3 {
    axis(figure, figure.model().topology.root, Vec3::X)
}

/// Whether it is a biped that is down, with its trunk still upright.
fn sits_up(figure: &Figure, touching: u64, up: Vec3) -> bool {
    let (model, desc, torso) = (figure.model(), figure.rig.desc(), figure.model().anatomy.chest);
    if axis(figure, torso, Vec3::Y).dot(up) < UPRIGHT {
        return false;
    }
    if desc.flat {
        // An animal drawn from the side has a level trunk, and nowhere to roll to.
        let is_tall = math::rotate(desc.parts[torso].rotation, Vec3::Y).y.abs() > UPRIGHT;
        return is_tall
            && model.anatomy.leg_parts != 0
            && height_on_legs(figure, touching, up) < STANDING;
    }
    let root = model.topology.root;
    let seat = model.topology.joints.iter().filter(|joint| joint.parent == root);
    let seat = seat.fold(0, |bits, joint| bits | 1 << joint.child) & model.anatomy.leg_parts;
    // A huge head on the ground can prop a trunk up, and that is as far down as it goes.
    let above = model.topology.joints.iter().filter(|joint| joint.parent == torso);
    let head =
        above.map(|joint| joint.child).find(|&part| part == figure.rig.0.model.anatomy.torso);
    seat.count_ones() == 2
        && head.is_none_or(|head| touching >> head & 1 == 0)
        && !figure.model().anatomy.has_many_legs()
        && touching & (seat | 1 << root) != 0
}

/// The share of its weight that its legs bear.
fn share_on_legs(figure: &Figure, gravity: f32) -> f32 {
    let model = figure.model();
    let legs =
        (0..model.topology.triangles.len()).filter(|part| model.anatomy.leg_parts >> part & 1 == 1);
    legs.map(|part| figure.load(part)).sum::<f32>() / (model.mass * gravity)
}

/// How high its legs hold its root over level ground, as a share of its standing height.
fn height_on_legs(figure: &Figure, touching: u64, up: Vec3) -> f32 {
    let model = figure.model();
    let root = model.topology.root;
    if touching & model.anatomy.leg_parts == 0
        || touching >> root & 1 == 1
        || figure.controls.pinned.is_some()
    {
        return 0.0;
    }
    // An animal on its side lies on its thighs, and is down already.
    if figure.model().anatomy.has_many_legs() && left_side(figure).dot(up).abs() > 0.8 {
        return 0.0;
    }
    let height = |&point: &usize| Vec3::from(figure.positions()[point]).dot(up);
    let middle = |part: usize| model.topology.triangles[part].iter().map(height).sum::<f32>() / 3.0;
    // A thigh reaches the root, so its middle says nothing of how high the ground is.
    let is_thigh = |joint: &Connection| {
        joint.parent == root
            && model.anatomy.leg_parts >> joint.child & 1 == 1
            && model.topology.joints.iter().any(|other| other.parent == joint.child)
    };
    // An animal whose head or chest is down may still be standing at the other end.
    let is_down = |joint: &Connection| {
        figure.model().anatomy.has_many_legs() && model.anatomy.leg_parts >> joint.child & 1 == 0
    };
    let supports =
        model.topology.joints.iter().filter(|joint| {
            touching >> joint.child & 1 == 1 && !is_thigh(joint) && !is_down(joint)
        });
    let heights =
        supports.map(|joint| (middle(root) - middle(joint.child)) / model.anatomy.standing_height);
    let (least, most) = heights
        .fold((f32::MAX, f32::MIN), |(least, most), height| (least.min(height), most.max(height)));
    // On stairs, or draped over something, a raised root is no sign of kneeling.
    if (0.0..0.2).contains(&(most - least)) { most } else { 0.0 }
}
