//! Settled bodies on many vehicles at once.

use ragdoll_core::glam::{Quat, Vec3, dvec3};
use ragdoll_core::{EventKind, STEP, Settings, Surface};
use ragdoll_testkit::workload::{Convoy, Random};
use ragdoll_world::{Geometry, Placement};

#[test]
fn among_forty_trucks_a_moving_beam_wakes_the_riders_that_it_sweeps_and_no_others() {
    for truck in [0, 17, 39] {
        let mut convoy = Convoy::new(40, &Settings::default()).unwrap();
        convoy.settle();
        let riders = convoy.run.unread[truck * Convoy::LOAD..][..Convoy::LOAD].to_vec();
        let place = |convoy: &Convoy| convoy.run.ragdolls.position(riders[0]).unwrap();
        // It keeps pace with the truck, and comes down on one rider.
        let beam = Geometry::box_of(Vec3::splat(0.4)).unwrap();
        let at = |convoy: &Convoy, step: u32| {
            Placement::at(place(convoy) + dvec3(0.0, 1.0 - 0.05 * f64::from(step), 0.0))
        };
        let start = at(&convoy, 0);
        let beam = convoy.run.world.add(&beam, start, Surface::default()).unwrap();
        let mut woken = vec![];
        for step in 1..=18 {
            let pose = at(&convoy, step);
            convoy.run.world.move_to(beam, pose, STEP).unwrap();
            convoy.step();
            let events = convoy.run.ragdolls.events().iter();
            woken.extend(events.filter(|it| it.kind == EventKind::Woke).map(|it| it.body));
        }
        assert_eq!(woken, riders[..1], "truck {truck}");
    }
}

#[test]
fn among_5000_riders_a_low_beam_always_sweeps_off_those_that_pass_under_it() {
    let (mut convoy, random) =
        (Convoy::new(500, &Settings::default()).unwrap(), &mut Random::default());
    convoy.settle();
    for trial in 0..12 {
        let rider = convoy.run.unread[(37 * trial + 5) * Convoy::LOAD + 8];
        let ragdolls = &convoy.run.ragdolls;
        // From just ahead of it to a second ahead, and 5 cm over the bed.
        let ahead = ragdolls.velocity(rider).unwrap() * random.between(0.15, 1.0);
        let at = (ragdolls.position(rider).unwrap() + ahead.as_dvec3()).with_y(1.75);
        let way = ahead.normalize();
        let beam = Geometry::box_of(Vec3::new(4.0, 1.0, 0.3)).unwrap();
        let placement = Placement::new(at, Quat::from_rotation_arc(Vec3::Z, way));
        let beam = convoy.run.world.add(&beam, placement, Surface::default()).unwrap();
        for _ in 0..65 {
            convoy.step();
            let beyond = (convoy.run.ragdolls.position(rider).unwrap() - at).dot(way.as_dvec3());
            assert!(beyond < 0.0, "trial {trial}: it is {beyond} m through the beam");
        }
        convoy.run.world.remove(beam).unwrap();
    }
}
