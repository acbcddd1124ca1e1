use crate::drawn::{Drawn, FAR, alone, settle, tumbling};
use ragdoll_core::glam::{DVec3, Quat, Vec3, vec3};
use ragdoll_core::{
    AngleRange, DebugLine, Floor, JointDesc, JointKind, LineKind, PartDesc, RagdollDesc, RagdollId,
    RagdollSet, STEP, Seed, Settings, Shape, Show,
};

fn lines(ragdolls: &RagdollSet, body: RagdollId, kind: LineKind) -> Vec<DebugLine> {
    let (mut show, mut lines) = (Show::default(), vec![]);
    [show.shapes, show.limits, show.contacts] =
        [LineKind::Shape, LineKind::Limit, LineKind::Contact].map(|shown| shown == kind);
    ragdolls.debug_lines(body, show, &mut |line| lines.push(line)).unwrap();
    assert!(lines.iter().all(|line| line.kind == kind));
    lines
}

#[test]
fn shape_lines_lie_on_the_drawn_shapes_and_fill_their_bounds() {
    let (ragdolls, body) = tumbling(FAR, vec3(5.0, 3.0, -4.0), 20);
    let drawn = Drawn::new(&ragdolls, body);
    let (mut min, mut max, mut outlined) = (DVec3::MAX, DVec3::MIN, [false; 11]);
    for end in lines(&ragdolls, body, LineKind::Shape).iter().flat_map(|l| [l.from, l.to]) {
        let on = |&part: &usize| drawn.shape_gaps(part, end).any(|gap| gap.abs() < 1e-5);
        outlined[(0..11).find(on).expect("a line ends off every shape")] = true;
        (min, max) = (min.min(end), max.max(end));
    }
    let bounds = ragdolls.bounds(body).unwrap();
    assert_eq!(outlined, [true; 11]);
    assert!(min.abs_diff_eq(bounds.min, 0.02) && max.abs_diff_eq(bounds.max, 0.02));
}

/// A rod at the origin on a slanted post, whose joint's neutral pose is not its rest pose.
fn rod_on_a_post(kind: JointKind) -> RagdollDesc {
    let rod = |from: f32, to: f32| Shape::Capsule {
        from: Vec3::Y * from,
        to: Vec3::Y * to,
        radius: 0.05,
    };
    let mut desc = RagdollDesc::default();
    let slant = Quat::from_rotation_z(0.7);
    desc.parts.push(PartDesc::new("post", 9.0, Vec3::NEG_Y, slant, rod(-0.2, 0.2)));
    desc.parts.push(PartDesc::new("rod", 2.0, Vec3::ZERO, Quat::IDENTITY, rod(0.0, 0.4)));
    desc.joints.push(JointDesc::new("joint", 0, 1, kind));
    desc.joints[0].neutral = Some(Quat::from_rotation_x(0.2));
    desc
}

/// Leans on the rod with two opposite forces, at `arm` in its frame and at its joint. Returns how far
/// its `axis` then is from the nearest limit line of that `length` against the longest, in degrees.
fn pressed(kind: JointKind, arm: Vec3, force: impl Fn(Quat) -> Vec3, length: f64) -> f32 {
    let (mut ragdolls, body) = alone(&rod_on_a_post(kind), Seed::default());
    let mut settings = Settings::default();
    (settings.gravity, settings.drag, settings.settle) = (Vec3::ZERO, 3.0, false);
    ragdolls.set_settings(&settings).unwrap();
    ragdolls.pin(body, 0).unwrap();
    let rod = |ragdolls: &RagdollSet| Quat::from_mat4(&Drawn::new(ragdolls, body).matrices[1]);
    for _ in 0..180 {
        let turn = rod(&ragdolls);
        for (point, sign) in [(turn * arm, 1.0), (Vec3::ZERO, -1.0)] {
            let impulse = force(turn) * sign * STEP as f32;
            ragdolls.apply_impulse(body, 1, impulse, Some(point.as_dvec3())).unwrap();
        }
        ragdolls.step(STEP, &()).unwrap();
    }
    let lines = lines(&ragdolls, body, LineKind::Limit);
    let needle = lines.iter().map(|line| line.to.length()).fold(0.0, f64::max);
    let along = rod(&ragdolls) * arm.normalize();
    let points = |line: &DebugLine| line.to.as_vec3().angle_between(along) < 0.01;
    assert!(lines.iter().any(|line| line.from.length() < 1e-3 && points(line)), "no needle");

    let rim = lines.iter().filter(|line| (line.to.length() / needle - length).abs() < 0.01);
    let is_cone = arm.y > 0.0 && matches!(kind, JointKind::Ball { .. });
    let stops = rim.filter(|line| is_cone || line.from.length() < 1e-3);
    let points =
        stops.flat_map(|line| (1..=20).map(|i| line.from.lerp(line.to, f64::from(i) / 20.0)));
    let off_rim = points.filter(|point| point.length() > 0.95 * length * needle);
    off_rim.map(|point| point.as_vec3().angle_between(along)).fold(f32::MAX, f32::min).to_degrees()
}

#[test]
fn a_pressed_joint_stops_on_the_limit_that_is_drawn() {
    let range = AngleRange::degrees;
    let hinge = JointKind::Hinge { bend: range(-20.0, 60.0) };
    let ball = JointKind::Ball {
        swing_x: range(-30.0, 70.0),
        swing_z: range(-40.0, 10.0),
        twist: range(-15.0, 50.0),
    };
    for sign in [1.0, -1.0] {
        let off = pressed(hinge, Vec3::Y * 0.4, |_| Vec3::Z * 6.0 * sign, 0.8);
        assert!(off < 2.0, "the hinge is {off}° from its arc's end");
        let off = pressed(ball, Vec3::X * 0.1, |turn| turn * Vec3::Z * 6.0 * sign, 0.4);
        assert!(off < 2.0, "the twist is {off}° from its arc's end");
        for toward in [Vec3::X, Vec3::Z, vec3(0.7, 0.0, 0.7), vec3(-0.7, 0.0, 0.7)] {
            let off = pressed(ball, Vec3::Y * 0.4, |_| toward * 6.0 * sign, 0.8);
            assert!(off < 2.0, "pressed along {}, it is {off}° from the rim", toward * sign);
        }
    }
}

#[test]
fn a_joint_without_limits_shows_none() {
    let mut desc = rod_on_a_post(JointKind::Hinge { bend: AngleRange::degrees(0.0, 90.0) });
    desc.joints[0].limited = false;
    let (ragdolls, body) = alone(&desc, Seed::default());
    assert_eq!(lines(&ragdolls, body, LineKind::Limit), []);
}

#[test]
fn contact_lines_stand_on_the_floor_under_a_body_and_not_in_the_air() {
    let (mut ragdolls, body) = tumbling(FAR, Vec3::ZERO, 2);
    assert_eq!(lines(&ragdolls, body, LineKind::Contact), []);

    settle(&mut ragdolls, body, &Floor(FAR.y));
    let (drawn, lines) = (Drawn::new(&ragdolls, body), lines(&ragdolls, body, LineKind::Contact));
    assert!(lines.len() >= 3);
    for DebugLine { from, to, .. } in lines {
        assert!((from.y - FAR.y).abs() < 0.01 && drawn.gap(from) < 0.02, "{from} is no contact");
        assert!((to - from).normalize().y > 0.99);
    }
}
