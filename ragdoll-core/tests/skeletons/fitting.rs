//! The parts, joints and roles that a skeleton gets.

use crate::character::{Character, conventions};
use crate::stage::{Stage, assert_all_same, fit, origin};
use ragdoll_core::glam::{Mat4, Vec3};
use ragdoll_core::{BodyKind, Fit, RagdollDesc};

fn axis(desc: &RagdollDesc, part: &str, axis: Vec3) -> Vec3 {
    desc.parts[desc.find_part(part).unwrap()].rotation * axis
}

fn with_rest(turns: &[(&str, [f32; 3])]) -> RagdollDesc {
    let mut character = Character::new();
    let pose = character.posed(turns);
    character.skeleton.bones.iter_mut().zip(pose).for_each(|(bone, rest)| bone.rest = rest);
    Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap()
}

#[test]
fn parts_masses_and_limits_are_the_mannequins_in_any_rest_pose() {
    let mannequin = RagdollDesc::humanoid();
    let running = [
        ("spine_01", [15.0, 10.0, 0.0]),
        ("upperarm_*", [0.0, 20.0, -70.0]),
        ("lowerarm_*", [0.0, -80.0, 0.0]),
        ("thigh_l", [-45.0, 0.0, 0.0]),
        ("calf_*", [50.0, 0.0, 0.0]),
    ];
    for desc in [with_rest(&[]), with_rest(&running)] {
        let parts = |desc: &RagdollDesc| -> Vec<_> {
            desc.parts.iter().map(|part| (part.name.clone(), part.mass)).collect()
        };
        assert_eq!(parts(&desc), parts(&mannequin));
        assert_eq!(desc.joints.len(), mannequin.joints.len());
        for (ours, its) in desc.joints.iter().zip(&mannequin.joints) {
            assert_eq!((&ours.name, ours.parent, ours.child), (&its.name, its.parent, its.child));
            assert_eq!(ours.kind, its.kind);
            let [ours_zero, its_zero] = [(&desc, ours), (&mannequin, its)].map(|(desc, joint)| {
                desc.parts[joint.parent].rotation.inverse() * joint.neutral.unwrap()
            });
            assert!(ours_zero.angle_between(its_zero) < 2e-3, "{}", ours.name);
        }
    }
}

#[test]
fn roles_are_found_in_any_letter_case_and_with_either_separator() {
    let plain = Character::new();
    let styles: [fn(&str) -> String; 4] = [
        |name| name.into(),
        |name| name.to_uppercase(),
        |name| name.replace("_l", ".l").replace("_r", ".R"),
        |name| format!("Hero:{name}"),
    ];
    for style in styles {
        let mut skeleton = plain.skeleton.clone();
        skeleton.bones.iter_mut().for_each(|bone| bone.name = style(&bone.name));
        let found =
            Fit::new(&skeleton).with_kind(BodyKind::Humanoid).desc().unwrap().skeleton.unwrap();
        assert_eq!((found.kind, found.warnings.len()), (Some(BodyKind::Humanoid), 0));
        for (role, bone) in [
            ("head", "head"),
            ("neck", "neck_01"),
            ("chest", "spine_03"),
            ("upper_arm_l", "upperarm_l"),
            ("forearm_r", "lowerarm_r"),
            ("hand_l", "hand_l"),
            ("thigh_r", "thigh_r"),
            ("calf_l", "calf_l"),
            ("foot_r", "foot_r"),
        ] {
            assert_eq!(found.role(role), Some(plain.bone(bone)), "{role}");
        }
    }
}

#[test]
fn every_convention_stands_on_the_ground_facing_forward() {
    let plain = Stage::new(&fit(&Character::new(), 1.0));
    assert!(origin(plain.part("thigh_l")).abs_diff_eq(Vec3::new(0.1, 0.93, 0.0), 1e-4));
    for (name, character, scale) in conventions() {
        let stage = Stage::new(&fit(&character, scale));
        assert_all_same(&stage.parts(), &plain.parts(), name);
        let skin = character.skinned(&stage.bones());
        let lowest = skin.iter().map(|at| at.y).fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 1e-3, "{name}: the soles are at {lowest}");
    }
}

#[test]
fn sides_named_the_wrong_way_round_are_swapped_with_a_warning() {
    let mut character = Character::new();
    for bone in &mut character.skeleton.bones {
        bone.name = bone.name.replace("_l", "_?").replace("_r", "_l").replace("_?", "_r");
    }
    let found = fit(&character, 1.0).skeleton.unwrap();
    assert_eq!(found.role("hand_l"), Some(character.bone("hand_r")));
    assert!(found.warnings[0].contains("swapped"), "{:?}", found.warnings);
}

#[test]
fn nearly_straight_limbs_fold_the_way_that_a_person_does() {
    for slightly in [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [0.0, 0.0, -8.0], [-3.0, 3.0, 0.0]] {
        let desc = with_rest(&[("lowerarm_*", slightly), ("calf_*", slightly)]);
        // Elbows fold toward their own -Z, and knees toward +Z.
        for part in ["upper_arm_l", "upper_arm_r", "forearm_l", "forearm_r", "thigh_l", "calf_r"] {
            assert!(axis(&desc, part, Vec3::Z).z < -0.98, "{part} with {slightly:?}");
        }
    }
}

#[test]
fn a_bent_limb_keeps_its_own_hinge_axis_and_starts_bent() {
    let desc = with_rest(&[("upperarm_*", [-40.0, 0.0, 0.0]), ("lowerarm_*", [0.0, -60.0, 0.0])]);
    for side in ["l", "r"] {
        let (upper, lower) = (format!("upper_arm_{side}"), format!("forearm_{side}"));
        assert!(axis(&desc, &upper, Vec3::X).abs_diff_eq(axis(&desc, &lower, Vec3::X), 1e-4));
        let bend = axis(&desc, &lower, Vec3::Y).dot(axis(&desc, &upper, Vec3::Z)).asin();
        assert!((bend.to_degrees() + 60.0).abs() < 0.5, "{}", bend.to_degrees());
    }
}

#[test]
fn spines_of_one_to_five_bones_and_no_neck_all_fit() {
    for extra in 0..=4 {
        let mut character = Character::new();
        let mut below = character.bone("pelvis");
        let mut rest = character.bone_mut("spine_03").rest;
        rest.translation.y = 0.34 / (extra + 1) as f32;
        for _ in 0..extra {
            character.skeleton.bones.push(ragdoll_core::Bone::new("", Some(below), rest));
            below = character.skeleton.bones.len() - 1;
        }
        *character.bone_mut("spine_03") = ragdoll_core::Bone::new("spine_03", Some(below), rest);
        character.bone_mut("head").parent = Some(character.bone("spine_03"));
        character.bone_mut("head").rest.translation.y = 0.25;
        let stage = Stage::new(
            &Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap(),
        );
        let rest = character.matrices(&character.skeleton.rest_pose());
        assert_all_same(&stage.bones(), &rest, &format!("{extra} more"));
        assert!((1.0..1.31).contains(&origin(stage.part("torso")).y));
    }
}

#[test]
fn scaling_a_desc_scales_its_parts_shapes_and_bones_but_not_its_mass() {
    let character = Character::new();
    let plain = Stage::new(&fit(&character, 1.0));
    for factor in [0.25, 3.0] {
        let mut desc = fit(&character, 1.0);
        desc.scale(factor).unwrap();
        assert!((desc.mass() - 70.0).abs() < 1e-3);
        let (scaled, fitted) = (Stage::new(&desc), Stage::new(&fit(&character, factor)));
        assert_all_same(&scaled.parts(), &fitted.parts(), "parts");
        let grow = |bone: &Mat4| Mat4::from_scale(Vec3::splat(factor)) * *bone;
        let expected: Vec<Mat4> = plain.bones().iter().map(grow).collect();
        assert_all_same(&scaled.bones(), &expected, "bones");
        for part in 0..desc.parts.len() {
            let [scaled, plain] = [&scaled, &plain].map(|it| it.rig.centre_of_mass(part).unwrap());
            assert!(scaled.abs_diff_eq(plain * factor, 1e-4));
        }
    }
}

#[test]
fn the_mass_that_is_asked_for_is_shared_as_usual() {
    let desc = Fit::new(&Character::new().skeleton)
        .with_mass(110.0)
        .with_kind(BodyKind::Humanoid)
        .desc()
        .unwrap();
    assert!((desc.mass() - 110.0).abs() < 1e-3);
    assert!((desc.parts[0].mass - 22.0).abs() < 1e-3);
}

#[test]
fn an_unlikely_height_gets_a_warning() {
    let found = fit(&Character::new(), 10.0).skeleton.unwrap();
    assert!(found.warnings[0].contains("set its scale"), "{:?}", found.warnings);
}
