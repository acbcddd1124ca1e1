//! FBX, compressed glTF, and the parts of glTF that move a mesh.

use crate::fixture::{Gltf, deck, hero};
use crate::player::Player;
use crate::support::*;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute, PointIndex,
};
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

const SQUARE: [[f32; 3]; 4] =
    [[-4.0, 0.0, -4.0], [-4.0, 0.0, 4.0], [4.0, 0.0, 4.0], [4.0, 0.0, -4.0]];
const HALVES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// A level square at y = 0, in which accessor 0 has the corners and accessor 1 their indices.
fn square() -> Gltf {
    let mut file = Gltf::new();
    file.floats("VEC3", &SQUARE);
    file.accessor(5125, "SCALAR", 6, bytemuck::cast_slice(&HALVES).to_vec());
    file.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]);
    file.json["nodes"] = json!([{"mesh": 0}]);
    file
}

fn folder_with(level: &str) -> Folder {
    Folder::with_scene(&format!(
        "seconds = 3\n[[scenery]]\nmesh = '{level}'\n[[figure]]\nmodel = 'humanoid'\nposition = [0, 2.1, 0]"
    ))
}

/// The level, and the same again from the exported GLB, has a floor 2 m up.
fn assert_bears_a_body(folder: &Folder) {
    let trace = folder.trace("--glb out.glb");
    assert!((2.05..2.3).contains(&trace.joint(trace.last(), "pelvis").y));
    let exported = gltf::Gltf::from_slice(&folder.read("out.glb")).unwrap();
    assert_eq!(exported.extensions_required().count(), 0);
    let again = folder_with("out.glb");
    again.write("out.glb", folder.read("out.glb"));
    let trace = again.trace("");
    assert!(trace.joint(trace.last(), "pelvis").y > 2.05);
}

fn saved(file: &Gltf) -> Folder {
    let folder = folder_with("level.gltf");
    file.save(&folder, "level.gltf");
    folder
}

fn raised(extension: &str) -> Gltf {
    let mut file = square();
    file.json["nodes"][0]["translation"] = json!([0, 2, 0]);
    (file.json["extensionsUsed"], file.json["extensionsRequired"]) =
        (json!([extension]), json!([extension]));
    file
}

/// Whatever is cut off the compressed data, whose length is at `pointer`, the file is refused by that `name`.
fn assert_damage_is_named(mut file: Gltf, pointer: &str, name: &str) {
    let whole = file.json.pointer(pointer).and_then(Value::as_u64).unwrap();
    for length in (0..whole).step_by(7).chain([1 << 40]) {
        *file.json.pointer_mut(pointer).unwrap() = length.into();
        saved(&file).refuse("run scene.toml", &["level.gltf", name]);
    }
}

#[test]
fn meshopt_is_decoded() {
    for name in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let (mut file, mut packed) = (raised(name), [vec![0; 512], vec![0; 512]]);
        let lengths = [
            vertexcodec::encode_vertex_buffer(&mut packed[0], bytemuck::cast_slice(&SQUARE), 4, 12),
            indexcodec::encode_index_buffer(&mut packed[1], &HALVES),
        ];
        file.binary = packed.concat();
        for (view, (mode, stride, count)) in
            [("ATTRIBUTES", 12, 4), ("TRIANGLES", 4, 6)].into_iter().enumerate()
        {
            file.json["bufferViews"][view]["extensions"][name] = json!({"buffer": 0, "byteOffset": 512 * view, "byteLength": lengths[view], "byteStride": stride, "count": count, "mode": mode});
        }
        assert_bears_a_body(&saved(&file));
        assert_damage_is_named(
            file,
            &format!("/bufferViews/0/extensions/{name}/byteLength"),
            "meshopt",
        );
    }
}

#[test]
fn draco_is_decoded() {
    let (mut mesh, mut corners, mut packed) =
        (Mesh::new(), PointAttribute::new(), EncoderBuffer::new());
    corners.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    corners.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
    mesh.add_attribute(corners);
    HALVES.as_chunks().0.iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut file = raised("KHR_draco_mesh_compression");
    let view = file.view(packed.data().to_vec());
    file.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    (0..2).for_each(|index| {
        _ = file.json["accessors"][index].as_object_mut().unwrap().remove("bufferView")
    });
    assert_bears_a_body(&saved(&file));
    assert_damage_is_named(file, &format!("/bufferViews/{view}/byteLength"), "Draco");
}

#[test]
fn instances_morph_weights_and_a_listed_child_all_place_a_mesh() {
    let mut instanced = raised("EXT_mesh_gpu_instancing");
    let places = instanced.floats("VEC3", &[[50.0, 0.0, 0.0], [-20.0, 1.0, 0.0]]);
    instanced.json["nodes"][0]["translation"] = json!([20, 1, 0]);
    instanced.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});

    let mut morphed = square();
    let lift = morphed.floats("VEC3", &[[0.0, 4.0, 0.0]; 4]);
    morphed.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": lift}]);
    morphed.json["meshes"][0]["weights"] = json!([0.5]);

    let mut child = square();
    child.json["nodes"] = json!([{"children": [1]}, {"mesh": 0, "translation": [0, 2, 0]}]);
    child.json["scenes"] = json!([{"nodes": [1]}]);
    [instanced, morphed, child].iter().for_each(|file| assert_bears_a_body(&saved(file)));
}

#[test]
fn a_webp_texture_is_drawn() {
    let (mut file, mut bytes) = (deck(), std::io::Cursor::new(vec![]));
    image::RgbImage::from_pixel(2, 2, [255, 0, 255].into())
        .write_to(&mut bytes, image::ImageFormat::WebP)
        .unwrap();
    file.json["images"] =
        json!([{"bufferView": file.view(bytes.into_inner()), "mimeType": "image/webp"}]);
    file.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file.json["meshes"][0]["primitives"][0]["material"] = 0.into();
    file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    let folder = saved(&file);
    folder.succeed("run scene.toml --png out.png");
    let sheet = image::load_from_memory(&folder.read("out.png")).unwrap().into_rgb8();
    assert!(sheet.pixels().filter(|it| it[0] > 150 && it[1] < 60 && it[2] > 150).count() > 1000);
}

#[test]
fn an_fbx_level_is_turned_into_metres_with_y_up() {
    let folder = folder_with("LEVEL.FBX");
    folder.write(
        "LEVEL.FBX",
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 { a: -400,-400,200,400,-400,200,400,400,200,-400,400,200 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Model: 2, "Model::deck", "Mesh" { Version: 232 }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
}
"#,
    );
    assert_bears_a_body(&folder);
}

#[test]
fn a_character_in_any_unit_is_read_when_its_height_is_given() {
    let (folder, mut reports) = (Folder::new(), vec![]);
    for scale in [1.0, 100.0, 0.001] {
        let mut file = hero();
        let top = file.json["nodes"].as_array().unwrap().len();
        let wrapper =
            json!({"scale": [scale, scale, scale], "children": file.json["scenes"][0]["nodes"]});
        file.json["nodes"].as_array_mut().unwrap().push(wrapper);
        file.json["scenes"][0]["nodes"] = json!([top]);
        file.save(&folder, "hero.gltf");
        reports.push(folder.inspect("hero.gltf --height 1.8"));
    }
    assert!(
        reports
            .iter()
            .all(|it| it["kind"] == "humanoid" && it["warnings"] == reports[0]["warnings"])
    );
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn an_fbx_character_has_the_roles_and_clips_of_its_gltf_twin() {
    for (name, height) in [("quat_farm_horse", 2.0), ("quat_farm_pug", 0.35)] {
        let (fbx, glb) = (format!("more/{name}.fbx"), format!("{name}.glb"));
        let folder = with_models("", &[&fbx, &glb]);
        let [own, twin] =
            [&fbx, &glb].map(|file| folder.inspect(&format!("{file} --height {height}")));
        assert_eq!((&own["kind"], &own["roles"]), (&twin["kind"], &twin["roles"]));

        folder.write("scene.toml", format!("[[scenery]]\nplane = 0\n[[figure]]\nmodel = '{fbx}'\nheight = {height}\nclip = 'Armature|Idle'"));
        let trace = folder.trace("--glb out.glb");
        assert_eq!(trace.state(trace.last()), "settled");
        Player::new(&folder.read("out.glb"));
    }
}
