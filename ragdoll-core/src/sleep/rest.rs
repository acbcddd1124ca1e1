//! Decides when a body is at rest, and helps one that is slow to get there.

use crate::actuation::Actuation;
use crate::figure::{Carrier, Figure};
use crate::handle::ObjectId;
use crate::lanes::prefetch;
use crate::math;
use crate::save::saved;
use glam::{DVec3, Vec3};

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
}

saved!(Rest { marks, origin, frame, still_for, restless_for, spot, lingered_for });

impl Rest {
    /// Starts watching a new fall.
    pub fn reset(&mut self, figure: &Figure) {
        self.disturb();
        self.reserve(figure);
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
    pub fn test(&mut self, figure: &Figure, slumping: bool, gravity: Vec3, time: f32) -> bool {
        let scale = figure.model().scale;
        let (touching, felt) = (figure.touching(), figure.felt(time, gravity));
        let grounded =
            (touching != 0 || figure.support.piled) && figure.controls.drift == Vec3::ZERO;
        // One that hangs from another ragdoll is in its pile, but may swing for a long time.
        let hangs = touching == 0 && figure.actuation.get().is_some_and(Actuation::has_grips);
        let strained = figure.report().length_error > STRAINED * scale;
        let jammed = strained && self.restless_for > TWITCHING;
        let reach = scale * if jammed { JAMMED_DISTANCE } else { LINGER_DISTANCE };
        self.linger(figure, reach, if grounded && !hangs { felt } else { 0.0 });
        if figure.is_fast() {
            self.forget_stillness();

            return self.lingered_for > LINGER_TIME;
        }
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
        if strained && self.still_for > 0.5 * STILL_TIME && figure.controls.effort < MOST_EFFORT {
            (self.restless_for, self.still_for) = ((figure.controls.effort + 1.0) * PATIENCE, 0.0);
        }
        self.still_for > STILL_TIME || self.lingered_for > LINGER_TIME
    }

    /// How hard the solver should work on it.
    pub fn effort(&self) -> f32 {
        f32::from((self.restless_for / PATIENCE) as u8).clamp(1.0, MOST_EFFORT)
    }

    /// Whether it has been at one spot for so long that it may be wedged.
    pub fn is_lingering(&self) -> bool {
        self.lingered_for > WEDGED_TIME
    }

    /// Adds `time` to its stay at one spot, unless it is more than `reach` metres from that.
    fn linger(&mut self, figure: &Figure, reach: f32, time: f32) {
        let on = |carrier: Carrier| (carrier.object, carrier.motion.to_local(figure.root()));
        let spot = figure.support.carrier.map_or((ObjectId::NONE, figure.root()), on);
        if self.lingered_for == 0.0 || spot.1.distance(self.spot.1) > reach.into() {
            (self.spot, self.lingered_for) = (spot, 0.0);
        }
        self.lingered_for += time;
    }

    /// Whether a point of its root is the first of `tolerances` from its mark, or any other the
    /// second, on the figure's carrier. If so, it marks them anew.
    fn has_moved(&mut self, figure: &Figure, tolerances: [f32; 2]) -> bool {
        let topology = &figure.model().topology;
        let tolerances = (tolerances, topology.triangles[topology.root]);
        let (frame, origin, turn) = match figure.support.carrier {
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
