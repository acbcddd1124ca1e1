//! Figures to ask about, and distances to them worked out from their matrices alone.

use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::{
    Floor, RagdollDesc, RagdollId, RagdollSet, Rig, STEP, Scenery, Seed, Shape, State,
};

pub const FAR: DVec3 = DVec3::new(100_000.3, 2000.0, -100_000.7);

/// The mannequin, with a slanted pack on its back, a box for a head and a ball in one hand.
pub fn laden() -> RagdollDesc {
    let mut desc = RagdollDesc::humanoid();
    let [torso, head, hand] = ["torso", "head", "forearm_l"].map(|n| desc.find_part(n).unwrap());
    let cuboid = |size, position, axis| Shape::Box {
        size,
        position,
        rotation: Quat::from_scaled_axis(axis),
    };
    let pack = cuboid(vec3(0.25, 0.3, 0.1), vec3(0.0, 0.2, -0.2), vec3(0.2, 0.1, 0.3));
    desc.parts[torso].shapes.push(pack);
    desc.parts[head].shapes = vec![cuboid(Vec3::splat(0.2), Vec3::Y * 0.15, Vec3::ZERO)];
    let grip = Vec3::Y * 0.4;
    desc.parts[hand].shapes.push(Shape::Capsule { from: grip, to: grip, radius: 0.08 });
    desc
}

pub fn add(ragdolls: &mut RagdollSet, desc: &RagdollDesc, seed: Seed<'_>) -> RagdollId {
    let body = ragdolls.create(&Rig::new(desc).unwrap()).unwrap();
    ragdolls.seed(body, &seed).unwrap();
    body
}

pub fn alone(desc: &RagdollDesc, seed: Seed<'_>) -> (RagdollSet, RagdollId) {
    let mut ragdolls = RagdollSet::default();
    let body = add(&mut ragdolls, desc, seed);
    (ragdolls, body)
}

/// A laden figure thrown from `place`, part of the way through a step.
pub fn tumbling(place: DVec3, spin: Vec3, steps: u32) -> (RagdollSet, RagdollId) {
    let seed = Seed::default().with_position(place + DVec3::Y * 0.2).with_spin(spin);
    let (mut ragdolls, body) = alone(&laden(), seed.with_velocity(vec3(6.0, 1.0, 2.0)));
    for dt in (0..steps).map(|_| STEP).chain([0.4 * STEP]) {
        ragdolls.step(dt, &Floor(place.y)).unwrap();
    }
    (ragdolls, body)
}

pub fn settle(ragdolls: &mut RagdollSet, body: RagdollId, scenery: &dyn Scenery) {
    for _ in 0..600 {
        ragdolls.step(STEP, scenery).unwrap();
    }
    assert_eq!(ragdolls.state(body).unwrap(), State::Settled);
}

/// A body as a game would draw it.
pub struct Drawn {
    pub root: DVec3,
    /// Relative to `root`.
    pub matrices: Vec<Mat4>,
    desc: RagdollDesc,
}

impl Drawn {
    pub fn new(ragdolls: &RagdollSet, body: RagdollId) -> Self {
        let desc = ragdolls.rig(body).unwrap().desc().clone();
        let root = ragdolls.position(body).unwrap();
        let mut matrices = vec![Mat4::NAN; desc.parts.len()];
        ragdolls.read_matrices_from(body, root, &mut matrices).unwrap();
        Self { root, matrices, desc }
    }

    /// The distance from `point` to each of a part's shapes, negative inside.
    pub fn shape_gaps(&self, part: usize, point: DVec3) -> impl Iterator<Item = f32> {
        let local = self.matrices[part].inverse().transform_point3((point - self.root).as_vec3());
        self.desc.parts[part].shapes.iter().map(move |shape| match *shape {
            Shape::Capsule { from, to, radius } => {
                let share = (local - from).dot(to - from) / from.distance_squared(to).max(1e-12);
                local.distance(from.lerp(to, share.clamp(0.0, 1.0))) - radius
            }
            Shape::Box { size, position, rotation } => {
                let local = rotation.inverse() * (local - position);
                let depth = (size * 0.5 - local.abs()).min_element().max(0.0);
                local.distance(local.clamp(size * -0.5, size * 0.5)) - depth
            }
            _ => unreachable!(),
        })
    }

    pub fn part_gap(&self, part: usize, point: DVec3) -> f32 {
        self.shape_gaps(part, point).fold(f32::MAX, f32::min)
    }

    pub fn gap(&self, point: DVec3) -> f32 {
        (0..self.matrices.len()).map(|part| self.part_gap(part, point)).fold(f32::MAX, f32::min)
    }
}
