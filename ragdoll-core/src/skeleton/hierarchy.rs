//! A skeleton's parents, checked and sorted, and the walks over them.

use super::{Affine, Skeleton, Transform};
use crate::error::{Result, ensure};
use crate::limits::{MAX_BONE_OFFSET, MAX_BONE_SCALE, MAX_BONES};
use crate::math;
use glam::Vec3;

/// A skeleton whose bones form trees.
#[derive(Debug)]
pub(crate) struct Hierarchy {
    pub skeleton: Skeleton,
    /// Every bone, by its depth, so parents come before children.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub fn new(skeleton: &Skeleton) -> Result<Self> {
        let count = skeleton.bones.len();
        ensure!(count > 0, "the skeleton has no bones");
        ensure!(
            count <= MAX_BONES,
            TooLarge,
            "the skeleton has {count} bones; the limit is {MAX_BONES}"
        );
        let mut order = Vec::with_capacity(count);
        let mut children = vec![vec![]; count];
        for (index, bone) in skeleton.bones.iter().enumerate() {
            let Some(parent) = bone.parent else {
                order.push(index);
                continue;
            };
            ensure!(
                parent < count,
                "{}: `parent` is {parent}, but there are {count} bones",
                skeleton.label(index)
            );
            children[parent].push(index);
        }
        let mut reached = vec![false; count];
        let mut next = 0;
        while let Some(&bone) = order.get(next) {
            reached[bone] = true;
            order.extend(&children[bone]);
            next += 1;
        }
        let hierarchy = Self { skeleton: skeleton.clone(), order };
        // Climbing as many steps as there are bones can only end inside a loop.
        let stray = reached.iter().position(|reached| !reached);
        if let Some(bone) = stray.and_then(|bone| hierarchy.lineage(bone).nth(count)) {
            ensure!(false, "{} is its own ancestor; bones must form trees", skeleton.label(bone));
        }
        Ok(hierarchy)
    }

    pub fn len(&self) -> usize {
        self.skeleton.bones.len()
    }

    pub fn parent(&self, bone: usize) -> Option<usize> {
        self.skeleton.bones[bone].parent
    }

    /// `bone`, its parent, and so on up to a root.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parent(bone))
    }

    /// Whether `ancestor` is above `bone`, and is not `bone` itself.
    pub fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).skip(1).any(|above| above == ancestor)
    }

    /// The bones from the child of `ancestor` down to `bone`.
    pub fn chain(&self, ancestor: usize, bone: usize) -> Vec<usize> {
        let mut chain: Vec<_> = self.lineage(bone).take_while(|&at| at != ancestor).collect();
        chain.reverse();
        chain
    }

    /// Checks that `pose` has a usable transform for every bone. `unit` is metres per skeleton
    /// unit.
    pub fn check_pose(&self, pose: &[Transform], unit: f32) -> Result<()> {
        ensure!(
            pose.len() == self.len(),
            "the pose has {} transforms, but the skeleton has {} bones",
            pose.len(),
            self.len()
        );
        // Only the last two scales are kept, since one for each bone would not fit on a fiber's
        // stack.
        let mut known = [(None, unit); 2];
        for &bone in &self.order {
            let Transform { translation, rotation, scale } = pose[bone];
            let label = || self.skeleton.label(bone);
            let walk = || {
                self.lineage(bone)
                    .skip(1)
                    .fold(unit, |all, at| all * pose[at].scale.abs().max_element())
            };
            let outer =
                known.iter().find(|it| it.0 == self.parent(bone)).map_or_else(walk, |it| it.1);
            let whole = outer * scale.abs().max_element();
            known = [(self.parent(bone), outer), (Some(bone), whole)];
            ensure!(
                translation.length() * outer <= MAX_BONE_OFFSET,
                "{}: `translation` is {translation}; it must be within {MAX_BONE_OFFSET:e} m",
                label()
            );
            ensure!(
                math::is_rotation(rotation),
                "{}: `rotation` is {rotation}; it must be a unit quaternion",
                label()
            );
            ensure!(
                scale.is_finite() && whole <= MAX_BONE_SCALE,
                "{}: `scale` is {scale}; with its ancestors' it must be at most {MAX_BONE_SCALE:e}",
                label()
            );
        }
        Ok(())
    }

    /// Replaces `placed` with every bone of a checked `pose`, in the space that `outer` leads to.
    pub fn place_all(&self, pose: &[Transform], outer: Affine, placed: &mut Vec<Affine>) {
        placed.resize(self.len(), outer);
        for &bone in &self.order {
            placed[bone] =
                self.parent(bone).map_or(outer, |parent| placed[parent]) * pose[bone].into();
        }
    }

    /// Every bone's origin, in the space that `outer` leads to.
    pub fn origins(&self, pose: &[Transform], outer: Transform) -> Vec<Vec3> {
        let mut placed = vec![];
        self.place_all(pose, outer.into(), &mut placed);
        placed.iter().map(|bone| bone.origin).collect()
    }

    /// A bone's name in lower case, without an exporter's namespace.
    pub fn plain_name(&self, bone: usize) -> String {
        let name = &self.skeleton.bones[bone].name;
        name.rsplit([':', '|']).next().unwrap_or(name).to_ascii_lowercase()
    }

    /// One bone of a checked `pose`, in the space that `outer` leads to.
    pub fn place(&self, pose: &[Transform], outer: Affine, bone: usize) -> Affine {
        let above = self.lineage(bone).skip(1);
        outer * above.fold(pose[bone].into(), |to, at| Affine::from(pose[at]) * to)
    }

    /// [`Self::place`], but a collapsed bone is an error.
    pub fn place_solid(&self, pose: &[Transform], outer: Affine, bone: usize) -> Result<Affine> {
        self.check_solid(pose, bone, self.place(pose, outer, bone))
    }

    /// Fails if a bone, as `placed` by a `pose`, is collapsed.
    pub fn check_solid(&self, pose: &[Transform], bone: usize, placed: Affine) -> Result<Affine> {
        if placed.is_collapsed() {
            let smallest = |bone: &usize| pose[*bone].scale.abs().min_element();
            let culprit = self.lineage(bone).min_by(|a, b| smallest(a).total_cmp(&smallest(b)));
            let culprit = culprit.unwrap_or(bone);
            ensure!(
                false,
                "{}: `scale` is {}, which flattens a bone that moves with the ragdoll",
                self.skeleton.label(culprit),
                pose[culprit].scale
            );
        }
        Ok(placed)
    }
}
