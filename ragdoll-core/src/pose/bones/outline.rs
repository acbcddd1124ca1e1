//! The outlines of one ragdoll's dangles, as the pose that it was seeded with has them.

use super::links::{CLUSTER, Links};
use glam::{Vec3, Vec4};

/// Lengths are at the rig's own size, and along the axes of the link's part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlines {
    pub links: Vec<Outline>,
    pub clusters: Vec<Cluster>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// Its joint, from that of the link that it hangs from, or else from the seat of its anchor.
    pub offset: Vec3,
    /// Its centre of mass from its joint, and the square of its radius of gyration about that joint.
    pub centre: Vec3,
    pub gyration: f32,
    /// The farthest that a point is from its joint.
    pub reach: f32,
    /// About half its thickness at that joint.
    pub girth: f32,
}

/// Some of a link's points, from its joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    coordinates: [[f32; CLUSTER]; 3],
    /// Of a ball that holds them.
    pub centre: Vec3,
    pub radius: f32,
    /// How deep that centre may be in the body.
    pub inset: f32,
}

impl Cluster {
    /// How far the points are along a `direction`, four at a time.
    #[inline(always)]
    fn along(&self, direction: Vec3, first: usize) -> Vec4 {
        let four = |axis: usize| Vec4::from_slice(&self.coordinates[axis][first..first + 4]);
        four(0) * direction.x + four(1) * direction.y + four(2) * direction.z
    }

    /// The least that any point is along a `direction`.
    #[inline(always)]
    pub fn lowest(&self, direction: Vec3) -> f32 {
        (0..CLUSTER / 4)
            .fold(Vec4::MAX, |low, run| low.min(self.along(direction, 4 * run)))
            .min_element()
    }

    /// The first point that is this `height` along a `direction`.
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
    /// `place` gives where a point of a bone is on its part, and `seat` where the anchor of a bone is.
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
