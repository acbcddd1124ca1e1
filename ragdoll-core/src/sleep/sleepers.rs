//! Where the settled ragdolls are: on the level, or riding something that moves.

use super::carrier_frame::{Assurance, CarrierFrame, Seat};
use crate::collide::{CELL, Grid, Lists};
use crate::figure::Carrier;
use crate::handle::ObjectId;
use crate::limits::MAX_RAGDOLLS;
use crate::math;
use crate::save::saved;
use crate::scenery::{Bounds, Motion};
use glam::{DVec3, Vec3};

/// With more carrier frames and searches than this, a chart is quicker than trying every carrier frame.
const FEW: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Sleepers {
    level: Grid,
    pub frames: Vec<CarrierFrame>,
    /// One for each carrier frame.
    pub assurances: Vec<Assurance>,
    pub riders: Lists,
    /// A bit for each ragdoll, which is set if it rides.
    riding: Vec<u64>,
    pub rider_count: u32,
    pub count: u32,
    /// The ragdoll from which to search for the next rider to look out for the level.
    pub next_lookout: usize,
    /// The carrier frames by place, and while that holds, the length that one of its cells stands for.
    chart: Grid,
    chart_scale: Option<f64>,
}

saved!(Sleepers {
    frames, next_lookout in 0..=MAX_RAGDOLLS;
    skip level, assurances, riders, riding, rider_count, count, chart, chart_scale
});

impl Sleepers {
    pub fn reserve(&mut self, figures: usize) {
        self.level.reserve(figures);
        self.riders.reserve(figures, figures);
        self.riding.resize(figures.div_ceil(64).max(self.riding.len()), 0);
        let frames = figures.min(1024).max(self.frames.len());
        self.frames.reserve(frames - self.frames.len());
        self.assurances.resize(frames.max(self.assurances.len()), Assurance::default());
        if frames > FEW {
            self.chart.reserve(frames);
        }
    }

    /// Visits every ragdoll, in an order that [`Sleepers::refill`] makes the same lists from.
    pub fn visit_oldest_first(&self, visit: impl FnMut(usize)) {
        self.level.oldest_first().chain(self.riders.oldest_first()).for_each(visit);
    }

    /// Keeps the carrier frames, and replaces the ragdolls: each is an index, its carrier frame if it has one, and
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
        for (index, frame, root) in sleepers {
            match frame {
                Some(frame) => self.seat(frame, index),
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
    ) -> Seat {
        let find = |object| self.frames.iter().position(|frame| frame.object == object);
        let frame =
            find(carrier.object).or_else(|| find(ObjectId::NONE)).unwrap_or(self.frames.len());
        self.frames.resize(self.frames.len().max(frame + 1), CarrierFrame::default());
        let own = &mut self.frames[frame];
        if own.object == ObjectId::NONE {
            *own = CarrierFrame::new(carrier.object, now);
        }
        let Carrier { motion, friction, .. } = *carrier;
        let (root, normal) =
            (motion.to_local(root), math::rotate(motion.rotation.conjugate(), normal));
        own.radius = own.radius.max(root.length() as f32);
        let seat = Seat { frame, root, normal, rotation: motion.rotation, friction, limit: 0.0 };
        let demand = own.sway(gravity).demand(&seat);
        self.seat(frame, index);
        // A little before it would slide; but one that has settled near that may stay.
        Seat { limit: (0.85 * friction).max(demand + 0.05), ..seat }
    }

    fn seat(&mut self, frame: usize, index: usize) {
        self.assurances.resize(self.assurances.len().max(frame + 1), Assurance::default());
        (self.assurances[frame], self.chart_scale) = Default::default();
        self.riders.insert(frame, index);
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

    pub fn remove(&mut self, index: usize, seat: Option<Seat>) {
        self.count -= 1;
        let Some(Seat { frame, .. }) = seat else { return self.level.remove(index) };
        self.riders.remove(frame, index);
        self.riding[index / 64] &= !(1 << (index % 64));
        self.rider_count -= 1;
        if self.riders.items(frame).next().is_none() {
            self.frames[frame].object = ObjectId::NONE;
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
            let frame = &self.frames[number];
            if frame.object != except && frame.is_near(bounds, margin) {
                self.riders.items(number).for_each(&mut visit);
            }
        };
        match self.chart_scale {
            Some(scale) => {
                let bounds = Bounds { min: bounds.min / scale, max: bounds.max / scale };
                self.chart.visit(&bounds, margin / scale as f32 + 0.25 * CELL as f32, board);
            }
            None => (0..self.frames.len()).for_each(&mut board),
        }
    }

    /// Gets ready for this many `searches`, between which no carrier frame moves.
    pub fn chart(&mut self, searches: usize) {
        if searches.min(self.frames.len()) <= FEW {
            return;
        }
        let frames =
            || self.frames.iter().enumerate().filter(|(_, frame)| frame.object != ObjectId::NONE);
        // Every carrier frame reaches under a quarter of a cell.
        let widest = frames().fold(1.0, |most: f32, (_, frame)| most.max(frame.reach()));
        let scale = 4.1 * f64::from(widest) / CELL;
        self.chart.reserve(self.frames.len());
        self.chart.clear();
        frames().for_each(|(number, frame)| self.chart.insert(number, frame.now.position / scale));
        self.chart_scale = Some(scale);
    }

    pub fn drop_chart(&mut self) {
        self.chart_scale = None;
    }
}
