//! The broad phase: a bounding volume hierarchy over a world's objects.

use crate::geometry::round_outward;
use crate::query::Region;
use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhNodeIndex, TraversalAction};

/// The margin around an object's bounds, in metres, within which it can move without changing the
/// tree. The margin also gives flat objects the volume by which parry balances the tree.
const SLACK: f32 = 0.25;
/// parry's traversal allocates once its stack holds more nodes than this.
const STACK: usize = 32;
/// How many slots [`Index::visit_in_order`] sorts in each traversal.
const BATCH: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    tree: Bvh,
    /// Slots of the objects that have no bounds: the planes.
    endless: Vec<u32>,
}

impl Index {
    /// Inserts a slot, or updates its bounds. `metre` is the length of a metre in the world's
    /// units.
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

    /// Visits the slots that may overlap `region`, in no fixed order.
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

    /// As [`Self::visit`], in ascending order, so that the tree's shape, which depends on how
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
