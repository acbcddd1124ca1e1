//! From animation to the ragdoll, and back.

use crate::character::{Character, conventions, matrix};
use crate::stage::{Stage, assert_all_same, assert_same, fit, origin};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{
    EventKind, Floor, RagdollSet, RelativeTo, Seed, Settings, Transform, blend_poses,
};
use std::f32::consts::FRAC_PI_2;

fn floating(character: &Character) -> Stage {
    let mut stage = Stage::new(&fit(character, 1.0));
    let mut settings = Settings::default();
    (settings.gravity, settings.drag) = (Vec3::ZERO, 0.0);
    stage.ragdolls.set_settings(&settings).unwrap();
    stage
}

fn centre_of_mass(stage: &Stage) -> Vec3 {
    let (rig, parts) = (&stage.rig, stage.parts());
    let moment = |part: usize| {
        parts[part].transform_point3(rig.centre_of_mass(part).unwrap())
            * rig.desc().parts[part].mass
    };
    (0..parts.len()).map(moment).sum::<Vec3>() / rig.desc().mass()
}

/// Of the centre of mass, over the next step in empty space.
fn velocity(stage: &mut Stage) -> Vec3 {
    let before = centre_of_mass(stage);
    stage.ragdolls.step(1.0 / 60.0, &()).unwrap();
    (centre_of_mass(stage) - before) * 60.0
}

/// Legs that scissor at 8 rad/s, and pass each other at time zero.
fn running(character: &Character, time: f32) -> Vec<Transform> {
    let swing = (0.6 * (13.0 * time).sin()).to_degrees();
    character.posed(&[("thigh_l", [swing, 0.0, 0.0]), ("thigh_r", [-swing, 0.0, 0.0])])
}

fn teleports(ragdolls: &RagdollSet) -> usize {
    ragdolls.events().iter().filter(|event| event.kind == EventKind::SeedJumped).count()
}

#[test]
fn a_runner_keeps_its_speed_however_far_apart_its_poses_are() {
    let character = Character::new();
    let mut stage = floating(&character);
    let now = running(&character, 0.0);
    for seconds in [0.002, 0.007, 0.033, 0.1] {
        let (before, here) = (running(&character, -seconds), dvec3(300.0, 0.0, 0.0));
        let there = here - DVec3::Z * 5.0 * f64::from(seconds);
        stage.seed(Seed::from_pose(&now).with_position(here).with_previous(
            &before,
            there,
            Quat::IDENTITY,
            seconds.into(),
        ));
        let speed = velocity(&mut stage).z;
        assert!((speed - 5.0).abs() <= 0.05, "{speed} m/s from poses {seconds} s apart");
        assert_eq!(teleports(&stage.ragdolls), 0);
    }
}

#[test]
fn each_limb_goes_on_as_it_was_going_and_a_blow_adds_to_that() {
    let character = Character::new();
    let mut stage = floating(&character);
    let [before, now, next] = [-1.0, 0.0, 1.0].map(|steps| running(&character, steps / 60.0));
    let seed =
        Seed::from_pose(&now).with_previous(&before, DVec3::ZERO, Quat::IDENTITY, 1.0 / 60.0);
    stage.seed(seed);
    let start = stage.bones();
    let limp = velocity(&mut stage);
    for name in ["foot_l", "foot_r"] {
        let bone = character.bone(name);
        let (moved, animated) =
            (origin(stage.bones()[bone]), origin(character.matrices(&next)[bone]));
        let (moved, animated) = (moved - origin(start[bone]), animated - origin(start[bone]));
        assert!(
            animated.length() > 0.1 && moved.distance(animated) < 0.15 * animated.length(),
            "{name}: {moved}, not {animated}"
        );
    }
    stage.seed(seed);
    stage.ragdolls.apply_impulse(stage.body, 1, Vec3::X * 140.0, None).unwrap();
    let added = velocity(&mut stage) - limp;
    assert!(added.distance(Vec3::X * 2.0) < 0.02, "the blow added {added}");
}

#[test]
fn a_previous_pose_50_metres_away_is_reported_and_is_no_speed() {
    let character = Character::new();
    let mut stage = floating(&character);
    let pose = character.crouch();
    for seconds in [0.002, 0.033, 0.1] {
        let seed = Seed::from_pose(&pose).with_previous(
            &pose,
            DVec3::X * 50.0,
            Quat::from_rotation_y(2.0),
            seconds,
        );
        stage.seed(seed.with_velocity(Vec3::Z));
        let velocity = velocity(&mut stage);
        assert!(velocity.distance(Vec3::Z) < 0.01, "{velocity} after {seconds} s");
        assert_eq!(teleports(&stage.ragdolls), 1);
    }
}

#[test]
fn a_bad_previous_pose_is_refused_by_name_and_changes_nothing() {
    let character = Character::new();
    let mut stage = floating(&character);
    let (pose, mut bad) = (character.crouch(), character.crouch());
    bad[character.bone("calf_l")].translation.x = f32::NAN;
    stage.seed(Seed::default());
    let parts = stage.parts();
    for (seed, name) in [
        (Seed::from_pose(&pose).with_previous(&bad, DVec3::ZERO, Quat::IDENTITY, 0.1), "calf_l"),
        (
            Seed::from_pose(&pose).with_previous(&pose, DVec3::NAN, Quat::IDENTITY, 0.1),
            "previous `position`",
        ),
        (Seed::from_pose(&pose).with_previous(&pose, DVec3::ZERO, Quat::IDENTITY, 0.0), "0 s old"),
        (Seed::default().with_previous(&pose, DVec3::ZERO, Quat::IDENTITY, 0.1), "not itself one"),
    ] {
        let message = stage.ragdolls.seed(stage.body, &seed).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
        assert_eq!(stage.parts(), parts);
    }
}

fn read(stage: &Stage, position: DVec3, rotation: Quat, space: RelativeTo) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; stage.rig.bone_count()];
    stage.ragdolls.read_pose(stage.body, position, rotation, space, &mut pose).unwrap();
    pose
}

fn entity(position: DVec3, rotation: Quat, scale: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, position.as_vec3())
}

/// The bones that are not above the pelvis.
fn body_bones(character: &Character) -> Vec<usize> {
    let parent = |&bone: &usize| character.skeleton.bones[bone].parent;
    let above: Vec<_> =
        std::iter::successors(Some(character.bone("pelvis")), parent).skip(1).collect();
    (0..character.skeleton.bones.len()).filter(|bone| !above.contains(bone)).collect()
}

#[test]
fn local_and_model_poses_put_the_bones_where_the_world_matrices_do() {
    for (name, character, scale) in conventions() {
        let mut stage = Stage::new(&fit(&character, scale));
        let pose = character.crouch();
        stage.seed(
            Seed::from_pose(&pose)
                .standing_at(DVec3::Y * 0.3, Quat::IDENTITY)
                .with_velocity(vec3(1.0, 1.0, 3.0)),
        );
        let (position, rotation) = (dvec3(2.0, 0.5, -1.0), Quat::from_rotation_y(1.0));
        for frames in [0, 5, 40, 200] {
            stage.run(frames);
            let (world, outer) = (stage.bones(), entity(position, rotation, scale));
            let (local, model) = (
                read(&stage, position, rotation, RelativeTo::Parent),
                read(&stage, position, rotation, RelativeTo::Entity),
            );
            let composed = character.matrices(&local);
            for bone in body_bones(&character) {
                assert_same(
                    outer * composed[bone],
                    world[bone],
                    &format!("{name}: local bone {bone}"),
                );
                assert_same(
                    outer * matrix(model[bone]),
                    world[bone],
                    &format!("{name}: model bone {bone}"),
                );
                assert_eq!(local[bone].scale, pose[bone].scale, "{name}: the scale of bone {bone}");
            }
        }
    }
}

/// The rest pose, turned to lie with its pelvis 0.15 m up and 0.4 m behind the origin.
fn lying_clip(character: &Character, pitch: f32) -> Vec<Transform> {
    let mut pose = character.posed(&[]);
    let (pelvis, rest) = (character.bone("pelvis"), character.matrices(&pose));
    let parent =
        character.skeleton.bones[pelvis].parent.map_or(Mat4::IDENTITY, |parent| rest[parent]);
    let lying =
        Mat4::from_rotation_translation(Quat::from_rotation_x(pitch), vec3(0.0, 0.15, -0.4));
    let local =
        parent.inverse() * lying * Mat4::from_translation(-origin(rest[pelvis])) * rest[pelvis];
    (_, pose[pelvis].rotation, pose[pelvis].translation) = local.to_scale_rotation_translation();
    pose
}

#[test]
fn a_body_gets_up_from_its_back_its_front_and_its_side_with_no_jump() {
    const DECK: f64 = 3.05;
    let character = Character::new();
    let clips = [lying_clip(&character, -FRAC_PI_2), lying_clip(&character, FRAC_PI_2)];
    let (rest, [pelvis, head]) =
        (character.posed(&[]), ["pelvis", "head"].map(|name| character.bone(name)));
    let mut stage = Stage::new(&fit(&character, 1.0));
    for (roll, face_up, frames) in
        [(0.0, true, 240), (180.0, false, 240), (80.0, true, 0), (-100.0, false, 0)]
    {
        for heading in [0.0, 2.0, -2.5] {
            let lie = Quat::from_rotation_y(heading)
                * Quat::from_rotation_z(f32::to_radians(roll))
                * Quat::from_rotation_x(-FRAC_PI_2);
            stage.seed(
                Seed::from_pose(&rest)
                    .with_position(dvec3(4.0, DECK + 0.25, 0.0))
                    .with_rotation(lie),
            );
            (0..frames).for_each(|_| _ = stage.ragdolls.step(1.0 / 60.0, &Floor(DECK)).unwrap());
            let what = format!("rolled {roll}°, heading {heading}");
            let fallen = stage.bones();

            let up =
                stage.ragdolls.plan_get_up(stage.body, &Floor(DECK), &clips[0], &clips[1]).unwrap();
            assert_eq!(up.face_up, face_up, "{what}");
            assert!((up.position.y - DECK).abs() < 0.01, "{what}: the root is at {}", up.position);
            let (outer, clip) =
                (entity(up.position, up.rotation, 1.0), &clips[usize::from(!face_up)]);
            let world = |pose: &[Transform]| {
                character.matrices(pose).iter().map(|&bone| outer * bone).collect::<Vec<_>>()
            };
            let spine = |bones: &[Mat4]| {
                (origin(bones[head]) - origin(bones[pelvis])).with_y(0.0).normalize()
            };
            assert!(
                spine(&world(clip)).dot(spine(&fallen)) > 0.95,
                "{what}: the clip lies another way"
            );
            assert!(
                up.heading.dot(spine(&fallen)) * if face_up { -1.0 } else { 1.0 } > 0.95,
                "{what}: it faces {}",
                up.heading
            );
            let apart = (origin(world(clip)[pelvis]) - origin(fallen[pelvis])).with_y(0.0).length();
            assert!(apart < 0.05, "{what}: the pelvises are {apart} m apart");

            let (from, mut pose) =
                (read(&stage, up.position, up.rotation, RelativeTo::Parent), rest.clone());
            let mut last = fallen.clone();
            for step in 0..=20 {
                blend_poses(&from, clip, step as f32 / 20.0, &mut pose).unwrap();
                let bones = world(&pose);
                for bone in body_bones(&character) {
                    let moved = origin(bones[bone]).distance(origin(last[bone]));
                    assert!(
                        moved < if step == 0 { 1e-3 } else { 0.12 },
                        "{what}: bone {bone} moved {moved} m in step {step}"
                    );
                    let parent = character.skeleton.bones[bone]
                        .parent
                        .filter(|parent| body_bones(&character).contains(parent));
                    // An IK target is no bone: its distance from its parent changes with the pose.
                    if parent.is_some() && !character.skeleton.bones[bone].name.starts_with("ik_") {
                        let (length, own) =
                            (pose[bone].translation.length(), rest[bone].translation.length());
                        assert!(
                            (length - own).abs() < 1e-3,
                            "{what}: bone {bone} is {length} m long, not {own}"
                        );
                    }
                }
                last = bones;
            }
            assert_all_same(&last, &world(clip), &what);
        }
    }
}

#[test]
fn a_body_with_no_clip_stands_up_the_way_that_it_would_sit_up() {
    let character = Character::new();
    let (rest, mut stage) = (character.posed(&[]), Stage::new(&fit(&character, 1.0)));
    for (pitch, facing) in [(-FRAC_PI_2, Vec3::X), (FRAC_PI_2, Vec3::X)] {
        let lie = Quat::from_rotation_y(FRAC_PI_2) * Quat::from_rotation_x(pitch);
        stage.seed(Seed::from_pose(&rest).with_position(DVec3::Y * 0.2).with_rotation(lie));
        let up = stage.ragdolls.plan_get_up(stage.body, &Floor(0.0), &rest, &rest).unwrap();
        assert!(up.heading.dot(facing) > 0.999, "pitched {pitch}: it faces {}", up.heading);
        assert!(
            up.position.distance(stage.ragdolls.position(stage.body).unwrap().with_y(0.0)) < 0.05
        );
    }
}

#[test]
fn poses_that_cannot_be_blended_are_refused() {
    let (good, mut out) = ([Transform::IDENTITY; 2], [Transform::IDENTITY; 2]);
    let bad = [Transform::IDENTITY, Transform { translation: Vec3::NAN, ..Transform::IDENTITY }];
    let mut refusal =
        |to: &[Transform], share| blend_poses(&good, to, share, &mut out).unwrap_err().to_string();
    assert!(refusal(&bad, 0.5).contains("`to`: bone 1"));
    assert!(refusal(&good[..1], 0.5).contains("`to` has 1"));
    assert!(refusal(&good, f32::NAN).contains("`share`"));
    assert_eq!(out, good);
}
