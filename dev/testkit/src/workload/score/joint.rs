//! A joint's angles, and how far they are beyond its limits.

use glam::{DQuat, DVec2, DVec3};
use ragdoll_core::{AngleRange, JointDesc, JointKind, RagdollDesc};
use std::f64::consts::TAU;

/// What a ball joint's two swing ranges mean between the axes. On the axes they agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cone {
    /// An ellipse in the tangents of the half angles, as a desc means it. One in their sines is the same.
    Oval,
    /// Each range bounds the twist about its own axis, whatever the other does.
    PerAxis,
}

#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub parent: usize,
    pub child: usize,
    /// The child's origin in the parent's frame.
    pub anchor: DVec3,
    /// The child's rotation in the parent's frame when every angle is zero.
    pub neutral: DQuat,
    /// From the neutral frame to the middle of the cone.
    lean: DQuat,
    /// The half axes of the cone's rim, as tangents of half angles about X and Z.
    rim: DVec2,
    pub cone: Cone,
    kind: JointKind,
    limited: bool,
}

impl Joint {
    pub fn new(desc: &RagdollDesc, joint: &JointDesc) -> Self {
        let JointDesc { parent, child, kind, limited, .. } = *joint;
        let (above, below) = (&desc.parts[parent], &desc.parts[child]);
        let to_parent = above.rotation.as_dquat().normalize().inverse();
        let anchor = to_parent * (below.position.as_dvec3() - above.position.as_dvec3());
        let neutral = to_parent * joint.neutral.unwrap_or(below.rotation).as_dquat().normalize();
        let (mut lean, mut rim) = (DQuat::IDENTITY, DVec2::ZERO);
        if let JointKind::Ball { swing_x, swing_z, .. } = kind {
            let middle = DVec3::new(swing_x.middle().into(), 0.0, swing_z.middle().into());
            lean = DQuat::from_scaled_axis(middle);
            rim =
                [swing_x, swing_z].map(|range| (f64::from(range.half_width()) / 2.0).tan()).into();
        }
        Self { parent, child, anchor, neutral, lean, rim, cone: Cone::Oval, kind, limited }
    }

    /// The worse of swing and twist, or of bend and the turn off a hinge's axis. `turn` is the
    /// child's rotation from the neutral frame.
    pub fn excess(&self, turn: DQuat) -> f64 {
        match self.kind {
            JointKind::Hinge { bend } => {
                let off_axis = 2.0 * (turn.y * turn.y + turn.z * turn.z).sqrt().min(1.0).asin();
                off_axis.max(if self.limited { beyond(self.roll(turn), bend) } else { 0.0 })
            }
            JointKind::Ball { twist, .. } if self.limited => {
                let swing = self.lean.inverse() * turn;
                beyond(self.roll(turn), twist).max(match self.cone {
                    Cone::Oval => beyond_rim(swing * DVec3::Y, self.rim),
                    Cone::PerAxis => {
                        let halves =
                            DVec2::new(swing.x, swing.z).map(|x| x.abs().atan2(swing.w.abs()));
                        2.0 * (halves - self.rim.map(f64::atan)).max_element()
                    }
                })
            }
            JointKind::Ball { .. } => 0.0,
            kind => unreachable!("scoring {kind:?}"),
        }
    }

    /// A hinge's bend or a ball joint's twist, from -π to π.
    pub fn roll(&self, turn: DQuat) -> f64 {
        let turn = self.lean.inverse() * turn;
        let along = if matches!(self.kind, JointKind::Hinge { .. }) { turn.x } else { turn.y };
        2.0 * (along * turn.w.signum()).atan2(turn.w.abs())
    }
}

fn beyond(angle: f64, range: AngleRange) -> f64 {
    let from_middle = (angle - f64::from(range.middle())).abs();
    (from_middle.min(TAU - from_middle) - f64::from(range.half_width())).max(0.0)
}

/// The angle from the unit `axis` to the nearest direction in the cone about +Y.
fn beyond_rim(axis: DVec3, rim: DVec2) -> f64 {
    // The cone is symmetric, so one quarter of it serves.
    let across = DVec2::new(axis.z, axis.x).abs();
    if (across / (rim * (1.0 + axis.y))).length_squared() <= 1.0 {
        return 0.0;
    }
    let squared_chord = |t: f64| {
        let at = rim * DVec2::new(1.0 - t * t, 2.0 * t) / (1.0 + t * t);
        let on_sphere = (at * 2.0).extend(1.0 - at.length_squared()) / (1.0 + at.length_squared());
        on_sphere.distance_squared(across.extend(axis.y))
    };
    2.0 * (least(squared_chord).sqrt() / 2.0).min(1.0).asin()
}

/// The least value between 0 and 1 of a function with one dip, by golden-section search.
fn least(value: impl Fn(f64) -> f64) -> f64 {
    const SHARE: f64 = 0.381_966_011_250_105;
    let (mut near, mut far, mut best) = (0.0, 1.0, SHARE);
    let mut lowest = value(best);
    for _ in 0..24 {
        let probe = best + (far - best) * SHARE;
        let found = value(probe);
        if found < lowest {
            (near, best, lowest) = (best, probe, found);
        } else {
            (near, far) = (probe, near);
        }
    }
    lowest
}
