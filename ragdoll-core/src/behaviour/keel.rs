//! Rolls a limp body on to its side, where its own joints cannot.
//!
//! An animal's legs fold straight under it, and leave it on its belly like one that rests. A person
//! can end kneeling or sitting up. Each is turned about the edge of what it stands on, as by a last
//! push of the legs, no faster than it would topple by itself.

use crate::figure::Figure;
use crate::save::plain;
use crate::solver::Body;
use glam::Vec3;

/// The rate of the roll and its greatest acceleration, and the time that it takes to reach that, for a
/// figure of unit height in unit gravity.
const RATE: f32 = 0.35;
const ACCELERATION: f32 = 1.0;
const ONSET: f32 = 1.5;
/// How long it is rolled toward one side before the other is tried, in seconds.
const TRY: f32 = 1.25;
/// The cosine of the steepest ground that counts as level.
const LEVEL: f32 = 0.85;

#[derive(Debug, Default)]
pub(crate) struct Keel {
    /// For how long it has been rolled, in seconds. After two tries it may stay as it is.
    spent: f32,
    /// 1 if its left side is to go up, and -1 if down. 0 until that is chosen.
    way: f32,
}

plain!(Keel { spent, way in -1.0..=1.0 });

impl Keel {
    /// Speeds up the roll of a figure whose left is `side`, for a step of `time` that counts as
    /// `felt`. Returns whether it is rolling.
    pub fn roll(
        &mut self,
        figure: &mut Figure,
        (side, touching): (Vec3, u64),
        gravity: Vec3,
        (time, felt): (f32, f32),
    ) -> bool {
        if self.spent > 2.0 * TRY || touching == 0 || figure.controls.pinned.is_some() {
            return false;
        }
        let (up, height) = (-gravity.normalize_or_zero(), figure.model().anatomy.standing_height);
        let axis = side.cross(up).normalize_or_zero();
        let lean = side.dot(up);
        // Toward the side that it is going to already, as the ground may have turned it.
        let root = Body::of(figure.model(), &figure.state, figure.model().topology.root);
        let carried = figure.support.carrier.map_or(Vec3::ZERO, |carrier| carrier.motion.spin);
        let spin = (Vec3::from(root.last.turn) - carried).dot(axis);
        let pace = (gravity.length() / height).sqrt();
        let tendency = lean + spin / pace;
        if self.way == 0.0 || (self.way * tendency < -0.5 && self.way * lean < -0.2) {
            self.way = if tendency > 0.02 { 1.0 } else { -1.0 };
        }
        let axis = axis * self.way;
        let Some(edge) = edge(figure, touching, up, axis.cross(up)) else { return false };

        let wanted = RATE * pace - spin * self.way;
        // The legs have begun to give way before it is felt.
        let onset = (self.spent * pace / ONSET).min(1.0);
        let change = axis * wanted.min(onset * ACCELERATION * pace * pace * time).max(0.0);
        let pivot = figure.origin + edge.as_dvec3();
        figure.set_velocities(|at, velocity| velocity + change.cross((at - pivot).as_vec3()));
        if (self.spent..self.spent + felt).contains(&TRY) {
            self.way = -self.way;
        }
        self.spent += felt;
        true
    }
}

/// The point of support that is furthest along `toward`, from the figure's origin. `None` unless it
/// is on level ground, since one that leans on a wall or hangs over a rail looks right as it is.
fn edge(figure: &Figure, touching: u64, up: Vec3, toward: Vec3) -> Option<Vec3> {
    let model = figure.model();
    let (mut edge, mut lowest, mut highest) = (None::<Vec3>, f32::MAX, f32::MIN);
    for part in (0..figure.rig.part_count()).filter(|part| touching >> part & 1 == 1) {
        let (arm, normal) = figure.press(part);
        if normal.dot(up) < LEVEL {
            return None;
        }
        let at = Vec3::from(Body::of(model, &figure.state, part).centre) + arm;
        (lowest, highest) = (lowest.min(at.dot(up)), highest.max(at.dot(up)));
        edge = edge.filter(|edge| edge.dot(toward) >= at.dot(toward)).or(Some(at));
    }
    edge.filter(|_| highest - lowest < 0.6 * model.anatomy.standing_height)
}
