//! A level with every kind of geometry, and the paths of its vehicles.

use crate::replay::dice::{Dice, about, yaw};
use glam::{DVec3, Vec2, Vec3, dvec2, dvec3, vec3};
use ragdoll_core::{
    Cast, Change, FlatScenery, FlatSpace, Hit, Motion, ObjectId, Result, Scenery, Surface,
};
use ragdoll_world::{Geometry, Placement, World};

/// The middles of the rough ground, which is 12 m square.
pub const HILLS: DVec3 = dvec3(-8.0, 0.0, -20.0);
pub const RUBBLE: DVec3 = dvec3(8.0, 0.0, -20.0);

/// Where each vehicle is at a time in seconds: a truck on a bend, a turntable, and a car.
pub const PATHS: [fn(f64) -> Placement; 3] = [
    |time| {
        let angle = 0.05 * time * time / (time + 2.0);
        let (sin, cos) = libm::sincos(angle);
        Placement::new(dvec3(100.0 - 80.0 * cos, 1.0, 80.0 * sin), yaw(angle))
    },
    |time| Placement::new(dvec3(-20.0, 0.6 + 0.02 * time, 0.0), yaw(0.3 * time)),
    |time| Placement::at(dvec3(-40.0, 0.0, 9.0 * time - 30.0)),
];

pub struct Level {
    pub world: World,
    pub vehicles: [ObjectId; 3],
}

pub fn crate_geometry() -> Result<Geometry> {
    Geometry::box_of(vec3(2.0, 0.8, 2.0))
}

impl Level {
    pub fn new() -> Result<Self> {
        let (mut world, mut dice, plain) = (World::default(), Dice(2), Surface::default());
        world.add(&Geometry::plane(Vec3::Y)?, Placement::IDENTITY, plain)?;
        let heights: Vec<f32> = (0..25 * 25).map(|_| 0.15 + dice.within(0.1)).collect();
        let hills = Geometry::heightfield(&heights, 25, 25, Vec2::splat(0.5))?;
        world.add(&hills, Placement::at(HILLS - dvec3(6.0, 0.0, 6.0)), plain)?;
        world.add(
            &sheet(20, [0.6; 2], |_, _| 0.2 + dice.within(0.12))?,
            Placement::new(RUBBLE, yaw(0.3)),
            plain,
        )?;

        let points: Vec<Vec3> = (0..40).map(|_| dice.vector(0.7)).collect();
        let props = [
            Geometry::convex_hull(&points)?,
            Geometry::box_of(vec3(1.5, 0.6, 0.9))?,
            Geometry::capsule(Vec3::NEG_X, Vec3::X, 0.15)?,
            Geometry::ball(0.5)?,
        ];
        for (index, prop) in props.iter().cycle().take(16).enumerate() {
            let place = [HILLS, RUBBLE][index / 8] + dice.vector(4.5).with_y(0.3).as_dvec3();
            let mut surface = plain;
            (surface.user_id, surface.restitution) = (index as u64, 0.02 * index as f32);
            world.add(prop, Placement::new(place, dice.turn(3.0).as_quat()), surface)?;
        }

        let bed = sheet(8, [0.45, 1.0], |x, z| if x % 8 == 0 || z % 8 == 0 { 0.8 } else { 0.0 })?;
        let bonnet = Placement::new(dvec3(0.0, 0.55, 1.6), about(DVec3::X, 0.2).as_quat());
        let car = Geometry::compound(&[
            (Placement::at(DVec3::Y * 0.85), Geometry::box_of(vec3(1.8, 1.2, 2.2))?),
            (bonnet, Geometry::box_of(vec3(1.8, 0.5, 1.4))?),
        ])?;
        let (mut vehicles, mut surface) = ([ObjectId::default(); 3], plain);
        surface.report_pushes = true;
        for (index, body) in [bed, Geometry::box_of(vec3(7.0, 0.3, 7.0))?, car].iter().enumerate() {
            vehicles[index] = world.add(body, PATHS[index](0.0), surface)?;
        }
        Ok(Self { world, vehicles })
    }
}

/// A mesh of `cells` by `cells`, centred on its origin.
fn sheet(cells: u32, size: [f32; 2], mut height: impl FnMut(u32, u32) -> f32) -> Result<Geometry> {
    let grid = |side: u32| (0..side * side).map(move |index| (index % side, index / side));
    let along = |step: u32, axis: usize| (step as f32 - 0.5 * cells as f32) * size[axis];
    let vertices: Vec<_> =
        grid(cells + 1).map(|(x, z)| vec3(along(x, 0), height(x, z), along(z, 1))).collect();
    let halves = |(x, z)| {
        let (near, far) = (z * (cells + 1) + x, (z + 1) * (cells + 1) + x);
        [[near, far, far + 1], [near, far + 1, near + 1]]
    };
    Geometry::mesh(&vertices, &grid(cells).flat_map(halves).collect::<Vec<_>>())
}

pub fn flat_level() -> Result<FlatScenery> {
    let line =
        [(-9.0, 6.0), (-8.0, 1.0), (-2.0, 0.8), (-2.0, 0.4), (1.0, 0.0), (8.0, 0.0), (8.0, 6.0)];
    let mut level = FlatScenery::default();
    level.add_line(
        &line.map(|(x, y)| dvec2(x, y)),
        FlatSpace::new(1.0, false)?,
        &Surface::default(),
    )?;
    Ok(level)
}

/// A world as a host that cannot gather.
pub struct RaysOnly<'a>(pub &'a World);

impl Scenery for RaysOnly<'_> {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        self.0.cast(cast)
    }

    fn motion(&self, object: ObjectId) -> Option<Motion> {
        self.0.motion(object)
    }

    fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
        self.0.changes(since, visit)
    }

    fn revision(&self) -> Option<u64> {
        self.0.revision()
    }
}
