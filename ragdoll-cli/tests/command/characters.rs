//! Other people's characters, unedited, from the folder that `RAGDOLL_MODELS` names.

use crate::player::Player;
use crate::support::*;
use serde_json::{Map, Value};

pub fn expected() -> Map<String, Value> {
    serde_json::from_slice(&with_models("", &["expected.json"]).read("expected.json")).unwrap()
}

/// In metres.
pub fn life_size(name: &str) -> f32 {
    let animals = [("horse", 2.1), ("pug", 0.35), ("dog", 0.7), ("fox", 0.5), ("spider", 0.5)];
    animals.iter().find(|animal| name.contains(animal.0)).map_or(1.8, |animal| animal.1)
}

pub fn figure(name: &str, keys: &str) -> String {
    format!("[[figure]]\nmodel = '{name}'\nheight = {}\n{keys}\n", life_size(name))
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn every_character_gets_its_kind_its_roles_and_its_kinds_mass() {
    for (name, expected) in expected() {
        let found = with_models("", &[&name]).inspect(&name);
        assert_eq!(found["kind"], expected["kind"], "{name}");
        for (role, bones) in expected["bones"].as_object().unwrap() {
            let right = bones.as_array().map_or(std::slice::from_ref(bones), Vec::as_slice);
            assert!(right.contains(&found["roles"][role]), "{name}: {role} in {}", found["roles"]);
        }
        for (kind, mass) in [("humanoid", 70.0), ("quadruped", 500.0)] {
            assert!(found["kind"] != kind || found["mass"] == mass, "{name}: {}", found["mass"]);
        }
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn the_knight_falls_from_a_run_and_rises_with_no_jump() {
    let keys = "clip = 'Running_A'\nclip_time = 0.2\nvelocity = [0, 0, 3]\n\
        hits = [{ part = 'torso', impulse = [0, 0, -330] }]\nget_up_at = 4\nget_up_clip = 'Lie_StandUp'";
    let scene = format!("seconds = 8\n{FLOOR}{}", figure("kaykit_knight.glb", keys));
    let folder = with_models(&scene, &["kaykit_knight.glb"]);
    let trace = folder.trace("--glb out.glb");
    let stride = trace.joint(0, "calf_l").z - trace.joint(0, "calf_r").z;
    assert!(stride.abs() > 0.1, "its knees are {stride} m apart");
    assert_eq!(trace.state(239), "settled");
    assert_eq!(trace.figures(480)[0]["get_up"], "standing");

    let player = Player::new(&folder.read("out.glb"));
    let skins: Vec<_> = (239..=480).map(|key| player.corners(key, true)).collect();
    let steps = skins.windows(2).map(|pair| {
        pair[0].iter().zip(&pair[1]).map(|(from, to)| from.distance(*to)).fold(0.0, f32::max)
    });
    let steps: Vec<f32> = steps.collect();
    assert!(steps[0] < 0.001, "it jumps {} m as it begins", steps[0]);
    assert!(steps.iter().all(|&step| step < 0.12), "{steps:?}");
    let ((_, lying), (feet, head)) = (player.skin_heights(239), player.skin_heights(480));
    assert!(lying < 1.2 && feet.abs() < 0.05 && head > 1.65, "{lying}, then {feet} to {head}");
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_human_a_horse_and_a_pug_fall_in_one_scene() {
    let names = ["m2m_male.glb", "quat_farm_horse.glb", "quat_farm_pug.glb"];
    let figures = names.iter().zip([(70, 0), (500, 2), (8, -1)]).map(|(name, (mass, z))| {
        let shove = "velocity = [2, 0, 0]\nspin = [0, 0, -2]";
        figure(name, &format!("mass = {mass}\nposition = [0, 0, {z}]\n{shove}"))
    });
    let scene = format!("seconds = 8\nfps = 10\n{FLOOR}{}", figures.collect::<String>());
    let trace = with_models(&scene, &names).trace("");
    for (standing, fallen) in trace.figures(0).iter().zip(trace.figures(trace.last())) {
        let [before, after] = [standing, fallen].map(|it| it["parts"][0][13].as_f64().unwrap());
        assert_eq!(fallen["state"], "settled");
        assert!(after > 0.0 && after < 0.85 * before, "a pelvis went from {before} to {after}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn animals_end_on_their_sides_however_they_are_shoved_along_their_spines() {
    for (name, _) in expected().iter().filter(|(_, it)| it["kind"] == "quadruped") {
        // The dog is fitted with front knees that cannot fold under it, so it sits if it is shoved back.
        let figures = (if name.contains("dog") { 0 } else { -6 }..=6).map(|place| {
            let speed = 0.3 * place as f32 * life_size(name).sqrt();
            figure(name, &format!("position = [{}, 0, 0]\nvelocity = [0, 0, {speed}]", 10 * place))
        });
        let scene = format!("seconds = 8\nfps = 10\n{FLOOR}{}", figures.collect::<String>());
        let trace = with_models(&scene, &[name]).trace("");
        let wrong = trace.figures(trace.last()).iter().filter(|figure| {
            let rise_of_its_left = figure["parts"][0][1].as_f64().unwrap();
            figure["state"] != "settled" || rise_of_its_left.abs() < 0.7
        });
        assert!(wrong.count() <= 1, "{name}");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_man_with_a_wide_stance_seldom_ends_on_his_knees() {
    let name = "quat_man_mixamo.glb";
    let figures = (0..40).map(|place| {
        let nudge = 0.002 * (place - 20) as f32;
        figure(name, &format!("position = [{}, 0, 0]\nvelocity = [{nudge}, 0, 0]", 10 * place))
    });
    let scene = format!("seconds = 8\nfps = 10\n{FLOOR}{}", figures.collect::<String>());
    let trace = with_models(&scene, &[name]).trace("");
    let pelvises =
        trace.figures(trace.last()).iter().map(|it| it["parts"][0][13].as_f64().unwrap());
    let kneeling = pelvises.filter(|&height| height > 0.33).count();
    assert!(kneeling <= 8, "{kneeling} of 40");
}
