use crate::character;
use crate::flat_stage::{Stage, pixels, room, tilted};
use ragdoll_core::glam::{DVec2, Quat};
use ragdoll_core::*;

#[track_caller]
pub fn assert_names<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("it is refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_bad_bone_is_refused_by_name_and_field() {
    let spoilt = |spoil: fn(&mut FlatBone)| {
        let mut bones = character::bones();
        spoil(&mut bones[2]);
        RagdollDesc::from_flat_bones(&bones, pixels()).and_then(|desc| Rig::new(&desc))
    };
    assert_names(spoilt(|bone| bone.length = -1.0), &["head", "length"]);
    assert_names(spoilt(|bone| bone.thickness = 0.0), &["head", "thickness"]);
    assert_names(spoilt(|bone| bone.rest.angle = f32::NAN), &["head", "angle"]);
    assert_names(spoilt(|bone| bone.rest.position.x = 1e9), &["head", "position"]);
    assert_names(spoilt(|bone| bone.parent = Some(99)), &["head", "parent"]);
    assert_names(spoilt(|bone| bone.parent = Some(2)), &["head", "loop"]);
    assert_names(
        spoilt(|bone| bone.limits = Some(AngleRange::degrees(9.0, 1.0))),
        &["head", "limits"],
    );
    assert_names(FlatSpace::new(0.0, true), &["pixels_per_metre"]);
}

#[test]
fn a_flat_desc_must_lie_in_the_plane() {
    let spoilt = |spoil: fn(&mut RagdollDesc)| {
        let mut desc = RagdollDesc::from_flat_bones(&character::bones(), pixels()).unwrap();
        spoil(&mut desc);
        Rig::new(&desc)
    };
    assert_names(spoilt(|desc| desc.parts[2].rotation = Quat::IDENTITY), &["head", "rotation"]);
    assert_names(spoilt(|desc| desc.parts[2].position.z = 0.1), &["head", "position"]);
    assert_names(
        spoilt(|desc| desc.joints[1].kind = JointKind::cone(1.0, 1.0)),
        &["head", "hinge"],
    );
}

#[test]
fn a_bad_seed_read_or_line_changes_nothing() {
    let mut poses = tilted(0.0, 0.0);
    let mut stage = Stage::new(&FlatSeed::new(&poses));
    let (before, body) = (stage.poses(), stage.body);
    let solid = stage.set.create(&Rig::new(&RagdollDesc::humanoid()).unwrap()).unwrap();
    assert_names(stage.set.seed_flat(solid, &FlatSeed::new(&poses), pixels()), &["flat"]);
    assert_names(stage.set.seed_flat(body, &FlatSeed::new(&poses[1..]), pixels()), &["10 poses"]);
    assert_names(stage.set.read_flat(body, pixels(), &mut poses[1..]), &["10 poses"]);
    let fast = [FlatVelocity { spin: f32::NAN, ..FlatVelocity::ZERO }; 11];
    let seed = FlatSeed::new(&poses).with_velocities(&fast);
    assert_names(stage.set.seed_flat(body, &seed, pixels()), &["hips", "velocity"]);
    poses[2].angle = f32::INFINITY;
    assert_names(stage.set.seed_flat(body, &FlatSeed::new(&poses), pixels()), &["head"]);
    assert_eq!(stage.poses(), before);

    let (mut level, points) = (room(), [DVec2::ZERO, DVec2::X, DVec2::NAN]);
    assert_names(level.add_line(&points, pixels(), &Surface::default()), &["point 2"]);
    assert_eq!(level.revision(), room().revision());
    level.add_line(&points[..2], pixels(), &Surface::default()).unwrap();
    assert_ne!(level.revision(), room().revision());
}
