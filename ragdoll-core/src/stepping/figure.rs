//! One ragdoll as the solver knows it.

use super::Quality;
use super::piles::{MOST_SLIPS, Slip};
use super::row::Row;
use crate::collide::{Ghost, Region, Survey, Walls};
use crate::frame::{Frame, with_frames};
use crate::handle::{ObjectId, RagdollId};
use crate::life::{BODY_DENSITY, Living};
use crate::limits::MAX_SPEED;
use crate::math;
use crate::rig::{self, Grip, Model, Press, Report, Rig};
use crate::save::{plain, saved};
use crate::scenery::{Motion, Surface};
use crate::solver::Body;
use glam::{DVec3, Quat, Vec3};
use std::mem::take;

/// The moving object that a figure rests on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub object: ObjectId,
    /// At the end of the figure's step.
    pub motion: Motion,
    /// The friction coefficient between them.
    pub friction: f32,
    /// For how long the figure has been off it, in seconds.
    pub aloft_for: f32,
    /// Velocity that the figure was given to keep up with it, and has yet to pay back, in m/s.
    pub owed: Vec3,
}

plain!(Carrier { object, motion, friction, aloft_for, owed in ..=1e4 });

impl Carrier {
    pub fn new(object: ObjectId, motion: Motion, friction: f32) -> Self {
        Self { object, motion, friction, aloft_for: 0.0, owed: Vec3::ZERO }
    }
}

/// A hash of the object and user id of a surface that hit a part, and the figure's clock then.
type Blow = (u32, f32);

pub(crate) struct Figure {
    pub handle: RagdollId,
    pub rig: Rig,
    /// Laid out as its rig's `Layout` says.
    pub state: Row,
    /// What its points are relative to. It follows the figure, so that they stay small and exact.
    pub origin: DVec3,
    pub region: Region,
    pub self_collision: bool,
    /// For the current step.
    pub quality: Quality,
    pub stopped_by: u32,
    pub pinned: Option<usize>,
    /// What makes its legs give way, in m/s²: at the hinges, and as an axis at the other joints.
    pub buckle: f32,
    pub topple: Vec3,
    /// What its friction against scenery is multiplied by.
    pub grip: f32,
    /// 1, or more for a body that will not lie still. It multiplies its substeps, which cures jitter
    /// under a heavy load, and the friction in its joints, which ends a slow slide.
    pub effort: f32,
    /// Whether it has been at one spot for so long that it should have come to rest.
    pub lingering: bool,
    /// Whether it is still coming out of an illegal pose, which it must do gently.
    pub easing: bool,
    /// Whether it has had this step's mending.
    pub mended: bool,
    /// For how many steps it has been mended.
    pub mendings: u8,
    /// Whether some of it may be on the wrong side of a surface.
    pub tangled: bool,
    /// While that is in doubt, where its root's centre last was on the right side, relative to the origin.
    pub fair_root: Option<Vec3>,
    /// How much of the current step it has yet to be taken through, in seconds.
    pub time_left: f32,
    /// Of its fastest part when it was last looked at, relative to its carrier, in m/s.
    pub speed: f32,
    /// Seconds solved since it was seeded.
    pub clock: f32,
    /// A velocity that moves it without being its own, in m/s.
    pub drift: Vec3,
    pub carrier: Option<Carrier>,
    /// An acceleration beside gravity, in m/s².
    pub pull: Vec3,
    /// Whether it has been moved without being solved, and so may be inside something.
    pub displaced: bool,
    pub ghost: Ghost,
    /// Whether its last slice was thrown away. Its ghost then stays, so that the next one is different.
    pub redoing: bool,
    pub walls: Walls,
    /// The last two for each part.
    pub blows: Vec<[Blow; 2]>,
    /// Whether it is in a pile.
    pub leaning: bool,
    pub slips: Vec<Slip>,
    pub life: Living,
    /// Against fresh water's.
    pub density: f32,
    /// The set's waters that it is near, as bits, and whether it is in one.
    pub waters: u32,
    pub wet: bool,
}

saved!(Figure {
    state, origin, self_collision, stopped_by, pinned, buckle, topple, grip in 0.01..=1.0,
    effort in 1.0..=16.0, lingering, easing, mended, mendings in 0..=u8::MAX - 1, tangled,
    fair_root, time_left, speed in 0.0..=f32::MAX, clock, drift in ..=MAX_SPEED, carrier, pull,
    displaced, ghost, redoing, walls, blows, leaning, slips in ..=MOST_SLIPS, life,
    density in 0.01..=100.0, waters, wet;
    skip handle, rig, region, quality
});

impl Figure {
    pub fn new(rig: &Rig) -> Self {
        Self::in_memory(rig, Row::default(), vec![], vec![])
    }

    /// Becomes a new figure, in the same memory.
    pub fn renew(&mut self, rig: &Rig) {
        let (state, blows, slips) =
            (take(&mut self.state), take(&mut self.blows), take(&mut self.slips));
        self.life.end();
        *self = Self { life: take(&mut self.life), ..Self::in_memory(rig, state, blows, slips) };
    }

    fn in_memory(rig: &Rig, mut state: Row, blows: Vec<[Blow; 2]>, slips: Vec<Slip>) -> Self {
        state.shape(&rig.0.model);
        Self {
            handle: RagdollId::default(),
            rig: rig.clone(),
            state,
            origin: DVec3::ZERO,
            region: Region::default(),
            self_collision: true,
            quality: Quality::High,
            stopped_by: Surface::SCENERY,
            pinned: None,
            buckle: 0.0,
            topple: Vec3::ZERO,
            grip: 1.0,
            effort: 1.0,
            lingering: false,
            easing: false,
            mended: false,
            mendings: 0,
            tangled: false,
            fair_root: None,
            time_left: 0.0,
            speed: 0.0,
            clock: 0.0,
            drift: Vec3::ZERO,
            carrier: None,
            pull: Vec3::ZERO,
            displaced: false,
            ghost: Ghost::default(),
            redoing: false,
            walls: Walls::default(),
            blows,
            leaning: false,
            slips,
            life: Living::default(),
            density: BODY_DENSITY,
            waters: 0,
            wet: false,
        }
    }

    pub fn model(&self) -> &Model {
        &self.rig.0.model
    }

    /// Where it is and how fast it moves.
    pub(super) fn survey(&mut self) -> Survey {
        self.state.trace(&self.rig.0.model);
        Survey::of(self.model(), self.state.outline())
    }

    /// The part that is held, or -1.
    pub fn pinned_part(&self) -> f32 {
        self.pinned.map_or(-1, |part| part as i32) as f32
    }

    pub fn report(&self) -> Report<f32> {
        self.model().layout.report.get(&self.state, 0)
    }

    /// The drawn origin of its root part, in world space.
    pub fn root(&self) -> DVec3 {
        self.origin + Vec3::from(self.report().root).as_dvec3()
    }

    /// The drawn rotation of each part, as a quaternion.
    pub fn rotations(&self) -> &[[f32; 4]] {
        let model = self.model();
        &self.state[model.layout.rotations.start()..].as_chunks().0
            [..model.topology.triangles.len()]
    }

    /// The force with which scenery is pushing a part, in newtons.
    pub fn load(&self, part: usize) -> f32 {
        self.model().layout.grips.get(&self.state, part).load
    }

    /// Where scenery is pushing a part, from the origin of its body frame, and along what normal.
    pub fn press(&self, part: usize) -> (Vec3, Vec3) {
        let Press { arm, normal, .. } = self.model().layout.presses.get(&self.state, part);
        (arm.into(), normal.into())
    }

    /// Of its centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        let momentum = |part| {
            let body = Body::of(self.model(), &self.state, part);
            Vec3::from(body.last.shift) / body.inverse_mass
        };
        let velocity = (0..self.rig.part_count()).map(momentum).sum::<Vec3>() / self.model().mass;
        if self.rig.desc().flat { velocity.with_z(0.0) } else { velocity }
    }

    /// The parts that scenery is pushing on, as bits.
    pub fn touching(&self) -> u64 {
        let grips = self.model().layout.grips.all(&self.state).zip(0..self.rig.part_count());
        grips.fold(0, |bits, (grip, part)| bits | u64::from(grip.load > 0.0) << part)
    }

    /// Every point's coordinates, relative to the origin.
    pub fn positions(&self) -> &[[f32; 3]] {
        let model = self.model();
        &self.state[model.layout.positions.start()..].as_chunks().0[..model.topology.point_count]
    }

    pub fn velocities_mut(&mut self) -> &mut [[f32; 3]] {
        let model = &self.rig.0.model;
        &mut self.state[model.layout.velocities.start()..].as_chunks_mut().0
            [..model.topology.point_count]
    }

    /// Starts afresh with the `parts` in place about `origin`, moving as one rigid body. A flat figure
    /// is put in its plane.
    pub fn place(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
        if !self.rig.desc().flat {
            return self.place_exactly(origin, parts, velocity, spin);
        }
        with_frames(parts.len(), |flat| {
            flat.copy_from_slice(parts);
            rig::flatten(self.model(), flat);
            self.place_exactly(origin.with_z(0.0), flat, velocity.with_z(0.0), Vec3::Z * spin.z);
        });
    }

    fn place_exactly(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
        let model = &self.rig.0.model;
        let root = parts[model.topology.root].position;
        self.state.fill(0.0);
        for (index, &part) in model.topology.owners.iter().enumerate() {
            let local = model.layout.places.get(&model.constants, index).into();
            let position =
                Frame { position: parts[part].position - root, ..parts[part] }.to_outer(local);
            model.layout.positions.set(&mut self.state, index, position.into());
            model.layout.velocities.set(
                &mut self.state,
                index,
                (velocity + spin.cross(position)).into(),
            );
        }
        for (index, part) in parts.iter().enumerate() {
            model.layout.rotations.set(&mut self.state, index, part.rotation.into());
        }
        self.origin = origin + root.as_dvec3();
        self.region = Region::default();
        (self.easing, self.tangled, self.effort) = (true, true, 1.0);
        (self.buckle, self.topple, self.grip) = (0.0, Vec3::ZERO, 1.0);
        (self.clock, self.drift, self.carrier) = (0.0, Vec3::ZERO, None);
        (self.ghost, self.walls, self.fair_root) = Default::default();
        (self.mendings, self.lingering) = (0, false);
        self.slips.clear();
        self.blows.clear();
        self.blows.resize(parts.len(), [(0, f32::MIN); 2]);
        self.speed = velocity.length() + spin.length();
    }

    /// Makes room for being in a pile.
    pub fn reserve_slips(&mut self) {
        self.slips.reserve(MOST_SLIPS.saturating_sub(self.slips.len()));
    }

    /// Notes that it has been moved without being solved.
    pub fn displace(&mut self) {
        (self.carrier, self.tangled, self.displaced) = (None, true, true);
        self.fair_root = None;
    }

    /// Moves the origin by `shift`, and the figure not at all. It must just have been surveyed, and be
    /// about to take a slice.
    pub(super) fn rebase(&mut self, shift: Vec3) {
        self.translate(-shift);
        self.state.shift_outline(&self.rig.0.model, -shift);
        self.origin += shift.as_dvec3();
        self.fair_root = self.fair_root.map(|fair| fair - shift);
    }

    /// Moves the figure by `shift`, and its origin not at all.
    pub fn translate(&mut self, shift: Vec3) {
        let (model, state) = (&self.rig.0.model, &mut self.state[..]);
        let positions = state[model.layout.positions.start()..].as_chunks_mut().0;
        for position in &mut positions[..model.topology.point_count] {
            *position = (Vec3::from(*position) + shift).into();
        }
        let report = model.layout.report.get(state, 0);
        model.layout.report.set(state, 0, Report { root: report.root + shift.into(), ..report });
    }

    /// Turns the figure and its velocities about its drawn root, and puts that at `root`.
    pub fn transport(&mut self, root: DVec3, turn: Quat) {
        self.translate(-Vec3::from(self.report().root));
        (self.origin, self.region, self.fair_root) = (root, Region::default(), None);
        let model = &self.rig.0.model;
        let (layout, state) = (&model.layout, &mut self.state[..]);
        let turned = |v| math::rotate(turn, Vec3::from(v)).into();
        for index in 0..model.topology.point_count {
            for table in [layout.positions, layout.velocities] {
                let vector = turned(table.get(state, index));
                table.set(state, index, vector);
            }
        }
        for joint in 0..model.topology.joints.len() {
            let drift = turned(layout.drifts.get(state, joint));
            layout.drifts.set(state, joint, drift);
        }
        for part in 0..model.topology.triangles.len() {
            let rotation =
                math::normalize(math::compose(turn, layout.rotations.get(state, part).into()));
            layout.rotations.set(state, part, rotation.into());
            let grip = layout.grips.get(state, part);
            layout.grips.set(
                state,
                part,
                Grip { slip: turned(grip.slip), turn: turned(grip.turn), ..grip },
            );
            let press = layout.presses.get(state, part);
            layout.presses.set(
                state,
                part,
                Press { arm: turned(press.arm), normal: turned(press.normal), ..press },
            );
        }
    }

    /// Sets each point's velocity from its position in world space and the velocity that it has.
    pub fn set_velocities(&mut self, velocity: impl Fn(DVec3, Vec3) -> Vec3) {
        for index in 0..self.positions().len() {
            let position = self.origin + Vec3::from(self.positions()[index]).as_dvec3();
            let own = &mut self.velocities_mut()[index];
            *own = velocity(position, (*own).into()).into();
        }
    }

    /// Slows it to [`MAX_SPEED`], given its `speed`. Returns whether it was faster.
    pub fn limit_speed(&mut self, speed: f32) -> bool {
        let too_fast = speed > 1.01 * MAX_SPEED;
        if too_fast {
            self.velocities_mut()
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value *= MAX_SPEED / speed);
        }
        too_fast
    }
}
