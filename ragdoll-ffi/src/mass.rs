//! Scenery that gives way.

use crate::check::{self, Def};
use crate::status::Result;
use crate::values::{RagdollQuat, RagdollVec3};
use glam::Vec3;
use ragdoll_core::{Mass, Mount};

/// How a prop is free to move.
pub type RagdollMount = u32;
/// In every way, as a crate is.
pub const RAGDOLL_MOUNT_FREE: RagdollMount = 0;
/// It only turns about `axis`, through `point`, as a door or a seesaw does.
pub const RAGDOLL_MOUNT_HINGE: RagdollMount = 1;
/// It only slides along `axis`, as a platform on a spring does.
pub const RAGDOLL_MOUNT_SLIDER: RagdollMount = 2;
/// It is a living character, and keeps its own pace. It nudges a body aside, and steps over what does not give.
pub const RAGDOLL_MOUNT_WALKER: RagdollMount = 3;

/// How a prop gives way: an object that your game moves, and applies pushes to. Points and axes are in its own frame.
#[repr(C)]
pub struct RagdollMass {
    /// Set by `ragdoll_default_mass()`.
    pub struct_size: u32,
    /// In kilograms. 0, the default, is an object that nothing can move.
    pub mass: f32,
    /// Of mass, in metres.
    pub centre: RagdollVec3,
    /// About that centre and each of its principal axes, in kg m^2. It cannot turn about one that is `INFINITY`.
    pub inertia: RagdollVec3,
    /// Takes X, Y and Z to those axes.
    pub axes: RagdollQuat,
    /// `RAGDOLL_MOUNT_FREE` by default.
    pub mount: RagdollMount,
    /// On a hinge's axis, in metres.
    pub point: RagdollVec3,
    /// Of a hinge or a slider. It has any length but zero.
    pub axis: RagdollVec3,
    /// How far a hinge or a slider is from its stops now: backward, and forward along `axis`. In radians or metres,
    /// and `INFINITY` by default.
    pub play: [f32; 2],
}

impl Default for RagdollMass {
    fn default() -> Self {
        None.into()
    }
}

impl From<Option<Mass>> for RagdollMass {
    fn from(given: Option<Mass>) -> Self {
        let Mass { mass, centre, inertia, axes, mount, play, .. } =
            given.unwrap_or(Mass::new(0.0, Vec3::ZERO));
        let (mount, point, axis) = match mount {
            Mount::Hinge { point, axis } => (RAGDOLL_MOUNT_HINGE, point, axis),
            Mount::Slider { axis } => (RAGDOLL_MOUNT_SLIDER, Vec3::ZERO, axis),
            Mount::Walker => (RAGDOLL_MOUNT_WALKER, Vec3::ZERO, Vec3::ZERO),
            _ => (RAGDOLL_MOUNT_FREE, Vec3::ZERO, Vec3::ZERO),
        };
        let [centre, inertia, point, axis] = [centre, inertia, point, axis].map(Into::into);
        Self {
            struct_size: Self::SIZE,
            mass,
            centre,
            inertia,
            axes: axes.into(),
            mount,
            point,
            axis,
            play,
        }
    }
}

impl RagdollMass {
    pub(crate) fn read(&self) -> Result<Option<Mass>> {
        let (point, axis) = (self.point.into(), self.axis.into());
        let mut mass = Mass::new(self.mass, self.inertia.into()).with_centre(self.centre.into());
        (mass.axes, mass.play) = (self.axes.into(), self.play);
        mass.mount = match self.mount {
            RAGDOLL_MOUNT_FREE => Mount::Free,
            RAGDOLL_MOUNT_HINGE => Mount::Hinge { point, axis },
            RAGDOLL_MOUNT_SLIDER => Mount::Slider { axis },
            RAGDOLL_MOUNT_WALKER => Mount::Walker,
            other => return Err(check::unknown(other, "mount", "RAGDOLL_MOUNT")),
        };
        Ok((self.mass != 0.0).then_some(mass))
    }

    /// The same with no message, which a step could not allocate. An unknown mount gives what the solver refuses.
    pub(crate) fn answer(&self) -> Option<Mass> {
        if self.mount > RAGDOLL_MOUNT_WALKER {
            Some(Mass::new(f32::NAN, Vec3::ZERO))
        } else {
            self.read().ok()?
        }
    }
}
