//! Chooses the ragdolls that are worth solving, and gets the others to the ground without.

use crate::desc::RagdollDesc;
use crate::environment::Environment;
use crate::figure::Carrier;
use crate::figure::floating::{find_water, floats};
use crate::frame::{Frame, with_frames};
use crate::limits::MAX_SPEED;
use crate::math;
use crate::rig;
use crate::scenery::{Cast, Hit};
use crate::state::State;
use crate::store::{Rank, Slot, Store};
use glam::{DVec3, Vec3};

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

    /// `root`, moved until `parts`, which are relative to it, are clear of walls.
    fn clear_of_walls(&self, mut root: DVec3, desc: &RagdollDesc, parts: &[Frame]) -> DVec3 {
        for (shape, frame) in desc
            .parts
            .iter()
            .zip(parts)
            .flat_map(|(part, frame)| part.shapes.iter().map(move |shape| (shape, frame)))
        {
            let centre = frame.to_outer(shape.centre());
            let way = centre - self.up * centre.dot(self.up);
            let way = way.normalize_or_zero() * (1.5 * way.length() + shape.reach());
            if let Some(wall) = self.along(root, way).filter(|hit| hit.normal.dot(self.up) < 0.5) {
                let half = shape.half_extent(math::rotate(frame.rotation.conjugate(), wall.normal));
                let depth = half - wall.normal.dot(centre - way.normalize() * wall.distance);
                let back = (wall.normal - self.up * wall.normal.dot(self.up)) * depth.max(0.0);
                // Between two walls it stays between them.
                root += (back
                    * self
                        .along(root, back * 2.0)
                        .map_or(1.0, |hit| 0.5 * hit.distance / back.length()))
                .as_dvec3();
            }
        }
        root
    }

    /// The ground under `root` for a body that reaches `half` a length each way, with a normal that is
    /// tilted to lie along stairs.
    fn bed(&self, root: DVec3, half: Vec3) -> Option<(DVec3, Hit)> {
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

impl Store {
    /// Makes `chosen` the ragdolls to solve, of all or only of the `late`. Those over the cap
    /// are laid down, and those that are not seen coast.
    pub(super) fn choose(
        &mut self,
        chosen: &mut Vec<u32>,
        late: bool,
        environment: &Environment<'_>,
    ) {
        chosen.clone_from(&self.active);
        self.budget.cutoff = None;
        if self.has_budget() {
            let (mut ranks, cap) =
                (std::mem::take(&mut self.budget.ranks), self.settings.max_active as usize);
            ranks.clear();
            for index in chosen.iter().map(|&index| index as usize) {
                if self.is_seen(index) {
                    ranks.push(self.rank(index));
                } else if !late || self.slots[index].late {
                    self.coast(index, environment.duration, environment);
                }
            }
            if ranks.len() >= cap {
                ranks.sort_unstable_by(Rank::compare);
                self.budget.cutoff = cap.checked_sub(1).map(|last| ranks[last]);
                ranks.drain(cap..).for_each(|rank| self.lay_down(rank.index as usize, environment));
            }
            chosen.clear();
            chosen.extend(ranks.iter().map(|rank| rank.index));
            self.budget.ranks = ranks;
        }
        if late {
            chosen.retain(|&index| self.slots[index as usize].late);
        }
    }

    /// Settles an active ragdoll that is not to be solved, unless it belongs on the ground: one
    /// that is held as it is, and one that floats at the surface. Returns whether it did.
    fn suspend(&mut self, index: usize, environment: &Environment<'_>) -> bool {
        let (held, figure) = (self.is_held(index), &mut self.figures[index]);
        find_water(figure, environment.waters);
        let afloat = floats(figure, environment.waters).filter(|_| !held && figure.touching() == 0);
        if let Some((_, depth)) = afloat {
            figure.translate(Vec3::Y * depth.max(0.0));
            figure.displace();
            figure.immersion.wet = true;
        }
        if held || afloat.is_some() {
            self.settle(index, None, environment.scenery);
        }
        self.slots[index].state == State::Settled
    }

    fn prober<'a>(&self, index: usize, environment: &'a Environment<'a>) -> Prober<'a> {
        Prober {
            environment,
            groups: self.figures[index].options.stopped_by,
            up: -self.settings.gravity.normalize_or(Vec3::NEG_Y),
        }
    }

    /// Moves an unseen ragdoll for `time` as one point, and lays it down if it reaches the ground.
    fn coast(&mut self, index: usize, time: f64, environment: &Environment<'_>) {
        if self.suspend(index, environment) {
            return;
        }
        let prober = self.prober(index, environment);
        self.slots[index].leave(&self.figures[index], 0.0);
        let (figure, bounds) = (&self.figures[index], self.drawn_bounds(index, 0.0));
        let (root, before) = (figure.root(), figure.velocity());
        let mut velocity = (before / (1.0 + self.settings.drag * time as f32)
            + self.settings.gravity * time as f32)
            .clamp_length_max(MAX_SPEED);
        let (centre, half) = ((bounds.min + bounds.max) * 0.5, (bounds.max - bounds.min) * 0.5);
        let depth = ((root - centre).as_vec3().dot(prober.up)
            + half.as_vec3().dot(prober.up.abs()))
        .max(0.0);
        let falling = -velocity.dot(prober.up) * time as f32;
        let landed = falling > -1e-3 && prober.ground(root, depth + falling + 0.02).is_some();
        if landed
            || figure.controls.pinned.is_some()
            || (figure.support.piled && figure.progress.speed < 0.5)
        {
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
        figure.displace();
        figure.support.piled = false;
        self.end_if_lost(index);
    }

    /// Settles an active ragdoll at once: as it is if it is lying already, and otherwise flat on the ground
    /// under it, or under its follow target. With no ground there, it ends.
    fn lay_down(&mut self, index: usize, environment: &Environment<'_>) {
        if self.suspend(index, environment) {
            return;
        }
        let (prober, scenery) = (self.prober(index, environment), environment.scenery);
        let figure = &self.figures[index];
        let mut root = figure.root();
        if let Some((carrier, now)) = figure
            .support
            .carrier
            .and_then(|carrier| Some((carrier, scenery.motion(carrier.object)?)))
        {
            root = now.to_world(carrier.motion.to_local(root));
        }
        let mut errand = self.slots[index].follow.errand(root, prober.up).unwrap_or(Vec3::ZERO);
        if prober.along(root, errand).is_some_and(|hit| hit.normal.dot(prober.up) < 0.5) {
            errand = Vec3::ZERO;
            self.give_up_following(index);
        }
        let figure = &mut self.figures[index];
        let lying = figure.progress.speed < 0.5
            && (figure.support.piled || figure.touching() >> figure.model().topology.root & 1 == 1);
        if figure.controls.pinned.is_some() || (lying && errand.length() < 0.25) {
            return self.settle(index, None, scenery);
        }

        let rig = figure.rig.clone();
        let turn = glam::Quat::from_array(figure.rotations()[rig.0.model.topology.root]);
        // A set finds the sprawls of its rigs as soon as it has a budget.
        let Some(sprawls) = rig.0.sprawls.get() else { return self.settle(index, None, scenery) };
        let (sprawl, heading) = sprawls.choose(turn, figure.velocity(), prober.up);
        let bed = with_frames(rig.part_count(), |parts| {
            let pose_on = |normal: Vec3, height: f32, parts: &mut [Frame]| {
                let turn = math::from_y_and_x(normal, heading);
                parts
                    .iter_mut()
                    .zip(&sprawl.rotations)
                    .for_each(|(part, &own)| part.rotation = math::compose(turn, own));
                rig::join(&rig.0.model, normal * height, parts);
            };
            let root = root + errand.as_dvec3();
            let drop =
                (prober.ground(root, DEEPEST_GROUND)?.distance - 2.0 * sprawl.height).max(0.0);
            pose_on(prober.up, 0.0, parts);
            let root =
                prober.clear_of_walls(root - (prober.up * drop).as_dvec3(), rig.desc(), parts);
            let (ground, hit) = prober.bed(root, heading * sprawl.half_length)?;
            pose_on(hit.normal, sprawl.height, parts);
            figure.place(ground, parts, Vec3::ZERO, Vec3::ZERO);
            Some(hit)
        });
        figure.support.piled = false;
        let Some(hit) = bed else { return self.set_state(index, State::Ended) };
        let (object, friction) =
            (hit.surface.object, (rig.0.model.friction * hit.surface.friction.max(0.0)).sqrt());
        let motion = scenery.motion(object).filter(|motion| motion.is_moving());
        figure.support.carrier = motion.map(|motion| Carrier::new(object, motion, friction));
        self.slots[index].age = Slot::OLD;
        // The ground may be the bed of a lake.
        if !self.suspend(index, environment) {
            self.settle(index, Some(hit.normal), scenery);
        }
    }
}
