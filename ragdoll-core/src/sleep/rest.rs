//! Decides when a figure is at rest, without changing the figure.

use crate::actuation::Actuation;
use crate::figure::floating::weight_left;
use crate::figure::{Carrier, Figure};
use crate::handle::ObjectId;
use crate::lanes::prefetch;
use crate::math;
use crate::save::saved;
use crate::scenery::Water;
use glam::{DVec3, Quat, Vec3};

/// A figure is still when no point has moved this far, in metres at the size of a human, for this
/// long, in seconds.
const STILL_DISTANCE: f32 = 0.005;
const STILL_TIME: f32 = 0.35;
/// The last resort: a figure that has stayed on the ground within this distance of one spot for
/// this long is jammed. It is frozen whatever its limbs do.
const JAMMED_DISTANCE: f32 = 0.5;
const JAMMED_TIME: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Moving,
    Still,
    Jammed,
}

#[derive(Debug, Default)]
pub(crate) struct Rest {
    /// The object in whose frame motion is measured, or none for the world's.
    frame: ObjectId,
    /// The figure's points when it last moved, relative to `origin`, and the seconds since.
    marks: Vec<Vec3>,
    origin: DVec3,
    still_for: f32,
    /// Where the points' centroid has stayed, and for how many seconds.
    spot: DVec3,
    stayed_for: f32,
    /// How far other figures and props have moved against the figure while it sleeps, in metres.
    nudged: f32,
}

saved!(Rest { frame, marks, origin, still_for, spot, stayed_for, nudged });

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
        self.marks.clear();
        (self.still_for, self.stayed_for, self.nudged) = (0.0, 0.0, 0.0);
    }

    /// Adds a `distance` that another figure or a prop has moved against a settled `figure`.
    /// Returns whether the total disturbs it.
    pub fn nudge(&mut self, figure: &Figure, distance: f32) -> bool {
        self.nudged += distance;
        self.nudged > STILL_DISTANCE * figure.model().scale
    }

    /// Restarts the timer for stillness, but not the timer for a jam.
    pub fn stir(&mut self) {
        self.still_for = 0.0;
    }

    pub fn shift_origin(&mut self, by: DVec3) {
        if self.frame == ObjectId::NONE {
            (self.origin, self.spot) = (self.origin - by, self.spot - by);
        }
    }

    /// Updates the timers for a figure that has just moved for `time`, and returns the verdict.
    pub fn test(&mut self, figure: &Figure, gravity: Vec3, waters: &[Water], time: f32) -> Verdict {
        let (scale, time) = (figure.model().scale, figure.felt(time, gravity));
        let points = figure.positions();
        let middle = points.iter().map(|&it| Vec3::from(it)).sum::<Vec3>() / points.len() as f32;
        let middle = figure.origin + middle.as_dvec3();
        let (frame, origin, middle, turn) = match figure.support.carrier {
            Some(Carrier { object, motion, .. }) => (
                object,
                motion.to_local(figure.origin),
                motion.to_local(middle),
                Some(motion.rotation.conjugate()),
            ),
            None => (ObjectId::NONE, figure.origin, middle, None),
        };
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.marks.clear();
        }
        if self.renew_marks_if_moved(figure, origin, turn) {
            self.still_for = 0.0;
        }
        self.still_for += time;

        if self.stayed_for == 0.0 || middle.distance(self.spot) > f64::from(JAMMED_DISTANCE * scale)
        {
            (self.spot, self.stayed_for) = (middle, 0.0);
        }
        // A figure that hangs from another is in its pile, but may swing for a long time.
        let lies_on_pile =
            figure.support.piled && !figure.actuation.get().is_some_and(Actuation::has_grips);
        if (lies_on_pile || figure.is_touching()) && figure.controls.drift == Vec3::ZERO {
            // Everything happens more slowly on the bed of a lake.
            self.stayed_for += time * weight_left(figure, waters).max(0.1).sqrt();
        }
        match (self.still_for > STILL_TIME, self.stayed_for > JAMMED_TIME) {
            (true, _) => Verdict::Still,
            (false, true) => Verdict::Jammed,
            (false, false) => Verdict::Moving,
        }
    }

    /// Renews all the marks if any point has left its own, and returns whether it did so. In the
    /// frame of measurement, the figure has this `origin` and `turn`.
    fn renew_marks_if_moved(&mut self, figure: &Figure, origin: DVec3, turn: Option<Quat>) -> bool {
        let (shift, tolerance) =
            ((origin - self.origin).as_vec3(), STILL_DISTANCE * figure.model().scale);
        let turned =
            |&point: &[f32; 3]| turn.map_or(point.into(), |turn| math::rotate(turn, point.into()));
        let points = figure.positions().iter().map(turned);
        let is_near = |(point, &mark): (Vec3, &Vec3)| {
            (point + shift - mark).length_squared() < tolerance * tolerance
        };
        let moved = self.marks.is_empty() || !points.clone().zip(&self.marks).all(is_near);
        if moved {
            self.marks.clear();
            self.marks.extend(points);
            self.origin = origin;
        }
        moved
    }
}
