//! Bodies that ride on moving vehicles.

use crate::workload::{Launch, Level, Run};
use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{ObjectId, Result, STEP, Settings, Surface};
use ragdoll_world::{Geometry, Placement};

/// In m/s.
const SPEED: f64 = 10.0;
/// The radius of every truck's bend, in metres.
const BEND: f64 = 200.0;
const BED: Vec3 = vec3(3.2, 0.4, 11.0);
const LONGEST_WAIT_STEPS: usize = 600;

/// Flatbed trucks that drive round a bend over a floor, with humanoids lying on each. Nothing is read.
pub struct Convoy {
    /// The level and the figures.
    pub run: Run,
    /// Each with the place that it started from.
    trucks: Vec<(ObjectId, DVec3)>,
    steps: u32,
}

impl Convoy {
    /// The figures on one truck.
    pub const LOAD: usize = 10;

    /// Under way already, with its figures still active.
    pub fn new(trucks: usize, settings: &Settings) -> Result<Self> {
        let (run, bed) = (Run::empty(&Level::floor(), settings)?, Geometry::box_of(BED)?);
        let mut convoy = Self { run, trucks: vec![], steps: 0 };
        let mut launches = vec![];
        for index in 0..trucks {
            let start = dvec3(20.0 * (index % 32) as f64, 1.0, 20.0 * (index / 32) as f64);
            let truck = convoy.run.world.add(&bed, Placement::at(start), Surface::default())?;
            convoy.trucks.push((truck, start));
            launches.extend((0..Self::LOAD).map(|seat| {
                let (across, along) = ((seat % 2) as f32 - 0.5, (seat / 2) as f32 - 2.0);
                let place = start + vec3(1.5 * across, BED.y / 2.0, 2.0 * along).as_dvec3();
                Launch { velocity: Vec3::Z * SPEED as f32, ..Launch::lying(place) }
            }));
        }
        convoy.run.add_unread(&launches)?;
        Ok(convoy)
    }

    /// Moves the trucks, and steps the figures.
    pub fn step(&mut self) {
        self.steps += 1;
        let heading = f64::from(self.steps) * STEP * SPEED / BEND;
        let ((sin, cos), (y, w)) = (libm::sincos(heading), libm::sincos(heading / 2.0));
        let rotation = Quat::from_xyzw(0.0, y as f32, 0.0, w as f32);
        for &(truck, start) in &self.trucks {
            let pose = Placement::new(start + dvec3(1.0 - cos, 0.0, sin) * BEND, rotation);
            self.run.world.move_to(truck, pose, STEP).expect("the move is valid");
        }
        self.run.call(STEP).expect("the step is valid");
    }

    /// Drives on until no figure is active, or for 10 s.
    pub fn settle(&mut self) {
        for _ in 0..LONGEST_WAIT_STEPS {
            self.step();
            if self.run.ragdolls.stats().active == 0 {
                break;
            }
        }
    }
}

#[test]
fn a_convoy_carries_its_figures_while_they_are_settled() {
    let mut convoy = Convoy::new(2, &Settings::default()).unwrap();
    convoy.settle();
    for _ in 0..600 {
        convoy.step();
        let stats = convoy.run.ragdolls.stats();
        assert_eq!((stats.settled, stats.solved), (20, 0));
    }
    // A figure on the floor would have stopped long before it could settle so soon.
    assert!(convoy.steps < 600 + 120, "they settled at step {}", convoy.steps - 600);
}
