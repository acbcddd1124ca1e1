//! A desc, prepared for measuring.

use super::convex::Convex;
use super::joint::{Cone, Joint};
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, Mat4};
use ragdoll_core::{RagdollDesc, Shape};

/// What scoring knows of a figure. Its desc must be one that makes a rig.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(super) parts: Vec<Part>,
    pub(super) joints: Vec<Joint>,
    /// Every shape in its part's frame, with that part.
    pub(super) shapes: Vec<(usize, Convex)>,
    /// The pairs of shapes whose parts are neither the same nor joined.
    pub(super) strangers: Vec<[usize; 2]>,
}

/// A part's mass is spread evenly through the volumes of its shapes.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub name: String,
    pub rest: DAffine3,
    pub mass: f64,
    pub centre: DVec3,
    /// About its centre, in its own frame.
    pub inertia: DMat3,
}

impl Figure {
    /// Prepares `desc`.
    pub fn new(desc: &RagdollDesc) -> Self {
        let joints: Vec<_> = desc.joints.iter().map(|joint| Joint::new(desc, joint)).collect();
        let (mut parts, mut shapes) = (vec![], vec![]);
        for (index, part) in desc.parts.iter().enumerate() {
            shapes.extend(part.shapes.iter().map(|shape| (index, convex(shape))));
            let (centre, per_kilogram) = spread_over(&part.shapes);
            let (mass, rotation) = (f64::from(part.mass), part.rotation.as_dquat().normalize());
            let rest = DAffine3::from_rotation_translation(rotation, part.position.as_dvec3());
            let name = part.name.clone();
            parts.push(Part { name, rest, mass, centre, inertia: per_kilogram * mass });
        }
        let joined = |a, b| joints.iter().any(|joint| (joint.parent, joint.child) == (a, b));
        let strangers = (0..shapes.len())
            .flat_map(|b| (0..b).map(move |a| [a, b]))
            .filter(|pair| {
                let [a, b] = pair.map(|shape| shapes[shape].0);
                a != b && !joined(a, b) && !joined(b, a)
            })
            .collect();
        Self { parts, joints, shapes, strangers }
    }

    /// The same figure, for an engine whose ball joints have this shape.
    pub fn with_cone(mut self, cone: Cone) -> Self {
        self.joints.iter_mut().for_each(|joint| joint.cone = cone);
        self
    }

    /// How many parts it has.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// The name of a part.
    pub fn name(&self, part: usize) -> &str {
        &self.parts[part].name
    }

    /// The index of the part with this name. Panics if there is none.
    pub fn part(&self, name: &str) -> usize {
        let found = self.parts.iter().position(|part| part.name == name);
        found.unwrap_or_else(|| panic!("no part is named `{name}`"))
    }

    /// Matrices in model space, with each named part turned from its joint's neutral frame, and every
    /// other joint as it is at rest.
    pub fn posed(&self, turns: &[(&str, DQuat)]) -> Vec<Mat4> {
        let turns: Vec<_> = turns.iter().map(|&(name, turn)| (self.part(name), turn)).collect();
        (0..self.parts.len()).map(|part| DMat4::from(self.frame(part, &turns)).as_mat4()).collect()
    }

    fn frame(&self, part: usize, turns: &[(usize, DQuat)]) -> DAffine3 {
        let rest = self.parts[part].rest;
        let Some(joint) = self.joint_above(part) else { return rest };
        let local = match turns.iter().find(|turn| turn.0 == part) {
            Some(turn) => DAffine3::from_rotation_translation(joint.neutral * turn.1, joint.anchor),
            None => self.parts[joint.parent].rest.inverse() * rest,
        };
        self.frame(joint.parent, turns) * local
    }

    pub(super) fn joint_above(&self, part: usize) -> Option<&Joint> {
        self.joints.iter().find(|joint| joint.child == part)
    }
}

pub(super) fn convex(shape: &Shape) -> Convex {
    match *shape {
        Shape::Capsule { from, to, radius } => {
            Convex::Capsule { ends: [from.as_dvec3(), to.as_dvec3()], radius: radius.into() }
        }
        Shape::Box { size, position, rotation } => Convex::Cuboid {
            centre: position.as_dvec3(),
            axes: DMat3::from_quat(rotation.as_dquat().normalize()),
            half: size.as_dvec3() / 2.0,
        },
        shape => unreachable!("scoring {shape:?}"),
    }
}

/// The centre of some shapes, and their inertia per kilogram about that.
fn spread_over(shapes: &[Shape]) -> (DVec3, DMat3) {
    let solids = || shapes.iter().map(|shape| spread(&convex(shape)));
    let total: f64 = solids().map(|(volume, ..)| volume).sum();
    let middle: DVec3 = solids().map(|(volume, centre, _)| centre * (volume / total)).sum();
    let about_middle = |(volume, centre, own): (f64, DVec3, DMat3)| {
        let arm = centre - middle;
        let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        (own + DMat3::IDENTITY * arm.length_squared() - outer) * (volume / total)
    };
    (middle, solids().map(about_middle).sum())
}

/// A solid's volume, its centre, and its inertia per kilogram about that.
fn spread(shape: &Convex) -> (f64, DVec3, DMat3) {
    let (volume, centre, axes, moments) = match *shape {
        Convex::Capsule { ends: [from, to], radius: r } => {
            let length = from.distance(to);
            let tube = length / (length + r * 4.0 / 3.0);
            let along = r * r * (tube * 0.5 + (1.0 - tube) * 0.4);
            let across = tube * (length * length / 12.0 + r * r / 4.0)
                + (1.0 - tube) * (r * r * 0.4 + length * length / 4.0 + length * r * 0.375);
            let turn = DQuat::from_rotation_arc(DVec3::Y, (to - from).normalize_or(DVec3::Y));
            let volume = std::f64::consts::PI * r * r * (length + r * 4.0 / 3.0);
            (volume, from.midpoint(to), DMat3::from_quat(turn), DVec3::new(across, along, across))
        }
        Convex::Cuboid { centre, axes, half } => (
            8.0 * half.element_product(),
            centre,
            axes,
            (half.length_squared() - half * half) / 3.0,
        ),
        Convex::Triangle(_) => unreachable!("no part is a triangle"),
    };
    (volume, centre, axes * DMat3::from_diagonal(moments) * axes.transpose())
}
