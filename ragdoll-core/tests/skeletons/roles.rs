//! Finding a skeleton's kind, and which bone is what.

use crate::character::Character;
use crate::families::{self, Family};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragdoll_core::glam::{EulerRot, Quat, Vec3};
use ragdoll_core::limits::MAX_BONES;
use ragdoll_core::{BodyKind, Bone, Fit, RagdollDesc, Rig, Skeleton, SkeletonDesc, Transform};

#[track_caller]
fn assert_found(label: &str, family: &Family, kind: BodyKind) -> SkeletonDesc {
    let desc =
        RagdollDesc::fit(&family.skeleton).unwrap_or_else(|error| panic!("{label}: {error}"));
    Rig::new(&desc).unwrap_or_else(|error| panic!("{label}: {error}"));
    let found = desc.skeleton.unwrap();
    assert_eq!(found.kind, Some(kind), "{label}: {:?}", found.warnings);
    for (role, bone) in &family.roles {
        let name = |bone: usize| (bone, &family.skeleton.bones[bone].name);
        assert_eq!(found.role(role).map(name), Some(name(*bone)), "{label}: {role}");
    }
    found
}

fn every_family() -> Vec<(&'static str, Family, BodyKind)> {
    let groups = [
        (families::plain_people(), BodyKind::Humanoid),
        (families::intricate_people(), BodyKind::Humanoid),
        (families::animals(), BodyKind::Quadruped),
        (families::creatures(), BodyKind::Creature),
    ];
    let tag =
        |(group, kind): (Vec<_>, _)| group.into_iter().map(move |(label, it)| (label, it, kind));
    groups.into_iter().flat_map(tag).collect()
}

/// Without the bones whose names start so, which must be at the ends of their chains.
fn without(family: Family, starts: &[&str]) -> Skeleton {
    let bones = &family.skeleton.bones;
    let is_kept = |bone: &&Bone| !starts.iter().any(|start| bone.name.starts_with(start));
    let kept = bones.iter().filter(is_kept).map(|bone| {
        let parent = bone.parent.map(|parent| bones[..parent].iter().filter(is_kept).count());
        Bone::new(&bone.name, parent, bone.rest)
    });
    Skeleton::new(kept.collect())
}

#[test]
fn every_family_gets_its_kind_and_roles() {
    for (label, family, kind) in every_family() {
        let found = assert_found(label, &family, kind);
        assert!(found.warnings.iter().all(|it| !it.contains("swapped")), "{label}");
    }
}

#[test]
fn mixamo_is_found_under_any_prefix_in_centimetres_facing_backward() {
    let rotation = Quat::from_rotation_y(std::f32::consts::PI);
    let root = Transform { rotation, scale: Vec3::splat(0.01), ..Transform::IDENTITY };
    for prefix in ["mixamorig:", "mixamorig_", "mixamorig1:", "mixamorig"] {
        let family = families::mixamo().renamed(|name| format!("{prefix}{name}")).under(root);
        assert_eq!(assert_found(prefix, &family, BodyKind::Humanoid).warnings, [""; 0]);
    }
}

#[test]
fn sides_are_the_bodys_own_whatever_the_names_say() {
    let person = families::unity("", ["Right", "Left"]);
    let swap = |name: &str| name.replace(".L", ".?").replace(".R", ".L").replace(".?", ".R");
    let animal = families::animals().remove(0).1.renamed(swap);
    for (family, kind) in [(person, BodyKind::Humanoid), (animal, BodyKind::Quadruped)] {
        let warnings = assert_found(kind.name(), &family, kind).warnings;
        assert_eq!(warnings.iter().filter(|it| it.contains("swapped")).count(), 1, "{warnings:?}");
    }
}

#[test]
fn split_limbs_bend_at_their_elbows_and_knees_with_no_names() {
    for (label, mut family) in families::intricate_people() {
        if ["MakeHuman", "Rigify", "Character Creator"].contains(&label) {
            family
                .roles
                .retain(|(role, _)| role.starts_with("forearm") || role.starts_with("calf"));
            assert_found(label, &family.renamed(|_| String::new()), BodyKind::Humanoid);
        }
    }
}

#[test]
fn the_skin_tells_legs_from_the_controls_beside_them() {
    let mut character = Character::new();
    let expected =
        [("thigh_l", "thigh_l"), ("calf_r", "calf_r"), ("hand_l", "hand_l"), ("head", "head")]
            .map(|(role, name)| (role, character.bone(name)));
    let pelvis = character.bone("pelvis");
    let bones = &mut character.skeleton.bones;
    for side in [0.12, -0.12] {
        for (link, translation) in
            [Vec3::X * side, Vec3::Y * -0.48, Vec3::Y * -0.48].into_iter().enumerate()
        {
            let parent = if link == 0 { pelvis } else { bones.len() - 1 };
            bones.push(Bone::new(
                "",
                Some(parent),
                Transform { translation, ..Transform::IDENTITY },
            ));
        }
    }
    bones.iter_mut().for_each(|bone| bone.name.clear());
    let desc = Fit::new(&character.skeleton).with_skin(&character.skin).desc().unwrap();
    let found = desc.skeleton.unwrap();
    for (role, bone) in expected {
        assert_eq!(found.role(role), Some(bone), "{role}");
    }
}

#[test]
fn a_rest_pose_in_mid_run_is_still_a_humanoid() {
    let mut family = families::mixamo();
    for (name, degrees) in [
        ("LeftUpLeg", [-55.0, 0.0, 0.0]),
        ("LeftLeg", [50.0, 0.0, 0.0]),
        ("RightUpLeg", [20.0, 0.0, 0.0]),
        ("RightLeg", [60.0, 0.0, 0.0]),
        ("Spine", [15.0, 0.0, 0.0]),
        ("LeftArm", [40.0, 0.0, -75.0]),
        ("LeftForeArm", [0.0, -80.0, 0.0]),
        ("RightArm", [-40.0, 0.0, 75.0]),
        ("RightForeArm", [0.0, 80.0, 0.0]),
    ] {
        let bone = family.skeleton.find_bone(name).unwrap();
        let [x, y, z] = degrees.map(f32::to_radians);
        family.skeleton.bones[bone].rest.rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
    }
    assert_found("named", &family, BodyKind::Humanoid);
    assert_found("nameless", &family.renamed(|_| String::new()), BodyKind::Humanoid);
}

#[test]
fn a_preset_that_does_not_fit_names_the_missing_roles_in_order() {
    let lame =
        without(families::mixamo(), &["LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToe", "Head"]);
    let deer = families::animals().remove(0).1.skeleton;
    for (result, words) in [
        (Fit::new(&lame).with_kind(BodyKind::Humanoid).desc(), "no bone fits `head`, `thigh_l`."),
        (
            Fit::new(&deer).with_kind(BodyKind::Humanoid).desc(),
            "no bone fits `upper_arm_l`, `upper_arm_r`.",
        ),
        (
            Fit::new(&families::mixamo().skeleton).with_kind(BodyKind::Quadruped).desc(),
            "fits `upper_leg_fl`, `lower_leg_fl`",
        ),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn what_is_nearly_a_humanoid_is_a_creature_with_a_warning() {
    let lame = without(families::mixamo(), &["LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToe"]);
    let found = RagdollDesc::fit(&lame).unwrap().skeleton.unwrap();
    assert_eq!(found.kind, Some(BodyKind::Creature));
    assert!(found.warnings[0].contains("nearly a humanoid, but no bone fits `thigh_l`"));

    let snake = RagdollDesc::fit(&families::creatures()[0].1.skeleton).unwrap().skeleton.unwrap();
    assert!(snake.warnings.iter().all(|it| !it.contains("nearly")), "{:?}", snake.warnings);
}

#[test]
fn a_person_who_lacks_several_limbs_is_a_creature_with_a_warning() {
    let mut skeleton =
        without(families::mixamo(), &["LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToe"]);
    for bone in skeleton.bones.iter_mut().filter(|bone| bone.name.contains("Arm")) {
        bone.name = "Cloak".into();
    }
    let found = RagdollDesc::fit(&skeleton).unwrap().skeleton.unwrap();
    assert_eq!(found.kind, Some(BodyKind::Creature));
    assert!(found.warnings[0].contains("`thigh_l`"), "{:?}", found.warnings);
}

#[test]
fn a_bone_maps_sides_are_kept_against_the_shape_with_a_warning() {
    let swap = |name: &str| {
        let flip = |from, to| Some(name.strip_suffix(from)?.to_owned() + to);
        name.contains('_').then(|| flip("l", "r").or(flip("r", "l")))?
    };
    for skeleton in [families::mixamo().skeleton, families::animals().remove(0).1.skeleton] {
        let usual = RagdollDesc::fit(&skeleton).unwrap().skeleton.unwrap();
        let swapped = usual.roles.iter().filter_map(|it| Some((swap(&it.name)?, it.bone)));
        let swapped: Vec<_> =
            swapped.map(|(role, bone)| (role, format!("#{bone}"), bone)).collect();
        let map: Vec<_> = swapped.iter().map(|(role, name, _)| (&**role, &**name)).collect();
        let found = Fit::new(&skeleton).with_bone_map(&map).desc().unwrap().skeleton.unwrap();
        for (role, _, bone) in &swapped {
            assert_eq!(found.role(role), Some(*bone), "{role}");
        }
        assert!(found.warnings.iter().any(|it| it.contains("bone map")), "{:?}", found.warnings);
    }
}

#[test]
fn a_bone_map_overrides_roles_and_leaves_the_rest() {
    let skeleton = families::mixamo().skeleton;
    let bone = |name| skeleton.find_bone(name);
    let numbered = format!("#{}", bone("LeftHandIndex1").unwrap());
    let map = [("head", "Neck"), ("hand_l", numbered.as_str()), ("upper_arm_r", "RightShoulder")];
    let found = Fit::new(&skeleton).with_bone_map(&map).desc().unwrap().skeleton.unwrap();
    assert_eq!(found.role("head"), bone("Neck"));
    assert_eq!(found.role("neck"), None);
    assert_eq!(found.role("hand_l"), bone("LeftHandIndex1"));
    assert_eq!(found.role("upper_arm_r"), bone("RightShoulder"));
    for (role, name) in [
        ("upper_arm_l", "LeftArm"),
        ("forearm_l", "LeftForeArm"),
        ("forearm_r", "RightForeArm"),
        ("hand_r", "RightHand"),
    ] {
        assert_eq!(found.role(role), bone(name), "{role}");
    }
}

#[test]
fn a_whole_bone_map_decides_the_kind() {
    let raptor = families::creatures().remove(2).1.skeleton;
    let map = [("upper_arm_l", "UpperArm.L"), ("upper_arm_r", "UpperArm.R")];
    let found = Fit::new(&raptor).with_bone_map(&map).desc().unwrap().skeleton.unwrap();
    assert_eq!(found.kind, Some(BodyKind::Humanoid));
    assert_eq!(found.role("calf_r"), raptor.find_bone("Calf.R"));
}

#[test]
fn a_bad_bone_map_is_refused_by_name() {
    let skeleton = families::mixamo().skeleton;
    let faults: [(&[(&str, &str)], &str); 7] = [
        (&[("elbow_l", "LeftArm")], "`elbow_l` is not a role"),
        (&[("head", "Noggin")], "`Noggin`"),
        (&[("head", "#999")], "`#999`"),
        (&[("head", "")], "no such bone"),
        (&[("head", "Head"), ("head", "Neck")], "`head` is given twice"),
        (&[("head", "Head"), ("hand_l", "Head")], "both `head` and `hand_l`"),
        (&[("hand_l", "LeftHand"), ("upper_leg_fl", "LeftArm")], "`upper_leg_fl` is not a role"),
    ];
    for (map, words) in faults {
        let message = Fit::new(&skeleton).with_bone_map(map).desc().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_person_is_found_among_the_most_bones_allowed() {
    // Strands of hair: many short ones, some long ones, and two very long ones.
    for strand in [1, 16, 2000] {
        let mut family = families::mixamo();
        let head = family.skeleton.find_bone("Head");
        let bones = &mut family.skeleton.bones;
        for index in 0..MAX_BONES - bones.len() {
            let parent = if index % strand == 0 { head } else { Some(bones.len() - 1) };
            let way = Quat::from_rotation_y((index / strand) as f32) * Vec3::new(0.2, -0.1, 0.0);
            let rest = Transform { translation: way / strand as f32, ..Transform::IDENTITY };
            bones.push(Bone::new("", parent, rest));
        }
        assert_found("hairy", &family, BodyKind::Humanoid);
    }
}

fn any_root() -> impl Strategy<Value = Transform> {
    ([-3.0f32..3.0, -3.0..3.0, -3.0..3.0], -3..3).prop_map(|(turn, power)| Transform {
        translation: Vec3::from(turn),
        rotation: Quat::from_scaled_axis(turn.into()),
        scale: Vec3::splat(10f32.powi(power)),
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn order_units_and_axes_change_no_role(root in any_root(), keys in prop::collection::vec(any::<u32>(), 64)) {
        for (label, family, kind) in every_family() {
            assert_found(label, &family.under(root).shuffled(&keys), kind);
        }
    }

    #[test]
    fn shape_alone_finds_the_roles(root in any_root(), keys in prop::collection::vec(any::<u32>(), 64)) {
        let intricate: Vec<_> = families::intricate_people().iter().map(|it| it.0).collect();
        for (label, family, kind) in every_family().into_iter().filter(|it| !intricate.contains(&it.0)) {
            assert_found(label, &family.under(root).shuffled(&keys).renamed(|_| String::new()), kind);
        }
    }

    #[test]
    fn a_mangled_skeleton_is_fitted_or_refused(
        edits in prop::collection::vec((0..4, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..12),
    ) {
        for (label, Family { mut skeleton, .. }, _) in every_family() {
            let bones = &mut skeleton.bones;
            for (edit, bone, other) in &edits {
                let (bone, other) = (bone.index(bones.len()), other.index(bones.len()));
                match edit {
                    0 => bones[bone].parent = (other < bone).then_some(other),
                    1 => bones[bone].name = bones[other].name.clone(),
                    2 => bones[bone].rest.translation = Vec3::ZERO,
                    _ => bones[bone].rest.translation = bones[other].rest.translation,
                }
            }
            match RagdollDesc::fit(&skeleton) {
                Ok(desc) => prop_assert!(desc.parts.iter().all(|it| it.position.is_finite() && it.rotation.is_finite()), "{}", label),
                Err(error) => prop_assert!(error.to_string().contains('`'), "{}: {}", label, error),
            }
        }
    }
}
