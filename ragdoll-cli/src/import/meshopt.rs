//! Buffer views that are compressed with meshopt.

use crate::document::{Document, items, remove};
use crate::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::{vertexcodec, vertexfilter};
use serde::Deserialize;
use serde_json::Value;

pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

fn extension(item: &Value) -> Option<&Value> {
    EXTENSIONS.iter().find_map(|&name| item["extensions"].get(name))
}

/// Whether a buffer is only a placeholder for the decoded data.
pub fn is_fallback(buffer: &Value) -> bool {
    extension(buffer).is_some_and(|it| it["fallback"] == true)
}

/// Decodes each compressed view, and points it at the decoded bytes.
pub fn expand(document: &mut Document, buffers: &[Vec<u8>]) -> Result<()> {
    for index in 0..document.json.get("bufferViews").map_or(0, |it| items(it).len()) {
        let view = &mut document.json["bufferViews"][index];
        let Some(stream) = extension(view) else { continue };
        let room = (limits::MODEL_BYTES as usize).saturating_sub(document.binary.len());
        let bytes = decode(stream, buffers, room)
            .with_context(|| format!("the meshopt data of buffer view {index}"))?;
        remove(view, "extensions");
        view["buffer"] = document.buffer.into();
        view["byteOffset"] = document.binary.len().into();
        view["byteLength"] = bytes.len().into();
        document.binary.extend(bytes);
        document.binary.resize(document.binary.len().next_multiple_of(4), 0);
    }
    Ok(())
}

fn decode(stream: &Value, buffers: &[Vec<u8>], room: usize) -> Result<Vec<u8>> {
    let Stream { buffer, byte_offset, byte_length, byte_stride: stride, count, mode, filter } =
        Stream::deserialize(stream)?;
    let source = buffers.get(buffer).and_then(|all| all.get(byte_offset..)?.get(..byte_length));
    let source = source.context("it runs past the end of its buffer")?;
    ensure!(
        count.saturating_mul(stride) <= room,
        "it is too large; the most is {} MiB",
        limits::MODEL_BYTES >> 20
    );
    let damaged = || anyhow!("it is damaged");
    let indices = match (&*mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut bytes = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, source)
                .map_err(|_| damaged())?;
            return unfilter(bytes, filter.as_deref().unwrap_or("NONE"), stride);
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => decode_index_buffer::<u32>,
        ("INDICES", 2 | 4) => decode_index_sequence::<u32>,
        _ => bail!("{mode} cannot be {count} elements of {stride} bytes"),
    };
    let mut all = vec![0; count];
    indices(&mut all, source).map_err(|_| damaged())?;
    Ok(all.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfilter(bytes: Vec<u8>, filter: &str, stride: usize) -> Result<Vec<u8>> {
    fn run<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
        let mut numbers = pod_collect_to_vec(bytes);
        filter(&mut numbers);
        cast_slice(&numbers).to_vec()
    }
    Ok(match (filter, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => run(&bytes, vertexfilter::decode_filter_oct8),
        ("OCTAHEDRAL", 8) => run(&bytes, vertexfilter::decode_filter_oct16),
        ("QUATERNION", 8) => run(&bytes, vertexfilter::decode_filter_quat),
        ("EXPONENTIAL", _) => run(&bytes, vertexfilter::decode_filter_exp),
        ("COLOR", 4) => run(&bytes, vertexfilter::decode_filter_color8),
        ("COLOR", 8) => run(&bytes, vertexfilter::decode_filter_color16),
        _ => bail!("there is no filter {filter} for elements of {stride} bytes"),
    })
}
