//! What applies to a whole set.

use crate::error::{Result, ensure};
use crate::lanes::Simd;
use crate::limits::{MAX_EVENTS, MAX_THREADS};
use glam::Vec3;

/// What applies to every ragdoll in a set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s², at most 1000; (0, -9.81, 0) by default.
    pub gravity: Vec3,
    /// Air drag: the rate at which a ragdoll loses speed, in 1/s, 0 to 100; 0.05 by default.
    pub drag: f32,
    /// Whether ragdolls that come to rest are frozen; true by default.
    pub settle: bool,
    /// The most inner steps that one call takes, 1 to 600; 8 by default. Time beyond them is
    /// dropped, so that a hitch does not cause another.
    pub max_steps: u32,
    /// The SIMD instruction set. All give the same results, to the bit.
    pub simd: Simd,
    /// The most ragdolls that are solved at once. Any more are laid flat where they are, starting
    /// with the lowest priority and the farthest from a [`Viewer`](crate::Viewer). `u32::MAX`, the
    /// default, is no cap.
    pub max_active: u32,
    /// The most events that one step reports, and also the most pushes; 1024 by default.
    pub max_events: u32,
    /// The closing speed above which a contact is an impact event, in m/s; 1.5 by default.
    pub impact_speed: f32,
    /// A ragdoll farther than this from its follow target ends, in metres; 10 by default.
    pub follow_limit: f32,
    /// Whether the server's ragdolls are authoritative; true by default. If false, ragdolls are
    /// cosmetic: a server writes no updates, and a client simulates its replicas onward from their
    /// drawn poses.
    pub server_side: bool,
    /// The most jobs that [`RagdollSet::step_on`](crate::RagdollSet::step_on) runs at once, 1 to
    /// 64; 1 by default. Each has working memory of its own.
    pub threads: u32,
    /// A ragdoll farther than this from every [`Viewer`](crate::Viewer), in metres, is solved at
    /// [`Medium`](crate::Quality::Medium) quality at best, and twice as far at
    /// [`Low`](crate::Quality::Low). Infinite by default.
    pub quality_distance: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            drag: 0.05,
            settle: true,
            max_steps: 8,
            simd: Simd::Auto,
            max_active: u32::MAX,
            max_events: 1024,
            impact_speed: 1.5,
            follow_limit: 10.0,
            server_side: true,
            threads: 1,
            quality_distance: f32::INFINITY,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<()> {
        let Self { gravity, drag, max_steps, max_events, impact_speed, follow_limit, .. } = *self;
        ensure!(
            gravity.length() <= crate::limits::MAX_GRAVITY,
            "`gravity` is {gravity} m/s²; it must be at most 1000"
        );
        ensure!((0.0..=100.0).contains(&drag), "`drag` is {drag}; it must be from 0 to 100");
        ensure!(
            (1..=600).contains(&max_steps),
            "`max_steps` is {max_steps}; it must be from 1 to 600"
        );
        ensure!(
            max_events <= MAX_EVENTS,
            TooLarge,
            "`max_events` is {max_events}; the limit is {MAX_EVENTS}"
        );
        ensure!(impact_speed > 0.0, "`impact_speed` is {impact_speed}; it must be above zero");
        ensure!(follow_limit > 0.0, "`follow_limit` is {follow_limit}; it must be above zero");
        let Self { threads, quality_distance: distance, .. } = *self;
        ensure!(
            (1..=MAX_THREADS).contains(&threads),
            "`threads` is {threads}; it must be from 1 to {MAX_THREADS}"
        );
        ensure!(distance > 0.0, "`quality_distance` is {distance}; it must be above zero");
        Ok(())
    }
}
