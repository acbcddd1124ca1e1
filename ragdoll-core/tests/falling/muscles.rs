//! Muscles, animated parts and flinches.

use crate::allocation::allocations;
use crate::expect::Expect;
use crate::stage::{RATES, Stage, lying, steps, weightless};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::{
    EventKind, Muscles, Parts, RagdollDesc, STEP, Seed, Settings, State, Tone, Viewer,
};
use ragdoll_testkit::workload::{Launch, Level, Posture, Scene};

/// Of the runner, in m/s.
const SPEED: f64 = 4.0;

/// The humanoid's parts in a run of three steps a second, on the spot.
pub fn running(time: f64) -> Vec<Mat4> {
    let (desc, phase) = (RagdollDesc::humanoid(), (time * std::f64::consts::TAU * 1.5) as f32);
    let pitch = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
    let mut turns = [Quat::from_rotation_y(0.12 * phase.sin()); 11];
    turns[1] = pitch(8.0) * Quat::from_rotation_y(-0.15 * phase.sin());
    turns[2] = pitch(3.0);
    for (arm, leg, side) in [(3, 5, 1.0), (7, 9, -1.0)] {
        let (sin, cos) = (side * phase.sin(), side * phase.cos());
        turns[arm] = turns[1] * pitch(-10.0 - 28.0 * sin) * Quat::from_rotation_z(-0.4 * side);
        turns[leg] = turns[0] * pitch(-20.0 + 32.0 * sin);
        for (part, bend) in [(arm, -70.0 - 15.0 * sin), (leg, 55.0 - 40.0 * cos)] {
            let rest = desc.parts[part].rotation;
            turns[part + 1] = turns[part] * rest * pitch(bend) * rest.inverse();
        }
    }
    let mut places = [desc.parts[0].position + Vec3::Y * 0.03 * (2.0 * phase).cos(); 11];
    for joint in &desc.joints {
        let offset = desc.parts[joint.child].position - desc.parts[joint.parent].position;
        places[joint.child] = places[joint.parent] + turns[joint.parent] * offset;
    }
    let frame = |part: usize| (turns[part] * desc.parts[part].rotation, places[part]);
    (0..11).map(frame).map(|(turn, place)| Mat4::from_rotation_translation(turn, place)).collect()
}

pub fn set_tone(stage: &mut Stage, parts: Parts, tone: Tone, seconds: f32) {
    stage.run.ragdolls.set_tone(stage.body, parts, tone, seconds).unwrap();
}

pub fn change_muscles(stage: &mut Stage, change: impl FnOnce(&mut Muscles)) {
    let mut muscles = stage.run.ragdolls.muscles(stage.body).unwrap();
    change(&mut muscles);
    stage.run.ragdolls.set_muscles(stage.body, &muscles).unwrap();
}

fn standing(tone: Tone) -> Stage {
    let mut stage = Stage::one(Level::floor(), Launch::at(DVec3::ZERO));
    set_tone(&mut stage, Parts::ALL, tone, 0.0);
    stage
}

fn runner(tone: Tone) -> Stage {
    let mut stage = Stage::one(Level::floor(), Launch::at(DVec3::ZERO));
    let launch = Launch { velocity: Vec3::Z * SPEED as f32, ..Launch::at(DVec3::ZERO) };
    stage.seed(launch, &running(0.0));
    set_tone(&mut stage, Parts::ALL, tone, 0.0);
    stage
}

/// Plays a frame of the run. Returns the clip's pose and the drawn one.
fn stride(stage: &mut Stage, dt: f64) -> [Posture<'static>; 2] {
    let (parts, place) = (running(stage.time + dt), DVec3::Z * SPEED * (stage.time + dt));
    stage.run.ragdolls.animate(stage.body, &Seed::from_parts(&parts).with_position(place)).unwrap();
    stage.call(dt);
    let placed: Vec<_> =
        parts.iter().map(|&it| Mat4::from_translation(place.as_vec3()) * it).collect();
    [Posture::new(stage.figure, &placed), stage.posture()]
}

/// The far end of a forearm or a calf.
fn tip(posture: &Posture<'_>, part: usize) -> DVec3 {
    2.0 * posture.centre(part) - posture.origin(part)
}

fn limb(stage: &Stage, name: &str) -> Parts {
    stage.run.ragdolls.rig(stage.body).unwrap().branch(stage.figure.part(name))
}

#[test]
fn muscles_at_full_strength_keep_within_5_degrees_of_a_run() {
    let mut expect = Expect::default();
    for rate in RATES {
        let mut stage = runner(Tone::of(1.0));
        change_muscles(&mut stage, |muscles| muscles.root_force = 5000.0);
        let (frames, mut sum, mut farthest) = (4 * rate as usize, 0.0, 0.0_f64);
        for _ in 0..frames {
            let [clip, drawn] = stride(&mut stage, 1.0 / rate);
            sum += (1..11).map(|part| clip.turn(part).angle_between(drawn.turn(part))).sum::<f64>();
            farthest = farthest.max(clip.origin(0).distance(drawn.origin(0)));
        }
        let mean = (sum / (10 * frames) as f64).to_degrees();
        println!("{rate} Hz: {mean:.2}° on average, and the pelvis within {farthest:.3} m");
        expect.within(format_args!("{rate} Hz: mean error, degrees"), mean, ..5.0);
        expect.within(format_args!("{rate} Hz: the pelvis's error, m"), farthest, ..0.05);
        expect.equal("knockdowns", stage.count(0, EventKind::KnockedDown), 0);
    }
}

#[test]
fn a_runners_arms_go_limp_in_turn_with_no_jump_and_its_legs_keep_to_the_clip() {
    let mut expect = Expect::default();
    for rate in RATES {
        let mut stage = runner(Tone::ANIMATED);
        let [left, right] = ["upper_arm_l", "upper_arm_r"].map(|name| limb(&stage, name));
        let (mut hands, mut legs, mut apart) = (vec![], 0.0_f64, [[0.0_f64; 2]; 3]);
        for frame in 0..6 * rate as usize {
            if frame == rate as usize {
                set_tone(&mut stage, left, Tone::LIMP, 0.2);
            } else if frame == 3 * rate as usize {
                set_tone(&mut stage, left, Tone::ANIMATED, 0.2);
                set_tone(&mut stage, right, Tone::LIMP, 0.2);
            }
            let [clip, drawn] = stride(&mut stage, 1.0 / rate);
            let error = |part: usize| tip(&clip, part).distance(tip(&drawn, part));
            legs = [5, 6, 9, 10].map(error).into_iter().fold(legs, f64::max);
            let period = &mut apart[frame / (2 * rate as usize)];
            *period = [period[0].max(error(4)), period[1].max(error(8))];
            hands.push([4, 8].map(|part| tip(&drawn, part) - drawn.origin(0)));
        }
        let moves = hands.windows(2).flat_map(|it| [0, 1].map(|i| it[0][i].distance(it[1][i])));
        let fastest = moves.fold(0.0, f64::max) * rate;
        println!("{rate} Hz: legs {legs:.6} m, hands {fastest:.1} m/s, apart {apart:.3?}");
        expect.within(format_args!("{rate} Hz: legs from the clip, m"), legs, ..0.001);
        // A hand has about half a metre to come back, in 0.2 s.
        expect.within(format_args!("{rate} Hz: a hand's speed from the hips"), fastest, ..7.0);
        expect.within("the limp left hand from the clip", apart[0][0], 0.15..);
        expect.within("the right hand meanwhile", apart[0][1], ..0.001);
        expect.within("the left hand, once it is back", apart[2][0], ..0.001);
        expect.within("the limp right hand", apart[2][1], 0.15..);
    }
}

#[test]
fn a_shot_in_the_shoulder_gives_a_flinch_that_passes_in_a_second() {
    let mut expect = Expect::default();
    for (part, tone) in
        [("torso", Tone::ANIMATED), ("upper_arm_l", Tone::ANIMATED), ("torso", Tone::of(1.0))]
    {
        let mut stage = standing(tone);
        change_muscles(&mut stage, |muscles| muscles.root_force = 5000.0);
        let before = stage.advance(1.0);
        stage.hit(part, DVec3::NEG_Z * 10.0, Some(before.origin(3)));
        let film = stage.film(1.0);
        let shoulder = film.iter().map(|it| it.origin(3).distance(before.origin(3)));
        let (flinch, left) =
            (shoulder.fold(0.0, f64::max), stage.posture().farthest_move(&before).1);
        println!("{part}: flinched {flinch:.3} m, and {left:.4} m is left");
        expect.within(
            format_args!("{part}, {tone:?}: the shoulder's flinch, m"),
            flinch,
            0.03..0.25,
        );
        expect.within(format_args!("{part}, {tone:?}: after a second, m"), left, ..0.01);
        expect.equal("knockdowns", stage.count(0, EventKind::KnockedDown), 0);
    }
}

#[test]
fn a_hard_hit_or_a_quick_burst_reports_a_knockdown_once() {
    for (hits, impulse, gap, reports) in [(1, 150.0, 0.1, 1), (5, 40.0, 0.05, 1), (5, 40.0, 1.0, 0)]
    {
        let mut stage = standing(Tone::ANIMATED);
        for _ in 0..hits {
            stage.hit("torso", DVec3::Z * impulse, None);
            stage.advance(gap);
        }
        assert_eq!(stage.count(0, EventKind::KnockedDown), reports, "{hits} of {impulse} N·s");
    }
}

#[test]
fn a_root_too_weak_to_follow_reports_a_knockdown() {
    let mut stage = runner(Tone::of(1.0));
    change_muscles(&mut stage, |muscles| muscles.root_force = 100.0);
    (0..steps(3.0)).for_each(|_| _ = stride(&mut stage, STEP));
    assert_eq!(stage.count(0, EventKind::KnockedDown), 1);
}

#[test]
fn muscles_in_free_fall_leave_the_centre_of_mass_on_its_path() {
    let launch = Launch { velocity: vec3(2.0, 5.0, 0.0), ..Launch::at(DVec3::ZERO) };
    let [mut limp, mut toned] = [(); 2].map(|()| Stage::one(Level::default(), launch));
    set_tone(&mut toned, Parts::ALL, Tone::of(1.0), 0.0);
    let (mut apart, mut busiest) = (0.0_f64, 0.0_f64);
    for _ in 0..steps(2.0) {
        let ([_, own], other) = (stride(&mut toned, STEP), limp.step());
        apart = apart.max((own.centre_of_mass() - other.centre_of_mass()).with_y(0.0).length());
        // Their substeps differ, and with them the error in a parabola: half a substep's fall.
        let lag = 9.81 * toned.time * STEP / 8.0;
        assert!((own.centre_of_mass().y - other.centre_of_mass().y).abs() < 0.002 + lag);
        busiest = busiest.max(own.turn(6).angle_between(other.turn(6)));
    }
    assert!(apart < 0.002 && busiest > 1.0, "{apart} m apart, with the knee {busiest} rad away");

    let mut adrift =
        Stage::new(&Scene::new(Level::default(), [Launch::at(DVec3::ZERO)]), &weightless());
    set_tone(&mut adrift, Parts::ALL, Tone::of(1.0), 0.0);
    let start = adrift.posture().centre_of_mass();
    (0..steps(5.0)).for_each(|_| _ = stride(&mut adrift, STEP));
    let moved = adrift.posture().centre_of_mass().distance(start);
    assert!(moved < 0.002, "it swam {moved} m through empty space");
}

#[test]
fn a_muscle_holds_no_more_than_its_torque() {
    // The arm is held out at 45°, which takes about 7 N·m.
    let sag = |torque: f32| {
        let mut stage = standing(Tone::ANIMATED);
        let (mut tone, before) = (Tone::of(1.0), stage.posture());
        tone.max_torque = Some(torque);
        set_tone(&mut stage, Parts::only(3), tone, 0.0);
        before.turn(3).angle_between(stage.advance(2.0).turn(3)).to_degrees()
    };
    assert!(sag(12.0) < 3.0 && sag(2.0) > 20.0, "{}° and {}°", sag(12.0), sag(2.0));
}

#[test]
fn a_sleeper_sinks_later_than_one_who_drops_and_then_settles() {
    let time_to_fall = |fade: f32| {
        let mut stage = standing(Tone::of(1.0));
        change_muscles(&mut stage, |muscles| muscles.root_force = 1500.0);
        stage.advance(0.5);
        set_tone(&mut stage, Parts::ALL, Tone::LIMP, fade);
        let time = stage.film(5.0).iter().take_while(|it| it.origin(0).y > 0.4).count();
        assert!(stage.settle().origin(2).y < 0.4);
        time as f64 * STEP
    };
    assert!(time_to_fall(3.0) > time_to_fall(0.0) + 0.8);
}

#[test]
fn a_sleeper_sags_gently_before_it_falls() {
    let mut stage = standing(Tone::of(1.0));
    change_muscles(&mut stage, |muscles| muscles.root_force = 1500.0);
    let before = stage.advance(0.5);
    set_tone(&mut stage, Parts::ALL, Tone::LIMP, 3.0);
    let film = stage.film(1.5);
    let sunk = |from: &Posture<'_>, to: &Posture<'_>| from.centre(2).y - to.centre(2).y;
    assert!(sunk(&before, &stage.posture()) > 0.12, "{} m", sunk(&before, &stage.posture()));
    assert!(film.windows(2).all(|pair| sunk(&pair[0], &pair[1]) < 0.75 * STEP));
}

#[test]
fn a_toned_body_keeps_its_shape_through_a_fall_and_settles() {
    let mut expect = Expect::default();
    for launch in Scene::flat(12).launches {
        let mut stage = Stage::one(Level::floor(), launch);
        let before = stage.posture();
        set_tone(&mut stage, Parts::ALL, Tone::of(1.0), 0.0);
        let after = stage.settle();
        let bent = (1..11).map(|part| before.turn(part).angle_between(after.turn(part)));
        expect.within("the worst joint, degrees", bent.fold(0.0, f64::max).to_degrees(), ..15.0);
    }
}

#[test]
fn a_limp_body_keeps_its_bits_beside_a_toned_one() {
    let scene = Scene::flat(5);
    let [mut plain, mut mixed] = [(); 2].map(|()| Stage::new(&scene, &Settings::default()));
    mixed.run.ragdolls.set_tone(mixed.run.bodies[2], Parts::ALL, Tone::of(0.7), 0.0).unwrap();
    change_muscles(&mut mixed, |muscles| muscles.recovery = 1.0);
    plain.advance(2.0);
    mixed.advance(2.0);
    assert_eq!(plain.bits(), mixed.bits());
}

#[test]
fn an_animated_body_is_solved_unseen_jumps_with_its_target_and_is_limp_once_seeded() {
    let mut stage = standing(Tone::ANIMATED);
    let arm = limb(&stage, "upper_arm_l");
    set_tone(&mut stage, arm, Tone::LIMP, 0.0);
    let away = Viewer::at(DVec3::Z * 10.0).looking(Vec3::Z, 0.5);
    stage.run.ragdolls.set_viewers(&[away]).unwrap();
    let before = stage.advance(4.0);
    stage
        .run
        .ragdolls
        .animate(stage.body, &Seed::default().with_position(DVec3::X * 50.0))
        .unwrap();
    for posture in &stage.film(0.5)[1..] {
        assert!(tip(posture, 4).distance(tip(&before, 4) + DVec3::X * 50.0) < 0.05);
    }
    assert_eq!((stage.all_in(State::Active), stage.log.len()), (vec![0], 0));
    stage.run.ragdolls.seed(stage.body, &lying(0.3).place(Seed::default())).unwrap();
    assert_eq!(stage.run.ragdolls.tone(stage.body, 0), Ok(Tone::LIMP));
}

#[test]
fn animating_on_every_frame_allocates_nothing() {
    let mut stage = runner(Tone::of(0.8));
    change_muscles(&mut stage, |muscles| (muscles.root_force, muscles.brace) = (3000.0, true));
    (0..60).for_each(|_| _ = stride(&mut stage, STEP));
    let poses: Vec<_> = (0..60).map(|frame| running(f64::from(frame) * STEP)).collect();
    let count = allocations(|| {
        for (pose, frame) in poses.iter().zip(61..) {
            let seed =
                Seed::from_parts(pose).with_position(DVec3::Z * SPEED * STEP * f64::from(frame));
            stage.run.ragdolls.animate(stage.body, &seed).unwrap();
            set_tone(&mut stage, Parts::ALL, Tone::of(frame as f32 / 121.0), 0.0);
            stage.run.call(STEP).unwrap();
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn senseless_tones_are_refused_by_name_and_change_nothing() {
    let mut stage = standing(Tone::of(0.5));
    let (ragdolls, body) = (&mut stage.run.ragdolls, stage.body);
    let (hash, mut muscles) = (ragdolls.state_hash(), Muscles::default());
    muscles.root_force = f32::NAN;
    for (result, name) in [
        (ragdolls.set_tone(body, Parts::ALL, Tone::of(1.5), 0.0), "`strength`"),
        (ragdolls.set_tone(body, Parts::ALL, Tone::LIMP, -1.0), "`fade`"),
        (ragdolls.set_tone(body, Parts::only(11), Tone::LIMP, 0.0), "`parts`"),
        (ragdolls.set_muscles(body, &muscles), "`root_force`"),
        (ragdolls.animate(body, &Seed::from_parts(&[])), "matrices"),
    ] {
        assert!(result.unwrap_err().to_string().contains(name), "{name}");
    }
    assert_eq!(ragdolls.state_hash(), hash);
}
