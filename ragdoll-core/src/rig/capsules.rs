//! The capsules that stand in for a part's shapes in collisions.

use crate::desc::Shape;
use crate::math;
use glam::Vec3;

/// The radius of a box's edges, in metres.
pub(crate) const BOX_ROUNDING: f32 = 0.004;

/// A capsule in its part's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rod {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    /// Whether the ends collide. They need not if another rod shares them.
    pub ends: bool,
    /// Whether the rod collides with other parts as well as scenery.
    pub fills: bool,
}

impl Rod {
    fn new(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { from, to, radius, ends: true, fills: true }
    }
}

/// A shape's self capsules: a capsule itself, or up to four side by side that fill a box.
pub(super) fn filling(shape: &Shape) -> Vec<Rod> {
    match *shape {
        Shape::Capsule { from, to, radius } => vec![Rod::new(from, to, radius)],
        Shape::Box { size, position, rotation } => {
            let mut axes = [0, 1, 2];
            axes.sort_by(|&a, &b| size[b].total_cmp(&size[a]));
            let radius = size[axes[2]] * 0.5;
            let [long, wide, _] = axes
                .map(|axis| math::rotate(rotation, Vec3::AXES[axis]) * (size[axis] * 0.5 - radius));
            let count = ((size[axes[1]] / size[axes[2]] + 0.8) as usize).min(4);
            let across =
                |i: usize| if count == 1 { 0.0 } else { 2.0 * i as f32 / (count - 1) as f32 - 1.0 };
            (0..count)
                .map(|i| position + wide * across(i))
                .map(|at| Rod::new(at - long, at + long, radius))
                .collect()
        }
    }
}

/// A shape's world capsules: its [`filling`], and a box's twelve edges as thin capsules.
pub(super) fn outline(shape: &Shape) -> Vec<Rod> {
    let mut rods = filling(shape);
    if let Shape::Box { size, position, rotation } = *shape {
        let radius = (0.25 * size.min_element()).min(BOX_ROUNDING);
        let place = |signs: Vec3| position + math::rotate(rotation, signs * (size * 0.5 - radius));
        for axis in 0..3 {
            let [along, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
            for edge in [a + b, a - b, b - a, -a - b] {
                rods.push(Rod {
                    from: place(edge - along),
                    to: place(edge + along),
                    radius,
                    ends: axis == 0,
                    fills: false,
                });
            }
        }
    }
    rods
}

/// Half the thickness of a shape at its thinnest.
pub(super) fn thickness(shape: &Shape) -> f32 {
    match *shape {
        Shape::Capsule { radius, .. } => radius,
        Shape::Box { size, .. } => size.min_element() * 0.5,
    }
}
