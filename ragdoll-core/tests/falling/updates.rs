//! What one update holds, and what bad bytes can do.

use crate::link::{Client, assert_whole, update};
use crate::stage::{Stage, about, steps};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec3};
use ragdoll_core::limits::{MAX_PARTS, MAX_UPDATE_BYTES};
use ragdoll_core::{
    AngleRange, ErrorKind, JointDesc, JointKind, PartDesc, RagdollDesc, STEP, Sender, Settings,
    Shape, State,
};
use ragdoll_testkit::workload::random_tree;
use ragdoll_testkit::workload::{Launch, Level, Posture, Random, Scene};

/// The error at the origin of each part that has a joint, and at the far end of each part with no child.
fn errors(desc: &RagdollDesc, poses: [&Posture<'_>; 2]) -> Vec<f64> {
    let mut errors = vec![];
    for &JointDesc { child, .. } in &desc.joints {
        errors.push(poses[0].origin(child).distance(poses[1].origin(child)));
        if desc.joints.iter().all(|joint| joint.parent != child)
            && let Shape::Capsule { to, .. } = desc.parts[child].shapes[0]
        {
            let [a, b] =
                poses.map(|pose| pose.origin(child) + pose.rotation(child) * to.as_dvec3());
            errors.push(a.distance(b));
        }
    }
    errors
}

/// The mean and the 99th percentile of that, in centimetres, and the longest update, over every active
/// figure 15 times a second for 3 s, for each size.
fn measure<const N: usize>(scene: &Scene, sizes: [u8; N]) -> [(f64, f64, usize); N] {
    let (mut stage, mut client) = (Stage::new(scene, &Settings::default()), Client::new(scene));
    let mut found = sizes.map(|_| (vec![], 0));
    for _ in 0..45 {
        stage.advance(4.0 * STEP);
        for figure in stage.all_in(State::Active) {
            let origin = stage.run.ragdolls.position(stage.run.bodies[figure]).unwrap();
            let truth = stage.posture_from(figure, origin, Quat::IDENTITY);
            for (size, (all, longest)) in sizes.iter().zip(&mut found) {
                let bytes = update(&stage, figure, &mut Sender::new(*size), 0.0);
                client.show(&bytes).unwrap();
                all.extend(errors(&scene.desc, [&truth, &client.posture_from(origin)]));
                *longest = bytes.len().max(*longest);
            }
        }
    }
    found.map(|(mut all, longest)| {
        all.sort_by(f64::total_cmp);
        let mean = all.iter().sum::<f64>() / all.len() as f64;
        (100.0 * mean, 100.0 * all[all.len() * 99 / 100], longest)
    })
}

#[test]
fn a_humanoids_joints_are_within_35_6_and_2_mm_at_8_16_and_24_limb_bytes() {
    for (name, scene) in [("flat", Scene::flat(256)), ("street", Scene::street(256))] {
        let found = measure(&scene, [8, 16, 24]);
        println!("{name}: mean and 99th percentile in cm, and bytes: {found:.2?}");
        for ((mean, _, bytes), (most, size)) in
            found.into_iter().zip([(3.5, 28), (0.6, 36), (0.2, 44)])
        {
            assert!(mean <= most && bytes == size, "{name}: {mean:.2} cm in {bytes} bytes");
        }
    }
}

#[test]
fn an_update_is_28_bytes_and_as_good_100_km_from_the_origin() {
    let mut scene = Scene::flat(16);
    scene.launches.iter_mut().for_each(|launch| launch.position += dvec3(1e5, 0.0, -1e5));
    let [(mean, _, bytes)] = measure(&scene, [0]);
    println!("100 km: {mean:.2} cm");
    assert!(mean <= 3.5 && bytes == 28, "{mean:.2} cm in {bytes} bytes");
}

/// As many parts as a rig can have, on ball joints with no limits.
fn chain() -> RagdollDesc {
    let mut desc = RagdollDesc::default();
    let shape = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * 0.1, radius: 0.03 };
    for part in 0..MAX_PARTS {
        let position = Vec3::Y * (0.1 + 0.1 * part as f32);
        desc.parts.push(PartDesc::new(
            format!("link_{part}"),
            1.0,
            position,
            Quat::IDENTITY,
            shape,
        ));
        let joint = |parent| JointDesc::new("", parent, part, JointKind::cone(0.5, 0.5));
        desc.joints.extend(part.checked_sub(1).map(joint));
    }
    desc.joints.iter_mut().for_each(|joint| joint.limited = false);
    desc
}

#[test]
fn any_rig_is_sent_and_more_bytes_bring_it_closer() {
    let mut lone = RagdollDesc::humanoid();
    lone.parts.truncate(1);
    lone.joints.clear();
    let descs = [RagdollDesc::quadruped(), chain(), lone].into_iter();
    for (number, desc) in descs.chain((0..8).map(|seed| random_tree(seed, true))).enumerate() {
        let mut scene = Scene { desc, ..Scene::flat(2) };
        scene.launches.iter_mut().for_each(|launch| launch.position.y += 1.0);
        if !scene.desc.joints.is_empty() {
            let [one, usual, most] = measure(&scene, [1, 0, 255]);
            println!("rig {number}: {usual:.2?}");
            assert!(
                one.0 > usual.0 && usual.0 < 10.0 && most.0 < 0.3,
                "{number}: {usual:?} {most:?}"
            );
        }
        let (mut stage, mut client) =
            (Stage::new(&scene, &Settings::default()), Client::new(&scene));
        let truth = stage.advance(1.0);
        stage.run.ragdolls.end(stage.body).unwrap();
        client.show(&update(&stage, 0, &mut Sender::default(), 0.0)).unwrap();
        let error = client.posture_from(DVec3::ZERO).farthest_move(&truth).1;
        assert!(client.state() == State::Ended && error < 1e-3, "rig {number}: {error} m");
    }
}

#[test]
fn a_pose_beyond_its_limits_is_sent_as_it_is() {
    let scene = Scene::flat(1);
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    let bent =
        stage.figure.posed(&[("torso", about(DVec3::X, 70.0)), ("calf_l", about(DVec3::X, -30.0))]);
    stage.seed(Launch::default(), &bent);
    client.show(&update(&stage, 0, &mut Sender::new(24), 0.0)).unwrap();
    let error = client.posture_from(DVec3::ZERO).farthest_move(&stage.posture()).1;
    assert!(error < 0.01, "{error} m");
}

#[test]
fn updates_recorded_in_version_1_still_give_their_pose() {
    let recorded = [
        ("81aecb00000000800100c0000080e903201b0008b05128af3a339ffa", 0.15),
        (
            "81aecb00000000800100c0000080e903201b001866e055efec070b02cf961926e98bae7b2cd16d149d5714f7",
            0.005,
        ),
        (
            "99aecb000004003000c000004c070034d90000aa1e00e8388e6a08a1b6378ee278002039e8fffd7f6ca3e02717fe7fe4e8ff97594a4fa0ec270b",
            0.001,
        ),
    ];
    let scene = Scene::flat(1);
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    let bent = stage.figure.posed(&[
        ("torso", about(DVec3::Y, 20.0)),
        ("upper_arm_r", about(DVec3::Z, 50.0)),
        ("thigh_l", about(DVec3::X, -80.0)),
        ("calf_l", about(DVec3::X, 100.0)),
    ]);
    stage.seed(Launch::turned(dvec3(12.0, 3.0, -45.0), Quat::from_xyzw(0.0, 0.6, 0.0, 0.8)), &bent);
    for (hex, within) in recorded {
        let byte = |at: usize| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        client.show(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>()).unwrap();
        let error = client.posture_from(DVec3::ZERO).farthest_move(&stage.posture()).1;
        assert!(error < within, "{hex}: {error} m");
    }
}

/// A humanoid's updates, in the air and at rest.
fn samples() -> (Scene, [Vec<u8>; 2]) {
    let scene = Scene::flat(1);
    let mut stage = Stage::new(&scene, &Settings::default());
    let moving = update(&stage, 0, &mut Sender::default(), 0.0);
    stage.settle();
    (scene, [moving, update(&stage, 0, &mut Sender::default(), 0.0)])
}

#[test]
fn every_truncation_an_extra_byte_and_an_unknown_version_are_errors_that_change_nothing() {
    let (scene, updates) = samples();
    let mut client = Client::new(&scene);
    let mut refuse = |bytes: &[u8]| {
        let error = client.show(bytes).unwrap_err();
        client.ragdolls.pose_replicas(0.0, &()).unwrap();
        assert_eq!(client.state(), State::Unseeded);
        error
    };
    for bytes in updates {
        for length in 0..bytes.len() {
            assert!(refuse(&bytes[..length]).to_string().contains("cut short"));
        }
        assert_eq!(refuse(&[&bytes[..], &[0]].concat()).kind(), ErrorKind::Invalid);
        for version in [0, 3, 4, 5, 6, 7] {
            let other = [&[bytes[0] & !7 | version], &bytes[1..]].concat();
            assert_eq!(refuse(&other).kind(), ErrorKind::Unsupported);
        }
    }
}

#[test]
fn a_different_rig_is_an_error_and_one_that_has_been_through_a_file_is_not() {
    let (scene, updates) = samples();
    let [mut taller, mut stiffer] = [(); 2].map(|()| RagdollDesc::humanoid());
    taller.scale(1.05).unwrap();
    stiffer.joint_mut("knee_l").unwrap().kind =
        JointKind::Hinge { bend: AngleRange::degrees(-3.0, 130.0) };
    let saved = RagdollDesc::from_text(&scene.desc.to_text()).unwrap();
    for bytes in updates {
        let show = |desc: &RagdollDesc| {
            Client::new(&Scene { desc: desc.clone(), ..scene.clone() }).show(&bytes)
        };
        for desc in [&taller, &stiffer, &RagdollDesc::quadruped()] {
            assert!(show(desc).unwrap_err().to_string().contains("different rig"));
        }
        show(&saved).unwrap();
    }
}

#[test]
fn no_bytes_give_a_stretched_or_non_finite_body() {
    let (scene, updates) = samples();
    let (mut client, mut random, mut drawn) = (Client::new(&scene), Random::default(), 0);
    let world = Level::floor().world().unwrap();
    for round in 0..steps(200.0) {
        // The version, the rig and the sizes are mostly kept, or hardly any would be taken.
        let mut bytes = updates[round % 2].clone();
        let share = random.unit();
        for (place, byte) in bytes.iter_mut().enumerate() {
            if random.unit() < if matches!(place, 0..3 | 19) { 0.05 } else { share } {
                *byte = random.between(0.0, 256.0) as u8;
            }
        }
        let (time, ragdolls) = (round as f64 * STEP, &mut client.ragdolls);
        if round % 3 != 0 {
            bytes[3..5].copy_from_slice(&((16 * round + round % 97) as u16).to_le_bytes());
        }
        let taken = ragdolls.receive_update(client.body, &bytes, time).is_ok();
        let mut settings = *ragdolls.settings();
        settings.server_side = round % 200 < 190;
        ragdolls.set_settings(&settings).unwrap();
        ragdolls.step(STEP, &world).unwrap();
        ragdolls.pose_replicas(time, &world).unwrap();
        let root = ragdolls.position(client.body).unwrap();
        assert_whole(&client.posture_from(root));
        drawn += usize::from(taken && client.state() != State::Unseeded);
    }
    assert!(drawn > 4000, "only {drawn} were taken");
}

#[test]
fn a_short_buffer_or_a_wrong_clock_is_an_error_and_the_sender_is_as_it_was() {
    let (scene, [moving, _]) = samples();
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    stage.settle();
    let (ragdolls, mut sender) = (&stage.run.ragdolls, Sender::default());
    let short = ragdolls.write_update(stage.body, &mut sender, 0.0, &(), &mut [0; 28]);
    assert_eq!(short.unwrap_err().kind(), ErrorKind::ShortBuffer);
    let buffer = &mut [0; MAX_UPDATE_BYTES];
    assert!(ragdolls.write_update(stage.body, &mut sender, f64::NAN, &(), buffer).is_err());
    assert_eq!(sender, Sender::default());
    for time in [25.0, -25.0, f64::NAN, f64::INFINITY] {
        let error = client.ragdolls.receive_update(client.body, &moving, time).unwrap_err();
        assert!(error.to_string().contains("`time`"));
    }
    assert!(client.ragdolls.pose_replicas(f64::NAN, &()).is_err());
}

#[test]
fn only_a_receipt_for_this_rest_silences_a_sender_even_if_the_clock_has_gone_back() {
    let scene = Scene::flat(1);
    let (mut stage, mut client) = (Stage::new(&scene, &Settings::default()), Client::new(&scene));
    stage.settle();
    let mut sender = Sender::default();
    update(&stage, 0, &mut sender, 9.0);
    let bytes = update(&stage, 0, &mut sender, 8.0);
    [0, 960, u32::MAX].into_iter().for_each(|receipt| sender.acknowledge(receipt));
    assert!(!update(&stage, 0, &mut sender, 8.1).is_empty());
    sender.acknowledge(client.ragdolls.receive_update(client.body, &bytes, 8.0).unwrap().unwrap());
    assert!(update(&stage, 0, &mut sender, 8.2).is_empty());
}
