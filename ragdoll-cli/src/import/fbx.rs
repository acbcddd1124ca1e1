//! Converts an FBX file to the equivalent glTF, in metres with Y up.

use crate::document::{Document, append};
use crate::files::resolve;
use crate::limits;
use anyhow::{Context, Result, anyhow, ensure};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::Path;
use ufbx::{AllocatorOpts, BakeOpts, LoadOpts, Matrix, Mesh, Scene};

pub fn convert(path: &Path, bytes: &[u8]) -> Result<Document> {
    let options = LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| {
        anyhow!("this FBX file cannot be read: {}; export it again", &*error.description)
    })?;
    ensure!(scene.nodes.len() <= limits::NODES, "more than {} nodes", limits::NODES);
    let triangles: usize =
        scene.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles)).sum();
    ensure!(triangles <= limits::TRIANGLES, "more than {} triangles", limits::TRIANGLES);

    let mut document =
        Document { json: json!({"asset": {"version": "2.0"}}), ..Document::default() };
    scene.materials.iter().for_each(|material| add_material(&mut document, material, path));
    for node in &scene.nodes {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let mut own = json!({"name": &*node.element.name, "translation": vector(translation), "rotation": quaternion(rotation), "scale": vector(scale)});
        node.children
            .iter()
            .for_each(|child| _ = append(&mut own["children"], child.element.typed_id.into()));
        if let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) {
            add_mesh(&mut document, &mut own, node, mesh)
                .with_context(|| format!("the mesh of node `{}`", &*node.element.name))?;
        }
        document.push("nodes", own);
    }
    document.push("scenes", json!({"nodes": [scene.root_node.element.typed_id]}));
    add_clips(&mut document, &scene)?;
    Ok(document)
}

fn limited() -> AllocatorOpts {
    AllocatorOpts { memory_limit: 2 * limits::MODEL_BYTES as usize, ..AllocatorOpts::default() }
}

fn vector(it: ufbx::Vec3) -> [f32; 3] {
    [it.x, it.y, it.z].map(|x| x as f32)
}

fn quaternion(it: ufbx::Quat) -> [f32; 4] {
    [it.x, it.y, it.z, it.w].map(|x| x as f32)
}

fn matrix(it: &Matrix) -> [f32; 16] {
    [
        it.m00, it.m10, it.m20, 0.0, it.m01, it.m11, it.m21, 0.0, it.m02, it.m12, it.m22, 0.0,
        it.m03, it.m13, it.m23, 1.0,
    ]
    .map(|x| x as f32)
}

fn add_material(document: &mut Document, material: &ufbx::Material, path: &Path) {
    let base = &material.pbr.base_color;
    let mut pbr = json!({"metallicFactor": 0, "roughnessFactor": 0.8});
    if let Some(texture) = base.texture.as_ref().and_then(|it| it.file_textures.iter().next()) {
        let image = if texture.content.is_empty() {
            // The path is often valid only on the artist's machine.
            let name = texture.relative_filename.replace('\\', "/");
            let beside = name.rsplit('/').next().filter(|_| !resolve(path, &name).exists());
            json!({"uri": utf8_percent_encode(beside.unwrap_or(&name), NON_ALPHANUMERIC).to_string()})
        } else {
            json!({"bufferView": document.view(&texture.content, json!({}))})
        };
        let source = document.push("images", image);
        pbr["baseColorTexture"] =
            json!({"index": document.push("textures", json!({"source": source}))});
    } else if base.has_value {
        let colour = base.value_vec4;
        pbr["baseColorFactor"] =
            json!([colour.x, colour.y, colour.z, 1.0].map(|it| it.clamp(0.0, 1.0)));
    }
    document.push(
        "materials",
        json!({"name": &*material.element.name, "pbrMetallicRoughness": pbr, "doubleSided": true}),
    );
}

/// Adds the mesh and skin of an FBX `node` to `own`, its glTF node.
fn add_mesh(
    document: &mut Document,
    own: &mut Value,
    node: &ufbx::Node,
    mesh: &Mesh,
) -> Result<()> {
    let skin =
        mesh.skin_deformers.as_ref().first().map(|it| &**it).filter(|it| !it.clusters.is_empty());
    if let Some(skin) = skin {
        ensure!(
            skin.clusters.len() <= u16::MAX.into(),
            "its skin has more than {} bones",
            u16::MAX
        );
        let binds: Vec<_> = skin.clusters.iter().map(|it| matrix(&it.geometry_to_bone)).collect();
        let joints: Vec<_> = skin
            .clusters
            .iter()
            .map(|it| it.bone_node.as_deref().unwrap_or(node).element.typed_id)
            .collect();
        let skin =
            json!({"joints": joints, "inverseBindMatrices": document.accessor(&binds, None)});
        own["skin"] = document.push("skins", skin).into();
    }
    let (mut primitives, mut face) = (vec![], vec![0; 3 * mesh.max_face_triangles]);
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        // Corners that share a point, a normal and texture coordinates become one vertex.
        let (mut numbers, mut corners, mut indices) = (HashMap::new(), vec![], vec![]);
        for &index in &part.face_indices {
            let count = ufbx::triangulate_face(&mut face, mesh, mesh.faces[index as usize]);
            for corner in face[..3 * count as usize].iter().map(|&it| it as usize) {
                let key = (
                    mesh.vertex_indices[corner],
                    vector(mesh.vertex_normal[corner]).map(f32::to_bits),
                    mesh.vertex_uv.indices.get(corner),
                );
                indices.push([*numbers.entry(key).or_insert_with(|| {
                    corners.push(corner);
                    corners.len() as u32 - 1
                })]);
            }
        }
        let attributes = attributes(document, mesh, skin, &corners);
        let mut primitive = json!({"attributes": attributes, "indices": document.accessor(&indices, Some(ELEMENT_ARRAY_BUFFER))});
        if let Some(material) = node.materials.as_ref().get(part.index as usize) {
            primitive["material"] = material.element.typed_id.into();
        }
        primitives.push(primitive);
    }
    own["mesh"] = document.push("meshes", json!({"primitives": primitives})).into();
    Ok(())
}

fn attributes(
    document: &mut Document,
    mesh: &Mesh,
    skin: Option<&ufbx::SkinDeformer>,
    corners: &[usize],
) -> Value {
    let (target, points) =
        (Some(ARRAY_BUFFER), || corners.iter().map(|&it| mesh.vertex_indices[it] as usize));
    let shaped = |point: usize| {
        let offsets =
            mesh.blend_deformers.iter().map(|it| ufbx::get_blend_vertex_offset(it, point));
        offsets
            .chain([mesh.vertices[point]])
            .map(|it| glam::Vec3::from(vector(it)))
            .sum::<glam::Vec3>()
            .to_array()
    };
    let normals: Vec<_> = corners
        .iter()
        .map(|&it| {
            glam::Vec3::from(vector(mesh.vertex_normal[it])).normalize_or(glam::Vec3::Y).to_array()
        })
        .collect();
    let mut all = json!({"POSITION": document.bounded(&points().map(shaped).collect::<Vec<_>>(), target), "NORMAL": document.accessor(&normals, target)});
    if mesh.vertex_uv.exists {
        let places: Vec<_> = corners
            .iter()
            .map(|&it| [mesh.vertex_uv[it].x as f32, 1.0 - mesh.vertex_uv[it].y as f32])
            .collect();
        all["TEXCOORD_0"] = document.accessor(&places, target).into();
    }
    if let Some(skin) = skin {
        let (joints, weights): (Vec<_>, Vec<_>) =
            points().map(|point| influences(skin, point)).unzip();
        all["JOINTS_0"] = document.accessor(&joints, target).into();
        all["WEIGHTS_0"] = document.accessor(&weights, target).into();
    }
    all
}

/// A point's four strongest bones, which ufbx lists first.
fn influences(skin: &ufbx::SkinDeformer, point: usize) -> ([u16; 4], [f32; 4]) {
    let own = skin.vertices.get(point).map_or(&[][..], |it| {
        &skin.weights.as_ref()[it.weight_begin as usize..][..it.num_weights.min(4) as usize]
    });
    let (mut joints, mut weights, total) =
        ([0; 4], [1.0, 0.0, 0.0, 0.0], own.iter().map(|it| it.weight).sum::<f64>());
    for (slot, it) in own.iter().enumerate() {
        (joints[slot], weights[slot]) = (it.cluster_index as u16, (it.weight / total) as f32);
    }
    (joints, weights)
}

fn add_clips(document: &mut Document, scene: &Scene) -> Result<()> {
    for stack in &scene.anim_stacks {
        let options = BakeOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            trim_start_time: true,
            ..BakeOpts::default()
        };
        let (name, mut clip) = (&*stack.element.name, json!({}));
        let baked = ufbx::bake_anim(scene, &stack.anim, options)
            .map_err(|error| anyhow!("clip \"{name}\" cannot be read: {}", &*error.description))?;
        for node in &baked.nodes {
            let vectors = |keys: &[ufbx::BakedVec3]| {
                keys.iter().map(|it| (it.time, vector(it.value))).collect::<Vec<_>>()
            };
            let turns: Vec<_> =
                node.rotation_keys.iter().map(|it| (it.time, quaternion(it.value))).collect();
            add_channel(
                document,
                &mut clip,
                (node.typed_id, "translation"),
                vectors(&node.translation_keys),
            );
            add_channel(document, &mut clip, (node.typed_id, "rotation"), turns);
            add_channel(document, &mut clip, (node.typed_id, "scale"), vectors(&node.scale_keys));
        }
        ensure!(
            document.binary.len() as u64 <= limits::MODEL_BYTES,
            "its clips are too large; the most is {} MiB",
            limits::MODEL_BYTES >> 20
        );
        clip["name"] = name.into();
        document.push("animations", clip);
    }
    Ok(())
}

fn add_channel<const N: usize>(
    document: &mut Document,
    clip: &mut Value,
    (node, path): (u32, &str),
    mut keys: Vec<(f64, [f32; N])>,
) {
    keys.dedup_by_key(|key| key.0.max(0.0) as f32);
    let (times, values): (Vec<_>, Vec<_>) =
        keys.into_iter().map(|(time, value)| ([time.max(0.0) as f32], value)).unzip();
    if !times.is_empty() {
        let sampler = json!({"input": document.bounded(&times, None), "output": document.accessor(&values, None)});
        let sampler = append(&mut clip["samplers"], sampler);
        append(
            &mut clip["channels"],
            json!({"sampler": sampler, "target": {"node": node, "path": path}}),
        );
    }
}
