//! Scenery that moves or is removed: in the trace, the pictures and the GLB.

use crate::pictures::{is_orange, tiles};
use crate::player::Player;
use crate::support::*;
use image::{Rgb, RgbImage};

const DECK: &str = "[[scenery]]\nbox = [6, 1, 6]\nposition = [0, -0.5, 0]\n";
const LYING: &str = "position = [0, 0.13, 0.9]\nrotation = [-90, 0, 0]\n";

fn riding(top: &str, deck: &str) -> Trace {
    trace(&format!("{top}\n{DECK}{deck}\n{MANNEQUIN}{LYING}"))
}

#[test]
fn a_body_rides_a_box_round_a_corner_at_any_frame_rate() {
    let path = "path = [{ at = 1.1 }, { at = 4.3, position = [2, -0.5, 0] }, \
        { at = 7.1, position = [2, 0.5, 2] }]";
    let start = riding("seconds = 1", "").centre_of_mass(60);
    for fps in [0.1, 7.0, 60.0, 144.0] {
        let trace = riding(&format!("seconds = 10\nfps = {fps}"), path);
        assert_eq!(trace.state(trace.last()), "settled");
        // Each sudden change of speed lets it slip a few centimetres, and the next slips it back.
        assert_near(trace.centre_of_mass(trace.last()) - start, [2.0, 1.0, 2.0], 0.1);
    }
}

#[test]
fn a_body_settles_on_a_turning_box_and_turns_with_it() {
    let trace = riding("seconds = 10\nfps = 1", "path = [{ at = 10, rotation = [0, 90, 0] }]");
    assert_eq!(trace.state(5), "settled");
    let turned = glam::DQuat::from_rotation_y(45f64.to_radians()) * trace.joint(5, "head");
    assert_near(trace.joint(10, "head"), turned.into(), 0.002);
}

#[test]
fn a_body_falls_when_its_support_is_removed_between_frames() {
    let trace = riding("seconds = 4\nfps = 1\ndrag = 0", "remove_at = 3.5");
    assert_eq!([trace.state(3), trace.state(4)], ["settled", "active"]);
    let drop = trace.centre_of_mass(4) - trace.centre_of_mass(3);
    // It may wake two steps late.
    assert!((-1.25..-1.05).contains(&drop.y), "{drop}");
    assert!(riding("seconds = 1", "remove_at = 0").joint(60, "pelvis").y < -4.0);
}

#[test]
fn scenery_that_jumps_takes_nothing_with_it() {
    let path = "path = [{ at = 3 }, { at = 3, position = [50, -0.5, 0] }]";
    let trace = riding("seconds = 4\nfps = 1", path);
    let drop = trace.centre_of_mass(4) - trace.centre_of_mass(3);
    assert!(drop.y < -4.0 && drop.x.abs() < 0.01, "{drop}");
}

#[test]
fn a_wall_that_goes_and_returns_within_one_frame_still_hits() {
    let wall = "[[scenery]]\nbox = [6, 6, 1]\nposition = [0, 1, -3]\n\
        path = [{ at = 0.4, position = [0, 1, 1] }, { at = 0.8, position = [0, 1, -3] }]";
    let trace = trace(&format!("seconds = 1\nfps = 1\n{WEIGHTLESS}{wall}\n{MANNEQUIN}"));
    assert!(trace.centre_of_mass(1).z > 6.0);
    // The torso is the thickest part, so the wall meets it while it is still at rest.
    let impact = trace.events("impact").into_iter().find(|impact| impact["part"] == 1).unwrap();
    assert!(impact["figure"] == 0 && impact["scenery"] == 0, "{impact}");
    assert!((impact["speed"].as_f64().unwrap() - 10.0).abs() < 0.1, "{impact}");
}

#[test]
fn the_export_moves_scenery_by_its_keys_and_shrinks_what_is_removed() {
    let keys = "remove_at = 3.5\npath = [{ at = 1, position = [4, -0.5, 0] }, \
        { at = 2, rotation = [0, 0, 300] }, { at = 3, position = [4, 2, 0] }]";
    let folder = Folder::with_scene(&format!("seconds = 4\nfps = 4\n{DECK}{keys}\n{MANNEQUIN}"));
    folder.succeed("run scene.toml --glb out.glb");
    let player = Player::new(&folder.read("out.glb"));
    let first = player.corners(0, false)[0].as_dvec3() - glam::dvec3(0.0, -0.5, 0.0);
    for (key, position, degrees) in [
        (1, [1.0, -0.5, 0.0], 0.0),
        (5, [4.0, -0.5, 0.0], -15.0),
        (10, [4.0, 0.75, 0.0], -60.0),
        (13, [4.0, 2.0, 0.0], -60.0),
    ] {
        let turned = glam::DQuat::from_rotation_z(f64::to_radians(degrees)) * first;
        assert_near(player.corners(key, false)[0].as_dvec3() - turned, position, 1e-4);
    }
    assert!(player.corners(14, false).iter().all(|corner| corner.to_array() == [4.0, 2.0, 0.0]));
}

fn car_pixels(tile: &RgbImage) -> usize {
    tile.pixels().filter(|Rgb([r, _, b])| *b > 100 && *r < b / 2).count()
}

#[test]
fn pictures_keep_a_car_and_its_rider_in_view_until_the_car_goes() {
    let car =
        "[[scenery]]\nmesh = 'car'\nremove_at = 2\npath = [{ at = 3, position = [0, 0, 45] }]";
    let rider = "position = [0, 1.5, 0]\nvelocity = [0, 0, 15]";
    let scene = format!("seconds = 2\nfps = 5\n{WEIGHTLESS}{FLOOR}{car}\n{MANNEQUIN}{rider}");
    let tiles = tiles(&Folder::with_scene(&scene));
    for tile in &tiles[..10] {
        assert!(car_pixels(tile) > 3000);
        assert!(tile.pixels().filter(|pixel| is_orange(**pixel)).count() > 500);
    }
    assert_eq!(car_pixels(&tiles[10]), 0);
}

#[test]
fn the_shadow_of_scenery_goes_with_it() {
    let shade = |keys: &str| {
        let roof = format!("[[scenery]]\nbox = [60, 1, 60]\nposition = [0, 20, 0]\n{keys}");
        let scene = format!("seconds = 1\nfps = 1\n{WEIGHTLESS}{FLOOR}{roof}\n{MANNEQUIN}");
        let tiles = tiles(&Folder::with_scene(&scene));
        [0, 1].map(|tile| tiles[tile].pixels().filter(|pixel| pixel[2] < 170).count() > 90_000)
    };
    assert_eq!(shade("remove_at = 0.5"), [true, false]);
    assert_eq!(shade("path = [{ at = 1, position = [500, 20, 0] }]"), [true, false]);
}

#[test]
fn the_demo_car_knocks_its_victim_down_the_road() {
    let trace = trace(include_str!("../../src/demo.toml"));
    assert!(trace.events("impact").iter().any(|impact| impact["scenery"] == 1));
    assert!(trace.events("crushed").is_empty());
    let pelvis = trace.joint(trace.last(), "pelvis");
    assert!(pelvis.z > 4.0 && pelvis.y < 0.3, "{pelvis}");
}
