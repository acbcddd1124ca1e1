//! The scene of each release, its flags, and the keys of its output.

use crate::fixture::hero;
use crate::support::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const RELEASES: &[&str] = &["0.1", "0.2"];

/// Adds the path to every key.
fn keys(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, path, found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| keys(item, &format!("{path}.{key}"), found))
        }
        _ => _ = found.insert(path.into()),
    }
}

#[test]
fn each_releases_scene_and_flags_run_and_give_its_keys() {
    let frozen = std::env::var("RAGDOLL_FREEZE").ok();
    for release in RELEASES {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../dev/compat").join(release);
        let (folder, mut model) = (Folder::new(), hero());
        model.animate(
            "Step",
            (model.node("pelvis"), "translation"),
            "LINEAR",
            &[[0.0, 96.0, 0.0], [0.0, 96.0, 90.0]],
        );
        model.save(&folder, "hero.gltf");
        for name in ["scene.toml", "dog.rig"] {
            folder.write(name, fs::read(stored.join(name)).unwrap());
        }
        let commands = fs::read_to_string(stored.join("commands.txt")).unwrap();
        commands.lines().for_each(|arguments| drop(folder.succeed(arguments)));

        let (trace, mut found) = (folder.trace(""), BTreeSet::new());
        assert_eq!((trace.frames.len(), trace.figures(0).len()), (19, 3));
        keys(&trace.header, "header", &mut found);
        trace.frames.iter().for_each(|frame| keys(frame, "frame", &mut found));
        keys(&folder.inspect("hero.gltf"), "inspect", &mut found);
        if frozen.as_deref() == Some(release) {
            fs::write(
                stored.join("keys.txt"),
                found.iter().fold(String::new(), |all, key| all + key + "\n"),
            )
            .unwrap();
        }
        let keys = fs::read_to_string(stored.join("keys.txt")).unwrap();
        let gone: Vec<_> = keys.lines().filter(|&key| !found.contains(key)).collect();
        assert!(gone.is_empty(), "release {release} had these keys: {gone:?}");
    }
}
