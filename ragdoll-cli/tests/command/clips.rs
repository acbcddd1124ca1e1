//! From animation into a fall, and back.

use crate::fixture::{hero, with_hero};
use crate::player::Player;
use crate::support::*;
use glam::Quat;

const HERO: &str = "[[figure]]\nmodel = 'hero.gltf'\n";

/// Its clips move the pelvis 2 m forward in a second, or raise the left arm by a right angle.
fn animated(scene: &str) -> Folder {
    let (folder, mut file) = (with_hero(scene), hero());
    let (pelvis, arm) = ((file.node("pelvis"), "translation"), file.node("upperarm_l"));
    let [from, to] = [0.0, 200.0].map(|z| [0.0, 96.0, z]);
    file.animate("Armature|Glide", pelvis, "LINEAR", &[from, to]);
    file.animate("Blink", pelvis, "STEP", &[from, to]);
    let (flat, steep) = ([0.0; 3], [0.0, 0.0, 400.0]);
    file.animate("Brake", pelvis, "CUBICSPLINE", &[flat, from, steep, flat, to, flat]);
    let raised = -Quat::from_rotation_z(90f32.to_radians());
    file.animate(
        "Wave",
        (arm, "rotation"),
        "LINEAR",
        &[Quat::IDENTITY, raised].map(|q| q.to_array()),
    );
    file.save(&folder, "hero.gltf");
    folder
}

fn from_clip(keys: &str) -> Trace {
    animated(&format!("seconds = 0.1\n{WEIGHTLESS}{HERO}{keys}")).trace("")
}

#[test]
fn a_figure_goes_limp_where_its_clip_has_it_and_at_the_clips_speed() {
    let rest = from_clip("").joint(0, "thigh_l");
    for (clip, time, ahead, speed) in [
        ("Glide", 0.0, 0.0, 2.0),
        ("Armature|Glide", 0.25, 0.5, 2.0),
        ("Glide", 3.0, 2.0, 0.0),
        ("Blink", 0.9, 0.0, 0.0),
        ("Blink", 1.0, 2.0, 0.0),
        ("Brake", 0.25, 0.875, 3.0),
    ] {
        let trace =
            from_clip(&format!("clip = '{clip}'\nclip_time = {time}\nvelocity = [0, 1, 0]"));
        assert_near(trace.joint(0, "thigh_l") - rest, [0.0, 0.0, ahead], 1e-3);
        let moved = trace.centre_of_mass(6) - trace.centre_of_mass(0);
        assert_near(moved / 0.1, [0.0, 1.0, speed], 0.03);
    }
}

#[test]
fn a_waving_arm_keeps_rising_in_a_figure_that_is_placed_and_turned() {
    let keys = "clip = 'Wave'\nclip_time = 0.25\nposition = [5, 0, 0]\nrotation = [0, 180, 0]";
    let trace = from_clip(keys);
    let (sin, cos) = 22.5f64.to_radians().sin_cos();
    assert_near(trace.joint(0, "forearm_l"), [4.81 - 0.27 * cos, 1.44 + 0.27 * sin, 0.0], 0.005);
    let rise = |part| 60.0 * (trace.joint(1, part) - trace.joint(0, part)).y;
    let expected = 0.27 * cos * 90f64.to_radians();
    assert!((rise("forearm_l") / expected - 1.0).abs() < 0.2, "{}", rise("forearm_l"));
    assert!(rise("forearm_r").abs() < 0.05);
}

#[test]
fn an_unknown_clip_is_refused_with_the_names_of_the_others() {
    for keys in ["clip = 'Run'", "get_up_clip = 'Run'\nget_up_at = 1"] {
        let words = ["line 3", "\"Run\"", "Armature|Glide, Blink, Brake, Wave"];
        animated(&format!("{HERO}{keys}")).refuse("run scene.toml", &words);
    }
}

#[test]
fn a_scene_stands_everyone_up_where_they_lie_with_no_jump() {
    for model in ["hero.gltf", "humanoid", "quadruped"] {
        let folder = with_hero(&format!(
            "seconds = 5.5\nget_up_at = 4\n[[scenery]]\nplane = 2\n[[figure]]\nmodel = '{model}'\n\
            position = [0, 2, 0]\nscale = 0.8\nvelocity = [3, 0, 1]\nspin = [0, 0, -2]"
        ));
        let trace = folder.trace("--glb out.glb");
        let stage = |frame: usize| trace.figures(frame)[0]["get_up"].as_str();
        assert_eq!([239, 240, 330].map(stage), [None, Some("rising"), Some("standing")]);
        for part in trace.parts().iter().map(|part| part["name"].as_str().unwrap()) {
            let step = |frame| trace.joint(frame, part).distance(trace.joint(frame - 1, part));
            assert!(step(240) < 0.005, "{model}: {part} jumps {}", step(240));
            assert!((241..=330).all(|frame| step(frame) < 0.08), "{model}: {part}");
            assert!((trace.joint(330, part).y - trace.joint(0, part).y).abs() < 0.01, "{model}");
        }
        assert!(
            (trace.joint(330, "pelvis") - trace.joint(239, "pelvis")).with_y(0.0).length() < 0.3
        );
        let player = Player::new(&folder.read("out.glb"));
        let [before, after] = [0, 330].map(|key| player.skin_heights(key));
        assert!((before.0 - after.0).abs() < 0.01 && (before.1 - after.1).abs() < 0.01);
        assert!(folder.succeed("run scene.toml").contains("standing at 5.00 s"));
    }
}

#[test]
fn a_figure_gets_up_by_the_clip_for_the_side_that_it_lies_on() {
    for (tilt, arm_is_raised) in [(-90, true), (90, false)] {
        let keys = "get_up_at = 1\nget_up_clip = 'Wave'\nget_up_clip_face_down = 'Glide'";
        let lying = format!("position = [0, 0.15, 0]\nrotation = [{tilt}, 0, 0]");
        let trace = animated(&format!("seconds = 3\n{FLOOR}{HERO}{lying}\n{keys}")).trace("");
        let elbow = trace.joint(trace.last(), "forearm_l").y;
        assert!((elbow - if arm_is_raised { 1.71 } else { 1.44 }).abs() < 0.02, "{elbow}");
    }
}
