//! What is read before any step.

use crate::character::{Character, conventions};
use crate::stage::{Stage, assert_all_same, fit, origin};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, dvec3, vec3};
use ragdoll_core::{BodyKind, Fit, Seed};

#[test]
fn a_crouch_reads_back_where_the_game_drew_it_in_every_convention() {
    let (position, rotation) = (dvec3(12.0, 3.0, -7.0), Quat::from_rotation_y(2.0));
    for (name, character, scale) in conventions() {
        let mut stage = Stage::new(&fit(&character, scale));
        let pose = character.crouch();
        stage.seed(Seed::from_pose(&pose).with_position(position).with_rotation(rotation));
        let entity =
            Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, position.as_vec3());
        let drawn: Vec<Mat4> = character.matrices(&pose).iter().map(|it| entity * *it).collect();
        assert_all_same(&stage.bones(), &drawn, name);
    }
}

#[test]
fn a_pose_can_be_stood_on_the_ground_facing_a_given_way() {
    let (position, rotation) = (dvec3(1.0, 2.0, 3.0), Quat::from_rotation_y(-1.0));
    for (name, character, scale) in conventions() {
        let mut stage = Stage::new(&fit(&character, scale));
        stage.seed(Seed::default().with_position(position).with_rotation(rotation));
        let (parts, bones) = (stage.parts(), stage.bones());
        let pose = character.skeleton.rest_pose();
        stage.seed(Seed::from_pose(&pose).standing_at(position, rotation));
        assert_all_same(&stage.parts(), &parts, name);
        assert_all_same(&stage.bones(), &bones, name);
    }
}

#[test]
fn an_elbow_bent_off_its_axis_leaves_the_hand_where_it_was() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    let pose = character.posed(&[("lowerarm_l", [0.0, -60.0, 40.0])]);
    stage.seed(Seed::from_pose(&pose));
    let wrist = stage.part("forearm_l").transform_point3(Vec3::Y * 0.26);
    let drawn = origin(character.matrices(&pose)[character.bone("hand_l")]);
    assert!(wrist.distance(drawn) < 0.01, "{wrist} and {drawn}");
}

#[test]
fn bones_follow_a_seed_from_parts() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    let turn = Mat4::from_rotation_translation(Quat::from_rotation_x(1.0), vec3(0.0, 1.0, 2.0));
    let [parts, bones] = [stage.parts(), stage.bones()]
        .map(|all| all.into_iter().map(|matrix| turn * matrix).collect::<Vec<_>>());
    stage.seed(Seed::from_pose(&character.crouch()));
    stage.seed(Seed::from_parts(&parts));
    assert_all_same(&stage.bones(), &bones, "bones");
}

#[test]
fn a_hidden_weapon_keeps_its_zero_scale() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    let mut pose = character.crouch();
    pose[character.bone("weapon")].scale = Vec3::ZERO;
    stage.seed(Seed::from_pose(&pose));
    let weapon = stage.bones()[character.bone("weapon")];
    assert_eq!(weapon.transform_vector3(Vec3::ONE), Vec3::ZERO);
    assert!(weapon.is_finite());
}

#[test]
fn seeding_again_and_reading_allocate_nothing() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    let (pose, mut bones) = (character.crouch(), stage.bones());
    stage.seed(Seed::default());
    let allocations = allocation_counter::measure(|| {
        stage.seed(Seed::from_pose(&pose).with_position(DVec3::Y));
        stage.ragdolls.read_bones(stage.body, &mut bones).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
}

fn vector(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(range).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn any_pose_reads_back_with_its_stretch_and_uneven_scales(
        changes in prop::collection::vec((vector(-2.0..2.0), vector(-0.03..0.03), vector(0.8..1.25)), 64),
    ) {
        let character = Character::new();
        let mut stage = Stage::new(&Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap());
        let mut pose = character.skeleton.rest_pose();
        for (bone, (turn, shift, scale)) in pose.iter_mut().zip(changes) {
            bone.rotation = Quat::from_scaled_axis(turn);
            bone.translation += shift;
            bone.scale = scale;
        }
        stage.seed(Seed::from_pose(&pose).with_position(DVec3::ZERO));
        assert_all_same(&stage.bones(), &character.matrices(&pose), "bones");
    }
}
