//! Separates what a body wears or holds from its flesh, mainly by shape, with bone names as
//! evidence.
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

/// Gear that protrudes from its part by more than this is not close-fitting, as a hat is.
const CLOSE: f32 = 0.12;
/// The shortest lock of hair that hangs.
const SHORTEST: f32 = 0.025;
/// The farthest that a hand reaches from its wrist, unless the bones of its fingers show more.
const HAND: f32 = 0.16;

/// The kind of loose thing that a bone and its descendants form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thing {
    /// A chain of hair or cloth.
    Hanging,
    /// A hat or a pack, which the shapes of its part cover.
    Close,
    /// A weapon, or other gear that protrudes far.
    Held,
}

#[derive(Default)]
pub(super) struct Loose {
    /// Each thing's first bone, and its kind.
    pub things: Vec<(usize, Thing)>,
    /// The first bone of each hand that holds something weighted to the hand's own bones.
    pub laden: Vec<usize>,
    /// The vertices that shapes are fitted to.
    pub flesh: Vec<SkinVertex>,
}

struct Classifier<'a> {
    survey: &'a Survey<'a>,
    /// For each bone: whether it moves only accessories, and whether it shares no vertex with
    /// another bone.
    is_apart: Vec<bool>,
    is_rigid: Vec<bool>,
    /// For each part, how far the skin of its own bones reaches in each of the `ways`.
    cores: Vec<Vec<f32>>,
    ways: Vec<Vec3>,
    /// The line segment between each bone of the body and its parent.
    limbs: Vec<[Vec3; 2]>,
}

impl Loose {
    pub fn find(fit: &Fit<'_>, hierarchy: &Hierarchy, desc: &RagdollDesc) -> Self {
        let mut loose = Self::default();
        let Some(skeleton) = &desc.skeleton else { return loose };
        let survey = &Survey::new(fit, hierarchy, desc, skeleton);
        let classifier = Classifier::new(fit, survey, desc.parts.len());
        let things = loose.add_things(&classifier);
        let palms = loose.add_laden(&classifier, desc, &things);
        let is_flesh = |vertex: &&SkinVertex| {
            let at = Affine::from(skeleton.placement).point(vertex.position);
            vertex.main_bone().is_none_or(|bone| {
                things[bone].is_none_or(|thing| thing == Thing::Close)
                    && palms[bone].is_none_or(|palm| distance_to(palm, at) < 0.04 * survey.height)
            })
        };
        let accessories = fit.accessories.iter().filter(|_| !fit.skin.is_empty());
        loose.flesh = fit.skin.iter().chain(accessories).filter(is_flesh).copied().collect();
        loose
    }

    /// Fills in `self.things`, and returns the kind of thing that each bone is in.
    fn add_things(&mut self, classifier: &Classifier<'_>) -> Vec<Option<Thing>> {
        let survey @ Survey { hierarchy, skeleton, .. } = classifier.survey;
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
            if things[bone].is_none() && !is_end && (!is_firm[bone] || classifier.is_apart[bone]) {
                things[bone] = classifier.classify(bone, ends[bone]);
                self.things.extend(things[bone].map(|thing| (bone, thing)));
            }
        }
        things
    }

    /// Fills in `laden`. Returns the palm's axis for each hand bone whose skin includes a held
    /// object: only the object's shaft is near that axis, so skin far from it is not flesh.
    fn add_laden(
        &mut self,
        classifier: &Classifier<'_>,
        desc: &RagdollDesc,
        things: &[Option<Thing>],
    ) -> Vec<Option<[Vec3; 2]>> {
        let survey @ Survey { hierarchy, .. } = classifier.survey;
        let mut palms = vec![None; hierarchy.len()];
        for end in survey.ends.iter().filter(|end| end.is_hand) {
            let (wrist, reach) = (survey.joints[end.bones[0]], classifier.hand_reach(end));
            let along = (wrist - desc.parts[end.part].position).normalize_or_zero();
            for bone in end
                .bones
                .iter()
                .flat_map(|&it| survey.family(it))
                .filter(|&it| things[it].is_none())
            {
                if survey.clouds[bone].iter().filter(|it| it.distance(wrist) > reach).count() > 3 {
                    palms[bone] = Some([wrist, wrist + along * (0.4 * reach)]);
                    self.laden.push(end.bones[0]);
                }
            }
        }
        palms
    }
}

impl<'a> Classifier<'a> {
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

    /// The kind of thing that starts at `bone`, which is in no thing yet. `end` is the hand or foot
    /// that the bone is in, if any.
    fn classify(&self, bone: usize, end: Option<&End>) -> Option<Thing> {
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
            // A weapon may be weighted to a finger bone.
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
        // Twist bones and other helpers lie along the body's bones, and a creature's extra bones
        // are already in its parts.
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
