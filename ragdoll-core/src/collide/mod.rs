//! Finds the planes that one figure may meet in a slice of time.
//!
//! Here the lanes are the figure's capsules, and each piece of scenery is tested against them all at
//! once. So a lone figure uses its lanes, and one on a dense mesh holds no other up.

mod facet;
mod obstacle;
mod pool;
mod seams;
mod solids;
mod survey;
mod touches;
mod untangle;

pub(crate) use pool::{Pool, Region};
pub(crate) use survey::Survey;

use crate::lanes::{Lanes, Record, V3};
use crate::rig::Model;
use crate::solver::{CONTACT_LEN, Contact};
use glam::Vec3;
use obstacle::{Form, Obstacle};
use survey::Block;
use touches::{LAYERS, Sweep, Touches};

/// A place along one of a rig's capsules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub part: usize,
    feeler: usize,
    t: f32,
}

/// One contact, ready to be moved into a lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub row: [f32; CONTACT_LEN],
    pub site: Site,
}

impl Found {
    /// The row of a contact that never touches.
    pub const NOTHING: [f32; CONTACT_LEN] = [0.0; CONTACT_LEN];

    /// A contact with the plane `normal · p = offset`.
    #[inline(always)]
    fn new(model: &Model, site: Site, normal: Vec3, offset: f32, obstacle: &Obstacle) -> Self {
        let capsule = model.feelers[site.feeler].1;
        let mut row = Self::NOTHING;
        Contact {
            centre: capsule.from + capsule.along * site.t,
            radius: capsule.radius,
            normal: normal.into(),
            offset: offset + capsule.radius,
            leeway: f32::MAX,
            friction: (model.friction * obstacle.friction).sqrt(),
            restitution: model.restitution.greater(obstacle.restitution),
            velocity: V3::default(),
        }
        .write(&mut row);
        Self { row, site }
    }

    pub fn scale_friction(&mut self, by: f32) {
        let contact = self.contact();
        Contact { friction: contact.friction * by, ..contact }.write(&mut self.row);
    }

    fn contact(&self) -> Contact<f32> {
        Contact::read(&self.row)
    }
}

/// How far ahead to look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Horizon {
    /// In seconds.
    pub time: f32,
    /// How far a capsule may stray from where its own velocity takes it, in metres.
    pub margin: f32,
    /// Whether to look for limbs on the wrong side of a surface, with no sign of any.
    pub suspicious: bool,
}

impl Horizon {
    /// The box that the figure stays within.
    pub fn bounds(&self, survey: &Survey) -> (Vec3, Vec3) {
        let (ahead, reach) =
            (survey.velocity * self.time, survey.inner_speed * self.time + self.margin);
        (survey.min + ahead.min(Vec3::ZERO) - reach, survey.max + ahead.max(Vec3::ZERO) + reach)
    }
}

/// What the contacts say of the slice to come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook {
    /// The fastest that it is about to meet anything, in m/s.
    pub impact_speed: f32,
    /// The deepest that it is in anything, in metres.
    pub depth: f32,
    /// Whether a contact is with an edge or a curve, whose plane soon goes stale.
    pub sharp: bool,
    /// Whether some of it is on the wrong side of a surface.
    pub tangled: bool,
}

/// Whether any obstacle in the box has edges, so that its planes hold only near where they were found.
pub(crate) fn is_cluttered(obstacles: &[Obstacle], (min, max): (Vec3, Vec3)) -> bool {
    obstacles
        .iter()
        .any(|obstacle| !matches!(obstacle.form, Form::Plane(_)) && obstacle.overlaps(min, max))
}

pub(crate) struct Collider<F: Lanes> {
    zero: F,
    blocks: Vec<Block<F>>,
    touches: Touches<F>,
}

impl<F: Lanes> Collider<F> {
    pub fn new(zero: F) -> Self {
        Self { zero, blocks: vec![], touches: Touches::new() }
    }

    pub fn reserve(&mut self, model: &Model) {
        self.blocks.clear();
        self.blocks.reserve(model.feelers.len().div_ceil(F::WIDTH));
    }

    /// Takes in a figure, for [`Collider::collide`].
    pub fn survey(&mut self, model: &Model, state: &[f32]) -> Survey {
        self.zero.enter(
            #[inline(always)]
            || survey::survey(self.zero, model, state, &mut self.blocks),
        )
    }

    /// Appends the contacts of the figure that was surveyed last.
    pub fn collide(
        &mut self,
        (model, state, survey): (&Model, &[f32], &Survey),
        obstacles: &[Obstacle],
        horizon: &Horizon,
        found: &mut Vec<Found>,
    ) -> Outlook {
        let first = found.len();
        let mut outlook = Outlook::default();
        self.zero.enter(
            #[inline(always)]
            || {
                for index in 0..self.blocks.len() {
                    self.collide_block(
                        index,
                        (model, survey),
                        obstacles,
                        horizon,
                        found,
                        &mut outlook,
                    );
                }
            },
        );
        outlook.tangled = (outlook.tangled || horizon.suspicious)
            && untangle::untangle(model, state, obstacles, found, first);
        outlook
    }

    #[inline(always)]
    fn collide_block(
        &mut self,
        index: usize,
        (model, survey): (&Model, &Survey),
        obstacles: &[Obstacle],
        horizon: &Horizon,
        found: &mut Vec<Found>,
        outlook: &mut Outlook,
    ) {
        let (block, zero) = (&self.blocks[index], self.zero);
        let time = zero.splat(horizon.time);
        let speed = block.velocities[0].square().greater(block.velocities[1].square()).sqrt();
        let sweep = Sweep { block, time, reach: (speed * time).plus(horizon.margin) };
        self.touches.find(&sweep, obstacles, horizon.bounds(survey));
        outlook.tangled |= self.touches.pierced;
        if self.touches.kept.is_empty() {
            return;
        }

        let mut wanted = [0; 3 * LAYERS];
        let (mut impact_speed, mut depth) = (zero, zero);
        for (touch, wanted) in self.touches.kept.iter().zip(&mut wanted) {
            let normal = touch.parting.normal;
            let closing = (-normal.dot(block.velocity_at(touch.t))).at_least(0.0);
            let near = touch.gap.lt((closing * time).plus(horizon.margin));
            // A foot that has stopped still takes the blow of the body that follows it, or trips it.
            let following = -normal.dot(V3::splat(zero, survey.velocity));
            let blow = closing.greater(following).at_least(0.6 * survey.velocity.length());
            impact_speed = impact_speed
                .greater(blow.only(touch.gap.lt((closing * time).plus(0.25 * horizon.margin))));
            depth = depth.greater(-touch.gap);
            outlook.sharp |= F::any(near & !touch.parting.face);
            *wanted = F::bits(near);
        }
        outlook.impact_speed = outlook.impact_speed.greater(impact_speed.greatest());
        outlook.depth = outlook.depth.greater(depth.greatest());

        // Capsule by capsule, so that the order does not depend on the number of lanes.
        let mut lanes = wanted.iter().fold(0, |all, some| all | some);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let feeler = index * F::WIDTH + lane;
            for (touch, _) in
                self.touches.kept.iter().zip(wanted).filter(|(_, wanted)| wanted >> lane & 1 == 1)
            {
                let site = Site { part: model.feelers[feeler].0, feeler, t: touch.t.lanes()[lane] };
                let normal = touch.parting.normal.lane(lane);
                let obstacle = &obstacles[touch.obstacle.lanes()[lane] as usize];
                found.push(Found::new(
                    model,
                    site,
                    normal,
                    normal.dot(touch.parting.witness.lane(lane)),
                    obstacle,
                ));
            }
        }
    }
}
