//! The sun's shadow map, covering a sphere.

use super::outline::Ball;
use super::posed::Posed;
use super::raster;
use glam::{Mat3, Vec3, vec3};

pub struct ShadowMap {
    /// Transforms an offset from `centre` to map space, in texels, with z toward the sun.
    to_map: Mat3,
    centre: Vec3,
    size: usize,
    /// The width of a texel, in metres.
    texel: f32,
    /// For each texel, the z of the surface nearest the sun. Empty if nothing casts a shadow.
    heights: Vec<f32>,
}

impl ShadowMap {
    pub fn new(sun: Vec3, (centre, radius): Ball, size: usize, casters: &[Posed]) -> Self {
        let texel = 2.0 * radius / size as f32;
        let (across, up) = sun.any_orthonormal_pair();
        let to_map = Mat3::from_cols(across, up, sun).transpose() / texel;
        let heights = vec![f32::MIN; if casters.is_empty() { 0 } else { size * size }];
        let mut map = Self { to_map, centre, size, texel, heights };
        for caster in casters {
            let points: Vec<Vec3> =
                caster.positions.iter().map(|&point| map.locate(point)).collect();
            for corners in &caster.mesh.triangles {
                raster::fill([size; 2], corners.map(|i| points[i as usize]), |x, y, height| {
                    let highest = &mut map.heights[y * size + x];
                    *highest = highest.max(height);
                });
            }
        }
        map
    }

    fn locate(&self, point: Vec3) -> Vec3 {
        self.to_map * (point - self.centre) + vec3(0.5, 0.5, 0.0) * self.size as f32
    }

    /// The share of the sun that reaches a surface at `point`.
    pub fn light(&self, point: Vec3, normal: Vec3) -> f32 {
        // Offsetting along the normal stops a surface from shadowing itself.
        let at = self.locate(point + normal * (2.2 * self.texel));
        let inset = at.truncate().min(self.size as f32 - at.truncate()).min_element() - 2.0;
        if inset.is_nan() || inset <= 0.0 || self.heights.is_empty() {
            return 1.0;
        }
        let (column, row) = (at.x as usize, at.y as usize);
        // A quadratic B-spline over three texels each way hides their edges.
        let weights = |t: f32| [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
        let (across, up) = (weights(at.x - column as f32), weights(at.y - row as f32));
        let mut shade = 0.0;
        for (y, up) in (row - 1..).zip(up) {
            for (&height, across) in self.heights[y * self.size + column - 1..].iter().zip(across) {
                shade += if height > at.z + 0.5 { across * up } else { 0.0 };
            }
        }
        1.0 - shade * (inset * 25.0 / self.size as f32).min(1.0)
    }
}
