//! The contact sheet and the GIF, judged by where the figure's colour shows.

use crate::fixture::with_hero;
use crate::support::*;
use image::{GenericImageView, Rgb, RgbImage};

pub fn is_orange(Rgb([r, g, b]): Rgb<u8>) -> bool {
    r > g.saturating_add(25) && g > b.saturating_add(25)
}

pub fn tiles(folder: &Folder) -> Vec<RgbImage> {
    folder.succeed("run scene.toml --png sheet.png");
    let sheet = image::open(folder.path("sheet.png")).unwrap().into_rgb8();
    let places =
        (0..sheet.height() / 300).flat_map(|y| (0..sheet.width() / 400).map(move |x| (x, y)));
    places.map(|(x, y)| sheet.view(4 + 404 * x, 4 + 304 * y, 400, 300).to_image()).collect()
}

/// Checks that the mannequin is large, and clear of the picture's edges.
fn assert_framed(tile: &RgbImage) {
    let figure: Vec<_> = tile.enumerate_pixels().filter(|pixel| is_orange(*pixel.2)).collect();
    assert!(figure.len() > 2000, "only {} pixels show the figure", figure.len());
    assert!(figure.iter().all(|(x, y, _)| (2..398).contains(x) && (2..298).contains(y)));
}

#[test]
fn the_camera_keeps_a_thrown_figure_large_and_whole_far_from_the_origin() {
    let throw = "position = [1e6, 0.3, 0]\nvelocity = [9, 4, 0]\nspin = [0, 2, -5]";
    let tiles = tiles(&Folder::with_scene(&format!("{FLOOR}{MANNEQUIN}{throw}")));
    assert_eq!(tiles.len(), 16);
    tiles.iter().for_each(assert_framed);
}

#[test]
fn walls_do_not_hide_the_figure() {
    let wall = |size: &str, at: &str| format!("[[scenery]]\nbox = {size}\nposition = {at}\n");
    let alley = wall("[0.2, 30, 30]", "[1.2, 0, 0]") + &wall("[0.2, 30, 30]", "[-1.2, 0, 0]");
    let ends = wall("[30, 30, 0.2]", "[0, 0, 1.5]") + &wall("[30, 30, 0.2]", "[0, 0, -1.5]");
    let room = alley.clone() + &ends + &wall("[30, 0.2, 30]", "[0, 2.4, 0]");
    let passing_room = room.replace("position", "remove_at = 1\nposition");
    for walls in [alley, room, passing_room] {
        assert_framed(
            &tiles(&Folder::with_scene(&format!("seconds = 0\n{FLOOR}{walls}{MANNEQUIN}")))[0],
        );
    }
}

#[test]
fn a_scene_can_choose_the_side_and_the_zoom() {
    let width = |camera: &str| {
        let tile =
            &tiles(&Folder::with_scene(&format!("seconds = 0\n{MANNEQUIN}[camera]\n{camera}")))[0];
        (0..400).filter(|&x| (0..300).any(|y| is_orange(tile[(x, y)]))).count() as f32
    };
    let front = width("from = [0, 0, 1]");
    assert!(width("from = [5, 0, 0]") < 0.3 * front);
    assert!((width("from = [0, 0, 1]\nzoom = 0.5") / front - 0.5).abs() < 0.03);
}

#[test]
fn a_figure_casts_a_shadow() {
    let tile = &tiles(&Folder::with_scene(&format!("seconds = 0\n{FLOOR}{MANNEQUIN}")))[0];
    let in_shade = |Rgb([r, _, b]): &&Rgb<u8>| (100..140).contains(r) && *b > r + 12;
    assert!(tile.pixels().filter(in_shade).count() > 1000);
}

#[test]
fn a_model_is_drawn_with_its_texture() {
    let tile = &tiles(&with_hero("seconds = 0\n[[figure]]\nmodel = 'hero.gltf'"))[0];
    let pure = |channel: usize| tile.pixels().filter(|p| p[channel] > 100 && p[2] < 20).count();
    assert!(pure(1) > 500 && pure(0) == 0, "{} green, {} red", pure(1), pure(0));
}

#[test]
fn threads_change_no_pixel() {
    let folder =
        Folder::with_scene(&format!("seconds = 0.2\nfps = 20\n{FLOOR}{MANNEQUIN}spin = [3, 0, 0]"));
    let draw = |threads| {
        folder.succeed(&format!("run scene.toml --png p --gif g --threads {threads}"));
        (folder.read("p"), folder.read("g"))
    };
    assert!(draw(1) == draw(3));
}

#[test]
fn the_demo_writes_a_small_gif_in_real_time_and_the_scene_that_made_it() {
    let folder = Folder::new();
    assert!(folder.succeed("demo --out new/folder").contains("1 of 1 settled"));
    folder.succeed("run new/folder/demo.toml --glb again.glb");
    assert!(folder.read("again.glb") == folder.read("new/folder/demo.glb"));

    let bytes = folder.read("new/folder/demo.gif");
    assert!(bytes.len() < 3 << 20, "{} bytes", bytes.len());
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    let delays: Vec<u16> = frames.map(|frame| frame.unwrap().delay).collect();
    assert!(delays.len() > 40);
    assert_eq!(delays.iter().sum::<u16>(), 604);
}
