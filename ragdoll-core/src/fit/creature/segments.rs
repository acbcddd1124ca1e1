//! Groups a creature's bones into parts.

use super::body::Body;
use super::branches::{Branch, Branches};
use crate::fit::flesh::{bounds, farthest};
use crate::fit::wrap::{FEWEST, directions};
use crate::skeleton::Ride;
use glam::Vec3;

/// The most parts that a creature gets. More would cost time, and hardly show.
const MOST_PARTS: usize = 40;
/// The shortest part: as a share of the trunk's size and, in a limb, of the limb's length.
const SHORTEST: f32 = 0.06;
const SHORTEST_IN_LIMB: f32 = 0.14;

/// One part. The first is the root, and parents come before children.
#[derive(Default)]
pub(super) struct Segment {
    /// The part's first bone.
    pub bone: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The near and far ends. Except in the root, the near end is the part's joint.
    pub ends: [Vec3; 2],
    /// The radius from proportions, in metres.
    pub radius: f32,
    /// The skin of the part's bones, without feathers and toes.
    pub flesh: Vec<Vec3>,
    /// The origins of the part's bones, and its children's joints.
    points: Vec<Vec3>,
}

/// The parts, without their ends, and what moves each bone.
pub(super) fn divide(body: &Body<'_>, branches: &Branches) -> (Vec<Segment>, Vec<Ride>) {
    let mut coarseness = 1.0;
    let starts = loop {
        let starts = starts(body, branches, coarseness);
        if starts.iter().filter(|&&it| it).count() <= MOST_PARTS {
            break starts;
        }
        coarseness *= 1.1;
    };
    let mut segments: Vec<Segment> = vec![];
    let (mut owners, mut rides) = (vec![0; starts.len()], vec![Ride::Parent; starts.len()]);
    for bone in body.bones() {
        let above = body.hierarchy.parent(bone).filter(|_| bone != body.root);
        let parent = above.map(|above| owners[above]);
        owners[bone] = parent.unwrap_or(0);
        if starts[bone] {
            owners[bone] = segments.len();
            if let Some(parent) = parent {
                segments[parent].children.push(owners[bone]);
                segments[parent].points.push(body.joints[bone]);
            }
            segments.push(Segment { bone, parent, ..Segment::default() });
            // Every ancestor of a joint is fixed to its own part, or it would move the joint.
            for at in body.hierarchy.lineage(bone).take_while(|&at| body.inside[at]) {
                rides[at] = Ride::Part(owners[at]);
            }
        }
        if branches.kinds[bone] != Branch::Fringe {
            segments[owners[bone]].flesh.extend(&body.clouds[bone]);
            segments[owners[bone]].points.push(body.joints[bone]);
        }
    }
    add_followers(body, &mut rides);
    (segments, rides)
}

/// Marks the bones that start a part. The `coarseness` scales the shortest length that a part may
/// have.
fn starts(body: &Body<'_>, branches: &Branches, coarseness: f32) -> Vec<bool> {
    let (Body { joints, children, .. }, Branches { kinds, reach, size, .. }) = (body, branches);
    let shortest = |bone: usize| {
        coarseness
            * match kinds[bone] {
                Branch::Limb(length) => (SHORTEST_IN_LIMB * length).max(SHORTEST * size),
                _ => SHORTEST * size,
            }
    };
    let mut starts = vec![false; joints.len()];
    // Where each bone's part begins; `None` past a fork, where a new one may begin at once.
    let mut begun = vec![Some(joints[body.root]); joints.len()];
    starts[body.root] = true;
    // A root that moves no skin has no flesh of its own, so its part takes the most central of its
    // trunk children.
    let middle = children[body.root]
        .iter()
        .copied()
        .filter(|&it| kinds[it] == Branch::Trunk && !body.fleshy[body.root]);
    let is_bare = !body.fleshy[body.root] && body.fleshy.contains(&true);
    let centre = children[body.root].iter().map(|&it| joints[it]).sum::<Vec3>()
        / children[body.root].len().max(1) as f32;
    let middle = middle
        .filter(|_| is_bare)
        .min_by(|&a, &b| joints[a].distance(centre).total_cmp(&joints[b].distance(centre)));
    for bone in body.bones() {
        let is_long = |child: usize| reach[child] >= shortest(child);
        let forks = children[bone]
            .iter()
            .filter(|&&child| is_long(child) && kinds[child] == Branch::Trunk)
            .count()
            > 1;
        for &child in &children[bone] {
            let is_first =
                matches!(kinds[child], Branch::Limb(_)) && !matches!(kinds[bone], Branch::Limb(_));
            let from = begun[bone].filter(|_| !forks && !is_first);
            let is_clear = from.is_none_or(|from| from.distance(joints[child]) >= shortest(child));
            let can_start =
                matches!(kinds[child], Branch::Trunk | Branch::Limb(_)) && Some(child) != middle;
            let is_scant =
                kinds[child] == Branch::Trunk && (1..FEWEST).contains(&body.clouds[child].len());
            starts[child] =
                body.fleshy[child] && !is_scant && can_start && is_long(child) && is_clear;
            begun[child] =
                if starts[child] || Some(child) == middle { Some(joints[child]) } else { from };
        }
    }
    starts
}

/// Makes each bone outside the body follow the limb that it is at, as an IK foot must.
fn add_followers(body: &Body<'_>, rides: &mut [Ride]) {
    let Body { hierarchy, joints, tips, .. } = body;
    let mut carriers = vec![None; joints.len()];
    for &bone in &hierarchy.order {
        let above = hierarchy.parent(bone).and_then(|parent| carriers[parent]);
        carriers[bone] = if rides[bone] == Ride::Parent { above } else { Some(bone) };
    }
    let mut settled: Vec<bool> = carriers.iter().map(Option::is_some).collect();
    let mut above_body = vec![false; joints.len()];
    hierarchy.lineage(body.root).for_each(|bone| above_body[bone] = true);
    for &bone in hierarchy.order.iter().filter(|&&bone| !above_body[bone]) {
        settled[bone] |= hierarchy.parent(bone).is_some_and(|parent| settled[parent]);
        if settled[bone] {
            continue;
        }
        let gap =
            |at: usize| joints[bone].distance(joints[at]).min(joints[bone].distance(tips[at]));
        let near = carriers.iter().enumerate().filter_map(|(at, &it)| Some((gap(at), it?)));
        if let Some((gap, carrier)) = near.min_by(|a, b| a.0.total_cmp(&b.0))
            && (gap < 0.03 * body.size || body.fleshy[bone])
        {
            (rides[bone], settled[bone]) = (Ride::Bone(carrier), true);
        }
    }
}

/// Sets each part's ends and radius. `clouds` has each part's skin.
pub(super) fn set_ends(body: &Body<'_>, clouds: &[Vec<Vec3>], segments: &mut [Segment]) {
    let origins: Vec<Vec3> = segments.iter().map(|it| body.joints[it.bone]).collect();
    for (segment, cloud) in segments.iter_mut().zip(clouds) {
        let origin = body.joints[segment.bone];
        // The origin of a root with no skin may be anywhere.
        let skipped = usize::from(!body.fleshy[segment.bone] && !cloud.is_empty());
        let cloud = if segment.flesh.is_empty() { cloud } else { &segment.flesh };
        let points = segment.points.iter().skip(skipped).chain(cloud).copied();
        let (low, high) = bounds(points.clone());
        let middle = low.midpoint(high);
        let reach = farthest(origin, points.clone()) - origin;
        let along = (middle - origin).try_normalize().or(reach.try_normalize()).unwrap_or(Vec3::Y);
        let end = match segment.children[..] {
            [only] if origins[only].distance(origin) > 0.3 * reach.length() => origins[only],
            _ => origin + along * points.map(|at| (at - origin).dot(along)).fold(0.0, f32::max),
        };
        segment.ends = [origin, end];
        segment.radius = (0.15 * origin.distance(end)).clamp(0.015 * body.size, 0.06 * body.size);
        if segment.parent.is_none() && (segment.children.len() != 1 || skipped > 0) {
            let size = high - low;
            let long = Vec3::AXES[size.max_position()] * size;
            segment.ends = [middle - long * 0.4, middle + long * 0.4];
            let least = if segment.children.is_empty() { 0.15 } else { 0.05 } * body.size;
            segment.radius = (0.35 * (size - long).length()).max(least);
        }
    }
}

impl Segment {
    /// The approximate volume of the part's flesh, in m³. Skin that is far wider than it is thick
    /// counts as mostly web or feather.
    pub fn volume(&self) -> f32 {
        let [from, to] = self.ends;
        let along = (to - from).normalize_or(Vec3::Y);
        let width = |way: Vec3| {
            let (low, high) = bounds(self.flesh.iter().map(|at| Vec3::splat(at.dot(way))));
            (high.x - low.x).max(0.0)
        };
        let across = directions(5).filter(|way| way.dot(along).abs() < 0.6);
        let sections = across.map(|way| (width(way), width(way.cross(along).normalize())));
        let (thin, wide) = sections.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let wide = if wide > 2.5 * thin { 0.7 * thin } else { wide };
        0.7 * thin * wide * width(along).max(from.distance(to))
    }
}
