//! A fitted body's bones and skin in model space, prepared for the search for loose things.

use crate::desc::RagdollDesc;
use crate::fit::find::Stuff;
use crate::fit::{Fit, skin};
use crate::math;
use crate::skeleton::{Hierarchy, Ride, SkeletonDesc};
use glam::Vec3;

/// The roles of hands, and then of feet.
const ENDS: [&str; 8] =
    ["hand_l", "hand_r", "foot_l", "foot_r", "foot_fl", "foot_fr", "foot_bl", "foot_br"];

/// A hand or a foot.
pub(in crate::fit) struct End {
    /// The bone with the role, and any others that start at its joint, as fingers do where there is
    /// no palm.
    pub bones: Vec<usize>,
    pub part: usize,
    pub is_hand: bool,
}

/// Every list but `ends` has an entry for each bone.
pub(in crate::fit) struct Survey<'a> {
    pub hierarchy: &'a Hierarchy,
    pub skeleton: &'a SkeletonDesc,
    pub joints: Vec<Vec3>,
    /// The skin and the accessories that move mostly with the bone.
    pub clouds: Vec<Vec<Vec3>>,
    pub children: Vec<Vec<usize>>,
    pub stuff: Vec<Option<Stuff>>,
    /// Whether the bone rides a part, or is an ancestor of a bone that does.
    pub is_body: Vec<bool>,
    pub ends: Vec<End>,
    /// The height of the top of the body's shapes, in metres.
    pub height: f32,
}

impl<'a> Survey<'a> {
    pub fn new(
        fit: &Fit<'_>,
        hierarchy: &'a Hierarchy,
        desc: &RagdollDesc,
        skeleton: &'a SkeletonDesc,
    ) -> Self {
        let (count, placement) = (hierarchy.len(), skeleton.placement);
        let mut is_body: Vec<bool> = skeleton
            .rides
            .iter()
            .map(|it| matches!(it, Ride::Part(_) | Ride::Between { .. }))
            .collect();
        let mut children = vec![vec![]; count];
        for &bone in hierarchy.order.iter().rev() {
            if let Some(parent) = hierarchy.parent(bone) {
                is_body[parent] |= is_body[bone];
                children[parent].push(bone);
            }
        }
        let tops = desc.parts.iter().flat_map(|part| {
            let up = math::rotate(part.rotation.conjugate(), Vec3::Y);
            part.shapes
                .iter()
                .map(move |it| part.position.y + it.centre().dot(up) + it.half_extent(up))
        });
        let mut survey = Self {
            hierarchy,
            skeleton,
            joints: hierarchy.origins(&fit.skeleton.rest_pose(), placement),
            clouds: skin::by_bone(fit.skin.iter().chain(fit.accessories), placement.into(), count),
            stuff: Stuff::of_bones(fit.skeleton),
            children,
            is_body,
            ends: vec![],
            height: tops.fold(1e-3, f32::max),
        };
        // A hand or foot may be parented elsewhere, as an IK bone is. Its limb then has another
        // bone at the same joint, whose ancestors in that part belong to the body.
        for end in ENDS.into_iter().filter_map(|role| skeleton.role(role)) {
            for bone in (0..count).filter(|&it| {
                survey.joints[it].distance(survey.joints[end]) < 0.005 * survey.height
            }) {
                let above = hierarchy.lineage(bone).skip(1).take_while(|&it| {
                    survey.joints[it].distance(survey.joints[end]) >= 0.005 * survey.height
                });
                above
                    .filter(|&it| skeleton.part_of(it) == skeleton.part_of(end))
                    .for_each(|it| survey.is_body[it] = true);
            }
        }
        for role in ENDS {
            survey.ends.extend(survey.end(role));
        }
        survey
    }

    fn end(&self, role: &str) -> Option<End> {
        let bone = self.skeleton.role(role)?;
        let part = self.skeleton.part_of(bone)?;
        let lead =
            self.hierarchy.order.iter().find(|&&it| self.skeleton.rides[it] == Ride::Part(part));
        let is_free = |it: usize| {
            Some(&it) != lead
                && self.skeleton.part_of(it) == Some(part)
                && !self.children[it].iter().any(|&child| self.is_body[child])
                && !self.ends.iter().any(|end| end.bones.contains(&it))
        };
        let is_beside = |&it: &usize| {
            let is_kin = it == bone
                || self.hierarchy.is_under(it, bone)
                || self.hierarchy.is_under(bone, it);
            self.joints[it].distance(self.joints[bone]) < 0.005 * self.height
                && !is_kin
                && self.stuff[it].is_none()
                && is_free(it)
                && self.skin(it).next().is_some()
                && self.hierarchy.parent(it).is_none_or(|above| self.is_body[above])
        };
        let others = (0..self.joints.len()).filter(is_beside).take(7);
        is_free(bone).then(|| End {
            bones: [bone].into_iter().chain(others).collect(),
            part,
            is_hand: role.starts_with("hand"),
        })
    }

    /// A bone and its descendants, parents first.
    pub fn family(&self, bone: usize) -> impl Iterator<Item = usize> + Clone {
        let mut open = vec![bone];
        std::iter::from_fn(move || open.pop().inspect(|&it| open.extend(&self.children[it])))
    }

    /// The vertices of a bone and its descendants, each with its bone.
    pub fn skin(&self, bone: usize) -> impl Iterator<Item = (usize, Vec3)> + Clone {
        self.family(bone).flat_map(|it| self.clouds[it].iter().map(move |&point| (it, point)))
    }
}
