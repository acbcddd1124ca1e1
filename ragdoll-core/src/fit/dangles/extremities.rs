//! Makes dangles of the hands and feet, and adjusts their parts' shapes to suit.

use super::outline::outline;
use crate::desc::{AngleRange, PartDesc, Shape};
use crate::fit::flesh::bounds;
use crate::fit::loose::{End, Survey};
use crate::fit::wrap::directions;
use crate::math;
use crate::skeleton::{Dangle, DangleKind};
use glam::Vec3;

/// How far a foot can point its toes (plantar flexion), in degrees.
const POINTED: f32 = 50.0;
const MOST_THICKENINGS: usize = 60;

/// The dangle of a hand or a foot on `part`. `skin` is the hand's or foot's, and includes a held
/// object if `is_laden`.
pub(super) fn dangle(
    survey: &Survey<'_>,
    end: &End,
    part: &PartDesc,
    skin: &[(usize, Vec3)],
    is_laden: bool,
) -> Option<Dangle> {
    let (bone, range) = (end.bones[0], |most: f32| AngleRange::degrees(-most, most));
    let mut dangle = Dangle {
        bones: end.bones.clone(),
        rotation: part.rotation,
        ..Dangle::new(DangleKind::Extremity, bone, [])
    };
    let is_bare = skin.len() < 6;
    dangle.points = if is_bare {
        let &Shape::Capsule { from, to, radius } = part.shapes[1..].last()? else { return None };
        let corners = [from, to].into_iter().flat_map(|end| {
            Vec3::AXES.into_iter().flat_map(move |axis| [end + axis * radius, end - axis * radius])
        });
        corners.map(|it| (bone, part.frame().to_outer(it))).collect()
    } else {
        outline(skin, if is_laden { 48 } else { 24 }, 0.001 * survey.height)
    };
    if !end.is_hand {
        // A leg that hangs down has its +Z backward, so a turn about +X lowers the toes.
        let swing_x = AngleRange::degrees(-20.0, POINTED);
        return Some(Dangle {
            swing_x,
            swing_z: range(20.0),
            twist: range(25.0),
            stiffness: 1.2,
            ..dangle
        });
    }
    if is_laden {
        // The held object has no bone, so the wrist must turn it clear of the scenery.
        return Some(Dangle {
            swing_x: range(80.0),
            swing_z: range(80.0),
            twist: range(120.0),
            stiffness: 1.0,
            ..dangle
        });
    }
    let (low, high) = bounds(dangle.points.iter().map(|it| it.1));
    let along = low.midpoint(high) - survey.joints[bone];
    // A palm faces along the elbow's axis, unless its skin shows otherwise.
    let usual = math::from_y_and_x(along, math::rotate(part.rotation, Vec3::Z));
    let turns = (0..if is_bare { 1 } else { 12_u8 }).map(|step| {
        math::compose(
            usual,
            math::from_scaled_axis(Vec3::Y * (15.0 * f32::from(step)).to_radians()),
        )
    });
    let thickness = |turn| {
        let (low, high) = bounds(
            dangle.points.iter().map(|it| Vec3::splat(it.1.dot(math::rotate(turn, Vec3::Z)))),
        );
        high.x - low.x
    };
    let rotation = turns.min_by(|&a, &b| thickness(a).total_cmp(&thickness(b))).unwrap_or(usual);
    // Nothing distinguishes the palm from the back of the hand, so each range is the smaller of a
    // wrist's two limits.
    Some(Dangle {
        rotation,
        swing_x: range(70.0),
        swing_z: range(20.0),
        twist: range(35.0),
        stiffness: 0.5,
        ..dangle
    })
}

/// Moves the ends of the `calf`'s foot capsules to match the reach of the `foot` when it is
/// pointed. The toes then do not prop up a prone body, and the heel has room to roll under a supine
/// one. `ankle` is in model space.
pub(super) fn make_room(calf: &mut PartDesc, foot: &Dangle, ankle: Vec3) {
    let frame = calf.frame();
    let ankle = frame.to_local(ankle);
    let reaches = |degrees: f32| {
        let turn = math::from_scaled_axis(Vec3::X * degrees.to_radians());
        foot.points
            .iter()
            .map(move |it| ankle.z + math::rotate(turn, frame.to_local(it.1) - ankle).z)
    };
    let front = reaches(POINTED).fold(ankle.z, f32::min);
    let back = [0.0, 0.25, 0.5]
        .into_iter()
        .flat_map(|share| reaches(share * POINTED))
        .fold(ankle.z, f32::max);
    // Capsule ends move parallel to the ground, since the shin may be tilted.
    let up = math::rotate(frame.rotation.conjugate(), Vec3::Y);
    let backward = Vec3::Z - up * up.z;
    let mut heel: Option<(&mut Vec3, f32)> = None;
    for shape in &mut calf.shapes[1..] {
        let Shape::Capsule { from, to, radius } = shape else { continue };
        for end in [from, to].into_iter().filter(|end| end.y > ankle.y - *radius) {
            *end += backward * ((front + *radius).min(ankle.z) - end.z).max(0.0);
            if heel.as_ref().is_none_or(|it| end.z + *radius > it.0.z + it.1) {
                heel = Some((end, *radius));
            }
        }
    }
    heel.into_iter().for_each(|(end, radius)| *end += backward * (back - radius - end.z).max(0.0));
}

/// Thickens the `part`'s hand or foot capsules wherever the `dangle` protrudes at every rotation,
/// as the side of a heel does. `joint` is the dangle's pivot in model space, and `slack` is in
/// metres.
pub(super) fn cover(part: &mut PartDesc, dangle: &Dangle, joint: Vec3, slack: f32) {
    let frame = part.frame();
    let (joint, axes) =
        (frame.to_local(joint), math::compose(frame.rotation.conjugate(), dangle.rotation));
    let ends = [dangle.swing_x, dangle.twist, dangle.swing_z].into_iter().zip(Vec3::AXES);
    let turns = ends.flat_map(|(range, axis)| {
        [range.min, 0.0, range.max].map(|it| math::from_scaled_axis(math::rotate(axes, axis) * it))
    });
    let outlines: Vec<Vec<Vec3>> = turns
        .map(|turn| {
            dangle
                .points
                .iter()
                .map(|it| joint + math::rotate(turn, frame.to_local(it.1) - joint))
                .collect()
        })
        .collect();
    let reach = |points: &Vec<Vec3>, way: Vec3| {
        points.iter().map(|it| it.dot(way)).fold(f32::MIN, f32::max)
    };
    let needs: Vec<_> = directions(3)
        .map(|way| (way, outlines.iter().map(|it| reach(it, way)).fold(f32::MAX, f32::min)))
        .collect();
    let up = math::rotate(frame.rotation.conjugate(), Vec3::Y);
    for _ in 0..MOST_THICKENINGS {
        let covered = |way: Vec3| {
            part.shapes
                .iter()
                .map(|it| it.centre().dot(way) + it.half_extent(way))
                .fold(f32::MIN, f32::max)
        };
        let worst = needs
            .iter()
            .map(|&(way, need)| (way, need - covered(way)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((way, _)) = worst.filter(|it| it.1 > 2.0 * slack) else { return };
        let far = |shape: &&mut Shape| shape.centre().dot(way) + shape.half_extent(way);
        let Some(Shape::Capsule { from, to, radius }) =
            part.shapes[1..].iter_mut().max_by(|a, b| far(a).total_cmp(&far(b)))
        else {
            return;
        };
        *radius += 0.5 * slack;
        *if from.dot(way) > to.dot(way) { &mut *from } else { &mut *to } += way * (0.5 * slack);
        [from, to]
            .into_iter()
            .for_each(|end| *end += up * (*radius - frame.position.y - end.dot(up)).max(0.0));
    }
}
