//! A rig's limbs and roles, worked out once from the shape of its rest pose.

use super::parts::Parts;
use super::validate::Tree;
use crate::desc::{JointKind, PartDesc, RagdollDesc};
use crate::math;
use glam::Vec3;
use std::sync::Arc;

/// The cosine of the tilt within which a leg is straight under its hip.
const PLUMB: f32 = 0.95;

/// A chain of parts from the trunk to the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// The first part below the thigh that hangs on a hinge.
    pub shank: Option<usize>,
    /// The leg's top part, if the leg has no such hinge and stands straight under its hip.
    pub stilt: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Anatomy {
    pub legs: Arc<[Leg]>,
    /// The legs' parts, as a bit mask.
    pub leg_parts: u64,
    /// The torso's children that end in an elbow and are not legs.
    pub upper_arms: Parts,
    /// The root, or the heaviest part with children if that is heavier. The lowest index wins a
    /// tie.
    pub torso: usize,
    /// The height of the centre of mass above the lowest point, in metres.
    pub standing_height: f32,
    /// Whether the figure carries a level trunk with its knees underneath, like a horse or a T-rex.
    /// A lizard's and a spider's knees are out to the sides.
    pub is_beast: bool,
}

impl Anatomy {
    /// `centres` are the parts' centres of mass, each in its own frame.
    pub fn new(desc: &RagdollDesc, tree: &Tree, centres: &[Vec3]) -> Self {
        let (parts, root) = (&desc.parts, tree.order[0]);
        let joint = |part: usize| tree.joint_of[part].map(|joint| &desc.joints[joint]);
        let is_hinged =
            |part: usize| joint(part).is_some_and(|it| matches!(it.kind, JointKind::Hinge { .. }));
        let mut children = vec![vec![]; parts.len()];
        desc.joints.iter().for_each(|joint| children[joint.parent].push(joint.child));

        let ground = parts.iter().map(lowest).fold(f32::MAX, f32::min);
        let weight = |(part, &centre): (&PartDesc, &Vec3)| {
            (part.frame().to_outer(centre).y - ground) * part.mass
        };
        let standing_height = parts.iter().zip(centres).map(weight).sum::<f32>() / desc.mass();

        // A leg runs from a part that reaches the ground up to the first part that branches.
        let mut leg_parts = 0_u64;
        for &part in tree.order[1..].iter().rev().filter(|&&part| children[part].len() <= 1) {
            let grounded = lowest(&parts[part]) < ground + 0.2 * standing_height;
            let above_leg = children[part].iter().any(|child| leg_parts >> child & 1 == 1);
            leg_parts |= u64::from(grounded || above_leg) << part;
        }
        let is_leg = |part: usize| leg_parts >> part & 1 == 1;
        let chain =
            |top| std::iter::successors(Some(top), |&it: &usize| children[it].first().copied());
        let tops = desc.joints.iter().filter(|joint| is_leg(joint.child) && !is_leg(joint.parent));
        let leg = |thigh: usize| {
            let shank = chain(thigh).skip(1).find(|&it| is_hinged(it));
            let way = parts[thigh].frame().to_outer(centres[thigh]) - parts[thigh].position;
            let is_plumb = way.y < -PLUMB * way.length();
            Leg { shank, stilt: (shank.is_none() && is_plumb).then_some(thigh) }
        };

        let heavier = |a: usize, b: usize| if parts[b].mass > parts[a].mass { b } else { a };
        let torso = (0..parts.len()).filter(|&part| !children[part].is_empty()).fold(root, heavier);
        let is_upper_arm = |&&part: &&usize| {
            matches!(children[part][..], [it] if is_hinged(it)) && !chain(part).any(is_leg)
        };
        let upper_arms = children[torso].iter().filter(is_upper_arm);

        let mut anatomy = Self {
            legs: tops.map(|joint| leg(joint.child)).collect(),
            leg_parts,
            upper_arms: upper_arms.fold(Parts::default(), |all, &part| all | Parts::only(part)),
            torso,
            standing_height,
            is_beast: false,
        };
        let is_under = |knee: usize| {
            (parts[knee].position.x - parts[root].position.x).abs() < 0.9 * standing_height
        };
        let is_long =
            parts.iter().any(|it| (it.position.z - parts[root].position.z).abs() > standing_height);
        let fewest = if is_long { 2 } else { 3 };
        anatomy.is_beast = !desc.flat
            && (fewest..=4).contains(&anatomy.knees().count())
            && anatomy.knees().all(is_under);
        anatomy
    }

    /// The shank of each leg that has one.
    pub fn knees(&self) -> impl Iterator<Item = usize> {
        self.legs.iter().filter_map(|leg| leg.shank)
    }
}

/// The height of a part's lowest point at rest, in metres.
fn lowest(part: &PartDesc) -> f32 {
    let up = math::rotate(part.rotation.conjugate(), Vec3::Y);
    let bottoms = part.shapes.iter().map(|shape| shape.centre().dot(up) - shape.half_extent(up));
    part.position.y + bottoms.fold(f32::MAX, f32::min)
}
