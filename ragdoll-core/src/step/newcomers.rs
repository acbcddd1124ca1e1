//! Newcomers: objects that have just been added or teleported where a ragdoll is.
//!
//! Neither a newcomer nor the ground yields. So a newcomer that would press the figure down, or has
//! swallowed some of it, passes through until they separate, as a crushing vehicle does.

use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::figure::{Figure, Newcomers};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change};
use crate::store::Store;
use glam::Vec3;

/// A newcomer that penetrates a figure by less than this, in metres at the size of a human, has
/// left it.
const SLOP: f32 = 0.004;

/// Records each stationary object that has changed within an active ragdoll's reach as its
/// newcomer.
pub(super) fn note(store: &mut Store, environment: &Environment<'_>) {
    let is_still = |change: &&Change| {
        change.object != ObjectId::NONE && !environment.scenery.is_moving(change.object)
    };
    for change in environment.changes.iter().filter(is_still) {
        for &index in &store.active {
            let figure = &mut store.figures[index as usize];
            if Bounds::around(figure.root(), figure.model().reach).overlaps(&change.bounds) {
                figure.recovery.newcomers.add(change.object);
                figure.recovery.tangled = true;
            }
        }
    }
}

/// Returns the newcomers that penetrate a figure, judging by its `contacts`, and those of them that
/// the figure cannot simply be lifted or nudged out of.
pub(super) fn sort(figure: &Figure, contacts: &[ContactPoint], up: Vec3) -> (Newcomers, Newcomers) {
    let (mut inside, mut pressing) = <(Newcomers, Newcomers)>::default();
    for found in
        contacts.iter().filter(|it| figure.recovery.newcomers.all().contains(&it.material.object))
    {
        let (depth, contact) = (found.depth(figure.model(), &figure.state), found.contact());
        if depth > SLOP * figure.model().scale {
            inside.add(found.material.object);
            let rise = up.dot(contact.normal.into());
            let has_pressed = figure.recovery.passing.all().contains(&found.material.object);
            if has_pressed || rise < -0.3 || (rise < 0.7 && depth > contact.radius) {
                pressing.add(found.material.object);
            }
        }
    }
    (inside, pressing)
}
