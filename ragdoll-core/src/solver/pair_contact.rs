//! Keeps two different figures out of each other, with friction.

use super::body::Body;
use super::params::MEMORY;
use crate::lanes::{Lanes, V3};

/// How fast figures that are inside each other come apart, in m/s.
const RECOVERY: f32 = 1.0;

/// A capsule of one figure that is near a capsule of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairContact {
    pub parts: [usize; 2],
    /// The closest point on each axis, in its body frame.
    pub points: [V3<f32>; 2],
    pub radii: [f32; 2],
    /// The first figure's origin, from the second's.
    pub apart: V3<f32>,
    /// Toward the first.
    pub normal: V3<f32>,
    pub friction: f32,
    /// How deep they are allowed to be just now, in metres.
    pub allowed_depth: f32,
    /// The sliding that friction has yet to undo.
    pub slip: V3<f32>,
}

impl PairContact {
    /// Acts for one substep of `time`. Returns whether it pushed.
    pub fn resolve(&mut self, one: &mut Body<f32>, other: &mut Body<f32>, time: f32) -> bool {
        let normal = self.normal;
        let between = self.apart + (one.centre - other.centre);
        let axis = one.outward(self.points[0]);
        let depth = self.radii[0] + self.radii[1]
            - normal.dot(between + axis - other.outward(self.points[1]));
        self.allowed_depth = (self.allowed_depth.lesser(depth) - RECOVERY * time).at_least(0.0);
        // Both are pushed at one point, so that the pair is no couple.
        let arm = axis - normal * self.radii[0];
        let other_arm = arm + between;
        let error =
            depth - self.allowed_depth - normal.dot(one.next.at(arm) - other.next.at(other_arm));
        if error <= 0.0 {
            self.slip = V3::default();
            return false;
        }
        let (pressing, _) = push_apart(one, other, [arm, other_arm], normal, error, f32::MAX);

        let moving = one.next.at(arm) - other.next.at(other_arm);
        let sliding =
            (self.slip + (one.last.at(arm) - other.last.at(other_arm)) + moving).across(normal);
        let (distance, most) = (sliding.length(), self.friction * pressing);
        let direction = sliding * distance.inverse();
        let (_, give) = push_apart(one, other, [arm, other_arm], -direction, distance, most);
        self.slip = direction * distance.lesser(most * give * MEMORY) - moving;
        true
    }
}

/// Moves `one` by `distance` along `direction` relative to `other`, with an impulse of at `most`.
/// Returns the impulse, and the distance that a unit of it gives.
fn push_apart(
    one: &mut Body<f32>,
    other: &mut Body<f32>,
    arms: [V3<f32>; 2],
    direction: V3<f32>,
    distance: f32,
    most: f32,
) -> (f32, f32) {
    let (unit, give) = one.yielding(direction, arms[0].cross(direction));
    let (other_unit, other_give) = other.yielding(direction, arms[1].cross(direction));
    let impulse = (distance / (give + other_give + 1e-12)).lesser(most);
    one.push(&unit, impulse);
    other.push(&other_unit, -impulse);
    (impulse, give + other_give)
}
