//! The updates that a replica has had, and the pose that they give at any time.

use super::Update;
use super::update::within_the_world;
use crate::limits::MAX_SPEED;
use crate::math;
use crate::save::{plain, saved};
use crate::scenery::Motion;
use crate::skeleton::Portion;
use crate::state::State;
use glam::{DVec3, Quat, Vec3};

/// The most updates that are kept.
const CAPACITY: usize = 32;
/// The range of times, in seconds, by which a resting body is taken to start moving before its next
/// update. Its speed at that update chooses within the range.
const SETTING_OFF: [f64; 2] = [0.02, 0.1];
/// With no later update, the root is extrapolated for this long, in seconds, slowing to a stop.
const COASTING: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub update: Update,
    /// The sample's row in [`History::turns`].
    pub row: usize,
    /// The index, in the whole figure, of the sample's root part.
    pub root: usize,
    /// Whether the sample arrived after the last frame was drawn.
    pub fresh: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// In order of time.
    pub samples: Vec<Sample>,
    /// A row for each sample, with a turn for each part of the whole figure.
    pub turns: Vec<Quat>,
    parts: usize,
    /// Updates up to this tick belong to a fall that is over.
    pub stale: i64,
}

saved!(History { samples in ..=CAPACITY, turns, parts, stale });
plain!(Sample { update, row in 0..=CAPACITY - 1, root, fresh });

/// A pose at the render time, without its rotations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub state: State,
    pub cut: u8,
    pub portion: Portion,
    /// The index, in the whole figure, of the portion's root part.
    pub root_part: usize,
    /// The root's position in world space, without extrapolation.
    pub root: DVec3,
    /// The root's extrapolated displacement, in metres.
    pub guess: Vec3,
    /// Seconds since the update that the pose is interpolated from; negative before the first.
    pub age: f64,
    /// Whether that update arrived after the last frame, and whether it is the latest.
    pub fresh: bool,
    pub latest: bool,
}

impl History {
    pub fn new(parts: usize) -> Self {
        let (samples, turns) =
            (Vec::with_capacity(CAPACITY), vec![Quat::IDENTITY; CAPACITY * parts]);
        Self { samples, turns, parts, stale: i64::MIN }
    }

    /// Finishes loading a saved history. Returns whether it is valid for a rig of this many
    /// `parts`.
    pub fn loaded(&mut self, parts: usize) -> bool {
        self.samples.reserve(CAPACITY - self.samples.len());
        (self.parts, self.turns.len()) == (parts, CAPACITY * parts)
            && self.samples.iter().all(|it| it.root < parts)
            && self.samples.is_sorted_by(|a, b| a.update.tick < b.update.tick)
    }

    /// Forgets every update, and will ignore them if they come again.
    pub fn close(&mut self) {
        self.stale = self.samples.last().map_or(self.stale, |last| last.update.tick);
        self.samples.clear();
    }

    /// Stores an update whose root part is `root`, and returns true, unless the update is stale.
    /// `time` is the render time.
    pub fn add(&mut self, update: Update, root: usize, turns: &[Quat], time: f64) -> bool {
        if update.tick <= self.stale {
            return false;
        }
        let search = |samples: &[Sample]| {
            samples.binary_search_by_key(&update.tick, |sample| sample.update.tick)
        };
        let row = match search(&self.samples) {
            Ok(place) => {
                (self.samples[place].update, self.samples[place].root) = (update, root);
                self.samples[place].row
            }
            Err(_) => {
                let count = self.samples.len();
                let row = if count < CAPACITY {
                    count
                } else {
                    self.samples.remove(self.spare(time)).row
                };
                let (Ok(place) | Err(place)) = search(&self.samples);
                self.samples.insert(place, Sample { update, row, root, fresh: true });
                row
            }
        };
        self.turns[row * self.parts..][..self.parts].copy_from_slice(turns);
        true
    }

    /// The sample to evict: the oldest if `time` is past the third, or else the one whose
    /// neighbours are closest in time.
    fn spare(&self, time: f64) -> usize {
        let tick = |place: usize| self.samples[place].update.tick;
        let crowded = (3..CAPACITY - 1).min_by_key(|&place| tick(place + 1) - tick(place - 1));
        crowded.filter(|_| self.samples[2].update.time() > time).unwrap_or(0)
    }

    pub fn has_fresh(&self) -> bool {
        self.samples.iter().any(|sample| sample.fresh)
    }

    pub fn mark_seen(&mut self) {
        self.samples.iter_mut().for_each(|sample| sample.fresh = false);
    }

    fn row(&self, sample: &Sample) -> &[Quat] {
        &self.turns[sample.row * self.parts..][..self.parts]
    }

    /// Interpolates the pose at `time`, with or without the `fresh` updates, and writes its
    /// `turns`. `frame` gives each carrier's motion at that time. `None` if there is no update, or
    /// its carrier is not known.
    pub fn at(
        &self,
        time: f64,
        fresh: bool,
        frame: &mut impl FnMut(u32) -> Option<Motion>,
        turns: &mut [Quat],
    ) -> Option<Moment> {
        let (past, future) = self
            .samples
            .split_at(self.samples.partition_point(|it| it.update.time() <= time + 1e-9));
        let counts = |sample: &&Sample| fresh || !sample.fresh;
        let (mut past, mut future) =
            (past.iter().rev().filter(counts), future.iter().filter(counts));
        let from = past.next().or_else(|| future.next())?;
        let Update { state, cut, carrier, root, portion, .. } = from.update;
        let (own, moving) = (frame(carrier)?, state == State::Active);

        // Another sample's time, root position and root rotation, in the frame of `from`'s carrier.
        let mut beside = |sample: &Sample| {
            let (update, rotation) = (sample.update, self.row(sample)[sample.root]);
            let other =
                frame(update.carrier).filter(|_| update.cut == cut && sample.root == from.root)?;
            if update.carrier == carrier {
                return Some((update.time(), update.root, rotation));
            }
            let [own, other] = [own, other].map(|motion| motion.after(update.time() - time));
            let turn = math::compose(own.rotation.conjugate(), other.rotation);
            let root = own.to_local(other.to_world(update.root));
            Some((update.time(), root, math::compose(turn, rotation)))
        };
        let mut start = from.update.time();
        let before = past.next().filter(|it| moving && it.update.state == State::Active);
        let arriving = before.and_then(&mut beside).map(|(t, at, _)| (root - at) / (start - t));
        let next = future.next().filter(|_| start <= time + 1e-9);

        turns.copy_from_slice(self.row(from));
        let (mut place, mut guess, age) = (root, DVec3::ZERO, time - start);
        if let Some((to, (end, goal, rotation))) = next.and_then(|to| Some((to, beside(to)?))) {
            let after = future.next().filter(|_| to.update.state == State::Active);
            let leaving = after.and_then(&mut beside).map(|(t, at, _)| (at - goal) / (t - end));
            if !moving {
                let taken =
                    leaving.map_or(f64::MAX, |it| goal.distance(root) / it.length().max(1e-9));
                start = start.max(end - taken.clamp(SETTING_OFF[0], SETTING_OFF[1]));
            }
            let (span, share) = (end - start, ((time - start) / (end - start)).max(0.0));
            let slopes = [arriving, leaving].map(|slope| slope.map(|slope| slope * span));
            place += curve(goal - root, slopes, share);
            self.blend_toward(to, rotation, share as f32, turns);
        } else if moving {
            guess = coast(arriving.unwrap_or_default(), age);
        }
        turns[from.root] = math::normalize(math::compose(own.rotation, turns[from.root]));
        let root = within_the_world(own.to_world(place));
        Some(Moment {
            state,
            cut,
            portion,
            root_part: from.root,
            root,
            guess: math::rotate(own.rotation, guess.as_vec3()),
            age,
            fresh: from.fresh,
            latest: next.is_none(),
        })
    }

    /// Blends `turns` by a `share` toward the sample `to`, with `root_rotation` in place of its
    /// root's. Parts that the sample lacks keep their turns.
    fn blend_toward(&self, to: &Sample, root_rotation: Quat, share: f32, turns: &mut [Quat]) {
        for (part, (turn, &goal)) in turns.iter_mut().zip(self.row(to)).enumerate() {
            let goal = if part == to.root {
                root_rotation
            } else if to.update.portion.has_part(part) {
                goal
            } else {
                *turn
            };
            *turn = math::blend(*turn, goal, share);
        }
    }
}

/// The extrapolated displacement of a root, `age` seconds after an update at this `velocity`.
fn coast(velocity: DVec3, age: f64) -> DVec3 {
    let coasted = age.clamp(0.0, COASTING) / COASTING;
    velocity.clamp_length_max(MAX_SPEED.into())
        * (COASTING * (coasted - coasted * coasted * coasted / 3.0))
}

/// The point a `share` of the way along a cubic Hermite segment whose displacement is `way`.
/// `neighbours` are the displacements before and after it, scaled to the same duration.
///
/// The curve overshoots neither end, so a landing is not drawn under the floor (Fritsch and
/// Butland, *A Method for Constructing Local Monotone Piecewise Cubic Interpolants*, 1984).
fn curve(way: DVec3, neighbours: [Option<DVec3>; 2], share: f64) -> DVec3 {
    let [first, last] = neighbours.map(|other| {
        let other = other.unwrap_or(way);
        let agree = (way * other).cmpgt(DVec3::ZERO);
        DVec3::select(agree, 2.0 * way * other / (way + other), DVec3::ZERO)
    });
    let rest = 1.0 - share;
    way * share + ((first - way) * rest + (way - last) * share) * (share * rest)
}
