//! The standard scenes.

use crate::workload::{Level, Random, Solid, Terrain};
use glam::{DQuat, DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{RagdollDesc, STEP, Seed};

/// How one figure starts, in its rest pose. The default stands still at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Launch {
    /// Of the model's origin, in metres.
    pub position: DVec3,
    /// About the model's origin.
    pub rotation: Quat,
    /// Of the root part's origin, in m/s.
    pub velocity: Vec3,
    /// About the root part's origin, in rad/s.
    pub spin: Vec3,
    /// A part, and the velocity that a blow through its centre would add to it alone, in m/s.
    pub kick: Option<(usize, Vec3)>,
    /// It collides with the figures that share one of these bits.
    pub pile: u32,
}

impl Launch {
    /// Upright and still, with the model's origin at `position`.
    pub fn at(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Turned and still, with the built-in humanoid's pelvis at `pelvis`.
    pub fn turned(pelvis: DVec3, rotation: Quat) -> Self {
        // Spelt out, because glam's quaternion arithmetic differs between builds.
        let DQuat { x, y, z, w } = rotation.as_dquat();
        let up = dvec3(x * y - w * z, 0.5 - x * x - z * z, y * z + w * x) * 2.0;
        Self { rotation, ..Self::at(pelvis - up * 0.97) }
    }

    /// The built-in humanoid on its back, just over `ground`, with its head toward -Z.
    pub fn lying(ground: DVec3) -> Self {
        let half = std::f32::consts::FRAC_1_SQRT_2;
        Self::turned(ground + DVec3::Y * 0.14, Quat::from_xyzw(-half, 0.0, 0.0, half))
    }

    /// Thrown from `position` at 2 to 8 m/s in any heading, up to 4 m/s upward, and spinning.
    pub fn flung(position: DVec3, random: &mut Random) -> Self {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * random.unit());
        let speed = random.between(2.0, 8.0);
        let velocity = vec3(cos * speed, random.between(0.0, 4.0), sin * speed);
        Self { velocity, spin: random.vector(6.0), ..Self::at(position) }
    }

    /// `seed`, placed and moving like this. The kick is not part of a seed.
    pub fn place<'a>(&self, seed: Seed<'a>) -> Seed<'a> {
        seed.with_position(self.position)
            .with_rotation(self.rotation)
            .with_velocity(self.velocity)
            .with_spin(self.spin)
    }
}

/// Copies of one figure in a level. They touch each other only if they share a pile.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The figure.
    pub desc: RagdollDesc,
    /// What it can hit.
    pub level: Level,
    /// One for each copy.
    pub launches: Vec<Launch>,
}

impl Scene {
    /// The built-in humanoid, once for each launch.
    pub fn new(level: Level, launches: impl IntoIterator<Item = Launch>) -> Self {
        Self { desc: RagdollDesc::humanoid(), level, launches: launches.into_iter().collect() }
    }

    /// Figures flung on a floor.
    pub fn flat(figures: usize) -> Self {
        Self::new(Level::floor(), flings(figures, |_, _| 0.0))
    }

    /// Up to 256 figures flung on a rolling mesh, each beside a box the size of a car.
    pub fn street(figures: usize) -> Self {
        let height = |x: f64, z: f64| 0.15 * libm::sin(0.7 * x) * libm::cos(0.9 * z);
        let launches = flings(figures, height);
        let cars = launches.iter().map(|launch| {
            Solid::block(vec3(1.8, 1.4, 4.2), launch.position + dvec3(3.0, 0.7 - LIFT, 0.0))
        });
        let ground = Solid::Terrain(Terrain::new(128, 1.0, height));
        Self::new(Level(cars.collect()).with(ground), launches)
    }

    /// Figures flung on a floor `width` metres wide, of triangles with sides of `cell` metres, whose corners are up to
    /// 2 mm above or below it. They are thrown across its middle, and stay on it if it is 14 m wide.
    pub fn dense(figures: usize, cell: f64, width: f64) -> Self {
        let noise = std::cell::RefCell::new(Random(7));
        let height = |_, _| noise.borrow_mut().between(-0.002, 0.002).into();
        let floor = Solid::Terrain(Terrain::new((width / cell) as usize, cell, height));
        let mut launches = flings(figures, |_, _| 0.0);
        for launch in &mut launches {
            // Toward the middle, from as far as it will go.
            launch.position = DVec3::Y * LIFT - 0.6 * launch.velocity.with_y(0.0).as_dvec3();
        }
        Self::new(Level::default().with(floor), launches)
    }

    /// Stacks of twenty as [`Scene::pile`] has them on a floor, 1.9 m apart, so that they fall into one heap.
    pub fn heap(figures: usize) -> Self {
        let side = figures.div_ceil(20).isqrt();
        let stack = |index: usize| {
            let ground = dvec3((index % side) as f64, 0.0, (index / side) as f64) * 1.9;
            Self::pile(Level::default(), 20, ground).launches
        };
        Self::new(Level::floor(), (0..).flat_map(stack).take(figures))
    }

    /// Figures flung from these places on the ground of a level that is not given.
    pub fn flung_from(places: impl IntoIterator<Item = DVec3>) -> Self {
        let mut random = Random::default();
        let fling = |place| Launch::flung(place + DVec3::Y * LIFT, &mut random);
        Self::new(Level::default(), places.into_iter().map(fling))
    }

    /// Figures that lie on a floor in rows of a hundred, over the ground that [`Scene::flat`] uses.
    pub fn lying(figures: usize) -> Self {
        let lay = |index: usize| {
            let [x, z] = [index % 100, index / 100].map(|line| 2.0 * line as f64 - 100.0);
            Launch::lying(dvec3(x, 0.0, z))
        };
        Self::new(Level::floor(), (0..figures).map(lay))
    }

    /// 100 tumbling figures, thrown along +X at `speed` in m/s at a wall in the plane X = 0.
    pub fn wall(wall: Solid, speed: f32) -> Self {
        let place = |index: f64, away: f64| dvec3(-away, 3.0, 2.0 * index - 99.0);
        Self::new(Level::floor().with(wall), throws(Vec3::X * speed, place))
    }

    /// 100 tumbling figures, thrown straight down at `speed` in m/s at a level whose top is Y = 0.
    pub fn slam(level: Level, speed: f32) -> Self {
        let place = |index: f64, away: f64| dvec3(index * 0.13 - 6.5, away, index % 10.0 - 4.5);
        Self::new(level, throws(Vec3::NEG_Y * speed, place))
    }

    /// One figure in free fall, whose left forearm is given `speed` in m/s outward.
    pub fn yank(speed: f32) -> Self {
        let kick = RagdollDesc::humanoid().find_part("forearm_l").map(|at| (at, Vec3::X * speed));
        Self::new(Level::default(), [Launch { kick, ..Launch::default() }])
    }

    /// Level figures that collide with each other, let go crosswise one above another over `ground`.
    pub fn pile(level: Level, figures: usize, ground: DVec3) -> Self {
        let mut random = Random::default();
        let drop = |index: usize| {
            let (sin, cos) = libm::sincosf(0.6 * index as f32 + random.between(-0.1, 0.1));
            let on_its_back =
                Quat::from_xyzw(-cos, sin, sin, cos) * std::f32::consts::FRAC_1_SQRT_2;
            let height = 0.2 + 0.35 * index as f32;
            let pelvis = ground + random.vector(0.1).with_y(height).as_dvec3();
            Launch { pile: 1, ..Launch::turned(pelvis, on_its_back) }
        };
        Self::new(level, (0..figures).map(drop))
    }

    /// Figures let go at any attitude, with the pelvis within `spread` metres of `around` along X and Z.
    pub fn drops(level: Level, figures: usize, around: DVec3, spread: f32) -> Self {
        let mut random = Random::default();
        let drop = |_| {
            let pelvis = around + random.vector(spread).with_y(0.0).as_dvec3();
            Launch::turned(pelvis, random.attitude())
        };
        Self::new(level, (0..figures).map(drop))
    }
}

/// How far above the ground a flung figure starts, in metres.
const LIFT: f64 = 0.3;

fn flings(figures: usize, height: impl Fn(f64, f64) -> f64) -> Vec<Launch> {
    let mut random = Random::default();
    let fling = |index: usize| {
        let [x, z] = [index % 16, index / 16].map(|line| 6.0 * line as f64 - 45.0);
        Launch::flung(dvec3(x, height(x, z) + LIFT, z), &mut random)
    };
    (0..figures).map(fling).collect()
}

/// `place` turns a figure's index, and its distance from the target, into the place of its pelvis.
fn throws(velocity: Vec3, place: impl Fn(f64, f64) -> DVec3) -> Vec<Launch> {
    let mut random = Random::default();
    let throw = |index: u32| {
        let away = 3.0 + f64::from(random.unit() * velocity.length()) * STEP;
        let still = Launch::turned(place(f64::from(index), away), random.attitude());
        Launch { velocity, spin: random.vector(6.0), ..still }
    };
    (0..100).map(throw).collect()
}
