//! An object: a geometry with a placement, a velocity and a surface.

use crate::Geometry;
use crate::digest::Digest;
use crate::limits::MAX_FRICTION;
use crate::pace::Pace;
use crate::placement::Frame;
use crate::query::{Gatherer, Region};
use glam::{DVec3, Vec3};
use ragdoll_core::__private::ensure;
use ragdoll_core::{Bounds, Mass, Mount, Nearby, Result, STEP, Surface};

/// A gather box with at most this half size, in metres, gets the unsmoothed geometry: a ragdoll so
/// small would feel the bumps that smoothing removes.
const SMALL: f64 = 0.3;

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub geometry: Geometry,
    /// A cheaper geometry that ragdolls collide with instead, if smoothing saves enough.
    pub smoothed: Option<Geometry>,
    pub frame: Frame,
    pub pace: Pace,
    pub surface: Surface,
    /// In the world's own convention. `None` if the object is immovable.
    pub mass: Option<Mass>,
    /// The number of the object's latest entry in the log.
    pub logged: Option<u64>,
    pub has_moved: bool,
}

impl Object {
    /// `metre` is the length of a metre in the world's units.
    pub fn new(geometry: Geometry, frame: Frame, surface: Surface, metre: f64) -> Self {
        Self {
            smoothed: geometry.smoothed(metre),
            geometry,
            frame,
            pace: Pace::default(),
            surface,
            mass: None,
            logged: None,
            has_moved: false,
        }
    }

    /// The object's bounds, swept from `past` seconds ago until one step from now. `None` for a
    /// plane.
    pub fn swept(&self, past: f64) -> Option<[DVec3; 2]> {
        let now = self.frame.bounds(self.geometry.bounds()?);
        Some(if self.pace.is_still() {
            now
        } else {
            self.pace.sweep(now, self.arm(), [-past, STEP])
        })
    }

    /// As [`Self::swept`], with infinite bounds for a plane.
    pub fn reach(&self, past: f64) -> Bounds {
        let [min, max] = self.swept(past).unwrap_or([DVec3::NEG_INFINITY, DVec3::INFINITY]);
        Bounds { min, max }
    }

    /// An upper bound on the speed of the object's points, in the world's units a second. For a
    /// plane, the speed of its origin.
    pub fn top_speed(&self) -> f64 {
        self.pace.top_speed(self.arm())
    }

    fn arm(&self) -> f64 {
        self.geometry.bounds().map_or(0.0, |[low, high]| high.max(-low).length())
    }

    /// Adds the object's pieces that are in `nearby`'s box at any of its times. `metre` is the
    /// length of a metre in the world's units.
    pub fn gather(&self, nearby: &mut Nearby<'_>, metre: f64) {
        let (frame, half) = (self.frame.seen_from(nearby.centre()), nearby.half_size().as_dvec3());
        let region = if self.pace.is_still() {
            Region { centre: DVec3::ZERO, half, path: None }
        } else {
            self.pace.source(frame.origin, half, nearby.times().map(f64::from))
        };
        let half = region.half + region.centre.abs();
        let smoothed = self
            .smoothed
            .as_ref()
            .filter(|_| f64::from(nearby.half_size().max_element()) > SMALL * metre);
        smoothed.unwrap_or(&self.geometry).visit(
            &frame,
            &region,
            &mut Gatherer { nearby, surface: &self.surface, half, metre },
        );
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        let Self { geometry, frame, pace, surface, mass, .. } = self;
        frame
            .digest(mass.iter().fold(digest, digest_mass))
            .words([geometry.digest().0, surface.groups.into(), surface.user_id])
            .word(surface.report_pushes.into())
            .floats([surface.friction, surface.restitution])
            .floats(pace.velocity.to_array())
            .floats(pace.spin.to_array())
    }
}

fn digest_mass(digest: Digest, mass: &Mass) -> Digest {
    let (kind, point, axis) = match mass.mount {
        Mount::Hinge { point, axis } => (1, point, axis),
        Mount::Slider { axis } => (2, Vec3::ZERO, axis),
        Mount::Walker => (3, Vec3::ZERO, Vec3::ZERO),
        _ => (0, Vec3::ZERO, Vec3::ZERO),
    };
    let vectors = [mass.centre, mass.inertia, point, axis].map(|it| it.to_array());
    digest
        .word(kind)
        .floats([mass.mass, mass.play[0], mass.play[1]])
        .floats(mass.axes.to_array())
        .floats(vectors.into_iter().flatten())
}

pub(crate) fn check_surface(&Surface { friction, restitution, .. }: &Surface) -> Result<()> {
    ensure!(
        (0.0..=MAX_FRICTION).contains(&friction),
        "surface: `friction` is {friction}; it must be from 0 to {MAX_FRICTION}"
    );
    ensure!(
        (0.0..=1.0).contains(&restitution),
        "surface: `restitution` is {restitution}; it must be from 0 to 1"
    );
    Ok(())
}
