//! Bodies that fit no preset.

use crate::character::Character;
use crate::stage::{Stage, assert_all_same, assert_same};
use crate::zoo::{self, Row, assert_lies_on_the_floor};
use proptest::prelude::*;
use ragdoll_core::glam::{Mat4, Quat, Vec3, vec3};
use ragdoll_core::{BodyKind, Bone, Fit, JointKind, RagdollDesc, Seed, Skeleton, Space, Transform};

fn fit(animal: &Character) -> RagdollDesc {
    Fit::new(&animal.skeleton).with_skin(&animal.skin).with_kind(BodyKind::Creature).desc().unwrap()
}

fn snake(bones: usize) -> Character {
    let names: Vec<String> = (0..=bones).map(|bone| format!("s{bone}")).collect();
    let at = |bone: usize| [0.0, 0.1, 3.0 * bone as f32 / bones as f32];
    let row = |bone: usize| (&*names[bone + 1], &*names[bone], at(bone), at(bone + 1), 0.1);
    zoo::animal(&(0..bones).map(row).collect::<Vec<Row<'_>>>())
}

fn bird() -> Character {
    zoo::animal(&[
        ("Root", "", [0.0; 3], [0.0; 3], 0.0),
        ("Body", "Root", [0.0, 0.7, -0.2], [0.0, 0.75, 0.2], 0.2),
        ("Neck", "Body", [0.0, 0.85, 0.3], [0.0, 1.2, 0.4], 0.05),
        ("Head", "Neck", [0.0, 1.2, 0.4], [0.0, 1.2, 0.6], 0.07),
        ("Eye.*", "Head", [0.06, 1.22, 0.48], [0.06, 1.22, 0.49], 0.01),
        ("Wing1.*", "Body", [0.18, 0.8, 0.1], [0.55, 0.8, -0.05], 0.05),
        ("Wing2.*", "Wing1.*", [0.55, 0.8, -0.05], [1.0, 0.8, 0.1], 0.04),
        ("Leg1.*", "Body", [0.1, 0.55, 0.0], [0.1, 0.3, -0.1], 0.04),
        ("Leg2.*", "Leg1.*", [0.1, 0.3, -0.1], [0.1, 0.04, 0.0], 0.025),
        ("Foot.*", "Root", [0.1, 0.025, 0.0], [0.1, 0.025, 0.1], 0.025),
        ("PoleTarget.*", "Root", [0.1, 0.3, -2.0], [0.0; 3], 0.0),
    ])
}

#[test]
fn a_bird_gets_hinged_legs_and_wings_that_droop_and_no_part_for_an_eye_or_a_handle() {
    let desc = fit(&bird());
    let mut names: Vec<&str> = desc.parts.iter().map(|part| &*part.name).collect();
    names.retain(|name| !name.ends_with(".R"));
    names.sort_unstable();
    assert_eq!(names, ["Body", "Head", "Leg1.L", "Leg2.L", "Neck", "Wing1.L", "Wing2.L"]);
    for joint in &desc.joints {
        let is_hinge = matches!(joint.kind, JointKind::Hinge { .. });
        assert_eq!(is_hinge, joint.name.contains("Leg2"), "{}", joint.name);
    }
    assert!((desc.mass() - 70.0).abs() < 1e-3 && desc.parts[0].mass > 35.0);
    let bare = Fit::new(&bird().skeleton).with_kind(BodyKind::Creature).desc().unwrap();
    assert_eq!(bare.parts[0].name, "Body");
    assert!(bare.parts.iter().all(|part| !part.name.contains("Pole")));
}

#[test]
fn a_characters_name_on_every_bone_changes_no_part() {
    let masses = |bird: &Character| fit(bird).parts.iter().map(|it| it.mass).collect::<Vec<_>>();
    for name in ["Troll", "Hornet", "Butterfly", "Swordfish", "Hairy"] {
        let mut named = bird();
        named.skeleton.bones.iter_mut().for_each(|it| it.name = format!("{name}_{}", it.name));
        assert_eq!(masses(&named), masses(&bird()), "{name}");
    }
}

#[test]
fn a_creature_from_a_z_up_host_stands_as_it_does_in_any_other() {
    let rotation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let turned = bird().under(Transform { rotation, ..Transform::IDENTITY });
    let host = Space::new(Vec3::Z, false, 1.0).unwrap();
    let desc = Fit::new(&turned.skeleton)
        .with_skin(&turned.skin)
        .with_space(host)
        .with_kind(BodyKind::Creature)
        .desc();
    let (desc, usual) = (desc.unwrap(), fit(&bird()));
    assert_eq!(desc.parts.len(), usual.parts.len());
    for (part, usual) in desc.parts.iter().zip(&usual.parts) {
        assert!((part.position.y - usual.position.y).abs() < 1e-3, "{}", part.name);
    }
}

#[test]
fn a_creatures_ik_feet_follow_its_legs() {
    let bird = bird();
    let (mut stage, rest) = (Stage::new(&fit(&bird)), bird.skeleton.rest_pose());
    stage.seed(Seed::from_pose(&rest).with_velocity(vec3(5.0, 4.0, 0.0)));
    stage.run(180);
    let relative = |at: Vec<Mat4>| at[bird.bone("Leg2.R")].inverse() * at[bird.bone("Foot.R")];
    assert_same(relative(stage.bones()), relative(bird.matrices(&rest)), "the foot");
}

#[test]
fn a_snake_of_many_short_bones_gets_few_parts() {
    assert!((10..=20).contains(&fit(&snake(200)).parts.len()));
}

#[test]
fn shoved_creatures_lie_with_their_skin_on_the_floor() {
    for creature in [bird(), snake(1), snake(12), snake(60)] {
        assert_lies_on_the_floor(&creature, &fit(&creature));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_tree_of_bones_falls_from_the_pose_that_it_was_in(
        bones in prop::collection::vec((0..12usize, prop::array::uniform3(-2..3i8)), 1..150)
    ) {
        let bones = bones.into_iter().enumerate().map(|(bone, (back, step))| {
            let translation = Vec3::from(step.map(f32::from)) * 0.1;
            Bone::new("", bone.checked_sub(back + 1), Transform { translation, ..Transform::IDENTITY })
        });
        let tree = Character { skeleton: Skeleton::new(bones.collect()), skin: vec![] };
        let (mut stage, rest) = (Stage::new(&fit(&tree)), tree.skeleton.rest_pose());
        stage.seed(Seed::from_pose(&rest));
        assert_all_same(&stage.bones(), &tree.matrices(&rest), "the first frame");
        stage.run(30);
        prop_assert!(stage.bones().iter().all(Mat4::is_finite));
    }
}

/// On two legs, with a level trunk, arms that are nearly as long, a belly, and hips that are bones of their own.
fn raptor(more: &[Row<'_>]) -> Character {
    let rows = [
        ("a", "", [0.0, 1.0, -0.3], [0.0, 1.0, 0.1], 0.25),
        ("b", "a", [0.0, 1.0, 0.1], [0.0, 1.05, 0.5], 0.24),
        ("c", "b", [0.0, 1.1, 0.6], [0.0, 1.4, 0.8], 0.09),
        ("d", "c", [0.0, 1.4, 0.8], [0.0, 1.4, 1.2], 0.11),
        ("e", "a", [0.0, 1.0, -0.5], [0.0, 1.0, -1.1], 0.12),
        ("f", "e", [0.0, 1.0, -1.1], [0.0, 1.0, -1.8], 0.06),
        ("paunch", "a", [0.0, 0.95, 0.0], [0.0, 0.8, 0.0], 0.15),
        ("strut.*", "a", [0.04, 1.0, -0.25], [0.2, 0.98, -0.25], 0.1),
        ("g.*", "strut.*", [0.2, 0.98, -0.25], [0.22, 0.55, -0.1], 0.1),
        ("h.*", "g.*", [0.22, 0.55, -0.1], [0.22, 0.06, -0.3], 0.06),
        ("i.*", "b", [0.2, 0.98, 0.5], [0.24, 0.7, 0.45], 0.04),
        ("j.*", "i.*", [0.24, 0.7, 0.45], [0.24, 0.42, 0.55], 0.03),
    ];
    zoo::animal(&[&rows, more].concat())
}

#[test]
fn a_raptor_is_no_quadruped_and_its_belly_and_hips_are_no_parts() {
    let raptor = raptor(&[]);
    let desc = Fit::new(&raptor.skeleton).with_skin(&raptor.skin).desc().unwrap();
    assert_eq!(desc.skeleton.as_ref().unwrap().kind, Some(BodyKind::Creature));
    let mut names: Vec<&str> =
        desc.parts.iter().map(|part| &*part.name).filter(|it| !it.ends_with('R')).collect();
    names.sort_unstable();
    assert_eq!(names, ["a", "b", "c", "d", "e", "f", "g.L", "h.L", "i.L", "j.L"]);
    assert_lies_on_the_floor(&raptor, &desc);
}

#[test]
fn hair_has_no_part_and_no_mass_however_large_it_is() {
    let hair = [
        ("Hair1", "d", [0.0, 1.6, 0.8], [0.0, 2.0, 0.6], 0.35),
        ("Hair2", "Hair1", [0.0, 2.0, 0.6], [0.0, 2.2, 0.1], 0.35),
    ];
    let [bald, hairy] = [&[][..], &hair].map(|more| fit(&raptor(more)));
    let masses = |desc: &RagdollDesc| {
        desc.parts.iter().map(|it| (it.name.clone(), it.mass.round())).collect::<Vec<_>>()
    };
    assert_eq!(masses(&bald), masses(&hairy));
    assert_eq!(hairy.skeleton.unwrap().dangles.len(), 2);
}

#[test]
fn a_mass_that_is_absurd_for_the_size_gets_a_warning() {
    let dog = zoo::dog();
    for (mass, is_absurd) in [(0.05, true), (15.0, false), (40.0, false), (900.0, true)] {
        let desc = Fit::new(&dog.skeleton).with_skin(&dog.skin).with_mass(mass).desc().unwrap();
        let warnings = desc.skeleton.unwrap().warnings;
        assert_eq!(
            warnings.iter().any(|it| it.contains("mass")),
            is_absurd,
            "{mass}: {warnings:?}"
        );
    }
}
