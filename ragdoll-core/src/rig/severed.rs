//! The rig that the solver uses for a portion of a figure: a limb, what is left without it, or a
//! dropped weapon.

use super::Rig;
use crate::desc::{JointDesc, PartDesc, RagdollDesc, Shape};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{MIN_SHAPE_SIZE, PART_MASS};
use crate::math;
use crate::skeleton::Portion;
use glam::Vec3;
use std::sync::{Arc, PoisonError};

/// The most portions that one rig caches for its ragdolls to share.
const MOST_KEPT: usize = 256;
/// The mass of a piece of gear, as a share of its holder's.
const GEAR_MASS: f32 = 0.025;

pub(crate) struct Severed {
    /// The portion's own rig, which has no skeleton.
    pub rig: Rig,
    /// Each part's index in the whole figure, in rising order. Gear has the index of the part that
    /// held it.
    pub members: Vec<usize>,
}

impl Rig {
    /// `portion` without the parts in the bit mask `gone`.
    pub(crate) fn portion_without(&self, portion: Portion, gone: u64) -> Portion {
        let all = u64::MAX >> (64 - self.part_count());
        let parts = portion.parts & all & !gone;
        Portion { parts: if parts == all { u64::MAX } else { parts }, ..portion }
    }

    /// The rig of a `portion` that is some of the parts, or a piece of gear. Fails if the parts are
    /// not connected.
    pub(crate) fn severed(&self, portion: Portion) -> Result<Arc<Severed>> {
        let key = if portion.is_gear() { portion } else { Portion { gear: 0, ..portion } };
        let mut kept = self.0.severed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept.get(&key) {
            return Ok(known.clone());
        }
        let whole = &self.0;
        let (friction, restitution) = (whole.desc.friction, whole.desc.restitution);
        let (self_collision, flat) = (whole.desc.self_collision, whole.desc.flat);
        let mut desc =
            RagdollDesc { friction, restitution, self_collision, flat, ..RagdollDesc::default() };
        let mut members: Vec<usize> =
            (0..self.part_count()).filter(|&it| portion.has_part(it)).collect();
        desc.parts.extend(members.iter().map(|&it| whole.desc.parts[it].clone()));
        desc.joints.extend(whole.desc.joints.iter().filter_map(|joint| {
            let [parent, child] =
                [joint.parent, joint.child].map(|it| members.binary_search(&it).ok());
            Some(JointDesc { parent: parent?, child: child?, ..joint.clone() })
        }));
        if portion.is_gear() {
            let gear = self.gear_part(portion.gear).filter(|_| portion.gear.is_power_of_two());
            let (holder, part) =
                gear.ok_or_else(|| Error::new(ErrorKind::Invalid, "the rig has no such gear"))?;
            members.push(holder);
            desc.parts.push(part);
        }
        let severed = Arc::new(Severed { rig: Self::new(&desc)?, members });
        if kept.len() < MOST_KEPT {
            kept.insert(key, severed.clone());
        }
        Ok(severed)
    }

    /// The part that holds the gear with this `bit`, and a box around that gear as a part of its
    /// own.
    fn gear_part(&self, bit: u64) -> Option<(usize, PartDesc)> {
        let (desc, link) = (self.desc(), self.0.binding.as_ref()?.links.gear(bit)?);
        let dangle = desc.skeleton.as_ref()?.dangles.iter().find(|it| it.bones[0] == link.bone)?;
        let points = || dangle.points.iter().map(|it| it.1);
        let span = |way: Vec3| {
            points().fold([f32::MAX, f32::MIN], |[low, high], it| {
                [low.min(it.dot(way)), high.max(it.dot(way))]
            })
        };
        let width = |way: &Vec3| span(*way)[1] - span(*way)[0];
        let chords = points().flat_map(|a| points().map(move |b| b - a));
        let long = chords
            .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?
            .normalize_or(Vec3::Y);
        let across = points()
            .flat_map(|a| points().filter_map(move |b| (b - a).cross(long).try_normalize()));
        let thin = across.min_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(Vec3::X);
        let rotation =
            if desc.flat { desc.parts[link.part].rotation } else { math::from_y_and_x(long, thin) };
        let axes = Vec3::AXES.map(|axis| math::rotate(rotation, axis));
        let middle: Vec3 =
            axes.map(|axis| axis * (0.5 * span(axis).iter().sum::<f32>())).into_iter().sum();
        let position = if desc.flat { middle.with_z(0.0) } else { middle };
        let size = Vec3::from(axes.each_ref().map(width));
        let shape = Shape::Box {
            size: size.max(Vec3::splat(MIN_SHAPE_SIZE.max(0.02 * size.y))),
            position: Vec3::ZERO,
            rotation: glam::Quat::IDENTITY,
        };
        let mass = (GEAR_MASS * desc.mass()).clamp(*PART_MASS.start(), *PART_MASS.end());
        Some((link.part, PartDesc::new("gear", mass, position, rotation, shape)))
    }
}
