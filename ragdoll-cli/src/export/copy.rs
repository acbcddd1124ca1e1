//! Copies a model into the document as it was written: its nodes for each use, and its meshes,
//! materials and images once. Its clips, cameras and lights are omitted.

use crate::console::warn;
use crate::document::{Document, append, items, remove};
use crate::import::{Container, Model};
use anyhow::{Context, Result};
use image::ImageFormat;
use serde_json::{Map, Value, json};
use std::collections::HashMap;

/// Maps a model's list and index to the copy's index. `None` for a missing image, or its texture.
type Copies = HashMap<(&'static str, u64), Option<usize>>;

#[derive(Default)]
pub struct Copier(HashMap<*const Model, Copies>);

impl Copier {
    /// Adds the model's scene. Returns the root nodes, and the copy of each of the model's nodes.
    pub fn instantiate(
        &mut self,
        document: &mut Document,
        model: &Model,
    ) -> Result<(Vec<usize>, Vec<usize>)> {
        let file = &model.file;
        if !self.0.contains_key(&std::ptr::from_ref(model)) {
            declare(document, &file.json);
        }
        let mut job = Job { document, file, copies: self.0.entry(model).or_default() };
        job.nodes(model).with_context(|| file.path.display().to_string())
    }
}

/// Carries over the extensions that a file uses, and its copyright notice.
fn declare(document: &mut Document, source: &Value) {
    for list in ["extensionsUsed", "extensionsRequired"] {
        // VRM describes one avatar by node indices, which copying invalidates.
        let kept = |name: &&Value| !name.as_str().is_some_and(|name| name.starts_with("VRM"));
        for name in items(&source[list]).iter().filter(kept) {
            if !document.json.get(list).is_some_and(|known| items(known).contains(name)) {
                document.push(list, name.clone());
            }
        }
    }
    if let Some(notice) = source["asset"]["copyright"].as_str() {
        let all = &mut document.json["asset"]["copyright"];
        *all = all.as_str().map_or(notice.into(), |others| format!("{others}; {notice}")).into();
    }
}

/// A copy of the object `source` with only these `keys`.
fn pick(source: &Value, keys: &[&str]) -> Value {
    let fields = keys.iter().filter_map(|&key| Some((key.into(), source.get(key)?.clone())));
    fields.collect::<Map<_, _>>().into()
}

struct Job<'a> {
    document: &'a mut Document,
    file: &'a Container,
    copies: &'a mut Copies,
}

impl Job<'_> {
    fn nodes(&mut self, model: &Model) -> Result<(Vec<usize>, Vec<usize>)> {
        let source = &self.file.json;
        let (mut roots, mut copies) = (vec![], vec![0; model.nodes.len()]);
        for &index in &model.order {
            let keys =
                ["name", "matrix", "translation", "rotation", "scale", "mesh", "weights", "extras"];
            let mut node = pick(&source["nodes"][index], &keys);
            self.follow(&mut node, "mesh", "meshes")?;
            copies[index] = self.document.push("nodes", node);
            if let Some(parent) = model.nodes[index].parent {
                append(
                    &mut self.document.json["nodes"][copies[parent]]["children"],
                    copies[index].into(),
                );
            } else {
                roots.push(copies[index]);
            }
        }
        let mut skins = HashMap::new();
        for &index in &model.order {
            let Some(skin) = source["nodes"][index]["skin"].as_u64() else { continue };
            if let std::collections::hash_map::Entry::Vacant(entry) = skins.entry(skin) {
                let source = &source["skins"][skin as usize];
                let mut copy = pick(source, &["name", "inverseBindMatrices"]);
                self.follow(&mut copy, "inverseBindMatrices", "accessors")?;
                let joints = items(&source["joints"]).iter().filter_map(Value::as_u64);
                copy["joints"] = joints.map(|joint| copies[joint as usize]).collect();
                entry.insert(self.document.push("skins", copy));
            }
            self.document.json["nodes"][copies[index]]["skin"] = skins[&skin].into();
        }
        Ok((roots, copies))
    }

    /// Copies the item of `list` that `owner[key]` refers to, and points the key at the copy.
    /// Returns false, and removes the key, if the item is missing.
    fn follow(&mut self, owner: &mut Value, key: &str, list: &'static str) -> Result<bool> {
        let Some(index) = owner.get(key).and_then(Value::as_u64) else { return Ok(true) };
        if !self.copies.contains_key(&(list, index)) {
            let copy = self.copy(list, index as usize)?;
            self.copies.insert((list, index), copy);
        }
        let copy = self.copies[&(list, index)];
        match copy {
            Some(copy) => owner[key] = copy.into(),
            None => remove(owner, key),
        }
        Ok(copy.is_some())
    }

    fn copy(&mut self, list: &'static str, index: usize) -> Result<Option<usize>> {
        let mut item = self.file.json[list][index].clone();
        if !item.is_object() {
            return Ok(None);
        }
        match list {
            "bufferViews" => {
                let view = self.file.document.views().nth(index).context("no such buffer view")?;
                let fields = pick(&item, &["byteStride", "target"]);
                return Ok(Some(self.document.view(self.file.view(&view)?, fields)));
            }
            "accessors" => {
                for owner in ["", "/sparse/indices", "/sparse/values"] {
                    if let Some(owner) = item.pointer_mut(owner) {
                        self.follow(owner, "bufferView", "bufferViews")?;
                    }
                }
            }
            "meshes" => {
                for primitive in item["primitives"].as_array_mut().into_iter().flatten() {
                    self.primitive(primitive)?;
                }
            }
            "materials" => self.textures_in(&mut item)?,
            "textures" if !self.texture(&mut item)? => return Ok(None),
            "images" => {
                let Some(image) = self.image(index) else { return Ok(None) };
                item = image;
            }
            _ => {}
        }
        Ok(Some(self.document.push(list, item)))
    }

    fn primitive(&mut self, primitive: &mut Value) -> Result<()> {
        remove(primitive, "extensions");
        self.follow(primitive, "indices", "accessors")?;
        self.follow(primitive, "material", "materials")?;
        self.attributes(&mut primitive["attributes"])?;
        let targets = primitive.get_mut("targets").and_then(Value::as_array_mut);
        targets.into_iter().flatten().try_for_each(|target| self.attributes(target))
    }

    fn attributes(&mut self, attributes: &mut Value) -> Result<()> {
        keys(attributes)
            .iter()
            .try_for_each(|key| self.follow(attributes, key, "accessors").map(drop))
    }

    /// In a material and in every extension of one, a key that ends in `Texture` names a texture.
    fn textures_in(&mut self, owner: &mut Value) -> Result<()> {
        for key in keys(owner).iter().filter(|key| *key != "extras") {
            let is_texture = key.ends_with("Texture");
            if key.starts_with("VRM")
                || is_texture && !self.follow(&mut owner[key], "index", "textures")?
            {
                remove(owner, key);
            } else {
                self.textures_in(&mut owner[key])?;
            }
        }
        Ok(())
    }

    fn texture(&mut self, texture: &mut Value) -> Result<bool> {
        self.follow(texture, "sampler", "samplers")?;
        let mut whole = self.follow(texture, "source", "images")?;
        let extensions = texture.get_mut("extensions").and_then(Value::as_object_mut);
        for extension in extensions.into_iter().flat_map(Map::values_mut) {
            whole &= self.follow(extension, "source", "images")?;
        }
        Ok(whole)
    }

    fn image(&mut self, index: usize) -> Option<Value> {
        let missing = |error: &anyhow::Error| {
            warn(format_args!(
                "{}: image {index} is not exported: {error:#}",
                self.file.path.display()
            ));
        };
        let bytes = self.file.image(index).inspect_err(missing).ok().filter(|b| !b.is_empty())?;
        let source = &self.file.json["images"][index];
        let guessed = image::guess_format(&bytes).ok().as_ref().map(ImageFormat::to_mime_type);
        let mut image = pick(source, &["name"]);
        image["mimeType"] = guessed.or(source["mimeType"].as_str()).unwrap_or("image/ktx2").into();
        image["bufferView"] = self.document.view(&bytes, json!({})).into();
        Some(image)
    }
}

fn keys(object: &Value) -> Vec<String> {
    object.as_object().into_iter().flat_map(Map::keys).cloned().collect()
}
