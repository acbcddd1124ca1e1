//! Sorts a humanoid's skin into the clouds that its capsules are fitted to.

use super::roles::Humanoid;
use crate::desc::humanoid::PART_COUNT;
use crate::fit::flesh::bounds;
use crate::fit::{SkinVertex, skin};
use crate::skeleton::{Affine, Hierarchy, Ride};
use glam::Vec3;

/// Words in the names of bones that carry what would give way, or be dropped, under a fallen body.
const LOOSE: [&str; 16] = [
    "hair", "tail", "braid", "skirt", "cloth", "cape", "cloak", "coat", "dress", "robe", "scarf",
    "ribbon", "sleeve", "weapon", "sword", "shield",
];

/// How far loose skin counts beyond the rest of its part's, as a share of the height.
const GIVE: f32 = 0.02;

/// The skin in model space, by part.
pub(super) struct Clouds {
    /// Without the hands, the feet and the skull.
    pub main: Vec<Vec<Vec3>>,
    /// The hand of a forearm, the foot of a calf, and the head above the neck.
    pub ends: Vec<Vec<Vec3>>,
}

impl Clouds {
    /// `height` is the body's, in metres.
    pub fn new(
        (skin, placement): (&[SkinVertex], Affine),
        hierarchy: &Hierarchy,
        roles: &Humanoid,
        rides: &[Ride],
        height: f32,
    ) -> Self {
        // A foot that is an IK bone has a cloud of its own, like any other.
        let mut rides = rides.to_vec();
        let ends: Vec<usize> = roles.limbs.iter().filter_map(|limb| limb.end).collect();
        for limb in &roles.limbs {
            limb.end.into_iter().for_each(|end| rides[end] = rides[limb.last()]);
        }
        let is_end = |bone| bone == roles.head() || ends.contains(&bone);
        let cloud_of = |bone, part| if is_end(bone) { PART_COUNT + part } else { part };

        let is_loose = loose_bones(hierarchy, &rides);
        let (loose, firm): (Vec<_>, Vec<_>) =
            skin.iter().partition(|vertex| vertex.main_bone().is_some_and(|bone| is_loose[bone]));
        let [loose, mut main] = [loose, firm].map(|skin| {
            skin::clouds(&skin, placement, hierarchy, &rides, 2 * PART_COUNT, cloud_of)
        });
        for (cloud, loose) in main.iter_mut().zip(loose) {
            let (low, high) = bounds(cloud.iter().copied());
            let (low, high) = (low - GIVE * height, high + GIVE * height);
            cloud.extend(loose.iter().filter(|at| at.cmpge(low).all() && at.cmple(high).all()));
        }
        Self { ends: main.split_off(PART_COUNT), main }
    }
}

/// Which bones are hair, cloth or a held thing, by their own names or those that they hang from.
fn loose_bones(hierarchy: &Hierarchy, rides: &[Ride]) -> Vec<bool> {
    let mut loose = vec![false; hierarchy.len()];
    for &bone in &hierarchy.order {
        let name = hierarchy.plain_name(bone);
        loose[bone] = matches!(rides[bone], Ride::Parent | Ride::Bone(_))
            && (LOOSE.iter().any(|word| name.contains(word))
                || hierarchy.parent(bone).is_some_and(|parent| loose[parent]));
    }
    loose
}
