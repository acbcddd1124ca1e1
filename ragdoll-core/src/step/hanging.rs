//! Lets a pinned ragdoll that is not solved come to hang.
//!
//! Each joint turns the parts on its far side from the pin downward, until a limit or scenery stops
//! them.

use super::probe::Prober;
use crate::desc::{AngleRange, JointDesc, JointKind};
use crate::figure::Figure;
use crate::frame::{Frame, with_frames};
use crate::math;
use crate::rig::{self, Connection, Parts};
use glam::{Quat, Vec3};

/// How fast a joint turns, in rad/s.
const SPIN: f32 = 3.0;

/// Takes a pinned figure through a step of `time`. Returns whether it moved.
pub(super) fn sag(figure: &mut Figure, prober: &Prober<'_>, time: f32) -> bool {
    let Some(pinned) = figure.controls.pinned else { return false };
    with_frames(2 * figure.rig.part_count(), |frames| {
        let (parts, turned) = frames.split_at_mut(figure.rig.part_count());
        figure.with_parts(|own| parts.copy_from_slice(own));
        let mut moved = false;
        for joint in &figure.model().topology.joints {
            let below = figure.rig.branch(joint.child);
            let loose = if below.contains(pinned) { !below } else { below };
            if turn_down(figure, joint, loose, prober.up, SPIN * time, parts, turned)
                && is_clear(figure, loose, [parts, turned], prober)
            {
                parts.copy_from_slice(turned);
                moved = true;
            }
        }
        let root = figure.root() + parts[figure.model().topology.root].position.as_dvec3();
        figure.repose(root, parts, Vec3::ZERO);
        moved
    })
}

/// Copies `parts` to `turned`, with the `loose` parts rotated downward by an `angle` about a joint.
/// Returns false if they already hang, or the joint's limits forbid the rotation.
fn turn_down(
    figure: &Figure,
    joint: &Connection,
    loose: Parts,
    up: Vec3,
    angle: f32,
    parts: &[Frame],
    turned: &mut [Frame],
) -> bool {
    let (desc, pivot) = (figure.rig.desc(), parts[joint.child].position);
    let moment = |part: usize| {
        (parts[part].to_outer(figure.model().centre(part)) - pivot) * desc.parts[part].mass
    };
    let arm = (0..parts.len())
        .filter(|&part| loose.contains(part))
        .map(moment)
        .sum::<Vec3>()
        .normalize_or_zero();
    let hinge = math::rotate(parts[joint.child].rotation, Vec3::X);
    // Parts that are balanced above the joint are tipped about its X axis.
    let torque = up.cross(arm) + hinge * if arm.dot(up) > 0.99 { 0.2 } else { 0.0 };
    let torque = if joint.hinge { hinge * torque.dot(hinge) } else { torque };
    if torque.length() < 2.0 * angle {
        return false;
    }
    turned.copy_from_slice(parts);
    rig::turn_about(pivot, math::from_scaled_axis(torque.normalize() * angle), loose, turned);
    let neutral =
        Quat::from(figure.model().layout.parts.get(&figure.model().constants, joint.child).neutral);
    let own = figure.rig.0.tree.joint_of[joint.child].map(|index| &desc.joints[index]);
    let [before, after] = [parts, turned].map(|parts| {
        let zero = math::compose(parts[joint.parent].rotation, neutral);
        own.map_or(0.0, |own| {
            strain(own, math::compose(zero.conjugate(), parts[joint.child].rotation))
        })
    });
    after <= before.max(1.0)
}

/// How much of its range a joint has used at this `turn` from zero: 0 in the middle, and 1 at a
/// limit.
fn strain(joint: &JointDesc, turn: Quat) -> f32 {
    let used = |range: AngleRange, sin: f32, cos: f32| {
        (2.0 * libm::atan2f(sin * cos.signum(), cos.abs()) - range.middle()).abs()
            / range.half_width().max(1e-3)
    };
    match joint.kind {
        _ if !joint.limited => 0.0,
        JointKind::Hinge { bend } => used(bend, turn.x, turn.w),
        JointKind::Ball { swing_x, swing_z, twist } => {
            let lean = math::from_scaled_axis(Vec3::new(swing_x.middle(), 0.0, swing_z.middle()));
            let turn = math::compose(lean.conjugate(), turn);
            let swing = math::arc(Vec3::Y, math::rotate(turn, Vec3::Y));
            let out = |sin: f32, range: AngleRange| {
                sin / (swing.w * libm::tanf(0.5 * range.half_width())).max(1e-3)
            };
            libm::hypotf(out(swing.x, swing_x), out(swing.z, swing_z))
                .max(used(twist, turn.y, turn.w))
        }
    }
}

/// Whether the `loose` parts meet no scenery on their way from one pose to another.
fn is_clear(figure: &Figure, loose: Parts, [from, to]: [&[Frame]; 2], prober: &Prober<'_>) -> bool {
    let balls = figure.model().balls(from).zip(figure.model().balls(to));
    balls.filter(|((part, ..), _)| loose.contains(*part)).all(|((_, from, radius), (_, to, _))| {
        prober
            .along(
                figure.root() + from.as_dvec3(),
                to - from + (to - from).normalize_or_zero() * radius,
            )
            .is_none()
    })
}
