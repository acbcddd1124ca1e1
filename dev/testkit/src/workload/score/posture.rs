//! One figure's drawn pose, and what can be measured on it alone.

use super::Figure;
use super::convex::{Convex, Extent};
use super::joint::Joint;
use glam::{DAffine3, DMat3, DQuat, DVec3, Mat4};

/// A figure as drawn at one moment. A joint goes by the index of its child part.
#[derive(Clone, Debug)]
pub struct Posture<'a> {
    pub(super) figure: &'a Figure,
    frames: Vec<DAffine3>,
    rotations: Vec<DQuat>,
    /// In the order of the figure's shapes.
    pub(super) shapes: Vec<(Convex, Extent)>,
}

impl<'a> Posture<'a> {
    /// Panics unless there is one finite, rigid matrix for each part.
    pub fn new(figure: &'a Figure, matrices: &[Mat4]) -> Self {
        assert_eq!(matrices.len(), figure.parts.len(), "one matrix for each part");
        let rigid = |(part, matrix): (usize, &Mat4)| {
            let frame = DAffine3::from_mat4(matrix.as_dmat4());
            let axes = frame.matrix3;
            let square = (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 1e-4);
            assert!(
                matrix.is_finite() && square && axes.determinant() > 0.0,
                "`{}` is drawn with {matrix}, which is not finite and rigid",
                figure.name(part)
            );
            frame
        };
        let frames: Vec<_> = matrices.iter().enumerate().map(rigid).collect();
        let rotations = frames.iter().map(|at| DQuat::from_mat3(&at.matrix3).normalize()).collect();
        let placed = figure.shapes.iter().map(|(part, shape)| shape.moved(&frames[*part]));
        let shapes = placed.map(|shape| (shape, shape.extent())).collect();
        Self { figure, frames, rotations, shapes }
    }

    /// A part's origin, in metres.
    pub fn origin(&self, part: usize) -> DVec3 {
        self.frames[part].translation
    }

    /// A part's rotation.
    pub fn rotation(&self, part: usize) -> DQuat {
        self.rotations[part]
    }

    /// A part's centre of mass, in metres.
    pub fn centre(&self, part: usize) -> DVec3 {
        self.frames[part].transform_point3(self.figure.parts[part].centre)
    }

    /// The whole figure's centre of mass, in metres.
    pub fn centre_of_mass(&self) -> DVec3 {
        let masses = self.figure.parts.iter().map(|part| part.mass);
        let moments = masses.clone().enumerate().map(|(part, mass)| self.centre(part) * mass);
        moments.sum::<DVec3>() / masses.sum::<f64>()
    }

    /// The least and the most that a part's shapes reach along the unit `axis`, in metres.
    pub fn span(&self, part: usize, axis: DVec3) -> (f64, f64) {
        self.shapes_of(part)
            .map(|(shape, _)| shape.span(axis))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The lowest and highest corner of the tightest box round every shape, in metres.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        let all = self.shapes.iter().fold(self.shapes[0].1, |all, shape| all.union(shape.1));
        (all.min, all.max)
    }

    /// For each joint, the distance from the child's origin to where its parent holds it, in metres.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.figure.joints.iter().map(|joint| {
            let held = self.frames[joint.parent].transform_point3(joint.anchor);
            (joint.child, held.distance(self.origin(joint.child)))
        })
    }

    /// For each joint, the angle by which it is beyond its limits or off its axis, in radians.
    pub fn excesses(&self) -> impl Iterator<Item = (usize, f64)> {
        self.figure.joints.iter().map(|joint| (joint.child, joint.excess(self.turn_at(joint))))
    }

    /// For each pair of shapes on parts that are not neighbours, those parts and how deep they are in
    /// each other, in metres.
    pub fn overlaps(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        self.figure.strangers.iter().map(|pair| {
            let [(a, around_a), (b, around_b)] = pair.map(|shape| &self.shapes[shape]);
            let overlap = if around_a.meets(around_b) { a.overlap(b) } else { 0.0 };
            (pair.map(|shape| self.figure.shapes[shape].0), overlap)
        })
    }

    /// The part of this figure and the part of `other` that are deepest in each other, and how deep,
    /// in metres; zero if the figures are apart.
    pub fn overlap_with(&self, other: &Self) -> ([usize; 2], f64) {
        let mut deepest = ([0, 0], 0.0);
        for ((a, around_a), &(part_a, _)) in self.shapes.iter().zip(&self.figure.shapes) {
            for ((b, around_b), &(part_b, _)) in other.shapes.iter().zip(&other.figure.shapes) {
                let overlap = if around_a.meets(around_b) { a.overlap(b) } else { 0.0 };
                if overlap > deepest.1 {
                    deepest = ([part_a, part_b], overlap);
                }
            }
        }
        deepest
    }

    /// A part's rotation from its joint's neutral frame. Panics for the root.
    pub fn turn(&self, part: usize) -> DQuat {
        self.turn_at(self.joint(part))
    }

    /// The bend of a part's hinge, or the twist of its ball joint, in radians. Panics for the root.
    pub fn roll(&self, part: usize) -> f64 {
        self.joint(part).roll(self.turn(part))
    }

    /// The part that has moved most since `earlier`, and how far, in metres. Each is measured at its
    /// origin and at the corners of its shapes' cores.
    pub fn farthest_move(&self, earlier: &Self) -> (usize, f64) {
        let mut farthest = (0, 0.0);
        for &(part, shape) in &self.figure.shapes {
            shape.each_edge(|[from, to]| {
                for point in [from, to, DVec3::ZERO] {
                    let [a, b] = [self, earlier].map(|at| at.frames[part].transform_point3(point));
                    if a.distance(b) > farthest.1 {
                        farthest = (part, a.distance(b));
                    }
                }
            });
        }
        farthest
    }

    /// The kinetic energy of the motion from `earlier`, `dt` seconds before, in joules.
    pub fn kinetic_energy(&self, earlier: &Self, dt: f64) -> f64 {
        let twice = self.figure.parts.iter().enumerate().map(|(index, part)| {
            let turn = earlier.rotation(index).inverse() * self.rotation(index);
            let spin = (turn * turn.w.signum()).to_scaled_axis() / dt;
            let velocity = (self.centre(index) - earlier.centre(index)) / dt;
            part.mass * velocity.length_squared() + spin.dot(part.inertia * spin)
        });
        twice.sum::<f64>() / 2.0
    }

    pub(super) fn shapes_of(&self, part: usize) -> impl Iterator<Item = &(Convex, Extent)> {
        let owners = self.figure.shapes.iter().map(|shape| shape.0);
        self.shapes.iter().zip(owners).filter(move |pair| pair.1 == part).map(|pair| pair.0)
    }

    fn joint(&self, part: usize) -> &Joint {
        self.figure.joint_above(part).expect("the root has no joint")
    }

    fn turn_at(&self, joint: &Joint) -> DQuat {
        (self.rotations[joint.parent] * joint.neutral).inverse() * self.rotations[joint.child]
    }
}
