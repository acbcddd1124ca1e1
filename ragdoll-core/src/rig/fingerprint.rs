//! Hashes that identify a rig.

use super::Model;
use crate::desc::{JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::save::{Hasher, Sink};
use crate::skeleton::{Bone, Dangle, Ride, SkeletonDesc, Transform};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fingerprints {
    /// The hash of the desc. Saved games find their rigs by it, so it must be the same in every
    /// release: a new field is hashed only when it differs from its default.
    pub desc: u64,
    /// The hash of the solver constants that this build derives from the desc.
    pub model: u64,
}

impl Fingerprints {
    pub(super) fn new(desc: &RagdollDesc, model: &Model) -> Self {
        Self {
            desc: Hasher::of(|to| add_desc(desc, to)),
            model: Hasher::of(|to| {
                to.add(model.layout.state_len);
                to.list(model.constants.iter().copied());
            }),
        }
    }
}

fn add_desc(desc: &RagdollDesc, to: &mut Hasher) {
    let RagdollDesc { parts, joints, friction, restitution, self_collision, flat, skeleton } = desc;
    to.add((*friction, *restitution, *self_collision, *flat));
    to.add(parts.len());
    parts.iter().for_each(|part| add_part(part, to));
    joints.iter().for_each(|joint| add_joint(joint, to));
    skeleton.iter().for_each(|skeleton| add_skeleton(skeleton, to));
}

fn add_part(PartDesc { name, mass, position, rotation, shapes }: &PartDesc, to: &mut Hasher) {
    to.list(name.bytes());
    to.add((*mass, *position, *rotation, shapes.len()));
    for &shape in shapes {
        match shape {
            Shape::Capsule { from, to: end, radius } => to.add((0_u8, from, end, radius)),
            Shape::Box { size, position, rotation } => to.add((1_u8, size, position, rotation)),
        }
    }
}

fn add_joint(joint: &JointDesc, to: &mut Hasher) {
    let JointDesc {
        ref name,
        parent,
        child,
        kind,
        neutral,
        limited,
        friction_torque,
        damping,
        end_damping,
        hamstring_limit,
    } = *joint;
    to.list(name.bytes());
    to.add(([parent, child], neutral, limited, friction_torque));
    let ranges: &[_] = match kind {
        JointKind::Ball { swing_x, swing_z, twist } => &[swing_x, swing_z, twist],
        JointKind::Hinge { bend } => &[bend],
    };
    to.list(ranges.iter().map(|range| [range.min, range.max]));
    let later = [damping, end_damping, hamstring_limit];
    if later != [None; 3] {
        to.add(later);
    }
}

fn add_skeleton(desc: &SkeletonDesc, to: &mut Hasher) {
    let SkeletonDesc { skeleton, placement, space, rides, dangles, kind: _, roles: _, warnings: _ } =
        desc;
    let fields = |it: &Transform| (it.translation, it.rotation, it.scale);
    to.add((fields(placement), *space));
    to.list(skeleton.bones.iter().map(|Bone { name: _, parent, rest }| (*parent, fields(rest))));
    for &ride in rides {
        match ride {
            Ride::Parent => to.add(0_u8),
            Ride::Part(part) => to.add((1_u8, part)),
            Ride::Between { part, toward, bend, twist } => {
                to.add((2_u8, [part, toward], [bend, twist]))
            }
            Ride::Bone(bone) => to.add((3_u8, bone)),
        }
    }
    for Dangle { kind, bones, rotation, swing_x, swing_z, twist, stiffness, points } in dangles {
        to.add((
            *kind as u8,
            *rotation,
            [swing_x, swing_z, twist].map(|it| [it.min, it.max]),
            *stiffness,
        ));
        to.list(bones.iter().copied());
        to.list(points.iter().copied());
    }
}
