//! One ragdoll as the solver knows it.

use crate::collide::Region;
use crate::lanes::V3;
use crate::limits::MAX_SPEED;
use crate::pose::Frame;
use crate::rig::{Model, Report, Rig};
use crate::scenery::Surface;
use glam::{DVec3, Vec3};

pub(crate) struct Figure {
    pub rig: Rig,
    /// Laid out as its rig's `Layout` says.
    pub state: Vec<f32>,
    /// What its points are relative to. It follows the figure, so that they stay small and exact.
    pub origin: DVec3,
    pub region: Region,
    pub self_collision: bool,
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
    /// Whether it is still coming out of an illegal pose, which it must do gently.
    pub easing: bool,
    /// Whether it has had this step's mending.
    pub mended: bool,
    /// Whether some of it may be on the wrong side of a surface.
    pub tangled: bool,
    /// How much of the current step it has yet to be taken through, in seconds.
    pub time_left: f32,
    /// Of its fastest part when it was last looked at, in m/s.
    pub speed: f32,
}

impl Figure {
    pub fn new(rig: &Rig) -> Self {
        Self::in_memory(rig, vec![])
    }

    /// Becomes a new figure, in the same memory.
    pub fn renew(&mut self, rig: &Rig) {
        *self = Self::in_memory(rig, std::mem::take(&mut self.state));
    }

    fn in_memory(rig: &Rig, mut state: Vec<f32>) -> Self {
        state.resize(rig.0.model.layout.state_len, 0.0);
        Self {
            rig: rig.clone(),
            state,
            origin: DVec3::ZERO,
            region: Region::default(),
            self_collision: true,
            stopped_by: Surface::SCENERY,
            pinned: None,
            buckle: 0.0,
            topple: Vec3::ZERO,
            grip: 1.0,
            effort: 1.0,
            easing: false,
            mended: false,
            tangled: false,
            time_left: 0.0,
            speed: 0.0,
        }
    }

    pub fn model(&self) -> &Model {
        &self.rig.0.model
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

    /// The parts that scenery is pushing on, as bits.
    pub fn touching(&self) -> u64 {
        (0..self.rig.part_count())
            .fold(0, |bits, part| bits | u64::from(self.load(part) > 0.0) << part)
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

    /// Starts afresh with the `parts` in place about `origin`, moving as one rigid body.
    pub fn place(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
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
        self.speed = velocity.length() + spin.length();
    }

    /// Moves the origin by `shift`, and the figure not at all.
    pub fn rebase(&mut self, shift: Vec3) {
        let layout = &self.rig.0.model.layout;
        for index in 0..self.rig.0.model.topology.point_count {
            let position = layout.positions.get(&self.state, index) - V3::from(shift);
            layout.positions.set(&mut self.state, index, position);
        }
        self.origin += shift.as_dvec3();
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
