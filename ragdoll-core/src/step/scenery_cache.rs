//! What has been gathered from the scenery, and the changes that outdate it.

use crate::collide::{Grid, Pool, Region};
use crate::environment::Environment;
use crate::figure::Figure;
use crate::handle::ObjectId;
use crate::scenery::{Bounds, Change, Checked};
use crate::solver::STEP;
use crate::store::Store;
use glam::{DVec3, Vec3};

/// A change is kept if it is within this many metres of where a ragdoll can get to in a frame. A
/// prop's bounds are later widened by its travel, and frames may pass before the next step.
const SPARE: f32 = 4.0;
/// With more active ragdolls than this, a grid finds those near a change faster than a linear
/// search.
const FEW: usize = 4;

#[derive(Default)]
pub(crate) struct SceneryCache {
    pub pool: Pool,
    /// The revision of the scenery that the pool was gathered from.
    pub revision: Option<u64>,
    /// Changes to the scenery that no step has seen yet.
    pub changes: Vec<Change>,
    /// A grid of the active ragdolls' roots while changes are processed, and empty at other times.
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

    /// Adds the changes since the last call to the `changes` that no step has seen yet. Those far
    /// from every ragdoll are left out, except in a hitch, when a ragdoll can go anywhere.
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

    /// Brings the active ragdolls up to date with the scenery's changes, and frees the parts of the
    /// pool that none of them uses.
    pub(super) fn refresh(&mut self, store: &mut Store, environment: &Environment<'_>) {
        // Scenery with no revision may have changed anywhere.
        if self.revision.is_none() {
            for &index in &store.active {
                store.figures[index as usize].region = Region::default();
            }
            self.pool.end_tidying(0);
        }
        if !environment.changes.is_empty() {
            self.apply_changes(store, environment);
        }
        if self.revision.is_some() && self.pool.is_untidy() {
            self.compact_pool(store);
        }
    }

    /// Tells the active ragdolls near each change of it. A change outdates gathered scenery and may
    /// bring a prop within reach; one spatial query serves for both.
    fn apply_changes(&mut self, store: &mut Store, environment: &Environment<'_>) {
        let (reach, mut near) = (self.chart(store), std::mem::take(&mut store.order));
        for change in environment.changes {
            near.clear();
            self.visit_active(store, &change.bounds, reach, |index| near.push(index as u32));
            if near.is_empty() {
                continue;
            }
            let heft = environment.scenery.heft(change.object);
            for &index in &near {
                let figure = &mut store.figures[index as usize];
                drop_outdated_region(figure, change);
                note_prop_in_reach(figure, change, heft);
            }
        }
        store.order = near;
        self.unchart(store);
    }

    /// Moves the active ragdolls' regions to the front of the pool, and frees the rest.
    fn compact_pool(&mut self, store: &mut Store) {
        store.order.clone_from(&store.active);
        store.order.sort_unstable_by_key(|&it| store.figures[it as usize].region.obstacles.start);
        let mut end = 0;
        for &index in &store.order {
            self.pool.pack_down(&mut store.figures[index as usize].region, &mut end);
        }
        self.pool.end_tidying(end);
    }

    /// Puts the active ragdolls in the grid. Returns the greatest distance from a root at which a
    /// change can matter, in metres.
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

fn drop_outdated_region(figure: &mut Figure, change: &Change) {
    if change.bounds.overlaps(&figure.region.bounds(figure.origin)) {
        figure.region = Region::default();
    }
}

/// Records a changed object, of this `heft`, if it is a light prop that a figure could touch.
fn note_prop_in_reach(figure: &mut Figure, change: &Change, heft: f32) {
    if heft <= figure.light_limit()
        && change.bounds.overlaps(&Bounds::around(figure.root(), figure.model().reach))
    {
        figure.props.foresee(change.object);
    }
}

/// Adds a change. Changes beyond `room` are merged into one that names no object.
fn add(changes: &mut Vec<Change>, change: Change, room: usize) {
    match changes.get_mut(room) {
        Some(rest) => *rest = Change::new(ObjectId::NONE, rest.bounds.union(&change.bounds)),
        None => changes.push(change),
    }
}
