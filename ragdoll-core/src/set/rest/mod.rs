//! Decides when a body is at rest, and helps one that is slow to get there.

pub(super) mod keel;
pub(super) mod slump;

use crate::handle::ObjectId;
use crate::lanes::prefetch;
use crate::life::Life;
use crate::math;
use crate::save::saved;
use crate::stepping::{Carrier, Figure};
use glam::{DVec3, Vec3};
use slump::Slump;

/// Above this, in m/s, a body is still falling.
const FAST: f32 = 5.0;
/// A body is at rest when no point has moved this far, in metres, for [`STILL_TIME`] in seconds.
const STILL_DISTANCE: f32 = 0.005;
const STILL_TIME: f32 = 0.35;
/// The solver's effort goes up by one each time that a body has been restless for this long.
const PATIENCE: f32 = 1.25;
const MOST_EFFORT: f32 = 3.0;
/// After this long, in seconds, a limb that moves while the root lies still is only twitching, as
/// one can at an edge that rays find and lose.
const TWITCHING: f32 = 3.75;
/// A length error, in metres, that shows a limb to be jammed or under a heavy load.
const STRAINED: f32 = 0.002;
/// A body whose root has stayed within this distance of one spot, in metres, for this long on the
/// ground, in seconds, is at rest whatever its limbs do. That ends a jam which no effort cures, and
/// lets a pile settle whose members are never all still at once.
const LINGER_DISTANCE: f32 = 0.5;
const LINGER_TIME: f32 = 8.0;
/// A jam can shuffle a body along, so one that is still strained after [`TWITCHING`] may go this far.
const JAMMED_DISTANCE: f32 = 2.0;
/// After this much of that time, in seconds, it may be wedged.
const WEDGED_TIME: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Rest {
    /// Where its points were when it last moved, relative to `origin`. Empty while it is fast.
    marks: Vec<Vec3>,
    origin: DVec3,
    /// The object whose frame those are in, or none for the world's.
    frame: ObjectId,
    still_for: f32,
    /// For how long it has been down and slow, and yet not at rest, in seconds.
    restless_for: f32,
    /// Where its root has stayed, in the frame of an object or else the world's, and for how many seconds.
    spot: (ObjectId, DVec3),
    lingered_for: f32,
    slump: Slump,
}

saved!(Rest { marks, origin, frame, still_for, restless_for, spot, lingered_for, slump });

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
        self.forget_stillness();
        self.lingered_for = 0.0;
    }

    fn forget_stillness(&mut self) {
        self.marks.clear();
        (self.still_for, self.restless_for) = (0.0, 0.0);
    }

    pub fn shift_origin(&mut self, by: DVec3) {
        if self.frame == ObjectId::NONE {
            self.origin -= by;
        }
        if self.spot.0 == ObjectId::NONE {
            self.spot.1 -= by;
        }
    }

    /// Looks at a figure that has just moved for `time`. Returns whether it has been still for long enough.
    pub fn watch(&mut self, figure: &mut Figure, touching: u64, gravity: Vec3, time: f32) -> bool {
        let scale = figure.model().scale;
        // Everything happens more slowly to a giant, and in weak gravity.
        let felt = time * (gravity.length() / (9.81 * scale.max(1.0))).clamp(0.01, 1.0).sqrt();
        let grounded = (touching != 0 || figure.leaning) && figure.drift == Vec3::ZERO;
        // One that hangs from another ragdoll is in its pile, but may swing for a long time.
        let hangs = touching == 0 && figure.life.get().is_some_and(Life::has_grips);
        let strained = figure.report().length_error > STRAINED * scale;
        let jammed = strained && self.restless_for > TWITCHING;
        let reach = scale * if jammed { JAMMED_DISTANCE } else { LINGER_DISTANCE };
        self.linger(figure, reach, if grounded && !hangs { felt } else { 0.0 });
        if figure.speed > FAST * scale.max(1.0).sqrt() {
            self.forget_stillness();
            (figure.buckle, figure.topple, figure.grip, figure.effort) =
                (0.0, Vec3::ZERO, 1.0, 1.0);
            return self.lingered_for > LINGER_TIME;
        }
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
        if grounded && self.still_for < STILL_TIME {
            self.restless_for += time;
        }
        if strained && self.still_for > 0.5 * STILL_TIME && figure.effort < MOST_EFFORT {
            (self.restless_for, self.still_for) = ((figure.effort + 1.0) * PATIENCE, 0.0);
        }
        figure.effort = f32::from((self.restless_for / PATIENCE) as u8).clamp(1.0, MOST_EFFORT);
        self.still_for > STILL_TIME || self.lingered_for > LINGER_TIME
    }

    /// Adds `time` to its stay at one spot, unless it is more than `reach` metres from that.
    fn linger(&mut self, figure: &mut Figure, reach: f32, time: f32) {
        let on = |carrier: Carrier| (carrier.object, carrier.motion.to_local(figure.root()));
        let spot = figure.carrier.map_or((ObjectId::NONE, figure.root()), on);
        if self.lingered_for == 0.0 || spot.1.distance(self.spot.1) > reach.into() {
            (self.spot, self.lingered_for) = (spot, 0.0);
        }
        self.lingered_for += time;
        figure.lingering = self.lingered_for > WEDGED_TIME;
    }

    /// Whether a point of its root is the first of `tolerances` from its mark, or any other the
    /// second, on the figure's carrier. If so, it marks them anew.
    fn has_moved(&mut self, figure: &Figure, tolerances: [f32; 2]) -> bool {
        let topology = &figure.model().topology;
        let tolerances = (tolerances, topology.triangles[topology.root]);
        let (frame, origin, turn) = match figure.carrier {
            Some(Carrier { object, motion, .. }) => {
                (object, motion.to_local(figure.origin), Some(motion.rotation.conjugate()))
            }
            None => (ObjectId::NONE, figure.origin, None),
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
        (frame, origin): (ObjectId, DVec3),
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
