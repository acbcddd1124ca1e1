//! Lines that show a ragdoll's shapes, limits and contacts.

use super::solid::box_edges;
use crate::desc::{AngleRange, JointKind, Shape};
use crate::error::Result;
use crate::frame::Frame;
use crate::handle::RagdollId;
use crate::math;
use crate::set::RagdollSet;
use glam::{DVec3, Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// The length of a limit's spokes on a figure of human size, in metres.
const SPOKE: f32 = 0.15;
/// In m/s². A contact's line is longest when it bears the figure's whole weight in this gravity.
const EARTH_GRAVITY: f32 = 9.81;
/// Lines in a full circle.
const SIDES: f32 = 24.0;

/// Which kinds of line [`RagdollSet::debug_lines`] gives. By default, all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Show {
    /// Whether to give [`LineKind::Shape`] lines.
    pub shapes: bool,
    /// Whether to give [`LineKind::Limit`] lines.
    pub limits: bool,
    /// Whether to give [`LineKind::Contact`] lines.
    pub contacts: bool,
}

impl Default for Show {
    fn default() -> Self {
        Self { shapes: true, limits: true, contacts: true }
    }
}

/// A line for the game to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end, in world space, in metres.
    pub from: DVec3,
    /// The other end.
    pub to: DVec3,
    /// What the line shows, for choosing its colour.
    pub kind: LineKind,
}

/// What a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// The wireframe of a part's shape.
    Shape,
    /// A limited joint's range: a hinge's arc, or a ball's cone and its smaller arc of twist. In
    /// each, a longer needle shows where the joint is now.
    Limit,
    /// A contact with the scenery, along its normal. The greater the load, the longer the line.
    Contact,
}

impl RagdollSet {
    /// Calls `line` with each line of a picture of the ragdoll as it is drawn.
    pub fn debug_lines(
        &self,
        body: RagdollId,
        show: Show,
        line: &mut dyn FnMut(DebugLine),
    ) -> Result<()> {
        let (index, outward) = (self.store.index(body)?, &self.convention.outward);
        let line = &mut |DebugLine { from, to, kind }| {
            line(DebugLine { from: outward.point(from), to: outward.point(to), kind })
        };
        let (desc, model) =
            (self.store.figures[index].rig.desc(), self.store.figures[index].model());
        let (root, spoke) = (self.store.drawn_root(index), SPOKE * model.scale);
        self.store.with_drawn(index, root, |frames| {
            let mut pen = Pen { root, frame: Frame::default(), kind: LineKind::Shape, line };
            for (part, shape) in self.store.figures[index].rig.shapes().filter(|_| show.shapes) {
                pen.frame = frames[part];
                pen.shape(&shape);
            }
            pen.kind = LineKind::Limit;
            for joint in desc.joints.iter().filter(|joint| show.limits && joint.limited) {
                let neutral = model.layout.parts.get(&model.constants, joint.child).neutral;
                let rotation = math::compose(frames[joint.parent].rotation, neutral.into());
                let child = frames[joint.child];
                pen.frame = Frame { rotation, ..child };
                pen.limits(joint.kind, math::compose(rotation.conjugate(), child.rotation), spoke);
            }
        });
        if show.contacts {
            self.store.drawn_contacts(index, |from, normal, load| {
                let weights = (load / (model.mass * EARTH_GRAVITY)).min(1.0);
                let to = from + (normal * spoke * (0.25 + 4.0 * weights)).as_dvec3();
                line(DebugLine { from, to, kind: LineKind::Contact });
            });
        }
        Ok(())
    }
}

/// Draws in a frame that is relative to `root`.
struct Pen<'a> {
    root: DVec3,
    frame: Frame,
    kind: LineKind,
    line: &'a mut dyn FnMut(DebugLine),
}

impl Pen<'_> {
    fn line(&mut self, ends: [Vec3; 2]) {
        let [from, to] = ends.map(|end| self.root + self.frame.to_outer(end).as_dvec3());
        (self.line)(DebugLine { from, to, kind: self.kind });
    }

    fn spoke(&mut self, to: Vec3) {
        self.line([Vec3::ZERO, to]);
    }

    /// The curve through `at(cos, sin)` of every angle from `min` to `max`.
    fn curve(&mut self, min: f32, max: f32, at: impl Fn(f32, f32) -> Vec3) {
        let sides = ((max - min) / TAU * SIDES).ceil();
        let point = |corner: u32| {
            let (sin, cos) = libm::sincosf(min + (max - min) * corner as f32 / sides);
            at(cos, sin)
        };
        (0..sides as u32).for_each(|side| self.line([point(side), point(side + 1)]));
    }

    fn shape(&mut self, shape: &Shape) {
        match *shape {
            Shape::Capsule { from, to, radius } => {
                let axis = (to - from).normalize_or(Vec3::Y);
                let (a, b) = axis.any_orthonormal_pair();
                let [axis, a, b] = [axis, a, b].map(|unit| unit * radius);
                for (end, out) in [(from, -axis), (to, axis)] {
                    self.curve(0.0, PI, |cos, sin| end + a * cos + out * sin);
                    self.curve(0.0, PI, |cos, sin| end + b * cos + out * sin);
                }
                self.curve(0.0, TAU, |cos, sin| from + a * cos + b * sin);
                if from != to {
                    self.curve(0.0, TAU, |cos, sin| to + a * cos + b * sin);
                    [a, b, -a, -b].into_iter().for_each(|side| self.line([from + side, to + side]));
                }
            }
            Shape::Box { size, position, rotation } => {
                let placed = Frame { position, rotation };
                box_edges(size).for_each(|edge| self.line(edge.map(|end| placed.to_outer(end))));
            }
        }
    }

    /// Draws a joint's limits in its neutral frame, from which the child is rotated by `turn`.
    fn limits(&mut self, kind: JointKind, turn: Quat, spoke: f32) {
        let along = math::rotate(turn, Vec3::Y);
        match kind {
            JointKind::Hinge { bend } => self.fan(bend, Vec3::Y * spoke, Vec3::Z * spoke, along),
            JointKind::Ball { swing_x, swing_z, twist } => {
                let lean =
                    math::from_scaled_axis(Vec3::new(swing_x.middle(), 0.0, swing_z.middle()));
                let [x, z] = [swing_x, swing_z].map(|range| libm::tanf(0.5 * range.half_width()));
                let rim = |cos: f32, sin: f32| {
                    let swing = math::normalize(Quat::from_xyzw(x * cos, 0.0, z * sin, 1.0));
                    math::rotate(math::compose(lean, swing), Vec3::Y * spoke)
                };
                self.curve(0.0, TAU, rim);
                for (cos, sin) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
                    self.spoke(rim(cos, sin));
                }
                self.needle(along, spoke);

                let swing = math::arc(Vec3::Y, math::rotate(lean.conjugate(), along));
                let untwisted = math::compose(lean, swing);
                let [zero, quarter] =
                    [Vec3::X, Vec3::NEG_Z].map(|axis| math::rotate(untwisted, axis * spoke * 0.5));
                self.fan(twist, zero, quarter, math::rotate(turn, Vec3::X));
            }
        }
    }

    /// A sector in which angle zero is at `zero` and a right angle at `quarter`, with its needle.
    fn fan(&mut self, range: AngleRange, zero: Vec3, quarter: Vec3, now: Vec3) {
        self.curve(range.min, range.max, |cos, sin| zero * cos + quarter * sin);
        for (sin, cos) in [range.min, range.max].map(libm::sincosf) {
            self.spoke(zero * cos + quarter * sin);
        }
        self.needle(now, zero.length());
    }

    fn needle(&mut self, direction: Vec3, spoke: f32) {
        self.spoke(direction * spoke * 1.25);
    }
}
