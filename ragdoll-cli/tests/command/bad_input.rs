//! Bad input exits 2, says where and why, and leaves no file.

use crate::fixture::{deck, hero, with_hero};
use crate::support::*;
use serde_json::json;

const RUN: &str = "run scene.toml --trace t --glb g --png p --gif f";

#[test]
fn a_bad_scene_is_refused_with_its_line_and_key() {
    let figure = |keys: &str| format!("{MANNEQUIN}{keys}");
    let scenery = |keys: &str| format!("[[scenery]]\n{keys}\n{MANNEQUIN}");
    let top = |keys: &str| format!("{keys}\n{MANNEQUIN}");
    for (scene, words) in [
        (figure("velocty = [1, 0, 0]"), ["line 3", "velocty", "`velocity`"]),
        (figure("velocity = [1, 0, 0, 4]"), ["line 3", "`velocity`", "[x, y, z]"]),
        (figure("spin = [nan, 0, 0]"), ["line 3", "`spin`", "finite"]),
        (figure("mass = 'heavy'"), ["line 3", "mass", "a number"]),
        (figure("mass = -1"), ["line 3", "`mass`", "from 0.01"]),
        (figure("scale = 1\nheight = 2"), ["line 1", "`scale`", "`height`"]),
        (figure("hits = [{ part = 'tail' }]"), ["line 3", "tail", "forearm_l"]),
        (figure("hits = [{ when = 1 }]"), ["line 3", "when", "`at`"]),
        (scenery("plane = 0\nbox = [1, 1, 1]"), ["line 1", "`plane`", "exactly one"]),
        (scenery("friction = 1"), ["line 1", "`mesh`", "exactly one"]),
        (scenery("box = [1, 0, 1]"), ["line 1", "`box`", "more than 0"]),
        (scenery("mesh = 'gone.glb'"), ["line 2", "gone.glb", "no file"]),
        (figure("[camera]\nfrom = [0, 0, 0]"), ["line 4", "`from`", "direction"]),
        (scenery("plane = 0\npath = [{ at = 2 },\n{ at = 1 }]"), ["line 4", "`at`", "in order"]),
        (scenery("plane = 0\npath = [{ time = 2 }]"), ["line 3", "time", "`at`"]),
        (
            scenery("plane = 0\npath = [{ at = 1, position = [1e5, 0, 0] }]"),
            ["line 3", "`path`", "1000"],
        ),
        (scenery("plane = 0\nremove_at = -1"), ["line 3", "`remove_at`", "from 0"]),
        (figure("follow = [{ at = nan }]"), ["line 3", "`at`", "from 0"]),
        (top("max_active = 1.5"), ["line 1", "`max_active`", "whole"]),
        (top("[[viewer]]\nfield_of_view = 400"), ["line 2", "`field_of_view`", "360"]),
        (figure("clip = 'Run'"), ["line 3", "Run", "built-in"]),
        (figure("clip_time = 1"), ["line 3", "`clip_time`", "`clip`"]),
        (figure("get_up_clip = 'Up'"), ["line 3", "needs a time", "`get_up_at`"]),
        (figure("kind = 'fish'"), ["line 3", "fish", "`creature`"]),
        (figure("kind = 'creature'"), ["line 1", "kind", "built in"]),
        (figure("rig = 'gone.rig'"), ["line 1", "gone.rig", "cannot read"]),
        (figure("scale_limits = -1"), ["line 3", "`scale_limits`", "from 0"]),
        (top("fps = 0"), ["line 1", "`fps`", "from 0.01"]),
        (top("seconds = 1e12"), ["line 1", "`seconds`", "3600"]),
        (top("seconds = 3000\nfps = 9000"), ["frames", "`fps`", "1000000"]),
        (top("seconds = 121"), ["GIF", "`seconds`", "120"]),
        (top("seconds = = 1"), ["line 1", "seconds", "= ="]),
        ("[figure]\nmodel = 'humanoid'".into(), ["line 1", "[figure]", "[[...]]"]),
        ("[[figure]]\nmass = 1".into(), ["line 1", "missing", "`model`"]),
        (FLOOR.into(), ["add", "[[figure]]", "model"]),
    ] {
        Folder::with_scene(&scene).refuse(RUN, &[&words[..], &["scene.toml"]].concat());
    }
}

#[test]
fn keys_at_their_defaults_change_nothing() {
    let scene = format!("seconds = 0.2\n{MANNEQUIN}");
    let defaults = "strength = 0\nbrace = false\nclip_time = 0.0";
    assert_eq!(trace(&format!("{scene}{defaults}")).frames, trace(&scene).frames);
}

#[test]
fn bad_options_are_refused_before_anything_is_written() {
    let folder = Folder::with_scene(MANNEQUIN);
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    folder.refuse(&format!("run scene.toml --trace t --simd {foreign}"), &["--simd"]);
    folder.refuse("run scene.toml --trace t --threads 0", &["--threads"]);
    folder.refuse("run scene.toml --trace t --png gone/p.png", &["gone/p.png", "folder"]);
    folder.refuse("run scene.toml --trace t --glb ./t", &["another name"]);
    folder.refuse("run scene.toml --trace scene.toml", &["another name"]);
    folder.refuse("run gone.toml", &["gone.toml"]);
    assert_eq!(folder.read("scene.toml"), MANNEQUIN.as_bytes());
}

#[test]
fn a_run_that_fails_keeps_the_old_output() {
    let folder = Folder::with_scene(&format!("{MANNEQUIN}hits = [{{ part = 'tail' }}]"));
    folder.write("t", "old");
    folder.refuse("run scene.toml --trace t", &["tail"]);
    assert_eq!(folder.read("t"), b"old");
}

#[test]
fn a_bad_model_is_refused_with_the_cause() {
    for (pointer, value, cause) in [
        ("/nodes/5/children", json!([1]), "two parents"),
        ("/nodes/5/children", json!([0]), "ancestors"),
        ("/accessors/0/count", json!(100_000), "past the end"),
        ("/accessors/0/count", json!(1u64 << 40), "the most"),
        ("/bufferViews/0/byteLength", json!(1 << 30), "past the end"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99"),
        ("/skins/0/joints", json!([1, 2]), "joint"),
    ] {
        let (folder, mut file) = (Folder::new(), hero());
        *file.json.pointer_mut(pointer).unwrap() = value;
        file.save(&folder, "hero.gltf");
        folder.refuse("inspect hero.gltf", &["hero.gltf", cause]);
    }
    let (folder, mut file) = (Folder::new(), deck());
    file.json["extensionsRequired"] = json!(["ACME_shapes"]);
    file.save(&folder, "small.gltf");
    folder.refuse("run small.gltf", &["small.gltf", "ACME_shapes", "without that"]);
    folder.write("hero.fbx", "Kaydara FBX Binary");
    folder.refuse("run hero.fbx", &["hero.fbx", "FBX", "export it again"]);
    folder.write("hero.dae", "<COLLADA>");
    folder.refuse("run hero.dae", &["hero.dae", "export it as", "Blender"]);
}

#[test]
fn damage_anywhere_in_a_model_is_survived_or_refused() {
    let folder = with_hero("seconds = 0.05\n[[figure]]\nmodel = 'hero.gltf'");
    folder.succeed("run scene.toml --glb whole.glb");
    folder.write("scene.toml", "seconds = 0.05\n[[figure]]\nmodel = 'damaged.glb'\nheight = 2");
    let whole = folder.read("whole.glb");
    let text = 20..20 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
    let digits: Vec<usize> = text.filter(|&at| whole[at].is_ascii_digit()).collect();
    let mut seed = 1u32;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as usize % below
    };
    for round in 0..150 {
        let mut bytes = whole.clone();
        match round % 5 {
            0 => bytes.truncate(random(whole.len())),
            1 => (0..20).for_each(|_| bytes[whole.len() - 1 - random(15_000)] = random(256) as u8),
            _ => (0..4).for_each(|_| bytes[digits[random(digits.len())]] = b'0' + random(10) as u8),
        }
        folder.write("damaged.glb", bytes);
        let output = folder.command("run scene.toml --glb out.glb");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 2)), "round {round}: {message}");
    }
}
