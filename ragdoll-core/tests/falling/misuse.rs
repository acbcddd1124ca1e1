//! Bad input is refused by name, and changes nothing.

use crate::stage::{Stage, largest};
use ragdoll_core::ErrorKind::{self, Invalid, ShortBuffer, StaleHandle, TooLarge};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{Bounds, Viewer, limits::MAX_VIEWERS};
use ragdoll_core::{Options, RagdollId, RagdollSet, Result, Seed, Settings, State, Transform};
use ragdoll_testkit::workload::{Posture, Scene};

fn in_mid_fall() -> Stage {
    let mut stage = Stage::new(&Scene::flat(2), &Settings::default());
    stage.advance(0.4);
    stage
}

/// `call` must fail with one of `kinds` and a message that has `word`, and leave the fall as it was.
#[track_caller]
fn refused(
    kinds: &[ErrorKind],
    word: &str,
    call: impl FnOnce(&mut RagdollSet, RagdollId) -> Result<()>,
) {
    let (mut stage, mut untouched) = (in_mid_fall(), in_mid_fall());
    let error = call(&mut stage.run.ragdolls, stage.body).expect_err("the call was accepted");
    assert!(kinds.contains(&error.kind()), "{error:?} is not one of {kinds:?}");
    assert!(error.to_string().contains(word), "\"{error}\" does not mention `{word}`");
    assert_eq!(stage.run.ragdolls.settings(), untouched.run.ragdolls.settings());
    for seconds in [0.0, 0.5] {
        let (_, apart) = stage.advance(seconds).farthest_move(&untouched.advance(seconds));
        assert!(stage.bits() == untouched.bits(), "\"{error}\" moved the body by {apart} m");
    }
}

#[test]
fn a_bad_seed_is_refused() {
    let rest = in_mid_fall().figure.posed(&[]);
    let with_head = |head| [&rest[..2], &[head], &rest[3..]].concat();
    let (nan, flat) = (with_head(Mat4::NAN), with_head(Mat4::ZERO));
    let seed = Seed::default();
    for (word, seed) in [
        ("position", seed.with_position(DVec3::NAN)),
        ("position", seed.with_position(DVec3::X * 1e12)),
        ("rotation", seed.with_rotation(Quat::NAN)),
        ("rotation", seed.with_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0))),
        ("velocity", seed.with_velocity(Vec3::INFINITY)),
        ("velocity", seed.with_velocity(Vec3::X * 1e6)),
        ("spin", seed.with_spin(Vec3::NAN)),
        ("head", Seed::from_parts(&nan)),
        ("head", Seed::from_parts(&flat)),
        ("11", Seed::from_parts(&rest[..10])),
        ("skeleton", Seed::from_pose(&[Transform::IDENTITY])),
    ] {
        refused(&[Invalid, ShortBuffer], word, |ragdolls, body| ragdolls.seed(body, &seed));
    }
}

#[test]
fn a_bad_impulse_or_pin_is_refused() {
    for (word, part, impulse, point) in [
        ("part", 11, Vec3::X, None),
        ("part", usize::MAX, Vec3::X, None),
        ("impulse", 0, Vec3::NAN, None),
        ("impulse", 0, Vec3::INFINITY, None),
        ("point", 0, Vec3::X, Some(DVec3::NAN)),
    ] {
        refused(&[Invalid], word, |set, body| set.apply_impulse(body, part, impulse, point));
    }
    refused(&[Invalid], "part", |ragdolls, body| ragdolls.pin(body, 11));
}

#[test]
fn an_absurd_impulse_is_refused_or_leaves_the_body_whole() {
    for (size, point) in [(1e9, None), (1e30, None), (100.0, Some(DVec3::Y * 1e8))] {
        let mut stage = in_mid_fall();
        let outcome = stage.run.ragdolls.apply_impulse(stage.body, 4, Vec3::X * size, point);
        stage.advance(0.5);
        let origin = stage.run.ragdolls.position(stage.body).unwrap();
        let pose = Posture::new(stage.figure, &stage.matrices_of(0, origin));
        let gap = largest(pose.gaps());
        assert!(gap <= 1e-4 && origin.length() < 1e3, "{size} N·s, {outcome:?}: {gap} at {origin}");
    }
}

#[test]
fn a_bad_target_teleport_or_shift_is_refused() {
    for at in [DVec3::NAN, DVec3::INFINITY, DVec3::X * 1e12] {
        refused(&[Invalid], "target", |set, body| set.follow(body, Some(at)));
        refused(&[Invalid], "position", |set, body| set.teleport(body, at, Quat::IDENTITY));
        refused(&[Invalid], "by", |set, _| set.shift_origin(at));
    }
    for turn in [Quat::NAN, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)] {
        refused(&[Invalid], "turn", |set, body| set.teleport(body, DVec3::ZERO, turn));
    }
}

#[test]
fn a_bad_blast_or_region_is_refused() {
    for (word, centre, radius, speed) in [
        ("centre", DVec3::NAN, 100.0, 5.0),
        ("radius", DVec3::ZERO, f32::NAN, 5.0),
        ("radius", DVec3::ZERO, -100.0, 5.0),
        ("speed", DVec3::ZERO, 100.0, f32::NAN),
        ("speed", DVec3::ZERO, 100.0, f32::INFINITY),
    ] {
        refused(&[Invalid], word, |set, _| set.blast(centre, radius, speed));
    }
    let region = Bounds { min: DVec3::NAN, max: DVec3::ONE };
    refused(&[Invalid], "NaN", |set, _| set.wake_in(&region));
}

#[test]
fn bad_viewers_and_priorities_are_refused() {
    // It sees no body, so a list that was taken in part would change the fall.
    let away = Viewer::at(DVec3::Y * 100.0).looking(Vec3::Y, 0.5);
    for (word, viewer) in [
        ("position", Viewer::at(DVec3::NAN)),
        ("direction", away.looking(Vec3::NAN, 0.5)),
        ("direction", away.looking(Vec3::ZERO, 0.5)),
        ("half_angle", away.looking(Vec3::Y, f32::NAN)),
        ("half_angle", away.looking(Vec3::Y, -1.0)),
    ] {
        refused(&[Invalid], word, |set, _| set.set_viewers(&[away, viewer]));
    }
    refused(&[TooLarge], "256", |set, _| set.set_viewers(&[away; MAX_VIEWERS + 1]));
    let mut options = Options::default();
    (options.priority, options.stopped_by) = (f32::NAN, 0);
    refused(&[Invalid], "priority", |set, body| set.set_options(body, &options));
}

#[test]
fn a_bad_time_step_is_refused() {
    for dt in [f64::NAN, f64::INFINITY, -0.01] {
        refused(&[Invalid], "dt", |ragdolls, _| ragdolls.step(dt, &()).map(drop));
    }
}

#[test]
fn bad_settings_are_refused() {
    let changed = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        settings
    };
    for (word, settings) in [
        ("gravity", changed(|settings| settings.gravity = Vec3::NAN)),
        ("drag", changed(|settings| settings.drag = -1.0)),
        ("max_steps", changed(|settings| settings.max_steps = 0)),
        ("impact_speed", changed(|settings| settings.impact_speed = f32::NAN)),
        ("impact_speed", changed(|settings| settings.impact_speed = -1.0)),
        ("follow_limit", changed(|settings| settings.follow_limit = f32::NAN)),
        ("follow_limit", changed(|settings| settings.follow_limit = -1.0)),
    ] {
        refused(&[Invalid], word, |ragdolls, _| ragdolls.set_settings(&settings));
        refused(&[Invalid], word, |_, _| RagdollSet::new(&settings).map(drop));
    }
}

#[test]
fn a_bad_read_is_refused_and_writes_nothing() {
    let mut matrices = [Mat4::ZERO; 11];
    refused(&[ShortBuffer], "11", |set, body| set.read_matrices(body, &mut matrices[..10]));
    refused(&[Invalid], "origin", |set, body| {
        set.read_matrices_from(body, DVec3::NAN, &mut matrices)
    });
    assert_eq!(matrices, [Mat4::ZERO; 11]);
}

#[test]
fn a_stale_handle_is_refused_everywhere_even_when_its_slot_is_reused() {
    let mut stage = in_mid_fall();
    let (set, old) = (&mut stage.run.ragdolls, stage.body);
    let rig = set.rig(old).unwrap().clone();
    set.destroy(old).unwrap();
    let new = set.create(&rig).unwrap();
    let mut matrices = [Mat4::ZERO; 11];
    for body in [old, RagdollId::from_bits(0), RagdollId::from_bits(u64::MAX)] {
        let outcomes = [
            ("rig", set.rig(body).map(drop)),
            ("options", set.options(body).map(drop)),
            ("set_options", set.set_options(body, &Options::default())),
            ("seed", set.seed(body, &Seed::default())),
            ("apply_impulse", set.apply_impulse(body, 0, Vec3::X, None)),
            ("pin", set.pin(body, 0)),
            ("unpin", set.unpin(body)),
            ("wake", set.wake(body)),
            ("state", set.state(body).map(drop)),
            ("position", set.position(body).map(drop)),
            ("bounds", set.bounds(body).map(drop)),
            ("length_error", set.length_error(body).map(drop)),
            ("read_matrices", set.read_matrices(body, &mut matrices)),
            ("read_bones", set.read_bones(body, &mut matrices)),
            ("follow", set.follow(body, Some(DVec3::ZERO))),
            ("teleport", set.teleport(body, DVec3::ZERO, Quat::IDENTITY)),
            ("end", set.end(body)),
            ("destroy", set.destroy(body)),
        ];
        for (call, outcome) in outcomes {
            assert_eq!(outcome.map_err(|error| error.kind()), Err(StaleHandle), "{call} {body:?}");
        }
    }
    assert_eq!(set.state(new), Ok(State::Unseeded));
    assert_eq!(set.state(stage.run.bodies[1]), Ok(State::Active));
}
