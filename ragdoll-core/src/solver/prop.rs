//! A prop, as couplings move it.
//!
//! Only the change in its velocity is solved for, on top of what the host gave it. That is kept as six speeds,
//! scaled so that their squares sum to twice its energy, as a tree's are. A way that it cannot move has none.

use crate::math;
use crate::scenery::{Mass, Mount};
use glam::{Quat, Vec3};

/// The velocity of a centre of mass and the spin about it; or an impulse there, and an angular one.
pub(crate) type Twist = [Vec3; 2];
/// A prop's scaled speeds.
pub(crate) type Speeds = [Vec3; 2];

pub(crate) fn dot(one: Twist, other: Twist) -> f32 {
    one[0].dot(other[0]) + one[1].dot(other[1])
}

/// `one`, and `other` multiplied by `factor`.
pub(crate) fn plus(one: Twist, other: Twist, factor: f32) -> Twist {
    [one[0] + other[0] * factor, one[1] + other[1] * factor]
}

/// The twist that a unit of each speed is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Freedom([[Twist; 3]; 2]);

impl Freedom {
    /// Of a prop that is turned by `rotation`, with this `share` of its mass.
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

    /// The speeds of as much of a `twist` as it is free to have.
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
