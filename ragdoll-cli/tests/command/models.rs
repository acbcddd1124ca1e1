//! glTF files as characters and as levels.

use crate::fixture::{deck, with_hero};
use crate::support::*;
use serde_json::Value;

#[test]
fn inspect_names_the_bone_of_each_role() {
    let folder = with_hero("");
    let report = folder.inspect("hero.gltf");
    assert_eq!((&report["kind"], &report["mass"]), (&"humanoid".into(), &70.0.into()));
    assert_eq!(
        (&report["roles"]["forearm_l"], &report["roles"]["head"]),
        (&"lowerarm_l".into(), &"head".into())
    );
    let knee = report["joints"].as_array().unwrap().iter().find(|joint| joint["name"] == "knee_r");
    assert_eq!(knee.unwrap()["limits"]["bend"][1], 140.0);
    let text = folder.succeed("inspect hero.gltf");
    assert!(
        ["humanoid, 70 kg", "lowerarm_l", "bend -3 to 140"]
            .iter()
            .all(|words| text.contains(words))
    );
}

#[test]
fn a_model_is_turned_to_face_z_and_sized_by_its_skin_and_not_its_sword() {
    let trace = with_hero("seconds = 0\n[[figure]]\nmodel = 'hero.gltf'\nheight = 0.9").trace("");
    assert_near(trace.joint(0, "forearm_l"), [0.23, 0.72, 0.0], 0.005);
}

#[test]
fn a_bare_model_is_shoved_over_on_a_floor() {
    let folder = with_hero("");
    for model in ["hero.gltf", "humanoid"] {
        let summary = folder.succeed(&format!("run {model} --trace t"));
        assert!(summary.contains("1 of 1 settled"), "{summary}");
        let text = String::from_utf8(folder.read("t")).unwrap();
        let last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
        let head = last["figures"][0]["parts"][2][13].as_f64().unwrap();
        assert!((0.0..0.4).contains(&head), "{head}");
    }
}

#[test]
fn a_quantised_level_in_another_folder_holds_a_figure_up() {
    // It lands on the triangle whose corner is sparse.
    let level = "[[scenery]]\nmesh = 'levels\\déck.gltf'\nposition = [0, 1, 0]";
    let folder = Folder::new();
    folder.write("game/scene.toml", format!("{level}\n{MANNEQUIN}position = [-2, 2.6, 2]"));
    deck().save(&folder, "game/levels/déck.gltf");
    let summary = folder.succeed("run game/scene.toml");
    assert!(
        summary.contains("1 of 1 settled")
            && [", 2.6", ", 2.7"].iter().any(|it| summary.contains(it)),
        "{summary}"
    );
}
