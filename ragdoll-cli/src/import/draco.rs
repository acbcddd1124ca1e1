//! Primitives that are compressed with Draco.

use crate::document::{Document, items, remove};
use crate::limits;
use anyhow::{Context, Result, ensure};
use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use gltf::json::accessor::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

/// Decodes each Draco primitive, and gives it accessors of the decoded data.
pub fn expand(document: &mut Document, buffers: &[Vec<u8>]) -> Result<()> {
    for mesh in 0..document.json.get("meshes").map_or(0, |it| items(it).len()) {
        for index in
            0..document.json["meshes"][mesh].get("primitives").map_or(0, |it| items(it).len())
        {
            let own = &mut document.json["meshes"][mesh]["primitives"][index];
            if own.get("extensions").is_some_and(|it| it.get(EXTENSION).is_some()) {
                let primitive = decode(own.take(), document, buffers)
                    .with_context(|| format!("the Draco data of mesh {mesh}"))?;
                document.json["meshes"][mesh]["primitives"][index] = primitive;
            }
        }
    }
    Ok(())
}

fn decode(mut primitive: Value, document: &mut Document, buffers: &[Vec<u8>]) -> Result<Value> {
    let extension = primitive["extensions"][EXTENSION].take();
    let number = |value: &Value| value.as_u64().map(|it| it as usize);
    let source = number(&extension["bufferView"]).and_then(|index| {
        let view = document.json["bufferViews"].get(index)?;
        let rest = buffers
            .get(number(&view["buffer"])?)?
            .get(number(&view["byteOffset"]).unwrap_or(0)..)?;
        rest.get(..number(&view["byteLength"])?)
    });
    let (mut mesh, mut most) = (Mesh::new(), DecodeLimits::default());
    (most.max_faces, most.max_points) = (limits::TRIANGLES as u64, 3 * limits::TRIANGLES as u64);
    most.max_decoded_bytes = limits::MODEL_BYTES.saturating_sub(document.binary.len() as u64);
    MeshDecoder::new().decode(
        &mut DecoderBuffer::new(source.context("its buffer view is missing")?).with_limits(most),
        &mut mesh,
    )?;

    for (name, id) in extension["attributes"].as_object().into_iter().flatten() {
        let Some(old) = primitive["attributes"].get(name).and_then(number) else { continue };
        let attribute = id.as_u64().and_then(|id| mesh.attribute_by_unique_id(id as u32));
        let own = document.json["accessors"].get(old).filter(|it| it.is_object()).cloned();
        let new = attribute.zip(own).and_then(|(attribute, own)| {
            accessor((name, attribute), mesh.num_points(), own, document)
        });
        let new = new.with_context(|| format!("its {name} is missing or damaged"))?;
        replace(document, &mut primitive["attributes"][name], new);
        ensure!(
            document.binary.len() as u64 <= limits::MODEL_BYTES,
            "it is too large; the most is {} MiB",
            limits::MODEL_BYTES >> 20
        );
    }
    let corners: Vec<_> = mesh.faces().iter().flatten().map(|corner| [corner.0]).collect();
    let indices = document.accessor(&corners, Some(ELEMENT_ARRAY_BUFFER));
    replace(document, &mut primitive["indices"], indices);
    remove(&mut primitive, "mode");
    remove(&mut primitive, "extensions");
    Ok(primitive)
}

/// Points `owner` at the `new` accessor. The old accessor gets the same data, since the `gltf`
/// crate refuses an accessor with no data.
fn replace(document: &mut Document, owner: &mut Value, new: usize) {
    let (copy, old) =
        (document.json["accessors"][new].clone(), std::mem::replace(owner, new.into()));
    if let Some(old) = old
        .as_u64()
        .and_then(|old| document.json["accessors"].get_mut(old as usize))
        .filter(|it| it.get("bufferView").is_none())
    {
        *old = copy;
    }
}

/// Adds a copy of `accessor` that holds the decoded `attribute` for this many `points`.
fn accessor(
    (name, attribute): (&str, &PointAttribute),
    points: usize,
    mut accessor: Value,
    document: &mut Document,
) -> Option<usize> {
    let kinds = [
        (DataType::Int8, BYTE),
        (DataType::Uint8, UNSIGNED_BYTE),
        (DataType::Int16, SHORT),
        (DataType::Uint16, UNSIGNED_SHORT),
        (DataType::Uint32, UNSIGNED_INT),
        (DataType::Float32, FLOAT),
    ];
    accessor["componentType"] = kinds.iter().find(|it| it.0 == attribute.data_type())?.1.into();
    let size = attribute.data_type().byte_length() * usize::from(attribute.num_components());
    let (mut bytes, stride) = (vec![], size.next_multiple_of(4));
    for point in 0..points {
        let place = attribute.mapped_index(PointIndex(point as u32)).0 as usize;
        bytes.extend(
            attribute
                .buffer()
                .data()
                .get(place.checked_mul(attribute.byte_stride() as usize)?..)?
                .get(..size)?,
        );
        bytes.resize((point + 1) * stride, 0);
    }
    if accessor.get("min").is_some() && attribute.data_type() == DataType::Float32 && size == 12 {
        // The stated bounds were computed before quantisation.
        return Some(
            document.bounded::<3>(&bytemuck::pod_collect_to_vec(&bytes), Some(ARRAY_BUFFER)),
        );
    }
    if name == "WEIGHTS_0" && attribute.data_type() == DataType::Float32 && size == 16 {
        // glTF requires the weights to sum to 1, which quantisation has broken.
        let weights = bytemuck::pod_collect_to_vec::<u8, [f32; 4]>(&bytes);
        let whole =
            |own: [f32; 4]| own.map(|it| it / own.iter().sum::<f32>().max(f32::MIN_POSITIVE));
        bytes = bytemuck::pod_collect_to_vec(&weights.into_iter().map(whole).collect::<Vec<_>>());
    }
    accessor["bufferView"] =
        document.view(&bytes, json!({"byteStride": stride, "target": ARRAY_BUFFER})).into();
    (accessor["byteOffset"], accessor["count"]) = (0.into(), points.into());
    Some(document.push("accessors", accessor))
}
