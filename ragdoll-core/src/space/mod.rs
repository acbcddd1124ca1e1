//! Hosts whose units, up axis or handedness are not the library's.

mod conversion;
mod scenery;

pub use conversion::Conversion;
pub use scenery::check_mass;

use crate::error::{Result, ensure};
use glam::Vec3;

/// A host's convention. The library's own, which is the default, is metres, Y up and right-handed.
///
/// Pass it to [`RagdollSet::in_space`](crate::RagdollSet::in_space), and every call on that set
/// takes and returns values in this convention. Pass it to
/// [`Fit::with_space`](crate::Fit::with_space) and to a world too, and character and level data
/// need no conversion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    up: Vec3,
    left_handed: bool,
    metres_per_unit: f64,
}

impl Default for Space {
    fn default() -> Self {
        Self { up: Vec3::Y, left_handed: false, metres_per_unit: 1.0 }
    }
}

impl Space {
    /// `up` is one of the host's axes, or its opposite. Unreal is `(Vec3::Z, true, 0.01)`, Unity is
    /// `(Vec3::Y, true, 1.0)`, and Blender is `(Vec3::Z, false, 1.0)`.
    pub fn new(up: Vec3, left_handed: bool, metres_per_unit: f64) -> Result<Self> {
        ensure!(
            Vec3::AXES.contains(&up.abs()),
            "`up` is {up}; it must be a unit vector along an axis"
        );
        ensure!(
            (1e-6..=1e6).contains(&metres_per_unit),
            "`metres_per_unit` is {metres_per_unit}; it must be from 1e-6 to 1e6"
        );
        Ok(Self { up, left_handed, metres_per_unit })
    }

    /// The host's up axis.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The direction that a [standing](crate::Seed::standing_at) figure faces before it is turned:
    /// +Z if Y is up, and -Y if Z is.
    pub fn forward(&self) -> Vec3 {
        self.outward().direction(Vec3::Z)
    }

    /// Whether the host's axes are left-handed.
    pub fn is_left_handed(&self) -> bool {
        self.left_handed
    }

    /// The length of the host's unit, in metres.
    pub fn metres_per_unit(&self) -> f64 {
        self.metres_per_unit
    }

    /// From the host's convention to the library's.
    pub fn inward(&self) -> Conversion {
        Conversion::new(self.up, self.left_handed, self.metres_per_unit)
    }

    /// From the library's convention to the host's.
    pub fn outward(&self) -> Conversion {
        self.inward().inverse()
    }
}

/// A space, with the conversions from it and to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convention {
    pub space: Space,
    pub inward: Conversion,
    pub outward: Conversion,
}

impl Default for Convention {
    fn default() -> Self {
        Self::new(Space::default())
    }
}

impl Convention {
    pub fn new(space: Space) -> Self {
        let inward = space.inward();
        Self { space, inward, outward: inward.inverse() }
    }

    /// Whether this is the library's convention.
    pub fn is_native(&self) -> bool {
        self.space == Space::default()
    }

    /// This convention, or `other` if this is the library's.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_native() { other } else { self }
    }
}
