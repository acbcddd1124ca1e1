//! Quadrupeds: the built-in horse, and those fitted to a skeleton.

use crate::character::Character;
use crate::stage::{Stage, assert_same, origin};
use crate::zoo::{self, assert_lies_on_the_floor};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::{BodyKind, Fit, JointKind, RagdollDesc, Ride, Seed, State, Transform};

const LEGS: [&str; 4] = ["fl", "fr", "bl", "br"];

fn fit(animal: &Character) -> RagdollDesc {
    Fit::new(&animal.skeleton)
        .with_skin(&animal.skin)
        .with_kind(BodyKind::Quadruped)
        .desc()
        .unwrap()
}

fn horses() -> [RagdollDesc; 3] {
    [RagdollDesc::quadruped(), fit(&zoo::pony()), fit(&zoo::cow())]
}

/// How far `child` has turned about its X axis from where it rests on `parent`, in degrees.
fn pitch(stage: &Stage, parent: &str, child: &str) -> f32 {
    let desc = stage.rig.desc();
    let rest = |name| desc.parts[desc.find_part(name).unwrap()].rotation;
    let now = |name| Quat::from_mat4(&stage.part(name));
    let neutral = now(parent) * rest(parent).inverse() * rest(child);
    let along = neutral.inverse() * now(child) * Vec3::Y;
    along.z.atan2(along.y).to_degrees()
}

/// Runs, and checks on every frame that the knees are within 5° of their ranges.
fn run_watching_the_knees(stage: &mut Stage, frames: usize) {
    for frame in 0..frames {
        stage.run(1);
        for leg in LEGS {
            let bend = pitch(stage, &format!("upper_leg_{leg}"), &format!("lower_leg_{leg}"));
            let range = if leg.starts_with('f') { -10.0..135.0 } else { -115.0..10.0 };
            assert!(range.contains(&bend), "knee_{leg} is at {bend}° on frame {frame}");
        }
    }
}

fn standing(desc: &RagdollDesc) -> Stage {
    let mut stage = Stage::new(desc);
    stage.seed(Seed::default());
    stage
}

#[test]
fn a_quadruped_has_13_parts_and_weighs_500_kg() {
    for desc in horses() {
        assert_eq!((desc.parts.len(), desc.joints.len()), (13, 12));
        assert!((desc.mass() - 500.0).abs() < 0.01);
        let part = |name: &str| &desc.parts[desc.find_part(name).unwrap()];
        assert!((part("chest").rotation * Vec3::Y).z > 0.9);
        for leg in LEGS {
            let lower = part(&format!("lower_leg_{leg}"));
            assert_eq!(lower.position.x > 0.0, leg.ends_with('l'));
            assert!((lower.rotation * Vec3::X).x > 0.99 && (lower.rotation * Vec3::Y).y < -0.9);
        }
    }
}

#[test]
fn a_horse_hit_with_700_newton_seconds_keeps_its_knees_in_range() {
    for desc in horses() {
        for part in ["chest", "pelvis", "head"] {
            for way in [Vec3::X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y] {
                let mut stage = standing(&desc);
                let part = desc.find_part(part).unwrap();
                stage.ragdolls.apply_impulse(stage.body, part, way * 700.0, None).unwrap();
                run_watching_the_knees(&mut stage, 240);
            }
        }
    }
}

#[test]
fn a_horse_hung_by_one_hoof_keeps_its_knees_in_range() {
    for desc in horses() {
        for leg in ["lower_leg_fl", "lower_leg_br"] {
            for roll in [0.0, 1.5, 3.1] {
                let mut stage = Stage::new(&desc);
                let seed = Seed::default().with_position(DVec3::Y * 6.0);
                stage.seed(seed.with_rotation(Quat::from_rotation_z(roll)));
                stage.ragdolls.pin(stage.body, desc.find_part(leg).unwrap()).unwrap();
                let held = origin(stage.part(leg));
                run_watching_the_knees(&mut stage, 600);
                assert!(origin(stage.part(leg)).distance(held) < 0.01);
            }
        }
    }
}

#[test]
fn a_horse_that_goes_limp_while_grazing_can_still_lift_its_head() {
    let pony = zoo::pony();
    let mut stage = Stage::new(&fit(&pony));
    let grazing = pony.posed(&[("Neck1", [70.0, 0.0, 0.0]), ("Neck2", [15.0, 0.0, 0.0])]);
    stage.seed(Seed::from_pose(&grazing));
    assert!(pitch(&stage, "chest", "neck") > 60.0);
    let [chest, head] = ["chest", "head"].map(|name| stage.rig.desc().find_part(name).unwrap());
    stage.ragdolls.pin(stage.body, chest).unwrap();
    stage.run(60);
    stage.ragdolls.apply_impulse(stage.body, head, vec3(0.0, 400.0, 0.0), None).unwrap();
    let mut highest = f32::MAX;
    for _ in 0..60 {
        stage.run(1);
        highest = highest.min(pitch(&stage, "chest", "neck"));
    }
    assert!((-50.0..-30.0).contains(&highest), "the neck rose to {highest}°");
}

#[test]
fn an_animal_that_goes_limp_standing_square_is_down_within_4_seconds() {
    for (index, mut desc) in horses().into_iter().enumerate() {
        for scale in [1.0, 0.25, 8.0] {
            desc.scale(scale).unwrap();
            let mut stage = standing(&desc);
            let heights = |stage: &Stage| ["pelvis", "chest"].map(|it| origin(stage.part(it)).y);
            let before = heights(&stage);
            stage.run(240);
            for (now, before) in heights(&stage).into_iter().zip(before) {
                assert!(now < 0.45 * before, "animal {index}: from {before} m to {now} m");
            }
        }
    }
}

/// The sine of the pelvis's roll, once a body that was shoved at `velocity` has had 8 seconds.
fn roll_at_rest(desc: &RagdollDesc, velocity: Vec3) -> Option<f32> {
    let mut stage = Stage::new(desc);
    stage.seed(Seed::default().with_velocity(velocity));
    stage.run(480);
    let left = Quat::from_mat4(&stage.part("pelvis")) * desc.parts[0].rotation.inverse() * Vec3::X;
    (stage.ragdolls.state(stage.body).unwrap() == State::Settled).then_some(left.y.abs())
}

#[test]
fn an_animal_ends_on_its_side_even_if_shoved_along_its_spine() {
    for (index, mut desc) in horses().into_iter().chain([fit(&zoo::dog())]).enumerate() {
        for scale in [1.0f32, 0.25] {
            desc.scale(scale).unwrap();
            let shoves = (-8..=8).map(|speed| Vec3::Z * (0.3 * speed as f32 * scale.sqrt()));
            let rolls: Vec<_> = shoves.map(|shove| roll_at_rest(&desc, shove)).collect();
            let wrong = rolls.iter().filter(|roll| roll.is_none_or(|roll| roll < 0.7)).count();
            assert!(wrong <= 1, "animal {index} at {scale} of its size: {rolls:?}");
        }
    }
}

#[test]
fn an_animal_whose_legs_sprawl_stays_on_its_belly() {
    let mut lizard = RagdollDesc::quadruped();
    for part in lizard.parts.iter_mut().filter(|part| part.name.contains("leg")) {
        part.position.x *= 7.0;
    }
    let roll = roll_at_rest(&lizard, Vec3::ZERO);
    assert!(roll.is_none_or(|roll| roll < 0.5), "{roll:?}");
}

#[test]
fn a_dogs_hind_leg_folds_at_its_hock() {
    let dog = zoo::dog();
    let desc = fit(&dog);
    assert_eq!(desc.skeleton.as_ref().unwrap().role("lower_leg_bl"), Some(dog.bone("Back3.L")));
    assert!((desc.parts[desc.find_part("lower_leg_br").unwrap()].position.y - 0.2).abs() < 0.03);
}

#[test]
fn a_hind_hinge_that_is_mapped_to_a_stifle_stops_where_the_leg_is_straight() {
    let (dog, map) = (zoo::dog(), [("lower_leg_bl", "Back2.L"), ("lower_leg_br", "Back2.R")]);
    let desc =
        Fit::new(&dog.skeleton).with_bone_map(&map).with_kind(BodyKind::Quadruped).desc().unwrap();
    assert_eq!(desc.skeleton.as_ref().unwrap().role("lower_leg_bl"), Some(dog.bone("Back2.L")));
    let knee = desc.joints.iter().find(|joint| joint.name == "knee_bl").unwrap();
    let JointKind::Hinge { bend } = knee.kind else { panic!("{knee:?}") };
    // The thigh slopes 24° forward, and the rest of the leg 14° back.
    assert!((bend.min.to_degrees() + 43.0).abs() < 2.0, "{bend:?}");
}

#[test]
fn a_trunk_bone_goes_with_its_skin_and_a_rump_is_no_tail() {
    let mut cow = zoo::cow();
    cow.add_egg("Body", vec3(0.0, 0.75, 0.45), Vec3::splat(0.1));
    let mut pony = zoo::pony();
    pony.add_egg("Tail1", vec3(0.0, 1.15, -0.7), Vec3::splat(0.2));
    for (animal, bone, name) in [(cow, "Body", "chest"), (pony, "Tail1", "pelvis")] {
        let desc = fit(&animal);
        let part = match desc.skeleton.as_ref().unwrap().rides[animal.bone(bone)] {
            Ride::Part(part) | Ride::Between { part, .. } => part,
            _ => 0,
        };
        assert_eq!(desc.parts[part].name, name);
    }
}

#[test]
fn a_shoved_animal_lies_with_its_skin_on_the_floor() {
    for animal in [zoo::pony(), zoo::cow()] {
        assert_lies_on_the_floor(&animal, &fit(&animal));
    }
}

#[test]
fn hooves_under_the_root_follow_their_shins() {
    let cow = zoo::cow();
    let mut stage = Stage::new(&crate::stage::rigid(fit(&cow)));
    let rest = cow.skeleton.rest_pose();
    stage.seed(Seed::from_pose(&rest).with_velocity(vec3(8.0, 6.0, 0.0)).with_spin(Vec3::ONE));
    stage.run(180);
    for leg in ["Front*.L", "Front*.R", "Back*.L", "Back*.R"] {
        let [shin, hoof] = ["LowLeg", "Foot"].map(|it| cow.bone(&leg.replace('*', it)));
        let relative = |bones: Vec<Mat4>| bones[shin].inverse() * bones[hoof];
        assert_same(relative(stage.bones()), relative(cow.matrices(&rest)), leg);
    }
}

#[test]
fn an_animal_gets_the_same_parts_however_it_was_modelled() {
    let usual = fit(&zoo::pony());
    for turn in [vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 2.0, 0.0)] {
        let rotation = Quat::from_scaled_axis(turn * std::f32::consts::FRAC_PI_2);
        let root = Transform { translation: vec3(3.0, 1.0, -2.0), rotation, scale: Vec3::ONE };
        let desc = fit(&zoo::pony().under(root).reversed());
        for (part, usual) in desc.parts.iter().zip(&usual.parts) {
            assert!(part.position.distance(usual.position) < 1e-3, "{} under {turn}", part.name);
        }
    }
}

#[test]
fn an_animal_with_no_skin_stands_on_the_ground_and_falls() {
    for animal in [zoo::pony(), zoo::cow()] {
        let desc = RagdollDesc::fit(&animal.skeleton).unwrap();
        let skeleton = desc.skeleton.as_ref().unwrap();
        assert_eq!(skeleton.kind, Some(BodyKind::Quadruped));
        assert!(skeleton.placement.translation.y.abs() < 0.05);
        let mut stage = standing(&desc);
        run_watching_the_knees(&mut stage, 240);
        assert!(origin(stage.part("pelvis")).y < 0.55);
    }
}

#[test]
fn an_animal_with_one_bone_for_its_trunk_and_no_neck_has_fewer_parts() {
    let mut cow = zoo::cow();
    let (body, head) = (cow.bone("Body"), cow.bone("Head"));
    let at = cow.matrices(&cow.skeleton.rest_pose());
    cow.skeleton.bones[head].parent = Some(body);
    cow.skeleton.bones[head].rest.translation = origin(at[head]) - origin(at[body]);
    for name in ["Hips", "Shoulders", "Back"] {
        let bone = cow.bone_mut(name);
        (bone.parent, bone.rest.translation) = (None, Vec3::ZERO);
        bone.name = "unused".into();
    }
    let desc = Fit::new(&cow.skeleton)
        .with_bone_map(&[("head", "Head")])
        .with_kind(BodyKind::Quadruped)
        .desc()
        .unwrap();
    assert_eq!((desc.find_part("chest"), desc.find_part("neck")), (None, None));
    assert!((desc.mass() - 500.0).abs() < 0.01);
    run_watching_the_knees(&mut standing(&desc), 120);
}
