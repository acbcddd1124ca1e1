//! The simplest scenery.

use super::{Cast, Hit, Nearby, Piece, Scenery, Surface};
use crate::space::Space;
use glam::Vec3;

/// An endless level floor with the default [`Surface`], at this height on the Y axis, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Floor(pub f64);

impl Scenery for Floor {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let surface = Surface::default();
        let gap = ((cast.origin.y - self.0) as f32 - cast.radius).max(0.0);
        let distance = gap / -cast.direction.y;
        let meets = cast.groups & surface.groups != 0 && cast.direction.y < 0.0;
        (meets && distance <= cast.distance).then(|| Hit::new(distance, Vec3::Y, surface))
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let offset = (self.0 - nearby.centre().y) as f32;
        nearby.add(&Surface::default(), [Piece::Plane { normal: Vec3::Y, offset }]);
        true
    }

    fn space(&self) -> Option<Space> {
        Some(Space::default())
    }

    fn revision(&self) -> Option<u64> {
        Some(!self.0.to_bits())
    }
}
