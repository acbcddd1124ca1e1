//! A skeleton's dangles, checked and put in the order that they are solved in.

use crate::desc::{RagdollDesc, Shape};
use crate::error::{Error, Result, ensure};
use crate::limits::{MAX_DANGLE_POINTS, MAX_DANGLES, MAX_RIG_SIZE};
use crate::math;
use crate::skeleton::{Affine, Dangle, DangleKind, Hierarchy, Ride, SkeletonDesc};
use glam::{Quat, Vec3};
use std::ops::Range;

/// The most points in a cluster, all of which collide with the same planes.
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
    /// The link that this one hangs from, which is earlier in the order.
    pub parent: Option<usize>,
    /// The axes of the joint's ranges.
    pub axes: Quat,
    /// The tangents of half the least and half the greatest angle about each of those axes.
    pub limits: [Vec3; 2],
    pub stiffness: f32,
    pub clusters: Range<usize>,
    /// The link's unique bit if it is gear that can be dropped, and otherwise zero.
    pub gear: u64,
    /// The bones that turn with this link, and with no later one.
    pub(super) moved: Vec<usize>,
}

/// Neighbouring points, each in its bone's space. The last point is repeated to fill the array.
#[derive(Debug)]
pub(super) struct RestCluster {
    pub points: [(usize, Vec3); CLUSTER],
    /// How deep the cluster's centre lies in the body's shapes at rest, in metres.
    pub inset: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Links {
    /// Parents first.
    pub all: Vec<Link>,
    pub(super) clusters: Vec<RestCluster>,
    /// For each bone, the bits of all the gear that it belongs to.
    pub(super) gear_of: Vec<u64>,
    /// The farthest that any dangle's point can get from the start of its chain, in metres.
    pub reach: f32,
}

impl Links {
    /// `rest` has every bone in model space, and `leads` says whether a part is seeded from a bone.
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
        let mut owners = claim_bones(skeleton, rest, leads)?;
        inherit_owners(&mut owners, skeleton, hierarchy)?;
        let parent_of =
            |index: usize| owners[above(skeleton, hierarchy, skeleton.dangles[index].bones[0])?];
        let order = parents_first(count, parent_of)?;

        let mut links = Self { gear_of: vec![0; hierarchy.len()], ..Self::default() };
        let widest = WIDEST * figure_size(desc);
        let (mut next_gear, mut chain_lengths) = (1_u64, vec![]);
        for &index in &order {
            let dangle = &skeleton.dangles[index];
            let (bone, is_gear) = (dangle.bones[0], dangle.kind == DangleKind::Gear);
            let part = skeleton.part_of(bone).unwrap_or(0);
            let axes = math::compose(desc.parts[part].rotation.conjugate(), dangle.rotation);
            let link = Link {
                kind: dangle.kind,
                bone,
                part,
                parent: parent_of(index).and_then(|it| order.iter().position(|&own| own == it)),
                axes: math::normalize(axes),
                limits: half_angle_tangents(dangle),
                stiffness: dangle.stiffness,
                clusters: links.add_outline(desc, rest, dangle, widest),
                gear: if is_gear { next_gear } else { 0 },
                moved: (0..owners.len()).filter(|&it| owners[it] == Some(index)).collect(),
            };
            next_gear <<= u32::from(is_gear);
            links.mark_gear(&link);
            links.extend_reach(&link, dangle, rest, &mut chain_lengths);
            links.all.push(link);
        }
        Ok(links)
    }

    /// Records that a `link`'s bones belong to its gear, and to any gear that it hangs from.
    fn mark_gear(&mut self, link: &Link) {
        let inherited = link.parent.map_or(0, |it| self.gear_of[self.all[it].bone]);
        link.moved.iter().for_each(|&it| self.gear_of[it] = inherited | link.gear);
    }

    /// Extends `reach` to a new `link`'s points, and appends to `chain_lengths` the distance along
    /// the chain to that link's joint.
    fn extend_reach(
        &mut self,
        link: &Link,
        dangle: &Dangle,
        rest: &[Affine],
        chain_lengths: &mut Vec<f32>,
    ) {
        let joint = rest[link.bone].origin;
        let length = link
            .parent
            .map_or(0.0, |it| chain_lengths[it] + rest[self.all[it].bone].origin.distance(joint));
        chain_lengths.push(length);
        let reaches = dangle.points.iter().map(|it| length + it.1.distance(joint));
        self.reach = reaches.fold(self.reach, f32::max);
    }

    /// Adds the clusters of a `dangle`'s points, and returns their indices.
    fn add_outline(
        &mut self,
        desc: &RagdollDesc,
        rest: &[Affine],
        dangle: &Dangle,
        widest: f32,
    ) -> Range<usize> {
        // An edge of the scenery could come up between two clusters, so a hand or a foot is a
        // single cluster unless it holds something.
        let is_single = dangle.kind == DangleKind::Extremity && dangle.points.len() <= CLUSTER;
        let (first, most) = (self.clusters.len(), if is_single { 1 } else { MOST_CLUSTERS });
        self.add_clusters(desc, rest, &mut dangle.points.clone(), widest, most);
        first..self.clusters.len()
    }

    /// Bisects `points` until each cluster has at most [`CLUSTER`] points and is no wider than
    /// `widest`. Splitting for width stops at `most` clusters.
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

    /// The first gear link whose bit is in `bits`.
    pub fn gear(&self, bits: u64) -> Option<&Link> {
        self.all.iter().find(|link| link.gear & bits != 0)
    }

    /// The bit of the innermost gear that a bone is in, or zero.
    pub fn gear_of(&self, bone: usize) -> u64 {
        self.gear_of.get(bone).and_then(|bits| bits.checked_ilog2()).map_or(0, |place| 1 << place)
    }
}

/// Validates each dangle. Returns, for each bone, the dangle that lists it.
fn claim_bones(
    skeleton: &SkeletonDesc,
    rest: &[Affine],
    leads: impl Fn(usize) -> bool,
) -> Result<Vec<Option<usize>>> {
    let mut owners = vec![None; rest.len()];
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
    Ok(owners)
}

/// Gives each bone that no dangle lists to the dangle of the bone above it, if any.
fn inherit_owners(
    owners: &mut [Option<usize>],
    skeleton: &SkeletonDesc,
    hierarchy: &Hierarchy,
) -> Result<()> {
    // Two passes, since the carrier of a `Ride::Bone` may come later in the order.
    for &bone in hierarchy.order.iter().chain(&hierarchy.order) {
        let inherited = above(skeleton, hierarchy, bone).and_then(|it| owners[it]);
        let is_anchor = matches!(skeleton.rides[bone], Ride::Part(_) | Ride::Between { .. });
        ensure!(
            !is_anchor || inherited.is_none(),
            "{} rides a part, so it cannot be under a dangle",
            skeleton.skeleton.label(bone)
        );
        owners[bone] = owners[bone].or(inherited);
    }
    Ok(())
}

/// The bone that `bone` follows: the carrier that its ride names, or else its parent.
fn above(skeleton: &SkeletonDesc, hierarchy: &Hierarchy, bone: usize) -> Option<usize> {
    match skeleton.rides[bone] {
        Ride::Bone(carrier) => Some(carrier),
        _ => hierarchy.parent(bone),
    }
}

/// The indices of `count` dangles, sorted by depth. A cycle is an error.
fn parents_first(count: usize, parent_of: impl Fn(usize) -> Option<usize>) -> Result<Vec<usize>> {
    let depth = |index: usize| {
        std::iter::successors(Some(index), |&it| parent_of(it)).take(count + 1).count()
    };
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&index| depth(index));
    ensure!(
        order.last().is_none_or(|&last| depth(last) <= count),
        "dangle {} hangs from itself",
        order[count - 1]
    );
    Ok(order)
}

/// An upper bound on any shape's distance from the model's origin at rest, in metres.
fn figure_size(desc: &RagdollDesc) -> f32 {
    desc.parts
        .iter()
        .flat_map(|part| part.shapes.iter().map(|it| part.position.length() + it.reach()))
        .fold(0.0, f32::max)
}

/// A dangle's ranges in the form of [`Link::limits`].
fn half_angle_tangents(dangle: &Dangle) -> [Vec3; 2] {
    let ranges = [dangle.swing_x, dangle.twist, dangle.swing_z];
    [ranges.map(|it| it.min), ranges.map(|it| it.max)]
        .map(|angles| angles.map(|it| libm::tanf(0.5 * it)).into())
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
