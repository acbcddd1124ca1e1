//! Ties each bone to what moves it.

use super::roles::Humanoid;
use crate::desc::humanoid::{ARMS, HEAD, LEGS, PELVIS, TORSO};
use crate::skeleton::{Hierarchy, Ride};
use glam::Vec3;

/// The most of a joint's bend that a bone takes from across the joint. Origins stay on their parts,
/// which keeps every length exact, so a bone that bent further would point wide of the next one.
const MOST_BEND: f32 = 0.25;

/// `joints` are the bones' origins at rest.
pub(super) fn humanoid(hierarchy: &Hierarchy, roles: &Humanoid, joints: &[Vec3]) -> Vec<Ride> {
    let mut rides = vec![Ride::Parent; hierarchy.len()];
    for &(target, end) in &roles.targets {
        rides[target] = Ride::Bone(end);
    }
    for side in 0..2 {
        for (trunk_bone, trunk, upper, [root, middle, end]) in [
            (roles.chest(), TORSO, ARMS[side], roles.arms[side]),
            (roles.pelvis, PELVIS, LEGS[side], roles.legs[side]),
        ] {
            // Clavicles and the like move a joint, so they belong to the part that carries it.
            for (from, to, part) in
                [(trunk_bone, root, trunk), (root, middle, upper), (middle, end, upper + 1)]
            {
                hierarchy.chain(from, to).iter().for_each(|&bone| rides[bone] = Ride::Part(part));
                rides[from] = Ride::Part(part);
            }
        }
    }
    spread(&roles.spine, roles.waist(joints), [PELVIS, TORSO], joints, &mut rides);
    spread(&roles.neck, 0, [TORSO, HEAD], joints, &mut rides);
    rides
}

/// Shares a joint's turn along `chain`, by how far along it each bone's middle is. The joint is at
/// the origin of `chain[pivot]`, and the last bone turns fully.
fn spread(
    chain: &[usize],
    pivot: usize,
    [lower, upper]: [usize; 2],
    joints: &[Vec3],
    rides: &mut [Ride],
) {
    let lengths = chain.windows(2).map(|pair| joints[pair[0]].distance(joints[pair[1]]));
    let total = lengths.clone().sum::<f32>().max(f32::MIN_POSITIVE);
    let mut before = 0.0;
    for (place, length) in lengths.enumerate() {
        let along = ((before + length * 0.5) / total).min(1.0);
        before += length;
        let (part, toward, twist) =
            if place < pivot { (lower, upper, along) } else { (upper, lower, 1.0 - along) };
        rides[chain[place]] = Ride::Between { part, toward, bend: twist.min(MOST_BEND), twist };
    }
    rides[chain[chain.len() - 1]] = Ride::Part(upper);
}
