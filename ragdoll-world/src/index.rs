//! Finds a world's objects by place.

use crate::geometry::round_outward;
use crate::query::Region;
use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhNodeIndex, TraversalAction};

/// An object moves this far, in metres, before the tree has to change. It also gives flat objects
/// the volume by which parry balances the tree.
const SLACK: f32 = 0.25;
/// parry's traversal allocates once it has more nodes than this waiting.
const STACK: usize = 32;
/// How many objects are put in order at a time.
const BATCH: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    tree: Bvh,
    /// Slots of the objects that have no bounds: the planes.
    endless: Vec<u32>,
}

impl Index {
    /// Adds a slot or moves it. A `metre` is that many of the world's units.
    pub fn place(&mut self, slot: u32, bounds: Option<[DVec3; 2]>, metre: f64) {
        if let Some(bounds) = bounds {
            self.tree.reinsert_or_update_with_change_detection(
                round_outward(bounds),
                slot,
                SLACK * metre as f32,
            );
        } else if !self.endless.contains(&slot) {
            self.endless.push(slot);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        self.tree.remove(slot);
        self.endless.retain(|&other| other != slot);
    }

    /// Visits the slots that may reach into `region`, in no fixed order.
    pub fn visit(&self, region: &Region<'_>, visit: &mut impl FnMut(u32)) {
        self.endless.iter().for_each(|&slot| visit(slot));
        self.descend(None, region, visit);
    }

    fn descend(
        &self,
        root: Option<BvhNodeIndex>,
        region: &Region<'_>,
        visit: &mut impl FnMut(u32),
    ) {
        let mut opened = 0;
        self.tree.traverse_indexed(root, |node, index| {
            if region.entry([node.mins().as_dvec3(), node.maxs().as_dvec3()]).is_some() {
                match node.leaf_data() {
                    Some(slot) => visit(slot),
                    None if opened == STACK => self.descend(Some(index), region, visit),
                    None => {
                        opened += 1;
                        return TraversalAction::Continue;
                    }
                }
            }
            TraversalAction::Prune
        });
    }

    /// Visits the same slots from the lowest up, so that the tree's shape, which depends on how
    /// objects have moved, has no effect on a fall.
    pub fn visit_in_order(&self, region: &Region<'_>, mut visit: impl FnMut(u32)) {
        let mut first = 0;
        loop {
            let (mut batch, mut count) = ([0; BATCH], 0);
            self.visit(region, &mut |slot| {
                if slot >= first && (count < BATCH || slot < batch[BATCH - 1]) {
                    let mut at = count.min(BATCH - 1);
                    count = at + 1;
                    while at > 0 && batch[at - 1] > slot {
                        batch[at] = batch[at - 1];
                        at -= 1;
                    }
                    batch[at] = slot;
                }
            });
            batch[..count].iter().for_each(|&slot| visit(slot));
            if count < BATCH {
                return;
            }
            first = batch[BATCH - 1] + 1;
        }
    }
}
