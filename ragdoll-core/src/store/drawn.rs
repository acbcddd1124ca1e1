//! The pose of a ragdoll at the host's time, which lies between two of the solver's.

use super::Store;
use crate::frame::{Frame, with_frames};
use crate::pose::Drawn;
use crate::scenery::Bounds;
use crate::solver::Body;
use crate::state::State;
use crate::{math, pose, rig};
use glam::{DVec3, Quat, Vec3};

impl Store {
    /// The smallest axis-aligned box that holds every drawn part, grown by `margin`.
    pub fn drawn_bounds(&self, index: usize, margin: f32) -> Bounds {
        let root = self.drawn_root(index);
        let (min, max) =
            self.with_drawn(index, root, |parts| pose::bounds(&self.figures[index].rig, parts));
        Bounds { min: root + (min - margin).as_dvec3(), max: root + (max + margin).as_dvec3() }
    }

    /// Visits the point on the drawn pose, the normal, and the force in newtons of each of the last
    /// step's contacts with the scenery.
    pub fn drawn_contacts(&self, index: usize, mut visit: impl FnMut(DVec3, Vec3, f32)) {
        let (figure, root) = (&self.figures[index], self.drawn_root(index));
        self.with_drawn(index, root, |parts| {
            for load in &figure.support.loads {
                let Some((part, centre, radius)) = load.ball(figure.model()) else { continue };
                let solved = Quat::from_array(figure.rotations()[part]);
                let since = math::compose(parts[part].rotation, solved.conjugate());
                let normal = math::rotate(since, load.normal);
                let point = parts[part].to_outer(centre) - normal * radius;
                visit(root + point.as_dvec3(), normal, load.force);
            }
        });
    }

    /// How far the host's time is from a ragdoll's earlier pose to its latest, 0 to 1.
    pub fn share(&self, index: usize) -> f32 {
        let slot = &self.slots[index];
        let moving = slot.state == State::Active && self.ahead > 0.0 && slot.span > 0.0;
        if moving { (1.0 - self.ahead / slot.span).max(0.0) as f32 } else { 1.0 }
    }

    /// Seconds from the seed to the host's time, capped at one.
    pub fn drawn_age(&self, index: usize) -> f32 {
        let slot = &self.slots[index];
        (slot.age - (1.0 - self.share(index)) * slot.span as f32).clamp(0.0, 1.0)
    }

    pub fn drawn_root(&self, index: usize) -> DVec3 {
        let (figure, solved) = (&self.figures[index], self.solved_root(index));
        figure
            .actuation
            .get()
            .map_or(solved, |actuation| actuation.shown_root(figure.model(), solved))
    }

    /// [`Store::drawn_root`], before any animation is blended in.
    pub fn solved_root(&self, index: usize) -> DVec3 {
        if let Some(seat) = &self.slots[index].seat {
            return self.sleepers.frames[seat.frame].now.to_world(seat.root);
        }
        let latest = self.figures[index].root();
        latest + (self.slots[index].earlier_root - latest) * f64::from(1.0 - self.share(index))
    }

    /// A part's rotation at the host's time, before any animation is blended in.
    pub fn solved_rotation(&self, index: usize, part: usize) -> Quat {
        self.drawn_rotation(index, part, self.share(index))
    }

    #[inline]
    pub fn drawn_rotation(&self, index: usize, part: usize, share: f32) -> Quat {
        let latest = Quat::from_array(self.figures[index].rotations()[part]);
        if let Some(seat) = &self.slots[index].seat {
            let since = math::compose(
                self.sleepers.frames[seat.frame].now.rotation,
                seat.rotation.conjugate(),
            );
            math::normalize(math::compose(since, latest))
        } else if share < 1.0 {
            math::blend(self.slots[index].earlier_rotations[part], latest, share)
        } else {
            latest
        }
    }

    /// The velocity of a part's centre of mass, and its spin.
    pub fn part_velocity(&self, index: usize, part: usize) -> (Vec3, Vec3) {
        let (figure, slot) = (&self.figures[index], &self.slots[index]);
        let body = Body::of(figure.model(), &figure.state, part);
        match (slot.state, slot.replication.shown(), &slot.seat) {
            (State::Active, ..) | (_, Some(State::Active | State::Settled), _) => {
                (body.velocity.into(), body.spin.into())
            }
            (.., Some(seat)) => {
                let now = &self.sleepers.frames[seat.frame].now;
                let centre = (figure.origin - figure.root()).as_vec3() + Vec3::from(body.centre());
                let since = math::compose(now.rotation, seat.rotation.conjugate());
                (
                    now.velocity_at(
                        now.to_world(seat.root) + math::rotate(since, centre).as_dvec3(),
                    ),
                    now.spin,
                )
            }
            _ => Default::default(),
        }
    }

    /// [`Store::with_drawn`], shrunk or grown about `origin` to the rig's own size.
    pub fn with_unscaled<R>(
        &self,
        index: usize,
        origin: DVec3,
        with: impl FnOnce(&mut [Frame]) -> R,
    ) -> R {
        self.with_drawn(index, origin, |parts| {
            let factor = self.figures[index].rig.factor();
            parts.iter_mut().filter(|_| factor != 1.0).for_each(|part| part.position /= factor);
            with(parts)
        })
    }

    /// [`Store::with_unscaled`], for every part of the whole figure, with the other state that
    /// posing its bones needs.
    pub fn with_whole<R>(
        &self,
        index: usize,
        origin: DVec3,
        with: impl FnOnce(&mut [Frame], &Drawn<'_>) -> R,
    ) -> R {
        let (rig, slot) = (&self.figures[index].rig, &self.slots[index]);
        let drawn = Drawn {
            seeded: &slot.bones,
            age: self.drawn_age(index),
            swings: &slot.swings,
            share: self.share(index),
            portion: rig.portion(),
            cut: &|part| rig.cut_of(part),
        };
        self.with_unscaled(index, origin, |own| {
            rig.with_whole(own, &slot.stumps, |parts| with(parts, &drawn))
        })
    }

    /// Calls `with` on the drawn parts, relative to `origin`.
    pub fn with_drawn<R>(
        &self,
        index: usize,
        origin: DVec3,
        with: impl FnOnce(&mut [Frame]) -> R,
    ) -> R {
        let (figure, share) = (&self.figures[index], self.share(index));
        with_frames(figure.rig.part_count(), |parts| {
            for (part, frame) in parts.iter_mut().enumerate() {
                frame.rotation = self.drawn_rotation(index, part, share);
            }
            let root: Vec3 = (self.drawn_root(index) - origin).as_vec3();
            match figure.actuation.get().filter(|actuation| actuation.is_shown()) {
                Some(actuation) => actuation.show(figure.model(), root, parts),
                None => rig::join(figure.model(), root, parts),
            }
            with(parts)
        })
    }
}
