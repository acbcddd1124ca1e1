//! What a game reads and changes about one live body: velocities, gravity, drag, limits, mass and size.

use crate::drive::{Build, Drive, Variant, deck};
use crate::expect::{Expect, REST_DEPTH};
use crate::stage::{Stage, clearance, largest, lying, velocity, weightless};
use ragdoll_core::glam::{DVec3, Mat4, Vec3, vec3};
use ragdoll_core::{
    Cast, Floor, PartHit, RagdollDesc, RagdollSet, Rig, STEP, Seed, Settings, Shape,
};
use ragdoll_testkit::workload::{
    Figure, Launch, Level, Posture, Scene, depth_at_rest, random_tree,
};
use ragdoll_world::Placement;

#[test]
fn velocities_are_those_of_the_drawn_parts() {
    let launch =
        Launch { velocity: vec3(3.0, 1.0, 0.0), spin: vec3(0.0, 2.0, 1.0), ..Launch::default() };
    let mut stage = Stage::new(&Scene::new(Level::default(), [launch]), &weightless());
    let (before, after) = (stage.advance(0.2), stage.step());
    let ragdolls = &stage.run.ragdolls;
    assert!(
        ragdolls.velocity(stage.body).unwrap().as_dvec3().distance(velocity(&before, &after, STEP))
            < 0.01
    );
    for part in 0..11 {
        let (velocity, spin) = ragdolls.part_velocity(stage.body, part).unwrap();
        let turn = (after.rotation(part) * before.rotation(part).inverse()).to_scaled_axis();
        assert!(
            velocity.as_dvec3().distance((after.centre(part) - before.centre(part)) / STEP) < 0.1,
            "part {part}"
        );
        assert!(spin.as_dvec3().distance(turn / STEP) < 0.2, "part {part}");
    }
    assert!(
        ragdolls.part_velocity(stage.body, 11).unwrap_err().to_string().contains("`part` is 11")
    );
}

#[test]
fn a_settled_body_has_the_velocity_of_what_carries_it() {
    for speed in [0.0, 7.0] {
        let scene =
            Scene::new(Level::default(), [Launch { velocity: Vec3::Z * speed, ..lying(0.15) }]);
        let path = move |time: f64| Placement::at(DVec3::Z * f64::from(speed) * time);
        let mut drive = Drive::new(&scene, &deck(5.0), Variant(Build::Boxes, 60.0), path);
        drive.until(3.0);
        assert!(drive.stage.is_settled());
        assert!(
            drive.stage.run.ragdolls.velocity(drive.stage.body).unwrap().distance(Vec3::Z * speed)
                < 1e-3
        );
    }
}

#[test]
fn one_body_has_its_own_gravity_and_drag_whether_it_is_solved_or_not() {
    for cap in [u32::MAX, 0] {
        let launch = Launch { velocity: Vec3::X * 10.0, ..Launch::at(DVec3::Y * 20.0) };
        let mut stage = Stage::new(&Scene::new(Level::floor(), [launch; 3]), &Settings::default());
        stage.change_settings(|settings| (settings.drag, settings.max_active) = (0.0, cap));
        stage.change_options(|options| options.gravity_scale = 0.25);
        stage.body = stage.run.bodies[1];
        stage.change_options(|options| (options.gravity_scale, options.drag) = (0.0, Some(1.0)));
        stage.advance(1.0);
        let expected = [vec3(10.0, -2.45, 0.0), Vec3::X * 3.7, vec3(10.0, -9.81, 0.0)];
        for (&body, expected) in stage.run.bodies.iter().zip(expected) {
            let velocity = stage.run.ragdolls.velocity(body).unwrap();
            assert!(velocity.distance(expected) < 0.1, "cap {cap}: {velocity}, not {expected}");
        }
    }
}

#[test]
fn a_user_id_is_kept_through_seeds_and_saves_and_wakes_nothing() {
    let mut stage = Stage::one(Level::floor(), lying(0.15));
    stage.settle();
    stage.change_options(|options| options.user_id = u64::MAX - 1);
    assert!(stage.is_settled());
    let (ragdolls, mut saved, mut other) = (&mut stage.run.ragdolls, vec![], RagdollSet::default());
    ragdolls.seed(stage.body, &Seed::default()).unwrap();
    ragdolls.save(&mut saved);
    other.restore(&saved, [ragdolls.rig(stage.body).unwrap()]).unwrap();
    assert_eq!(other.options(stage.body).unwrap().user_id, u64::MAX - 1);
}

#[test]
fn a_filter_keeps_a_shooter_from_hitting_himself() {
    let stage = Stage::new(
        &Scene::new(Level::default(), [0.0, 3.0].map(|z| Launch::at(DVec3::Z * z))),
        &weightless(),
    );
    let (ragdolls, [shooter, target]) =
        (&stage.run.ragdolls, [0, 1].map(|figure| stage.run.bodies[figure]));
    let (shot, mut hits) = (Cast::ray(DVec3::Y * 1.3, Vec3::Z, 10.0), [PartHit::default(); 2]);
    assert_eq!(ragdolls.cast(&shot).unwrap().map(|hit| hit.body), Some(shooter));
    assert_eq!(
        ragdolls.cast_filtered(&shot, &|body, _| body != shooter).unwrap().map(|hit| hit.body),
        Some(target)
    );
    let is_targets_head = |body, part| body == target && part == stage.figure.part("head");
    assert_eq!(ragdolls.overlap_filtered(shot.origin, 5.0, &is_targets_head, &mut hits), Ok(1));
    assert!(is_targets_head(hits[0].body, hits[0].part));
}

#[test]
fn limits_and_mass_change_in_mid_fall_with_no_jump() {
    let mut stiff = RagdollDesc::humanoid();
    stiff.scale_limits(0.3).unwrap();
    stiff.set_mass(210.0).unwrap();
    let (rig, figure, mut expect) =
        (Rig::new(&stiff).unwrap(), Figure::new(&stiff), Expect::default());
    for (trial, launch) in Scene::flat(20).launches.into_iter().enumerate() {
        let mut stage = Stage::one(Level::floor(), launch);
        let (before, speed) = (
            stage.advance(0.2 + 0.1 * trial as f64),
            stage.run.ragdolls.velocity(stage.body).unwrap(),
        );
        stage.run.ragdolls.set_rig(stage.body, &rig).unwrap();
        expect.within(
            format_args!("{trial}: jump, m"),
            stage.posture().farthest_move(&before).1,
            ..1e-5,
        );
        let change = stage.run.ragdolls.velocity(stage.body).unwrap().distance(speed);
        expect.within(format_args!("{trial}: change of velocity, m/s"), change.into(), ..1e-3);
        stage.settle();
        let excess = largest(Posture::new(&figure, &stage.matrices()).excesses()).to_degrees();
        expect.within(format_args!("{trial}: past the new limits, °"), excess, ..1.5);
        stage.hit("torso", DVec3::Y * 420.0, None);
        expect.within(
            format_args!("{trial}: from 420 N s, m/s"),
            stage.run.ragdolls.velocity(stage.body).unwrap().y.into(),
            1.98..2.02,
        );
    }
}

#[test]
fn a_rig_of_another_figure_is_refused_by_name() {
    let (mut stage, mut longer) =
        (Stage::one(Level::floor(), Launch::default()), RagdollDesc::humanoid());
    longer.parts[2].position.y += 0.1;
    for (desc, words) in [(longer, "part `head`"), (RagdollDesc::quadruped(), "13 parts")] {
        let error = stage.run.ragdolls.set_rig(stage.body, &Rig::new(&desc).unwrap()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_scaled_seed_falls_as_a_rig_of_that_size_does() {
    let mut expect = Expect::default();
    // A box's rounding is scaled by a seed and not by a rig, so the two would fall a little differently.
    let is_round = |desc: &RagdollDesc| {
        desc.parts.iter().all(|part| matches!(part.shapes[0], Shape::Capsule { .. }))
    };
    let tree = (0..).map(|seed| random_tree(seed, true)).find(is_round).unwrap();
    for (desc, scale) in
        [RagdollDesc::humanoid(), RagdollDesc::quadruped(), tree].into_iter().zip([0.5, 0.7, 3.0])
    {
        let rigs = [Rig::new(&desc).unwrap(), Rig::new(&desc).unwrap().scaled(scale).unwrap()];
        let (figure, mut ragdolls) = (Figure::new(rigs[1].desc()), RagdollSet::default());
        let launch = Launch {
            spin: vec3(2.0, 1.0, 0.0),
            ..Launch::at(DVec3::Y * (depth_at_rest(rigs[1].desc()) + 0.01))
        };
        let bodies = rigs.each_ref().map(|rig| ragdolls.create(rig).unwrap());
        ragdolls.seed(bodies[0], &launch.place(Seed::default()).with_scale(scale)).unwrap();
        ragdolls.seed(bodies[1], &launch.place(Seed::default())).unwrap();
        assert_eq!(bodies.map(|body| ragdolls.scale(body).unwrap()), [scale, 1.0]);
        let mut play = |steps: usize| {
            (0..steps).for_each(|_| _ = ragdolls.step(STEP, &Floor(0.0)).unwrap());
            let mut matrices = vec![Mat4::NAN; figure.part_count()];
            let poses = bodies.map(|body| {
                ragdolls.read_matrices(body, &mut matrices).unwrap();
                Posture::new(&figure, &matrices)
            });
            (poses, ragdolls.bounds(bodies[0]).unwrap(), ragdolls.stats().settled)
        };
        let ([own, built], ..) = play(12);
        expect.within(
            format_args!("{scale}: apart after 0.2 s, m"),
            own.farthest_move(&built).1,
            ..1e-3,
        );
        let ([own, _], bounds, settled) = play(900);
        expect.equal(format_args!("{scale}: settled"), settled, 2);
        expect.within(
            format_args!("{scale}: lowest point, m"),
            clearance(&own),
            -REST_DEPTH..=REST_DEPTH,
        );
        expect.within(
            format_args!("{scale}: error in its bounds, m"),
            bounds.max.distance(own.bounds().1),
            ..1e-3,
        );
    }
}
