//! The impulses that bodies give back to the game's props.

use crate::drive::{Drive, VEHICLE, deck, variants};
use crate::expect::Expect;
use crate::stage::{LONG, MASS, Stage, lying, lying_at, velocity, weightless};
use ragdoll_core::glam::{DVec3, Vec3, dvec3, vec3};
use ragdoll_testkit::workload::{Launch, Level, Scene};
use ragdoll_world::Placement;

/// The sum of the pushes until `end`, and of their moments about `pivot`.
fn pushed(drive: &mut Drive, end: f64, pivot: DVec3) -> (DVec3, DVec3) {
    let (mut impulse, mut moment) = (DVec3::ZERO, DVec3::ZERO);
    drive.watch_until(end, |drive| {
        for push in drive.stage.run.ragdolls.pushes() {
            let right = (drive.stage.body, drive.vehicle, VEHICLE);
            assert_eq!((push.body, push.object, push.user_id), right, "at {} s", drive.time);
            impulse += push.impulse.as_dvec3();
            moment += (push.point - pivot).cross(push.impulse.as_dvec3())
                + push.angular_impulse.as_dvec3();
        }
    });
    (impulse, moment)
}

#[test]
fn pushes_add_up_to_the_momentum_that_the_body_lost() {
    let mut expect = Expect::default();
    for variant in variants() {
        for (thrown, deck_velocity) in [
            (vec3(0.0, -5.0, 0.0), DVec3::ZERO),
            (vec3(6.0, -20.0, 3.0), DVec3::ZERO),
            (Vec3::ZERO, dvec3(4.0, 10.0, 0.0)),
        ] {
            let scene = Scene::new(Level::default(), [Launch { velocity: thrown, ..lying(1.0) }]);
            let mut drive = Drive::new(&scene, &deck(40.0), variant, move |time| {
                Placement::at(deck_velocity * time)
            });
            drive.stage.change_settings(|settings| *settings = weightless());
            let (early, _) = pushed(&mut drive, 2.0, DVec3::ZERO);
            let before = drive.stage.posture();
            drive.until(2.0 + 1.0 / 6.0);
            let lost =
                (thrown.as_dvec3() - velocity(&before, &drive.stage.posture(), 1.0 / 6.0)) * MASS;
            let what =
                format_args!("{variant}, {thrown}: pushed {early:.1}, lost {lost:.1}; share off");
            expect.within(what, early.distance(lost) / lost.length(), ..0.02);
            expect.within(format_args!("{variant}, {thrown}: lost, N·s"), lost.length(), 300.0..);
        }
    }
}

#[test]
fn a_body_at_rest_presses_with_its_weight_through_its_centre_of_mass() {
    let mut expect = Expect::default();
    for variant in variants() {
        let scene = Scene::new(Level::default(), [lying_at(dvec3(2.0, 0.15, -1.0))]);
        let mut drive = Drive::new(&scene, &deck(10.0), variant, |_| Placement::IDENTITY);
        drive.stage.change_settings(|settings| settings.settle = false);
        drive.until(3.0);
        let centre = drive.stage.posture().centre_of_mass();
        let (impulse, moment) = pushed(&mut drive, 4.0, centre);
        let weight = MASS * 9.81;
        let off = impulse.distance(DVec3::NEG_Y * weight) / weight;
        expect.within(format_args!("{variant}: force {impulse:.1}; share off"), off, ..0.02);
        expect.within(format_args!("{variant}: lever, m"), moment.length() / weight, ..0.02);
    }
}

#[test]
fn a_surface_that_does_not_ask_for_pushes_gets_none() {
    let mut stage = Stage::one(Level::floor(), lying(1.0));
    while !stage.is_settled() && stage.time < LONG {
        stage.step();
        assert_eq!(stage.run.ragdolls.pushes().len(), 0, "at {:.3} s", stage.time);
    }
}
