//! The narrow phase's results, for the solver and for planning the slice.

use super::material::Material;
use super::survey::{Survey, stretches};
use crate::handle::ObjectId;
use crate::lanes::Segment;
use crate::lanes::{Lanes, Record, V3};
use crate::rig::Model;
use crate::solver::{Body, CONTACT_LEN, Contact};
use glam::Vec3;

/// A penetration that no slow figure of human size reaches unaided, in metres.
pub(crate) const BURIED: f32 = 0.03;

/// A plane of the scenery, relative to a figure's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub normal: Vec3,
    /// The expected contact point.
    pub point: Vec3,
    /// The surface's velocity at `point`, in m/s.
    pub velocity: Vec3,
    pub material: Material,
}

/// One contact, ready to be moved into a lane.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct ContactPoint {
    pub row: [f32; CONTACT_LEN],
    pub material: Material,
    pub part: usize,
    /// The index of the world capsule, and the fraction of the way along its axis.
    pub(super) world_capsule: u32,
    pub(super) t: f32,
    pub point: Vec3,
}

impl ContactPoint {
    /// The row of a contact that never touches.
    pub const NOTHING: [f32; CONTACT_LEN] = [0.0; CONTACT_LEN];

    #[inline(always)]
    pub(super) fn new(model: &Model, world_capsule: usize, t: f32, face: &Face) -> Self {
        let ((part, capsule), material) = (model.world_capsules[world_capsule], face.material);
        let mut row = Self::NOTHING;
        Contact {
            centre: capsule.from + capsule.along * t,
            radius: capsule.radius,
            normal: face.normal.into(),
            offset: face.normal.dot(face.point) + capsule.radius,
            push: 0.0,
            friction: (model.friction * material.friction).sqrt(),
            restitution: model.restitution.greater(material.restitution),
            velocity: face.velocity.into(),
            impulse: 0.0,
            closing: 0.0,
        }
        .write(&mut row);
        Self { row, part, world_capsule: world_capsule as u32, t, point: face.point, material }
    }

    /// Adds to the contact's warm-start force, in newtons.
    #[inline(always)]
    pub fn add_push(&mut self, force: f32) {
        let contact = self.contact();
        Contact { push: contact.push + force, ..contact }.write_progress(&mut self.row);
    }

    #[inline(always)]
    pub fn contact(&self) -> Contact<f32> {
        Contact::read(&self.row)
    }

    /// A frictionless contact of the same ball with a plane through `point`, which rises along its
    /// normal at `velocity` relative to this contact's surface.
    pub fn lifting(&self, model: &Model, point: Vec3, velocity: Vec3) -> Self {
        let material = Material { friction: 0.0, report_pushes: false, ..self.material };
        let face = Face {
            normal: velocity.normalize_or_zero(),
            point,
            velocity: velocity + Vec3::from(self.contact().velocity),
            material,
        };
        Self::new(model, self.world_capsule as usize, self.t, &face)
    }

    /// The centre of the contact's ball, for a figure in this `state`.
    pub fn centre(&self, model: &Model, state: &[f32]) -> Vec3 {
        let body = Body::of(model, state, self.part);
        (body.origin + body.axes * self.contact().centre).into()
    }

    /// How deep the ball penetrates the contact's plane, in metres.
    pub fn depth(&self, model: &Model, state: &[f32]) -> f32 {
        self.contact().offset - self.centre(model, state).dot(self.contact().normal.into())
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Contact<f32>)) {
        let mut contact = self.contact();
        change(&mut contact);
        contact.write(&mut self.row);
    }
}

/// How far ahead to look for speculative contacts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Horizon {
    /// In seconds.
    pub time: f32,
    /// How far a capsule may stray from where its own velocity takes it, in metres.
    pub margin: f32,
    /// Whether to check for limbs on the wrong side of a surface, even if no contact suggests any.
    pub suspicious: bool,
}

impl Horizon {
    /// Whether any capsule of a figure with this `outline` may reach a ball within the horizon.
    pub fn reaches(&self, model: &Model, outline: &[f32], centre: Vec3, radius: f32) -> bool {
        model.world_capsules.iter().enumerate().any(|(index, (_, capsule))| {
            let own = stretches(0.0, model, outline, index);
            let (axis, speed) =
                (Segment::new(own.start, own.along), own.first.length().max(own.last.length()));
            let gap = (axis.at(axis.nearest(centre.into())) - centre.into()).length()
                - capsule.radius
                - radius;
            gap < speed * self.time + self.margin
        })
    }

    /// The figure's swept bounding box.
    pub fn bounds(&self, survey: &Survey) -> (Vec3, Vec3) {
        let (ahead, reach) =
            (survey.velocity * self.time, survey.inner_speed * self.time + self.margin);
        (survey.min + ahead.min(Vec3::ZERO) - reach, survey.max + ahead.max(Vec3::ZERO) + reach)
    }
}

/// The walls that a figure was last near: each one's normal, and its object if that moves.
pub(crate) type Walls = [Option<(Vec3, ObjectId)>; 3];

/// A summary of a figure's contacts for the coming slice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook {
    /// The highest speed of any imminent impact, in m/s.
    pub impact_speed: f32,
    /// The deepest penetration, in metres.
    pub depth: f32,
    /// Whether a contact is with an edge or a curve, whose plane soon goes stale.
    pub sharp: bool,
    /// Whether any part is on the wrong side of a surface.
    pub tangled: bool,
    /// If the figure was checked for tangling, the last valid position of its root's centre: one
    /// reached without crossing a static face.
    pub fair_root: Option<Vec3>,
    /// Whether the ignored collider is still near the parts that it passes through.
    pub near_ignored: bool,
    /// The walls near the figure, if its contacts come from rays.
    pub walls: Walls,
}

/// Whether a ball with this `gap` is near enough to a plane to need a contact, and the speed of the
/// impact that it may take there. `own` and `root` are the velocities of the ball and of the
/// figure's root, relative to the plane.
#[inline(always)]
pub(super) fn assess<F: Lanes>(
    gap: F,
    normal: V3<F>,
    [own, root]: [V3<F>; 2],
    horizon: &Horizon,
) -> (F::Mask, F) {
    let closing = (-normal.dot(own)).at_least(0.0);
    let spare = gap - closing.times(horizon.time);
    // A stopped foot still takes the impact of the body that follows it, or trips over it.
    let blow = closing.greater(-normal.dot(root)).greater(root.length().times(0.6));
    (spare.below(horizon.margin), blow.only(spare.below(0.25 * horizon.margin)))
}
