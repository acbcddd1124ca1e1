//! What has been gathered from the scenery, and the changes that outdate it.

use crate::collide::{Pool, Region};
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Checked};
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
    /// Adds what has changed since the last call to the `changes` that no step has seen yet.
    pub(super) fn note_changes(&mut self, scenery: &Checked<'_>, changes: &mut Vec<Change>) {
        let revision = scenery.scenery.revision();
        let earlier = std::mem::replace(&mut self.revision, revision);
        if revision.is_some() && revision == earlier {
            return;
        }
        let known =
            scenery.scenery.changes(earlier.filter(|_| revision.is_some()), &mut |change| {
                let Bounds { min, max } = change.bounds;
                changes.extend(scenery.expect(min.cmple(max).all().then_some(*change)));
            });
        if !known && revision != earlier {
            changes.push(Change::new(
                ObjectId::NONE,
                Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY },
            ));
        }
        // A vehicle that was moved on several ticks is one change.
        changes.sort_unstable_by_key(|change| change.object);
        changes.dedup_by(|later, kept| {
            let same = later.object == kept.object
                && later.object != ObjectId::NONE
                && later.bounds.overlaps(&kept.bounds);
            if same {
                kept.bounds = Bounds {
                    min: kept.bounds.min.min(later.bounds.min),
                    max: kept.bounds.max.max(later.bounds.max),
                };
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
