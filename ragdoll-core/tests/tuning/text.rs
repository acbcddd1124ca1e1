use crate::character;
use crate::flat_input::assert_names;
use crate::flat_stage::pixels;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ragdoll_core::glam::{Quat, Vec3};
use ragdoll_core::*;

/// The example in the manual.
fn lamp() -> &'static str {
    let page = include_str!("../../../docs/tuning.md");
    page.split("```text\n").nth(1).unwrap().split("```").next().unwrap()
}

/// `Debug` tells every two floats apart, even zeros.
#[track_caller]
fn assert_reads_back(desc: &RagdollDesc) {
    let read = RagdollDesc::from_text(&desc.to_text()).unwrap();
    assert_eq!(format!("{read:?}"), format!("{desc:?}"));
}

/// The lamp with a bone for each of four `names`, and every kind of ride.
fn with_skeleton(names: &[String], numbers: &[f32]) -> RagdollDesc {
    let mut text = lamp().replace("\nend", "\nskeleton kind=creature\nrole head bone=@2\n");
    text += "bone rides=base parent=@3\nbone rides_bone=@0 parent=@0\nbone\n";
    text += "bone rides=arm toward=shade bend=0.25 twist=0.5\nend";
    let mut desc = RagdollDesc::from_text(&text).unwrap();
    let skeleton = desc.skeleton.as_mut().unwrap();
    assert_eq!(skeleton.rides[..3], [Ride::Part(0), Ride::Bone(0), Ride::Parent]);
    assert_eq!(skeleton.rides[3], Ride::Between { part: 1, toward: 2, bend: 0.25, twist: 0.5 });
    skeleton.placement = Transform {
        translation: Vec3::from_slice(numbers),
        rotation: Quat::from_slice(&numbers[3..]),
        scale: Vec3::from_slice(&numbers[7..]),
    };
    for (bone, name) in skeleton.skeleton.bones.iter_mut().zip(names) {
        (bone.name, bone.rest) = (name.clone(), skeleton.placement);
    }
    (skeleton.warnings, skeleton.roles[0].name) = (names.to_vec(), names[0].clone());
    desc
}

#[test]
fn built_in_and_flat_descs_read_back_to_the_bit() {
    let flat = RagdollDesc::from_flat_bones(&character::bones(), pixels()).unwrap();
    [RagdollDesc::humanoid(), RagdollDesc::quadruped(), flat].iter().for_each(assert_reads_back);
}

#[test]
fn a_limit_is_edited_in_whole_degrees() {
    let mut desc = RagdollDesc::humanoid();
    let line = "hinge knee_l parent=thigh_l child=calf_l bend=-3,";
    let text = desc.to_text().replace(&format!("{line}140 "), &format!("{line}90 limited=false "));
    let knee = desc.joint_mut("knee_l").unwrap();
    (knee.kind, knee.limited) = (JointKind::Hinge { bend: AngleRange::degrees(-3.0, 90.0) }, false);
    assert_eq!(RagdollDesc::from_text(&text).unwrap(), desc);
}

#[test]
fn a_file_written_by_hand_builds_a_rig_with_any_line_endings() {
    let desc = RagdollDesc::from_text(lamp()).unwrap();
    assert_eq!(Rig::new(&desc).unwrap().parent(2), Some(1));
    assert_eq!(desc.joints[1].kind, JointKind::cone(40_f32.to_radians(), 20_f32.to_radians()));
    assert!((desc.parts[2].rotation * Vec3::Y).distance(Vec3::Z) < 1e-6);
    let windows = format!("\u{feff}{}", lamp().replace('\n', "\r\n"));
    assert_eq!(RagdollDesc::from_text(&windows).unwrap(), desc);
}

#[test]
fn an_error_names_the_line_and_the_field() {
    for (good, bad, field) in [
        ("mass=2", "mass=NaN", "`mass`"),
        ("mass=2", "mass=1e99", "`mass`"),
        ("mass=2", "", "`mass`"),
        ("mass=2", "mass=", "`mass`"),
        ("mass=2", "mass=2 mass=3", "`mass`"),
        ("mass=2", "mass=2 colour=red", "`colour`"),
        ("bend=-5,90", "bend=90,-5", "`bend`"),
        ("bend=-5,90", "bend=-5,190", "`bend`"),
        ("bend=-5,90", "bend=-5,90 twist=3", "`twist`"),
        ("child=arm", "child=leg", "`child`"),
        ("child=arm", "child=@3", "`child`"),
        ("child=arm", "child=\"arm", "`child`"),
        ("child=arm", r#"child="\q""#, "`child`"),
        ("hinge elbow", "slider elbow", "`slider`"),
        ("version=1", "version=2", "version 1"),
    ] {
        let line = 1 + lamp().lines().position(|line| line.contains(good)).unwrap();
        let result = RagdollDesc::from_text(&lamp().replacen(good, bad, 1));
        assert_names(result, &[&format!("line {line}:"), field]);
    }
    assert_names(RagdollDesc::from_text(&lamp().repeat(2)), &["line"]);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let parts =
        format!("ragdoll version=1\n{}end", "part a mass=1\n".repeat(limits::MAX_PARTS + 1));
    for text in [parts, " ".repeat(limits::MAX_RIG_TEXT + 1)] {
        assert_eq!(RagdollDesc::from_text(&text).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn every_truncation_is_refused() {
    let names = ["end", "a\nend\n", "é\u{1}\"", ""].map(String::from);
    let text = with_skeleton(&names, &[0.125; 10]).to_text();
    for (length, _) in text.trim_end().char_indices() {
        assert_names(RagdollDesc::from_text(&text[..length]), &["line"]);
    }
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof!["[ab]?", r#"[@0-2 #="\\\n\r\t\x00'{}u,\u{2028}\u{feff}\u{301}]{0,6}"#, "(?s).{0,8}"]
}

fn number() -> impl Strategy<Value = f32> {
    use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_names_numbers_and_angles_read_back_to_the_bit(
        names in prop::collection::vec(name(), 4),
        numbers in prop::collection::vec(number(), 10),
        angle in 0.0_f32..2.96,
    ) {
        let mut desc = with_skeleton(&names, &numbers);
        desc.parts.iter_mut().zip(&names).for_each(|(part, name)| part.name = name.clone());
        desc.joints[0].name = names[3].clone();
        desc.joints[0].friction_torque = Some(numbers[0]);
        (desc.joints[0].damping, desc.joints[0].end_damping) = (Some(angle), Some(2.0 * angle));
        desc.joints[1].neutral = Some(Quat::from_slice(&numbers));
        desc.joints[1].kind = JointKind::cone(angle, numbers[1].abs() % 2.9);
        assert_reads_back(&desc);
    }

    #[test]
    fn a_damaged_file_is_refused_by_line_or_read_whole(at in 0.0..1.0, cut in 0_usize..4, junk in name()) {
        let mut text: Vec<char> = lamp().chars().collect();
        let at = (at * (text.len() - cut) as f64) as usize;
        text.splice(at..at + cut, junk.chars());
        match RagdollDesc::from_text(&String::from_iter(text)) {
            Ok(desc) => assert_reads_back(&desc),
            Err(error) => prop_assert!(error.to_string().starts_with("line ")),
        }
    }
}
