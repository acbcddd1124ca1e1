//! Solves a figure together with the light props that it touches.
//!
//! The host owns a prop, and moves it once a tick. So the solver only works out how the prop's
//! velocity changes, given its supports, and reports the figure's contribution as a push.

mod forecast;
mod plan;
mod scene;
mod sharers;
mod solve;

use crate::environment::Environment;
use crate::scenery::{Bounds, Change};
pub(super) use scene::{CONTACTS_PER_FIGURE, COUPLINGS_PER_FIGURE, MOST_FIGURES, PropScene, Share};
pub(super) use sharers::Sharers;
pub(super) use solve::Substep;

/// Widens the `changes` of moving props to cover their travel until the next push.
pub(super) fn foresee(changes: &mut [Change], environment: &Environment<'_>) {
    let scenery = environment.scenery;
    for change in changes.iter_mut().take_while(|_| scenery.has_props()) {
        if let Some(now) = scenery.mass(change.object).and_then(|_| scenery.motion(change.object)) {
            let (Bounds { min, max }, travel) =
                (change.bounds, now.velocity.as_dvec3() * environment.next_push());
            change.bounds = Bounds { min: min.min(min + travel), max: max.max(max + travel) };
        }
    }
}
