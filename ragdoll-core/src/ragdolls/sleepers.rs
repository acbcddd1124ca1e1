//! Where the settled ragdolls are: on the level, or riding something that moves.

use super::grid::{Grid, Lists};
use crate::math;
use crate::save::{plain, saved};
use crate::scenery::{Bounds, Motion};
use crate::stepping::Carrier;
use glam::{DVec3, Quat, Vec3};

/// Acceleration is smoothed over this long, in seconds, so that a host's uneven ticks wake no one.
const SMOOTHING: f32 = 0.06;

/// A moving object with ragdolls settled on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Berth {
    /// Zero if no one rides it.
    pub object: u64,
    /// At the host's time.
    pub now: Motion,
    /// Its velocity and spin, lagging by [`SMOOTHING`].
    lagging: [Vec3; 2],
    /// Of its farthest rider's root from its origin, in metres.
    radius: f32,
}

plain!(Berth { object, now, lagging, radius });

impl Berth {
    /// The same, `dt` seconds on.
    pub fn moved(&self, now: Motion, dt: f32) -> Self {
        let share = dt / (SMOOTHING + dt);
        let lagging =
            [self.lagging[0].lerp(now.velocity, share), self.lagging[1].lerp(now.spin, share)];
        Self { now, lagging, ..*self }
    }

    /// How hard gravity and the object's acceleration pull a rider along its support, against how hard
    /// they press it on: the friction coefficient that it needs.
    pub fn demand(&self, ride: &Ride, gravity: Vec3) -> f32 {
        let Motion { rotation, velocity, spin, .. } = self.now;
        let (arm, normal) =
            (math::rotate(rotation, ride.root.as_vec3()), math::rotate(rotation, ride.normal));
        let speeding =
            ((velocity - self.lagging[0]) + (spin - self.lagging[1]).cross(arm)) / SMOOTHING;
        let felt = gravity - speeding - spin.cross(spin.cross(arm));
        let pressing = -felt.dot(normal);
        ((felt + normal * pressing).length() + (-pressing).max(0.0)) / pressing.max(0.01)
    }
}

/// How a settled ragdoll sits on a berth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    pub berth: usize,
    /// Its root, and the normal of what it lies on, in the object's frame.
    pub root: DVec3,
    normal: Vec3,
    /// The object's rotation when the figure's own rotations were true.
    pub rotation: Quat,
    pub friction: f32,
    /// The [`Berth::demand`] that wakes it.
    pub limit: f32,
}

plain!(Ride { berth, root, normal, rotation, friction, limit });

#[derive(Debug, Default)]
pub(super) struct Sleepers {
    level: Grid,
    pub berths: Vec<Berth>,
    pub riders: Lists,
    pub count: u32,
}

saved!(Sleepers { berths; skip level, riders, count });

impl Sleepers {
    pub fn reserve(&mut self, figures: usize) {
        self.level.reserve(figures);
        self.riders.reserve(figures, figures);
        self.berths.reserve(figures.min(1024).saturating_sub(self.berths.len()));
    }

    /// Visits every ragdoll, in an order that [`Sleepers::refill`] makes the same lists from.
    pub fn visit_oldest_first(&self, visit: impl FnMut(usize)) {
        self.level.oldest_first().chain(self.riders.oldest_first()).for_each(visit);
    }

    /// Keeps the berths, and replaces the ragdolls: each is an index, its berth if it has one, and its root.
    pub fn refill(
        &mut self,
        figures: usize,
        sleepers: impl Iterator<Item = (usize, Option<usize>, DVec3)>,
    ) {
        self.reserve(figures);
        self.level.clear();
        self.riders.clear();
        self.count = 0;
        for (index, berth, root) in sleepers {
            match berth {
                Some(berth) => self.riders.insert(berth, index),
                None => self.level.insert(index, root),
            }
            self.count += 1;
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
        let berth = find(carrier.object).or_else(|| find(0)).unwrap_or(self.berths.len());
        self.berths.resize(self.berths.len().max(berth + 1), Berth::default());
        let own = &mut self.berths[berth];
        if own.object == 0 {
            *own = Berth {
                object: carrier.object,
                now,
                lagging: [now.velocity, now.spin],
                radius: 0.0,
            };
        }
        let Carrier { motion, friction, .. } = *carrier;
        let (root, normal) =
            (motion.to_local(root), math::rotate(motion.rotation.conjugate(), normal));
        own.radius = own.radius.max(root.length() as f32);
        let ride = Ride { berth, root, normal, rotation: motion.rotation, friction, limit: 0.0 };
        self.riders.insert(berth, index);
        self.count += 1;
        // A little before it would slide; but one that has settled near that may stay.
        Ride { limit: (0.85 * friction).max(own.demand(&ride, gravity) + 0.05), ..ride }
    }

    pub fn remove(&mut self, index: usize, ride: Option<Ride>) {
        self.count -= 1;
        let Some(Ride { berth, .. }) = ride else { return self.level.remove(index) };
        self.riders.remove(berth, index);
        if self.riders.items(berth).next().is_none() {
            self.berths[berth].object = 0;
        }
    }

    /// Visits every ragdoll whose root is within `margin` of `bounds`, and some others, but no rider of
    /// the object `except`.
    pub fn visit(&self, bounds: &Bounds, margin: f32, except: u64, mut visit: impl FnMut(usize)) {
        self.level.visit(bounds, margin, &mut visit);
        for (index, berth) in self.berths.iter().enumerate() {
            // With room for where it was, or will be, in the step.
            let reach = berth.radius + margin + 0.15 * berth.now.velocity.abs().element_sum();
            if berth.object != 0
                && berth.object != except
                && Bounds::around(berth.now.position, reach).overlaps(bounds)
            {
                self.riders.items(index).for_each(&mut visit);
            }
        }
    }
}
