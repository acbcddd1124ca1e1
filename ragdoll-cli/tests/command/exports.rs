//! The GLB, played as an engine would play it.

use crate::fixture::with_hero;
use crate::player::Player;
use crate::support::*;

const THROW: &str =
    "position = [3, 0.5, -2]\nrotation = [0, 40, 0]\nvelocity = [2, 1, 0]\nspin = [1, 2, 3]\n";

#[test]
fn the_animation_has_a_key_per_frame_and_follows_the_trace() {
    for (model, bone) in [("humanoid", "forearm_r"), ("hero.gltf", "lowerarm_r")] {
        let folder = with_hero(&format!(
            "seconds = 2\nfps = 30\n{FLOOR}[[figure]]\nmodel = '{model}'\nscale = 1.2\n{THROW}"
        ));
        let trace = folder.trace("--glb out.glb");
        let player = Player::new(&folder.read("out.glb"));
        let names: Vec<_> = player.file.animations().map(|animation| animation.name()).collect();
        assert_eq!(names, [Some("ragdoll")]);
        assert_eq!(player.times(), (0..=60).map(|key| key as f32 / 30.0).collect::<Vec<_>>());
        for key in [0, 17, 60] {
            assert_near(
                player.position(key, bone).as_dvec3(),
                trace.joint(key, "forearm_r").into(),
                0.001,
            );
        }
        let (low, high) = player.skin_heights(0);
        assert!((low - 0.5).abs() < 0.02 && (high - 0.5 - 1.2 * 1.79).abs() < 0.02, "{low} {high}");
    }
}

#[test]
fn figures_share_their_model_and_keep_its_texture_and_sword() {
    let figure = |x| format!("[[figure]]\nmodel = 'hero.gltf'\nposition = [{x}, 0, 0]\n");
    let folder = with_hero(&format!("seconds = 1\n{}{}", figure(0), figure(3)));
    folder.succeed("run scene.toml --glb out.glb");
    let player = Player::new(&folder.read("out.glb"));
    assert_eq!(
        [player.file.skins().len(), player.file.meshes().len(), player.file.images().len()],
        [2, 2, 1]
    );
    assert!(player.position(60, "Head").distance(player.position(60, "hand_r")) < 1e-4);
    let texture = folder.read("skin.png");
    assert!(
        player.file.blob.as_ref().unwrap().windows(texture.len()).any(|bytes| bytes == texture)
    );
}

#[test]
fn a_missing_texture_is_a_warning_and_is_left_out() {
    let folder = with_hero("seconds = 0\n[[figure]]\nmodel = 'hero.gltf'");
    std::fs::remove_file(folder.path("skin.png")).unwrap();
    let output = folder.command("run scene.toml --glb out.glb --png out.png");
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("skin.png")
    );
    assert_eq!(Player::new(&folder.read("out.glb")).file.textures().len(), 0);
}

#[test]
fn scenery_is_exported_where_the_scene_puts_it() {
    let scenery = "[[scenery]]\nbox = [2, 4, 6]\nposition = [10, 0, 0]\nrotation = [0, 90, 0]";
    let folder = Folder::with_scene(&format!("seconds = 0\n{scenery}\n{MANNEQUIN}"));
    folder.succeed("run scene.toml --glb out.glb");
    let corners = Player::new(&folder.read("out.glb")).corners(0, false);
    assert_near(
        corners.into_iter().reduce(glam::Vec3::max).unwrap().as_dvec3(),
        [13.0, 2.0, 1.0],
        1e-4,
    );
}
