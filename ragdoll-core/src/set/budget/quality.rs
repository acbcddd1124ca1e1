//! Chooses how finely each ragdoll is solved.

use crate::set::Slot;
use crate::set::step::worker::Plan;
use crate::stepping::Quality;

/// The lower of what a ragdoll's options ask for and what its distance from the viewers allows.
pub(crate) fn of(slot: &Slot, plan: &Plan<'_>) -> Quality {
    let distances = plan.viewers.iter().map(|viewer| viewer.position.distance(slot.earlier_root));
    let nearest = distances.reduce(f64::min).unwrap_or(0.0) as f32;
    let allowed = match nearest / plan.settings.quality_distance {
        ..=1.0 => Quality::High,
        ..=2.0 => Quality::Medium,
        _ => Quality::Low,
    };
    allowed.min(slot.options.quality)
}
