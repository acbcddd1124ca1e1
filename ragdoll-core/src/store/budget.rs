//! Viewers, and the rank that decides which ragdolls are solved under a cap.

use crate::figure::Quality;
use crate::limits::MAX_VIEWERS;
use crate::save::{plain, saved};
use glam::{DVec3, Vec3};
use std::cmp::Ordering;
use std::f32::consts::PI;

/// A camera, or on a server a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// In world space, in metres.
    pub position: DVec3,
    /// The direction of view, in world space.
    pub direction: Vec3,
    /// The angle from `direction` to the corners of the view, in radians. At π the viewer sees all
    /// round.
    pub half_angle: f32,
}

impl Viewer {
    /// A viewer that sees all round, from a `position` in metres.
    pub fn at(position: DVec3) -> Self {
        Self { position, direction: Vec3::Z, half_angle: PI }
    }

    /// Limits the view to a cone about `direction`, whose `half_angle` is in radians.
    pub fn looking(self, direction: Vec3, half_angle: f32) -> Self {
        Self { direction, half_angle, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub position: DVec3,
    direction: Vec3,
    sin: f32,
    cos: f32,
}

plain!(Cone { position, direction, sin, cos });

impl Cone {
    pub fn of(viewer: &Viewer) -> Self {
        let (sin, cos) = libm::sincosf(viewer.half_angle);
        Self { position: viewer.position, direction: viewer.direction.normalize(), sin, cos }
    }

    pub fn viewer(&self) -> Viewer {
        Viewer::at(self.position).looking(self.direction, libm::atan2f(self.sin.abs(), self.cos))
    }

    pub fn sees(&self, centre: DVec3, radius: f32) -> bool {
        let offset = (centre - self.position).as_vec3();
        let ahead = offset.dot(self.direction);
        let aside = (offset - self.direction * ahead).length();
        let behind_the_tip = ahead * self.cos + aside * self.sin < 0.0 && self.cos > 0.0;
        if behind_the_tip {
            offset.length() <= radius
        } else {
            aside * self.cos - ahead * self.sin <= radius || self.cos < -0.9999
        }
    }
}

/// A ragdoll's claim to be solved under the cap. The lower rank wins: by highest priority, then by
/// least distance, then by newest fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank {
    pub keys: [f32; 3],
    pub index: u32,
}

plain!(Rank { keys, index });

impl Rank {
    pub fn compare(&self, other: &Self) -> Ordering {
        self.keys
            .partial_cmp(&other.keys)
            .unwrap_or(Ordering::Equal)
            .then(self.index.cmp(&other.index))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Budget {
    pub cones: Vec<Cone>,
    pub ranks: Vec<Rank>,
    /// The rank of the last ragdoll that was kept, while the cap is full.
    pub cutoff: Option<Rank>,
}

saved!(Budget { cones in ..=MAX_VIEWERS, cutoff; skip ranks });

/// The best quality for a ragdoll at `root`, given [`Settings::quality_distance`](crate::Settings).
pub(crate) fn quality_at(root: DVec3, viewers: &[Cone], quality_distance: f32) -> Quality {
    let distances = viewers.iter().map(|viewer| viewer.position.distance(root));
    match distances.reduce(f64::min).unwrap_or(0.0) as f32 / quality_distance {
        ..=1.0 => Quality::High,
        ..=2.0 => Quality::Medium,
        _ => Quality::Low,
    }
}
