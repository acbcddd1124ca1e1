//! The bytes of a `.glb`, of a `.gltf` and its side files, or of an `.fbx`, as plain glTF.

use super::{draco, fbx, meshopt};
use crate::document::{Document, append, items};
use crate::files::{has_extension, read_up_to, resolve};
use crate::limits;
use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use encoding_rs::{Encoding, UTF_8};
use serde::Deserialize;
use serde_json::{Value, json};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

const CONVERT: &str = "export it as glTF 2.0 (.glb or .gltf) or FBX, for example from Blender";
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Extensions that are expanded to plain glTF on reading.
const EXPANDED: [&str; 4] =
    [draco::EXTENSION, INSTANCING, meshopt::EXTENSIONS[0], meshopt::EXTENSIONS[1]];
/// Name prefixes of the extensions that are supported, or that do not affect geometry and bones.
const HARMLESS: [&str; 9] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "KHR_techniques_",
    "KHR_xmp",
    "VRM",
];

pub struct Container {
    pub path: PathBuf,
    /// The JSON as written, with its extensions, but decompressed.
    pub json: Value,
    /// The parsed `json`, with every index checked.
    pub document: gltf::Document,
    buffers: Vec<Vec<u8>>,
}

impl Container {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_up_to(path, limits::MODEL_BYTES)?;
        let (Document { mut json, binary, .. }, mut buffers) = if has_extension(path, &["fbx"]) {
            ensure_is_present(&bytes)?;
            (fbx::convert(path, &bytes)?, vec![])
        } else {
            read_gltf(path, &bytes)?
        };
        if !binary.is_empty() {
            append(&mut json["buffers"], json!({"byteLength": binary.len()}));
            buffers.push(binary);
        }
        Ok(Self { path: path.into(), document: validate(&json)?, json, buffers })
    }

    /// The same data, described by another `json`.
    pub fn with_json(self, json: Value) -> Result<Self> {
        Ok(Self { document: validate(&json)?, json, ..self })
    }

    pub fn view(&self, view: &gltf::buffer::View) -> Result<&[u8]> {
        let rest = self.buffers[view.buffer().index()].get(view.offset()..);
        rest.and_then(|rest| rest.get(..view.length())).with_context(|| {
            format!("buffer view {} runs past the end of its buffer", view.index())
        })
    }

    /// An image's encoded bytes.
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

/// The document, whose `binary` holds the decompressed data, and the file's own buffers.
fn read_gltf(path: &Path, bytes: &[u8]) -> Result<(Document, Vec<Vec<u8>>)> {
    let (text, mut blob) = split(bytes)?;
    let mut json: Value = serde_json::from_slice(text).context("its JSON is damaged")?;
    ensure!(json.is_object(), "this is not a glTF file; {CONVERT}");
    for name in items(&json["extensionsRequired"]).iter().filter_map(Value::as_str) {
        let is_known = EXPANDED.contains(&name) || HARMLESS.iter().any(|it| name.starts_with(it));
        ensure!(
            is_known,
            "it needs the extension {name}, which is not supported; export it without that"
        );
    }
    for list in ["extensionsUsed", "extensionsRequired"] {
        json.get_mut(list)
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|it| it.retain(|name| !EXPANDED.iter().any(|own| name == own)));
    }
    let (mut budget, mut buffers) = (limits::MODEL_BYTES, vec![]);
    for buffer in items(&json["buffers"]) {
        let data = match buffer["uri"].as_str() {
            _ if meshopt::is_fallback(buffer) => vec![],
            Some(uri) => fetch(path, uri, budget)?,
            None => blob.take().context("its binary chunk is missing")?.into(),
        };
        budget = budget.saturating_sub(data.len() as u64);
        buffers.push(data);
    }
    let mut document = Document { json, binary: vec![], buffer: buffers.len() };
    meshopt::expand(&mut document, &buffers)?;
    draco::expand(&mut document, &buffers)?;
    Ok((document, buffers))
}

fn ensure_is_present(bytes: &[u8]) -> Result<()> {
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    ensure!(!is_pointer, "this is a Git LFS pointer, not the model; run `git lfs pull`");
    Ok(())
}

/// The JSON, and the binary chunk if there is one.
///
/// The `gltf` crate's reader overflows on a header whose length is under 12. It also refuses files
/// that overstate the length, or that end in an application-specific chunk.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        // glTF is always UTF-8.
        let mark = Encoding::for_bom(bytes).filter(|&(encoding, _)| encoding == UTF_8);
        let text = &bytes[mark.map_or(0, |(_, length)| length)..];
        ensure_is_present(text)?;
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
    root.extensions_required.clear();
    // A texture whose image is named by an extension alone is drawn as missing.
    let no_image = gltf::json::Index::new(root.images.len() as u32);
    root.images.push(serde_json::from_str("{}")?);
    for texture in root.textures.iter_mut().filter(|t| t.source.value() == u32::MAX as usize) {
        texture.source = no_image;
    }
    // The crate's validation uses these accessor indices before it has checked them.
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for accessor in primitive.attributes.values() {
            ensure!(accessor.value() < root.accessors.len(), "there is no accessor {accessor}");
        }
    }
    // Only the drawn attributes are read, so application-specific attributes can be dropped.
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
    // Some exporters do not percent-encode names, so a percent sign may be literal.
    let path = Some(resolve(model, uri)).filter(|raw| !decoded.exists() && raw.exists());
    let path = path.unwrap_or(decoded);
    read_up_to(&path, most).with_context(|| format!("side file {}", path.display()))
}
