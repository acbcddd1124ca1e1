//! Keeps a hind leg from folding backward at the stifle.
//!
//! The hind hinge takes the foot forward, as a hock does. A dog's leg has a stifle above its hock, and
//! that folds the other way.

use super::anatomy::{Anatomy, Leg};
use crate::desc::quadruped::{GIVE, LEGS};
use crate::desc::{JointKind, RagdollDesc};
use crate::fit::{Fit, find};
use crate::skeleton::Hierarchy;
use glam::Vec3;

/// The least bend that shows which way a joint points, in radians.
const CLEAR_BEND: f32 = 0.25;

/// How far a leg is bent at `knee`, in radians: positive if that points forward.
fn bend([hip, knee, ankle]: [Vec3; 3]) -> f32 {
    let (upper, lower) = (knee - hip, ankle - knee);
    libm::atan2f(upper.cross(lower).x, upper.with_x(0.0).dot(lower))
}

fn rest_bend(leg: &Leg) -> f32 {
    bend([leg.points[0], leg.points[1], leg.points[2]])
}

/// Starts the lower hind legs at the hocks, if they were found at stifles and nothing says that they
/// must start there. `anatomy` is in model space.
pub(super) fn find(fit: &Fit<'_>, hierarchy: &Hierarchy, anatomy: &mut Anatomy) {
    let hock = |index: usize| {
        let leg = &anatomy.legs[index];
        let is_given = fit.maps(&format!("lower_leg_{}", LEGS[index].1))
            || find::names_a_lower_limb(&fit.skeleton.bones[leg.lower].name);
        let foot = leg.foot.filter(|&foot| hierarchy.is_under(foot, leg.lower))?;
        let [_, stifle, ankle, _] = leg.points;
        let is_hock = |&bone: &usize| {
            let at = anatomy.joints[bone];
            at.distance(ankle) > 0.4 * at.distance(stifle)
                && bend([stifle, at, ankle]) < -CLEAR_BEND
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

/// Stops each hind hinge that is still at a stifle where the leg is straight.
pub(super) fn stop_stifles(anatomy: &Anatomy, desc: &mut RagdollDesc) {
    for (leg, (_, name)) in anatomy.legs.iter().zip(LEGS).skip(2) {
        let (rest, name) = (rest_bend(leg), format!("knee_{name}"));
        let knee = desc.joints.iter_mut().find(|joint| joint.name == name);
        if let Some(JointKind::Hinge { bend }) = knee.map(|knee| &mut knee.kind)
            && rest > CLEAR_BEND
        {
            bend.min = bend.min.max(-rest - GIVE.to_radians());
        }
    }
}
