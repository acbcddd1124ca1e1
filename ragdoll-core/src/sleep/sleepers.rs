//! Where the settled ragdolls are: on the level, or riding something that moves.

use super::carrier_frame::{Assurance, CarrierFrame, Seat};
use crate::collide::{CELL, Grid, Lists};
use crate::figure::{Carrier, Figure};
use crate::handle::ObjectId;
use crate::save::saved;
use crate::scenery::{Bounds, Motion};
use crate::{math, pose};
use glam::{DVec3, Vec3};

/// With more carrier frames and searches than this, a grid is quicker than testing every frame.
const FEW: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Sleepers {
    /// The sleepers that ride nothing, indexed by their roots.
    pub level: Grid,
    pub frames: Vec<CarrierFrame>,
    /// One for each carrier frame.
    pub assurances: Vec<Assurance>,
    pub riders: Lists,

    pub count: u32,
    /// Counts steps, to choose which riders are checked against the level in each.
    pub turn: u8,
    /// The ragdolls that have become riders since the last step.
    pub new_riders: Vec<u32>,
    /// A grid of the carrier frames and, while it is valid, the factor that positions are divided
    /// by to index it.
    chart: Grid,
    chart_scale: Option<f64>,
}

saved!(Sleepers {
    frames, turn, new_riders;
    skip level, assurances, riders, count, chart, chart_scale
});

impl Sleepers {
    pub fn reserve(&mut self, figures: usize) {
        self.level.reserve(figures);
        self.riders.reserve(figures, figures);
        self.new_riders.reserve((2 * figures).saturating_sub(self.new_riders.len()));
        let frames = figures.max(self.frames.len());
        self.frames.reserve(frames - self.frames.len());
        self.assurances.resize(frames.max(self.assurances.len()), Assurance::default());
        if frames > FEW {
            self.chart.reserve(frames);
        }
    }

    /// Visits every sleeper, in an order from which [`Sleepers::refill`] rebuilds the same lists.
    pub fn visit_oldest_first(&self, visit: impl FnMut(usize)) {
        self.level.oldest_first().chain(self.riders.oldest_first()).for_each(visit);
    }

    /// Keeps the carrier frames, and replaces the sleepers. Each item is a sleeper's index, its
    /// carrier frame if it has one, and its root.
    pub fn refill(
        &mut self,
        figures: usize,
        sleepers: impl Iterator<Item = (usize, Option<usize>, DVec3)>,
    ) {
        self.reserve(figures);
        self.level.clear();
        self.riders.clear();

        self.assurances.fill(Assurance::default());
        self.count = 0;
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

    /// Adds a sleeper on a carrier. `figure` and its support's `normal` are at the time of
    /// `carrier`'s motion, and `now` is the object's motion at the host's time.
    pub fn add_rider(
        &mut self,
        index: usize,
        figure: &Figure,
        normal: Vec3,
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
            (motion.to_local(figure.root()), math::rotate(motion.rotation.conjugate(), normal));
        own.radius = own.radius.max(root.length() as f32);
        let (low, high) = figure.with_parts(|parts| {
            parts.iter_mut().for_each(|part| *part = part.turned(motion.rotation.conjugate()));
            pose::bounds(&figure.rig, parts)
        });
        let seat = Seat {
            frame,
            root,
            normal,
            low,
            high,
            rotation: motion.rotation,
            friction,
            limit: 0.0,
        };
        let demand = own.sway(gravity).demand(&seat);
        self.seat(frame, index);
        self.new_riders.push(index as u32);
        // A rider wakes a little before it would slide, unless it settled that near to sliding.
        Seat { limit: (0.85 * friction).max(demand + 0.05), ..seat }
    }

    fn seat(&mut self, frame: usize, index: usize) {
        self.assurances.resize(self.assurances.len().max(frame + 1), Assurance::default());
        (self.assurances[frame], self.chart_scale) = Default::default();
        self.riders.insert(frame, index);
        self.count += 1;
    }

    pub fn remove(&mut self, index: usize, seat: Option<Seat>) {
        self.count -= 1;
        let Some(Seat { frame, .. }) = seat else { return self.level.remove(index) };
        self.riders.remove(frame, index);

        if self.riders.items(frame).next().is_none() {
            self.frames[frame].object = ObjectId::NONE;
        }
    }

    /// Visits every ragdoll whose root is within `margin` of `bounds`, and some others, but no
    /// rider of the object `except`.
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

    /// Builds the grid of carrier frames, if it pays for this many `searches`. No carrier frame may
    /// move until [`Sleepers::drop_chart`].
    pub fn chart(&mut self, searches: usize) {
        if searches.min(self.frames.len()) <= FEW {
            return;
        }
        let frames =
            || self.frames.iter().enumerate().filter(|(_, frame)| frame.object != ObjectId::NONE);
        // Scale so that every carrier frame's reach is under a quarter of a cell.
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
