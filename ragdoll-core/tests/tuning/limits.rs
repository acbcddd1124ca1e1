use ragdoll_core::glam::{Mat4, Quat, Vec3};
use ragdoll_core::*;

fn ranges(desc: &mut RagdollDesc, joint: &str) -> Vec<[f32; 2]> {
    let ranges = match desc.joint_mut(joint).unwrap().kind {
        JointKind::Ball { swing_x, swing_z, twist } => vec![swing_x, swing_z, twist],
        JointKind::Hinge { bend } => vec![bend],
        other => panic!("{other:?}"),
    };
    ranges.iter().map(|range| [range.min, range.max].map(|end| end.to_degrees().round())).collect()
}

fn scaled(factor: f32) -> RagdollDesc {
    let mut desc = RagdollDesc::humanoid();
    desc.scale_limits(factor).unwrap();
    Rig::new(&desc).unwrap();
    desc
}

#[test]
fn scaling_multiplies_cones_twists_and_bends_but_not_straight_stops() {
    let desc = &mut scaled(0.2);
    assert_eq!(ranges(desc, "spine"), [[-5.0, 8.0], [-5.0, 5.0], [-6.0, 6.0]]);
    assert_eq!(ranges(desc, "knee_l"), [[-3.0, 28.0]]);
    assert_eq!(ranges(desc, "elbow_r"), [[-29.0, 3.0]]);
    assert_eq!(scaled(1.0), RagdollDesc::humanoid());
}

#[test]
fn scaling_stops_at_what_a_joint_can_do() {
    let desc = &mut scaled(f32::MAX);
    assert_eq!(ranges(desc, "neck"), [[-170.0, 170.0]; 3]);
    assert_eq!(ranges(desc, "knee_l"), [[-3.0, 170.0]]);
    for (before, after) in [([20.0, 90.0], [20.0, 20.0]), ([-40.0, 40.0], [-4.0, 4.0])] {
        let bend = AngleRange::degrees(before[0], before[1]);
        desc.joint_mut("knee_l").unwrap().kind = JointKind::Hinge { bend };
        desc.scale_limits(0.1).unwrap();
        assert_eq!(ranges(desc, "knee_l"), [after]);
    }
    let before = desc.clone();
    for factor in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(desc.scale_limits(factor).is_err());
        assert_eq!(*desc, before);
    }
}

#[test]
fn a_rod_on_an_unnamed_round_cone_leans_as_far_in_every_direction() {
    let rod = Shape::Capsule { from: Vec3::ZERO, to: Vec3::Y * 0.4, radius: 0.05 };
    let part = |name, y| PartDesc::new(name, 2.0, Vec3::Y * y, Quat::IDENTITY, rod);
    for (factor, way) in [(1.0, 0.0_f32), (1.0, 0.8), (1.0, 4.0), (1.5, 2.0), (0.5, 5.0)] {
        let mut desc = RagdollDesc::default();
        desc.parts = vec![part("post", 0.0), part("rod", 0.4)];
        desc.joints = vec![JointDesc::new("", 0, 1, JointKind::cone(40_f32.to_radians(), 0.2))];
        desc.scale_limits(factor).unwrap();
        let mut settings = Settings::default();
        settings.gravity = Vec3::new(way.cos(), 0.0, way.sin()) * 10.0;
        let mut set = RagdollSet::new(&settings).unwrap();
        let body = set.create(&Rig::new(&desc).unwrap()).unwrap();
        set.seed(body, &Seed::default()).unwrap();
        set.pin(body, 0).unwrap();
        (0..180).for_each(|_| _ = set.step(STEP, &()).unwrap());
        let mut matrices = [Mat4::IDENTITY; 2];
        set.read_matrices(body, &mut matrices).unwrap();
        let lean = matrices[0].y_axis.dot(matrices[1].y_axis).acos().to_degrees();
        assert!((lean - 40.0 * factor).abs() < 1.0, "{lean}° at {factor}, toward {way}");
    }
}
