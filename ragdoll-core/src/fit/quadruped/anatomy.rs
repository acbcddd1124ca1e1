//! The bones of a quadruped's legs, neck and tail, and where each of those ends.

use crate::desc::quadruped::LEGS;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::fit::find::Found;
use crate::fit::flesh::{bounds, farthest};
use crate::fit::{Fit, skin};
use crate::math;
use crate::skeleton::{Hierarchy, Role, Transform};
use glam::Vec3;

pub(super) struct Leg {
    pub upper: usize,
    pub lower: usize,
    /// Under the lower leg, or an IK bone elsewhere.
    pub foot: Option<usize>,
    /// The hip, the knee, the end of the lower leg, and the tip of the toe.
    pub points: [Vec3; 4],
}

/// Points are in the skeleton's space scaled to metres, and after [`Anatomy::place`] in model
/// space.
pub(super) struct Anatomy {
    pub roles: Vec<Role>,
    /// Every bone's origin.
    pub joints: Vec<Vec3>,
    /// The centroid of the skin that each bone moves, if any.
    pub skins: Vec<Option<Vec3>>,
    /// In the order of [`LEGS`].
    pub legs: Vec<Leg>,
    pub pelvis: Option<usize>,
    pub chest: Option<usize>,
    /// From the chest to the head's parent. May be empty.
    pub neck: Vec<usize>,
    pub head: usize,
    /// From the tail's base to its tip. May be empty.
    pub tail: Vec<usize>,
    /// The far ends of the head and the tail, where bones or skin show them.
    pub muzzle: Option<Vec3>,
    pub tail_tip: Option<Vec3>,
}

impl Anatomy {
    pub fn new(
        fit: &Fit<'_>,
        hierarchy: &Hierarchy,
        joints: &[Vec3],
        found: &Found,
    ) -> Result<Self> {
        let need = |role: &str| {
            let missing = || format!("the skeleton is not a quadruped: no bone fits `{role}`");
            found.role(role).ok_or_else(|| Error::new(ErrorKind::Invalid, missing()))
        };
        let survey = Survey { fit, hierarchy, joints };
        let head = need("head")?;
        let mut legs = vec![];
        for (_, leg) in LEGS {
            let upper = need(&format!("upper_leg_{leg}"))?;
            let lower = need(&format!("lower_leg_{leg}"))?;
            legs.push(survey.leg(upper, lower, found.role(&format!("foot_{leg}")))?);
        }
        let (pelvis, chest) = (found.role("pelvis"), found.role("chest"));
        let in_trunk = |bone: usize| {
            [pelvis, chest].contains(&Some(bone))
                || legs.iter().any(|leg| hierarchy.is_under(leg.upper, bone))
        };
        let mut neck: Vec<_> =
            hierarchy.lineage(head).skip(1).take_while(|&b| !in_trunk(b)).collect();
        neck.reverse();
        neck.drain(..neck.iter().position(|&b| Some(b) == found.role("neck")).unwrap_or(0));
        let tail = found.role("tail").filter(|&bone| !in_trunk(bone));
        let tail_tip = tail.and_then(|tail| survey.far_end(tail));
        let mut tail = tail.map_or(vec![], |tail| survey.longest_chain(tail));
        if tail.len() > 2 && !fit.maps("tail") && survey.moves_rump(tail[0], [&legs[2], &legs[3]]) {
            tail.remove(0);
        }

        let (roles, joints, muzzle) = (found.roles.clone(), joints.to_vec(), survey.far_end(head));
        let skins = skin::middles(fit.skin, hierarchy.len(), fit.scale);
        let anatomy =
            Self { roles, joints, skins, legs, pelvis, chest, neck, head, tail, muzzle, tail_tip };
        let [front, hind] = anatomy.girdles();
        ensure!(
            front.distance(hind) > 0.01 * anatomy.leg_length(),
            "{} and {} are at one place; a quadruped's front legs must be ahead of its hind legs",
            fit.skeleton.label(anatomy.legs[0].upper),
            fit.skeleton.label(anatomy.legs[2].upper)
        );
        Ok(anatomy)
    }

    /// Moves everything to model space, in which the bones' origins are `joints`.
    pub fn place(&mut self, placement: Transform, joints: Vec<Vec3>) {
        let legs = self.legs.iter_mut().flat_map(|leg| &mut leg.points);
        let others = self.skins.iter_mut().chain([&mut self.muzzle, &mut self.tail_tip]);
        for point in legs.chain(others.flatten()) {
            *point = placement.translation + math::rotate(placement.rotation, *point);
        }
        self.joints = joints;
    }

    /// The midpoint of the shoulders, and the midpoint of the hips.
    pub fn girdles(&self) -> [Vec3; 2] {
        [0, 2].map(|left| self.legs[left].points[0].midpoint(self.legs[left + 1].points[0]))
    }

    /// The legs' mean length, in metres.
    pub fn leg_length(&self) -> f32 {
        let bones = self.legs.iter().flat_map(|leg| leg.points[..3].windows(2));
        bones.map(|ends| ends[0].distance(ends[1])).sum::<f32>() / 4.0
    }
}

struct Survey<'a> {
    fit: &'a Fit<'a>,
    hierarchy: &'a Hierarchy,
    joints: &'a [Vec3],
}

impl Survey<'_> {
    fn leg(&self, upper: usize, lower: usize, foot: Option<usize>) -> Result<Leg> {
        let (hip, knee) = (self.joints[upper], self.joints[lower]);
        let thigh = hip.distance(knee);
        ensure!(
            thigh > 1e-5,
            "{} and {} are at one place; a leg needs some length",
            self.fit.skeleton.label(upper),
            self.fit.skeleton.label(lower)
        );
        let is_clear = |end: &Vec3| end.distance(knee) > 0.1 * thigh;
        let foot = foot.filter(|&foot| is_clear(&self.joints[foot]));
        let ankle = foot.map(|foot| self.joints[foot]).or_else(|| self.far_end(lower));
        let ankle = ankle.filter(is_clear).unwrap_or(knee + (knee - hip));
        let toe = foot.and_then(|foot| self.far_end(foot)).unwrap_or(ankle);
        Ok(Leg { upper, lower, foot, points: [hip, knee, ankle, toe] })
    }

    /// Whether `bone` moves skin that is as wide as the `hind` legs are apart. Swung as a tail, it
    /// would pull the rump off the thighs.
    fn moves_rump(&self, bone: usize, hind: [&Leg; 2]) -> bool {
        let across = hind[0].points[0] - hind[1].points[0];
        let skin = self.fit.skin.iter().filter(|vertex| vertex.main_bone() == Some(bone));
        let places = skin.map(|vertex| Vec3::splat(vertex.position.dot(across) * self.fit.scale));
        let (low, high) = bounds(places);
        high.x - low.x > 0.9 * across.length_squared()
    }

    /// For each bone, whether it is `bone` or a descendant of it.
    fn family(&self, bone: usize) -> Vec<bool> {
        let mut inside = vec![false; self.hierarchy.len()];
        for &at in &self.hierarchy.order {
            inside[at] = at == bone || self.hierarchy.parent(at).is_some_and(|above| inside[above]);
        }
        inside
    }

    /// The far end of `bone` and its descendants: the centre of their farthest skin, or else the
    /// farthest bone.
    fn far_end(&self, bone: usize) -> Option<Vec3> {
        let (inside, origin) = (self.family(bone), self.joints[bone]);
        let skin = self.fit.skin.iter().filter(|it| it.main_bone().is_some_and(|at| inside[at]));
        let skin = skin.map(|vertex| vertex.position * self.fit.scale);
        let reach = farthest(origin, skin.clone()).distance(origin);
        let end = if reach > 0.0 {
            let (low, high) = bounds(skin.filter(|point| point.distance(origin) > 0.75 * reach));
            low.midpoint(high)
        } else {
            farthest(origin, (0..inside.len()).filter(|&at| inside[at]).map(|at| self.joints[at]))
        };
        (end.distance(origin) > 1e-5).then_some(end)
    }

    /// The bones from `base` to the deepest one under it.
    fn longest_chain(&self, base: usize) -> Vec<usize> {
        let inside = self.family(base);
        let last = self.hierarchy.order.iter().rfind(|&&bone| inside[bone]).unwrap_or(&base);
        [vec![base], self.hierarchy.chain(base, *last)].concat()
    }
}
