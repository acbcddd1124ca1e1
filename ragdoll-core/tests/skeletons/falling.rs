//! What the bones do while the body moves.

use crate::character::{Character, HEIGHT, conventions, matrix};
use crate::stage::{Stage, assert_all_same, assert_same, fit, origin};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::{BodyKind, Fit, Seed, State, Transform};

fn thrown(pose: &[Transform]) -> Seed<'_> {
    let seed = Seed::from_pose(pose).with_position(DVec3::Y * 0.5);
    seed.with_velocity(vec3(3.0, 4.0, 5.0)).with_spin(vec3(3.0, -2.0, 1.0))
}

fn thrown_from_a_crouch() -> (Character, Vec<Transform>, Stage) {
    let character = Character::new();
    let (pose, mut stage) = (character.crouch(), Stage::new(&fit(&character, 1.0)));
    stage.seed(thrown(&pose));
    (character, pose, stage)
}

#[test]
fn fingers_twist_bones_and_weapons_keep_their_pose_and_ik_bones_follow() {
    let (character, pose, mut stage) = thrown_from_a_crouch();
    let between = |bones: &[Mat4], (from, to)| {
        bones[character.bone(from)].inverse() * bones[character.bone(to)]
    };
    let seeded = character.matrices(&pose);
    for _ in 0..30 {
        stage.run(5);
        let bones = stage.bones();
        for name in ["index_01_l", "index_02_r", "lowerarm_twist_01_l", "ball_r", "weapon"] {
            assert_same(character.local(&bones, name), matrix(pose[character.bone(name)]), name);
        }
        for pair in [("foot_l", "ik_foot_l"), ("hand_r", "ik_hand_gun"), ("pelvis", "root")] {
            assert_same(between(&bones, pair), between(&seeded, pair), pair.1);
        }
    }
    assert!(origin(stage.part("pelvis")).length() > 5.0);
}

#[test]
fn the_bones_are_on_their_parts_once_the_seeded_pose_has_faded() {
    let (character, _, mut stage) = thrown_from_a_crouch();
    let at_rest = Stage::new(stage.rig.desc());
    let seat = |stage: &Stage, (part, bone)| {
        stage.part(part).inverse() * stage.bones()[character.bone(bone)]
    };
    stage.run(20);
    for pair in [
        ("pelvis", "pelvis"),
        ("torso", "clavicle_l"),
        ("head", "head"),
        ("upper_arm_l", "upperarm_l"),
        ("forearm_r", "lowerarm_r"),
    ] {
        assert_same(seat(&stage, pair), seat(&at_rest, pair), pair.1);
    }
    for pair in [("forearm_r", "hand_r"), ("calf_l", "foot_l")] {
        assert!(seat(&stage, pair).w_axis.distance(seat(&at_rest, pair).w_axis) < 1e-3);
    }
}

#[test]
fn the_seeded_pose_fades_with_no_jump() {
    let (character, _, mut stage) = thrown_from_a_crouch();
    let hand =
        |stage: &Stage| stage.part("forearm_l").inverse() * stage.bones()[character.bone("hand_l")];
    let start = hand(&stage);
    let mut before = start;
    for frame in 0..30 {
        stage.run(1);
        let now = hand(&stage);
        let turn = Quat::from_mat4(&now).angle_between(Quat::from_mat4(&before)).to_degrees();
        assert!(turn < 10.0 && origin(now).distance(origin(before)) < 0.015, "frame {frame}");
        before = now;
    }
    assert!(origin(before).distance(origin(start)) > 0.03, "the crouch left nothing to fade");
}

#[test]
fn no_bone_of_the_body_ever_changes_its_length_or_its_scale() {
    let (character, mut pose, mut stage) = thrown_from_a_crouch();
    pose[character.bone("head")].scale = vec3(1.5, 1.2, 1.0);
    pose[character.bone("hand_l")].scale = Vec3::splat(0.5);
    stage.seed(thrown(&pose));
    let body = character.skeleton.bones.iter().zip(&pose).skip(1);
    for frame in 0..150 {
        stage.run(1);
        let bones = stage.bones();
        for (bone, seeded) in body.clone().filter(|(bone, _)| !bone.name.starts_with("ik_")) {
            let (scale, _, offset) =
                character.local(&bones, &bone.name).to_scale_rotation_translation();
            let stretch = offset.length() - seeded.translation.length();
            assert!(stretch.abs() < 1e-4, "{} by {stretch} m on frame {frame}", bone.name);
            assert!(scale.abs_diff_eq(seeded.scale, 1e-4), "{}: {scale}", bone.name);
        }
    }
}

#[test]
fn the_bend_and_twist_of_the_spine_and_neck_are_spread_over_their_bones() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    let rest = stage.parts();
    for (first, chain) in
        [(1, &["spine_01", "spine_02", "spine_03"][..]), (2, &["neck_01", "head"])]
    {
        for axis in Vec3::AXES {
            let mut parts = rest.clone();
            parts[first..3].iter_mut().for_each(|it| *it = Mat4::from_axis_angle(axis, 0.4) * *it);
            stage.seed(Seed::from_parts(&parts));
            let bones = stage.bones();
            for name in chain {
                let turn = Quat::from_mat4(&character.local(&bones, name));
                let share = turn.to_scaled_axis().dot(axis) / 0.4;
                assert!((0.15..0.8).contains(&share), "{name} takes {share} about {axis}");
            }
        }
    }
}

#[test]
fn every_convention_falls_the_same_way() {
    let falls = conventions().into_iter().map(|(name, character, scale)| {
        let mut stage = Stage::new(&fit(&character, scale));
        let pose = character.skeleton.rest_pose();
        stage.seed(thrown(&pose).standing_at(DVec3::Y, Quat::IDENTITY));
        stage.run(6);
        (name, stage.parts())
    });
    let falls: Vec<_> = falls.collect();
    assert!(origin(falls[0].1[0]).z > 0.4);
    falls.iter().for_each(|(name, parts)| assert_all_same(parts, &falls[0].1, name));
}

#[test]
fn a_fallen_body_of_any_size_lies_on_the_floor_neither_in_it_nor_above_it() {
    let character = Character::new();
    let pose = character.crouch();
    let bare = Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap();
    let fitted = [0.25, 1.0, 3.0].map(|scale| (fit(&character, scale), scale));
    for (desc, scale) in fitted.into_iter().chain([(bare, 1.0)]) {
        let mut stage = Stage::new(&desc);
        for heading in 0..8 {
            let velocity = Quat::from_rotation_y(heading as f32 * 0.8) * vec3(0.0, 1.0, 3.0);
            stage.seed(thrown(&pose).with_velocity(velocity));
            stage.run(720);
            assert_eq!(stage.ragdolls.state(stage.body).unwrap(), State::Settled, "{scale} times");
            let lowest =
                character.skinned(&stage.bones()).iter().fold(f32::MAX, |y, at| y.min(at.y));
            assert!(lowest.abs() < 0.03 * HEIGHT * scale, "{lowest} m at {scale} times the size");
        }
    }
}
