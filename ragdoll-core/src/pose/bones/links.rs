//! A skeleton's dangles, checked and put in the order that they are solved in.

use crate::desc::{RagdollDesc, Shape};
use crate::error::{Error, Result, ensure};
use crate::limits::{MAX_DANGLE_POINTS, MAX_DANGLES, MAX_RIG_SIZE};
use crate::math;
use crate::skeleton::{Affine, Dangle, DangleKind, Hierarchy, Ride, SkeletonDesc};
use glam::{Quat, Vec3};
use std::ops::Range;

/// The most points that meet the same planes.
pub(crate) const CLUSTER: usize = 24;
/// The most clusters of one dangle.
pub(crate) const MOST_CLUSTERS: usize = 16;
/// The widest that a cluster is meant to be, as a share of the figure's size.
const WIDEST: f32 = 0.15;

/// One dangle. Directions are along the axes of its part.
#[derive(Debug)]
pub(crate) struct Link {
    pub kind: DangleKind,
    pub bone: usize,
    pub part: usize,
    /// The earlier link that it hangs from.
    pub parent: Option<usize>,
    /// Those of its ranges.
    pub axes: Quat,
    /// The tangents of half of its least and its greatest turn about each of those.
    pub limits: [Vec3; 2],
    pub stiffness: f32,
    pub clusters: Range<usize>,
    /// A bit of its own, if it can be dropped.
    pub gear: u64,
    /// The bones that turn with it, and with no later link.
    pub(super) moved: Vec<usize>,
}

/// Points that are near each other, each in the space of its bone. The last fills any spare places.
#[derive(Debug)]
pub(super) struct RestCluster {
    pub points: [(usize, Vec3); CLUSTER],
    /// How deep its middle is in the body's shapes at rest, in metres.
    pub inset: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Links {
    /// Parents first.
    pub all: Vec<Link>,
    pub(super) clusters: Vec<RestCluster>,
    /// For each bone, the bits of the gear that it is in.
    pub(super) gear_of: Vec<u64>,
    /// The farthest that any gets from where its chain starts, in metres.
    pub reach: f32,
}

impl Links {
    /// `rest` has every bone in model space, and `leads` says whether a part is seeded from one.
    pub(super) fn new(
        desc: &RagdollDesc,
        skeleton: &SkeletonDesc,
        hierarchy: &Hierarchy,
        rest: &[Affine],
        leads: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let count = skeleton.dangles.len();
        ensure!(
            count <= MAX_DANGLES,
            TooLarge,
            "the skeleton has {count} dangles; the limit is {MAX_DANGLES}"
        );
        let mut owners = vec![None; hierarchy.len()];
        for (index, dangle) in skeleton.dangles.iter().enumerate() {
            check(dangle, skeleton, rest)
                .map_err(|error| Error::new(error.kind(), format!("dangle {index}: {error}")))?;
            for &bone in &dangle.bones {
                let label = || skeleton.skeleton.label(bone);
                ensure!(
                    !leads(bone),
                    "dangle {index}: {} is the first bone of a part, which the solver moves",
                    label()
                );
                ensure!(
                    owners[bone].replace(index).is_none(),
                    "dangle {index}: {} is in a dangle already",
                    label()
                );
            }
        }
        // Bones that follow another come last, since that one may be anywhere in the skeleton.
        let above = |bone: usize| {
            if let Ride::Bone(carrier) = skeleton.rides[bone] {
                Some(carrier)
            } else {
                hierarchy.parent(bone)
            }
        };
        for &bone in hierarchy.order.iter().chain(&hierarchy.order) {
            let inherited = above(bone).and_then(|it| owners[it]);
            let is_anchor = matches!(skeleton.rides[bone], Ride::Part(_) | Ride::Between { .. });
            ensure!(
                !is_anchor || inherited.is_none(),
                "{} rides a part, so it cannot be under a dangle",
                skeleton.skeleton.label(bone)
            );
            owners[bone] = owners[bone].or(inherited);
        }
        let parent = |index: usize| owners[above(skeleton.dangles[index].bones[0])?];
        let depth = |index: usize| {
            std::iter::successors(Some(index), |&it| parent(it)).take(count + 1).count()
        };
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|&index| depth(index));
        ensure!(
            order.last().is_none_or(|&last| depth(last) <= count),
            "dangle {} hangs from itself",
            order[count - 1]
        );

        let mut links = Self { gear_of: vec![0; hierarchy.len()], ..Self::default() };
        let size = desc
            .parts
            .iter()
            .flat_map(|part| part.shapes.iter().map(|it| part.position.length() + it.reach()))
            .fold(0.0, f32::max);
        let (mut gear, mut lengths) = (1_u64, vec![]);
        for &index in &order {
            let (dangle, first) = (&skeleton.dangles[index], links.clusters.len());
            let (bone, parent) = (
                dangle.bones[0],
                parent(index).and_then(|it| order.iter().position(|&own| own == it)),
            );
            let part = skeleton.part_of(bone).unwrap_or(0);
            // An edge could come up between two clusters, so a hand or a foot is one unless it holds something.
            let is_one = dangle.kind == DangleKind::Extremity && dangle.points.len() <= CLUSTER;
            links.add_clusters(
                desc,
                rest,
                &mut dangle.points.clone(),
                WIDEST * size,
                if is_one { 1 } else { MOST_CLUSTERS },
            );
            let ranges = [dangle.swing_x, dangle.twist, dangle.swing_z];
            let is_gear = dangle.kind == DangleKind::Gear;
            let link = Link {
                kind: dangle.kind,
                bone,
                part,
                parent,
                axes: math::normalize(math::compose(
                    desc.parts[part].rotation.conjugate(),
                    dangle.rotation,
                )),
                limits: [ranges.map(|it| it.min), ranges.map(|it| it.max)]
                    .map(|angles| angles.map(|it| libm::tanf(0.5 * it)).into()),
                stiffness: dangle.stiffness,
                clusters: first..links.clusters.len(),
                gear: if is_gear { gear } else { 0 },
                moved: (0..owners.len()).filter(|&it| owners[it] == Some(index)).collect(),
            };
            gear <<= u32::from(is_gear);
            let inherited = parent.map_or(0, |it| links.gear_of[links.all[it].bone]);
            link.moved.iter().for_each(|&it| links.gear_of[it] = inherited | link.gear);
            lengths.push(parent.map_or(0.0, |it| {
                lengths[it] + rest[links.all[it].bone].origin.distance(rest[bone].origin)
            }));
            let reaches = dangle
                .points
                .iter()
                .map(|it| lengths[links.all.len()] + it.1.distance(rest[bone].origin));
            links.reach = reaches.fold(links.reach, f32::max);
            links.all.push(link);
        }
        Ok(links)
    }

    /// Halves `points` until each lot is few and narrow, or there would be more than `most` lots.
    fn add_clusters(
        &mut self,
        desc: &RagdollDesc,
        rest: &[Affine],
        points: &mut [(usize, Vec3)],
        widest: f32,
        most: usize,
    ) {
        let (low, high) = points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
        let axis = (high - low).max_position();
        if points.len() > CLUSTER || (most > 1 && (high - low)[axis] > widest) {
            points.sort_by(|a, b| a.1[axis].total_cmp(&b.1[axis]));
            let middle = points.partition_point(|it| it.1[axis] < low.midpoint(high)[axis]);
            let (first, second) =
                points.split_at_mut(if points.len() > CLUSTER { points.len() / 2 } else { middle });
            return [first, second]
                .into_iter()
                .for_each(|half| self.add_clusters(desc, rest, half, widest, most / 2));
        }
        let local = |place: usize| {
            let (bone, point) = points[place.min(points.len() - 1)];
            (bone, rest[bone].axes.inverse() * (point - rest[bone].origin))
        };
        let depths = desc.parts.iter().flat_map(|part| {
            let middle = part.frame().to_local(low.midpoint(high));
            part.shapes.iter().map(move |shape| match *shape {
                Shape::Capsule { from, to, radius } => {
                    radius - math::nearest_on([from, to], middle).distance(middle)
                }
                Shape::Box { .. } => 0.0,
            })
        });
        self.clusters.push(RestCluster {
            points: std::array::from_fn(local),
            inset: depths.fold(0.0, f32::max),
        });
    }

    /// The link that can be dropped, of these `bits`.
    pub fn gear(&self, bits: u64) -> Option<&Link> {
        self.all.iter().find(|link| link.gear & bits != 0)
    }

    /// The bit of the innermost gear that a bone is in, or zero.
    pub fn gear_of(&self, bone: usize) -> u64 {
        self.gear_of.get(bone).and_then(|bits| bits.checked_ilog2()).map_or(0, |place| 1 << place)
    }
}

fn check(dangle: &Dangle, skeleton: &SkeletonDesc, rest: &[Affine]) -> Result<()> {
    let Dangle { bones, rotation, swing_x, swing_z, twist, stiffness, points, kind: _ } = dangle;
    for (field, count) in [("bones", bones.len()), ("points", points.len())] {
        ensure!(
            (1..=MAX_DANGLE_POINTS).contains(&count),
            "it has {count} `{field}`; it must have from 1 to {MAX_DANGLE_POINTS}"
        );
    }
    for bone in bones.iter().copied().chain(points.iter().map(|it| it.0)) {
        ensure!(bone < rest.len(), "it names bone {bone}, but there are {}", rest.len());
        let (label, part) = (|| skeleton.skeleton.label(bone), skeleton.part_of(bone));
        ensure!(
            part.is_some() && part == skeleton.part_of(bones[0]),
            "{} must move with a part, and with the same as its other bones",
            label()
        );
        ensure!(!rest[bone].is_collapsed(), "{} is scaled flat at rest", label());
    }
    for (_, point) in points {
        ensure!(
            point.length() <= 2.0 * MAX_RIG_SIZE,
            "a point is {point}; it must be within {} m",
            2.0 * MAX_RIG_SIZE
        );
    }
    ensure!(math::is_rotation(*rotation), "`rotation` is {rotation}; it must be a unit quaternion");
    ensure!(
        (0.0..=1e3).contains(stiffness),
        "`stiffness` is {stiffness}; it must be from 0 to 1000"
    );
    for (field, range) in [("swing_x", swing_x), ("swing_z", swing_z), ("twist", twist)] {
        ensure!(
            range.is_valid() && range.min <= 0.0 && range.max >= 0.0,
            "`{field}` must run from zero or less to zero or more, within ±170°"
        );
    }
    Ok(())
}
