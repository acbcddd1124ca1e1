//! Decides when a body is at rest, and keeps one from resting on its feet or knees.

use crate::stepping::Figure;
use glam::{DVec3, Vec3};

/// How many times a body that has stopped on its legs is made to give way before it may stay there.
const MOST_SLUMPS: u8 = 4;

#[derive(Debug, Default)]
pub(super) struct Rest {
    /// Where its points were when it last moved, relative to `origin`. Empty while it is fast.
    marks: Vec<[f32; 3]>,
    origin: DVec3,
    still_for: f32,
    slumps: u8,
    /// How much longer its legs give way for, in seconds.
    slump_left: f32,
}

impl Rest {
    /// Starts watching a new fall.
    pub fn reset(&mut self, figure: &Figure) {
        self.disturb();
        self.marks.reserve(figure.positions().len());
        (self.slumps, self.slump_left) = (0, 0.0);
    }

    pub fn disturb(&mut self) {
        self.marks.clear();
        self.still_for = 0.0;
    }

    /// Looks at a figure that has just moved for `time`. Returns whether it has come to rest.
    pub fn watch(&mut self, figure: &mut Figure, gravity: Vec3, time: f32, age: f32) -> bool {
        let scale = figure.model().scale;
        let strength = gravity.length();
        // Everything happens more slowly in weak gravity.
        let pace = (strength / 9.81).clamp(0.01, 1.0).sqrt();
        self.slump_left -= time * pace;
        figure.buckle = 0.0;
        if figure.speed > 2.0 * scale.max(1.0) {
            self.disturb();
            return false;
        }
        let touching = figure.touching();
        let standing = self.height_on_legs(figure, gravity, touching);
        if (age < 1.0 && standing > 0.8) || self.slump_left > 0.0 {
            figure.buckle = strength * if self.slump_left > 0.0 { 2.0 } else { 1.0 };
        }

        if !self.has_stayed(figure, 0.005 * scale) {
            self.marks.clear();
            self.marks.extend_from_slice(figure.positions());
            (self.origin, self.still_for) = (figure.origin, 0.0);
        }
        self.still_for += time * pace;
        if self.still_for > 0.15
            && standing > 0.25
            && self.slumps < MOST_SLUMPS
            && self.slump_left <= 0.0
        {
            (self.slumps, self.slump_left, self.still_for) = (self.slumps + 1, 0.5, 0.0);
        }
        self.still_for > 0.35
            && self.slump_left <= 0.0
            && (touching != 0 || figure.pinned.is_some())
    }

    fn has_stayed(&self, figure: &Figure, tolerance: f32) -> bool {
        let shift = (figure.origin - self.origin).as_vec3();
        let near = |(&now, &mark): (&[f32; 3], &[f32; 3])| {
            (Vec3::from(now) + shift - Vec3::from(mark)).length_squared() < tolerance * tolerance
        };
        !self.marks.is_empty() && figure.positions().iter().zip(&self.marks).all(near)
    }

    /// How high its legs hold its root, as a share of its standing height. Zero if they do not.
    fn height_on_legs(&self, figure: &Figure, gravity: Vec3, touching: u64) -> f32 {
        let model = figure.model();
        let root = model.topology.root;
        if touching & model.legs == 0 || touching >> root & 1 == 1 || figure.pinned.is_some() {
            return 0.0;
        }
        let up = -gravity.normalize_or_zero();
        let height = |&point: &usize| Vec3::from(figure.positions()[point]).dot(up);
        let middle =
            |part: usize| model.topology.triangles[part].iter().map(height).sum::<f32>() / 3.0;
        let resting = (0..model.topology.triangles.len())
            .filter(|part| (touching & model.legs) >> part & 1 == 1);
        (middle(root) - resting.map(middle).fold(f32::MAX, f32::min)) / model.standing_height * 1.3
    }
}
