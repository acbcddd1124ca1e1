//! Turns parts into triangles of points.
//!
//! A ball joint is one point, and a hinge is two on its axis. A joint's points are always corners
//! of the child's triangle. The parent shares a hinge's points too, if they give it a well-shaped
//! triangle.

use super::validate::Tree;
use crate::desc::{JointKind, PartDesc, RagdollDesc};
use glam::Vec3;

/// A figure's points in the rest pose.
#[derive(Debug, Default)]
pub(crate) struct Points {
    /// The part whose frame places each point, and where it is in that frame.
    pub owners: Vec<usize>,
    pub places: Vec<Vec3>,
    /// Each part's three points, and where they are in its frame.
    pub triangles: Vec<[usize; 3]>,
    pub corners: Vec<[Vec3; 3]>,
}

impl Points {
    pub fn new(desc: &RagdollDesc, tree: &Tree) -> Self {
        let count = desc.parts.len();
        let mut points = Self {
            triangles: vec![[0; 3]; count],
            corners: vec![[Vec3::ZERO; 3]; count],
            ..Self::default()
        };
        // Children first, so that their hinge points exist for a parent to share.
        for &index in tree.order.iter().rev() {
            let (part, size) = (&desc.parts[index], size(&desc.parts[index]));
            let is_hinge =
                |joint: usize| matches!(desc.joints[joint].kind, JointKind::Hinge { .. });
            let hinged = tree.joint_of[index].is_some_and(is_hinge);
            let width = 0.4 * size;
            let mut corners = if hinged {
                [Vec3::X * width, Vec3::X * -width, Vec3::Y * (2.0 * size)]
            } else {
                [Vec3::ZERO, Vec3::new(width, 2.0 * size, 0.0), Vec3::new(-width, 2.0 * size, 0.0)]
            };
            let mut lent = [None; 3];
            let below =
                (0..desc.joints.len()).find(|&it| desc.joints[it].parent == index && is_hinge(it));
            if let Some(child) = below.filter(|_| !hinged).map(|joint| desc.joints[joint].child) {
                let [a, b, _] = points.corners[child]
                    .map(|it| part.frame().to_local(desc.parts[child].frame().to_outer(it)));
                if a.cross(b).length()
                    > 0.1 * (size * size).max(a.length_squared()).max(b.length_squared())
                {
                    (corners[1], corners[2]) = (a, b);
                    (lent[1], lent[2]) =
                        (Some(points.triangles[child][0]), Some(points.triangles[child][1]));
                }
            }
            points.triangles[index] =
                [0, 1, 2].map(|i| lent[i].unwrap_or_else(|| points.add(index, corners[i])));
            points.corners[index] = corners;
        }
        points
    }

    fn add(&mut self, owner: usize, place: Vec3) -> usize {
        self.owners.push(owner);
        self.places.push(place);
        self.owners.len() - 1
    }
}

/// The weights of a triangle's two edges, and of their cross product, that sum to `vector`.
pub(super) fn locate([a, b, c]: [Vec3; 3], vector: Vec3) -> Vec3 {
    let (first, second, vector) = ((b - a).as_dvec3(), (c - a).as_dvec3(), vector.as_dvec3());
    let normal = first.cross(second);
    let weights = [vector.cross(second), first.cross(vector), vector];
    Vec3::from(weights.map(|v| (v.dot(normal) / normal.length_squared()) as f32))
}

/// Half of the farthest that a part reaches from its origin, in metres.
pub(super) fn size(part: &PartDesc) -> f32 {
    let reaches = part.shapes.iter().map(|shape| shape.reach());
    0.5 * reaches.fold(0.0, f32::max)
}
