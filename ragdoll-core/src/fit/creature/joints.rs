//! Gives a creature's parts their frames, and the joints between them.

use super::segments::Segment;
use crate::desc::quadruped::{GIVE, cone};
use crate::desc::{AngleRange, JointDesc, JointKind};
use crate::frame::Frame;
use crate::math;
use glam::Vec3;

/// A limb that is bent by this many degrees at rest shows the axis of a hinge.
const CLEARLY_BENT: std::ops::Range<f32> = 20.0..FOLDED;
/// How far a hinge folds from straight, in degrees.
const FOLDED: f32 = 140.0;
/// The most parts in a leg. A longer limb is a tentacle, which bends any way.
const LONGEST_LEG: usize = 4;

/// Each joint is named after its child, whose name is in `names`.
pub(super) fn connect(
    segments: &[Segment],
    names: &[String],
    is_wing: impl Fn(&Segment) -> bool,
) -> (Vec<Frame>, Vec<JointDesc>) {
    let along =
        |part: usize| (segments[part].ends[1] - segments[part].ends[0]).normalize_or(Vec3::Y);
    let (mut frames, mut joints) = (vec![], vec![]);
    for (part, segment) in segments.iter().enumerate() {
        let [mut position, end] = segment.ends;
        let mut axis = if along(part).x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
        if let Some(parent) = segment.parent {
            let across = along(parent).cross(along(part));
            let bent = libm::atan2f(across.length(), along(parent).dot(along(part))).to_degrees();
            let kind = match limb_start(segments, part).filter(|&start| is_paired(segments, start))
            {
                _ if is_wing(segment) => cone(65.0, 65.0, 20.0),
                Some(start) if start == part => cone(60.0, 60.0, 25.0),
                Some(_) if CLEARLY_BENT.contains(&bent) => {
                    axis = across;
                    JointKind::Hinge { bend: AngleRange::degrees(-bent - GIVE, FOLDED - bent) }
                }
                Some(_) => cone(45.0, 45.0, 15.0),
                None => cone(35.0, 35.0, 15.0),
            };
            joints.push(JointDesc::new(&names[part], parent, part, kind));
        } else {
            position = position.midpoint(end);
        }
        frames.push(Frame { position, rotation: math::from_y_and_x(along(part), axis) });
    }
    (frames, joints)
}

/// The first part of the unbranched run that `part` is in, if that hangs from a fork.
fn limb_start(segments: &[Segment], mut part: usize) -> Option<usize> {
    loop {
        let parent = segments[part].parent?;
        if segments[parent].children.len() > 1 {
            return Some(part);
        }
        part = parent;
    }
}

/// Whether a limb is a leg: it has few parts, and another limb from its fork has about the same
/// length and ends at about the same height.
fn is_paired(segments: &[Segment], start: usize) -> bool {
    let run = |start: usize| {
        std::iter::successors(Some(&segments[start]), |segment| match segment.children[..] {
            [only] => Some(&segments[only]),
            _ => None,
        })
    };
    let length = |start| run(start).map(|it| it.ends[0].distance(it.ends[1])).sum::<f32>();
    let level = |start| run(start).last().map_or(0.0, |last| last.ends[1].y);
    let is_twin = |&other: &usize| {
        let unlike = (length(other) - length(start)).abs().max((level(other) - level(start)).abs());
        other != start && unlike < 0.15 * length(start)
    };
    run(start).count() <= LONGEST_LEG
        && segments[start].parent.is_some_and(|fork| segments[fork].children.iter().any(is_twin))
}
