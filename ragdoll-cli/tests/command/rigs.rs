//! Steering a fit, and saving, editing and drawing a rig.

use crate::fixture::{hero, with_hero};
use crate::support::*;
use serde_json::{Value, json};

fn knee(report: &Value) -> &Value {
    let joints = report["joints"].as_array().unwrap();
    &joints.iter().find(|joint| joint["name"] == "knee_r").unwrap()["limits"]["bend"]
}

#[test]
fn a_saved_rig_falls_exactly_as_the_fitted_one_did() {
    for model in ["hero.gltf", "humanoid", "quadruped"] {
        let scene =
            format!("seconds = 1\n{FLOOR}[[figure]]\nmodel = '{model}'\nvelocity = [1, 0, 2]\n");
        let folder = with_hero(&format!("{scene}height = 1.2\nmass = 40\nscale_limits = 0.5"));
        let fitted = folder.trace("");
        folder.succeed(&format!(
            "inspect {model} --height 1.2 --mass 40 --scale-limits 0.5 --save a.rig"
        ));
        folder.write("scene.toml", format!("{scene}rig = 'a.rig'"));
        let loaded = folder.trace("--glb out.glb");
        assert!(fitted.header == loaded.header && fitted.frames == loaded.frames, "{model}");
    }
}

#[test]
fn a_rig_file_that_is_damaged_or_for_other_bones_is_refused() {
    let (folder, mut other) = (with_hero(""), hero());
    folder.succeed("inspect hero.gltf --save hero.rig");
    folder.succeed("inspect humanoid --save bare.rig");
    other.json["nodes"][2]["name"] = "waist".into();
    other.save(&folder, "other.gltf");
    folder.write("bad.rig", "what is this");
    folder.refuse("run other.gltf --rig hero.rig", &["hero.rig", "other.gltf", "`spine_01`"]);
    folder.refuse("run hero.gltf --rig bare.rig", &["bare.rig", "no bones"]);
    folder.refuse("run hero.gltf --rig bad.rig", &["bad.rig", "line 1"]);
    folder.refuse("inspect hero.gltf --save hero.gltf", &["another name"]);
}

#[test]
fn scaling_the_limits_leaves_a_knees_straight_stop() {
    assert_eq!(knee(&Folder::new().inspect("humanoid --scale-limits 0.5")), &json!([-3.0, 70.0]));
}

#[test]
fn a_bone_map_and_a_kind_override_the_fit() {
    let folder =
        with_hero("seconds = 0\n[[figure]]\nmodel = 'hero.gltf'\nbone_map = { head = 'nut' }");
    folder.refuse("run scene.toml", &["line 2", "\"nut\"", "`head`", "neck_01"]);
    let by_number = format!("#{}", hero().node("ball_l"));
    for bone in ["ball_l", &by_number] {
        let report = folder.inspect(&format!("hero.gltf --bone foot_l={bone}"));
        assert_eq!(report["roles"]["foot_l"], "ball_l");
    }
    assert_eq!(folder.inspect("hero.gltf --kind creature")["kind"], "creature");
    folder.refuse("inspect hero.gltf --bone wing=head", &["wing"]);
}

#[test]
fn a_body_that_is_not_of_the_kind_asked_for_is_refused_with_what_it_lacks() {
    let (folder, mut file) = (Folder::new(), hero());
    let (pelvis, kept) = (file.node("pelvis"), ["spine_01", "thigh_r"].map(|name| file.node(name)));
    file.json["nodes"][pelvis]["children"] = json!(kept);
    file.json["scenes"][0]["nodes"] = json!([0]);
    file.save(&folder, "hero.gltf");
    folder.refuse("inspect hero.gltf --kind humanoid", &["hero.gltf", "thigh_l"]);
}

#[test]
fn a_vrm_gives_its_own_roles_to_unnamed_nodes() {
    let (toe, head) = (hero().node("ball_l"), hero().node("head"));
    let listed = json!([{"bone": "leftFoot", "node": toe}, {"bone": "head", "node": head}]);
    let keyed = json!({"leftFoot": {"node": toe}, "head": {"node": head}});
    for (extension, bones) in [("VRM", listed), ("VRMC_vrm", keyed)] {
        let (folder, mut file) = (Folder::new(), hero());
        file.json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|n| n["name"] = "".into());
        file.json["extensions"][extension]["humanoid"]["humanBones"] = bones;
        file.save(&folder, "avatar.vrm");
        let roles = &folder.inspect("avatar.vrm")["roles"];
        assert_eq!(roles["foot_l"], format!("#{toe}"));
        assert_eq!(roles["forearm_r"], format!("#{}", hero().node("lowerarm_r")));
    }
}

#[test]
fn the_picture_of_a_bare_skeleton_shows_a_body_its_shapes_and_its_limits() {
    let (folder, mut file) = (Folder::new(), hero());
    for node in file.json["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().retain(|key, _| key != "mesh" && key != "skin");
    }
    file.save(&folder, "bones.gltf");
    folder.succeed("inspect bones.gltf --png rig.png");
    let picture = image::load_from_memory(&folder.read("rig.png")).unwrap().into_rgb8();
    let count = |is: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| is(pixel.0)).count();
    assert!(count(|[r, g, b]| r > 200 && g > 140 && b < 140) > 10_000, "the orange body");
    assert!(count(|[r, _, b]| r < 60 && b > 180) > 2000, "blue shapes");
    assert!(count(|[r, g, _]| r > 200 && g < 60) > 500, "red limits");
}

#[test]
fn rigid_meshes_on_many_bones_are_the_body() {
    let (folder, mut file) = (Folder::new(), hero());
    // All of the skin rides one bone, as a robot's glove would.
    let joints = &file.json["bufferViews"][2];
    let [start, length] =
        ["byteOffset", "byteLength"].map(|key| joints[key].as_u64().unwrap() as usize);
    file.binary[start..][..length].fill(1);
    let nodes = file.json["nodes"].as_array_mut().unwrap();
    nodes[1..20].iter_mut().for_each(|node| node["mesh"] = 1.into());
    file.save(&folder, "robot.gltf");
    // A 90 cm plate stands on each bone, the head's being highest.
    folder.write("scene.toml", "seconds = 0\n[[figure]]\nmodel = 'robot.gltf'\nheight = 2.52");
    let trace = folder.trace("");
    let span = trace.joint(0, "forearm_l").distance(trace.joint(0, "forearm_r"));
    assert!((span - 0.92).abs() < 0.005, "{span}");
}

#[test]
fn the_built_in_quadruped_weighs_500_kg_and_any_size_of_figure_is_shoved_over() {
    let folder = Folder::new();
    let report = folder.inspect("quadruped");
    assert_eq!((&report["kind"], &report["mass"]), (&"quadruped".into(), &500.0.into()));
    for (model, scale) in [("quadruped", 1.0), ("quadruped", 4.0), ("humanoid", 0.3)] {
        let summary = folder.succeed(&format!("run {model} --scale {scale}"));
        let pelvis: f64 =
            summary.split(['[', ']']).nth(1).unwrap().split(", ").nth(1).unwrap().parse().unwrap();
        assert!(summary.contains("1 of 1 settled") && pelvis < 0.4 * scale, "{summary}");
    }
}
