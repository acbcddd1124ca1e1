//! Groups a creature's bones into parts.

use super::body::Body;
use crate::fit::flesh::{bounds, farthest};
use crate::skeleton::Ride;
use glam::Vec3;

/// The most parts that a creature gets. More would cost time, and hardly show.
const MOST_PARTS: usize = 40;
/// The shortest part, as a share of the body's size.
const SHORTEST: f32 = 0.06;

/// One part. The first is the root, and parents come before children.
#[derive(Default)]
pub(super) struct Segment {
    /// Its first bone.
    pub bone: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Its near and far ends. But for the root's, the near end is its joint.
    pub ends: [Vec3; 2],
    /// From proportions, in metres.
    pub radius: f32,
    /// The origins of its bones and of the joints that it carries.
    points: Vec<Vec3>,
}

/// The parts, without their ends, and what moves each bone.
pub(super) fn divide(body: &Body<'_>) -> (Vec<Segment>, Vec<Ride>) {
    let mut shortest = SHORTEST * body.size;
    let starts = loop {
        let starts = starts(body, shortest);
        if starts.iter().filter(|&&it| it).count() <= MOST_PARTS {
            break starts;
        }
        shortest *= 1.1;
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
            // Whatever moves a joint is fixed to the part that carries it.
            for at in body.hierarchy.lineage(bone).take_while(|&at| body.inside[at]) {
                rides[at] = Ride::Part(owners[at]);
            }
        }
        segments[owners[bone]].points.push(body.joints[bone]);
    }
    add_followers(body, &mut rides);
    (segments, rides)
}

/// Marks the bones that start a part, so that none is much shorter than `shortest` metres.
fn starts(body: &Body<'_>, shortest: f32) -> Vec<bool> {
    let Body { joints, tips, children, .. } = body;
    let mut reach = vec![0.0; joints.len()];
    for bone in body.bones().rev() {
        let beyond = children[bone].iter().map(|&it| joints[it].distance(joints[bone]) + reach[it]);
        reach[bone] = beyond.fold(tips[bone].distance(joints[bone]), f32::max);
    }
    let mut starts = vec![false; joints.len()];
    // Where each bone's part begins; `None` past a fork, where a new one may begin at once.
    let mut begun = vec![Some(joints[body.root]); joints.len()];
    starts[body.root] = true;
    for bone in body.bones() {
        let forks = children[bone].iter().filter(|&&child| reach[child] >= shortest).count() > 1;
        for &child in &children[bone] {
            let from = begun[bone].filter(|_| !forks);
            let is_clear = from.is_none_or(|from| from.distance(joints[child]) >= shortest);
            starts[child] = body.fleshy[child] && reach[child] >= shortest && is_clear;
            begun[child] = if starts[child] { Some(joints[child]) } else { from };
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

/// Finds each part's ends and girth. `clouds` is each one's skin.
pub(super) fn find_ends(body: &Body<'_>, clouds: &[Vec<Vec3>], segments: &mut [Segment]) {
    let origins: Vec<Vec3> = segments.iter().map(|it| body.joints[it.bone]).collect();
    for (segment, cloud) in segments.iter_mut().zip(clouds) {
        let origin = body.joints[segment.bone];
        let points = segment.points.iter().chain(cloud).copied();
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
        if segment.parent.is_none() && segment.children.len() != 1 {
            let size = high - low;
            let long = Vec3::AXES[size.max_position()] * size;
            segment.ends = [middle - long * 0.4, middle + long * 0.4];
            let least = if segment.children.is_empty() { 0.15 } else { 0.05 } * body.size;
            segment.radius = (0.35 * (size - long).length()).max(least);
        }
    }
}
