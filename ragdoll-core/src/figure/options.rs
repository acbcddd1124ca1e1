//! What a game chooses for one ragdoll.

use crate::error::{Result, ensure};
use crate::save::plain;
use crate::scenery::Surface;

/// A body's default density, relative to fresh water.
const BODY_DENSITY: f32 = 0.95;

/// The settings of one ragdoll.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether the ragdoll's parts collide with each other, except neighbours; true by default.
    pub self_collision: bool,
    /// The collision groups that stop it, as bits; [`Surface::SCENERY`] by default.
    pub stopped_by: u32,
    /// Two ragdolls collide, and pile up, if they share one of these bits; none by default.
    pub pile: u32,
    /// When more ragdolls are active than the cap allows, those with a higher priority stay solved,
    /// whatever their distance; zero by default.
    pub priority: f32,
    /// The highest quality at which the ragdoll is solved; [`Quality::High`] by default.
    pub quality: Quality,
    /// Density relative to fresh water, 0.01 to 100; 0.95 by default, which floats.
    pub density: f32,
    /// Multiplies the set's gravity for this ragdoll, -100 to 100; 1 by default.
    pub gravity_scale: f32,
    /// Overrides [`Settings::drag`](crate::Settings::drag), in 1/s, 0 to 100; none by default.
    pub drag: Option<f32>,
    /// The game's own number for the ragdoll; 0 by default.
    pub user_id: u64,
}

plain!(Options {
    self_collision,
    stopped_by,
    pile,
    priority,
    quality,
    density,
    gravity_scale,
    drag,
    user_id
});

impl Default for Options {
    fn default() -> Self {
        Self {
            self_collision: true,
            stopped_by: Surface::SCENERY,
            pile: 0,
            priority: 0.0,
            quality: Quality::High,
            density: BODY_DENSITY,
            gravity_scale: 1.0,
            drag: None,
            user_id: 0,
        }
    }
}

impl Options {
    pub(crate) fn validate(&self) -> Result<()> {
        ensure!(self.priority.is_finite(), "`priority` is {}; it must be finite", self.priority);
        for (name, value, least) in [
            ("density", self.density, 0.01),
            ("gravity_scale", self.gravity_scale, -100.0),
            ("drag", self.drag.unwrap_or(0.0), 0.0),
        ] {
            ensure!(
                (least..=100.0).contains(&value),
                "`{name}` is {value}; it must be from {least} to 100"
            );
        }
        Ok(())
    }
}

/// How finely a ragdoll is solved. At every level its drawn pose keeps its lengths, and it stays
/// out of walls. A lower level is cheaper, and lets joints go farther past their limits in an
/// impact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// For specks in the distance: 40% of the substeps, and its parts pass through each other.
    Low,
    /// For the middle distance: 60% of the substeps.
    Medium,
    /// The default.
    #[default]
    High,
}

plain!(
    enum Quality {
        Low,
        Medium,
        High,
    }
);
