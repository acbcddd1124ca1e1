//! Sorts a humanoid's skin into the clouds that its capsules are fitted to.

use super::roles::Humanoid;
use crate::desc::humanoid::PART_COUNT;
use crate::fit::{SkinVertex, skin};
use crate::skeleton::{Affine, Hierarchy, Ride};
use glam::Vec3;

/// The skin in model space, by part.
pub(super) struct Clouds {
    /// Without the hands, the feet and the skull.
    pub main: Vec<Vec<Vec3>>,
    /// The hand of a forearm, the foot of a calf, and the head above the neck.
    pub ends: Vec<Vec<Vec3>>,
}

impl Clouds {
    pub fn new(
        (skin, placement): (&[SkinVertex], Affine),
        hierarchy: &Hierarchy,
        roles: &Humanoid,
        rides: &[Ride],
    ) -> Self {
        // A foot that is an IK bone gets its own cloud, like any other foot.
        let mut rides = rides.to_vec();
        let ends: Vec<usize> = roles.limbs.iter().filter_map(|limb| limb.end).collect();
        for limb in &roles.limbs {
            limb.end.into_iter().for_each(|end| rides[end] = rides[limb.last()]);
        }
        let is_end = |bone| bone == roles.head() || ends.contains(&bone);
        let cloud_of = |bone, part| if is_end(bone) { PART_COUNT + part } else { part };

        let mut main = skin::clouds(skin, placement, hierarchy, &rides, 2 * PART_COUNT, cloud_of);
        Self { ends: main.split_off(PART_COUNT), main }
    }
}
