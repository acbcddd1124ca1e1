//! Mipmapped colour textures.

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use image::imageops::thumbnail;
use std::sync::LazyLock;

/// Pictures are small, so finer detail than this is never seen.
const LARGEST_SIDE: u32 = 1024;

/// An sRGB byte as linear light.
pub fn linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    });
    TABLE[usize::from(byte)]
}

/// Linear light as sRGB bytes.
pub fn srgb(colour: Vec3) -> [u8; 3] {
    const STEPS: usize = 4095;
    static TABLE: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|step| {
            let encoded = match step as f32 / STEPS as f32 {
                dark @ ..=0.003_130_8 => dark * 12.92,
                light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
            };
            (encoded * 255.0).round() as u8
        })
    });
    colour.to_array().map(|light| TABLE[((light * STEPS as f32 + 0.5) as usize).min(STEPS)])
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    fn texel(self, at: i64, size: u32) -> u32 {
        let size = i64::from(size);
        let folded = at.rem_euclid(2 * size);
        (match self {
            Self::Repeat => folded % size,
            Self::Mirror => folded.min(2 * size - 1 - folded),
            Self::Clamp => at.clamp(0, size - 1),
        }) as u32
    }
}

pub struct Texture {
    /// The mip levels, each half the size of the one before.
    levels: Vec<RgbaImage>,
    wrap: [Wrap; 2],
}

impl Texture {
    pub fn new(image: RgbaImage, wrap: [Wrap; 2]) -> Self {
        let halve = |image: &RgbaImage| {
            let (width, height) = image.dimensions();
            (width.max(height) > 1).then(|| thumbnail(image, width.div_ceil(2), height.div_ceil(2)))
        };
        let levels = std::iter::successors(Some(image), halve)
            .filter(|level| level.width().max(level.height()) <= LARGEST_SIDE);
        Self { levels: levels.collect(), wrap }
    }

    /// The linear colour and alpha at `uv`, filtered for a footprint `width` across, in UV units.
    pub fn sample(&self, uv: Vec2, width: f32) -> Vec4 {
        let texels = (width * self.levels[0].width() as f32) as u32;
        let level = &self.levels[(texels.max(1).ilog2() as usize).min(self.levels.len() - 1)];
        let at = uv * Vec2::new(level.width() as f32, level.height() as f32) - 0.5;
        let (corner, share) = (at.floor().as_ivec2().as_i64vec2(), at - at.floor());
        let texel = |right: i64, down: i64| {
            let x = self.wrap[0].texel(corner.x + right, level.width());
            let y = self.wrap[1].texel(corner.y + down, level.height());
            let [r, g, b, alpha] = level.get_pixel(x, y).0;
            Vec4::new(linear(r), linear(g), linear(b), f32::from(alpha) / 255.0)
        };
        let row = |down| texel(0, down).lerp(texel(1, down), share.x);
        row(0).lerp(row(1), share.y)
    }
}
