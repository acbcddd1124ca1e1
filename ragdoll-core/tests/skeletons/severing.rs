//! Limbs that come off, and gear that is dropped.

use crate::character::Character;
use crate::dangles::swordswoman;
use crate::stage::{Stage, assert_same, fit, origin};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{
    Anchor, Cast, EventKind, Floor, Grip, Parts, RagdollId, RagdollSet, RelativeTo, Restored, STEP,
    Seed, Sender, State, Tone,
};
use ragdoll_testkit::workload::Random;

const JOINTS: [&str; 4] = ["elbow_l", "hip_r", "neck", "spine"];

fn joint(stage: &Stage, name: &str) -> usize {
    stage.rig.find_joint(name).unwrap()
}

fn bones(set: &RagdollSet, body: RagdollId) -> Vec<Mat4> {
    let mut bones = vec![Mat4::NAN; set.rig(body).unwrap().bone_count()];
    set.read_bones(body, &mut bones).unwrap();
    bones
}

fn is_shown(bone: &Mat4) -> bool {
    bone.x_axis.length() > 0.01
}

/// Each bone from the one piece that shows it.
fn together(set: &RagdollSet, pieces: &[RagdollId]) -> Vec<Mat4> {
    let all: Vec<_> = pieces.iter().map(|&it| bones(set, it)).collect();
    let pick = |bone: usize| {
        let shown: Vec<_> = all.iter().map(|it| it[bone]).filter(is_shown).collect();
        assert_eq!(shown.len(), 1, "bone {bone}");
        shown[0]
    };
    (0..all[0].len()).map(pick).collect()
}

fn momentum(set: &RagdollSet, pieces: &[RagdollId]) -> Vec3 {
    let parts = pieces.iter().flat_map(|&body| {
        let own = set.rig(body).unwrap().desc().parts.iter().enumerate();
        own.filter_map(move |(part, it)| Some(set.part_velocity(body, part).ok()?.0 * it.mass))
    });
    parts.sum()
}

/// In the air between two steps, or at rest.
fn thrown(own: &Character, frames: usize) -> Stage {
    let mut stage = Stage::new(&fit(own, 1.0));
    stage.seed(
        Seed::from_pose(&own.crouch())
            .with_scale(1.1)
            .with_velocity(vec3(2.0, 5.0, 1.0))
            .with_spin(vec3(3.0, 1.0, -2.0)),
    );
    stage.run(frames);
    stage.ragdolls.step(0.007, &Floor(0.0)).unwrap();
    stage
}

#[test]
fn severing_moves_no_bone_and_keeps_momentum_and_both_pieces_settle_and_save() {
    let own = swordswoman();
    for (name, frames) in JOINTS.into_iter().flat_map(|it| [(it, 5), (it, 30), (it, 500)]) {
        let mut stage = thrown(&own, frames);
        let (cut, before, had) =
            (joint(&stage, name), stage.bones(), momentum(&stage.ragdolls, &[stage.body]));
        let pieces = [stage.body, stage.ragdolls.sever(stage.body, cut).unwrap()];
        for (bone, (now, was)) in
            together(&stage.ragdolls, &pieces).into_iter().zip(before).enumerate()
        {
            assert_same(
                now,
                was,
                &format!("{name} after {frames}: {}", own.skeleton.bones[bone].name),
            );
        }
        assert!(momentum(&stage.ragdolls, &pieces).distance(had) < 0.05, "{name} after {frames}");
        let branch = stage.rig.branch(stage.rig.desc().joints[cut].child);
        assert_eq!(stage.ragdolls.parts(pieces[1]), Ok(branch));

        stage.run(10);
        let (mut bytes, mut twin) = (vec![], RagdollSet::default());
        stage.ragdolls.save(&mut bytes);
        assert_eq!(twin.restore(&bytes, [&stage.rig]), Ok(Restored::Exact));
        assert_eq!(together(&twin, &pieces), together(&stage.ragdolls, &pieces));
        stage.run(480);
        (0..480).for_each(|_| _ = twin.step(1.0 / 60.0, &Floor(0.0)).unwrap());
        assert_eq!(twin.state_hash(), stage.ragdolls.state_hash());
        assert_eq!(
            pieces.map(|it| twin.state(it)),
            [Ok(State::Settled), Ok(State::Settled)],
            "{name} after {frames}"
        );
    }
}

#[test]
fn no_skin_is_stretched_between_the_pieces_by_their_matrices_or_their_poses() {
    let own = Character::new();
    for name in JOINTS {
        let mut stage = thrown(&own, 20);
        let cut = joint(&stage, name);
        let piece = stage.ragdolls.sever(stage.body, cut).unwrap();
        let child = stage.rig.desc().joints[cut].child;
        stage.ragdolls.apply_impulse(piece, child, Vec3::X * 30.0, None).unwrap();
        stage.run(100);
        for body in [stage.body, piece] {
            let (drawn, mut pose, bounds) =
                (bones(&stage.ragdolls, body), own.crouch(), stage.ragdolls.bounds(body).unwrap());
            for at in own.skinned(&drawn).into_iter().map(DVec3::from) {
                assert!(
                    at.clamp(bounds.min, bounds.max).distance(at) < 0.12,
                    "{name}: skin at {at}"
                );
            }
            stage
                .ragdolls
                .read_pose(body, DVec3::ZERO, Quat::IDENTITY, RelativeTo::Parent, &mut pose)
                .unwrap();
            let posed: Vec<_> = own
                .matrices(&pose)
                .into_iter()
                .map(|it| Mat4::from_scale(Vec3::splat(1.1)) * it)
                .collect();
            for (a, b) in own.skinned(&posed).into_iter().zip(own.skinned(&drawn)) {
                assert!(a.distance(b) < 2e-3, "{name}: {a} and {b}");
            }
        }
    }
}

#[test]
fn parts_keep_their_numbers_in_every_call() {
    let mut stage = thrown(&Character::new(), 1);
    let [hand, calf, head] =
        ["forearm_l", "calf_r", "head"].map(|it| stage.rig.find_part(it).unwrap());
    let (body, shoulder, elbow) =
        (stage.body, joint(&stage, "shoulder_l"), joint(&stage, "elbow_l"));
    let hook = origin(stage.part("forearm_l")).as_dvec3();
    stage
        .ragdolls
        .set_grip(body, 1, Some(Grip::new(hand, Vec3::ZERO, Anchor::Point(hook))))
        .unwrap();
    stage.ragdolls.set_tone(body, Parts::only(calf), Tone::of(0.5), 0.0).unwrap();
    let arm = stage.ragdolls.sever(body, shoulder).unwrap();
    assert_eq!(stage.ragdolls.tone(body, calf).unwrap().strength, 0.5);
    let mut struck = Parts::default();
    for _ in 0..240 {
        stage.run(1);
        let impacts = stage.ragdolls.events().iter().filter(|it| it.kind == EventKind::Impact);
        struck = impacts.fold(struck, |all, it| all | Parts::only(it.part));
    }
    assert!(
        struck & !stage.ragdolls.parts(body).unwrap() == Parts::default()
            && struck != Parts::default()
    );
    let set = &mut stage.ragdolls;
    assert!(set.grip_force(body, 1) == Ok(None) && set.grip_force(arm, 1).unwrap().unwrap() > 20.0);
    assert!(
        set.apply_impulse(body, hand, Vec3::Y, None)
            .unwrap_err()
            .to_string()
            .contains("`forearm_l`")
    );
    assert!(set.sever(body, elbow).unwrap_err().to_string().contains("`elbow_l`"));
    assert!(set.sever(arm, 10).is_err() && set.pin(arm, head).is_err());

    let hit = set
        .cast_filtered(&Cast::ray(hook + DVec3::Z, Vec3::NEG_Z, 2.0), &|_, part| part == hand)
        .unwrap()
        .unwrap();
    let forearm = set.sever(arm, elbow).unwrap();
    assert_eq!((hit.body, hit.part), (arm, hand));
    let mut matrices = [Mat4::NAN; 11];
    set.read_matrices(forearm, &mut matrices).unwrap();
    assert!((0..11).all(|part| is_shown(&matrices[part]) == (part == hand)
        && origin(matrices[part]).distance(hook.as_vec3()) < 0.01));
    set.seed(forearm, &Seed::default()).unwrap();
    assert_eq!(set.parts(forearm), Ok(stage.rig.branch(0)));
    stage.run(10);
}

#[test]
fn a_piece_that_hits_another_body_names_its_own_part() {
    let mut stage = Stage::new(&fit(&Character::new(), 1.0));
    stage.seed(Seed::default());
    let (calf, knee) = (stage.rig.find_part("calf_r").unwrap(), joint(&stage, "knee_r"));
    let piece = stage.ragdolls.sever(stage.body, knee).unwrap();
    let other = stage.ragdolls.create(&stage.rig).unwrap();
    let run_up = Seed::default().with_position(DVec3::Z * -0.8).with_velocity(Vec3::Z * 8.0);
    stage.ragdolls.seed(other, &run_up).unwrap();
    for body in [piece, other] {
        let mut options = stage.ragdolls.options(body).unwrap();
        options.pile = 1;
        stage.ragdolls.set_options(body, &options).unwrap();
    }
    let mut struck = Parts::default();
    for _ in 0..30 {
        stage.run(1);
        let impacts =
            stage.ragdolls.events().iter().filter(|it| (it.body, it.other) == (piece, other));
        struck = impacts.fold(struck, |all, it| all | Parts::only(it.part));
    }
    assert_eq!(struck, Parts::only(calf));
}

#[test]
fn a_limb_that_the_pose_scales_to_nothing_is_gone() {
    let own = Character::new();
    for (bone, lost) in [
        ("lowerarm_l", &["forearm_l"][..]),
        ("clavicle_r", &["upper_arm_r", "forearm_r"]),
        ("hand_l", &[]),
    ] {
        let (mut stage, mut pose) = (Stage::new(&fit(&own, 1.0)), own.crouch());
        pose[own.bone(bone)].scale = Vec3::ZERO;
        stage.seed(Seed::from_pose(&pose).with_velocity(Vec3::X));
        let parts = stage.ragdolls.parts(stage.body).unwrap();
        let missing = stage.rig.desc().parts.iter().enumerate().filter(|it| !parts.contains(it.0));
        assert_eq!(missing.map(|it| &*it.1.name).collect::<Vec<_>>(), lost);
        stage.run(480);
        let drawn = stage.bones();
        assert!(drawn.iter().all(Mat4::is_finite) && !is_shown(&drawn[own.bone(bone)]));
        assert_eq!(stage.ragdolls.state(stage.body), Ok(State::Settled));
    }
}

#[test]
fn a_dropped_sword_leaves_the_hand_with_no_jump_and_lies_on_the_floor() {
    let own = swordswoman();
    let (mut stage, sword) = (thrown(&own, 25), own.bone("b0"));
    let before = stage.bones();
    assert!(
        stage
            .ragdolls
            .drop_gear(stage.body, own.bone("hand_r"))
            .unwrap_err()
            .to_string()
            .contains("`hand_r`")
    );
    let pieces = [stage.body, stage.ragdolls.drop_gear(stage.body, sword).unwrap()];
    together(&stage.ragdolls, &pieces)
        .into_iter()
        .zip(before)
        .for_each(|(now, was)| assert_same(now, was, "a bone"));
    assert!(stage.ragdolls.drop_gear(stage.body, sword).is_err());
    stage.run(480);
    assert_eq!(stage.ragdolls.state(pieces[1]), Ok(State::Settled));
    let heights: Vec<_> =
        own.skinned(&bones(&stage.ragdolls, pieces[1])).iter().map(|it| it.y).collect();
    assert!(heights.iter().all(|y| (-0.01..0.1).contains(y)), "{:?}", heights.last());
}

#[test]
fn pieces_replicate_whether_or_not_the_client_severs_too() {
    let own = swordswoman();
    for (name, is_told) in
        JOINTS.into_iter().chain(["gear"]).flat_map(|it| [(it, false), (it, true)])
    {
        let (mut server, mut client) = (thrown(&own, 0), thrown(&own, 0));
        let sever = |stage: &mut Stage| match name {
            "gear" => stage.ragdolls.drop_gear(stage.body, own.bone("b0")).unwrap(),
            _ => stage.ragdolls.sever(stage.body, joint(stage, name)).unwrap(),
        };
        let (mut ours, mut theirs) = (vec![server.body], vec![client.body]);
        let (mut senders, mut bytes, mut held) =
            ([Sender::default(); 2], [0; MAX_UPDATE_BYTES], vec![]);
        let mut last: Option<Vec<Mat4>> = None;
        for frame in 1..=600 {
            let time = f64::from(frame) * STEP;
            server.run(1);
            client.run(1);
            if frame == 30 {
                ours.push(sever(&mut server));
            } else if frame == 36 {
                theirs.push(if is_told {
                    sever(&mut client)
                } else {
                    client.ragdolls.create(&client.rig).unwrap()
                });
            }
            for (piece, &body) in ours.iter().enumerate().filter(|_| frame % 4 == 0) {
                let length = server
                    .ragdolls
                    .write_update(body, &mut senders[piece], time, &Floor(0.0), &mut bytes)
                    .unwrap();
                held.push((piece, bytes[..length].to_vec()));
            }
            for (piece, update) in held.extract_if(.., |it| it.0 < theirs.len()) {
                client.ragdolls.receive_update(theirs[piece], &update, time).unwrap();
            }
            client.ragdolls.pose_replicas(time - 0.1, &Floor(0.0)).unwrap();
            let drawn: Vec<_> = theirs
                .iter()
                .copied()
                .filter(|&it| client.ragdolls.state(it) != Ok(State::Unseeded))
                .collect();
            let now = together(&client.ragdolls, &drawn);
            for bone in ["lowerarm_l", "calf_r", "head", "b0"]
                .map(|it| own.bone(it))
                .into_iter()
                .filter(|_| frame > 20)
            {
                let moved = origin(now[bone]).distance(origin(last.as_ref().unwrap()[bone]));
                assert!(
                    moved < 0.3,
                    "{name}, {is_told}: bone {bone} moved {moved} on frame {frame}"
                );
            }
            last = Some(now);
        }
        for (&one, &other) in ours.iter().zip(&theirs) {
            assert_eq!(
                (server.ragdolls.parts(one), Ok(State::Settled)),
                (client.ragdolls.parts(other), client.ragdolls.state(other))
            );
            assert!(
                server
                    .ragdolls
                    .position(one)
                    .unwrap()
                    .distance(client.ragdolls.position(other).unwrap())
                    < 5e-3
            );
        }
    }
}

#[test]
fn a_body_cut_at_every_joint_in_any_order_comes_to_rest_by_itself() {
    let (own, random) = (Character::new(), &mut Random::default());
    for round in 0..12 {
        let mut stage = thrown(&own, round);
        let (mut pieces, mut joints) = (vec![stage.body], (0..10).collect::<Vec<usize>>());
        while !joints.is_empty() {
            let cut = joints.swap_remove((random.unit() * joints.len() as f32) as usize);
            let piece = pieces.iter().find_map(|&body| stage.ragdolls.sever(body, cut).ok());
            pieces.push(piece.unwrap());
            stage.run(4);
        }
        for _ in 0..900 {
            stage.run(1);
            assert_eq!(stage.ragdolls.stats().forced, 0);
        }
        assert!(pieces.iter().all(|&it| stage.ragdolls.state(it) == Ok(State::Settled)), "{round}");
        together(&stage.ragdolls, &pieces);
    }
}
