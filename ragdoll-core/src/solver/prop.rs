//! A prop, as couplings move it.
//!
//! Only the change from the velocity that the host gave is solved for. It is kept as six speeds,
//! scaled like a tree's so that their squares sum to twice the kinetic energy. A locked degree of
//! freedom has zero speed.

use crate::math;
use crate::scenery::{Mass, Mount};
use glam::{Quat, Vec3};

/// Linear and angular velocity at the centre of mass; or a linear and angular impulse there.
pub(crate) type Twist = [Vec3; 2];
/// A prop's scaled speeds.
pub(crate) type Speeds = [Vec3; 2];

pub(crate) fn dot(one: Twist, other: Twist) -> f32 {
    one[0].dot(other[0]) + one[1].dot(other[1])
}

/// `one + other * factor`.
pub(crate) fn plus(one: Twist, other: Twist, factor: f32) -> Twist {
    [one[0] + other[0] * factor, one[1] + other[1] * factor]
}

/// A prop's degrees of freedom: the twist for a unit of each scaled speed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Freedom([[Twist; 3]; 2]);

impl Freedom {
    /// For a prop at this `rotation`, with this `share` of its mass.
    pub fn new(mass: &Mass, rotation: Quat, share: f32) -> Self {
        let axes = Vec3::AXES.map(|axis| math::rotate(rotation, math::rotate(mass.axes, axis)));
        let unit = |inertia: f32| 1.0 / (inertia * share).sqrt();
        let mut ways = Self::default();
        match mass.mount {
            Mount::Free => {
                ways.0[0] = Vec3::AXES.map(|axis| [axis * unit(mass.mass), Vec3::ZERO]);
                ways.0[1] = [0, 1, 2].map(|it| [Vec3::ZERO, axes[it] * unit(mass.inertia[it])]);
            }
            Mount::Hinge { point, axis } => {
                let axis = math::rotate(rotation, axis.normalize());
                let swing = axis.cross(math::rotate(rotation, mass.centre - point));
                let shares = Vec3::from(axes.map(|it| it.dot(axis) * it.dot(axis)));
                let own = Vec3::select(
                    shares.cmpgt(Vec3::splat(1e-6)),
                    shares * mass.inertia,
                    Vec3::ZERO,
                );
                let unit = unit(own.element_sum() + mass.mass * swing.length_squared());
                ways.0[0][0] = [swing * unit, axis * unit];
            }
            Mount::Slider { axis } => {
                ways.0[0][0] =
                    [math::rotate(rotation, axis.normalize()) * unit(mass.mass), Vec3::ZERO];
            }
            Mount::Walker => {}
        }
        ways
    }

    /// What an `impulse` adds to the speeds.
    pub fn response(&self, impulse: Twist) -> Speeds {
        self.0.map(|ways| ways.map(|way| dot(way, impulse)).into())
    }

    /// Projects a `twist` onto the degrees of freedom, as scaled speeds.
    pub fn speeds(&self, twist: Twist) -> Speeds {
        self.0.map(|ways| ways.map(|way| dot(way, twist) / dot(way, way).max(1e-30)).into())
    }

    pub fn twist(&self, speeds: Speeds) -> Twist {
        let speeds = speeds.into_iter().flat_map(|three| three.to_array());
        self.0
            .as_flattened()
            .iter()
            .zip(speeds)
            .fold([Vec3::ZERO; 2], |sum, (&way, speed)| plus(sum, way, speed))
    }
}
