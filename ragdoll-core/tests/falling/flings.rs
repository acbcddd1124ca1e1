//! Bodies thrown across the standard scenes.

use crate::expect::{Expect, REST_DEPTH, WORST_DEPTH};
use crate::stage::{Stage, clearance, play};
use ragdoll_core::Settings;
use ragdoll_core::glam::{DVec3, dvec3, vec3};
use ragdoll_testkit::workload::{
    EnergyGain, Engine, Launch, Level, Posture, Random, Scene, Solid, Worst,
};

fn falls_well(scene: &Scene) {
    let quality = play(scene, |_, _| {});
    let (excess, depth) = (&quality.excess_degrees.moving, &quality.depth_mm.moving);
    let mut expect = Expect::default();
    expect.came_to_rest("flings", &quality);
    expect.percentile("seconds to settle", &quality.settle_seconds, 50.0, 3.0);
    expect.worst("seconds to settle", &quality.settle_seconds.worst, 8.0);
    expect.percentile("limit excess, °", excess, 99.0, 1.5);
    expect.worst("limit excess, °", &excess.worst, 20.0);
    expect.percentile("depth, mm", depth, 99.0, REST_DEPTH * 1e3);
    expect.worst("depth, mm", &depth.worst, WORST_DEPTH * 1e3);
    expect.percentile("length error, mm", &quality.length_error_mm.moving, 99.0, 1.5);
    expect.percentile("energy gain, J/kg", &quality.energy_gain.moving, 99.9, EnergyGain::ALLOWED);
    expect.worst("overlap at rest, mm", &quality.overlap_mm.at_rest, 10.0);
}

#[test]
fn bodies_flung_on_a_floor_settle_whole_legal_and_on_the_surface() {
    falls_well(&Scene::flat(256));
}

#[test]
fn bodies_flung_in_a_street_settle_whole_legal_and_on_the_surface() {
    falls_well(&Scene::street(256));
}

#[test]
fn a_fall_is_the_same_8_and_100_km_from_the_origin() {
    const FIGURES: usize = 16;
    // Low, downward and beside a box, so that the compared moments include contact.
    let stage_at = |origin: DVec3| {
        let mut random = Random::default();
        let launches = (0..FIGURES).map(|_| {
            let launch = Launch::flung(origin + DVec3::Y * 0.1, &mut random);
            Launch { velocity: launch.velocity * vec3(0.5, -0.5, 0.5), ..launch }
        });
        let kerb = Solid::block(vec3(2.0, 0.4, 2.0), origin + dvec3(0.0, 0.2, 1.25));
        Stage::new(&Scene::new(Level::floor().with(kerb), launches), &Settings::default())
    };
    let mut expect = Expect::default();
    for distance in [8e3, 1e5] {
        let origin = dvec3(0.6, 0.0, -0.8) * (distance + 0.123);
        let (mut near, mut far) = (stage_at(DVec3::ZERO), stage_at(origin));
        let seen = |far: &Stage, index| Posture::new(far.figure, &far.matrices_of(index, origin));
        let mut apart = Worst::default();
        for step in 1..=6 {
            near.step();
            far.step();
            for index in 0..FIGURES {
                let (part, by) = seen(&far, index).farthest_move(&near.posture_of(index));
                apart.add(by, format_args!("figure {index} {} step {step}", far.figure.name(part)));
            }
        }
        expect.worst(format_args!("difference {distance} m out, m"), &apart, 0.001);
        for (stage, name) in [(&mut near, 0.0), (&mut far, distance)] {
            stage.advance(7.9);
            let moving = (0..FIGURES).filter(|&index| !stage.run.is_settled(index)).count();
            expect.within(format_args!("unsettled {name} m out"), moving as f64, ..=0.0);
        }
        for index in 0..FIGURES {
            let lowest = clearance(&seen(&far, index));
            expect.within(format_args!("lowest point of {index}"), lowest, -REST_DEPTH..0.41);
        }
    }
}

#[test]
fn the_bounds_hold_every_part_between_steps_too() {
    let mut stage = Stage::new(&Scene::flat(16), &Settings::default());
    let mut outside = Worst::default();
    for frame in 0..400 {
        stage.call(1.0 / 144.0);
        for index in 0..stage.run.bodies.len() {
            outside.add(stage.beyond_bounds(index), format_args!("figure {index} frame {frame}"));
        }
    }
    Expect::default().worst("reach beyond the bounds, m", &outside, 1e-4);
}
