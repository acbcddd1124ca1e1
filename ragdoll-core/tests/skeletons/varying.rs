//! Humanoids of every build, convention and rest pose.

use crate::builds::{self, builds};
use crate::character::{Character, HEIGHT, conventions};
use crate::stage::{Stage, assert_all_same, assert_same, fit, origin};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::{BodyKind, Bone, Fit, RagdollDesc, Seed, Shape, State, Transform};

fn thrown(heading: usize) -> Seed<'static> {
    let turn = Quat::from_rotation_y(heading as f32 * 0.8);
    let seed = Seed::default().with_position(DVec3::Y * 0.5);
    seed.with_velocity(turn * vec3(0.0, 1.0, 3.0)).with_spin(turn * vec3(3.0, 2.0, 1.0))
}

fn capsule_count(desc: &RagdollDesc) -> usize {
    desc.parts.iter().map(|part| part.shapes.len()).sum()
}

/// The left knee's bend on the drawn bones, in degrees. It is positive with the foot behind.
fn knee_bend(character: &Character, stage: &Stage) -> f32 {
    let bones = stage.bones();
    let [hip, knee, ankle] =
        ["thigh_l", "calf_l", "foot_l"].map(|it| origin(bones[character.bone(it)]));
    let (thigh, shin) = (knee - hip, ankle - knee);
    thigh
        .cross(shin)
        .dot(stage.part("thigh_l").x_axis.truncate())
        .atan2(thigh.dot(shin))
        .to_degrees()
}

#[test]
fn every_build_gets_its_parts_and_its_mass_with_or_without_a_skin() {
    for (name, character, parts) in builds() {
        for desc in [
            fit(&character, 1.0),
            Fit::new(&character.skeleton).with_kind(BodyKind::Humanoid).desc().unwrap(),
        ] {
            assert_eq!((desc.parts.len(), desc.joints.len()), (parts, parts - 1), "{name}");
            assert!((desc.mass() - 70.0).abs() < 1e-3, "{name} weighs {}", desc.mass());
            let mut stage = Stage::new(&desc);
            let mut pose = character.posed(&[("thigh_l", [-30.0, 0.0, 5.0]), ("head", [9.0; 3])]);
            pose[character.bone("upperarm_r")].rotation *= Quat::from_rotation_y(0.5);
            stage.seed(Seed::from_pose(&pose).with_position(DVec3::ZERO));
            assert_all_same(&stage.bones(), &character.matrices(&pose), name);
        }
    }
}

#[test]
fn every_build_settles_on_the_floor_with_no_bone_stretched() {
    for (name, character, _) in builds() {
        let mut stage = Stage::new(&fit(&character, 1.0));
        let limb_bones = character.skeleton.bones.iter().filter(|bone| bone.parent > Some(0));
        for heading in 0..8 {
            stage.seed(thrown(heading));
            stage.run(720);
            assert_eq!(stage.ragdolls.state(stage.body).unwrap(), State::Settled, "{name}");
            let bones = stage.bones();
            let lowest = character.skinned(&bones).iter().fold(f32::MAX, |y, at| y.min(at.y));
            assert!(lowest.abs() < 0.03 * HEIGHT, "{name} lies at {lowest} m");
            for bone in limb_bones.clone().filter(|bone| !bone.name.starts_with("ik_")) {
                let length = origin(character.local(&bones, &bone.name)).length();
                let stretch = length - bone.rest.translation.length();
                assert!(stretch.abs() < 1e-3, "{name}: {} by {stretch} m", bone.name);
            }
        }
    }
}

#[test]
fn a_one_piece_limb_is_as_long_as_its_skin() {
    for length in [0.5, 1.0] {
        let mut character = builds::one_piece_limbs();
        for vertex in character.skin.iter_mut().filter(|it| it.position.x.abs() > 0.19) {
            let x = vertex.position.x;
            vertex.position.x = (0.19 + (x.abs() - 0.19) * length).copysign(x);
        }
        let desc = fit(&character, 1.0);
        let arm = &desc.parts[desc.find_part("upper_arm_l").unwrap()];
        let Shape::Capsule { from, to, radius } = arm.shapes[0] else { panic!() };
        let reach = from.y.max(to.y) + radius;
        assert!((reach - 0.74 * length).abs() < 0.04, "it reaches {reach} m");
    }
}

#[test]
fn capsules_are_added_only_where_the_skin_needs_them() {
    assert_eq!(capsule_count(&fit(&Character::new(), 1.0)), 16);
    let desc = fit(&builds::block_head(), 1.0);
    assert!((3..=7).contains(&desc.parts[desc.find_part("head").unwrap()].shapes.len()));
    assert!(capsule_count(&desc) <= 22);
}

#[test]
fn a_huge_head_takes_more_of_the_mass() {
    let head = |character| fit(&character, 1.0).parts[2].mass;
    assert_eq!(head(Character::new()), RagdollDesc::humanoid().parts[2].mass);
    assert!((14.0..25.0).contains(&head(builds::block_head())));
}

#[test]
fn a_skirt_and_long_hair_do_not_widen_their_parts() {
    let mut character = Character::new();
    for (name, parent, centre, radii) in [
        ("Skirt_01", "pelvis", vec3(0.0, 0.6, 0.0), vec3(0.45, 0.1, 0.45)),
        ("HairBack", "head", vec3(0.0, 1.3, -0.25), vec3(0.1, 0.3, 0.05)),
    ] {
        let bone = Bone::new(name, Some(character.bone(parent)), Transform::IDENTITY);
        character.skeleton.bones.push(bone);
        character.add_egg(name, centre, radii);
    }
    assert_eq!(fit(&character, 1.0).parts, fit(&Character::new(), 1.0).parts);
}

#[test]
fn a_body_modelled_in_mid_run_has_the_range_of_one_modelled_standing() {
    // Each joint's neutral pose, as the bone on its near side sees it.
    let neutrals = |character: &Character| {
        let desc = fit(character, 1.0);
        let bones = Stage::new(&desc).bones();
        [("hip_l", "pelvis"), ("hip_r", "pelvis"), ("spine", "pelvis"), ("neck", "spine_03")]
            .into_iter()
            .chain([("shoulder_l", "spine_03"), ("knee_r", "thigh_r"), ("elbow_l", "upperarm_l")])
            .map(|(name, bone)| {
                let joint = desc.joints.iter().find(|joint| joint.name == name).unwrap();
                (
                    name,
                    Quat::from_mat4(&bones[character.bone(bone)]).inverse()
                        * joint.neutral.unwrap(),
                )
            })
            .collect::<Vec<_>>()
    };
    for ((name, running), (_, standing)) in
        neutrals(&builds::mid_run()).into_iter().zip(neutrals(&Character::new()))
    {
        // A bent hinge shows its own axis, so only its straight line is the same by design.
        let apart = if name.starts_with("knee") || name.starts_with("elbow") {
            (running * Vec3::Y).angle_between(standing * Vec3::Y).to_degrees()
        } else {
            running.angle_between(standing).to_degrees()
        };
        assert!(apart < 3.0, "{name} is {apart}° off");
    }
}

#[test]
fn ik_feet_that_carry_skin_follow_their_shins() {
    let character = builds::ik_feet();
    let mut stage = Stage::new(&crate::stage::rigid(fit(&character, 1.0)));
    let on_shin = |bones: &[Mat4]| {
        bones[character.bone("calf_l")].inverse() * bones[character.bone("foot_l")]
    };
    let rest = on_shin(&stage.bones());
    stage.seed(thrown(0).with_velocity(vec3(0.0, 5.0, 9.0)));
    for _ in 0..30 {
        stage.run(6);
        assert_same(on_shin(&stage.bones()), rest, "the foot");
    }
    assert!(origin(stage.part("pelvis")).z > 10.0);
}

#[test]
fn whichever_way_bones_point_the_fall_is_the_same_and_scales_are_kept() {
    let fall = |character: &Character| {
        let (mut stage, pose) = (Stage::new(&fit(character, 1.0)), character.skeleton.rest_pose());
        let seed = Seed::from_pose(&pose).with_position(DVec3::Y).with_spin(Vec3::ONE);
        stage.seed(seed.with_velocity(Vec3::Z * 3.0));
        stage.run(6);
        for (now, rest) in stage.bones().iter().zip(character.matrices(&pose)) {
            assert!((now.determinant() - rest.determinant()).abs() < 1e-4);
        }
        stage.bones().into_iter().map(origin).collect::<Vec<_>>()
    };
    let plain = fall(&Character::new());
    for character in
        [builds::bones_along(Vec3::X), builds::bones_along(-Vec3::Z), builds::mirrored_bones()]
    {
        assert!(fall(&character).iter().zip(&plain).all(|(a, b)| a.distance(*b) < 1e-3));
    }
}

#[test]
fn knees_fold_backward_in_every_convention() {
    for (name, character, scale) in conventions() {
        let mut stage = Stage::new(&fit(&character, scale));
        stage.seed(Seed::default());
        stage.run(30);
        let bones = stage.bones();
        let [hip, knee, ankle, toe] =
            ["thigh_l", "calf_l", "foot_l", "ball_l"].map(|it| origin(bones[character.bone(it)]));
        let shin = (ankle - knee).normalize();
        let ahead = (toe - ankle).reject_from(shin).normalize();
        assert!((hip - knee).normalize().dot(ahead) < -0.3, "{name}");
    }
}

#[test]
fn radii_scale_with_the_character() {
    let radii = |scale| -> Vec<f32> {
        let shapes = fit(&Character::new(), scale).parts.into_iter().flat_map(|part| part.shapes);
        let radius = |shape| if let Shape::Capsule { radius, .. } = shape { radius } else { 0.0 };
        shapes.map(|shape| radius(shape) / scale).collect()
    };
    for scaled in [0.25, 3.0].map(radii) {
        assert_eq!(scaled.len(), 16);
        assert!(scaled.iter().zip(radii(1.0)).all(|(a, b)| (a / b - 1.0).abs() < 0.01));
    }
}

#[test]
fn a_knee_stops_as_straight_however_it_was_seeded_and_its_limits_scaled() {
    let character = Character::new();
    let mut stops = vec![];
    for (bend, factor) in [0.0, 60.0, 120.0].into_iter().flat_map(|it| [(it, 1.0), (it, 1.3)]) {
        let mut desc = fit(&character, 1.0);
        desc.scale_limits(factor).unwrap();
        // Or the other leg may kick the shin over the top, and the hanging trunk tauten its hamstring.
        desc.self_collision = false;
        let knee = desc.joints.iter_mut().find(|joint| joint.name == "knee_l").unwrap();
        knee.hamstring_limit = Some(std::f32::consts::PI);
        let mut stage = Stage::new(&desc);
        // With the thigh held leaning forward, the shin's weight presses the knee open.
        let pose = character.posed(&[("calf_l", [bend, 0.0, 0.0])]);
        let seed = Seed::from_pose(&pose).with_position(DVec3::Y * 3.0);
        stage.seed(seed.with_rotation(Quat::from_rotation_x(0.7)));
        stage.ragdolls.pin(stage.body, desc.find_part("thigh_l").unwrap()).unwrap();
        stage.run(300);
        stops.push(knee_bend(&character, &stage));
    }
    stops.sort_by(f32::total_cmp);
    assert!(stops[5] - stops[0] < 2.0 && (stops[0] + 3.0).abs() < 2.0, "{stops:?}");
}

#[test]
fn a_refused_pose_leaves_the_fall_of_other_ragdolls_the_same_to_the_bit() {
    let character = Character::new();
    let fall = |spoil: Option<fn(&mut Transform)>| {
        let mut stage = Stage::new(&fit(&character, 1.0));
        let other = stage.ragdolls.create(&stage.rig).unwrap();
        stage.seed(thrown(1));
        stage.run(10);
        if let Some(spoil) = spoil {
            let mut pose = character.crouch();
            spoil(&mut pose[character.bone("calf_l")]);
            let error = stage.ragdolls.seed(other, &Seed::from_pose(&pose)).unwrap_err();
            assert!(error.to_string().contains("`calf_l`"), "{error}");
        }
        stage.run(60);
        stage.bones()
    };
    assert!(fall(Some(|bone| bone.scale.y = 0.0)) == fall(None));
    assert!(fall(Some(|bone| bone.rotation = Quat::NAN)) == fall(None));
}
