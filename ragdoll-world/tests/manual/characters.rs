//! Fitting, seeding and reading.

use crate::game::{Game, game, pelvis, play};
use ragdoll_core::glam::{DVec3, Quat, Vec3, dvec2, vec3};
use ragdoll_core::*;
use ragdoll_world::{Geometry, Placement, World};

#[test]
fn the_first_fall() -> Result<()> {
    let (Game { skeleton, pose, mut bones, world, dt, .. }, shove) = (game()?, Vec3::Z * 6.0);
    let rig = Rig::new(&RagdollDesc::fit(&skeleton)?)?;
    let mut ragdolls = RagdollSet::default();
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::from_pose(&pose).with_velocity(shove))?;

    ragdolls.step(dt, &world)?;
    ragdolls.read_bones(body, &mut bones)?;
    assert!((pelvis(&bones).z - 0.1).abs() < 0.02);
    Ok(())
}

#[test]
fn a_death_and_its_thuds() -> Result<()> {
    let Game { pose, bones: mut world_matrices, rig, world, mut ragdolls, dt, .. } = game()?;
    let (position, rotation, bone_that_was_hit, blow) =
        (DVec3::X * 9.0, Quat::IDENTITY, 2, Vec3::Z * 200.0);
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::from_pose(&pose).with_position(position).with_rotation(rotation))?;
    if let Some(part) = rig.part_of_bone(bone_that_was_hit) {
        ragdolls.apply_impulse(body, part, blow, None)?;
    }
    let mut thuds = 0;
    let mut play_thud = |point: DVec3, speed| thuds += usize::from(point.x > 5.0 && speed > 1.5);
    for _ in 0..120 {
        ragdolls.step(dt, &world)?;
        ragdolls.read_bones(body, &mut world_matrices)?;
        for event in ragdolls.events() {
            if event.kind == EventKind::Impact {
                play_thud(event.point, event.speed);
            }
        }
    }
    assert!(thuds > 0 && pelvis(&world_matrices).z > 0.5);
    Ok(())
}

#[test]
fn a_fit_with_choices() -> Result<()> {
    let Game {
        skeleton,
        pose: local_pose,
        bones: mut world_matrices,
        world: scenery,
        mut ragdolls,
        dt,
        ..
    } = game()?;
    let (vertices, entity_position, entity_rotation) = (vec![], DVec3::X * 3.0, Quat::IDENTITY);
    let desc = Fit::new(&skeleton).with_skin(&vertices).with_mass(80.0).desc()?;
    let rig = Rig::new(&desc)?;
    let body = ragdolls.create(&rig)?;

    let seed =
        Seed::from_pose(&local_pose).with_position(entity_position).with_rotation(entity_rotation);
    ragdolls.seed(body, &seed)?;
    ragdolls.step(dt, &scenery)?;
    ragdolls.read_bones(body, &mut world_matrices)?;
    assert!((desc.mass() - 80.0).abs() < 1e-3 && (pelvis(&world_matrices).x - 3.0).abs() < 0.01);

    let desc = Fit::new(&skeleton).with_skin(&vertices).desc()?;
    if let Some(found) = &desc.skeleton {
        println!("{:?} {:?} {:?}", found.kind, found.role("forearm_l"), found.warnings);
    }
    assert_eq!(desc.skeleton.unwrap().role("forearm_l"), Some(6));
    let desc = Fit::new(&skeleton).with_bone_map(&[("head", "Skull"), ("hand_l", "#7")]).desc()?;
    assert_eq!(desc.skeleton.unwrap().role("head"), Some(4));
    Ok(())
}

#[test]
fn tuned_limits() -> Result<()> {
    let Game { skeleton, .. } = game()?;
    let mut desc = RagdollDesc::fit(&skeleton)?;
    desc.scale_limits(0.7)?;
    if let Some(knee) = desc.joint_mut("knee_l") {
        knee.kind = JointKind::Hinge { bend: AngleRange::degrees(0.0, 90.0) };
    }
    if let Some(neck) = desc.joint_mut("neck") {
        neck.limited = false;
    }
    let rig = Rig::new(&desc)?;
    assert_eq!(rig.desc().joints.iter().filter(|joint| !joint.limited).count(), 1);
    Ok(())
}

#[test]
fn going_limp_and_getting_up() -> Result<()> {
    let Game { mut pose, world, mut ragdolls, body, dt: last_dt, .. } = game()?;
    let [last_pose, face_up_first_frame, face_down_first_frame, clip_pose, mut fallen] =
        [(); 5].map(|()| pose.clone());
    let (position, last_position) = (DVec3::Z * 0.08, DVec3::ZERO);
    let (rotation, last_rotation) = (Quat::IDENTITY, Quat::IDENTITY);
    let (part, blow, point) = (1, Vec3::X * 50.0, DVec3::Y * 1.3);
    let seed = Seed::from_pose(&pose)
        .with_position(position)
        .with_rotation(rotation)
        .with_previous(&last_pose, last_position, last_rotation, last_dt);
    ragdolls.seed(body, &seed)?;
    ragdolls.apply_impulse(body, part, blow, Some(point))?;
    play(&mut ragdolls, &world, 4)?;

    let (mut entity, time) = (Placement::IDENTITY, 0.15_f32);
    let up = ragdolls.plan_get_up(body, &world, &face_up_first_frame, &face_down_first_frame)?;
    (entity.position, entity.rotation) = (up.position, up.rotation);
    ragdolls.read_pose(body, up.position, up.rotation, RelativeTo::Parent, &mut fallen)?;
    ragdolls.destroy(body)?;
    blend_poses(&fallen, &clip_pose, (time / 0.3).min(1.0), &mut pose)?;
    assert!(entity.position.z > 1.0 && entity.position.y.abs() < 1e-3);
    assert!((0.5..0.7).contains(&pose[0].translation.y), "half way up");
    Ok(())
}

#[test]
fn unreals_convention() -> Result<()> {
    let Game { mut skeleton, mut bones, dt, .. } = game()?;
    for at in skeleton.bones.iter_mut().map(|bone| &mut bone.rest.translation) {
        *at = vec3(at.z, -at.x, at.y) * 100.0;
    }
    let (pose, position, blow) = (skeleton.rest_pose(), DVec3::X * 500.0, Vec3::X * 7000.0);
    let space = Space::new(Vec3::Z, true, 0.01)?;
    let mut ragdolls = RagdollSet::in_space(space);
    let rig = Rig::new(&Fit::new(&skeleton).with_space(space).desc()?)?;
    let mut world = World::new(space);
    world.add(&Geometry::plane(Vec3::Z)?, Placement::IDENTITY, Surface::default())?;

    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::from_pose(&pose).with_position(position))?;
    ragdolls.apply_impulse(body, 0, blow, None)?;
    ragdolls.step(dt, &world)?;
    ragdolls.read_bones(body, &mut bones)?;
    play(&mut ragdolls, &world, 4)?;
    ragdolls.read_bones(body, &mut bones)?;
    assert!(
        pelvis(&bones).x > 510.0 && (0.0..30.0).contains(&pelvis(&bones).z),
        "{}",
        pelvis(&bones)
    );
    Ok(())
}

#[test]
fn sprites() -> Result<()> {
    let Game { mut ragdolls, dt, .. } = game()?;
    let mut poses = [-1.5, 1.5].map(|angle| FlatPose { position: dvec2(0.0, -200.0), angle });
    let velocities = [FlatVelocity { velocity: [600.0, 0.0].into(), spin: 0.0 }; 2];
    let space = FlatSpace::new(100.0, true)?;
    let rest = |y, degrees: f32| FlatPose { position: dvec2(0.0, y), angle: degrees.to_radians() };
    let bones = [
        FlatBone::new("body", None, rest(-90.0, -90.0), 60.0, 24.0),
        FlatBone::new("leg", Some(0), rest(-90.0, 90.0), 90.0, 14.0)
            .with_limits(AngleRange::degrees(-120.0, 25.0)),
    ];
    let rig = Rig::new(&RagdollDesc::from_flat_bones(&bones, space)?)?;

    let mut level = FlatScenery::default();
    level.add_line(
        &[dvec2(-500.0, 0.0), dvec2(500.0, 0.0), dvec2(500.0, -300.0)],
        space,
        &Surface::default(),
    )?;

    let body = ragdolls.create(&rig)?;
    ragdolls.seed_flat(body, &FlatSeed::new(&poses).with_velocities(&velocities), space)?;

    ragdolls.step(dt, &level)?;
    ragdolls.read_flat(body, space, &mut poses)?;
    assert!((poses[0].position.x - 10.0).abs() < 1.0);
    Ok(())
}
