//! A figure, and the scenery around it, as the narrow phase sees them.

use super::contact::{Face, Horizon};
use super::material::{IgnoredCollider, Material, Mover};
use super::obstacle::{Form, Obstacle};
use super::survey::Survey;
use crate::handle::ObjectId;
use crate::rig::Model;
use glam::Vec3;

/// One figure, about to take a slice.
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub state: &'a [f32],
    pub outline: &'a [f32],
    pub survey: &'a Survey,
    pub horizon: Horizon,
    pub ignored: IgnoredCollider,
    pub solids: Solids<'a>,
    /// The last valid position of the root's centre, from the last slice's `Outlook`.
    pub fair_root: Option<Vec3>,
}

/// Which obstacles are tested.
#[derive(Clone, Copy)]
pub(crate) struct Solids<'a> {
    /// Objects whose obstacles are skipped.
    pub passing: &'a [ObjectId],
    /// The least and the greatest [heft](Material::heft) that is tested.
    pub hefts: [f32; 2],
}

impl Solids<'_> {
    pub const ALL: Self = Self { passing: &[], hefts: [0.0, f32::INFINITY] };

    #[inline(always)]
    pub fn has(&self, material: &Material) -> bool {
        (self.hefts[0] <= material.heft)
            & (material.heft <= self.hefts[1])
            & !self.passing.contains(&material.object)
    }
}

/// The scenery that was gathered around a figure.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    pub obstacles: &'a [Obstacle],
    pub movers: &'a [Mover],
}

impl Around<'_> {
    /// Whether anything moves, or an obstacle in the box has edges, so that planes soon go stale.
    pub fn is_cluttered(&self, (min, max): (Vec3, Vec3)) -> bool {
        let has_edges = |obstacle: &Obstacle| {
            !matches!(obstacle.form, Form::Plane(_)) && obstacle.overlaps(min, max)
        };
        !self.movers.is_empty() || self.obstacles.iter().any(has_edges)
    }

    #[inline(always)]
    pub(super) fn face(&self, obstacle: usize, normal: Vec3, point: Vec3) -> Face {
        let material = self.obstacles[obstacle].material;
        let velocity = material
            .mover
            .map_or(Vec3::ZERO, |mover| self.movers[usize::from(mover)].velocity_at(point));
        Face { normal, point, velocity, material }
    }
}
