//! The parts of a glTF material that pictures show: colour, texture, alpha cutoff and gloss.

use super::Container;
use crate::console::warn;
use crate::mesh::{Material, Texture, Wrap};
use anyhow::Result;
use glam::{Affine2, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::WrappingMode;
use std::collections::HashMap;
use std::sync::Arc;

/// Where a texture's coordinates come from.
#[derive(Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// Decodes each texture once, and only if it is wanted.
pub struct Materials<'a> {
    file: &'a Container,
    textures: Option<HashMap<usize, Option<Arc<Texture>>>>,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a Container, with_textures: bool) -> Self {
        Self { file, textures: with_textures.then(HashMap::new) }
    }

    pub fn get(&mut self, material: &gltf::Material) -> (Material, Mapping) {
        let pbr = material.pbr_metallic_roughness();
        let (colour, info) = match material.pbr_specular_glossiness() {
            Some(older) => (older.diffuse_factor(), older.diffuse_texture()),
            None => (pbr.base_color_factor(), pbr.base_color_texture()),
        };
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => None,
            AlphaMode::Mask | AlphaMode::Blend => Some(material.alpha_cutoff().unwrap_or(0.5)),
        };
        let material = Material {
            colour: Vec4::from(colour).truncate(),
            texture: info.as_ref().and_then(|info| self.texture(&info.texture())),
            cutoff,
            gloss: 0.5 * (1.0 - pbr.roughness_factor()).clamp(0.0, 1.0),
        };
        (material, info.as_ref().map(mapping).unwrap_or_default())
    }

    fn texture(&mut self, texture: &gltf::Texture) -> Option<Arc<Texture>> {
        let file = self.file;
        let entry = self.textures.as_mut()?.entry(texture.index()).or_insert_with(|| {
            let missing = |error: &anyhow::Error| {
                let (path, index) = (file.path.display(), texture.index());
                warn(format_args!("{path}: texture {index} is not drawn: {error:#}"));
            };
            decode(file, texture).inspect_err(missing).ok().map(Arc::new)
        });
        entry.clone()
    }
}

fn mapping(info: &gltf::texture::Info) -> Mapping {
    let Some(moved) = info.texture_transform() else {
        return Mapping { set: info.tex_coord(), transform: Affine2::IDENTITY };
    };
    let (scale, offset) = (moved.scale().into(), moved.offset().into());
    Mapping {
        set: moved.tex_coord().unwrap_or(info.tex_coord()),
        transform: Affine2::from_scale_angle_translation(scale, -moved.rotation(), offset),
    }
}

fn decode(file: &Container, texture: &gltf::Texture) -> Result<Texture> {
    let webp =
        file.json["textures"][texture.index()]["extensions"]["EXT_texture_webp"]["source"].as_u64();
    let image = image::load_from_memory(
        &file.image(webp.map_or(texture.source().index(), |it| it as usize))?,
    )?;
    let wrap = [texture.sampler().wrap_s(), texture.sampler().wrap_t()].map(|mode| match mode {
        WrappingMode::Repeat => Wrap::Repeat,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::ClampToEdge => Wrap::Clamp,
    });
    Ok(Texture::new(image.into_rgba8(), wrap))
}
