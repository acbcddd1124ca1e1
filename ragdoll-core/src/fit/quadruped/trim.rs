//! Removes the capsules that a part's neighbours make redundant, as where the trunk's halves meet.

use crate::desc::{JointKind, PartDesc, RagdollDesc, Shape};
use crate::fit::pad::{self, Ball};
use crate::fit::wrap::{Capsule, Cloud};

/// `skins` has the skin of each part, in model space. `height` is the body's, in metres.
pub(super) fn trim(desc: &mut RagdollDesc, skins: &[Vec<Cloud>], height: f32) {
    for (part, skin) in skins.iter().enumerate() {
        let mut own = capsules(&desc.parts[part]);
        pad::trim(&mut own, skin, &guards(desc, part), height);
        let part = &mut desc.parts[part];
        let mut kept = capsules(part).into_iter().map(|it| own.contains(&it));
        part.shapes.retain(|_| kept.next().unwrap_or(true));
    }
}

/// A part's capsules in model space.
fn capsules(part: &PartDesc) -> Vec<Capsule> {
    let frame = part.frame();
    let placed = part.shapes.iter().filter_map(|shape| {
        let Shape::Capsule { from, to, radius } = *shape else { return None };
        Some(Capsule::new(frame.to_outer(from), frame.to_outer(to), radius))
    });
    placed.collect()
}

/// The space that a part's neighbours occupy at any joint angle. A neighbour that is not yet
/// trimmed counts by its first capsule alone, since it may lose the others.
fn guards(desc: &RagdollDesc, part: usize) -> Vec<Ball> {
    let mut guards = vec![];
    for joint in desc.joints.iter().filter(|joint| [joint.parent, joint.child].contains(&part)) {
        let swing = match joint.kind {
            JointKind::Ball { swing_x, swing_z, .. } => swing_x.max.max(swing_z.max),
            JointKind::Hinge { bend } => bend.max.max(-bend.min),
        };
        let (pivot, chord) = (desc.parts[joint.child].position, 2.0 * libm::sinf(0.5 * swing));
        let other = joint.parent + joint.child - part;
        let mut capsules = capsules(&desc.parts[other]);
        capsules.truncate(if other > part { 1 } else { usize::MAX });
        guards.extend(capsules.iter().flat_map(pad::balls).map(|Ball { centre, radius }| Ball {
            centre,
            radius: radius - chord * centre.distance(pivot),
        }));
    }
    guards
}
