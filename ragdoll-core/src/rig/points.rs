//! Turns parts into triangles of point masses.
//!
//! A ball joint is one point, and a hinge is two on its axis. They are always corners of the child's
//! triangle. They are corners of the parent's too where that gives it a good triangle around its
//! centre of mass; otherwise the parent gets free corners, and the joint is riveted to them.

use super::validate::Tree;
use crate::desc::{JointKind, PartDesc, RagdollDesc};
use crate::math;
use glam::Vec3;

/// The least share of a part's mass that one of its corners may carry.
const LEAST_SHARE: f32 = 0.12;

/// A figure's points in the rest pose.
#[derive(Debug, Default)]
pub(crate) struct Points {
    /// In model space.
    pub positions: Vec<Vec3>,
    pub masses: Vec<f32>,
    /// The part whose frame places each point when a fall is seeded.
    pub owners: Vec<usize>,
    /// For each part, its corners and the share of its mass at each.
    pub triangles: Vec<([usize; 3], [f32; 3])>,
    /// A joint's point, and the parent that it is riveted to.
    pub rivets: Vec<(usize, usize)>,
}

impl Points {
    pub fn new(desc: &RagdollDesc, tree: &Tree) -> Self {
        let mut points =
            Self { triangles: vec![Default::default(); desc.parts.len()], ..Self::default() };
        let mut joint_points = vec![vec![]; desc.parts.len()];
        for &part in &tree.order[1..] {
            let hinge = tree.joint_of[part]
                .is_some_and(|joint| matches!(desc.joints[joint].kind, JointKind::Hinge { .. }));
            joint_points[part] = points.add_joint(part, &desc.parts[part], hinge);
        }
        for &part in &tree.order {
            let children = desc.joints.iter().filter(|joint| joint.parent == part);
            let offered: Vec<usize> =
                children.flat_map(|joint| joint_points[joint.child].clone()).collect();
            let (own, solid) = (&joint_points[part], &desc.parts[part]);
            let (corners, shares) = points
                .best_shared(solid, own, &offered)
                .filter(|_| !(desc.flat && own.is_empty()))
                .unwrap_or_else(|| points.add_free(part, solid, own, desc.flat));
            for (corner, share) in corners.into_iter().zip(shares) {
                points.masses[corner] += share * solid.mass;
            }
            points.triangles[part] = (corners, shares);
            points.rivets.extend(
                offered.iter().filter(|point| !corners.contains(point)).map(|&point| (point, part)),
            );
        }
        points
    }

    fn add(&mut self, owner: usize, part: &PartDesc, local: Vec3) -> usize {
        self.positions.push(part.position + math::rotate(part.rotation, local));
        self.masses.push(0.0);
        self.owners.push(owner);
        self.positions.len() - 1
    }

    fn add_joint(&mut self, index: usize, part: &PartDesc, hinge: bool) -> Vec<usize> {
        if !hinge {
            return vec![self.add(index, part, Vec3::ZERO)];
        }
        // Far wider than the limb, so that twisting it is not much easier than swinging it.
        let half_width = (0.65 * centroid(part).length()).max(0.85 * half_extent(part, Vec3::X));
        [half_width, -half_width].map(|x| self.add(index, part, Vec3::X * x)).to_vec()
    }

    /// The triangle of `own` and `offered` points that spreads the part's mass most evenly.
    fn best_shared(
        &self,
        part: &PartDesc,
        own: &[usize],
        offered: &[usize],
    ) -> Option<([usize; 3], [f32; 3])> {
        let all = [own, offered].concat();
        let centre = part.position + math::rotate(part.rotation, centroid(part));
        let mut best = None;
        let mut best_score = 0.0;
        for i in 0..all.len() {
            for j in i + 1..all.len() {
                for k in j + 1..all.len() {
                    if ![i, j, k].starts_with(&[0, 1][..own.len()]) {
                        continue;
                    }
                    let corners = [all[i], all[j], all[k]];
                    let [a, b, c] = corners.map(|corner| self.positions[corner]);
                    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
                    let double_area = (b - a).cross(c - a).length();
                    if double_area < (0.3 * longest).max(0.5 * size(part)) * longest.max(size(part))
                    {
                        continue;
                    }
                    let (shares, height) = locate([a, b, c], centre);
                    let least = shares.min_element();
                    let fits =
                        least >= LEAST_SHARE && (height * double_area).abs() <= 0.1 * longest;
                    // The margin keeps rounding from choosing between equals.
                    if fits && least * double_area > best_score * 1.01 {
                        (best, best_score) =
                            (Some((corners, shares.to_array())), least * double_area);
                    }
                }
            }
        }
        best
    }

    /// Completes a triangle from the part's `own` joint points, around its centre of mass. The root
    /// of a `flat` figure gets one in its plane.
    fn add_free(
        &mut self,
        index: usize,
        part: &PartDesc,
        own: &[usize],
        flat: bool,
    ) -> ([usize; 3], [f32; 3]) {
        let centre = centroid(part);
        // A part that turns about its own middle has its weight moved off the joint by this much.
        let least_arm = 0.25 * size(part);
        match *own {
            [left, right] => {
                let arm = centre.with_x(0.0);
                let tip = (arm.normalize_or(Vec3::Y) * arm.length().max(least_arm))
                    .with_x(centre.x)
                    * 2.0;
                ([left, right, self.add(index, part, tip)], [0.25, 0.25, 0.5])
            }
            [joint] => {
                let direction =
                    if centre.length() < 1e-3 * least_arm { Vec3::Y } else { centre.normalize() };
                let middle = direction * (centre.length().max(least_arm) / 0.6);
                let side = math::rotate(math::from_y_and_x(direction, Vec3::X), Vec3::X);
                let side = side * (0.85 * half_extent(part, side)).max(0.3 * middle.length());
                (
                    [
                        joint,
                        self.add(index, part, middle + side),
                        self.add(index, part, middle - side),
                    ],
                    [0.4, 0.3, 0.3],
                )
            }
            _ => {
                let axes = &mut { Vec3::AXES }[usize::from(flat)..];
                axes.sort_by(|&a, &b| half_extent(part, b).total_cmp(&half_extent(part, a)));
                let long = axes[0] * half_extent(part, axes[0]);
                let wide = axes[1] * half_extent(part, axes[1]).max(0.4 * long.length());
                let corners = [wide * 0.8, long * 0.7 - wide * 0.4, long * -0.7 - wide * 0.4];
                (corners.map(|corner| self.add(index, part, centre + corner)), [1.0 / 3.0; 3])
            }
        }
    }
}

/// The weights of a triangle's corners, and of the cross product of its edges, that give `point`.
pub(super) fn locate([a, b, c]: [Vec3; 3], point: Vec3) -> (Vec3, f32) {
    let (first, second, offset) = ((b - a).as_dvec3(), (c - a).as_dvec3(), (point - a).as_dvec3());
    let normal = first.cross(second);
    let [at_b, at_c, height] = [offset.cross(second), first.cross(offset), offset]
        .map(|v| (v.dot(normal) / normal.length_squared()) as f32);
    (Vec3::new(1.0 - at_b - at_c, at_b, at_c), height)
}

/// The centre of a part's volume, in its frame.
fn centroid(part: &PartDesc) -> Vec3 {
    let volume: f32 = part.shapes.iter().map(|shape| shape.volume()).sum();
    part.shapes.iter().map(|shape| shape.centre() * (shape.volume() / volume)).sum()
}

/// How far a part reaches from its centroid along a unit `direction` in its frame.
pub(super) fn half_extent(part: &PartDesc, direction: Vec3) -> f32 {
    let centre = centroid(part);
    let reaches = part
        .shapes
        .iter()
        .map(|s| (s.centre() - centre).dot(direction).abs() + s.half_extent(direction));
    reaches.fold(0.0, f32::max)
}

fn size(part: &PartDesc) -> f32 {
    Vec3::AXES.into_iter().map(|axis| half_extent(part, axis)).fold(0.0, f32::max)
}
