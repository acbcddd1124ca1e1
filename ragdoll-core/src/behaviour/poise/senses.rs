//! A figure's state and surroundings, in the figure's frame and units.
//!
//! The origin is the centre of mass, with Y against the apparent gravity and Z along the intended
//! heading. Lengths are in standing heights, forces in body weights, and times in *beats* of
//! √(standing height / gravity). So nothing needs tuning to a size.

use crate::actuation::Poise;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::frame::Frame;
use crate::math;
use crate::rig::{Limb, Physique};
use crate::scenery::Cast;
use crate::solver::Body;
use glam::{DVec3, Quat, Vec3};

/// The rate, per beat, of the low-pass filter on the carrier's acceleration, and the greatest
/// acceleration that a figure leans into, as a fraction of gravity.
const DECK_RATE: f32 = 3.0;
const DECK_LEAN: f32 = 0.4;
/// A surface is a wall if the upward component of its normal is less than this.
pub(crate) const STEEP: f32 = 0.6;

pub(super) struct Senses<'a> {
    pub figure: &'a Figure,
    environment: &'a Environment<'a>,
    pub physique: &'a Physique,
    pub parts: &'a [Frame],
    /// The figure's axes and origin in world space, and its units in metres, seconds and newtons.
    pub axes: Quat,
    pub centre: DVec3,
    pub length: f32,
    pub beat: f32,
    pub weight: f32,
    /// The step's duration, in beats.
    pub time: f32,
    /// Of the centre of mass, relative to the carrier.
    pub velocity: Vec3,
    /// The root's rotation from its rest pose.
    pub attitude: Quat,
    seed: u32,
}

/// The horizontal component of a `vector`.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

impl<'a> Senses<'a> {
    /// Measures a figure for a step of `seconds`, and writes its frames to `parts`. Also updates
    /// the heading and the carrier's acceleration in `poise`.
    pub fn new(
        figure: &'a Figure,
        poise: &mut Poise,
        seconds: f32,
        environment: &'a Environment<'a>,
        parts: &'a mut [Frame],
    ) -> Self {
        let (model, limbs, gravity) =
            (figure.model(), &*figure.model().physique, figure.gravity(environment.gravity));
        let (length, strength) =
            (model.anatomy.standing_height.max(1e-3), gravity.length().max(0.1));
        let (beat, root) = ((length / strength).sqrt(), model.topology.root);
        let deck = figure.carrier_velocity();
        let change = poise
            .deck_velocity
            .replace(deck)
            .map_or(Vec3::ZERO, |before| (deck - before) / seconds);
        poise.deck_acceleration = poise.deck_acceleration.lerp(
            change.clamp_length_max(DECK_LEAN * strength),
            (DECK_RATE * seconds / beat).min(1.0),
        );
        let up = (poise.deck_acceleration - gravity).normalize_or(Vec3::Y);

        let (mut centre, mut velocity) = (Vec3::ZERO, -deck);
        for (index, (part, &rotation)) in parts.iter_mut().zip(figure.rotations()).enumerate() {
            let (body, share) = (
                Body::of(model, &figure.state, index),
                model.layout.parts.get(&model.constants, index).mass_share,
            );
            *part = Frame { position: body.origin.into(), rotation: Quat::from_array(rotation) };
            centre += Vec3::from(body.centre()) * share;
            velocity += Vec3::from(body.velocity) * share;
        }
        let attitude = math::compose(parts[root].rotation, limbs.rest[root].conjugate());
        let [left, spine, front] =
            [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| math::rotate(attitude, axis));
        // A person who is lying down faces along the spine, toward the head.
        let facing = if limbs.arms.is_empty() {
            front
        } else {
            spine + left.cross(up) * (spine.dot(up).abs() - front.dot(up)).max(0.0)
        };
        let spin = figure.support.carrier.map_or(Vec3::ZERO, |carrier| carrier.motion.spin);
        let heading =
            poise.heading.map_or(facing, |heading| heading + spin.cross(heading) * seconds);
        let axes = math::from_y_and_x(up, up.cross(heading));
        poise.heading = Some(math::rotate(axes, Vec3::Z));

        let seed = if poise.reactions.seed == 0 {
            figure.handle.index() as u32 + 1
        } else {
            poise.reactions.seed
        };
        let inward = axes.conjugate();
        for part in parts.iter_mut() {
            *part = Frame { position: (part.position - centre) / length, ..*part }.turned(inward);
        }
        Self {
            figure,
            environment,
            physique: limbs,
            parts,
            axes,
            centre: figure.origin + centre.as_dvec3(),
            length,
            beat,
            weight: model.mass * strength,
            time: seconds / beat,
            velocity: math::rotate(inward, velocity) * (beat / length),
            attitude: math::compose(inward, attitude),
            seed: seed.wrapping_mul(0x9e37_79b9),
        }
    }

    /// The current direction of a body `axis`, which turns with the root.
    pub fn axis(&self, axis: Vec3) -> Vec3 {
        math::rotate(self.attitude, axis)
    }

    /// The velocity of a `point` on a `part`, and that part's spin.
    pub fn motion(&self, part: usize, point: Vec3) -> (Vec3, Vec3) {
        let (body, inward) =
            (Body::of(self.figure.model(), &self.figure.state, part), self.axes.conjugate());
        let velocity =
            math::rotate(inward, Vec3::from(body.velocity) - self.figure.carrier_velocity())
                * (self.beat / self.length);
        let spin = math::rotate(inward, body.spin.into()) * self.beat;
        (velocity + spin.cross(point - self.centre_of(part)), spin)
    }

    /// A `part`'s frame after the step, extrapolated from its velocity and spin.
    pub fn ahead(&self, part: usize) -> Frame {
        let Frame { position, rotation } = self.parts[part];
        let (velocity, spin) = self.motion(part, position);
        Frame {
            position: position + velocity * self.time,
            rotation: math::compose(math::from_scaled_axis(spin * self.time), rotation),
        }
    }

    /// A part's centre of mass.
    pub fn centre_of(&self, part: usize) -> Vec3 {
        self.parts[part].to_outer(self.figure.model().centre(part) / self.length)
    }

    pub fn tip(&self, limb: &Limb) -> Vec3 {
        self.parts[limb.last].to_outer(limb.tip)
    }

    /// The normal force of the scenery on a part.
    pub fn load(&self, part: usize) -> f32 {
        self.figure.model().layout.patches.get(&self.figure.state, part).load / self.weight
    }

    /// For each contact of an arm or a leg with scenery: the part, and the greatest friction force
    /// that the contact could give.
    pub fn limb_contacts(&self) -> impl Iterator<Item = (usize, f32)> {
        let limbs = self.physique.legs.iter().chain(&self.physique.arms);
        let parts = limbs.fold(0, |bits, limb| bits | limb.parts);
        self.figure.support.loads.iter().filter_map(move |load| {
            let (part, ..) = load.ball(self.figure.model())?;
            (parts >> part & 1 == 1).then_some((part, load.force * load.friction / self.weight))
        })
    }

    /// The greatest friction force that all the limbs' contacts could give.
    pub fn traction(&self) -> f32 {
        self.limb_contacts().map(|it| it.1).sum()
    }

    /// The friction force now acting on a part.
    pub fn friction(&self, part: usize) -> f32 {
        self.figure.model().layout.patches.get(&self.figure.state, part).force.length()
            / self.weight
    }

    /// The point and normal at which the segment from `from` to `from + way` hits scenery.
    pub fn cast(&self, from: Vec3, way: Vec3) -> Option<(Vec3, Vec3)> {
        let direction = way.try_normalize()?;
        let origin = self.centre + (math::rotate(self.axes, from) * self.length).as_dvec3();
        let ray = Cast::ray(origin, math::rotate(self.axes, direction), way.length() * self.length);
        let hit = self
            .environment
            .scenery
            .cast(&Cast { groups: self.figure.options.stopped_by, ..ray })?;
        Some((
            from + direction * (hit.distance / self.length),
            math::rotate(self.axes.conjugate(), hit.normal),
        ))
    }

    /// As [`Senses::cast`], but only if the surface hit is a wall.
    pub fn wall(&self, from: Vec3, way: Vec3) -> Option<(Vec3, Vec3)> {
        self.cast(from, way).filter(|(_, normal)| normal.y < STEEP)
    }

    /// A pseudo-random number from 0 to 1, fixed by the figure's seed and the `key`.
    pub fn quirk(&self, key: usize) -> f32 {
        let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        (mix(mix(mix(self.seed.wrapping_add(key as u32).wrapping_add(1)) ^ self.seed)) >> 8) as f32
            / (1 << 24) as f32
    }

    /// A phase that grows by about `rate` radians a beat. Its exact rate and offset depend on the
    /// figure's seed and the `key`.
    pub fn phase(&self, key: usize, rate: f32) -> f32 {
        self.figure.progress.clock / self.beat * rate * (0.75 + 0.5 * self.quirk(2 * key))
            + std::f32::consts::TAU * self.quirk(2 * key + 1)
    }

    /// The sine of [`Senses::phase`].
    pub fn wave(&self, key: usize, rate: f32) -> f32 {
        libm::sinf(self.phase(key, rate))
    }
}
