//! The scenes in the manual.

use crate::fixture::hero;
use crate::support::*;

#[test]
fn every_scene_in_the_manual_runs() {
    let page = include_str!("../../../docs/command.md");
    let scenes: Vec<_> =
        page.split("```toml\n").skip(1).map(|it| it.split("```").next().unwrap()).collect();
    assert!(scenes.len() >= 3);
    let mut knight = hero();
    for clip in ["Running_A", "Lie_StandUp"] {
        knight.animate(
            clip,
            (knight.node("pelvis"), "translation"),
            "LINEAR",
            &[[0.0, 96.0, 0.0]; 2],
        );
    }
    for scene in scenes {
        let figure = if scene.contains("[[figure]]") { "" } else { MANNEQUIN };
        let folder =
            Folder::with_scene(&format!("{}{figure}", scene.replace("knight.glb", "knight.gltf")));
        knight.save(&folder, "knight.gltf");
        folder.succeed("run scene.toml");
    }
}
