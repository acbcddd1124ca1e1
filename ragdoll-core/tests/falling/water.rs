//! Floating, sinking and drifting.

use crate::expect::Expect;
use crate::stage::{Stage, lying_at, velocity};
use ragdoll_core::glam::{DVec3, Vec3, dvec3};
use ragdoll_core::{Bounds, EventKind, STEP, Viewer, Water};
use ragdoll_testkit::workload::{Launch, Level, Random};

/// Over the floor, in metres.
const SURFACE: f64 = 8.0;

fn over(water: Water, launch: Launch) -> Stage {
    let mut stage = Stage::one(Level::floor(), launch);
    stage.run.ragdolls.set_water(&[water]).unwrap();
    stage
}

#[test]
fn a_body_dropped_in_deep_water_splashes_once_and_floats_or_sinks_by_its_density() {
    let (mut expect, mut random) = (Expect::default(), Random::default());
    for drop in 0..16 {
        let launch = match drop {
            0 => Launch::at(DVec3::Y * (SURFACE + 3.0)),
            _ => Launch::turned(DVec3::Y * (SURFACE + 3.5), random.attitude()),
        };
        let [mut light, mut heavy] = [0.95, 1.1].map(|density| {
            let mut stage = over(Water::level(SURFACE), launch);
            stage.change_options(|options| options.density = density);
            stage
        });
        let (before, after) = (light.advance(10.0), light.advance(0.25));
        expect.within(
            format_args!("{drop}: its top, over the surface"),
            after.bounds().1.y - SURFACE,
            0.0..0.3,
        );
        expect.within(
            format_args!("{drop}: its speed"),
            velocity(&before, &after, 0.25).length(),
            ..0.05,
        );
        expect.within(
            format_args!("{drop}: a limb's speed"),
            after.farthest_move(&before).1 / 0.25,
            ..0.15,
        );
        expect.within(
            format_args!("{drop}: the heavy one"),
            heavy.advance(10.0).bounds().1.y,
            ..SURFACE - 2.0,
        );
        expect.within(format_args!("{drop}: at rest"), heavy.settle().centre_of_mass().y, ..0.5);
        expect.equal("splashes", [light, heavy].map(|it| it.count(0, EventKind::Splash)), [1, 1]);
    }
}

#[test]
fn a_current_carries_a_body_at_its_own_speed() {
    let mut river = Water::level(SURFACE);
    river.current = Vec3::X * 1.5;
    let mut stage = over(river, lying_at(DVec3::Y * SURFACE));
    let (before, after) = (stage.advance(8.0), stage.advance(1.0));
    assert!((velocity(&before, &after, 1.0).x - 1.45).abs() < 0.1);
    assert_eq!(stage.count(0, EventKind::Splash), 0);
}

#[test]
fn a_body_beside_a_pool_falls_as_if_there_were_none() {
    let pool = Water::new(Bounds { min: dvec3(20.0, 0.0, -5.0), max: dvec3(30.0, 2.0, 5.0) });
    let launch = Launch::at(DVec3::Y);
    let (mut beside, mut dry) = (over(pool, launch), Stage::one(Level::floor(), launch));
    beside.settle();
    dry.settle();
    assert_eq!(beside.bits(), dry.bits());
}

#[test]
fn a_flood_lifts_a_settled_body_and_draining_lets_it_down() {
    let mut stage = Stage::one(Level::floor(), lying_at(DVec3::Y * 0.2));
    stage.settle();
    stage.run.ragdolls.set_water(&[Water::level(1.5)]).unwrap();
    stage.advance(15.0);
    assert!(stage.settle().bounds().1.y > 1.5);
    stage.run.ragdolls.set_water(&[]).unwrap();
    assert!(stage.advance(2.0).centre_of_mass().y < 0.4);
}

#[test]
fn a_body_that_is_unseen_or_over_the_cap_is_left_afloat() {
    for capped in [false, true] {
        let mut stage = over(Water::level(SURFACE), lying_at(DVec3::Y * (SURFACE + 3.0)));
        let away = Viewer::at(DVec3::Z * 30.0).looking(Vec3::Z, 0.5);
        stage.run.ragdolls.set_viewers(&[away][..usize::from(!capped)]).unwrap();
        stage.change_settings(|settings| settings.max_active = u32::from(!capped));
        stage.call(STEP);
        let height = stage.settle().centre_of_mass().y;
        assert!((height - SURFACE).abs() < 0.4, "it is at {height} m");
    }
}
