//! Bodies that collide with each other.

use crate::drive::{Build, add_vehicle, deck};
use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{Stage, bits, clearance, largest, lying, lying_at, steps, velocity, weightless};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::{ErrorKind, EventKind, RagdollSet, STEP, Seed, Settings, Simd, State};
use ragdoll_testkit::workload::{Launch, Level, Random, Scene, Worst};
use ragdoll_world::Placement;

fn pile(figures: usize) -> Stage {
    Stage::new(&Scene::pile(Level::floor(), figures, DVec3::ZERO), &Settings::default())
}

fn deepest_overlap(stage: &Stage) -> Worst {
    let poses: Vec<_> = (0..stage.run.bodies.len()).map(|index| stage.posture_of(index)).collect();
    let mut worst = Worst::default();
    for (a, b) in (0..poses.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let (parts, overlap) = poses[a].overlap_with(&poses[b]);
        let [of_a, of_b] = parts.map(|part| stage.figure.name(part));
        worst.add(overlap, format_args!("{of_a} of {a} and {of_b} of {b}"));
    }
    worst
}

#[test]
fn piles_of_3_and_20_settle_whole_with_little_overlap_and_then_cost_nothing() {
    let mut expect = Expect::default();
    for (figures, seconds, height) in [(3, 8.0, 0.35), (20, 12.0, 0.6)] {
        let mut stage = pile(figures);
        expect.within(format_args!("{figures}: seconds to settle"), stage.settle_all(), ..=seconds);
        expect.worst(format_args!("{figures}: overlap, m"), &deepest_overlap(&stage), 0.02);
        let mut top = 0.0f64;
        for index in 0..figures {
            let (pose, what) = (stage.posture_of(index), format!("{index} of {figures}"));
            expect.within(format_args!("{what}: lowest point, m"), clearance(&pose), -REST_DEPTH..);
            expect.within(format_args!("{what}: joint gap, m"), largest(pose.gaps()), ..=1e-4);
            let excess = largest(pose.excesses()).to_degrees();
            expect.within(format_args!("{what}: limit excess, °"), excess, ..=20.0);
            expect.within(format_args!("{what}: scattered, m"), pose.origin(0).length(), ..3.0);
            top = top.max(pose.bounds().1.y);
        }
        expect.within(format_args!("{figures}: height, m"), top, height..);
        stage.log.clear();
        stage.advance(2.0);
        expect.equal(format_args!("{figures}: events at rest"), stage.log.len(), 0);
        expect.equal(
            format_args!("{figures}: solved at rest"),
            stage.run.ragdolls.stats().solved,
            0,
        );
    }
}

/// One body flies at `speed` along +X into another, with no gravity.
fn collision(piles: [u32; 2], speed: f32, random: &mut Random) -> Stage {
    let flying = Launch::turned(dvec3(-2.5, 0.0, 0.0), random.attitude());
    let still = Launch::turned(random.vector(0.05).as_dvec3(), random.attitude());
    let launches = [
        Launch { pile: piles[0], velocity: Vec3::X * speed, ..flying },
        Launch { pile: piles[1], ..still },
    ];
    Stage::new(&Scene::new(Level::default(), launches), &weightless())
}

#[test]
fn a_collision_in_mid_air_keeps_momentum_and_adds_no_energy() {
    let (mut expect, mut random) = (Expect::default(), Random::default());
    for speed in [3.0, 8.0, 20.0] {
        for round in 0..8 {
            let what = format!("{speed} m/s, round {round}");
            let mut stage = collision([0b011, 0b110], speed, &mut random);
            let speed = f64::from(speed);
            stage.advance(1.5);
            let before = [0, 1].map(|index| stage.posture_of(index));
            stage.advance(0.5);
            let [a, b] = [0, 1].map(|at| velocity(&before[at], &stage.posture_of(at), 0.5) / speed);
            expect.within(
                format_args!("{what}: share of momentum lost"),
                (a + b).distance(DVec3::X),
                ..0.01,
            );
            expect.within(format_args!("{what}: share passed on"), b.x, 0.15..0.8);
            let energy = a.length_squared() + b.length_squared();
            expect.within(format_args!("{what}: share of energy left"), energy, ..1.0);
        }
    }
}

#[test]
fn bodies_that_share_no_group_pass_through_each_other() {
    let film = |piles| {
        let mut stage = collision(piles, 8.0, &mut Random::default());
        let still = stage.posture_of(1);
        let flown = stage.advance(1.0).origin(0).x + 2.5;
        (flown, stage.posture_of(1).farthest_move(&still).1)
    };
    let mut expect = Expect::default();
    for piles in [[0, 0], [1, 0], [1, 2], [0x8000_0000, 0x7fff_ffff]] {
        let (flown, disturbed) = film(piles);
        expect.within(format_args!("{piles:?}: flown, m"), flown, 7.99..8.01);
        expect.within(format_args!("{piles:?}: disturbed, m"), disturbed, ..0.001);
    }
}

#[test]
fn a_body_that_meets_no_other_falls_the_same_in_a_group() {
    let mut scene = Scene::flat(1);
    let mut alone = Stage::new(&scene, &Settings::default());
    scene.launches[0].pile = 1;
    scene.launches.push(Launch { pile: 1, ..Launch::default() });
    let mut grouped = Stage::new(&scene, &Settings::default());
    let apart = alone.settle().farthest_move(&grouped.settle()).1;
    assert!(alone.bits() == grouped.bits(), "the falls end {apart} m apart");
}

#[test]
fn a_pile_has_the_same_bits_with_every_instruction_set_and_beside_any_crowd() {
    let record = |simd, crowd: usize| {
        let mut settings = Settings::default();
        settings.simd = simd;
        if RagdollSet::new(&settings).is_err_and(|error| error.kind() == ErrorKind::Unsupported) {
            return vec![];
        }
        let mut scene = Scene::flat(crowd);
        scene.launches.extend(Scene::pile(Level::floor(), 9, DVec3::ZERO).launches);
        let mut stage = Stage::new(&scene, &settings);
        let frame = |_| {
            stage.call(STEP);
            let piled = (crowd..crowd + 9).map(|index| stage.matrices_of(index, DVec3::ZERO));
            bits(&piled.flatten().collect::<Vec<_>>())
        };
        (0..steps(3.0)).map(frame).collect()
    };
    let expected = record(Simd::Scalar, 0);
    for simd in [Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Auto] {
        for crowd in [0, 11] {
            let differs = record(simd, crowd).iter().zip(&expected).position(|(a, b)| a != b);
            assert_eq!(differs, None, "{simd:?} beside {crowd}: the step that differs");
        }
    }
}

#[test]
fn a_pile_wakes_within_two_steps_and_falls_when_its_crate_is_removed() {
    let mut expect = Expect::default();
    for build in [Build::Boxes, Build::Mesh] {
        let top = DVec3::Y * 1.5;
        let mut stage = Stage::new(&Scene::pile(Level::floor(), 3, top), &Settings::default());
        let support = add_vehicle(&mut stage.run.world, &deck(3.0), build, Placement::at(top));
        stage.settle_all();
        let before = [0, 1, 2].map(|index| stage.posture_of(index).centre_of_mass().y);
        stage.log.clear();
        stage.run.world.remove(support).unwrap();
        stage.advance(2.0 * STEP);
        expect.equal(format_args!("{build:?}: awake"), stage.all_in(State::Active), vec![0, 1, 2]);
        let wakings = [0, 1, 2].map(|index| stage.count(index, EventKind::Woke));
        expect.equal(format_args!("{build:?}: wakings reported"), wakings, [1; 3]);
        stage.settle_all();
        for (index, height) in before.into_iter().enumerate() {
            let fall = height - stage.posture_of(index).centre_of_mass().y;
            expect.within(format_args!("{build:?}: fall of {index}, m"), fall, 1.3..2.0);
        }
    }
}

#[test]
fn a_body_comes_down_when_the_one_under_it_is_taken_away() {
    type Act = fn(&mut Stage);
    let ways: [(&str, Act); 4] = [
        ("destroyed", |stage| stage.run.ragdolls.destroy(stage.body).unwrap()),
        ("ended", |stage| stage.run.ragdolls.end(stage.body).unwrap()),
        ("seeded", |stage| {
            let seed = Seed::default().with_position(DVec3::X * 50.0);
            stage.run.ragdolls.seed(stage.body, &seed).unwrap();
        }),
        ("teleported", |stage| {
            stage.run.ragdolls.teleport(stage.body, dvec3(50.0, 0.3, 0.0), Quat::IDENTITY).unwrap();
        }),
    ];
    let mut expect = Expect::default();
    for (way, take_away) in ways {
        let mut stage = pile(2);
        stage.settle_all();
        let height = |stage: &Stage| stage.posture_of(1).origin(0).y;
        expect.within(format_args!("{way}: pelvis before, m"), height(&stage), 0.2..);
        take_away(&mut stage);
        stage.call(2.0 * STEP);
        expect.equal(format_args!("{way}: awake"), stage.all_in(State::Active).contains(&1), true);
        stage.settle_all();
        expect.within(format_args!("{way}: pelvis after, m"), height(&stage), ..0.18);
    }
}

#[test]
fn a_settled_body_wakes_and_gives_way_when_another_slides_into_it() {
    let launches = [lying(0.15), Launch::at(DVec3::X * 50.0)].map(|at| Launch { pile: 1, ..at });
    let mut stage = Stage::new(&Scene::new(Level::floor(), launches), &Settings::default());
    stage.settle_all();
    let start = stage.posture().centre_of_mass();
    let thrown = Launch { velocity: Vec3::X * 10.0, ..lying_at(dvec3(-2.0, 0.15, 0.0)) };
    stage.run.ragdolls.seed(stage.run.bodies[1], &thrown.place(Seed::default())).unwrap();
    stage.settle_all();
    let mut expect = Expect::default();
    expect.within("wakings", stage.count(0, EventKind::Woke) as f64, 1.0..);
    expect.within("shoved, m", stage.posture().centre_of_mass().x - start.x, 0.3..);
    expect.worst("overlap, m", &deepest_overlap(&stage), 0.02);
}

#[test]
fn a_body_that_falls_on_another_is_reported_by_both() {
    let launches = [0.15, 1.6].map(|height| Launch { pile: 1, ..lying_at(DVec3::Y * height) });
    let mut stage = Stage::new(&Scene::new(Level::floor(), launches), &Settings::default());
    stage.settle_all();
    let [under, over] = [0, 1].map(|figure| {
        let blows = stage.events(figure, EventKind::Impact).into_iter().map(|(_, event)| event);
        blows.filter(|event| event.other == stage.run.bodies[1 - figure]).collect::<Vec<_>>()
    });
    assert!((1..20).contains(&under.len()) && (1..20).contains(&over.len()));
    assert!(
        under[0].normal.y < -0.5
            && over[0].normal.y > 0.5
            && under[0].point.distance(over[0].point) < 0.1
    );
    assert!(
        (4.0..5.5).contains(&over[0].speed) && (0.1..0.35).contains(&over[0].point.y),
        "{:?}",
        over[0]
    );
}

/// Bodies that have settled in a row, each across the one before.
fn row(figures: usize) -> Stage {
    let lay = |index: usize| Launch {
        pile: 1,
        ..lying_at(dvec3(0.0, 0.2 + 0.3 * (index % 2) as f64, 0.9 * index as f64))
    };
    let mut stage =
        Stage::new(&Scene::new(Level::floor(), (0..figures).map(lay)), &Settings::default());
    stage.settle_all();
    stage.log.clear();
    stage
}

#[test]
fn a_bullet_wakes_only_the_bodies_that_it_disturbs_and_none_sinks_into_a_sleeper() {
    for mut stage in [row(12), pile(20)] {
        stage.settle_all();
        stage.log.clear();
        let (figures, before) = (stage.run.bodies.len(), deepest_overlap(&stage).value);
        let part = stage
            .run
            .ragdolls
            .rig(stage.run.bodies[0])
            .unwrap()
            .desc()
            .find_part("forearm_l")
            .unwrap();
        stage
            .run
            .ragdolls
            .apply_impulse(stage.run.bodies[figures - 1], part, Vec3::X * 3.0, None)
            .unwrap();
        stage.advance(0.1);
        assert!(stage.settle_all() < 3.0);
        let woken = (0..figures).filter(|&index| stage.count(index, EventKind::Woke) > 0).count();
        assert!((1..=figures / 2).contains(&woken), "{woken} of {figures} woke");
        assert!(deepest_overlap(&stage).value < before.max(0.01) + 0.002);
    }
}

#[test]
fn a_body_that_is_dragged_slowly_from_under_another_lets_it_down() {
    let mut stage = pile(2);
    stage.settle_all();
    let high = stage.posture_of(1).centre_of_mass().y;
    for step in 0..steps(20.0) {
        stage.follow(dvec3(0.15 * STEP * step as f64, 0.1, 0.0));
        stage.call(STEP);
    }
    stage.settle_all();
    let (under, over) = (stage.posture_of(0), stage.posture_of(1));
    let is_carried = under.overlap_with(&over).1 > 0.0
        || under.centre_of_mass().distance(over.centre_of_mass()) < 1.0;
    assert!(under.origin(0).x > 2.0 && (is_carried || over.centre_of_mass().y < high - 0.03));
}

#[test]
fn bodies_that_are_put_on_one_spot_all_come_to_rest_nearby() {
    let scene = Scene::new(Level::floor(), vec![Launch { pile: 1, ..Launch::default() }; 60]);
    let mut stage = Stage::new(&scene, &Settings::default());
    stage.advance(15.0);
    assert!(stage.all_in(State::Active).is_empty());
    for pose in (0..60).map(|index| stage.posture_of(index)) {
        assert!(pose.origin(0).length() < 5.0 && clearance(&pose) > -0.02, "{}", pose.origin(0));
    }
}

#[test]
fn a_heap_bears_its_own_weight_and_rests_with_no_last_resort() {
    for variant in 0..12 {
        let mut scene = Scene::pile(Level::floor(), 20, DVec3::ZERO);
        for (index, launch) in scene.launches.iter_mut().enumerate() {
            launch.velocity.x += 0.003 * (variant * (index % 3)) as f32;
        }
        let mut stage = Stage::new(&scene, &Settings::default());
        for _ in 0..steps(10.0) {
            stage.call(STEP);
            assert_eq!(stage.run.ragdolls.stats().forced, 0, "variant {variant}");
        }
        assert!(stage.all_in(State::Active).is_empty(), "variant {variant}");
    }
}
