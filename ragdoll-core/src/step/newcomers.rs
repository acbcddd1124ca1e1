//! Objects that have just appeared, or been put, where a ragdoll is.
//!
//! Neither such an object nor the ground gives way. So if it would press the body down, or has swallowed
//! some of it, it passes through the body until they are apart, as a vehicle that crushes one does.

use crate::collide::ContactPoint;
use crate::environment::Environment;
use crate::figure::{Figure, Newcomers};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change};
use crate::store::Store;
use glam::Vec3;

/// A newcomer that is less deep than this in a figure, in metres at the size of a human, is out of it.
const SLOP: f32 = 0.004;

/// Tells each active ragdoll of the still objects that have changed where it is.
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

/// Of a figure's newcomers, those that its `contacts` show to be in it, and those that it cannot simply
/// be lifted or nudged out of.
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
