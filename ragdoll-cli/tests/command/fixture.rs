//! Small glTF files, written as awkwardly as real exporters write them.

use crate::support::Folder;
use glam::{Mat4, Vec3, vec3};
use serde_json::{Value, json};

/// A `.gltf` with one side file.
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}, {}], "accessors": [], "bufferViews": []});
        Self { json, binary: vec![] }
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(
            json!({"buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start}),
        );
        views.len() - 1
    }

    pub fn accessor(&mut self, kind: u32, shape: &str, count: usize, bytes: Vec<u8>) -> usize {
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({
            "bufferView": view, "componentType": kind, "type": shape, "count": count,
            "min": [-999, -999, -999], "max": [999, 999, 999],
        }));
        accessors.len() - 1
    }

    pub fn floats<const N: usize>(&mut self, shape: &str, elements: &[[f32; N]]) -> usize {
        let bytes = elements.as_flattened().iter().flat_map(|x| x.to_le_bytes());
        self.accessor(5126, shape, elements.len(), bytes.collect())
    }

    /// Adds a clip with one channel, whose keys are at 0 and 1 s.
    pub fn animate<const N: usize>(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        curve: &str,
        values: &[[f32; N]],
    ) {
        let input = self.floats("SCALAR", &[[0.0], [1.0]]);
        let output = self.floats(&format!("VEC{N}"), values);
        let mut clips = self.json["animations"].as_array().cloned().unwrap_or_default();
        clips.push(json!({
            "name": name,
            "samplers": [{"input": input, "output": output, "interpolation": curve}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        }));
        self.json["animations"] = clips.into();
    }

    pub fn node(&self, name: &str) -> usize {
        self.json["nodes"].as_array().unwrap().iter().position(|n| n["name"] == name).unwrap()
    }

    pub fn save(&self, folder: &Folder, name: &str) {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": "side%20file.bin", "byteLength": self.binary.len()}]);
        folder.write(name, json.to_string());
        std::fs::write(folder.path(name).with_file_name("side file.bin"), &self.binary).unwrap();
    }
}

/// A level deck 8 m square at y = 1.5: a triangle strip in 16-bit integers, with one corner given
/// sparsely, under a mirrored parent.
pub fn deck() -> Gltf {
    let mut file = Gltf::new();
    let shorts = |values: &[i16]| values.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>();
    let corners = shorts(&[-400, 50, -400, 0, 400, 50, -400, 0, -400, 50, 400, 0, 0, 0, 0, 0]);
    let positions = file.accessor(5122, "VEC3", 4, corners);
    file.json["bufferViews"][0]["byteStride"] = 8.into();
    let (index, value) = (file.view(shorts(&[3, 0])), file.view(shorts(&[400, 50, 400])));
    file.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": index, "componentType": 5123}, "values": {"bufferView": value}});
    file.json["extensionsUsed"] = json!(["KHR_mesh_quantization"]);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["meshes"] =
        json!([{"primitives": [{"mode": 5, "attributes": {"POSITION": positions}}]}]);
    file.json["nodes"] = json!([
        {"translation": [0, 1, 0], "scale": [-1, 1, 1], "children": [1]},
        {"scale": [0.01, 0.01, 0.01], "mesh": 0},
    ]);
    file
}

/// A person 1.8 m tall with Unreal's bone names, in centimetres under a root that scales and turns
/// them, wearing the texture `skin.png`. A mesh named `Head` is in the right hand.
pub fn hero() -> Gltf {
    let mut bones: Vec<(String, usize, Vec3)> = vec![("Armature".into(), 0, Vec3::ZERO)];
    let mut chain = |mut parent: usize, side: &str, links: &[(&str, Vec3)]| {
        for &(name, at) in links {
            bones.push((
                format!("{name}{side}"),
                parent,
                if side == "_r" { at.with_x(-at.x) } else { at },
            ));
            parent = bones.len() - 1;
        }
    };
    let up = |y: f32| vec3(0.0, y, 0.0);
    chain(0, "", &[("pelvis", up(96.0)), ("spine_01", up(108.0)), ("spine_02", up(130.0))]);
    chain(3, "", &[("neck_01", up(150.0)), ("head", up(162.0))]);
    for side in ["_l", "_r"] {
        let leg = [
            vec3(10.0, 92.0, 0.0),
            vec3(10.0, 50.0, 2.0),
            vec3(10.0, 6.0, 0.0),
            vec3(10.0, 6.0, 14.0),
        ];
        chain(1, side, &[("thigh", leg[0]), ("calf", leg[1]), ("foot", leg[2]), ("ball", leg[3])]);
        let arm = [19.0, 46.0, 72.0].map(|x| vec3(x, 144.0, 0.0));
        chain(3, side, &[("upperarm", arm[0]), ("lowerarm", arm[1]), ("hand", arm[2])]);
    }
    let mut nodes = vec![];
    let (mut positions, mut joints) = (vec![], vec![]);
    for (index, (name, parent, at)) in bones.iter().enumerate() {
        let children: Vec<_> = (1..bones.len()).filter(|&child| bones[child].1 == index).collect();
        nodes.push(json!({"name": name, "translation": (at - bones[*parent].2).to_array(), "children": children}));
        // An octahedron at each joint; the head's is taller.
        for signs in (0..8).filter(|_| index > 0) {
            let reach = vec3(6.0, if name == "head" { 18.0 } else { 6.0 }, 6.0);
            let corner =
                |axis: usize| at + Vec3::AXES[axis] * reach * [1.0, -1.0][signs >> axis & 1];
            positions.extend([0, 1, 2].map(|axis| corner(axis).to_array()));
            joints.extend([index as u8, 0, 0, 0].repeat(3));
        }
    }
    let (mut file, count) = (Gltf::new(), positions.len());
    let attributes = json!({
        "POSITION": file.floats("VEC3", &positions),
        "TEXCOORD_0": file.floats("VEC2", &vec![[0.75, 0.5]; count]),
        "JOINTS_0": file.accessor(5121, "VEC4", count, joints),
        "WEIGHTS_0": file.floats("VEC4", &vec![[1.0, 0.0, 0.0, 0.0]; count]),
    });
    let sword = file.floats("VEC3", &[[0.0; 3], [0.0, 90.0, 0.0], [0.0, 0.0, 4.0]]);
    let binds: Vec<_> =
        bones.iter().map(|bone| Mat4::from_translation(-bone.2).to_cols_array()).collect();
    let all: Vec<usize> = (0..bones.len()).collect();
    file.json["skins"] =
        json!([{"joints": all, "inverseBindMatrices": file.floats("MAT4", &binds)}]);
    file.json["meshes"] = json!([
        {"primitives": [{"attributes": attributes, "material": 0}]},
        {"primitives": [{"attributes": {"POSITION": sword}}]},
    ]);
    file.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["images"] = json!([{"uri": "skin.png"}]);
    let last = bones.len() - 1;
    nodes[0] = json!({"matrix": [0, 0, 0.01, 0, 0, 0.01, 0, 0, -0.01, 0, 0, 0, 0, 0, 0, 1], "children": [1]});
    nodes[last]["children"] = json!([last + 2]);
    nodes.extend([json!({"mesh": 0, "skin": 0}), json!({"name": "Head", "mesh": 1})]);
    file.json["nodes"] = nodes.into();
    file.json["scenes"][0]["nodes"] = json!([0, last + 1]);
    file
}

/// A folder with `hero.gltf`, its texture, and this scene. The skin uses the texture's green half.
pub fn with_hero(scene: &str) -> Folder {
    let folder = Folder::with_scene(scene);
    hero().save(&folder, "hero.gltf");
    let halves = |x, _| image::Rgb(if x < 8 { [255u8, 0, 0] } else { [0, 255, 0] });
    image::RgbImage::from_fn(16, 16, halves).save(folder.path("skin.png")).unwrap();
    folder
}
