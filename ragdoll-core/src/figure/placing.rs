//! Poses and moves a figure without solving it.

use super::controls::Controls;
use super::recovery::Recovery;
use super::{Figure, LastImpact};
use crate::collide::Region;
use crate::frame::{Frame, with_frames};
use crate::rig::{GapForce, JointTorques, Patch, Report, Residual};
use crate::scenery::Motion;
use crate::{math, rig};
use glam::{DVec3, Quat, Vec3};

impl Figure {
    /// Starts a new fall, with the `parts` placed relative to `origin` and moving as one rigid
    /// body. A flat figure is put in its plane.
    pub fn place(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
        self.put(origin, parts, velocity, spin);
        (self.progress.clock, self.support.carrier) = Default::default();
        self.props.all.clear();
        self.impacts.clear();
        self.impacts.resize(parts.len(), [LastImpact { surface: 0, time: f32::MIN }; 2]);
    }

    fn put(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
        if !self.rig.desc().flat {
            return self.place_exactly(origin, parts, velocity, spin);
        }
        with_frames(parts.len(), |flat| {
            flat.copy_from_slice(parts);
            rig::flatten(self.model(), flat);
            self.place_exactly(origin.with_z(0.0), flat, velocity.with_z(0.0), Vec3::Z * spin.z);
        });
    }

    /// Takes another pose in the same fall, with its root at `root`. Only the `parts`' rotations
    /// are read.
    pub fn repose(&mut self, root: DVec3, parts: &mut [Frame], velocity: Vec3) {
        rig::join(self.model(), Vec3::ZERO, parts);
        self.put(root, parts, velocity, Vec3::ZERO);
    }

    fn place_exactly(&mut self, origin: DVec3, parts: &[Frame], velocity: Vec3, spin: Vec3) {
        let model = self.rig.model();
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
        self.recovery = Recovery { tangled: true, ..Recovery::default() };
        self.controls = Controls { pinned: self.controls.pinned, ..Controls::default() };
        self.support.walls = Default::default();
        self.support.unload();
        self.progress.speed = velocity.length() + spin.length();
    }

    /// Notes that the figure has been moved without being solved, and so may be tangled.
    pub fn displace(&mut self) {
        (self.support.carrier, self.recovery.tangled) = (None, true);
        self.recovery.fair_root = None;
    }

    /// Moves the origin by `shift`, leaving the figure where it is in the world. The outline must
    /// be up to date, and a slice must follow.
    pub fn rebase(&mut self, shift: Vec3) {
        self.translate(-shift);
        self.state.shift_outline(self.rig.model(), -shift);
        self.origin += shift.as_dvec3();
        self.recovery.fair_root = self.recovery.fair_root.map(|fair| fair - shift);
    }

    /// Moves the figure by `shift`, leaving its origin where it is.
    pub fn translate(&mut self, shift: Vec3) {
        let (model, state) = (self.rig.model(), &mut self.state[..]);
        let positions = state[model.layout.positions.start()..].as_chunks_mut().0;
        for position in &mut positions[..model.topology.point_count] {
            *position = (Vec3::from(*position) + shift).into();
        }
        let report = model.layout.report.get(state, 0);
        model.layout.report.set(state, 0, Report { root: report.root + shift.into(), ..report });
    }

    /// Moves the figure with an object, `from` one motion `to` another, and returns the rotation
    /// applied. The figure keeps its velocity relative to the object.
    pub fn carry(&mut self, from: &Motion, to: &Motion) -> Quat {
        let turn = math::normalize(math::compose(to.rotation, from.rotation.conjugate()));
        let (was, root) = (from.velocity_at(self.root()), to.to_world(from.to_local(self.root())));
        self.transport(root, turn);
        let change = to.velocity_at(root) - math::rotate(turn, was);
        self.set_velocities(|_, own| own + change);
        turn
    }

    /// Rotates the figure and its velocities about its drawn root, and moves the root to `root`.
    pub fn transport(&mut self, root: DVec3, turn: Quat) {
        self.translate(-Vec3::from(self.report().root));
        (self.origin, self.region, self.recovery.fair_root) = (root, Region::default(), None);
        let model = self.rig.model();
        let (layout, state) = (&model.layout, &mut self.state[..]);
        let turned = |v| math::rotate(turn, Vec3::from(v)).into();
        for index in 0..model.topology.point_count {
            for table in [layout.positions, layout.velocities] {
                let vector = turned(table.get(state, index));
                table.set(state, index, vector);
            }
        }
        for (index, _) in model.topology.joints.iter().enumerate().filter(|it| !it.1.hinge) {
            let own = layout.torques.get(state, index);
            layout.torques.set(
                state,
                index,
                JointTorques { friction: turned(own.friction), ..own },
            );
        }
        for part in 0..model.topology.triangles.len() {
            let rotation =
                math::normalize(math::compose(turn, layout.rotations.get(state, part).into()));
            layout.rotations.set(state, part, rotation.into());
            let Residual { velocity, momentum } = layout.residuals.get(state, part);
            let [velocity, momentum] = [velocity, momentum].map(turned);
            layout.residuals.set(state, part, Residual { velocity, momentum });
            let Patch { load, force, torque } = layout.patches.get(state, part);
            let [force, torque] = [force, torque].map(turned);
            layout.patches.set(state, part, Patch { load, force, torque });
        }
        for place in 0..model.topology.remembered_gaps() {
            let own = layout.gap_forces.get(state, place);
            if own.key > 0.0 {
                layout.gap_forces.set(state, place, GapForce { force: turned(own.force), ..own });
            }
        }
        for load in &mut self.support.loads {
            load.normal = math::rotate(turn, load.normal);
        }
    }
}
