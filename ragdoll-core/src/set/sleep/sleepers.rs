//! Where the settled ragdolls are: on the level, or riding something that moves.

use super::berth::{Assurance, Berth, Ride};
use crate::handle::ObjectId;
use crate::math;
use crate::save::saved;
use crate::scenery::{Bounds, Motion};
use crate::set::grid::{CELL, Grid, Lists};
use crate::stepping::Carrier;
use glam::{DVec3, Vec3};

/// With more berths and searches than this, a chart is quicker than trying every berth.
const FEW: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Sleepers {
    level: Grid,
    pub berths: Vec<Berth>,
    /// One for each berth.
    pub assurances: Vec<Assurance>,
    pub riders: Lists,
    /// A bit for each ragdoll, which is set if it rides.
    riding: Vec<u64>,
    pub rider_count: u32,
    pub count: u32,
    /// The berths by place, and while that holds, the length that one of its cells stands for.
    chart: Grid,
    chart_scale: Option<f64>,
}

saved!(Sleepers {
    berths; skip level, assurances, riders, riding, rider_count, count, chart, chart_scale
});

impl Sleepers {
    pub fn reserve(&mut self, figures: usize) {
        self.level.reserve(figures);
        self.riders.reserve(figures, figures);
        self.riding.resize(figures.div_ceil(64).max(self.riding.len()), 0);
        let berths = figures.min(1024).max(self.berths.len());
        self.berths.reserve(berths - self.berths.len());
        self.assurances.resize(berths.max(self.assurances.len()), Assurance::default());
        if berths > FEW {
            self.chart.reserve(berths);
        }
    }

    /// Visits every ragdoll, in an order that [`Sleepers::refill`] makes the same lists from.
    pub fn visit_oldest_first(&self, visit: impl FnMut(usize)) {
        self.level.oldest_first().chain(self.riders.oldest_first()).for_each(visit);
    }

    /// Keeps the berths, and replaces the ragdolls: each is an index, its berth if it has one, and
    /// its root.
    pub fn refill(
        &mut self,
        figures: usize,
        sleepers: impl Iterator<Item = (usize, Option<usize>, DVec3)>,
    ) {
        self.reserve(figures);
        self.level.clear();
        self.riders.clear();
        self.riding.fill(0);
        self.assurances.fill(Assurance::default());
        (self.count, self.rider_count) = (0, 0);
        for (index, berth, root) in sleepers {
            match berth {
                Some(berth) => self.seat(berth, index),
                None => self.add_on_level(index, root),
            }
        }
    }

    pub fn add_on_level(&mut self, index: usize, root: DVec3) {
        self.level.insert(index, root);
        self.count += 1;
    }

    /// Adds a ragdoll whose `root` and support's `normal` are at the time of `carrier`'s motion.
    pub fn add_rider(
        &mut self,
        index: usize,
        (root, normal): (DVec3, Vec3),
        carrier: &Carrier,
        now: Motion,
        gravity: Vec3,
    ) -> Ride {
        let find = |object| self.berths.iter().position(|berth| berth.object == object);
        let berth =
            find(carrier.object).or_else(|| find(ObjectId::NONE)).unwrap_or(self.berths.len());
        self.berths.resize(self.berths.len().max(berth + 1), Berth::default());
        let own = &mut self.berths[berth];
        if own.object == ObjectId::NONE {
            *own = Berth::new(carrier.object, now);
        }
        let Carrier { motion, friction, .. } = *carrier;
        let (root, normal) =
            (motion.to_local(root), math::rotate(motion.rotation.conjugate(), normal));
        own.radius = own.radius.max(root.length() as f32);
        let ride = Ride { berth, root, normal, rotation: motion.rotation, friction, limit: 0.0 };
        let demand = own.sway(gravity).demand(&ride);
        self.seat(berth, index);
        // A little before it would slide; but one that has settled near that may stay.
        Ride { limit: (0.85 * friction).max(demand + 0.05), ..ride }
    }

    fn seat(&mut self, berth: usize, index: usize) {
        self.assurances.resize(self.assurances.len().max(berth + 1), Assurance::default());
        (self.assurances[berth], self.chart_scale) = Default::default();
        self.riders.insert(berth, index);
        self.riding[index / 64] |= 1 << (index % 64);
        (self.count, self.rider_count) = (self.count + 1, self.rider_count + 1);
    }

    /// The first rider from the ragdoll `index` on, going round to the first.
    pub fn next_rider(&self, index: usize) -> Option<usize> {
        let from = |index: usize| {
            let words = self.riding.iter().enumerate().skip(index / 64);
            let mut words = words.map(|(at, &word)| {
                (at, if at == index / 64 { word & u64::MAX << (index % 64) } else { word })
            });
            words
                .find(|&(_, word)| word != 0)
                .map(|(at, word)| 64 * at + word.trailing_zeros() as usize)
        };
        from(index).or_else(|| from(0))
    }

    pub fn remove(&mut self, index: usize, ride: Option<Ride>) {
        self.count -= 1;
        let Some(Ride { berth, .. }) = ride else { return self.level.remove(index) };
        self.riders.remove(berth, index);
        self.riding[index / 64] &= !(1 << (index % 64));
        self.rider_count -= 1;
        if self.riders.items(berth).next().is_none() {
            self.berths[berth].object = ObjectId::NONE;
        }
    }

    /// Visits every ragdoll whose root is within `margin` of `bounds`, and some others, but no rider of
    /// the object `except`.
    pub fn visit(
        &self,
        bounds: &Bounds,
        margin: f32,
        except: ObjectId,
        mut visit: impl FnMut(usize),
    ) {
        self.level.visit(bounds, margin, &mut visit);
        let mut board = |number: usize| {
            let berth = &self.berths[number];
            if berth.object != except && berth.is_near(bounds, margin) {
                self.riders.items(number).for_each(&mut visit);
            }
        };
        match self.chart_scale {
            Some(scale) => {
                let bounds = Bounds { min: bounds.min / scale, max: bounds.max / scale };
                self.chart.visit(&bounds, margin / scale as f32 + 0.25 * CELL as f32, board);
            }
            None => (0..self.berths.len()).for_each(&mut board),
        }
    }

    /// Gets ready for this many `searches`, between which no berth moves.
    pub fn chart(&mut self, searches: usize) {
        if searches.min(self.berths.len()) <= FEW {
            return;
        }
        let berths =
            || self.berths.iter().enumerate().filter(|(_, berth)| berth.object != ObjectId::NONE);
        // Every berth reaches under a quarter of a cell.
        let widest = berths().fold(1.0, |most: f32, (_, berth)| most.max(berth.reach()));
        let scale = 4.1 * f64::from(widest) / CELL;
        self.chart.reserve(self.berths.len());
        self.chart.clear();
        berths().for_each(|(number, berth)| self.chart.insert(number, berth.now.position / scale));
        self.chart_scale = Some(scale);
    }

    pub fn drop_chart(&mut self) {
        self.chart_scale = None;
    }
}
