//! The cap on active bodies, and bodies that nobody sees.

use crate::allocation::allocations;
use crate::expect::{Expect, REST_DEPTH, WORST_DEPTH};
use crate::stage::{RATES, Stage, clearance, largest, lying_at, steps};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{EventKind, Rig, STEP, Seed, Settings, State, Viewer};
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Scene, Solid, Worst};

/// `pose` is measured from the ground under it.
pub fn expect_flat(expect: &mut Expect, what: &str, pose: &Posture<'_>) {
    expect.within(
        format_args!("{what}: lowest point, m"),
        clearance(pose),
        -REST_DEPTH..=REST_DEPTH,
    );
    expect.within(format_args!("{what}: highest point, m"), pose.bounds().1.y, ..0.45);
    expect.within(format_args!("{what}: joint gap, m"), largest(pose.gaps()), ..=1e-4);
    let excess = largest(pose.excesses()).to_degrees();
    expect.within(format_args!("{what}: limit excess, °"), excess, ..=1.5);
}

pub fn capped(scene: &Scene, cap: u32, viewers: &[DVec3]) -> Stage {
    let mut stage = Stage::new(scene, &Settings::default());
    stage.change_settings(|settings| settings.max_active = cap);
    let viewers: Vec<_> = viewers.iter().map(|&position| Viewer::at(position)).collect();
    stage.run.ragdolls.set_viewers(&viewers).unwrap();
    stage
}

#[test]
fn when_200_fall_among_1000_the_nearest_64_simulate_and_the_rest_lie_flat() {
    let place = |index: u32| dvec3(f64::from(index % 40) * 3.0, 0.14, f64::from(index / 40) * 3.0);
    let scene = Scene::new(Level::floor(), (0..1000).map(|index| lying_at(place(index))));
    let mut stage = capped(&scene, u32::MAX, &[DVec3::Y]);
    stage.settle_all();
    stage.change_settings(|settings| settings.max_active = 64);
    let old = stage.bits();

    // Ranks are shuffled, and a metre apart, so that no measure of distance can disagree.
    let (mut random, rank) = (Random::default(), |index: usize| index * 77 % 200);
    let launch = |index: usize| {
        let (sin, cos) = (index as f64).sin_cos();
        let away = dvec3(cos, 0.0, sin) * (10.0 + rank(index) as f64);
        match index % 3 {
            0 => Launch::at(away),
            1 => Launch::flung(away.with_y(0.3), &mut random),
            _ => Launch::turned(away.with_y(3.0), random.attitude()),
        }
    };
    let launches: Vec<_> = (0..200).map(launch).collect();
    let (run, rig) = (&mut stage.run, Rig::new(&scene.desc).unwrap());
    run.bodies.extend((0..200).map(|_| run.ragdolls.create(&rig).unwrap()));
    let allocated = allocations(|| {
        for (&body, launch) in run.bodies[1000..].iter().zip(&launches) {
            run.ragdolls.seed(body, &launch.place(Seed::default())).unwrap();
        }
        run.call(STEP).unwrap();
    });

    let mut expect = Expect::default();
    expect.equal("allocations", allocated, 0);
    let stats = run.ragdolls.stats();
    expect.equal(
        "active, settled, solved",
        (stats.active, stats.settled, stats.solved),
        (200, 1000, 64),
    );
    // The nearest are kept in the air, so that none gives up its place.
    for index in (0..200).filter(|&index| rank(index) < 64) {
        stage.body = stage.run.bodies[1000 + index];
        stage.change_options(|options| options.gravity_scale = 0.0);
        stage
            .run
            .ragdolls
            .seed(stage.body, &Seed::default().with_position(DVec3::Y * 5.0))
            .unwrap();
    }
    let later = allocations(|| (0..steps(3.0)).for_each(|_| _ = stage.run.call(STEP).unwrap()));
    expect.equal("allocations as they fall", later, 0);
    let nearest = (0..200).filter(|&index| rank(index) < 64).map(|index| index + 1000);
    expect.equal("active", stage.all_in(State::Active), nearest.collect());
    for index in (0..200).filter(|&index| rank(index) >= 64) {
        let (launch, what) = (launches[index], format!("figure {index}"));
        let pelvis = launch.position + (launch.rotation * Vec3::Y * 0.97).as_dvec3();
        let pose = stage.posture_from(1000 + index, pelvis.with_y(0.0), Quat::IDENTITY);
        expect_flat(&mut expect, &what, &pose);
        let farthest = 0.5 + f64::from(launch.velocity.length()) * 1.5;
        expect.within(
            format_args!("{what}: moved, m"),
            pose.origin(0).with_y(0.0).length(),
            ..farthest,
        );
    }

    expect.equal("an old body is unchanged", stage.bits() == old, true);
}

/// The figures that still fall once those over the cap have been laid down.
fn solved(stage: &mut Stage) -> Vec<usize> {
    stage.advance(0.8);
    stage.all_in(State::Active)
}

fn row() -> Scene {
    Scene::new(Level::floor(), (0..10).map(|index| Launch::at(DVec3::X * 10.0 * f64::from(index))))
}

#[test]
fn the_cap_keeps_those_nearest_to_any_viewer() {
    let mut stage = capped(&row(), 4, &[DVec3::X * 4.0, DVec3::X * 76.0]);
    assert_eq!(solved(&mut stage), [0, 1, 7, 8]);
}

#[test]
fn priority_outranks_distance_and_needs_no_viewer() {
    for (viewers, cap, kept) in
        [(&[DVec3::ZERO][..], 4, &[1, 2, 6, 9][..]), (&[], 2, &[6, 9]), (&[], 1, &[6])]
    {
        let mut stage = capped(&row(), cap, viewers);
        for (index, priority) in [(0, -1.0), (6, 2.0), (9, 0.5)] {
            stage.body = stage.run.bodies[index];
            stage.change_options(|options| options.priority = priority);
        }
        assert_eq!(solved(&mut stage), kept, "cap {cap}, viewers {viewers:?}");
    }
}

#[test]
fn a_new_body_beyond_the_cap_has_the_farthest_laid_down() {
    let mut scene = row();
    scene.launches.truncate(3);
    let mut stage = capped(&scene, 3, &[DVec3::ZERO]);
    stage.advance(0.2);
    let ragdolls = &mut stage.run.ragdolls;
    let new = ragdolls.create(&ragdolls.rig(stage.body).unwrap().clone()).unwrap();
    ragdolls.seed(new, &Seed::default().with_position(DVec3::Z * 5.0)).unwrap();
    stage.run.bodies.push(new);
    assert_eq!(solved(&mut stage), [0, 1, 3]);
    expect_flat(&mut Expect::default(), "the farthest", &stage.posture_of(2));
}

#[test]
fn a_body_beyond_the_cap_is_laid_along_a_slope_and_under_a_roof() {
    let roof = Solid::block(vec3(20.0, 0.2, 20.0), DVec3::Y * 2.2);
    let mut expect = Expect::default();
    for (name, level, degrees) in
        [("slope", Level::slope(20.0), 20f32), ("roof", Level::floor().with(roof), 0.0)]
    {
        let mut stage = capped(&Scene::new(level, [Launch::at(DVec3::Y * 0.1)]), 0, &[]);
        stage.advance(1.0);
        expect.equal(format_args!("{name}: settled"), stage.is_settled(), true);
        let pose = stage.posture_from(0, DVec3::ZERO, Quat::from_rotation_z(degrees.to_radians()));
        expect_flat(&mut expect, name, &pose);
    }
}

/// Turns a camera 20 m along -Z toward the origin, or away.
pub fn look(stage: &mut Stage, toward: bool) {
    let direction = if toward { Vec3::Z } else { Vec3::NEG_Z };
    let viewer = Viewer::at(dvec3(0.0, 1.7, -20.0)).looking(direction, 0.8);
    stage.run.ragdolls.set_viewers(&[viewer]).unwrap();
}

fn thrown(level: Level, velocity: Vec3) -> Stage {
    let spin = vec3(3.0, 1.0, -2.0);
    Stage::one(level, Launch { velocity, spin, ..Launch::at(dvec3(-4.0, 0.3, 0.0)) })
}

#[test]
fn a_body_thrown_out_of_view_costs_no_solving_and_is_found_on_the_ground() {
    let mut expect = Expect::default();
    for fps in RATES {
        let mut stage = thrown(Level::floor(), vec3(6.0, 8.0, 0.0));
        look(&mut stage, true);
        stage.advance(0.2);
        expect.equal(
            format_args!("{fps} fps: solved in view"),
            stage.run.ragdolls.stats().solved,
            1,
        );
        look(&mut stage, false);
        let (mut solved, mut outside) = (0, Worst::default());
        for frame in 0..(5.0 * fps) as usize {
            stage.call(1.0 / fps);
            solved += stage.run.ragdolls.stats().solved;
            outside.add(stage.beyond_bounds(0), format_args!("frame {frame}"));
        }
        expect.equal(format_args!("{fps} fps: solved out of view"), solved, 0);
        expect.worst(format_args!("{fps} fps: reach beyond the bounds, m"), &outside, 1e-4);
        look(&mut stage, true);
        expect_flat(&mut expect, &format!("{fps} fps, as found"), &stage.posture());
        expect_flat(&mut expect, &format!("{fps} fps, a second later"), &stage.advance(1.0));
        expect.equal(format_args!("{fps} fps: settlings"), stage.count(0, EventKind::Settled), 1);
        // It flies for about 1.7 s, and could slide 3 m more.
        expect.within(format_args!("{fps} fps: thrown, m"), stage.position().x + 4.0, 8.0..14.0);
    }
}

#[test]
fn a_body_that_leaves_a_still_cameras_view_stops_being_solved_only_once_all_of_it_has() {
    let mut stage = thrown(Level::floor(), vec3(25.0, 10.0, 0.0));
    look(&mut stage, true);
    let mut expect = Expect::default();
    for step in 0..100 {
        let pose = stage.step();
        let angle = |part| (pose.centre(part) - dvec3(0.0, 1.7, -20.0)).angle_between(DVec3::Z);
        let nearest = (0..11).map(angle).fold(f64::MAX, f64::min);
        if !(0.8..0.95).contains(&nearest) {
            let solved = stage.run.ragdolls.stats().solved;
            let what = format_args!("solved in step {step}, {nearest:.3} rad off the axis");
            expect.equal(what, solved, u32::from(nearest < 0.8));
        }
    }
    expect.equal("solved at the end", stage.run.ragdolls.stats().solved, 0);
}

#[test]
fn a_body_seen_again_in_mid_air_is_where_it_would_have_been() {
    let [mut seen, mut unseen] = [(); 2].map(|()| thrown(Level::floor(), vec3(3.0, 10.0, 0.0)));
    let mut expect = Expect::default();
    for (toward, seconds) in [(false, 0.8), (true, STEP), (true, 0.5)] {
        look(&mut unseen, toward);
        let [a, b] = [&mut seen, &mut unseen].map(|stage| stage.advance(seconds).centre_of_mass());
        expect.within(format_args!("apart at {:.2} s, m", seen.time), a.distance(b), ..0.1);
        expect.equal("solved", unseen.run.ragdolls.stats().solved, u32::from(toward));
    }
}

#[test]
fn one_viewer_of_several_is_enough_to_keep_a_body_solved() {
    let mut stage = thrown(Level::floor(), Vec3::Y * 5.0);
    let viewer = |direction| Viewer::at(DVec3::Z * -20.0).looking(direction, 0.8);
    stage.run.ragdolls.set_viewers(&[Vec3::NEG_Z, Vec3::Z, Vec3::Y].map(viewer)).unwrap();
    stage.step();
    assert_eq!(stage.run.ragdolls.stats().solved, 1);
}

#[test]
fn an_unseen_body_is_found_on_its_own_side_of_a_wall() {
    let mut expect = Expect::default();
    for wall in [Solid::wall(), Solid::sheet_wall()] {
        for speed in [6.0, 30.0, 100.0] {
            let mut stage = thrown(Level::floor().with(wall.clone()), vec3(speed, 4.0, 0.0));
            look(&mut stage, false);
            let pose = stage.advance(5.0);
            expect_flat(&mut expect, &format!("{speed} m/s"), &pose);
            let reach = pose.bounds().1.x;
            expect.within(format_args!("{speed} m/s: reach into it, m"), reach, ..=WORST_DEPTH);
        }
    }
}
