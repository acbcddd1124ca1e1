//! Bones that swing from a part, without being parts themselves.

use crate::desc::AngleRange;
use glam::{Quat, Vec3};

/// A hand, a foot, a link of hair or cloth, or a piece of gear. A dangle turns about its bone's
/// origin, and gives way to scenery. It is solved after the body, exerts no force on it, and shows
/// only in the bones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dangle {
    /// How it moves.
    pub kind: DangleKind,
    /// The bone that the dangle turns about, then any others that turn with it. Their descendants
    /// follow, unless they belong to another dangle, which then hangs from this one.
    pub bones: Vec<usize>,
    /// The axes of its ranges at rest, in model space.
    pub rotation: Quat,
    /// How far it swings about its X axis.
    pub swing_x: AngleRange,
    /// How far it swings about its Z axis.
    pub swing_z: AngleRange,
    /// How far it twists about its Y axis.
    pub twist: AngleRange,
    /// The restoring torque for each radian, as a multiple of the torque of the dangle's weight
    /// when held level. 0 to 1000.
    pub stiffness: f32,
    /// The corners of the outline, which are kept out of scenery. Each has the bone that moves it,
    /// and its rest position in model space, in metres. At least one.
    pub points: Vec<(usize, Vec3)>,
}

/// How a [`Dangle`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DangleKind {
    /// A hand, a foot or a paw. It hangs, and its limb's muscles hold it up.
    Extremity,
    /// Hair, cloth or an ear. It hangs, and lies on the body too.
    Hanging,
    /// A weapon or a hat. It keeps its place until scenery turns it or pushes it aside, and can be
    /// [dropped](crate::RagdollSet::drop_gear).
    Gear,
}

impl DangleKind {
    pub(crate) const ALL: [Self; 3] = [Self::Extremity, Self::Hanging, Self::Gear];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Extremity => "extremity",
            Self::Hanging => "hanging",
            Self::Gear => "gear",
        }
    }
}

impl Dangle {
    /// A dangle with no stiffness, whose one `bone` moves all of its `points`. It turns by up to
    /// 90° in any direction.
    pub fn new(kind: DangleKind, bone: usize, points: impl IntoIterator<Item = Vec3>) -> Self {
        let [swing_x, swing_z, twist] = [AngleRange::degrees(-90.0, 90.0); 3];
        let points = points.into_iter().map(|point| (bone, point)).collect();
        Self {
            kind,
            bones: vec![bone],
            rotation: Quat::IDENTITY,
            swing_x,
            swing_z,
            twist,
            stiffness: 0.0,
            points,
        }
    }
}
