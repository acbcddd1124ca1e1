//! Characters that act by themselves, carry things, and lose them.

use crate::game::{Game, game, pelvis};
use ragdoll_core::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use ragdoll_core::*;

#[test]
fn a_hit_and_the_way_back_to_animation() -> Result<()> {
    let Game { pose, mut bones, rig, world, mut ragdolls, dt, .. } = game()?;
    let (position, rotation, torso, blow) = (DVec3::ZERO, Quat::IDENTITY, 1, Vec3::Z * 60.0);
    let body = ragdolls.create(&rig)?;
    ragdolls.seed(body, &Seed::from_pose(&pose).with_position(position).with_rotation(rotation))?;
    ragdolls.hit(body, torso, blow, None)?;

    let (mut last_pose, idle) = (pose.clone(), &pose);
    let mut entity = None;
    while entity.is_none() {
        ragdolls.step(dt, &world)?;
        let is_steady =
            |event: &Event| matches!(event.kind, EventKind::Recovered | EventKind::Stood);
        if ragdolls.events().iter().any(|event| event.body == body && is_steady(event)) {
            let place = ragdolls.plan_get_up(body, &world, idle, idle)?;
            ragdolls.read_pose(
                body,
                place.position,
                place.rotation,
                RelativeTo::Parent,
                &mut last_pose,
            )?;
            ragdolls.end(body)?;
            entity = Some((place.position, place.rotation));
        }
        assert!(entity.is_some() || ragdolls.footing(body)?.stance == Stance::Staggering);
    }
    let (position, rotation) = entity.unwrap_or_default();
    assert!(position.z > 0.2 && position.y.abs() < 0.01 && (rotation * Vec3::Z).z > 0.8);
    ragdolls.read_bones(body, &mut bones)?;
    let before = pelvis(&bones);
    ragdolls
        .seed(body, &Seed::from_pose(&last_pose).with_position(position).with_rotation(rotation))?;
    ragdolls.read_bones(body, &mut bones)?;
    assert!(pelvis(&bones).distance(before) < 1e-3);

    let mut reactions = Reactions::ALIVE;
    (reactions.writhe, reactions.rise_after) = (1.0, None);
    ragdolls.set_reactions(body, &reactions)?;
    assert_eq!(ragdolls.footing(body)?.stance, Stance::Standing);
    Ok(())
}

#[test]
fn a_sword_and_a_lost_arm() -> Result<()> {
    let Game { mut skeleton, mut ragdolls, .. } = game()?;
    let (sword_bone, vertices) = (skeleton.bones.len(), vec![]);
    for (name, parent) in [("sword", "hand_r"), ("hair_root", "Skull")] {
        skeleton.bones.push(Bone::new(name, skeleton.find_bone(parent), Transform::IDENTITY));
    }
    let corner = |index: u8| {
        let [x, y, z] = [1, 2, 4].map(|bit| f32::from(index & bit != 0));
        SkinVertex::new(
            vec3(-0.62 - 0.02 * x, 0.97 + 0.06 * y, 0.9 * z),
            [sword_bone as u32, 0, 0, 0],
            [1.0, 0.0, 0.0, 0.0],
        )
    };
    let sword_vertices: Vec<_> = (0..8).map(corner).collect();
    let desc = Fit::new(&skeleton)
        .with_skin(&vertices)
        .with_accessories(&sword_vertices) // a mesh of its own, weighted to its socket
        .leaving_alone(&["hair_root"]) // the game's own springs move this
        .desc()?;

    let rig = Rig::new(&desc)?;
    let (body, mut bones) = (ragdolls.create(&rig)?, vec![Mat4::NAN; rig.bone_count()]);
    ragdolls.seed(body, &Seed::default())?;
    let (character_mesh, mut swords) = ((), vec![]);
    let mut draw = |_: &(), bones: &[Mat4]| swords.push(bones[sword_bone].x_axis.length() > 0.001);
    let elbow = rig.find_joint("elbow_l").unwrap();
    let forearm = ragdolls.sever(body, elbow)?;
    let sword = ragdolls.drop_gear(body, sword_bone)?;

    for piece in [body, forearm, sword] {
        ragdolls.read_bones(piece, &mut bones)?;
        draw(&character_mesh, &bones);
    }
    assert_eq!(swords, [false, false, true]);
    Ok(())
}
