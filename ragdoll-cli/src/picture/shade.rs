//! The colour of a point: sun, sky, shadows, the floor's grid and the haze.

use super::film::{Film, Look};
use super::outline::{Ball, outline};
use super::posed::Posed;
use super::shadow::ShadowMap;
use super::shot::Shot;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec3};

const SUN: Vec3 = vec3(0.66, 0.61, 0.52);
/// Light from above and from below, where the sun does not reach.
const AMBIENT: [Vec3; 2] = [vec3(0.30, 0.34, 0.41), vec3(0.16, 0.15, 0.14)];
/// Light from the camera, which keeps a shape readable in the shade.
const FILL: f32 = 0.16;
const HORIZON: Vec3 = vec3(0.74, 0.80, 0.87);
const ZENITH: Vec3 = vec3(0.30, 0.48, 0.80);
/// Lines of the grid: their spacing and width in metres, and how much they darken.
const GRID: [(f32, f32, f32); 2] = [(1.0, 0.016, 0.42), (0.25, 0.006, 0.16)];
/// Ambient occlusion is skipped if the figures' outline has more spheres than this: each would be
/// too small for its effect to show.
const MOST_OCCLUDERS: usize = 200;

/// A point of a surface.
pub struct Spot {
    pub position: Vec3,
    /// The geometric normal, on the visible side.
    pub face: Vec3,
    /// The shading normal.
    pub normal: Vec3,
    /// How far along the surface the next pixel is, across and up.
    pub footprint: [Vec3; 2],
    /// Linear, with alpha.
    pub colour: Vec4,
    pub gloss: f32,
    pub has_grid: bool,
    pub is_figure: bool,
}

/// The light of one frame.
pub struct Lighting<'a> {
    film: &'a Film<'a>,
    shot: &'a Shot,
    mover_shadow: ShadowMap,
    figure_shadow: ShadowMap,
    occluders: Vec<Ball>,
    /// Puts the grid's lines on the world's whole metres.
    grid_offset: Vec2,
    grid: &'static [(f32, f32, f32)],
}

pub fn sky(ray: Vec3) -> Vec3 {
    HORIZON.lerp(ZENITH, (1.5 * ray.y).clamp(0.0, 1.0))
}

impl<'a> Lighting<'a> {
    pub fn new(
        film: &'a Film<'a>,
        frame: usize,
        movers: &[Posed],
        figures: &[Posed],
        look: &Look,
    ) -> Self {
        let shot = &film.shots[frame];
        let mut occluders: Vec<Ball> = outline(film.stage, &film.frames[frame]).collect();
        if occluders.len() > MOST_OCCLUDERS {
            occluders.clear();
        }
        let size = if film.stage.actors.len() == 1 { 512 } else { 1024 };
        let covered = (shot.subject.0, 1.5 * shot.subject.1);
        let figure_shadow = ShadowMap::new(film.sun, covered, size, figures);
        let mover_shadow =
            ShadowMap::new(film.sun, (shot.target, 1.5 * shot.distance), 1536, movers);
        let grid_offset = film.stage.origin().xz().fract().as_vec2();
        let grid = if look.fine_grid { &GRID } else { &GRID[..1] };
        Self { film, shot, mover_shadow, figure_shadow, occluders, grid_offset, grid }
    }

    pub fn shade(&self, spot: &Spot) -> Vec3 {
        let Spot { position, normal, .. } = *spot;
        let (to_eye, distance) = (self.shot.eye() - position).normalize_and_length();
        let mut sunlight = normal.dot(self.film.sun).max(0.0);
        if sunlight > 0.0 {
            let lift = if spot.is_figure { normal } else { spot.face };
            sunlight *= self.film.scenery_shadow.light(position, lift);
            sunlight *= self.mover_shadow.light(position, lift);
            sunlight *= self.figure_shadow.light(position, lift);
        }
        let mut colour = spot.colour.truncate();
        // Untextured models are pure white, which would leave no headroom for lighting.
        let whitest = if spot.is_figure { 0.76 } else { 0.62 };
        colour *= whitest / colour.min_element().max(whitest);
        let mut openness = 1.0;
        if !spot.is_figure {
            // Walls are darker than floors, so that steps show in any light.
            colour *= 0.68 + 0.32 * normal.y * normal.y;
            openness = self.openness(spot);
        }
        if spot.has_grid {
            colour *= self.grid(spot);
        }
        let ambient = AMBIENT[1].lerp(AMBIENT[0], 0.5 + 0.5 * normal.y);
        let fill = FILL * normal.dot(to_eye).max(0.0) * if spot.is_figure { 1.6 } else { 1.0 };
        let mut lit = colour * ((ambient + fill) * openness + SUN * sunlight);
        if spot.gloss > 0.0 {
            let halfway = (to_eye + self.film.sun).normalize_or_zero();
            lit += SUN * (spot.gloss * sunlight * normal.dot(halfway).max(0.0).powi(40));
        }
        let beyond = (distance / self.shot.distance - 2.5).max(0.0) / 14.0;
        HORIZON.lerp(lit, 1.0 / (1.0 + beyond * beyond))
    }

    /// Ambient occlusion: the share of the sky that the figures leave open. It shows where they
    /// touch the scenery, even in shadow.
    fn openness(&self, spot: &Spot) -> f32 {
        let (centre, radius) = self.shot.subject;
        let nearness = (3.0 - 2.0 * spot.position.distance(centre) / radius).min(1.0);
        if nearness <= 0.0 {
            return 1.0;
        }
        let covered = self.occluders.iter().map(|&(centre, radius)| {
            let offset = centre - spot.position;
            let squared = offset.length_squared().max(radius * radius) + 1e-12;
            offset.dot(spot.face).max(0.0) * radius * radius / (squared * squared.sqrt())
        });
        1.0 / (1.0 + 1.3 * nearness * covered.sum::<f32>())
    }

    /// How much light the grid's lines leave, averaged over the pixel.
    fn grid(&self, spot: &Spot) -> f32 {
        let at = spot.position.xz() + self.grid_offset;
        let pixel = spot.footprint[0].xz().abs() + spot.footprint[1].xz().abs() + 1e-6;
        let lines = self.grid.iter().map(|&(spacing, width, darkness)| {
            let cover = |at: f32, pixel: f32| {
                // Lines fade out before they are close enough to shimmer.
                let strength = (2.0 - 8.0 * pixel / spacing).min(1.0);
                if strength <= 0.0 {
                    return 0.0;
                }
                let cells = (at / spacing).abs();
                let off = (cells - (cells + 0.5) as u32 as f32).abs() * spacing;
                strength * (0.5 * (width + pixel) - off).min(width).min(pixel).max(0.0) / pixel
            };
            1.0 - darkness * cover(at.x, pixel.x).max(cover(at.y, pixel.y))
        });
        lines.fold(1.0, f32::min)
    }
}
