//! Ties each of a quadruped's bones to what moves it. Parts are numbered as if none were missing.

use super::anatomy::{Anatomy, Leg};
use crate::desc::quadruped::{CHEST, HEAD, LEGS, NECK, PELVIS, TAIL};
use crate::skeleton::{Hierarchy, Ride};
use glam::Vec3;

/// The largest share of a joint's bend that a bone takes from the part across the joint.
const MOST_BEND: f32 = 0.25;

/// The rides, and where the spine bends. `is_solid` is false for a bone that is scaled flat.
pub(super) fn quadruped(
    hierarchy: &Hierarchy,
    anatomy: &Anatomy,
    is_solid: impl Fn(usize) -> bool,
) -> (Vec<Ride>, Vec3) {
    let mut rides = vec![Ride::Parent; hierarchy.len()];
    for (leg, (part, _)) in anatomy.legs.iter().zip(LEGS) {
        let mut tie = |from: usize, to: Option<usize>, part| {
            let to = to.filter(|&to| hierarchy.is_under(to, from));
            let chain = to.map_or(vec![], |to| hierarchy.chain(from, to));
            chain.into_iter().chain([from]).for_each(|bone| rides[bone] = Ride::Part(part));
        };
        tie(leg.upper, Some(leg.lower), part);
        tie(leg.lower, leg.foot, part + 1);
    }
    let tail: Vec<usize> =
        anatomy.tail.iter().copied().take_while(|&bone| is_solid(bone)).collect();
    spread(&anatomy.neck, NECK, [CHEST, HEAD], &mut rides);
    spread(&tail, TAIL, [PELVIS, TAIL], &mut rides);
    rides[anatomy.head] = Ride::Part(HEAD);

    let trunk = Trunk::new(hierarchy, anatomy, &rides, is_solid);
    let waist = trunk.tie(&mut rides);
    for &bone in &hierarchy.order {
        if rides[bone] == Ride::Parent
            && !trunk.in_limb[bone]
            && let Some(leg) = leg_followed(hierarchy, anatomy, bone)
        {
            rides[bone] = Ride::Bone(leg.lower);
        }
    }
    (rides, waist)
}

/// The leg whose foot or IK target `bone` is, for a bone that hangs from no limb.
fn leg_followed<'a>(hierarchy: &Hierarchy, anatomy: &'a Anatomy, bone: usize) -> Option<&'a Leg> {
    let is_foot = |leg: &&Leg| leg.foot.is_some_and(|foot| foot == bone);
    let gap = |leg: &Leg| anatomy.joints[bone].distance(leg.points[2]);
    let nearest = anatomy.legs.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let is_target =
        |leg: &&Leg| gap(leg) < 0.15 * anatomy.leg_length() && !hierarchy.is_under(leg.upper, bone);
    anatomy.legs.iter().find(is_foot).or(nearest.filter(is_target))
}

/// Ties a chain to `part`. The middle bone is fixed to the part, and bones nearer each end take
/// more of the rotation of the neighbouring part at that end.
fn spread(chain: &[usize], part: usize, [before, after]: [usize; 2], rides: &mut [Ride]) {
    let middle = chain.len() / 2;
    for (place, &bone) in chain.iter().enumerate() {
        let toward = if place < middle { before } else { after };
        let share = place.abs_diff(middle) as f32 / (chain.len() + 1) as f32;
        rides[bone] = if place == middle || toward == part {
            Ride::Part(part)
        } else {
            leaning(part, toward, share)
        };
    }
}

fn leaning(part: usize, toward: usize, share: f32) -> Ride {
    Ride::Between { part, toward, bend: share.min(MOST_BEND), twist: share }
}

/// The bones between the limbs. They need not form a chain, so they are assigned to parts by
/// position.
struct Trunk<'a> {
    hierarchy: &'a Hierarchy,
    anatomy: &'a Anatomy,
    /// Parents first.
    bones: Vec<usize>,
    /// For every bone, whether it is in or under a leg, the neck, the head or the tail.
    in_limb: Vec<bool>,
}

impl<'a> Trunk<'a> {
    /// `rides` must already be set for the limbs.
    fn new(
        hierarchy: &'a Hierarchy,
        anatomy: &'a Anatomy,
        rides: &[Ride],
        is_solid: impl Fn(usize) -> bool,
    ) -> Self {
        let count = hierarchy.len();
        let (mut in_limb, mut limbs) = (vec![false; count], vec![0; count]);
        for &bone in &hierarchy.order {
            let above = hierarchy.parent(bone).is_some_and(|parent| in_limb[parent]);
            in_limb[bone] = above || rides[bone] != Ride::Parent;
            if in_limb[bone] && !above {
                hierarchy.lineage(bone).for_each(|at| limbs[at] += 1);
            }
        }
        // The last bone that carries every limb. Its ancestors only position the body.
        let most = limbs.iter().copied().max().unwrap_or(0);
        let top = hierarchy.order.iter().copied().rfind(|&bone| limbs[bone] == most);
        let [front, hind] = anatomy.girdles();
        let (centre, length) = (front.midpoint(hind), front.distance(hind));
        let mut trunk = Self { hierarchy, anatomy, bones: vec![], in_limb };
        let mut inside = vec![false; count];
        for &bone in hierarchy.order.iter().filter(|&&bone| !trunk.in_limb[bone]) {
            let at = anatomy.joints[bone];
            let is_raised = at.y > 0.4 * centre.y;
            let carries = limbs[bone] > 0 && (limbs[bone] < most || Some(bone) == top);
            let is_inner = hierarchy.parent(bone).is_some_and(|parent| inside[parent])
                && trunk.is_on_midline(bone)
                && at.distance(centre) < 0.6 * length;
            let is_named = [anatomy.pelvis, anatomy.chest].contains(&Some(bone));
            inside[bone] = is_named || (is_raised && (carries || is_inner) && is_solid(bone));
        }
        trunk.bones = hierarchy.order.iter().copied().filter(|&bone| inside[bone]).collect();
        if trunk.bones.is_empty() {
            trunk.bones.extend(top);
        }
        trunk.bones.retain(|&bone| !trunk.in_limb[bone]);
        trunk
    }

    fn is_on_midline(&self, bone: usize) -> bool {
        let width = (self.anatomy.legs[0].points[0] - self.anatomy.legs[1].points[0]).x;
        self.anatomy.joints[bone].x.abs() <= 0.1 * width.abs()
    }

    /// The `allowed` trunk bone on the midline that is nearest to `point`.
    fn nearest(&self, point: Vec3, allowed: impl Fn(usize) -> bool) -> Option<usize> {
        let gap = |bone: usize| self.anatomy.joints[bone].distance(point);
        let bones = self.bones.iter().copied().filter(|&bone| allowed(bone));
        bones.filter(|&bone| self.is_on_midline(bone)).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
    }

    /// Ties each bone to the pelvis or the chest, and returns the waist, where those two parts
    /// join.
    fn tie(&self, rides: &mut [Ride]) -> Vec3 {
        let Anatomy { joints, pelvis, chest, .. } = self.anatomy;
        let [front, hind] = self.anatomy.girdles();
        let is_free = |bone: &usize| self.bones.contains(bone);
        let pelvis = pelvis.filter(is_free).or_else(|| self.nearest(hind, |_| true));
        let pelvis = pelvis.or(self.bones.first().copied());
        let chest = chest.filter(|bone| is_free(bone) && Some(*bone) != pelvis);
        let chest = chest.or_else(|| self.nearest(front, |bone| Some(bone) != pelvis));

        // The waist is at a bone's origin if one is near, so that no bone changes length as the
        // spine bends.
        let along = |point: Vec3| (point.z - hind.z) / (front.z - hind.z).max(f32::MIN_POSITIVE);
        let back = chest.map_or(front.y, |chest| joints[chest].y);
        let middle = front.midpoint(hind).with_y(back);
        let pivot = self.nearest(middle, |bone| (0.1..0.9).contains(&along(joints[bone])));
        let waist = pivot.map_or(middle, |bone| joints[bone]);

        let mut children = vec![(Vec3::ZERO, 0.0); joints.len()];
        for bone in (0..joints.len()).filter(|&bone| self.is_on_midline(bone)) {
            if let Some(parent) = self.hierarchy.parent(bone) {
                children[parent] = (children[parent].0 + joints[bone], children[parent].1 + 1.0);
            }
        }
        for &bone in &self.bones {
            let (sum, count) = children[bone];
            let end = if count > 0.0 { sum / count } else { joints[bone] };
            // A bone that moves skin is assigned by the position of that skin.
            let place = along(self.anatomy.skins[bone].unwrap_or(joints[bone].midpoint(end)));
            let (part, toward, share) = if chest.is_some() && place >= along(waist) {
                (CHEST, PELVIS, 1.0 - place)
            } else {
                (PELVIS, CHEST, place)
            };
            // Only the pelvis and chest bones are fixed to their parts, and so seed them: a
            // shoulder blade swings with its leg.
            let share = if self.is_on_midline(bone) { share.clamp(0.0, 0.5) } else { 0.0 };
            rides[bone] = leaning(part, toward, share);
        }
        for (bone, part) in [(pelvis, PELVIS), (chest, CHEST)] {
            bone.into_iter().for_each(|bone| rides[bone] = Ride::Part(part));
        }
        waist
    }
}
