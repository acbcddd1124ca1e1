//! One ragdoll as the solver knows it.

mod controls;
pub(crate) mod floating;
mod impulse;
mod options;
mod placing;
mod props;
mod recovery;
mod row;
mod support;

pub use options::{Options, Quality};
pub(crate) use props::{NearProp, PropForecast};
pub(crate) use recovery::Newcomers;
pub(crate) use support::{Carrier, MOST_LOADS, MOST_PAIR_FORCES, MOST_SLEEPING_LIMBS, PairForce};

use crate::actuation::MaybeActuation;
use crate::collide::{Region, Survey};
use crate::error::Result;
use crate::frame::{Frame, with_frames};
use crate::handle::RagdollId;
use crate::limits::{MAX_COORDINATE, MAX_GRAVITY, MAX_PROPS, MAX_SPEED};
use crate::math;
use crate::rig::{self, Model, Report, Rig, ScaledRig};
use crate::save::{plain, saved};
use crate::skeleton::Portion;
use crate::solver::Body;
use controls::Controls;
use glam::{DVec3, Quat, Vec3};
use props::NearProps;
use recovery::Recovery;
use row::Row;
use std::mem::take;
use support::Support;

pub(crate) struct Figure {
    pub handle: RagdollId,
    pub rig: ScaledRig,
    pub options: Options,
    /// The solver's state, laid out as the rig's `Layout` says.
    pub state: Row,
    /// The origin of the figure's points. It follows the figure, so that they stay small and
    /// precise.
    pub origin: DVec3,
    /// The scenery that has been gathered around the origin.
    pub region: Region,
    pub progress: Progress,
    pub controls: Controls,
    pub actuation: MaybeActuation,
    pub support: Support,
    pub props: NearProps,
    pub recovery: Recovery,
    pub immersion: Immersion,
    /// The last two impacts on each part.
    pub impacts: Vec<[LastImpact; 2]>,
}

saved!(Figure {
    options, state, origin, progress, controls, actuation, support, props, recovery, immersion, impacts, region; skip handle, rig
});

/// How far a figure has come in its fall, and in the current step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Seconds solved since the figure was seeded.
    pub clock: f32,
    /// The time left to solve in the current step, in seconds.
    pub time_left: f32,
    /// The speed of the fastest part as the last slice began, relative to the carrier, in m/s.
    pub speed: f32,
    /// For the current step.
    pub quality: Quality,
}

plain!(Progress { clock, time_left, speed in 0.0..=f32::MAX, quality });

#[derive(Clone, Copy, Default)]
pub(crate) struct Immersion {
    /// The set's waters that the figure is near, as bits.
    pub waters: u32,
    /// Whether the figure is in one of those waters.
    pub wet: bool,
}

plain!(Immersion { waters, wet });

/// A part reports a surface again after this long with no impact from it, in seconds.
const QUIET: f32 = 0.25;

/// Keeps one impact from being reported twice.
#[derive(Clone, Copy, Default)]
pub(crate) struct LastImpact {
    /// A hash of the object and the user id of the surface that hit the part.
    pub surface: u32,
    /// On the figure's clock, in seconds.
    pub time: f32,
}

plain!(LastImpact { surface, time });

impl Figure {
    pub fn new(rig: &Rig) -> Self {
        Self::in_row(rig, Row::default())
    }

    /// Resets the figure to a `portion` of a `rig` at `factor` times its size, reusing its memory.
    pub fn renew(&mut self, rig: &Rig, portion: Portion, factor: f32) -> Result<()> {
        self.rig.set(rig, portion, factor)?;
        self.actuation.end();
        self.props.all.clear();
        let rig = &self.rig.original().clone();
        *self = Self {
            rig: std::mem::replace(&mut self.rig, ScaledRig::new(rig)),
            actuation: take(&mut self.actuation),
            support: Support {
                loads: take(&mut self.support.loads),
                pair_forces: take(&mut self.support.pair_forces),
                sleeping_limbs: take(&mut self.support.sleeping_limbs),
                ..Support::default()
            },
            impacts: take(&mut self.impacts),
            props: take(&mut self.props),
            ..Self::in_row(rig, take(&mut self.state))
        };
        Ok(())
    }

    fn in_row(rig: &Rig, mut state: Row) -> Self {
        state.shape(&rig.0.model);
        Self {
            handle: RagdollId::default(),
            rig: ScaledRig::new(rig),
            options: Options::default(),
            state,
            origin: DVec3::ZERO,
            region: Region::default(),
            progress: Progress::default(),
            controls: Controls::default(),
            actuation: MaybeActuation::default(),
            support: Support::default(),
            props: NearProps::default(),
            recovery: Recovery::default(),
            immersion: Immersion::default(),
            impacts: vec![],
        }
    }

    #[inline]
    pub fn model(&self) -> &Model {
        self.rig.model()
    }

    /// Brings the outline of its capsules up to date.
    pub fn trace(&mut self) {
        self.state.trace(self.rig.model());
    }

    /// The figure's bounds and speeds, as of the last [`Figure::trace`].
    #[inline(always)]
    pub fn survey(&self) -> Survey {
        Survey::of(self.model(), self.state.outline())
    }

    /// The carrier's velocity at the figure's origin, in m/s.
    pub fn carrier_velocity(&self) -> Vec3 {
        self.support.carrier.map_or(Vec3::ZERO, |carrier| carrier.motion.velocity_at(self.origin))
    }

    /// The set's `gravity`, scaled by the figure's options.
    pub fn gravity(&self, gravity: Vec3) -> Vec3 {
        let own = gravity * self.options.gravity_scale;
        if self.options.gravity_scale.abs() > 1.0 { own.clamp_length_max(MAX_GRAVITY) } else { own }
    }

    /// Scales `time` to the figure's pace: a giant, or a figure in weak gravity, moves more slowly.
    pub fn felt(&self, time: f32, gravity: Vec3) -> f32 {
        time * (self.gravity(gravity).length() / (9.81 * self.model().scale.max(1.0)))
            .clamp(0.01, 1.0)
            .sqrt()
    }

    /// Records an impact on a `part` by the object or figure with this `name` and `user_id`.
    /// Returns whether the impact is new, and so should be reported.
    pub fn note_impact(&mut self, part: usize, name: u64, user_id: u64) -> bool {
        let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (surface, blows) = ((mix(mix(name) ^ user_id) >> 32) as u32, &mut self.impacts[part]);
        if blows[1].surface == surface || blows[0].surface != surface {
            blows.swap(0, 1);
        }
        let last =
            std::mem::replace(&mut blows[0], LastImpact { surface, time: self.progress.clock });
        last.surface != surface || self.progress.clock - last.time > QUIET
    }

    /// Whether the figure has left the range of valid coordinates.
    pub fn is_lost(&self) -> bool {
        !self.origin.abs().cmple(DVec3::splat(2.0 * MAX_COORDINATE)).all()
    }

    /// The index of the pinned part, or -1.
    pub fn pinned_part(&self) -> f32 {
        self.controls.pinned.map_or(-1, |part| part as i32) as f32
    }

    #[inline(always)]
    pub fn report(&self) -> Report<f32> {
        self.model().layout.report.get(&self.state, 0)
    }

    /// The drawn origin of its root part, in world space.
    #[inline]
    pub fn root(&self) -> DVec3 {
        self.origin + Vec3::from(self.report().root).as_dvec3()
    }

    /// The drawn rotation of each part, as a quaternion.
    pub fn rotations(&self) -> &[[f32; 4]] {
        let model = self.model();
        &self.state[model.layout.rotations.start()..].as_chunks().0
            [..model.topology.triangles.len()]
    }

    /// The velocity of the centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        let momentum = |part| {
            let body = Body::of(self.model(), &self.state, part);
            Vec3::from(body.velocity) * self.rig.desc().parts[part].mass
        };
        let velocity = (0..self.rig.part_count()).map(momentum).sum::<Vec3>() / self.model().mass;
        if self.rig.desc().flat { velocity.with_z(0.0) } else { velocity }
    }

    /// Kinetic plus potential energy, in J/kg. The velocities belong to the middle of the last
    /// substep, so the heights are taken there too.
    pub fn energy(&self, gravity: Vec3) -> f64 {
        let (model, lag) =
            (self.model(), 0.5 * self.model().layout.carry.get(&self.state, 0).substep);
        let of_part = |index| {
            let (body, part) = (
                Body::of(model, &self.state, index),
                model.layout.parts.get(&model.constants, index),
            );
            let (spin, middle) =
                (body.axes.project(body.spin), body.centre() - body.velocity * lag);
            let kinetic =
                0.5 * (part.mass * body.velocity.square() + spin.dot(part.inertia * spin));
            f64::from(kinetic - part.mass * gravity.dot(middle.into()))
        };
        (0..self.rig.part_count()).map(of_part).sum::<f64>() / f64::from(model.mass)
            - gravity.as_dvec3().dot(self.origin)
    }

    /// The parts that scenery is pushing on, as bits.
    pub fn touching(&self) -> u64 {
        let patches = self.model().layout.patches.all(&self.state).zip(0..self.rig.part_count());
        patches.fold(0, |bits, (patch, part)| bits | u64::from(patch.load > 0.0) << part)
    }

    /// Whether scenery is pushing on any part.
    pub fn is_touching(&self) -> bool {
        self.model()
            .layout
            .patches
            .all(&self.state)
            .take(self.rig.part_count())
            .any(|patch| patch.load > 0.0)
    }

    /// The point where a hit in the direction `way` enters a `part`, in the part's frame. The hit's
    /// line passes through `arm`, an offset from the part's centre of mass.
    pub fn skin_at(&self, part: usize, arm: Vec3, way: Vec3) -> Vec3 {
        let inward = Quat::from_array(self.rotations()[part]).conjugate();
        let (mut point, way) = (
            self.model().centre(part) + math::rotate(inward, arm),
            math::rotate(inward, way.normalize_or_zero()),
        );
        let capsules =
            || self.model().world_capsules.iter().filter(|it| it.0 == part).map(|it| it.1);
        for _ in 0..8 {
            let depth = |it: rig::Capsule<f32>| {
                it.radius
                    - point.distance(math::nearest_on(
                        [it.from.into(), (it.from + it.along).into()],
                        point,
                    ))
            };
            point -= way * capsules().map(depth).fold(0.0, f32::max);
        }
        point
    }

    /// Every point's coordinates, relative to the origin.
    pub fn positions(&self) -> &[[f32; 3]] {
        let model = self.model();
        &self.state[model.layout.positions.start()..].as_chunks().0[..model.topology.point_count]
    }

    pub fn velocities_mut(&mut self) -> &mut [[f32; 3]] {
        let model = self.rig.model();
        &mut self.state[model.layout.velocities.start()..].as_chunks_mut().0
            [..model.topology.point_count]
    }

    /// Clears the warm-start forces of the contacts and joints.
    pub fn forget_forces(&mut self) {
        let layout = &self.rig.model().layout;
        self.state[layout.patches.start()..layout.friction_impulses.start()].fill(0.0);
        self.state[layout.residuals.start()..layout.carry.start()].fill(0.0);
        self.support.unload();
    }

    /// Sets every point's velocity to zero.
    pub fn stop(&mut self) {
        let layout = &self.rig.model().layout;
        self.state[layout.velocities.start()..layout.patches.start()].fill(0.0);
    }

    /// Calls `with` on the parts' frames, joined with the root at the origin.
    pub fn with_parts<R>(&self, with: impl FnOnce(&mut [Frame]) -> R) -> R {
        with_frames(self.rig.part_count(), |parts| {
            for (part, &rotation) in parts.iter_mut().zip(self.rotations()) {
                part.rotation = Quat::from_array(rotation);
            }
            rig::join(self.model(), Vec3::ZERO, parts);
            with(parts)
        })
    }

    /// The greatest heft of a light prop: one that is solved together with the figure.
    pub fn light_limit(&self) -> f32 {
        self.props.light_limit(self.model().mass)
    }

    /// Notes that a prop pushes on a `part` with this `force`, in newtons.
    pub fn add_touch(&mut self, part: usize, force: f32) {
        let patches = self.model().layout.patches;
        let patch = patches.get(&self.state, part);
        patches.set(&mut self.state, part, rig::Patch { load: patch.load + force, ..patch });
    }

    /// The most scenery contacts whose forces are kept for warm starting.
    pub fn most_loads(&self) -> usize {
        (8 + 2 * self.model().world_capsules.len()).min(MOST_LOADS)
    }

    /// Reserves memory for warm-start forces, nearby props and sleepers' limbs.
    pub fn reserve_forces(&mut self) {
        let (loads, pairs) =
            (self.most_loads(), if self.options.pile == 0 { 0 } else { MOST_PAIR_FORCES });
        self.props.all.reserve_exact(MAX_PROPS.saturating_sub(self.props.all.len()));
        let support = &mut self.support;
        support.loads.reserve(loads.saturating_sub(support.loads.len()));
        support.pair_forces.reserve(pairs.saturating_sub(support.pair_forces.len()));
        support.sleeping_limbs.clear();
        support.sleeping_limbs.reserve(if pairs == 0 { 0 } else { MOST_SLEEPING_LIMBS });
    }

    /// Maps each point's world position and current velocity to its new velocity.
    pub fn set_velocities(&mut self, velocity: impl Fn(DVec3, Vec3) -> Vec3) {
        for index in 0..self.positions().len() {
            let position = self.origin + Vec3::from(self.positions()[index]).as_dvec3();
            let own = &mut self.velocities_mut()[index];
            *own = velocity(position, (*own).into()).into();
        }
    }

    /// Slows the figure to [`MAX_SPEED`], given its `speed`. Returns whether it was faster.
    pub fn limit_speed(&mut self, speed: f32) -> bool {
        let too_fast = speed > 1.01 * MAX_SPEED;
        if too_fast {
            let layout = &self.rig.model().layout;
            let motion = &mut self.state[layout.velocities.start()..layout.carry.start()];
            motion.iter_mut().for_each(|value| *value *= MAX_SPEED / speed);
        }
        too_fast
    }
}
