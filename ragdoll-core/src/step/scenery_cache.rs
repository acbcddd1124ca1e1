//! What has been gathered from the scenery, and the changes that outdate it.

use crate::collide::{Pool, Region};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Checked};
use crate::solver::STEP;
use crate::store::Store;
use glam::DVec3;

/// With more changes than this, it is quicker for every ragdoll to gather again than to test them.
const FEW_CHANGES: usize = 32;

#[derive(Default)]
pub(crate) struct SceneryCache {
    pub pool: Pool,
    /// Of the scenery that the pool was gathered from.
    pub revision: Option<u64>,
    /// Changes to the scenery that no step has seen yet.
    pub changes: Vec<Change>,
}

impl SceneryCache {
    /// There is room for this many changes, and one more for each ragdoll.
    pub const CHANGES: usize = 1024;

    /// Makes room for a set of this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.pool.reserve(figures);
        self.changes.reserve((Self::CHANGES + figures + 1).saturating_sub(self.changes.len()));
    }

    /// Adds what has changed since the last call to the `changes` that no step has seen yet.
    pub(super) fn note_changes(
        &mut self,
        scenery: &Checked<'_>,
        store: &Store,
        changes: &mut Vec<Change>,
    ) {
        let revision = scenery.scenery.revision();
        let earlier = std::mem::replace(&mut self.revision, revision);
        if revision.is_some() && revision == earlier {
            return;
        }
        let (room, mut is_crowded) = (Self::CHANGES + store.slots.len(), false);
        let known =
            scenery.scenery.changes(earlier.filter(|_| revision.is_some()), &mut |change| {
                let Bounds { min, max } = change.bounds;
                let Some(change) = scenery.expect(min.cmple(max).all().then_some(*change)) else {
                    return;
                };
                if changes.len() >= room && !std::mem::replace(&mut is_crowded, true) {
                    changes.retain(|change| is_near_any(change, store));
                }
                if !is_crowded || is_near_any(&change, store) {
                    add(changes, change, room);
                }
            });
        if !known && revision != earlier {
            add(
                changes,
                Change::new(
                    ObjectId::NONE,
                    Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY },
                ),
                room,
            );
        }
        // A vehicle that was moved on several ticks is one change.
        changes.sort_unstable_by_key(|change| change.object);
        changes.dedup_by(|later, kept| {
            let same = later.object == kept.object
                && later.object != ObjectId::NONE
                && later.bounds.overlaps(&kept.bounds);
            if same {
                kept.bounds = kept.bounds.union(&later.bounds);
            }
            same
        });
    }

    /// Forgets what was gathered from scenery that has changed, and clears away what no one holds.
    pub(super) fn refresh(&mut self, store: &mut Store, changes: &[Change]) {
        let all = self.revision.is_none() || changes.len() > FEW_CHANGES;
        for &index in store.active.iter().take_while(|_| all || !changes.is_empty()) {
            let figure = &mut store.figures[index as usize];
            let bounds = figure.region.bounds(figure.origin);
            if all || changes.iter().any(|change| change.bounds.overlaps(&bounds)) {
                figure.region = Region::default();
            }
        }
        let region = |&index: &u32| &store.figures[index as usize].region.obstacles;
        if all {
            self.pool.end_tidying(0);
        } else if self.pool.is_untidy() {
            store.order.clone_from(&store.active);
            store.order.sort_unstable_by_key(|index| region(index).start);
            let mut end = 0;
            for &index in &store.order {
                self.pool.pack_down(&mut store.figures[index as usize].region, &mut end);
            }
            self.pool.end_tidying(end);
        }
    }
}

/// Adds a change. Those that there is no `room` for become one, of no object.
fn add(changes: &mut Vec<Change>, change: Change, room: usize) {
    match changes.get_mut(room) {
        Some(rest) => *rest = Change::new(ObjectId::NONE, rest.bounds.union(&change.bounds)),
        None => changes.push(change),
    }
}

/// Whether a change may matter to any ragdoll in this frame.
fn is_near_any(change: &Change, store: &Store) -> bool {
    let mut is_near =
        store.active.iter().map(|&index| &store.figures[index as usize]).any(|figure| {
            let travel = (figure.progress.speed + figure.carrier_velocity().length())
                * (store.settings.max_steps as f32 * STEP as f32);
            figure
                .region
                .bounds(figure.origin)
                .union(&Bounds::around(figure.root(), figure.model().reach + travel))
                .overlaps(&change.bounds)
        });
    store.sleepers.visit(&change.bounds, store.reach, change.object, |_| is_near = true);
    is_near
}
