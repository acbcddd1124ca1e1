//! A stage with one vehicle, which the game moves along a path. Vehicles face +Z.

use crate::stage::{RATES, Stage};
use ragdoll_core::glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_core::{ObjectId, Settings, Surface};
use ragdoll_testkit::workload::{Level, Posture, Ruler, Scene, Solid};
use ragdoll_world::{Geometry, Placement, World};

/// The user id of every vehicle.
pub const VEHICLE: u64 = 0xCA5_0000_0001;

/// A box in a vehicle's frame: its full size and its middle.
pub type Block = (Vec3, DVec3);

#[derive(Clone, Copy, Debug)]
pub enum Build {
    Boxes,
    Mesh,
}

/// How a vehicle is built, and the frames a second at which it is moved.
#[derive(Clone, Copy, Debug)]
pub struct Variant(pub Build, pub f64);

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {} fps", self.0, self.1)
    }
}

pub fn variants() -> impl Iterator<Item = Variant> {
    [Build::Boxes, Build::Mesh].into_iter().flat_map(|build| RATES.map(|fps| Variant(build, fps)))
}

/// A square deck whose top is at the vehicle's origin.
pub fn deck(side: f32) -> Vec<Block> {
    vec![(vec3(side, 0.4, side), DVec3::NEG_Y * 0.2)]
}

/// A bed 2.4 m wide and 6 m long inside, with its floor at the vehicle's origin and sides 1.2 m high.
pub fn truck() -> Vec<Block> {
    let sides = [-1.25, 1.25].map(|x| (vec3(0.1, 1.2, 6.2), dvec3(x, 0.6, 0.0)));
    let ends = [-3.05, 3.05].map(|z| (vec3(2.6, 1.2, 0.1), dvec3(0.0, 0.6, z)));
    [&[(vec3(2.6, 0.98, 6.2), DVec3::NEG_Y * 0.49)][..], &sides, &ends].concat()
}

fn mesh(blocks: &[Block]) -> Geometry {
    const FACES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let (mut vertices, mut triangles) = (vec![], vec![]);
    for &(size, centre) in blocks {
        let faces = FACES.map(|face| face.map(|corner| corner + vertices.len() as u32));
        triangles.extend(faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]));
        let side =
            |corner: u32| Vec3::from([0, 1, 2].map(|axis| (corner >> axis & 1) as f32 - 0.5));
        vertices.extend((0..8).map(|corner| centre.as_vec3() + size * side(corner)));
    }
    Geometry::mesh(&vertices, &triangles).unwrap()
}

/// Adds an object that has the user id [`VEHICLE`] and reports pushes.
pub fn add_vehicle(world: &mut World, blocks: &[Block], build: Build, pose: Placement) -> ObjectId {
    let child = |&(size, centre): &Block| (Placement::at(centre), Geometry::box_of(size).unwrap());
    let geometry = match build {
        Build::Boxes => Geometry::compound(&blocks.iter().map(child).collect::<Vec<_>>()).unwrap(),
        Build::Mesh => mesh(blocks),
    };
    let mut surface = Surface::default();
    (surface.user_id, surface.report_pushes) = (VEHICLE, true);
    world.add(&geometry, pose, surface).unwrap()
}

pub struct Drive {
    pub stage: Stage,
    pub vehicle: ObjectId,
    /// Along the path, in seconds. Stepping the stage itself leaves the vehicle standing.
    pub time: f64,
    pub dt: f64,
    pub path: Box<dyn Fn(f64) -> Placement>,
    /// The vehicle, in its own frame.
    pub ruler: Ruler,
}

impl Drive {
    pub fn new(
        scene: &Scene,
        blocks: &[Block],
        Variant(build, fps): Variant,
        path: impl Fn(f64) -> Placement + 'static,
    ) -> Self {
        let mut stage = Stage::new(scene, &Settings::default());
        let vehicle = add_vehicle(&mut stage.run.world, blocks, build, path(0.0));
        let solids = blocks.iter().map(|&(size, centre)| Solid::block(size, centre));
        let ruler = Ruler::new(&Level(solids.collect()));
        Self { stage, vehicle, time: 0.0, dt: 1.0 / fps, path: Box::new(path), ruler }
    }

    /// Plays frames until the path's time is `end`, and shows each to `watch`.
    pub fn watch_until(&mut self, end: f64, mut watch: impl FnMut(&Self)) {
        while self.time + self.dt < end + 1e-9 {
            self.time += self.dt;
            self.stage.run.world.move_to(self.vehicle, (self.path)(self.time), self.dt).unwrap();
            self.stage.call(self.dt);
            watch(self);
        }
    }

    pub fn until(&mut self, end: f64) {
        self.watch_until(end, |_| {});
    }

    /// A figure's pose in the vehicle's frame.
    pub fn aboard(&self, figure: usize) -> Posture<'static> {
        let Placement { position, rotation } = (self.path)(self.time);
        self.stage.posture_from(figure, position, rotation)
    }

    /// How deep a figure is in the vehicle, in metres.
    pub fn depth(&self, figure: usize) -> f64 {
        self.ruler.depths(&self.aboard(figure)).into_iter().fold(0.0, f64::max)
    }
}
