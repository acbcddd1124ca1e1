//! Arranges the bones that were found as a humanoid, and checks their hierarchy.

use crate::desc::humanoid::{ARMS, LEGS};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::fit::find::{Found, HUMAN_LIMBS};
use crate::skeleton::{Hierarchy, Role};

/// The upper part of each limb, in the order of [`Humanoid::limbs`].
pub(super) const UPPER_PARTS: [usize; 4] = [ARMS[0], ARMS[1], LEGS[0], LEGS[1]];

/// The bones of an arm or a leg.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub root: usize,
    /// The forearm or calf. A limb without one is a single part.
    pub middle: Option<usize>,
    /// The hand or foot, which may be an IK bone anywhere in the skeleton.
    pub end: Option<usize>,
}

impl Limb {
    pub fn bones(&self) -> impl Iterator<Item = usize> + use<> {
        [Some(self.root), self.middle, self.end].into_iter().flatten()
    }

    /// The bone that carries the hand or foot.
    pub fn last(&self) -> usize {
        self.middle.unwrap_or(self.root)
    }
}

/// The bones of a humanoid.
pub(super) struct Humanoid {
    pub pelvis: usize,
    /// From above the pelvis up to and including the chest. Empty if the trunk is one bone.
    pub spine: Vec<usize>,
    /// From above the chest up to and including the head.
    pub neck: Vec<usize>,
    /// The left and right arms, then the left and right legs.
    pub limbs: [Limb; 4],
}

impl Humanoid {
    pub fn new(found: &Found, hierarchy: &Hierarchy) -> Result<Self> {
        let need = |role: &str| {
            let missing = || format!("not a humanoid: no bone fits `{role}`");
            found.role(role).ok_or_else(|| Error::new(ErrorKind::Invalid, missing()))
        };
        let head = need("head")?;
        let [arm_l, arm_r, leg_l, leg_r] = HUMAN_LIMBS.map(|[root, middle, end]| -> Result<Limb> {
            Ok(Limb { root: need(root)?, middle: found.role(middle), end: found.role(end) })
        });
        let limbs = [arm_l?, arm_r?, leg_l?, leg_r?];
        let roots = limbs.map(|limb| limb.root);

        let branch = fork(hierarchy, &[head, roots[0], roots[1]]);
        let chest = found.role("chest").or(branch).map_or_else(|| need("chest"), Ok)?;
        let hub = fork(hierarchy, &[roots[2], roots[3], chest]);
        // If the legs are siblings of the trunk's only bone, their common ancestor is the pelvis.
        let pelvis =
            found.role("pelvis").filter(|&pelvis| pelvis != chest).or(hub).unwrap_or(chest);

        let spine = if pelvis == chest { vec![] } else { path(hierarchy, pelvis, chest) };
        let roles = Self { pelvis, spine, neck: path(hierarchy, chest, head), limbs };
        roles.check(hierarchy)?;
        Ok(roles)
    }

    /// Checks that no bone has two places in the body, and that no limb is upside down.
    fn check(&self, hierarchy: &Hierarchy) -> Result<()> {
        let label = |bone| hierarchy.skeleton.label(bone);
        let mut taken = vec![false; hierarchy.len()];
        let trunk = [self.pelvis].into_iter().chain(self.spine.iter().chain(&self.neck).copied());
        for bone in trunk.chain(self.limbs.iter().flat_map(Limb::bones)) {
            ensure!(
                !std::mem::replace(&mut taken[bone], true),
                "not a humanoid: {} is in two parts of the body",
                label(bone)
            );
        }
        for limb in &self.limbs {
            for (above, below) in limb.bones().zip(limb.bones().skip(1)) {
                ensure!(
                    !hierarchy.is_under(above, below),
                    "not a humanoid: {} must not hang from {}",
                    label(above),
                    label(below)
                );
            }
        }
        Ok(())
    }

    pub fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(self.pelvis)
    }

    pub fn head(&self) -> usize {
        self.neck[self.neck.len() - 1]
    }

    pub fn list(&self) -> Vec<Role> {
        let limb = |at: usize| {
            let Limb { root, middle, end } = self.limbs[at];
            HUMAN_LIMBS[at].into_iter().zip([Some(root), middle, end])
        };
        let first = [("pelvis", Some(self.pelvis)), ("head", Some(self.head()))];
        let last = [
            ("spine", self.spine.first().copied()),
            ("chest", Some(self.chest())),
            ("neck", (self.neck.len() > 1).then_some(self.neck[0])),
        ];
        let roles = first.into_iter().chain([0, 2, 1, 3].into_iter().flat_map(limb)).chain(last);
        roles.filter_map(|(name, bone)| Some(Role { name: name.into(), bone: bone? })).collect()
    }
}

/// The lowest common ancestor of `bones`, which may be one of them.
fn fork(hierarchy: &Hierarchy, bones: &[usize]) -> Option<usize> {
    let carries = |above, bone| above == bone || hierarchy.is_under(bone, above);
    hierarchy.lineage(bones[0]).find(|&above| bones.iter().all(|&bone| carries(above, bone)))
}

/// The bones that lead down to `to` from `from`, or from their common ancestor.
fn path(hierarchy: &Hierarchy, from: usize, to: usize) -> Vec<usize> {
    let fork = fork(hierarchy, &[from, to]).filter(|&fork| fork != to);
    fork.map_or_else(|| vec![to], |fork| hierarchy.chain(fork, to))
}
