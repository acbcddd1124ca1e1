//! Finds carriers for stray bones: those parented outside the body, such as IK targets under the
//! root.

use super::marks::Marks;
use super::roles::Humanoid;
use crate::fit::SkinVertex;
use crate::fit::flesh::distance_to;
use crate::skeleton::{Affine, Hierarchy, Ride};
use glam::Vec3;

/// Ties each stray bone to the hand or foot that it lies at or is named for, or else to the bone
/// nearest to its skin. The rest still follow the pelvis. `marks` are in the space of `placement`.
pub(super) fn tie(
    hierarchy: &Hierarchy,
    roles: &Humanoid,
    marks: &Marks,
    (skin, placement): (&[SkinVertex], Affine),
    rides: &mut [Ride],
) {
    let count = hierarchy.len();
    let height = marks.height();
    let mut sums = vec![(Vec3::ZERO, 0.0); count];
    for vertex in skin {
        if let Some(bone) = vertex.main_bone() {
            sums[bone] = (sums[bone].0 + placement.point(vertex.position), sums[bone].1 + 1.0);
        }
    }
    let mut above_body = vec![false; count];
    for &bone in hierarchy.order.iter().rev() {
        if let Some(parent) = hierarchy.parent(bone) {
            above_body[parent] |= above_body[bone] || is_anchor(rides[bone]);
        }
    }
    let tips = [0, 1, 2, 3].map(|at| {
        let limb = roles.limbs[at];
        let carrier = limb.end.filter(|&end| is_anchor(rides[end])).unwrap_or(limb.last());
        (carrier, [marks.limbs[at][2]; 2])
    });
    let spans = spans(roles, marks);

    let mut carried = vec![false; count];
    for &bone in &hierarchy.order {
        let inherits = hierarchy.parent(bone).is_some_and(|parent| carried[parent]);
        carried[bone] = inherits || rides[bone] != Ride::Parent;
        if carried[bone] {
            continue;
        }
        let (origin, (sum, vertices)) = (marks.bones[bone], sums[bone]);
        let carrier = if above_body[bone] {
            let is_hips = vertices > 0.0 && origin.distance(marks.hips) < 0.15 * height;
            is_hips.then_some(roles.pelvis)
        } else if vertices > 0.0 {
            nearest(&spans, sum / vertices, 0.15 * height)
        } else {
            let named = named_limbs(&hierarchy.plain_name(bone));
            let by_name = || nearest(&tips[named?], origin, f32::MAX);
            nearest(&tips, origin, 0.02 * height).or_else(by_name)
        };
        if let Some(carrier) = carrier {
            rides[bone] = Ride::Bone(carrier);
            carried[bone] = !above_body[bone];
        }
    }
}

fn is_anchor(ride: Ride) -> bool {
    matches!(ride, Ride::Part(_) | Ride::Between { .. })
}

/// A bone for each part, with the line that the part runs along.
fn spans(roles: &Humanoid, marks: &Marks) -> Vec<(usize, [Vec3; 2])> {
    let skull = marks.bones[roles.head()];
    let mut spans = vec![
        (roles.pelvis, [marks.hips, marks.waist]),
        (roles.chest(), [marks.waist, marks.neck]),
        (roles.head(), [skull, skull + Vec3::Y * (0.1 * marks.height())]),
    ];
    for (limb, [root, middle, end]) in roles.limbs.iter().zip(marks.limbs) {
        spans.extend([(limb.root, [root, middle]), (limb.last(), [middle, end])]);
    }
    spans
}

/// The bone of the span that is nearest to `point`, if any is within `reach` metres.
fn nearest(spans: &[(usize, [Vec3; 2])], point: Vec3, reach: f32) -> Option<usize> {
    let gaps = spans.iter().map(|&(bone, span)| (bone, distance_to(span, point)));
    gaps.filter(|&(_, gap)| gap < reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
}

/// If `name` is that of an IK target for a hand or a foot, the indices of the arms or of the legs.
fn named_limbs(name: &str) -> Option<std::ops::Range<usize>> {
    if !name.contains("ik") || name.contains("root") {
        return None;
    }
    let is_foot = ["foot", "heel", "toe"].iter().any(|word| name.contains(word));
    if is_foot { Some(2..4) } else { name.contains("hand").then_some(0..2) }
}
