//! The bytes of a `.glb`, or of a `.gltf` and its side files.

use crate::files::{read_up_to, resolve};
use crate::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

const CONVERT: &str =
    "export it as uncompressed glTF 2.0 (.glb or .gltf), for example from Blender";
/// Extensions without which the geometry cannot be read.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub struct Container {
    pub path: PathBuf,
    /// As it was written, extensions and all.
    pub json: Value,
    /// The same, with every index checked.
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
}

impl Container {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_up_to(path, limits::MODEL_BYTES)?;
        let (text, mut blob) = split(&bytes)?;
        let json: Value = serde_json::from_slice(text).context("its JSON is damaged")?;
        ensure!(json.is_object(), "this is not a glTF file; {CONVERT}");
        let document = validate(&json)?;
        let mut budget = limits::MODEL_BYTES;
        let mut buffers = vec![];
        for buffer in document.buffers() {
            let data = match buffer.source() {
                gltf::buffer::Source::Bin => {
                    blob.take().context("its binary chunk is missing")?.into()
                }
                gltf::buffer::Source::Uri(uri) => fetch(path, uri, budget)?,
            };
            budget = budget.saturating_sub(data.len() as u64);
            buffers.push(data);
        }
        Ok(Self { path: path.into(), json, document, buffers })
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Result<&[u8]> {
        let rest = self.buffers[view.buffer().index()].get(view.offset()..);
        rest.and_then(|rest| rest.get(..view.length())).with_context(|| {
            format!("buffer view {} runs past the end of its buffer", view.index())
        })
    }

    /// An image as it is stored.
    pub fn image(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        let image = &self.json["images"][index];
        let view = image["bufferView"].as_u64().and_then(|i| self.document.views().nth(i as usize));
        match (view, image["uri"].as_str()) {
            (Some(view), _) => self.view(&view).map(Cow::from),
            (_, Some(uri)) => fetch(&self.path, uri, limits::MODEL_BYTES).map(Cow::from),
            _ => bail!("image {index} has no data"),
        }
    }
}

/// The JSON, and the binary chunk if there is one.
///
/// The `gltf` crate's reader overflows on a header whose length is under 12, and refuses whole files
/// that overstate it or end in a chunk of an application's own.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        // glTF is always UTF-8.
        let mark = Encoding::for_bom(bytes).filter(|&(encoding, _)| encoding == UTF_8);
        let text = &bytes[mark.map_or(0, |(_, length)| length)..];
        let is_pointer = text.starts_with(b"version https://git-lfs");
        ensure!(!is_pointer, "this is a Git LFS pointer, not the model; run `git lfs pull`");
        ensure!(text.trim_ascii_start().starts_with(b"{"), "this is not a glTF file; {CONVERT}");
        return Ok((text, None));
    }
    ensure!(bytes.get(4..8) == Some(&[2, 0, 0, 0]), "this is not glTF 2.0; {CONVERT}");
    let chunk = |at: usize| {
        let length = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
        bytes.get(at + 8..)?.get(..length as usize)
    };
    let cut_short = "the file is cut short; copy or export it again";
    let text = chunk(12).context(cut_short)?;
    let next = 20 + text.len();
    let blob = (bytes.len() > next).then(|| chunk(next).context(cut_short)).transpose()?;
    Ok((text, blob))
}

fn validate(json: &Value) -> Result<gltf::Document> {
    // The crate refuses some valid files: those with an empty scene, or a clip that moves no node.
    let mut json = json.clone();
    json["animations"] = json!([]);
    for scene in json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
        scene.as_object_mut().map(|scene| scene.entry("nodes").or_insert(json!([])));
    }
    let mut root = gltf::json::Root::deserialize(json).context("this is not valid glTF 2.0")?;
    for required in std::mem::take(&mut root.extensions_required) {
        ensure!(!COMPRESSIONS.contains(&&*required), "it is compressed with {required}; {CONVERT}");
    }
    // A texture whose image is named by an extension alone is drawn as missing.
    let no_image = gltf::json::Index::new(root.images.len() as u32);
    root.images.push(serde_json::from_str("{}")?);
    for texture in root.textures.iter_mut().filter(|t| t.source.value() == u32::MAX as usize) {
        texture.source = no_image;
    }
    // The crate's validation indexes by these before it has checked them.
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for accessor in primitive.attributes.values() {
            ensure!(accessor.value() < root.accessors.len(), "there is no accessor {accessor}");
        }
    }
    // Only the drawn attributes are read, so an application's own need not be understood.
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.attributes.retain(|name, _| *name != gltf::json::validation::Checked::Invalid);
    }
    gltf::Document::from_json(root).map_err(|error| anyhow!("{error}"))
}

fn fetch(model: &Path, uri: &str, most: u64) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").context("a data URI is not base64")?;
        return base64::prelude::BASE64_STANDARD.decode(encoded).context("a data URI is damaged");
    }
    ensure!(!uri.contains("://"), "`{uri}` is not a local file; put it beside the model");
    let decoded = resolve(model, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    // Some exporters write a name as it is, with any percent signs that it has.
    let path = Some(resolve(model, uri)).filter(|raw| !decoded.exists() && raw.exists());
    let path = path.unwrap_or(decoded);
    read_up_to(&path, most).with_context(|| format!("side file {}", path.display()))
}
