//! Limits, hinges, roll, and parts that meet each other.

use crate::expect::Expect;
use crate::stage::{Stage, about, largest, play, weightless};
use ragdoll_core::glam::{DQuat, DVec3};
use ragdoll_testkit::workload::{Launch, Level, Posture, Scene, Worst};

/// Each hinge's child, and the sign of a bend that folds it.
const HINGES: [(&str, f64); 4] =
    [("calf_l", 1.0), ("calf_r", 1.0), ("forearm_l", -1.0), ("forearm_r", -1.0)];

fn held(hips_limited: bool) -> Stage {
    let mut scene = Scene::new(Level::default(), [Launch::default()]);
    for hip in ["hip_l", "hip_r"] {
        scene.desc.joint_mut(hip).unwrap().limited = hips_limited;
    }
    let mut stage = Stage::new(&scene, &weightless());
    stage.pin("pelvis");
    stage
}

/// Kicks a thigh at the knee, forward if `way` is 1 and back if it is -1. Returns how far that way
/// from hanging it gets, in degrees.
fn kick(stage: &mut Stage, name: &str, way: f64, expect: &mut Expect) -> f64 {
    let (pelvis, thigh, start) =
        (stage.figure.part("pelvis"), stage.figure.part(name), stage.posture());
    let along = start.rotation(thigh) * DVec3::Y;
    stage.hit(name, along.cross(DVec3::X) * way * 50.0, Some(start.origin(thigh) + along * 0.42));
    let film = stage.film(1.0);
    let (mut farthest, mut slip, mut roll) = (f64::MIN, Worst::default(), Worst::default());
    // A bent leg can whirl fast about its thigh; a jump is a sudden change in that.
    let mut rolled_before = 0.0;
    for (step, pair) in film.windows(2).enumerate() {
        let along = pair[1].rotation(pelvis).inverse() * pair[1].rotation(thigh) * DVec3::Y;
        farthest = farthest.max(along.z.atan2(-along.y).to_degrees() * way);
        slip.add(pair[1].origin(pelvis).distance(start.origin(pelvis)), step);
        let rolled = roll_between(pair[0].rotation(thigh), pair[1].rotation(thigh));
        roll.add((rolled - std::mem::replace(&mut rolled_before, rolled)).abs(), step);
    }
    expect.worst(format_args!("{name} kicked {way}: the held pelvis moved, m"), &slip, 0.001);
    expect.worst(format_args!("{name} kicked {way}: jump in roll, °"), &roll, 20.0);
    farthest
}

/// How far a part has turned about its own length, in degrees.
fn roll_between(earlier: DQuat, later: DQuat) -> f64 {
    let turn = earlier.inverse() * later;
    2.0 * turn.y.abs().atan2(turn.w.abs()).to_degrees()
}

#[test]
fn a_kicked_hip_stops_at_120_degrees_forward_and_20_back() {
    let mut expect = Expect::default();
    for thigh in ["thigh_l", "thigh_r"] {
        let mut stage = held(true);
        for (way, stop) in [(1.0, 120.0), (-1.0, 20.0)] {
            let reached = kick(&mut stage, thigh, way, &mut expect);
            expect.within(
                format_args!("{thigh} kicked {way}, °"),
                reached,
                stop - 5.0..=stop + 5.0,
            );
        }
    }
}

#[test]
fn a_kicked_hip_without_its_limit_keeps_going() {
    let mut expect = Expect::default();
    for (way, beyond) in [(1.0, 130.0), (-1.0, 60.0)] {
        let reached = kick(&mut held(false), "thigh_l", way, &mut expect);
        expect.within(format_args!("kicked {way}, °"), reached, beyond..);
    }
}

#[test]
fn knees_and_elbows_snapped_open_do_not_flip_through_straight() {
    let mut expect = Expect::default();
    for (name, folds) in HINGES {
        for (bent, speed) in [(0.0, 15.0), (60.0, 5.0), (60.0, 15.0), (130.0, 15.0)] {
            let mut stage = held(true);
            stage.seed(
                Launch::default(),
                &stage.figure.posed(&[(name, about(DVec3::X, bent * folds))]),
            );
            stage.pin("pelvis");
            let part = stage.figure.part(name);
            let mass = stage.run.ragdolls.rig(stage.body).unwrap().desc().parts[part].mass;
            let opening = stage.posture().rotation(part) * DVec3::Z * -folds;
            stage.hit(name, opening * speed * f64::from(mass), None);
            let film = stage.film(1.0);
            let past: Vec<_> = film.iter().map(|at| at.roll(part).to_degrees() * -folds).collect();
            let most = past.iter().copied().fold(f64::MIN, f64::max);
            // A hinge gives 3° past straight.
            let what =
                |when| format!("{name} from {bent}° at {speed} m/s: past straight {when}, °");
            expect.within(what("at most"), most, ..=3.0 + 20.0);
            expect.within(what("at the end"), past[past.len() - 1], ..=3.0 + 1.5);
        }
    }
}

#[test]
fn no_hinge_flips_and_no_limb_s_roll_jumps_in_a_fall() {
    let scene = Scene::street(64);
    let figure = held(true).figure;
    let mut last: Vec<Option<Vec<_>>> = vec![None; 64];
    let (mut past, mut jump) = (Worst::default(), Worst::default());
    play(&scene, |place, pose| {
        for (name, folds) in HINGES {
            let bend = pose.roll(figure.part(name)).to_degrees();
            past.add(bend * -folds, format_args!("{place} {name}"));
        }
        let now: Vec<_> = (0..figure.part_count()).map(|part| pose.rotation(part)).collect();
        for (part, before) in last[place.figure].replace(now).into_iter().flatten().enumerate() {
            let roll = roll_between(before, pose.rotation(part));
            jump.add(roll, format_args!("{place} {}", figure.name(part)));
        }
    });
    let mut expect = Expect::default();
    expect.worst("past straight, °", &past, 3.0 + 20.0);
    // A limb that hits the ground at speed does spin, but a flip is half a turn.
    expect.worst("roll in one step, °", &jump, 90.0);
}

#[test]
fn legs_stop_each_other_unless_self_collision_is_off() {
    let mut expect = Expect::default();
    for (collide, overlap) in [(true, 0.0..=0.02), (false, 0.08..=1.0)] {
        let mut stage = held(true);
        stage.change_options(|options| options.self_collision = collide);
        for (part, inward) in
            [("thigh_l", -1.0), ("calf_l", -1.0), ("thigh_r", 1.0), ("calf_r", 1.0)]
        {
            stage.hit(part, DVec3::X * inward * 6.0, None);
        }
        let deepest = largest(stage.film(1.0).iter().flat_map(Posture::overlaps));
        expect.within(format_args!("self collision {collide}: overlap, m"), deepest, overlap);
    }
}
