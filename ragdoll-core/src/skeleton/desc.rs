//! How a character's bones are tied to its ragdoll's parts.

use super::{Dangle, Skeleton, Transform};
use crate::space::Space;

/// A skeleton, and which of its bones ride which part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkeletonDesc {
    /// The bones.
    pub skeleton: Skeleton,
    /// Takes the skeleton's own space to the desc's model space. Its scale is in metres per
    /// skeleton unit.
    pub placement: Transform,
    /// The convention in which ragdolls are seeded and read. `placement` already allows for it.
    pub space: Space,
    /// What moves each bone, in the skeleton's order. Every part needs a [`Ride::Part`] bone, and
    /// is seeded from the one nearest the skeleton's root.
    pub rides: Vec<Ride>,
    /// The hands, feet, hair, cloth and gear that move by themselves, in any order.
    pub dangles: Vec<Dangle>,
    /// The kind of body that was fitted. `None` in a desc written by hand.
    pub kind: Option<BodyKind>,
    /// The bones that the fit recognised. The rig does not read them.
    pub roles: Vec<Role>,
    /// What the fit had to guess or repair, as sentences for the user.
    pub warnings: Vec<String>,
}

impl SkeletonDesc {
    /// A skeleton that is in model space already, with what moves each of its bones.
    pub fn new(skeleton: Skeleton, rides: Vec<Ride>) -> Self {
        let (placement, space) = Default::default();
        Self {
            skeleton,
            placement,
            space,
            rides,
            dangles: vec![],
            kind: None,
            roles: vec![],
            warnings: vec![],
        }
    }

    /// The part that a bone rides or follows, if any. The rides must be valid.
    pub(crate) fn part_of(&self, mut bone: usize) -> Option<usize> {
        loop {
            bone = match self.rides[bone] {
                Ride::Part(part) | Ride::Between { part, .. } => return Some(part),
                Ride::Bone(other) => other,
                Ride::Parent => self.skeleton.bones[bone].parent?,
            };
        }
    }

    /// The index of the bone that has this role.
    pub fn role(&self, name: &str) -> Option<usize> {
        self.roles.iter().find(|role| role.name == name).map(|role| role.bone)
    }
}

/// What moves a bone while the ragdoll falls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Ride {
    /// The bone keeps the local pose that it was seeded with, as a finger does. A bone with no
    /// parent keeps its seeded pose relative to the root part's bone.
    #[default]
    Parent,
    /// The bone is fixed to the part with this index, as in the rest pose. Any difference in the
    /// seeded pose fades out in 0.3 s.
    Part(usize),
    /// The bone's origin is fixed to one part, and it takes a share of another part's rotation, as
    /// in a spine.
    Between {
        /// The part that carries the bone's origin.
        part: usize,
        /// The part across the joint.
        toward: usize,
        /// The bone's share of the joint's bend, 0 to 1.
        bend: f32,
        /// The bone's share of the joint's twist about `part`'s Y axis, 0 to 1.
        twist: f32,
    },
    /// The bone keeps its seeded pose relative to the bone with this index, as an IK target does.
    /// That other bone must ride a part.
    Bone(usize),
}

/// A bone, and what it is in the body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Role {
    /// Such as `head` or `forearm_l`. Sides are the character's own.
    pub name: String,
    /// Index into the skeleton's bones.
    pub bone: usize,
}

/// The kinds of body that can be fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Two arms, two legs and a head.
    Humanoid,
    /// Four legs under a level trunk, and a head.
    Quadruped,
    /// Any other tree of bones.
    Creature,
}

impl BodyKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Humanoid => "humanoid",
            Self::Quadruped => "quadruped",
            Self::Creature => "creature",
        }
    }
}
