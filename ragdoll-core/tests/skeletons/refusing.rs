//! Bad skeletons, skins, descs and poses.

use crate::character::Character;
use crate::stage::{Stage, fit};
use ragdoll_core::glam::{Quat, Vec3};
use ragdoll_core::limits::MAX_BONES;
use ragdoll_core::{
    BodyKind, ErrorKind, Fit, RagdollDesc, Result, Ride, Rig, Seed, SkeletonDesc, Transform,
};

/// A way to spoil something, and what the error must then say.
type Fault<T> = (fn(&mut T), &'static str);

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("no error about {words}")).to_string();
    assert!(message.contains(words), "`{message}` does not say {words}");
}

#[test]
fn a_bad_character_is_refused_by_name() {
    let faults: [Fault<Character>; 10] = [
        (|it| it.skeleton.bones.clear(), "no bones"),
        (|it| it.bone_mut("head").parent = Some(999), "`head`: `parent` is 999"),
        (|it| it.bone_mut("head").parent = Some(it.bone("head")), "`head` is its own ancestor"),
        (|it| it.bone_mut("root").parent = Some(it.bone("pelvis")), "its own ancestor"),
        (|it| it.bone_mut("calf_r").rest.translation = Vec3::ZERO, "`calf_r` are 0 m apart"),
        (|it| it.bone_mut("weapon").rest.translation.x = f32::NAN, "`weapon`: `translation`"),
        (|it| it.bone_mut("head").rest.scale.y = 0.0, "`head`: `scale`"),
        (|it| it.skin[7].position.z = f32::INFINITY, "skin vertex 7: `position`"),
        (|it| it.skin[8].bones[0] = 500, "skin vertex 8 names bone 500"),
        (|it| it.skin[9].weights[1] = f32::NAN, "skin vertex 9: a weight"),
    ];
    for (spoil, words) in faults {
        let mut character = Character::new();
        spoil(&mut character);
        assert_says(
            Fit::new(&character.skeleton)
                .with_skin(&character.skin)
                .with_kind(BodyKind::Humanoid)
                .desc(),
            words,
        );
    }
}

#[test]
fn a_bad_mass_or_scale_is_refused_and_changes_nothing() {
    let skeleton = Character::new().skeleton;
    let mut desc = RagdollDesc::humanoid();
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_says(
            Fit::new(&skeleton).with_mass(bad).with_kind(BodyKind::Humanoid).desc(),
            "`mass`",
        );
        assert_says(
            Fit::new(&skeleton).with_scale(bad).with_kind(BodyKind::Humanoid).desc(),
            "`scale`",
        );
        assert_says(desc.set_mass(bad), "`mass`");
        assert_says(desc.scale(bad), "`factor`");
    }
    assert_eq!(desc, RagdollDesc::humanoid());
    assert_says(
        Fit::new(&skeleton).with_scale(100.0).with_kind(BodyKind::Humanoid).desc(),
        "0.01 for centimetres",
    );
}

#[test]
fn too_many_bones_are_refused() {
    let mut skeleton = Character::new().skeleton;
    skeleton.bones.resize(MAX_BONES + 1, skeleton.bones[0].clone());
    assert_eq!(
        Fit::new(&skeleton).with_kind(BodyKind::Humanoid).desc().unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_badly_edited_binding_is_refused_by_name() {
    let faults: [Fault<SkeletonDesc>; 7] = [
        (|it| it.rides.truncate(3), "`rides` has 3 entries"),
        (|it| it.rides[0] = Ride::Part(11), "`root` rides part 11"),
        (|it| it.rides[0] = Ride::Bone(0), "`root` follows bone 0"),
        (|it| it.rides[0] = Ride::Between { part: 0, toward: 1, bend: 2.0, twist: 0.0 }, "`bend`"),
        (|it| it.rides[1] = Ride::Parent, "no bone rides part `pelvis`"),
        (|it| it.placement.scale = Vec3::ZERO, "`placement`: `scale`"),
        (|it| it.placement.rotation = Quat::NAN, "`placement`: `rotation`"),
    ];
    for (spoil, words) in faults {
        let mut desc =
            Fit::new(&Character::new().skeleton).with_kind(BodyKind::Humanoid).desc().unwrap();
        spoil(desc.skeleton.as_mut().unwrap());
        assert_says(Rig::new(&desc), words);
    }
}

#[test]
fn a_bad_pose_is_refused_by_name_and_changes_nothing() {
    let character = Character::new();
    let mut stage = Stage::new(&fit(&character, 1.0));
    stage.seed(Seed::from_pose(&character.crouch()));
    let before = (stage.parts(), stage.bones());
    let faults: [(&str, Fault<Transform>); 7] = [
        ("index_02_l", (|it| it.translation.y = f32::NAN, "translation")),
        ("pelvis", (|it| it.translation.y = 1e30, "translation")),
        ("head", (|it| it.rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0), "rotation")),
        ("weapon", (|it| it.scale.x = f32::NAN, "scale")),
        ("weapon", (|it| it.scale.x = 1e30, "scale")),
        ("root", (|it| it.scale = Vec3::ZERO, "scale")),
        ("foot_r", (|it| it.scale.z = 0.0, "scale")),
    ];
    for (bone, (spoil, field)) in faults {
        let mut pose = character.skeleton.rest_pose();
        spoil(&mut pose[character.bone(bone)]);
        let result = stage.ragdolls.seed(stage.body, &Seed::from_pose(&pose));
        assert_says(result, &format!("`{bone}`: `{field}`"));
    }
    let short = stage.ragdolls.seed(stage.body, &Seed::from_pose(&[Transform::IDENTITY; 2]));
    assert_says(short, "the pose has 2 transforms");
    assert!((stage.parts(), stage.bones()) == before, "the ragdoll changed");
}
