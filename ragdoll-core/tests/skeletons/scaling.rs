//! Characters whose pose, or whose entity, is scaled.

use crate::character::{Character, matrix};
use crate::stage::{Stage, assert_all_same, fit};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3};
use ragdoll_core::{
    Floor, RagdollSet, RelativeTo, Restored, Seed, Sender, Space, State, Transform,
};

/// The character under a root bone, and its crouch with that scaled.
fn scaled(scale: f32) -> (Character, Vec<Transform>) {
    let character = Character::new().under(Transform::IDENTITY);
    let mut pose = character.crouch();
    let root = character.skeleton.bones.iter().position(|bone| bone.parent.is_none()).unwrap();
    pose[root].scale *= scale;
    (character, pose)
}

#[test]
fn a_pose_that_is_scaled_at_its_root_or_by_its_entity_falls_at_that_size() {
    for (of_pose, of_entity) in [(0.7, 1.0), (1.3, 1.0), (1.0, 0.7), (1.3, 2.0)] {
        let ((character, pose), entity) =
            (scaled(of_pose), Mat4::from_scale(Vec3::splat(of_entity)));
        let in_world = |pose: &[Transform]| {
            character.matrices(pose).into_iter().map(|bone| entity * bone).collect::<Vec<_>>()
        };
        let (mut stage, start) = (Stage::new(&fit(&character, 1.0)), in_world(&pose));
        stage.seed(Seed::from_pose(&pose).with_scale(of_entity));
        assert!((stage.ragdolls.scale(stage.body).unwrap() - of_pose * of_entity).abs() < 1e-5);
        assert_all_same(&stage.bones(), &start, "as seeded");
        stage.run(600);
        assert_eq!(stage.ragdolls.state(stage.body), Ok(State::Settled));
        let end = stage.bones();
        for [upper, lower] in [["thigh_l", "calf_l"], ["upperarm_r", "lowerarm_r"]]
            .map(|pair| pair.map(|name| character.bone(name)))
        {
            let [was, is] =
                [&start, &end].map(|bones| bones[upper].w_axis.distance(bones[lower].w_axis));
            assert!((is / was - 1.0).abs() < 0.01, "a bone of {was} m is now {is} m");
        }
        let lowest =
            character.skinned(&end).iter().fold(f32::MAX, |lowest, vertex| lowest.min(vertex.y));
        assert!(
            lowest.abs() < 0.05 * of_pose * of_entity,
            "{of_pose}, {of_entity}: its skin is at {lowest} m"
        );

        let mut local = pose.clone();
        stage
            .ragdolls
            .read_pose(stage.body, DVec3::ZERO, Quat::IDENTITY, RelativeTo::Entity, &mut local)
            .unwrap();
        let pelvis = character.bone("pelvis");
        assert_all_same(&[entity * matrix(local[pelvis])], &end[pelvis..=pelvis], "the pelvis");
        stage
            .ragdolls
            .read_pose(stage.body, DVec3::ZERO, Quat::IDENTITY, RelativeTo::Parent, &mut local)
            .unwrap();
        assert_all_same(
            &in_world(&local)[pelvis..=pelvis],
            &end[pelvis..=pelvis],
            "the local pose",
        );
    }
}

#[test]
fn a_big_head_is_no_giant_and_an_absurd_scale_is_refused() {
    let (character, mut pose) = scaled(1.0);
    let mut stage = Stage::new(&fit(&character, 1.0));
    pose[character.bone("head")].scale *= 3.0;
    stage.seed(Seed::from_pose(&pose));
    assert_eq!(stage.ragdolls.scale(stage.body), Ok(1.0));
    for seed in [
        Seed::from_pose(&scaled(500.0).1),
        Seed::default().with_scale(f32::NAN),
        Seed::default().with_scale(0.0),
    ] {
        assert!(
            stage.ragdolls.seed(stage.body, &seed).unwrap_err().to_string().contains("`scale`")
        );
    }
}

#[test]
fn a_scaled_body_is_saved_and_replicated_at_its_size() {
    let (character, pose) = scaled(0.7);
    let [mut server, mut client] = [(); 2].map(|()| Stage::new(&fit(&character, 1.0)));
    [&mut server, &mut client].into_iter().for_each(|stage| stage.seed(Seed::from_pose(&pose)));
    client.ragdolls.end(client.body).unwrap();
    server.run(30);
    let (mut saved, mut update) = (vec![], [0; 384]);
    server.ragdolls.save(&mut saved);
    server.run(600);
    let expected = server.bones();
    server.ragdolls = RagdollSet::default();
    assert_eq!(server.ragdolls.restore(&saved, [&server.rig]), Ok(Restored::Exact));
    server.run(600);
    assert_eq!(server.bones(), expected);

    let length = server
        .ragdolls
        .write_update(server.body, &mut Sender::default(), 0.0, &Floor(0.0), &mut update)
        .unwrap();
    client.ragdolls.receive_update(client.body, &update[..length], 0.0).unwrap();
    client.ragdolls.pose_replicas(0.0, &Floor(0.0)).unwrap();
    assert_all_same(&client.parts(), &server.parts(), "the replica");
}

#[test]
fn a_set_in_a_space_refuses_a_skeleton_that_was_fitted_in_another() {
    let rig = Stage::new(&fit(&Character::new(), 1.0)).rig;
    let error =
        RagdollSet::in_space(Space::new(Vec3::Z, true, 0.01).unwrap()).create(&rig).unwrap_err();
    assert!(error.to_string().contains("fit it with the set's `space`"), "{error}");
}
