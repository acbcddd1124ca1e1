//! Bones that are partly animated and partly limp.

use crate::character::{Character, conventions};
use crate::stage::{Stage, assert_all_same, fit, origin};
use ragdoll_core::glam::Vec3;
use ragdoll_core::{Floor, RagdollDesc, Seed, Tone};

#[test]
fn animated_bones_keep_to_the_clip_while_an_arm_hangs() {
    for (name, character, scale) in conventions() {
        let desc = fit(&character, scale);
        let (mut stage, mut clip) = (Stage::new(&desc), Stage::new(&desc));
        stage.seed(Seed::from_pose(&character.posed(&[])));
        let arm = stage.rig.branch(desc.find_part("upper_arm_l").unwrap());
        stage.ragdolls.set_tone(stage.body, !arm, Tone::ANIMATED, 0.0).unwrap();
        for frame in 1..=120 {
            let swing = 30.0 * (0.15 * frame as f32).sin();
            let pose =
                character.posed(&[("thigh_l", [swing, 0.0, 0.0]), ("foot_l", [swing, 0.0, 0.0])]);
            stage.ragdolls.animate(stage.body, &Seed::from_pose(&pose)).unwrap();
            stage.ragdolls.step(1.0 / 50.0, &Floor(-10.0)).unwrap();
            clip.seed(Seed::from_pose(&pose));
            let (drawn, wanted) = (stage.bones(), clip.bones());
            let foot = character.bone("foot_l");
            assert!(origin(drawn[foot]).distance(origin(wanted[foot])) < 1e-3, "{name}");
            let [own, right] = [drawn[foot], wanted[foot]].map(|it| it.y_axis.normalize());
            assert!(own.distance(right) < 1e-3, "{name}: the ankle is not the clip's");
            // In a mirrored skeleton, the names of the sides are swapped.
            let hands = ["hand_l", "hand_r"].map(|bone| character.bone(bone));
            let [one, other] = hands.map(|it| origin(drawn[it]).distance(origin(wanted[it])));
            assert!(one.min(other) < 1e-3 && (frame < 120 || one.max(other) > 0.1), "{name}");
        }
    }
}

#[test]
fn every_bone_names_the_part_that_moves_it() {
    let character = Character::new();
    let rig = Stage::new(&fit(&character, 1.0)).rig;
    for (bone, part) in [
        ("calf_l", "calf_l"),
        ("index_02_l", "forearm_l"),
        ("weapon", "forearm_r"),
        ("ik_foot_r", "calf_r"),
        ("root", "pelvis"),
    ] {
        assert_eq!(
            rig.part_of_bone(character.bone(bone)),
            Some(rig.find_part(part).unwrap()),
            "{bone}"
        );
    }
    assert_eq!(rig.part_of_bone(rig.bone_count()), None);
}

#[test]
fn a_built_in_figure_with_a_bone_for_each_part_draws_its_bones_as_its_parts() {
    let mut desc = RagdollDesc::quadruped();
    let rest = desc.set_skeleton_from_parts().skeleton.rest_pose();
    let mut stage = Stage::new(&desc);
    stage.seed(Seed::from_pose(&rest).with_velocity(Vec3::X));
    stage.run(60);
    assert_all_same(&stage.bones(), &stage.parts(), "after a second");
}
