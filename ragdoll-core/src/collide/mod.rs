//! Finds the planes that one figure may meet in a slice of time.
//!
//! Here the lanes are the figure's capsules, and each piece of scenery is tested against them all at
//! once. So a lone figure uses its lanes, and one on a dense mesh holds no other up.

mod contact;
mod facet;
mod limbs;
mod material;
mod obstacle;
mod pool;
mod rays;
mod seams;
mod solids;
mod survey;
mod sweep;
mod touches;
mod untangle;

pub(crate) use contact::{BURIED, Found, Horizon, Outlook};
pub(crate) use limbs::{Limb, meet};
pub(crate) use material::{Ghost, Mover};
pub(crate) use pool::{Lent, Pool, Region, Request};
pub(crate) use rays::{Rays, Walls};
pub(crate) use survey::Survey;

use crate::lanes::{Lanes, V3};
use crate::rig::Model;
use contact::{Face, assess};
use glam::Vec3;
use obstacle::{Form, Obstacle};
use survey::Block;
use sweep::Sweep;
use touches::{LAYERS, Touches};

/// One figure, about to take a slice.
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub state: &'a [f32],
    pub outline: &'a [f32],
    pub survey: &'a Survey,
    pub horizon: Horizon,
    pub ghost: Ghost,
    /// From the [`Outlook`] of its last slice.
    pub fair_root: Option<Vec3>,
}

/// What was gathered around it.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    pub obstacles: &'a [Obstacle],
    pub movers: &'a [Mover],
}

impl Around<'_> {
    /// Whether any obstacle in the box has edges or moves, so that its planes are not true for long.
    pub fn is_cluttered(&self, (min, max): (Vec3, Vec3)) -> bool {
        let has_edges = |obstacle: &Obstacle| {
            !matches!(obstacle.form, Form::Plane(_)) && obstacle.overlaps(min, max)
        };
        !self.movers.is_empty() || self.obstacles.iter().any(has_edges)
    }

    #[inline(always)]
    fn face(&self, obstacle: usize, normal: Vec3, point: Vec3) -> Face {
        let material = self.obstacles[obstacle].material;
        let velocity = material
            .mover
            .map_or(Vec3::ZERO, |mover| self.movers[usize::from(mover)].velocity_at(point));
        Face { normal, point, velocity, material }
    }
}

pub(crate) struct Collider<F: Lanes> {
    zero: F,
    touches: Touches<F>,
}

impl<F: Lanes> Collider<F> {
    pub fn new(zero: F) -> Self {
        Self { zero, touches: Touches::new(zero) }
    }

    /// Appends the subject's contacts.
    pub fn collide(
        &mut self,
        subject: &Subject<'_>,
        around: Around<'_>,
        found: &mut Vec<Found>,
    ) -> Outlook {
        let first = found.len();
        let mut outlook = Outlook::default();
        self.zero.enter(
            #[inline(always)]
            || {
                for first in (0..subject.model.feelers.len()).step_by(F::WIDTH) {
                    self.collide_block(first, subject, around, found, &mut outlook);
                }
            },
        );
        // A trunk that is this deep can have a whole capsule beyond a face, with no axis through it.
        let deep = outlook.depth > BURIED * subject.model.scale;
        if outlook.tangled || subject.horizon.suspicious || deep {
            untangle::among_obstacles(subject, around, found, first, &mut outlook);
        }
        outlook
    }

    #[inline(always)]
    fn collide_block(
        &mut self,
        first: usize,
        subject: &Subject<'_>,
        around: Around<'_>,
        found: &mut Vec<Found>,
        outlook: &mut Outlook,
    ) {
        let zero = self.zero;
        let block = &Block::new(zero, subject.model, subject.outline, first);
        self.touches.find(&Sweep::new(block, first, subject, around.movers), around);
        outlook.tangled |= self.touches.pierced;
        outlook.haunted |= self.touches.haunted;
        if self.touches.kept.is_empty() {
            return;
        }

        let mut wanted = [0; 3 * LAYERS];
        let (mut impact_speed, mut depth) = (zero, zero);
        for (touch, wanted) in self.touches.kept.iter().zip(&mut wanted) {
            let mut surface = V3::all(zero);
            for lane in (0..F::WIDTH).take_while(|_| !around.movers.is_empty()) {
                let face = around.face(
                    touch.obstacle.lanes()[lane] as usize,
                    Vec3::ZERO,
                    touch.parting.witness.lane(lane),
                );
                surface.set_lane(lane, face.velocity.into());
            }
            let velocities = [
                block.velocity_at(touch.t) - surface,
                V3::splat(zero, subject.survey.velocity) - surface,
            ];
            let (near, blow) =
                assess(touch.gap, touch.parting.normal, velocities, &subject.horizon);
            impact_speed = impact_speed.greater(blow);
            depth = depth.greater(-touch.gap);
            outlook.sharp |= F::any(near & !touch.parting.face);
            *wanted = F::bits(near);
        }
        outlook.impact_speed = outlook.impact_speed.greater(impact_speed.greatest());
        outlook.depth = outlook.depth.greater(depth.greatest());

        // Capsule by capsule, so that the order does not depend on the number of lanes. They are listed
        // with no branch, since no processor could guess which are wanted.
        let (mut list, mut count) = ([[0_u8; 2]; 256], 0_u8);
        let kept = &self.touches.kept[..];
        for lane in 0..F::WIDTH.min(subject.model.feelers.len() - first) {
            for (layer, wanted) in wanted.iter().take(kept.len()).enumerate() {
                list[usize::from(count)] = [lane as u8, layer as u8];
                count += (wanted >> lane & 1) as u8;
            }
        }
        for entry in &list[..usize::from(count)] {
            let (lane, touch) = (usize::from(entry[0]) % F::WIDTH, &kept[usize::from(entry[1])]);
            let (normal, point) =
                (touch.parting.normal.lane(lane), touch.parting.witness.lane(lane));
            let face = around.face(touch.obstacle.lanes()[lane] as u32 as usize, normal, point);
            found.push(Found::new(subject.model, first + lane, touch.t.lanes()[lane], &face));
        }
    }
}
