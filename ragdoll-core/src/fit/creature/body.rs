//! Separates the bones of a creature's body from root and control bones, which only position or
//! animate it.

use crate::fit::find::Stuff;
use crate::fit::flesh::{bounds, farthest};
use crate::fit::{Fit, skin};
use crate::skeleton::{Affine, Hierarchy, Transform};
use glam::Vec3;

/// The size of a body that is one point with no skin, in metres.
const POINT_SIZE: f32 = 1.0;

/// Points are in metres, with Y up. Lists have an entry for every bone.
pub(super) struct Body<'a> {
    pub hierarchy: &'a Hierarchy,
    pub joints: Vec<Vec3>,
    /// The skin that moves mostly with the bone.
    pub clouds: Vec<Vec<Vec3>>,
    pub stuff: Vec<Option<Stuff>>,
    /// The farthest skin that moves mostly with the bone, or else the bone's origin.
    pub tips: Vec<Vec3>,
    /// Whether the bone could start a part: it moves skin, or the character has no skin.
    pub fleshy: Vec<bool>,
    /// The bone's children that are fleshy or have a fleshy descendant.
    pub children: Vec<Vec<usize>>,
    /// The first bone of the body.
    pub root: usize,
    /// Whether the bone is `root`, or reached from there through `children`.
    pub inside: Vec<bool>,
    /// The diagonal of the body's bounding box.
    pub size: f32,
}

impl<'a> Body<'a> {
    pub fn new(
        fit: &Fit<'_>,
        hierarchy: &'a Hierarchy,
        pose: &[Transform],
        placement: Transform,
    ) -> Self {
        let (outer, mut placed) = (Affine::from(placement), vec![]);
        hierarchy.place_all(pose, outer, &mut placed);
        let joints: Vec<Vec3> = placed.iter().map(|bone| bone.origin).collect();
        let count = hierarchy.len();
        let clouds = skin::by_bone(fit.skin, outer, count);
        let tips = joints
            .iter()
            .zip(&clouds)
            .map(|(&at, own)| farthest(at, own.iter().copied()))
            .collect();
        let stuff = Stuff::of_bones(&hierarchy.skeleton);
        let skinned: Vec<bool> = clouds.iter().map(|own| !own.is_empty()).collect();
        let has_skin = skinned.contains(&true);
        let fleshy = fleshy_bones(hierarchy, &placed, &stuff, skinned, has_skin);

        let (mut children, mut weights) = (vec![vec![]; count], vec![0; count]);
        for &bone in hierarchy.order.iter().rev() {
            weights[bone] += usize::from(fleshy[bone]);
            if let Some(parent) = hierarchy.parent(bone).filter(|_| weights[bone] > 0) {
                weights[parent] += weights[bone];
                children[parent].insert(0, bone);
            }
        }
        let roots = hierarchy.order.iter().rev().filter(|&&bone| hierarchy.parent(bone).is_none());
        let root = roots.max_by_key(|&&bone| weights[bone]).copied().unwrap_or(0);
        let inside = vec![false; count];
        let mut body = Self {
            hierarchy,
            joints,
            clouds,
            stuff,
            tips,
            fleshy,
            children,
            root,
            inside,
            size: 0.0,
        };
        while let Some(next) = body.carried(has_skin, &weights) {
            body.root = next;
        }
        body.measure();
        body
    }

    /// The child that the body starts at or under, if `root` only positions the body. `weights`
    /// counts the fleshy bones in and under each bone.
    fn carried(&self, has_skin: bool, weights: &[usize]) -> Option<usize> {
        let children = &self.children[self.root];
        // Beside the body there may be IK feet, which are a bone and perhaps its end marker.
        let stub = if has_skin { 1 } else { 2 };
        let mut long = children.iter().filter(|&&it| children.len() == 1 || weights[it] > stub);
        let next = *long.next().filter(|_| long.next().is_none())?;
        if has_skin {
            return (!self.fleshy[self.root]).then_some(next);
        }
        let name = self.hierarchy.skeleton.bones[self.root].name.to_lowercase();
        let (at, step) = (self.joints[self.root], self.joints[next] - self.joints[self.root]);
        let is_named = ["root", "armature", "scene"].iter().any(|word| name.contains(word));
        let is_stand = at.length() <= 0.01 * step.length() && self.children[next].len() > 1;
        (is_named || is_stand || step.length() < 1e-6).then_some(next)
    }

    fn measure(&mut self) {
        self.inside[self.root] = true;
        for &bone in &self.hierarchy.order {
            for &child in &self.children[bone] {
                self.inside[child] |= self.inside[bone];
            }
        }
        let (low, high) =
            bounds(self.bones().flat_map(|bone| [self.joints[bone], self.tips[bone]]));
        self.size = Some(low.distance(high)).filter(|&size| size > 1e-5).unwrap_or(POINT_SIZE);
    }

    /// A bone of the body, and its descendants that lead to flesh.
    pub fn family(&self, bone: usize) -> impl Iterator<Item = usize> {
        let mut open = vec![bone];
        std::iter::from_fn(move || open.pop().inspect(|&it| open.extend(&self.children[it])))
    }

    /// The body's bones, parents first.
    pub fn bones(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.hierarchy.order.iter().copied().filter(|&bone| self.inside[bone])
    }
}

/// For each bone, whether it could start a part. Collapsed bones and worn things cannot. With no
/// skin, any other bone can, unless it is a control.
fn fleshy_bones(
    hierarchy: &Hierarchy,
    placed: &[Affine],
    stuff: &[Option<Stuff>],
    skinned: Vec<bool>,
    has_skin: bool,
) -> Vec<bool> {
    let count = hierarchy.len();
    let mut fleshy = skinned;
    let (mut steers, mut worn) = (vec![false; count], vec![false; count]);
    for &bone in &hierarchy.order {
        steers[bone] = is_control(&hierarchy.skeleton.bones[bone].name)
            || hierarchy.parent(bone).is_some_and(|parent| steers[parent]);
        worn[bone] = matches!(stuff[bone], Some(Stuff::Hanging | Stuff::Gear))
            || hierarchy.parent(bone).is_some_and(|parent| worn[parent]);
    }
    // A name alone does not rule out most of a skeleton.
    let trust_names = 3 * steers.iter().filter(|&&it| it).count() < 2 * count;
    let is_dressed = (0..count).any(|bone| {
        !worn[bone] && if has_skin { fleshy[bone] } else { hierarchy.parent(bone).is_some() }
    });
    for bone in 0..count {
        fleshy[bone] |= !(has_skin || trust_names && steers[bone]);
        fleshy[bone] &= !(placed[bone].is_collapsed() || is_dressed && worn[bone]);
    }
    fleshy
}

/// Whether a name is that of an animator's handle, such as `ik_foot_l` or `PoleTarget.L`.
fn is_control(name: &str) -> bool {
    let mixed_case = name.contains(char::is_lowercase);
    let is_word = |word: &str| {
        let lower = word.to_lowercase();
        lower == "ik"
            || (mixed_case && word.contains("IK"))
            || ["pole", "ctrl", "control"].iter().any(|start| lower.starts_with(start))
            || lower.ends_with("target")
    };
    name.split(|letter: char| !letter.is_alphabetic()).any(is_word)
}
