//! Input just beyond each stated limit is refused, with the limit.

use crate::fixture::{deck, hero};
use crate::support::*;
use serde_json::json;

#[test]
fn a_scene_beyond_a_limit_is_refused() {
    for (scene, words) in [
        (MANNEQUIN.repeat(20_001), ["[[figure]]", "20000"]),
        (FLOOR.repeat(20_001) + MANNEQUIN, ["[[scenery]]", "20000"]),
        ("[[viewer]]\n".repeat(257) + MANNEQUIN, ["[[viewer]]", "256"]),
        (format!("seconds = 3601\n{MANNEQUIN}"), ["`seconds`", "3600"]),
        (format!("fps = 10001\n{MANNEQUIN}"), ["`fps`", "10000"]),
        (format!("{MANNEQUIN}velocity = [0, 1001, 0]"), ["`velocity`", "1000"]),
        (format!("{MANNEQUIN}spin = [0, 201, 0]"), ["`spin`", "200"]),
        (format!("{MANNEQUIN}position = [2e9, 0, 0]"), ["`position`", "1000000000"]),
        (format!("seconds = 3600\n{}", MANNEQUIN.repeat(4)), ["matrices", "16777216"]),
    ] {
        Folder::with_scene(&scene).refuse("run scene.toml --glb out.glb", &words);
    }
}

#[test]
fn a_file_beyond_a_limit_is_refused_by_its_length() {
    for (name, arguments, mebibytes) in [
        ("big.toml", "run big.toml", 16),
        ("big.rig", "inspect humanoid --rig big.rig", 4),
        ("big.glb", "inspect big.glb", 1024),
    ] {
        let folder = Folder::new();
        let file = std::fs::File::create(folder.path(name)).unwrap();
        file.set_len((mebibytes << 20) + 1).unwrap();
        folder.refuse(arguments, &[name, &format!("the most is {mebibytes} MiB")]);
    }
}

#[test]
fn a_model_beyond_a_limit_is_refused() {
    let (folder, mut file) = (Folder::new(), deck());
    file.json["nodes"].as_array_mut().unwrap().resize(100_001, json!({}));
    file.save(&folder, "nodes.gltf");
    folder.refuse("inspect nodes.gltf", &["nodes.gltf", "100000 nodes"]);

    let mut file = hero();
    let nodes = file.json["nodes"].as_array_mut().unwrap();
    nodes.resize(4200, json!({}));
    nodes[5]["children"] = (100..4200).collect();
    file.json["skins"] = json!([{"joints": (0..20).chain(100..4200).collect::<Vec<_>>()}]);
    file.save(&folder, "bones.gltf");
    folder.refuse("inspect bones.gltf", &["bones.gltf", "4096"]);

    // A strip that goes round four corners again and again.
    let (mut file, count) = (deck(), 5_000_003);
    let view = json!({"buffer": 0, "byteOffset": file.binary.len(), "byteLength": count});
    file.binary.extend((0..4).cycle().take(count));
    file.json["bufferViews"].as_array_mut().unwrap().push(view);
    let indices = json!({"bufferView": 3, "componentType": 5121, "type": "SCALAR", "count": count});
    file.json["accessors"].as_array_mut().unwrap().push(indices);
    file.json["meshes"][0]["primitives"][0]["indices"] = 1.into();
    file.save(&folder, "dense.gltf");
    folder.refuse("inspect dense.gltf", &["dense.gltf", "5000000 triangles"]);
}
