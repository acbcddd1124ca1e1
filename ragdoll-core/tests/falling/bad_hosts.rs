//! Hosts whose answers make no sense are survived and reported.

use crate::expect::{Expect, WORST_DEPTH};
use crate::stage::{Stage, clearance, largest, steps, velocity};
use ragdoll_core::glam::{DVec3, Quat, Vec3};
use ragdoll_core::{
    Cast, EventKind, Floor, Hit, Motion, Nearby, ObjectId, Piece, STEP, Scenery, Surface,
};
use ragdoll_testkit::workload::{Launch, Level, Worst};
use std::cell::Cell;

#[derive(Clone, Copy)]
enum Fault {
    Hit(fn(&mut Hit)),
    /// Handed over beside the floor.
    Piece(Piece),
    Motion(fn(&mut Motion)),
}

/// A floor that spoils one answer in every `period`.
struct Faulty {
    fault: Fault,
    period: u32,
    asked: Cell<u32>,
}

impl Faulty {
    fn spoils(&self) -> bool {
        self.asked.replace(self.asked.get() + 1).is_multiple_of(self.period)
    }
}

impl Scenery for Faulty {
    fn cast(&self, cast: &Cast) -> Option<Hit> {
        let mut hit = Floor(0.0).cast(cast)?;
        match self.fault {
            Fault::Hit(spoil) if self.spoils() => spoil(&mut hit),
            Fault::Motion(_) => hit.surface.object = ObjectId::from_bits(1),
            _ => {}
        }
        Some(hit)
    }

    fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
        let Fault::Piece(piece) = self.fault else { return false };
        if self.spoils() {
            nearby.add(&Surface::default(), [piece]);
        }
        Floor(0.0).gather(nearby)
    }

    fn motion(&self, _: ObjectId) -> Option<Motion> {
        let mut motion = Motion::new(DVec3::ZERO, Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO);
        match self.fault {
            Fault::Motion(spoil) if self.spoils() => spoil(&mut motion),
            _ => {}
        }
        Some(motion)
    }
}

fn survives(faults: &[(&str, Fault)]) {
    let mut expect = Expect::default();
    for (&(name, fault), period) in faults.iter().flat_map(|fault| [(fault, 1), (fault, 37)]) {
        let what = format!("{name}, one answer in {period}");
        let host = Faulty { fault, period, asked: Cell::new(0) };
        let mut stage = Stage::one(
            Level::default(),
            Launch { velocity: Vec3::X * 2.0, ..Launch::at(DVec3::Y) },
        );
        let (mut last, mut counted, mut reported) = (stage.posture(), 0, 0);
        let (mut sideways, mut rise, mut gap) = <(Worst, Worst, Worst)>::default();
        for step in 0..steps(6.0) {
            let set = &mut stage.run.ragdolls;
            set.step(STEP, &host).unwrap();
            counted += set.stats().bad_answers;
            reported += set.events().iter().filter(|at| at.kind == EventKind::BadScenery).count();
            for event in set.events() {
                let finite =
                    event.point.is_finite() && event.normal.is_finite() && event.speed.is_finite();
                assert!(finite, "{what}, step {step}: {event:?}");
            }
            let (pose, place) = (stage.posture(), format_args!("step {step}"));
            let moving = velocity(&last, &pose, STEP);
            sideways.add(moving.with_y(0.0).length(), place);
            rise.add(moving.y, place);
            gap.add(largest(pose.gaps()), place);
            last = pose;
        }
        expect.worst(format_args!("{what}: speed across, m/s"), &sideways, 5.0);
        expect.worst(format_args!("{what}: speed upward, m/s"), &rise, 3.0);
        expect.worst(format_args!("{what}: joint gap, m"), &gap, 1e-4);
        expect.within(format_args!("{what}: bad answers counted"), counted.into(), 1.0..);
        expect.within(format_args!("{what}: events"), reported as f64, 1.0..);
        if period > 1 || matches!(fault, Fault::Piece(_)) {
            let lowest = clearance(&last);
            expect.within(
                format_args!("{what}: lowest point, m"),
                lowest,
                -WORST_DEPTH..=WORST_DEPTH,
            );
        }
    }
}

#[test]
fn bad_hits_are_survived_and_reported() {
    survives(&[
        ("NaN distance", Fault::Hit(|hit| hit.distance = f32::NAN)),
        ("infinite distance", Fault::Hit(|hit| hit.distance = f32::INFINITY)),
        ("huge distance", Fault::Hit(|hit| hit.distance = 1e30)),
        ("negative distance", Fault::Hit(|hit| hit.distance = -50.0)),
        ("NaN normal", Fault::Hit(|hit| hit.normal = Vec3::NAN)),
        ("zero normal", Fault::Hit(|hit| hit.normal = Vec3::ZERO)),
        ("huge normal", Fault::Hit(|hit| hit.normal *= 1e30)),
        ("NaN friction", Fault::Hit(|hit| hit.surface.friction = f32::NAN)),
        ("huge bounce", Fault::Hit(|hit| hit.surface.restitution = 1e6)),
    ]);
}

#[test]
fn bad_pieces_are_survived_and_reported() {
    survives(&[
        ("NaN normal", Fault::Piece(Piece::Plane { normal: Vec3::NAN, offset: 0.0 })),
        ("zero normal", Fault::Piece(Piece::Plane { normal: Vec3::ZERO, offset: 0.0 })),
        ("NaN offset", Fault::Piece(Piece::Plane { normal: Vec3::Y, offset: f32::NAN })),
    ]);
}

#[test]
fn bad_motions_are_survived_and_reported() {
    survives(&[
        ("NaN position", Fault::Motion(|motion| motion.position = DVec3::NAN)),
        (
            "zero rotation",
            Fault::Motion(|motion| motion.rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
        ),
        ("NaN velocity", Fault::Motion(|motion| motion.velocity = Vec3::NAN)),
        ("huge velocity", Fault::Motion(|motion| motion.velocity = Vec3::X * 1e30)),
        ("infinite spin", Fault::Motion(|motion| motion.spin = Vec3::INFINITY)),
    ]);
}
