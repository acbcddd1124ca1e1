//! Other people's characters and levels, from the folder that `RAGDOLL_MODELS` names.

use crate::player::Player;
use crate::support::*;
use glam::{Vec3, Vec3Swizzles};
use serde_json::Value;

/// How far `point` is above the highest surface that is no more than a step above it.
fn clearance(level: &[Vec3], point: Vec3) -> f32 {
    let heights = level.as_chunks().0.iter().filter_map(|&[a, b, c]| {
        let opposite = |from: Vec3, to: Vec3| (from - point).xz().perp_dot((to - point).xz());
        let shares = Vec3::new(opposite(b, c), opposite(c, a), opposite(a, b));
        let shares = shares / shares.element_sum();
        shares.cmpge(Vec3::ZERO).all().then(|| shares.dot(Vec3::new(a.y, b.y, c.y)))
    });
    point.y - heights.filter(|&y| y < point.y + 0.5).fold(f32::MIN, f32::max)
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_man_thrown_down_the_stairs_comes_to_rest_on_the_surface() {
    let scene = "seconds = 8\n[[scenery]]\nmesh = 'level_sketchbook.glb'\n[[figure]]\nmodel = 'm2m_male.glb'\n\
        position = [-4.6, 2.05, -3.1]\nrotation = [0, 180, 0]\nvelocity = [0, 0.5, -3]\nspin = [-2, 0, 0.5]";
    let folder = with_models(scene, &["level_sketchbook.glb", "m2m_male.glb"]);
    let trace = folder.trace("--glb out.glb");
    let (last, pelvis) = (trace.last(), trace.joint(trace.last(), "pelvis"));
    assert_eq!(trace.state(last), "settled");
    assert!(pelvis.y < 1.0 && pelvis.z < -5.0, "{pelvis}");

    let player = Player::new(&folder.read("out.glb"));
    let level = player.corners(last, false);
    let skin = player.corners(last, true);
    let lowest =
        skin.iter().step_by(7).map(|&point| clearance(&level, point)).fold(f32::MAX, f32::min);
    assert!((-0.05..0.02).contains(&lowest), "the skin's clearance is {lowest}");
    assert!(clearance(&level, pelvis.as_vec3()) < 0.35);
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn unreal_rigs_get_the_expected_roles_and_lie_on_the_floor() {
    for name in ["m2m_male.glb", "gdquest_mannequiny.glb"] {
        let folder = with_models("", &[name, "expected.json"]);
        let expected: Value = serde_json::from_slice(&folder.read("expected.json")).unwrap();
        let found: Value =
            serde_json::from_str(&folder.succeed(&format!("inspect {name} --json"))).unwrap();
        assert_eq!(found["kind"], expected[name]["kind"]);
        for (role, bone) in expected[name]["bones"].as_object().unwrap() {
            assert_eq!(&found["roles"][role], bone);
        }
        folder.succeed(&format!("run {name} --glb out.glb"));
        let (low, high) = Player::new(&folder.read("out.glb")).skin_heights(360);
        assert!((-0.05..0.02).contains(&low) && high < 0.7, "{name}: from {low} to {high}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_car_knocks_a_man_down_and_never_has_him_inside_it() {
    for (speed, fps) in [(14.0, 60), (14.0, 10), (40.0, 30)] {
        let scene = format!(
            "seconds = 15\nfps = {fps}\n{FLOOR}[[scenery]]\nmesh = 'car_quaternius.glb'\n\
            position = [0, 0, -4]\npath = [{{ at = 1, position = [0, 0, {}] }}]\n\
            [[figure]]\nmodel = 'm2m_male.glb'\nrotation = [0, 90, 0]",
            speed - 4.0
        );
        let folder = with_models(&scene, &["car_quaternius.glb", "m2m_male.glb"]);
        let trace = folder.trace("--glb out.glb");
        assert!(trace.events("impact").iter().any(|impact| impact["scenery"] == 1));
        assert_eq!(trace.state(trace.last()), "settled");
        assert!(trace.joint(trace.last(), "pelvis").z > 5.0);

        let player = Player::new(&folder.read("out.glb"));
        for frame in 0..=fps {
            let scenery = player.corners(frame, false);
            for part in ["pelvis", "torso", "head"] {
                // Inside the car, a point has bodywork over it and is above the axles.
                let point = trace.joint(frame, part).as_vec3();
                let roof = point.y + 9.0 - clearance(&scenery, point + 9.0 * Vec3::Y);
                assert!(point.y > roof || point.y < 0.25, "{part} at {point}, frame {frame}");
            }
        }
    }
}
