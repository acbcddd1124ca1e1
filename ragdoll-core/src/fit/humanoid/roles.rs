//! Which bone is what in a humanoid, however that was found.

use crate::error::{Error, ErrorKind, Result, ensure};
use crate::fit::names;
use crate::limits::{MAX_RIG_SIZE, MIN_SHAPE_SIZE};
use crate::skeleton::{Hierarchy, Role, Skeleton};
use glam::Vec3;

/// The roles that a humanoid needs: the pelvis and head, then three for each limb.
pub(in crate::fit) const HUMANOID: [&str; 14] = [
    "pelvis",
    "head",
    "upper_arm_l",
    "forearm_l",
    "hand_l",
    "thigh_l",
    "calf_l",
    "foot_l",
    "upper_arm_r",
    "forearm_r",
    "hand_r",
    "thigh_r",
    "calf_r",
    "foot_r",
];

/// The bone, if any, for each of [`HUMANOID`].
pub(super) type Found = [Option<usize>; HUMANOID.len()];

/// The bones of a humanoid. Pairs are left, then right, and limbs run from the trunk outward.
pub(super) struct Humanoid {
    pub pelvis: usize,
    /// From the pelvis's child up to the chest, which the arms and the neck branch from.
    pub spine: Vec<usize>,
    /// From the chest's child up to and including the head.
    pub neck: Vec<usize>,
    pub arms: [[usize; 3]; 2],
    pub legs: [[usize; 3]; 2],
    /// IK targets, each with the hand or foot that it stands for.
    pub targets: Vec<(usize, usize)>,
}

impl Humanoid {
    /// Checks that every role has a bone, and that they hang together as a body does.
    pub fn new(found: Found, hierarchy: &Hierarchy) -> Result<Self> {
        let bones = require(found)?;
        let label = |bone| hierarchy.skeleton.label(bone);
        let [pelvis, head, ..] = bones;
        let limb = |first: usize| [bones[first], bones[first + 1], bones[first + 2]];
        let (arms, legs) = ([limb(2), limb(8)], [limb(5), limb(11)]);
        let limbs = arms.iter().chain(&legs);
        let links = limbs.flat_map(|&[a, b, c]| [(pelvis, a), (a, b), (b, c)]);
        for (above, below) in links.chain([(pelvis, head)]) {
            ensure!(
                hierarchy.is_under(below, above),
                "not a humanoid: {} must hang from {}",
                label(below),
                label(above)
            );
        }
        let carries_arms = |&bone: &usize| arms.iter().all(|arm| hierarchy.is_under(arm[0], bone));
        let chest = hierarchy.lineage(head).skip(1).find(carries_arms).unwrap_or(pelvis);
        ensure!(
            chest != pelvis,
            "not a humanoid: no spine bone under {} carries both arms and the head",
            label(pelvis)
        );
        let targets = hierarchy.skeleton.bones.iter().enumerate().filter_map(|(bone, about)| {
            let role = names::ik_target(&about.name)?;
            Some((bone, bones[HUMANOID.iter().position(|&name| name == role)?]))
        });
        let (spine, neck) = (hierarchy.chain(pelvis, chest), hierarchy.chain(chest, head));
        Ok(Self { pelvis, spine, neck, arms, legs, targets: targets.collect() })
    }

    pub fn chest(&self) -> usize {
        self.spine[self.spine.len() - 1]
    }

    pub fn head(&self) -> usize {
        self.neck[self.neck.len() - 1]
    }

    /// The point between the hips, given every bone's origin.
    pub fn hips(&self, joints: &[Vec3]) -> Vec3 {
        joints[self.legs[0][0]].midpoint(joints[self.legs[1][0]])
    }

    /// The place in the spine of the bone at whose origin the torso bends: the one nearest to a
    /// third of the way from the hips to the neck.
    pub fn waist(&self, joints: &[Vec3]) -> usize {
        let ideal = self.hips(joints).lerp(joints[self.neck[0]], 1.0 / 3.0);
        let miss = |place: &usize| joints[self.spine[*place]].distance(ideal);
        (0..self.spine.len()).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(0)
    }

    /// The height of a person with these legs and this trunk.
    pub fn height(&self, joints: &[Vec3]) -> f32 {
        let [hip, knee, ankle] = self.legs[0].map(|bone| joints[bone]);
        let trunk = self.hips(joints).distance(joints[self.neck[0]]);
        (hip.distance(knee) + knee.distance(ankle) + trunk) / 0.79
    }

    /// Checks that joints which need a direction between them are apart. `joints` are in metres.
    pub fn check_lengths(&self, skeleton: &Skeleton, joints: &[Vec3]) -> Result<()> {
        let Self { arms, legs, .. } = self;
        let along = arms.iter().chain(legs).flat_map(|&[a, b, c]| [(a, b), (b, c)]);
        let waist = self.spine[self.waist(joints)];
        let across = [(legs[0][0], legs[1][0]), (arms[0][0], arms[1][0]), (waist, self.neck[0])];
        for (a, b) in along.chain(across) {
            let apart = joints[a].distance(joints[b]);
            ensure!(
                (MIN_SHAPE_SIZE..=MAX_RIG_SIZE).contains(&apart),
                "{} and {} are {apart} m apart at rest; they must be from {MIN_SHAPE_SIZE} to \
                 {MAX_RIG_SIZE} m apart. Check their transforms and the scale",
                skeleton.label(a),
                skeleton.label(b)
            );
        }
        let height = self.height(joints);
        ensure!(
            height <= MAX_RIG_SIZE * 0.75,
            "the figure is about {height:.0} m tall, which is too large for a rig. Give its scale \
             in metres per unit, such as 0.01 for centimetres"
        );
        Ok(())
    }

    pub fn list(&self) -> Vec<Role> {
        let limbs = [self.arms[0], self.legs[0], self.arms[1], self.legs[1]];
        let bones = [self.pelvis, self.head()].into_iter().chain(limbs.into_iter().flatten());
        let neck = (self.neck.len() > 1).then_some(("neck", self.neck[0]));
        let trunk = [("spine", self.spine[0]), ("chest", self.chest())].into_iter().chain(neck);
        let roles = HUMANOID.into_iter().zip(bones).chain(trunk);
        roles.map(|(name, bone)| Role { name: name.into(), bone }).collect()
    }
}

fn require(found: Found) -> Result<[usize; HUMANOID.len()]> {
    let describe = |role: &str| match names::unreal_name(role) {
        name if name == role => format!("`{role}`"),
        name => format!("`{role}` (named `{name}`)"),
    };
    let missing = HUMANOID.iter().zip(found).filter(|(_, bone)| bone.is_none());
    let missing: Vec<String> = missing.map(|(role, _)| describe(role)).collect();
    if missing.is_empty() {
        return Ok(found.map(Option::unwrap_or_default));
    }
    let missing = missing.join(", ");
    let message = format!("not a humanoid with Unreal's bone names: no bone fits {missing}");
    Err(Error::new(ErrorKind::Invalid, message))
}
