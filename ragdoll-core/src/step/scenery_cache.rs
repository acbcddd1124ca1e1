//! What has been gathered from the scenery, and the changes that outdate it.

use crate::collide::{Grid, Pool, Region};
use crate::environment::Environment;
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Checked};
use crate::solver::STEP;
use crate::store::Store;
use glam::{DVec3, Vec3};

/// Beyond where a ragdoll can get to in a frame, a change is kept if it is within this many metres: a prop's is
/// widened by its travel, and frames may pass before the next step.
const SPARE: f32 = 4.0;
/// With more active ragdolls than this, a grid finds those near a change sooner than trying each.
const FEW: usize = 4;

#[derive(Default)]
pub(crate) struct SceneryCache {
    pub pool: Pool,
    /// Of the scenery that the pool was gathered from.
    pub revision: Option<u64>,
    /// Changes to the scenery that no step has seen yet.
    pub changes: Vec<Change>,
    /// The active ragdolls by their roots, while changes are sorted out. Empty at other times.
    pub active: Grid,
}

impl SceneryCache {
    /// There is room for this many changes, and one more for each ragdoll.
    pub const CHANGES: usize = 1024;

    /// Makes room for a set of this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.pool.reserve(figures);
        self.active.reserve(figures);
        self.changes.reserve((Self::CHANGES + figures + 1).saturating_sub(self.changes.len()));
    }

    /// Adds what has changed since the last call to the `changes` that no step has seen yet. What is far
    /// from every ragdoll is left out, unless this is a hitch, in which they can go anywhere.
    pub(super) fn note_changes(
        &mut self,
        scenery: &Checked<'_>,
        store: &Store,
        changes: &mut Vec<Change>,
        is_hitch: bool,
    ) {
        let revision = scenery.scenery.revision();
        let earlier = std::mem::replace(&mut self.revision, revision);
        if revision.is_some() && revision == earlier {
            return;
        }
        let (room, mut reach) = (Self::CHANGES + store.slots.len(), None);
        let known =
            scenery.scenery.changes(earlier.filter(|_| revision.is_some()), &mut |change| {
                let Bounds { min, max } = change.bounds;
                let Some(change) = scenery.expect(min.cmple(max).all().then_some(*change)) else {
                    return;
                };
                let (reach, mut is_near) = (*reach.get_or_insert_with(|| self.chart(store)), false);
                self.visit_active(store, &change.bounds, reach, |_| is_near = true);
                store
                    .sleepers
                    .visit(&change.bounds, store.reach + SPARE, change.object, |_| is_near = true);
                if is_near || (is_hitch && changes.len() < Self::CHANGES) {
                    add(changes, change, room);
                }
            });
        reach.iter().for_each(|_| self.unchart(store));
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

    /// Forgets what was gathered from scenery that has changed, and clears away what no one holds. Ragdolls are told of the
    /// light props that have moved within their reach.
    pub(super) fn refresh(&mut self, store: &mut Store, environment: &Environment<'_>) {
        let (all, changes) = (self.revision.is_none(), environment.changes);
        if all {
            store
                .active
                .iter()
                .for_each(|&index| store.figures[index as usize].region = Region::default());
        }
        if !changes.is_empty() {
            let (reach, mut near) = (self.chart(store), std::mem::take(&mut store.order));
            for change in changes {
                near.clear();
                self.visit_active(store, &change.bounds, reach, |index| near.push(index as u32));
                let heft = if near.is_empty() {
                    f32::INFINITY
                } else {
                    environment.scenery.heft(change.object)
                };
                for &index in &near {
                    let figure = &mut store.figures[index as usize];
                    if change.bounds.overlaps(&figure.region.bounds(figure.origin)) {
                        figure.region = Region::default();
                    }
                    if heft <= figure.light_limit()
                        && change
                            .bounds
                            .overlaps(&Bounds::around(figure.root(), figure.model().reach))
                    {
                        figure.props.foresee(change.object);
                    }
                }
            }
            store.order = near;
            self.unchart(store);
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

    /// Puts the active ragdolls in the grid. Returns how far from its root a change may matter to any, in metres.
    fn chart(&mut self, store: &Store) -> f32 {
        let (frame, mut farthest) = (store.settings.max_steps as f32 * STEP as f32, 0.0_f32);
        for &index in &store.active {
            let figure = &store.figures[index as usize];
            self.active.insert(index as usize, figure.root());
            let speed = figure.progress.speed + figure.carrier_velocity().length();
            let held = figure.region.half_size + Vec3::from(figure.report().root).abs();
            farthest = farthest.max(figure.model().reach + speed * frame).max(held.max_element());
        }
        farthest + SPARE
    }

    fn unchart(&mut self, store: &Store) {
        store.active.iter().for_each(|&index| self.active.remove(index as usize));
    }

    /// Visits the active ragdolls that are within `reach` of some `bounds`.
    #[inline]
    fn visit_active(
        &self,
        store: &Store,
        bounds: &Bounds,
        reach: f32,
        mut visit: impl FnMut(usize),
    ) {
        let test = |index: usize| {
            if Bounds::around(store.figures[index].root(), reach).overlaps(bounds) {
                visit(index);
            }
        };
        if store.active.len() > FEW {
            self.active.visit(bounds, reach, test);
        } else {
            store.active.iter().map(|&index| index as usize).for_each(test);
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
