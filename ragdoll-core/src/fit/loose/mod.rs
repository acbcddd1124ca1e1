//! Tells what a body wears or holds from its flesh. Shape leads, and names are evidence.
//!
//! Bare numbers are shares of the body's height.

mod survey;

pub(super) use survey::{End, Survey};

use super::find::Stuff;
use super::flesh::{distance_to, farthest};
use super::wrap::directions;
use super::{Fit, SkinVertex};
use crate::desc::RagdollDesc;
use crate::skeleton::{Affine, BodyKind, Hierarchy, Ride};
use glam::Vec3;

/// What stands out from its part by more than this is not worn close, as a hat is.
const CLOSE: f32 = 0.12;
/// The shortest lock of hair that hangs.
const SHORTEST: f32 = 0.025;
/// The farthest that a hand reaches from its wrist, unless the bones of its fingers show more.
const HAND: f32 = 0.16;

/// What a bone and all under it are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thing {
    /// A chain of hair or cloth.
    Hanging,
    /// A hat or a pack, which the shapes of its part cover.
    Close,
    /// A weapon, or other gear that stands far out.
    Held,
}

#[derive(Default)]
pub(super) struct Loose {
    /// Each with its first bone.
    pub things: Vec<(usize, Thing)>,
    /// The hands that hold something which has no bone of its own.
    pub laden: Vec<usize>,
    /// The vertices that shapes are fitted to.
    pub flesh: Vec<SkinVertex>,
}

struct Sorter<'a> {
    survey: &'a Survey<'a>,
    /// For each bone: whether it moves only accessories, and whether it shares no vertex with its parent.
    is_apart: Vec<bool>,
    is_rigid: Vec<bool>,
    /// For each part, how far the skin of its own bones reaches in each of the `ways`.
    cores: Vec<Vec<f32>>,
    ways: Vec<Vec3>,
    /// From each bone of the body to its parent.
    limbs: Vec<[Vec3; 2]>,
}

impl Loose {
    pub fn find(fit: &Fit<'_>, hierarchy: &Hierarchy, desc: &RagdollDesc) -> Self {
        let mut loose = Self::default();
        let Some(skeleton) = &desc.skeleton else { return loose };
        let survey = &Survey::new(fit, hierarchy, desc, skeleton);
        let sorter = Sorter::new(fit, survey, desc.parts.len());
        let (mut things, mut ends) = (vec![None; hierarchy.len()], vec![None; hierarchy.len()]);
        survey
            .ends
            .iter()
            .for_each(|end| end.bones.iter().for_each(|&bone| ends[bone] = Some(end)));
        let mut is_firm = vec![false; hierarchy.len()];
        for &bone in hierarchy.order.iter().filter(|&&it| !survey.is_body[it]) {
            let above = hierarchy.parent(bone).filter(|_| skeleton.rides[bone] == Ride::Parent);
            let is_end = ends[bone].is_some();
            ends[bone] = ends[bone].or(above.and_then(|it| ends[it]));
            things[bone] = above.and_then(|it| things[it]);
            is_firm[bone] = survey.stuff[bone] == Some(Stuff::Firm)
                || (survey.stuff[bone].is_none() && above.is_some_and(|it| is_firm[it]));
            if things[bone].is_none() && !is_end && (!is_firm[bone] || sorter.is_apart[bone]) {
                things[bone] = sorter.sort(bone, ends[bone]);
                loose.things.extend(things[bone].map(|thing| (bone, thing)));
            }
        }

        // Only the shaft of what a hand's own bones hold is anywhere near its axis.
        let mut grips = vec![None; hierarchy.len()];
        for end in survey.ends.iter().filter(|end| end.is_hand) {
            let (wrist, reach) = (survey.joints[end.bones[0]], sorter.hand_reach(end));
            let along = (wrist - desc.parts[end.part].position).normalize_or_zero();
            for bone in end
                .bones
                .iter()
                .flat_map(|&it| survey.family(it))
                .filter(|&it| things[it].is_none())
            {
                if survey.clouds[bone].iter().filter(|it| it.distance(wrist) > reach).count() > 3 {
                    grips[bone] = Some([wrist, wrist + along * (0.4 * reach)]);
                    loose.laden.push(end.bones[0]);
                }
            }
        }
        let is_flesh = |vertex: &&SkinVertex| {
            let at = Affine::from(skeleton.placement).point(vertex.position);
            vertex.main_bone().is_none_or(|bone| {
                things[bone].is_none_or(|thing| thing == Thing::Close)
                    && grips[bone].is_none_or(|palm| distance_to(palm, at) < 0.04 * survey.height)
            })
        };
        let accessories = fit.accessories.iter().filter(|_| !fit.skin.is_empty());
        loose.flesh = fit.skin.iter().chain(accessories).filter(is_flesh).copied().collect();
        loose
    }
}

impl<'a> Sorter<'a> {
    fn new(fit: &Fit<'_>, survey: &'a Survey<'a>, parts: usize) -> Self {
        let (hierarchy, count) = (survey.hierarchy, survey.joints.len());
        let (mut is_apart, mut is_rigid) = (vec![false; count], vec![true; count]);
        fit.accessory_bones(hierarchy).into_iter().for_each(|bone| is_apart[bone] = true);
        for vertex in fit.skin {
            let whole: f32 = vertex.weights.iter().sum();
            let shared = vertex
                .bones
                .into_iter()
                .zip(vertex.weights)
                .filter(|it| it.1 > 0.02 * whole && it.1 < 0.98 * whole);
            shared.for_each(|(bone, _)| is_rigid[bone as usize] = false);
        }
        let ways: Vec<Vec3> = directions(2).collect();
        let (mut cores, mut limbs) = (vec![vec![f32::MIN; ways.len()]; parts], vec![]);
        for bone in (0..count).filter(|&bone| survey.is_body[bone]) {
            let Some(part) = survey.skeleton.part_of(bone) else { continue };
            for (reach, &way) in cores[part].iter_mut().zip(&ways) {
                let points = survey.clouds[bone].iter().chain([&survey.joints[bone]]);
                *reach = points.map(|it| it.dot(way)).fold(*reach, f32::max);
            }
            let above = hierarchy.parent(bone).filter(|&it| survey.skeleton.part_of(it).is_some());
            limbs.extend(above.map(|above| [survey.joints[above], survey.joints[bone]]));
        }
        Self { survey, is_apart, is_rigid, cores, ways, limbs }
    }

    /// What starts at a `bone` that is in no thing yet, and may be in a hand or a foot.
    fn sort(&self, bone: usize, end: Option<&End>) -> Option<Thing> {
        let survey @ Survey { height, .. } = self.survey;
        let (stuff, part) = (survey.stuff[bone], survey.skeleton.part_of(bone)?);
        // A socket, or the root of a skirt, is not the thing itself.
        if survey.clouds[bone].is_empty() && (stuff.is_none() || survey.skin(bone).next().is_none())
        {
            return None;
        }
        let (origin, kind) = (survey.joints[bone], survey.skeleton.kind);
        let skin: Vec<Vec3> = survey.skin(bone).map(|it| it.1).collect();
        let tip = farthest(origin, skin.iter().copied());
        let is_named = stuff == Some(Stuff::Hanging)
            || (stuff == Some(Stuff::Appendage) && kind == Some(BodyKind::Humanoid));
        if is_named {
            return (tip.distance(origin) > SHORTEST * height).then_some(Thing::Hanging);
        }
        let is_gear = self.is_apart[bone] || stuff == Some(Stuff::Gear);
        if let Some(end) = end {
            let wrist = survey.joints[end.bones[0]];
            let is_far = farthest(wrist, skin.into_iter()).distance(wrist) > self.hand_reach(end);
            // A finger may be what a weapon is weighted to.
            let is_own = self.is_rigid[bone] && survey.skin(bone).all(|it| it.0 == bone);
            return (is_gear || (end.is_hand && is_far && is_own)).then_some(Thing::Held);
        }
        let reach = |way: &Vec3| skin.iter().map(|it| it.dot(*way)).fold(f32::MIN, f32::max);
        let out = self
            .ways
            .iter()
            .zip(&self.cores[part])
            .map(|(way, core)| reach(way) - core)
            .fold(0.0, f32::max);
        let links = || survey.family(bone).filter(|&it| !survey.clouds[it].is_empty());
        if is_gear {
            return Some(if out > CLOSE * height { Thing::Held } else { Thing::Close });
        }
        // Twist bones and their like lie along the body's own, and an animal's other bones are in its parts.
        let is_inner = |it: usize| {
            self.limbs.iter().any(|&limb| distance_to(limb, survey.joints[it]) < 0.015 * height)
        };
        if out < CLOSE * height || kind == Some(BodyKind::Creature) || links().all(is_inner) {
            return None;
        }
        let way = (tip - origin).normalize_or_zero();
        match links().count() {
            1 => (self.is_rigid[bone] && kind == Some(BodyKind::Humanoid)).then_some(Thing::Held),
            count => (way.y < -0.5 || (count > 2 && kind == Some(BodyKind::Humanoid)))
                .then_some(Thing::Hanging),
        }
    }

    /// The farthest that a hand's own skin can be from its wrist, in metres.
    fn hand_reach(&self, end: &End) -> f32 {
        let survey = self.survey;
        let wrist = survey.joints[end.bones[0]];
        let fingers =
            end.bones.iter().flat_map(|&it| survey.family(it)).filter(|&it| !self.is_rigid[it]);
        (1.6 * farthest(wrist, fingers.map(|it| survey.joints[it])).distance(wrist))
            .max(HAND * survey.height)
    }
}
