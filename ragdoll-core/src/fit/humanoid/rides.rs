//! Ties each bone to what moves it.

use super::marks::Marks;
use super::roles::{Humanoid, UPPER_PARTS};
use crate::desc::humanoid::{HEAD, PELVIS, TORSO};
use crate::fit::SkinVertex;
use crate::skeleton::{Affine, Hierarchy, Ride};
use glam::Vec3;

/// The largest share of a joint's bend that a bone takes from the part across the joint. Origins
/// stay on their parts, which keeps every length exact, so a bone that bent further would point
/// wide of the next bone.
const MOST_BEND: f32 = 0.25;
/// How far a bone's skin may reach from it if the bone is to share a joint's rotation, as a share
/// of the body's height: in the spine, and in the neck.
const LADEN_SPINE: f32 = 0.35;
pub(super) const LADEN_NECK: f32 = 0.15;

/// The rides of the body's own bones. Every other bone follows its parent.
pub(super) fn humanoid(hierarchy: &Hierarchy, roles: &Humanoid, marks: &Marks) -> Vec<Ride> {
    let mut rides = vec![Ride::Parent; hierarchy.len()];
    let torso = if roles.spine.is_empty() { PELVIS } else { TORSO };
    for (at, (limb, upper)) in roles.limbs.iter().zip(UPPER_PARTS).enumerate() {
        // Clavicles and the like move a joint, so they belong to the part that carries it.
        let trunk = if at < 2 { (roles.chest(), torso) } else { (roles.pelvis, PELVIS) };
        let pieces = [Some(trunk), Some((limb.root, upper)), limb.middle.map(|it| (it, upper + 1))];
        for ((from, part), to) in pieces.into_iter().flatten().zip(limb.bones()) {
            if hierarchy.is_under(to, from) {
                hierarchy.chain(from, to).iter().for_each(|&bone| rides[bone] = Ride::Part(part));
            } else if Some(to) == limb.end {
                rides[to] = Ride::Bone(from);
            }
        }
        pieces.into_iter().flatten().for_each(|(bone, part)| rides[bone] = Ride::Part(part));
    }
    if !roles.spine.is_empty() {
        spread(&roles.spine, marks.pivots[0], [PELVIS, TORSO], &marks.bones, &mut rides);
    }
    spread(&roles.neck, marks.pivots[1], [torso, HEAD], &marks.bones, &mut rides);
    rides
}

/// Stops a bone from sharing a joint's rotation if its skin reaches far from it, as wings on a neck
/// do. The part's shapes could not follow that skin.
pub(super) fn steady_the_laden(
    marks: &Marks,
    (skin, placement): (&[SkinVertex], Affine),
    rides: &mut [Ride],
) {
    for vertex in skin {
        if let Some(bone) = vertex.main_bone()
            && let Ride::Between { part, toward, bend, twist } = &mut rides[bone]
            && let farthest =
                if [*part, *toward].contains(&HEAD) { LADEN_NECK } else { LADEN_SPINE }
            && placement.point(vertex.position).distance(marks.bones[bone])
                > farthest * marks.height()
        {
            (*bend, *twist) = (0.0, 0.0);
        }
    }
}

/// Distributes a joint's rotation along `chain`, by how far along the chain each bone's middle is.
/// The joint is at the origin of `chain[pivot]`, and the last bone turns fully.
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
