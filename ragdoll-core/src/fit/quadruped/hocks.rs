//! Keeps a leg from folding backward at a stifle or an elbow.
//!
//! A hind leg's hinge swings the foot forward, as a hock does. A dog's leg also has a stifle (the
//! true knee) above its hock, which folds the other way.

use super::anatomy::{Anatomy, Leg};
use crate::desc::quadruped::{GIVE, LEGS};
use crate::desc::{JointKind, RagdollDesc};
use crate::fit::{Fit, find};
use crate::skeleton::Hierarchy;
use glam::Vec3;

/// The least bend that shows which way a joint points, in radians.
const CLEAR_BEND: f32 = 0.25;
/// A joint that is lower than this share of its leg is a heel. The animal would stand on it, with
/// nothing left to fold.
const LOWEST_HOCK: f32 = 0.28;
/// How far a stifle or an elbow folds from straight, in radians.
const FOLDED: f32 = 2.2;

/// How far a leg is bent at `knee`, in radians: positive if the knee points forward.
fn bend([hip, knee, ankle]: [Vec3; 3]) -> f32 {
    let (upper, lower) = (knee - hip, ankle - knee);
    libm::atan2f(upper.cross(lower).x, upper.with_x(0.0).dot(lower))
}

fn rest_bend(leg: &Leg) -> f32 {
    bend([leg.points[0], leg.points[1], leg.points[2]])
}

/// Moves the hind legs' hinges from the stifles down to the hocks, unless the bone map or a bone's
/// name says where the lower leg starts. `anatomy` is in model space.
pub(super) fn move_hinges(fit: &Fit<'_>, hierarchy: &Hierarchy, anatomy: &mut Anatomy) {
    let hock = |index: usize| {
        let leg = &anatomy.legs[index];
        let is_given = fit.maps(&format!("lower_leg_{}", LEGS[index].1))
            || find::names_a_lower_limb(&fit.skeleton.bones[leg.lower].name);
        let foot = leg.foot.filter(|&foot| hierarchy.is_under(foot, leg.lower))?;
        let [hip, stifle, ankle, toe] = leg.points;
        let is_hock = |&bone: &usize| {
            let at = anatomy.joints[bone];
            at.distance(ankle) > 0.4 * at.distance(stifle)
                && bend([stifle, at, ankle]) < -CLEAR_BEND
                && at.y - toe.y > LOWEST_HOCK * (hip.y - toe.y)
        };
        let mut below = hierarchy.chain(leg.lower, foot).into_iter();
        below.find(is_hock).filter(|_| !is_given && rest_bend(leg) > 0.0)
    };
    let (Some(left), Some(right)) = (hock(2), hock(3)) else { return };
    for (index, hock) in [(2, left), (3, right)] {
        let leg = &mut anatomy.legs[index];
        let roles = anatomy.roles.iter_mut().filter(|role| role.bone == leg.lower);
        roles.for_each(|role| role.bone = hock);
        (leg.lower, leg.points[1]) = (hock, anatomy.joints[hock]);
    }
}

/// Reverses the range of each knee that is bent against its hinge's usual direction at rest, and
/// stops it where the leg is straight. Such a knee is a stifle or an elbow, and would otherwise
/// hold the animal up.
pub(super) fn turn_knees(anatomy: &Anatomy, desc: &mut RagdollDesc) {
    for (index, (leg, (_, name))) in anatomy.legs.iter().zip(LEGS).enumerate() {
        let (rest, name) = (rest_bend(leg), format!("knee_{name}"));
        let knee = desc.joints.iter_mut().find(|joint| joint.name == name);
        let Some(JointKind::Hinge { bend }) = knee.map(|knee| &mut knee.kind) else { continue };
        let (straight, folded) =
            (rest.abs() + GIVE.to_radians(), (FOLDED - rest.abs()).max(GIVE.to_radians()));
        if index >= 2 && rest > CLEAR_BEND {
            (bend.min, bend.max) = (bend.min.max(-straight), folded);
        } else if index < 2 && rest < -CLEAR_BEND {
            (bend.min, bend.max) = (-folded, bend.max.min(straight));
        }
    }
}
