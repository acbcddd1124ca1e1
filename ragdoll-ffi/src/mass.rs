//! Props: scenery that ragdolls can push.

use crate::check::{self, Def};
use crate::status::Result;
use crate::values::{RagdollQuat, RagdollVec3};
use glam::Vec3;
use ragdoll_core::{Mass, Mount};

/// How a prop is free to move: one of `RAGDOLL_MOUNT_...`.
pub type RagdollMount = u32;
/// The prop moves and rotates freely, as a crate does.
pub const RAGDOLL_MOUNT_FREE: RagdollMount = 0;
/// The prop only rotates about `axis`, through `point`, as a door or a seesaw does.
pub const RAGDOLL_MOUNT_HINGE: RagdollMount = 1;
/// The prop only slides along `axis`, as a platform on a spring does.
pub const RAGDOLL_MOUNT_SLIDER: RagdollMount = 2;
/// The prop is a living character, which ragdolls do not slow down. It nudges a ragdoll aside, and
/// steps over one that does not yield.
pub const RAGDOLL_MOUNT_WALKER: RagdollMount = 3;

/// The mass properties of a prop: an object that your game moves, and applies pushes to. Points and
/// axes are in the prop's frame.
#[repr(C)]
pub struct RagdollMass {
    /// Set by `ragdoll_default_mass()`.
    pub struct_size: u32,
    /// In kilograms. With 0, the default, the object is immovable.
    pub mass: f32,
    /// The centre of mass, in metres.
    pub centre: RagdollVec3,
    /// The principal moments of inertia about `centre`, in kg m^2. `INFINITY` locks rotation about
    /// that axis.
    pub inertia: RagdollVec3,
    /// The rotation that takes X, Y and Z to the principal axes.
    pub axes: RagdollQuat,
    /// `RAGDOLL_MOUNT_FREE` by default.
    pub mount: RagdollMount,
    /// A point on a hinge's axis, in metres.
    pub point: RagdollVec3,
    /// The axis of a hinge or a slider, of any length but zero.
    pub axis: RagdollVec3,
    /// A hinge's or slider's remaining travel to its stops: backward, then forward along `axis`. In
    /// radians or metres; `INFINITY` by default.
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

    /// As [`Self::read`], without an error message, since a step must not allocate. An unknown
    /// mount gives a NaN mass, which the solver refuses.
    pub(crate) fn read_in_step(&self) -> Option<Mass> {
        if self.mount > RAGDOLL_MOUNT_WALKER {
            Some(Mass::new(f32::NAN, Vec3::ZERO))
        } else {
            self.read().ok()?
        }
    }
}
