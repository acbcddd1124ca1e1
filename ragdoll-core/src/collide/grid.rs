//! The broad phase: finds ragdolls by position, with no allocation.

use crate::scenery::Bounds;
use glam::{DVec3, I64Vec3};

const NONE: u32 = u32::MAX;
/// The side of a cell, in metres.
pub(crate) const CELL: f64 = 4.0;
const BUCKETS: usize = 4096;

/// Doubly linked lists of item indices. An item is in at most one list.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    heads: Vec<u32>,
    /// The previous and the next item of each item.
    links: Vec<[u32; 2]>,
}

impl Lists {
    pub fn reserve(&mut self, lists: usize, items: usize) {
        self.heads.resize(lists.max(self.heads.len()), NONE);
        self.links.resize(items.max(self.links.len()), [NONE; 2]);
    }

    pub fn insert(&mut self, list: usize, item: usize) {
        let next = std::mem::replace(&mut self.heads[list], item as u32);
        self.links[item] = [NONE, next];
        if next != NONE {
            self.links[next as usize][0] = item as u32;
        }
    }

    pub fn remove(&mut self, list: usize, item: usize) {
        let [before, next] = self.links[item];
        match before {
            NONE => self.heads[list] = next,
            before => self.links[before as usize][1] = next,
        }
        if next != NONE {
            self.links[next as usize][0] = before;
        }
    }

    pub fn items(&self, list: usize) -> impl Iterator<Item = usize> {
        let real = |item: u32| (item != NONE).then_some(item as usize);
        std::iter::successors(real(self.heads[list]), move |&item| real(self.links[item][1]))
    }

    /// The items of every list, in insertion order within each list.
    pub fn oldest_first(&self) -> impl Iterator<Item = usize> {
        let newer = |&item: &usize| Some(self.links[item][0]).filter(|&item| item != NONE);
        let oldest = (0..self.heads.len()).filter_map(|list| self.items(list).last());
        oldest.flat_map(move |item| {
            std::iter::successors(Some(item), move |item| newer(item).map(|item| item as usize))
        })
    }

    pub fn clear(&mut self) {
        self.heads.fill(NONE);
    }
}

/// A spatial hash of items, each located by one point.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    buckets: Lists,
    cells: Vec<I64Vec3>,
    count: usize,
    /// Bounds the cells that have held an item since the grid was last empty.
    extent: [I64Vec3; 2],
}

fn cell(point: DVec3) -> I64Vec3 {
    // Rounds down, with no call to `floor`, which older processors lack.
    let cells = (point / CELL).clamp(DVec3::splat(-1e15), DVec3::splat(1e15));
    I64Vec3::from(cells.to_array().map(|at| at as i64 - i64::from(at < (at as i64) as f64)))
}

fn bucket(cell: I64Vec3) -> usize {
    let mixed = cell
        .x
        .wrapping_mul(0x1f1f_1f1f)
        .wrapping_add(cell.y)
        .wrapping_mul(0x2545_f491)
        .wrapping_add(cell.z);
    ((mixed as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % BUCKETS
}

impl Grid {
    pub fn reserve(&mut self, items: usize) {
        self.buckets.reserve(BUCKETS, items);
        self.cells.resize(items.max(self.cells.len()), I64Vec3::ZERO);
    }

    pub fn insert(&mut self, item: usize, point: DVec3) {
        self.cells[item] = cell(point);
        self.buckets.insert(bucket(self.cells[item]), item);
        let ([low, high], cell) = (self.extent, self.cells[item]);
        self.extent = if self.count == 0 { [cell; 2] } else { [low.min(cell), high.max(cell)] };
        self.count += 1;
    }

    /// A box that holds every item's point, unless there are none.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        let [min, max] = [self.extent[0], self.extent[1] + 1].map(|cell| cell.as_dvec3() * CELL);
        (self.count > 0).then_some(Bounds { min, max })
    }

    pub fn remove(&mut self, item: usize) {
        self.buckets.remove(bucket(self.cells[item]), item);
        self.count -= 1;
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = usize> {
        self.buckets.oldest_first().take(self.count)
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
        self.count = 0;
    }

    /// Visits every item whose point is within `margin` of `bounds`, and some others, once each.
    pub fn visit(&self, bounds: &Bounds, margin: f32, mut visit: impl FnMut(usize)) {
        let (min, max) = (bounds.min - f64::from(margin), bounds.max + f64::from(margin));
        if self.bounds().is_none_or(|own| !own.overlaps(&Bounds { min, max })) {
            return;
        }
        let (min, max) = (cell(min), cell(max));
        // The extent is not saved, so it must not affect the order of the visits.
        if (max - min + 1).as_dvec3().abs().element_product() > BUCKETS as f64 {
            let is_inside =
                |&item: &usize| (self.cells[item].cmpge(min) & self.cells[item].cmple(max)).all();
            return (0..BUCKETS)
                .flat_map(|bucket| self.buckets.items(bucket))
                .filter(is_inside)
                .for_each(visit);
        }
        let (min, max) = (min.max(self.extent[0]), max.min(self.extent[1]));
        for x in min.x..=max.x {
            for y in min.y..=max.y {
                for z in min.z..=max.z {
                    let here = I64Vec3::new(x, y, z);
                    self.buckets
                        .items(bucket(here))
                        .filter(|&item| self.cells[item] == here)
                        .for_each(&mut visit);
                }
            }
        }
    }
}
