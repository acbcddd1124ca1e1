//! The outlines of one ragdoll's dangles, in the pose that it was seeded with.

use super::links::{CLUSTER, Links};
use glam::{Vec3, Vec4};

/// Lengths are at the rig's unscaled size, and along the axes of the link's part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlines {
    pub links: Vec<Outline>,
    pub clusters: Vec<Cluster>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// The link's joint, relative to its parent link's joint, or else to its anchor's seat.
    pub offset: Vec3,
    /// The centre of mass relative to the joint, and the squared radius of gyration about the
    /// joint.
    pub centre: Vec3,
    pub gyration: f32,
    /// The greatest distance from the joint to a point.
    pub reach: f32,
    /// About half the link's thickness at the joint.
    pub girth: f32,
}

/// Some of a link's points, relative to its joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    coordinates: [[f32; CLUSTER]; 3],
    /// The points' bounding sphere.
    pub centre: Vec3,
    pub radius: f32,
    /// How deep the sphere's centre may lie in the body.
    pub inset: f32,
}

impl Cluster {
    /// The projections on `direction` of four points, starting at `first`.
    #[inline(always)]
    fn along(&self, direction: Vec3, first: usize) -> Vec4 {
        let four = |axis: usize| Vec4::from_slice(&self.coordinates[axis][first..first + 4]);
        four(0) * direction.x + four(1) * direction.y + four(2) * direction.z
    }

    /// The least projection of any point on `direction`.
    #[inline(always)]
    pub fn lowest(&self, direction: Vec3) -> f32 {
        (0..CLUSTER / 4)
            .fold(Vec4::MAX, |low, run| low.min(self.along(direction, 4 * run)))
            .min_element()
    }

    /// The first point whose projection on `direction` is exactly `height`.
    #[inline]
    pub fn point_at(&self, direction: Vec3, height: f32) -> Vec3 {
        let is_at = |run: usize| {
            self.along(direction, 4 * run).cmpeq(Vec4::splat(height)).bitmask() << (4 * run)
        };
        let place = (0..CLUSTER / 4).fold(0, |all, run| all | is_at(run)).trailing_zeros() as usize
            % CLUSTER;
        Vec3::new(
            self.coordinates[0][place],
            self.coordinates[1][place],
            self.coordinates[2][place],
        )
    }
}

impl Outlines {
    /// `place` takes a point from a bone's space to its part's frame, and `seat` gives the position
    /// of a bone's anchor in that frame.
    pub(super) fn measure(
        &mut self,
        links: &Links,
        place: impl Fn(usize, Vec3) -> Vec3,
        seat: impl Fn(usize) -> Vec3,
    ) {
        self.links.clear();
        self.clusters.clear();
        for link in &links.all {
            let joint = place(link.bone, Vec3::ZERO);
            let (mut low, mut high, mut reach) = (Vec3::MAX, Vec3::MIN, 1e-4_f32);
            for rest in &links.clusters[link.clusters.clone()] {
                let points = rest.points.map(|(bone, point)| place(bone, point) - joint);
                let (min, max) = points
                    .iter()
                    .fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
                let farthest = |from: Vec3| {
                    points.iter().map(|it| it.distance_squared(from)).fold(0.0, f32::max).sqrt()
                };
                let (coordinates, centre) =
                    ([0, 1, 2].map(|axis| points.map(|it| it[axis])), min.midpoint(max));
                self.clusters.push(Cluster {
                    coordinates,
                    centre,
                    radius: farthest(centre),
                    inset: rest.inset,
                });
                (low, high, reach) = (low.min(min), high.max(max), reach.max(farthest(Vec3::ZERO)));
            }
            let from = link
                .parent
                .map_or_else(|| seat(link.bone), |it| place(links.all[it].bone, Vec3::ZERO));
            let centre = low.midpoint(high);
            let gyration = centre.length_squared() + low.distance_squared(high) / 16.0 + 1e-8;
            self.links.push(Outline {
                offset: joint - from,
                centre,
                gyration,
                reach,
                girth: (0.5 * (high - low).min_element()).min(0.15 * reach),
            });
        }
    }
}
