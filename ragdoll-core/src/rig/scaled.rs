//! A rig at the size of one ragdoll.
//!
//! The result is what [`Rig::scaled`] would build, but only the solver's constants are copied and
//! scaled.

use super::layout::{Capsule, Joint, Part, Triangle};
use super::severed::Severed;
use super::{Model, Rig};
use crate::desc::Shape;
use crate::error::Result;
use crate::lanes::{Symmetric, V3};
use crate::skeleton::Portion;
use std::ops::Deref;
use std::sync::Arc;

/// Derefs to the rig that is solved, which has only the ragdoll's remaining parts.
pub(crate) struct ScaledRig {
    rig: Rig,
    pub(super) portion: Portion,
    /// If any part is missing: the whole figure's rig, and the portion that remains.
    pub(super) severed: Option<(Rig, Arc<Severed>)>,
    factor: f32,
    /// Unused while the factor is 1, but kept for its allocations.
    scaled: Option<Box<Model>>,
}

impl ScaledRig {
    pub fn new(rig: &Rig) -> Self {
        Self { rig: rig.clone(), portion: Portion::WHOLE, severed: None, factor: 1.0, scaled: None }
    }

    /// Becomes a `portion` of a `whole` rig, at `factor` times its size and with the same mass. On
    /// failure, nothing changes.
    pub fn set(&mut self, whole: &Rig, portion: Portion, factor: f32) -> Result<()> {
        let severed = (portion.parts != u64::MAX).then(|| whole.severed(portion)).transpose()?;
        self.solve_with(severed.as_ref().map_or(whole, |it| &it.rig), factor);
        (self.portion, self.severed) = (portion, severed.map(|it| (whole.clone(), it)));
        Ok(())
    }

    fn solve_with(&mut self, rig: &Rig, factor: f32) {
        if !self.is(rig, factor) {
            (self.rig, self.factor) = (rig.clone(), factor);
            if factor != 1.0 {
                self.scaled.get_or_insert_default().scale_from(&rig.0.model, factor);
            }
        }
    }

    pub fn is(&self, rig: &Rig, factor: f32) -> bool {
        Arc::ptr_eq(&self.rig.0, &rig.0) && self.factor == factor
    }

    /// The rig that is solved, unscaled.
    pub fn original(&self) -> &Rig {
        &self.rig
    }

    pub fn factor(&self) -> f32 {
        self.factor
    }

    #[inline]
    pub fn model(&self) -> &Model {
        self.scaled.as_deref().filter(|_| self.factor != 1.0).unwrap_or(&self.rig.0.model)
    }

    /// Every shape, with its part.
    pub fn shapes(&self) -> impl Iterator<Item = (usize, Shape)> {
        let parts = self.rig.desc().parts.iter().enumerate();
        parts
            .flat_map(|(index, part)| part.shapes.iter().map(move |shape| (index, shape)))
            .map(|(part, shape)| (part, shape.scaled(self.factor)))
    }
}

impl Deref for ScaledRig {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl Capsule<f32> {
    fn scaled(self, factor: f32) -> Self {
        Self { from: self.from * factor, along: self.along * factor, radius: self.radius * factor }
    }
}

impl Model {
    /// Becomes `model` with every length multiplied by `factor`, reusing its allocations.
    fn scale_from(&mut self, model: &Self, factor: f32) {
        let Self { mut constants, mut world_capsules, mut capsule_lanes, mut pendulums, .. } =
            std::mem::replace(self, model.without_lists());
        constants.clone_from(&model.constants);
        world_capsules.clone_from(&model.world_capsules);
        capsule_lanes.clone_from(&model.capsule_lanes);
        pendulums.clone_from(&model.pendulums);
        world_capsules.iter_mut().for_each(|(_, capsule)| *capsule = capsule.scaled(factor));
        capsule_lanes
            .iter_mut()
            .flat_map(|lanes| &mut lanes.radius)
            .for_each(|radius| *radius *= factor);
        for pendulum in &mut pendulums {
            (pendulum.inertia, pendulum.moment) =
                (pendulum.inertia * factor * factor, pendulum.moment * factor);
        }
        (self.constants, self.world_capsules) = (constants, world_capsules);
        (self.capsule_lanes, self.pendulums) = (capsule_lanes, pendulums);
        self.scale *= factor;
        self.reach *= factor;
        self.anatomy.standing_height *= factor;
        self.scale_parts(factor);
        self.scale_joints(factor);
        self.scale_capsules(model, factor);
    }

    /// A copy that allocates nothing, with enough of the model to size the solver's buffers.
    pub fn without_lists(&self) -> Self {
        let (constants, world_capsules, capsule_lanes, pendulums) = Default::default();
        let (topology, anatomy) = (self.topology.clone(), self.anatomy.clone());
        Self {
            topology,
            anatomy,
            physique: self.physique.clone(),
            constants,
            world_capsules,
            capsule_lanes,
            pendulums,
            ..*self
        }
    }

    fn scale_parts(&mut self, factor: f32) {
        let (layout, row, area) = (&self.layout, &mut self.constants[..], factor * factor);
        // A triangle's two edges grow with the length, and their cross product with the area.
        let per_edge = V3 { x: 1.0 / factor, y: 1.0 / factor, z: 1.0 / area };
        for index in 0..self.topology.triangles.len() {
            let Triangle { x, y, centre, inverse_area, inverse_spread } =
                layout.triangles.get(row, index);
            let [x, y, centre] = [x, y, centre * factor].map(|weights| weights.scaled(per_edge));
            let (inverse_area, inverse_spread) =
                (inverse_area / (area * area), inverse_spread / area);
            layout.triangles.set(
                row,
                index,
                Triangle { x, y, centre, inverse_area, inverse_spread },
            );
            let own = layout.parts.get(row, index);
            let inertia = Symmetric {
                diagonal: own.inertia.diagonal * area,
                products: own.inertia.products * area,
            };
            let (centre, origin) = (own.centre * factor, own.origin * factor);
            layout.parts.set(
                row,
                index,
                Part { centre, origin, inertia, softest: own.softest / area, ..own },
            );
        }
        for index in 0..self.topology.point_count {
            let place = layout.places.get(row, index) * factor;
            layout.places.set(row, index, place);
        }
    }

    fn scale_joints(&mut self, factor: f32) {
        // A longer limb swings more slowly.
        let (row, damping) = (&mut self.constants[..], factor * factor.sqrt());
        for index in 0..self.topology.joints.len() {
            let own = self.layout.joints.get(row, index);
            let joint = Joint {
                limit_stiffness: own.limit_stiffness * factor * factor,
                friction: own.friction * factor,
                weight_friction: own.weight_friction * factor,
                stiction: own.stiction * factor,
                damping: own.damping * damping,
                end_damping: own.end_damping * damping,
                unlock_left: own.unlock_left * factor,
                unlock_right: own.unlock_right * factor,
                resist_left: own.resist_left * damping,
                resist_right: own.resist_right * damping,
                ..own
            };
            self.layout.joints.set(row, index, joint);
        }
    }

    /// Reads from the `original`, since the two capsule tables may be the same table.
    fn scale_capsules(&mut self, original: &Self, factor: f32) {
        let (layout, topology, row) = (&self.layout, &self.topology, &mut self.constants[..]);
        for (table, parts) in [
            (layout.self_capsules, &topology.self_capsules),
            (layout.world_capsules, &topology.world_capsules),
        ] {
            for index in 0..parts.len() {
                table.set(row, index, table.get(&original.constants, index).scaled(factor));
            }
        }
        for index in 0..topology.pairs.len() {
            layout.clearances.set(
                row,
                index,
                layout.clearances.get(&original.constants, index) * factor,
            );
        }
    }
}
