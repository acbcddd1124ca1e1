//! Decides when a body is at rest, and helps one that is slow to get there.

use super::slump::Slump;
use crate::lanes::prefetch;
use crate::math;
use crate::save::saved;
use crate::stepping::{Carrier, Figure};
use glam::{DVec3, Vec3};

/// Above this, in m/s, a body is still falling.
const FAST: f32 = 5.0;
/// A body is at rest when no point has moved this far, in metres, for [`STILL_TIME`] in seconds.
const STILL_DISTANCE: f32 = 0.005;
const STILL_TIME: f32 = 0.35;
/// The solver's effort goes up by one each time that a body has been restless for this long.
const PATIENCE: f32 = 1.25;
const MOST_EFFORT: f32 = 3.0;
/// After this long, in seconds, a limb that moves while the root lies still is only twitching, as one can at
/// an edge that rays find and lose.
const TWITCHING: f32 = 3.75;
/// A length error, in metres, that shows a limb to be jammed or under a heavy load.
const STRAINED: f32 = 0.002;

#[derive(Debug, Default)]
pub(super) struct Rest {
    /// Where its points were when it last moved, relative to `origin`. Empty while it is fast.
    marks: Vec<Vec3>,
    origin: DVec3,
    /// The object whose frame those are in, or zero for the world's.
    frame: u64,
    still_for: f32,
    /// For how long it has been down and slow, and yet not at rest, in seconds.
    restless_for: f32,
    slump: Slump,
}

saved!(Rest { marks, origin, frame, still_for, restless_for, slump });

impl Rest {
    /// Starts watching a new fall.
    pub fn reset(&mut self, figure: &Figure) {
        self.disturb();
        self.reserve(figure);
        self.slump = Slump::default();
    }

    pub fn reserve(&mut self, figure: &Figure) {
        self.marks.reserve(figure.positions().len().saturating_sub(self.marks.len()));
    }

    pub fn prefetch(&self) {
        prefetch(&self.marks);
    }

    pub fn disturb(&mut self) {
        self.marks.clear();
        (self.still_for, self.restless_for) = (0.0, 0.0);
    }

    pub fn shift_origin(&mut self, by: DVec3) {
        if self.frame == 0 {
            self.origin -= by;
        }
    }

    /// Looks at a figure that has just moved for `time`. Returns whether it has been still for long enough.
    pub fn watch(&mut self, figure: &mut Figure, touching: u64, gravity: Vec3, time: f32) -> bool {
        let scale = figure.model().scale;
        if figure.speed > FAST * scale.max(1.0).sqrt() {
            self.disturb();
            (figure.buckle, figure.topple, figure.grip, figure.effort) =
                (0.0, Vec3::ZERO, 1.0, 1.0);
            return false;
        }
        // Everything happens more slowly to a giant, and in weak gravity.
        let felt = time * (gravity.length() / (9.81 * scale.max(1.0))).clamp(0.01, 1.0).sqrt();
        let upheld = figure.life.get().is_some_and(|life| life.keeps_its_feet(figure.model()));
        if upheld {
            (figure.buckle, figure.topple, figure.grip) = (0.0, Vec3::ZERO, 1.0);
        }
        let slumping = !upheld && self.slump.steer(figure, touching, gravity, (time, felt));

        let time = felt;
        let tolerance = STILL_DISTANCE * scale * (0.5 * self.restless_for).clamp(1.0, 4.0);
        let laxity = (8.0 * (self.restless_for - TWITCHING)).clamp(1.0, 16.0);
        let tolerance = if slumping { 0.0 } else { tolerance };
        if self.has_moved(figure, [tolerance, tolerance * laxity]) {
            self.still_for = 0.0;
        }
        self.still_for += time;
        if (touching != 0 || figure.leaning)
            && figure.drift == Vec3::ZERO
            && self.still_for < STILL_TIME
        {
            self.restless_for += time;
        }
        let strained = figure.report().length_error > STRAINED * scale;
        if strained && self.still_for > 0.5 * STILL_TIME && figure.effort < MOST_EFFORT {
            (self.restless_for, self.still_for) = ((figure.effort + 1.0) * PATIENCE, 0.0);
        }
        figure.effort = f32::from((self.restless_for / PATIENCE) as u8).clamp(1.0, MOST_EFFORT);
        self.still_for > STILL_TIME
    }

    /// Whether a point of its root is the first of `tolerances` from its mark, or any other the second, on the
    /// figure's carrier. If so, it marks them anew.
    fn has_moved(&mut self, figure: &Figure, tolerances: [f32; 2]) -> bool {
        let topology = &figure.model().topology;
        let tolerances = (tolerances, topology.triangles[topology.root]);
        let (frame, origin, turn) = match figure.carrier {
            Some(Carrier { object, motion, .. }) => {
                (object, motion.to_local(figure.origin), Some(motion.rotation.conjugate()))
            }
            None => (0, figure.origin, None),
        };
        let points = figure.positions().iter().map(|&point| Vec3::from(point));
        match turn {
            Some(turn) => self.remark(
                points.map(|point| math::rotate(turn, point)),
                (frame, origin),
                tolerances,
            ),
            None => self.remark(points, (frame, origin), tolerances),
        }
    }

    fn remark(
        &mut self,
        points: impl Iterator<Item = Vec3> + Clone,
        (frame, origin): (u64, DVec3),
        ([strict, lax], root): ([f32; 2], [usize; 3]),
    ) -> bool {
        let shift = (origin - self.origin).as_vec3();
        let near = |(index, (point, &mark)): (usize, (Vec3, &Vec3))| {
            let square = (point + shift - mark).length_squared();
            square < strict * strict || (square < lax * lax && !root.contains(&index))
        };
        let moved = self.marks.is_empty()
            || frame != self.frame
            || !points.clone().zip(&self.marks).enumerate().all(near);
        if moved {
            self.marks.clear();
            self.marks.extend(points);
            (self.origin, self.frame) = (origin, frame);
        }
        moved
    }
}
