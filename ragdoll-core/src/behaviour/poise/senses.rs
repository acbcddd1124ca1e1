//! What a figure knows of itself and of the ground, in its own units.
//!
//! The origin is its centre of mass, with Y against the gravity that it feels and Z the way that it means to face.
//! Lengths are in standing heights, times in beats, and forces in its weight. So nothing needs tuning to a size.

use crate::actuation::Poise;
use crate::environment::Environment;
use crate::figure::Figure;
use crate::frame::Frame;
use crate::math;
use crate::rig::{Limb, Physique};
use crate::scenery::Cast;
use crate::solver::Body;
use glam::{DVec3, Quat, Vec3};

/// How fast it notices that its deck speeds up, for each beat, and the most of that which it leans into.
const DECK_RATE: f32 = 3.0;
const DECK_LEAN: f32 = 0.4;
/// A surface whose normal has less of an upward part than this is a wall.
pub(crate) const STEEP: f32 = 0.6;

pub(super) struct Senses<'a> {
    pub figure: &'a Figure,
    environment: &'a Environment<'a>,
    pub physique: &'a Physique,
    pub parts: &'a [Frame],
    /// Its own units in the world's: its axes and its origin, and metres, seconds and newtons.
    pub axes: Quat,
    pub centre: DVec3,
    pub length: f32,
    pub beat: f32,
    pub weight: f32,
    /// The length of the step.
    pub time: f32,
    /// Of its centre of mass, against what it stands on.
    pub velocity: Vec3,
    /// The root's turn from its rest pose.
    pub attitude: Quat,
    seed: u32,
}

/// The part of a `vector` that is on the level.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

impl<'a> Senses<'a> {
    /// For a step of `seconds`. It writes the figure's `parts`.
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
        // One that lies down faces the way that its head is.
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

    /// One of the root's axes at rest, as it is now.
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

    /// Where a `part` will be after the step, if it goes on as it does.
    pub fn ahead(&self, part: usize) -> Frame {
        let Frame { position, rotation } = self.parts[part];
        let (velocity, spin) = self.motion(part, position);
        Frame {
            position: position + velocity * self.time,
            rotation: math::compose(math::from_scaled_axis(spin * self.time), rotation),
        }
    }

    /// Of a part's mass.
    pub fn centre_of(&self, part: usize) -> Vec3 {
        self.parts[part].to_outer(self.figure.model().centre(part) / self.length)
    }

    pub fn tip(&self, limb: &Limb) -> Vec3 {
        self.parts[limb.last].to_outer(limb.tip)
    }

    /// How hard the scenery pushes on a part.
    pub fn load(&self, part: usize) -> f32 {
        self.figure.model().layout.patches.get(&self.figure.state, part).load / self.weight
    }

    /// Each part of a limb that bears on the ground, with the friction that the ground could give it there. A part is
    /// given once for each of its contacts.
    pub fn footholds(&self) -> impl Iterator<Item = (usize, f32)> {
        let limbs = self.physique.legs.iter().chain(&self.physique.arms);
        let parts = limbs.fold(0, |bits, limb| bits | limb.parts);
        self.figure.support.loads.iter().filter_map(move |load| {
            let (part, ..) = load.ball(self.figure.model())?;
            (parts >> part & 1 == 1).then_some((part, load.force * load.friction / self.weight))
        })
    }

    /// The sum of that friction.
    pub fn traction(&self) -> f32 {
        self.footholds().map(|it| it.1).sum()
    }

    /// The friction that the ground gives a part.
    pub fn friction(&self, part: usize) -> f32 {
        self.figure.model().layout.patches.get(&self.figure.state, part).force.length()
            / self.weight
    }

    /// Where a ray `from` a point along a `way` meets scenery, and the normal there.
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

    /// The first wall along that ray.
    pub fn wall(&self, from: Vec3, way: Vec3) -> Option<(Vec3, Vec3)> {
        self.cast(from, way).filter(|(_, normal)| normal.y < STEEP)
    }

    /// A number from 0 to 1 that is this figure's own, for each `key`.
    pub fn quirk(&self, key: usize) -> f32 {
        let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        (mix(mix(mix(self.seed.wrapping_add(key as u32).wrapping_add(1)) ^ self.seed)) >> 8) as f32
            / (1 << 24) as f32
    }

    /// A phase that grows by about `rate` radians a beat, and is this figure's own for each `key`.
    pub fn phase(&self, key: usize, rate: f32) -> f32 {
        self.figure.progress.clock / self.beat * rate * (0.75 + 0.5 * self.quirk(2 * key))
            + std::f32::consts::TAU * self.quirk(2 * key + 1)
    }

    /// Its sine.
    pub fn wave(&self, key: usize, rate: f32) -> f32 {
        libm::sinf(self.phase(key, rate))
    }
}
