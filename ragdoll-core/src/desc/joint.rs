//! How two parts are connected, and how far they can turn.

use glam::Quat;

/// Connects a child part, at its origin, to a parent part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDesc {
    /// Unique within the desc, or empty.
    pub name: String,
    /// Index into the desc's parts.
    pub parent: usize,
    /// Index into the desc's parts.
    pub child: usize,
    /// The ways in which it turns, and their ranges.
    pub kind: JointKind,
    /// The child's rotation in model space when every angle of the joint is zero and the parent is
    /// at rest. `None` means the child's own rest rotation.
    pub neutral: Option<Quat>,
    /// Whether the ranges are enforced. A hinge without them is still a hinge.
    pub limited: bool,
    /// Torque that resists turning this joint, in N·m. Without some, a body rocks for ever.
    /// `None` scales it from the weight of the limb.
    pub friction_torque: Option<f32>,
    /// Torque that resists turning this joint, for each rad/s, in N·m·s. `None` scales it from the
    /// limb.
    pub damping: Option<f32>,
    /// The damping added at the ends of the range, in N·m·s. It rises from zero over the last fifth
    /// of the range. `None` scales it from the limb.
    pub end_damping: Option<f32>,
    /// For a knee: how far the thigh can lift forward with the knee straight, in radians. A higher
    /// lift bends the knee. `None` is 80° for a biped's knee. π, or `None` on any other joint,
    /// couples nothing.
    pub hamstring_limit: Option<f32>,
}

impl JointDesc {
    /// A limited joint whose angles are zero in the rest pose.
    pub fn new(name: impl Into<String>, parent: usize, child: usize, kind: JointKind) -> Self {
        Self {
            name: name.into(),
            parent,
            child,
            kind,
            neutral: None,
            limited: true,
            friction_torque: None,
            damping: None,
            end_damping: None,
            hamstring_limit: None,
        }
    }

    /// The friction and damping fields, with their names.
    pub(crate) fn resistances(&self) -> [(&'static str, Option<f32>); 3] {
        [
            ("friction_torque", self.friction_torque),
            ("damping", self.damping),
            ("end_damping", self.end_damping),
        ]
    }
}

/// The ways in which a joint turns. Angles are in radians, and right-handed about the axes of the
/// child's frame in the joint's neutral pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// The child's Y axis stays inside an oval cone, and it twists about that axis.
    ///
    /// The cone leans to the middle of the two swing ranges, by the rotation vector
    /// `(swing_x.middle(), 0, swing_z.middle())`. Its rim is an ellipse in the tangents of the half
    /// angles from there, and twist is measured from the leaned frame.
    Ball {
        /// About X: positive takes +Y toward +Z.
        swing_x: AngleRange,
        /// About Z: positive takes +Y toward -X.
        swing_z: AngleRange,
        /// About Y.
        twist: AngleRange,
    },
    /// The child turns about its X axis alone.
    Hinge {
        /// Positive takes +Y toward +Z.
        bend: AngleRange,
    },
}

/// The angles that a joint can take about one axis, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AngleRange {
    /// The lowest, in radians.
    pub min: f32,
    /// The highest, in radians.
    pub max: f32,
}

impl AngleRange {
    /// The largest angle, either way, that a range may name, in radians. It is 170°: a joint never
    /// folds flat.
    pub const WIDEST: f32 = 170.0 * (std::f32::consts::PI / 180.0);

    /// A range given in degrees.
    pub fn degrees(min: f32, max: f32) -> Self {
        let radians = std::f32::consts::PI / 180.0;
        Self { min: min * radians, max: max * radians }
    }

    /// Whether it runs from low to high, within [`AngleRange::WIDEST`].
    pub(crate) fn is_valid(self) -> bool {
        let widest = Self::WIDEST + 1e-5;
        -widest <= self.min && self.min <= self.max && self.max <= widest
    }

    /// The angle half way between its ends, in radians.
    pub fn middle(self) -> f32 {
        (self.min + self.max) * 0.5
    }

    /// The angle from its middle to either end, in radians.
    pub fn half_width(self) -> f32 {
        (self.max - self.min) * 0.5
    }
}
