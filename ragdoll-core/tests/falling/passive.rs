//! A limp body never gains energy.

use crate::expect::Expect;
use crate::shapes::lone;
use crate::stage::{Stage, velocity, weightless};
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{RagdollDesc, STEP, Scenery, Seed, Shape, Surface};
use ragdoll_testkit::workload::{
    EnergyGain, Launch, Level, LimpFall, Random, Rays, Scene, depth_at_rest, random_tree, wild_tree,
};
use ragdoll_world::{Geometry, Placement, World};
use std::ops::Range;

fn add(world: &mut World, geometry: Geometry) {
    world.add(&geometry, Placement::IDENTITY, Surface::default()).unwrap();
}

fn passive(expect: &mut Expect, what: &str, fall: &LimpFall) {
    expect.within(
        format_args!("{what}: gain in the state"),
        fall.state_gain,
        ..=EnergyGain::ALLOWED,
    );
    expect.within(format_args!("{what}: drawn gain"), fall.drawn_gain, ..=EnergyGain::ALLOWED);
}

/// Lets a figure go with its lowest point at this `height`, tumbling slowly.
fn drop_on(
    scenery: &dyn Scenery,
    desc: &RagdollDesc,
    height: f64,
    random: &mut Random,
) -> LimpFall {
    let launch = Launch {
        rotation: Quat::from_rotation_y(random.between(0.0, 6.3)),
        spin: random.vector(1.0),
        ..Launch::at(random.vector(0.5).as_dvec3().with_y(height + depth_at_rest(desc)))
    };
    LimpFall::play(desc, &launch.place(Seed::default()), scenery, 20.0)
}

fn figure(seed: u32) -> RagdollDesc {
    match seed % 4 {
        0 => RagdollDesc::humanoid(),
        1 => RagdollDesc::quadruped(),
        _ => random_tree(seed, false),
    }
}

fn wild_trees(seeds: Range<u32>) {
    let (mut expect, floor) = (Expect::default(), Level::floor().world().unwrap());
    for seed in seeds {
        let fall = drop_on(&floor, &wild_tree(seed), 0.3, &mut Random(seed + 1));
        passive(&mut expect, &format!("tree {seed}"), &fall);
        expect.equal(format_args!("tree {seed} rests: {fall:?}"), fall.rests_within(20.0), true);
    }
}

#[test]
fn trees_of_2_to_40_unlike_parts_gain_no_energy_and_settle_by_themselves() {
    wild_trees(0..250);
}

#[test]
fn another_250_trees_do_too() {
    wild_trees(250..500);
}

#[test]
fn no_figure_gains_energy_among_random_triangles() {
    let mut expect = Expect::default();
    for seed in 0..120 {
        let (mut world, random) = (Level::floor().world().unwrap(), &mut Random(seed * 7919 + 1));
        let mut corners = vec![];
        for _ in 0..30 {
            let middle = random.vector(1.5).with_y(random.between(0.0, 0.5));
            corners.extend([(); 3].map(|()| middle + random.vector(0.6)));
        }
        let triangles: Vec<_> = (0..30).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        add(&mut world, Geometry::mesh(&corners, &triangles).unwrap());
        passive(&mut expect, &format!("seed {seed}"), &drop_on(&world, &figure(seed), 1.2, random));
    }
}

#[test]
fn no_figure_gains_energy_on_a_hull_whatever_the_host_answers() {
    let mut expect = Expect::default();
    for seed in 0..60 {
        let (mut world, random) = (Level::floor().world().unwrap(), &mut Random(seed * 7919 + 1));
        let point = |_| random.vector(1.0).normalize() * vec3(1.2, 0.8, 1.5) + Vec3::Y * 0.6;
        add(&mut world, Geometry::convex_hull(&(0..200).map(point).collect::<Vec<_>>()).unwrap());
        let rays = Rays { world: &world, tells_motion: false };
        for (host, scenery) in [("shapes", &world as &dyn Scenery), ("rays", &rays)] {
            let fall = drop_on(scenery, &figure(seed), 1.6, random);
            passive(&mut expect, &format!("seed {seed}, {host}"), &fall);
        }
    }
}

#[test]
fn a_body_that_stands_balanced_is_tipped_over_with_no_energy_and_no_push() {
    let (mut expect, floor) = (Expect::default(), Level::floor().world().unwrap());
    for desc in [RagdollDesc::humanoid(), RagdollDesc::quadruped()] {
        let fall = LimpFall::play(&desc, &Seed::default(), &floor, 6.0);
        passive(&mut expect, "standing", &fall);
        expect.equal(format_args!("it rests: {fall:?}"), fall.rests_within(6.0), true);

        // With no friction, only an outside push could move its centre of mass sideways.
        let mut slippery = desc;
        slippery.friction = 0.0;
        let slid = LimpFall::play(&slippery, &Seed::default(), &floor, 2.0).travel;
        expect.within("its travel on ice, m", slid, ..0.005);
    }
}

#[test]
fn a_ball_that_drifts_past_the_tip_of_a_triangle_touches_nothing() {
    let mut expect = Expect::default();
    let desc = lone(Shape::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius: 0.3 });
    for tip in [30.0_f32, 8.0, 1.0] {
        let half_width = 3.0 * (tip / 2.0).to_radians().tan();
        let corners = [Vec3::ZERO, vec3(-3.0, 0.0, half_width), vec3(-3.0, 0.0, -half_width)];
        // Its nearest place, from straight above the tip round to straight beyond it.
        for round in (0..=6).map(|it| (15.0 * it as f32).to_radians()) {
            let nearest = vec3(round.sin(), round.cos(), 0.0);
            let over_the_tip = vec3(round.cos(), -round.sin(), 0.0);
            for way in [Vec3::Z, over_the_tip, -over_the_tip] {
                let start = (nearest * 0.31 - way).as_dvec3();
                let launch = Launch { velocity: way * 2.0, ..Launch::at(start) };
                let scene = Scene { desc: desc.clone(), ..Scene::new(Level::default(), [launch]) };
                let mut stage = Stage::new(&scene, &weightless());
                add(&mut stage.run.world, Geometry::mesh(&corners, &[[0, 1, 2]]).unwrap());
                let (before, after) = (stage.advance(1.0), stage.step());
                let change: DVec3 = velocity(&before, &after, STEP) - launch.velocity.as_dvec3();
                let what =
                    format_args!("tip {tip}°, past {nearest:.2} along {way:.2}: change, m/s");
                expect.within(what, change.length(), ..0.001);
            }
        }
    }
}
