//! Files as other systems, editors and exporters save them.

use crate::fixture::{deck, hero, with_hero};
use crate::support::*;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

/// The same text with each kind of line ending and mark.
fn saved_forms(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let (little, big) = (wide(u16::to_le_bytes), wide(u16::to_be_bytes));
    [little, big, windows.into(), text.replace('\n', "\r").into(), text.trim_end().into()]
}

#[test]
fn a_scene_and_its_rig_read_the_same_with_any_mark_and_line_ending() {
    let scene = format!("# Chute d'été 🙂\nseconds = 0.1\n{FLOOR}{MANNEQUIN}rig = 'my.rig'\n");
    let folder = Folder::with_scene(&scene);
    folder.succeed("inspect quadruped --save my.rig");
    let (rig, plain) = (String::from_utf8(folder.read("my.rig")).unwrap(), folder.trace(""));
    for (scene, rig) in saved_forms(&scene).into_iter().zip(saved_forms(&rig)) {
        folder.write("scene.toml", scene);
        folder.write("my.rig", rig);
        assert_eq!(folder.trace("").frames, plain.frames);
    }
}

#[test]
fn text_in_an_unmarked_encoding_is_refused_with_the_cure() {
    let latin = [b"# \xe9t\xe9\n", MANNEQUIN.as_bytes()].concat();
    for bytes in
        [latin, MANNEQUIN.bytes().flat_map(|byte| [byte, 0]).collect(), vec![0xff, 0xfe, 65]]
    {
        let folder = Folder::new();
        folder.write("scene.toml", bytes);
        folder.refuse("run scene.toml", &["scene.toml", "save it as UTF-8"]);
    }
}

#[test]
fn a_path_finds_its_file_in_any_letter_case_and_with_either_kind_of_accent() {
    let folder = Folder::new();
    folder.write("Levels/empty", "");
    deck().save(&folder, "Levels/De\u{301}ck.GLTF");
    for path in ["levels\\D\u{c9}CK.gltf", ".\\LEVELS/..\\levels\\d\u{e9}ck.gltf"] {
        let figure = "[[figure]]\nmodel = 'Humanoid'\nposition = [0, 1.6, 0]";
        folder.write("scene.toml", format!("seconds = 1\n[[scenery]]\nmesh = '{path}'\n{figure}"));
        assert!(folder.trace("").joint(60, "pelvis").y > 1.5);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_could_be_either_of_two_files_is_not_guessed() {
    let folder = Folder::with_scene(&format!("[[scenery]]\nmesh = 'deck.gltf'\n{MANNEQUIN}"));
    ["Deck.gltf", "DECK.gltf"].iter().for_each(|name| deck().save(&folder, name));
    folder.refuse("run scene.toml", &["line 2", "no file"]);
}

#[test]
fn a_windows_path_in_double_quotes_is_told_how_to_write_it() {
    for path in [r"models\hero.glb", r"C:\Users\me\hero.glb", r"models\robot.glb"] {
        let folder = Folder::with_scene(&format!("[[figure]]\nmodel = \"{path}\""));
        folder.refuse("run scene.toml", &["line 2", "backslash", "single quotes"]);
    }
}

#[test]
fn a_model_reads_the_same_however_its_buffer_is_named() {
    let (folder, mut file) = (with_hero(""), hero());
    let plain = folder.inspect("hero.gltf");
    folder.write("Data/Héro 100%25.bin", &file.binary);
    let data = BASE64_STANDARD.encode(&file.binary);
    for uri in [
        format!("data:application/octet-stream;base64,{data}"),
        format!("data:application/gltf-buffer;base64,{data}"),
        "Data/H%C3%A9ro%20100%2525.bin".into(),
        "data\\héro 100%25.BIN".into(),
    ] {
        file.json["buffers"] = json!([{"uri": uri, "byteLength": file.binary.len()}]);
        folder.write("hero.gltf", format!("\u{feff}{:#}", file.json).replace('\n', "\r\n"));
        assert_eq!(folder.inspect("hero.gltf"), plain, "{uri:.40}");
    }
}

#[test]
fn a_model_whose_data_did_not_come_with_it_says_what_is_missing() {
    let folder = with_hero("");
    std::fs::remove_file(folder.path("side file.bin")).unwrap();
    folder.refuse("inspect hero.gltf", &["hero.gltf", "side file.bin", "cannot read"]);
    folder.write("hero.glb", "version https://git-lfs.github.com/spec/v1\nsize 1234\n");
    folder.refuse("inspect hero.glb", &["hero.glb", "git lfs pull"]);
}
