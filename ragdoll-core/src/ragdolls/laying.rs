//! Gets a ragdoll to the ground without solving it.

use super::{Ragdolls, State};
use crate::limits::MAX_SPEED;
use crate::math;
use crate::pose::{self, with_frames};
use crate::scenery::{Cast, Hit};
use crate::stepping::{Carrier, Environment};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// How far down it looks for ground to be laid on, in metres.
const DEEPEST_GROUND: f32 = 2000.0;

/// Casts for one ragdoll.
struct Prober<'a> {
    environment: &'a Environment<'a>,
    groups: u32,
    up: Vec3,
}

impl Prober<'_> {
    fn ground(&self, from: DVec3, distance: f32) -> Option<Hit> {
        self.environment
            .scenery
            .ground(&Cast { groups: self.groups, ..Cast::ray(from, -self.up, distance) })
    }

    fn along(&self, from: DVec3, way: Vec3) -> Option<Hit> {
        self.environment.scenery.cast(&Cast {
            groups: self.groups,
            ..Cast::ray(from, way.try_normalize()?, way.length())
        })
    }

    /// Where a body that reaches `half` a length each way can lie from about `root`, and the normal of that
    /// ground: clear of walls at its ends, and tilted to lie along stairs.
    fn bed(&self, root: DVec3, half: Vec3) -> Option<(DVec3, Hit)> {
        let room = |way: Vec3| {
            self.along(root, way * 2.0)
                .filter(|hit| hit.normal.dot(self.up) < 0.5)
                .map_or(2.0, |hit| hit.distance / way.length())
        };
        let (ahead, behind) = (room(half), room(-half));
        let shift = if ahead + behind < 2.0 {
            0.5 * (ahead - behind)
        } else {
            (ahead - 1.0).min(0.0) - (behind - 1.0).min(0.0)
        };
        let root = root + (half * shift).as_dvec3();
        let mut hit = self.ground(root, DEEPEST_GROUND)?;
        let mut ground = root - (self.up * hit.distance).as_dvec3();

        let (reach, above) = (0.6 * half.length(), (0.6 * half.length()).min(hit.distance + 0.3));
        let rise = |way: Vec3| {
            Some(
                above
                    - self
                        .ground(ground + (way * 0.6 + self.up * above).as_dvec3(), above + reach)?
                        .distance,
            )
        };
        if let (Some(ahead), Some(behind)) = (rise(half), rise(-half)) {
            let along = (half * 1.2 + self.up * (ahead - behind)).normalize();
            hit.normal = (hit.normal - along * hit.normal.dot(along)).normalize_or(self.up);
            ground += (self.up * (0.5 * (ahead + behind)).max(0.0)).as_dvec3();
        }
        Some((ground, hit))
    }
}

impl Ragdolls {
    /// Works out how the rigs of these ragdolls lie, if the set may have to lay them down.
    pub(super) fn prepare_sprawls(&self, indices: Range<usize>) {
        if self.has_budget() {
            self.figures[indices].iter().for_each(|figure| _ = super::sprawls::of(&figure.rig));
        }
    }

    fn prober<'a>(&self, index: usize, environment: &'a Environment<'a>) -> Prober<'a> {
        Prober {
            environment,
            groups: self.figures[index].stopped_by,
            up: -self.settings.gravity.normalize_or(Vec3::NEG_Y),
        }
    }

    /// Moves an unseen ragdoll for `time` as one point, and lays it down if it reaches the ground.
    pub(super) fn coast(&mut self, index: usize, time: f64, environment: &Environment<'_>) {
        let prober = self.prober(index, environment);
        self.slots[index].leave(&self.figures[index], 0.0);
        let (figure, bounds) = (&self.figures[index], self.drawn_bounds(index, 0.0));
        let (root, before) = (figure.root(), figure.velocity());
        let mut velocity =
            (before + self.settings.gravity * time as f32).clamp_length_max(MAX_SPEED);
        let (centre, half) = ((bounds.min + bounds.max) * 0.5, (bounds.max - bounds.min) * 0.5);
        let depth = ((root - centre).as_vec3().dot(prober.up)
            + half.as_vec3().dot(prober.up.abs()))
        .max(0.0);
        let falling = -velocity.dot(prober.up) * time as f32;
        let landed = falling > -1e-3 && prober.ground(root, depth + falling + 0.02).is_some();
        if landed || figure.pinned.is_some() || (figure.leaning && figure.speed < 0.5) {
            return self.lay_down(index, environment);
        }
        let clearance = 0.3 * figure.model().reach;
        for _ in 0..2 {
            if let Some(hit) = prober
                .along(root, velocity * time as f32 + velocity.normalize_or_zero() * clearance)
            {
                velocity = (velocity - hit.normal * velocity.dot(hit.normal)) * 0.5;
            }
        }
        let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
        slot.span = time;
        figure.transport(root + velocity.as_dvec3() * time, glam::Quat::IDENTITY);
        figure.set_velocities(|_, own| own + (velocity - before));
        (figure.carrier, figure.tangled, figure.easing, figure.leaning) = (None, true, true, false);
        self.end_if_lost(index);
    }

    /// Settles an active ragdoll at once: as it is if it is lying already, and otherwise flat on the ground
    /// under it, or under its follow target. With no ground there, it ends.
    pub(super) fn lay_down(&mut self, index: usize, environment: &Environment<'_>) {
        let (prober, scenery) = (self.prober(index, environment), environment.scenery);
        let figure = &self.figures[index];
        let mut root = figure.root();
        if let Some((carrier, now)) =
            figure.carrier.and_then(|carrier| Some((carrier, scenery.motion(carrier.object)?)))
        {
            root = now.to_world(carrier.motion.to_local(root));
        }
        let mut errand = self.slots[index].follow.errand(root, prober.up).unwrap_or(Vec3::ZERO);
        if prober.along(root, errand).is_some_and(|hit| hit.normal.dot(prober.up) < 0.5) {
            errand = Vec3::ZERO;
            self.give_up_following(index);
        }
        let figure = &mut self.figures[index];
        let lying = figure.speed < 0.5
            && (figure.leaning || figure.load(figure.model().topology.root) > 0.0);
        if figure.pinned.is_some() || (lying && errand.length() < 0.25) {
            return self.settle(index, None, scenery);
        }

        let rig = figure.rig.clone();
        let turn = glam::Quat::from_array(figure.rotations()[rig.0.model.topology.root]);
        let (sprawl, heading) = super::sprawls::of(&rig).choose(turn, figure.velocity(), prober.up);
        let Some((ground, hit)) =
            prober.bed(root + errand.as_dvec3(), heading * sprawl.half_length)
        else {
            return self.set_state(index, State::Ended);
        };
        let turn = math::from_y_and_x(hit.normal, heading);
        with_frames(rig.part_count(), |parts| {
            parts
                .iter_mut()
                .zip(&sprawl.rotations)
                .for_each(|(part, &own)| part.rotation = math::compose(turn, own));
            pose::join(&rig.0.model, hit.normal * sprawl.height, parts);
            figure.place(ground, parts, Vec3::ZERO, Vec3::ZERO);
        });
        let (object, friction) =
            (hit.surface.object, (rig.0.model.friction * hit.surface.friction.max(0.0)).sqrt());
        let motion = scenery.motion(object).filter(|motion| motion.is_moving());
        figure.carrier = motion.map(|motion| Carrier { object, motion, friction, aloft_for: 0.0 });
        self.slots[index].age = super::Slot::OLD;
        self.settle(index, Some(hit.normal), scenery);
    }
}
