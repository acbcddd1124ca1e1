//! Renders one picture: finds the triangle visible at each sample, then shades each visible
//! triangle once per pixel.

use super::film::{Film, Look, Side};
use super::posed::Posed;
use super::shade::{Lighting, Spot, sky};
use super::shot::{ASPECT, LENS};
use super::{raster, water};
use crate::mesh::{Material, srgb};
use glam::{Mat3, Quat, Vec2, Vec3, Vec4, vec2};
use image::{Rgb, RgbImage};

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Sky,
    Plane(u32),
    Triangle { mesh: u32, index: u32 },
}

struct Canvas<'a> {
    film: &'a Film<'a>,
    /// The scenery, and from `first_figure` on the figures and their targets.
    meshes: Vec<&'a Posed<'a>>,
    first_figure: usize,
    planes: Vec<(Vec3, Quat)>,
    eye: Vec3,
    axes: Mat3,
    /// In samples.
    size: [usize; 2],
    /// Samples along one side of a pixel.
    samples: usize,
    /// The width of a sample, one metre from the eye.
    pitch: f32,
    floor: Material,
}

pub fn render(film: &Film, frame: usize, side: Side, look: &Look) -> RgbImage {
    let Look { width, samples, .. } = *look;
    let (shot, figures) = (&film.shots[frame], film.figures(frame, side));
    let (movers, targets) = (film.movers(frame), film.targets(frame));
    let height = (width as f32 / ASPECT).round() as u32;
    let size = [width, height].map(|pixels| (pixels * samples) as usize);
    let canvas = Canvas {
        film,
        meshes: [&film.scenery, &movers, &figures, &targets].into_iter().flatten().collect(),
        first_figure: film.scenery.len() + movers.len(),
        planes: film.planes(frame),
        eye: shot.eye(),
        axes: shot.axes(),
        size,
        samples: samples as usize,
        pitch: 2.0 * LENS.x / size[0] as f32,
        floor: Material::plain([196, 200, 204], 0.0),
    };
    let seen = canvas.survey(frame);
    let lighting = Lighting::new(film, frame, &movers, &figures, look);
    RgbImage::from_fn(width, height, |x, y| Rgb(srgb(canvas.pixel(&seen, &lighting, x, y))))
}

impl Canvas<'_> {
    /// The ray through a point of the grid of samples, one metre long in the direction of view.
    fn ray(&self, at: Vec2) -> Vec3 {
        self.axes * ((at - self.middle()) * vec2(self.pitch, -self.pitch)).extend(1.0)
    }

    fn middle(&self) -> Vec2 {
        0.5 * vec2(self.size[0] as f32, self.size[1] as f32)
    }

    /// The visibility buffer: each sample's inverse depth, and the surface that it sees.
    fn survey(&self, frame: usize) -> Vec<(f32, Seen)> {
        let (shot, width) = (&self.film.shots[frame], self.size[0]);
        let mut seen = vec![(0.0, Seen::Sky); width * self.size[1]];
        for (index, &(point, rotation)) in self.planes.iter().enumerate() {
            let normal = rotation * Vec3::Y;
            let height = (self.eye - point).dot(normal);
            if height <= 0.0 {
                continue;
            }
            let nearness =
                |x: f32, y: usize| -self.ray(vec2(x, y as f32 + 0.5)).dot(normal) / height;
            for (y, row) in seen.chunks_mut(width).enumerate() {
                let (left, step) =
                    (nearness(0.5, y), (nearness(1024.5, y) - nearness(0.5, y)) / 1024.0);
                for (x, sample) in row.iter_mut().enumerate() {
                    if left + step * x as f32 > sample.0 {
                        *sample = (left + step * x as f32, Seen::Plane(index as u32));
                    }
                }
            }
        }
        let near = 0.02 * shot.distance;
        // Where no side is clear, as in a small room, the wall in the way is cut off.
        let cut = self.film.cutaway(frame).map_or(near, |depth| near.max(depth));
        for mesh in 0..self.meshes.len() {
            self.draw(&mut seen, mesh, if mesh < self.first_figure { cut } else { near });
        }
        seen
    }

    fn draw(&self, seen: &mut [(f32, Seen)], mesh: usize, near: f32) {
        let posed = self.meshes[mesh];
        let to_view = self.axes.transpose();
        let points: Vec<Vec3> = posed.positions.iter().map(|&p| to_view * (p - self.eye)).collect();
        let (scale, middle) = (vec2(1.0, -1.0) / self.pitch, self.middle());
        // A small depth bias lets a level's ground show where it coincides with a plane.
        let project = |p: Vec3| (p.truncate() * scale / p.z + middle).extend(1.0002 / p.z);
        let cutoff = posed.mesh.material.cutoff;
        for (index, corners) in posed.mesh.triangles.iter().enumerate() {
            let what = Seen::Triangle { mesh: mesh as u32, index: index as u32 };
            let is_solid = |x: usize, y: usize| {
                let spot = || self.spot(what, vec2(x as f32, y as f32) + 0.5);
                cutoff.is_none_or(|cutoff| spot().is_some_and(|spot| spot.colour.w >= cutoff))
            };
            let mut fill = |corners: [Vec3; 3]| {
                raster::fill(self.size, corners.map(project), |x, y, nearness| {
                    let sample = &mut seen[y * self.size[0] + x];
                    if nearness > sample.0 && is_solid(x, y) {
                        *sample = (nearness, what);
                    }
                });
            };
            match corners.map(|corner| points[corner as usize]) {
                whole if whole.iter().all(|corner| corner.z >= near) => fill(whole),
                crossing => raster::clip(crossing, near, fill),
            }
        }
    }

    fn pixel(&self, seen: &[(f32, Seen)], lighting: &Lighting, x: u32, y: u32) -> Vec3 {
        // For each visible surface, the sum of its samples' coordinates, with their count in z.
        let (mut shares, mut count) = ([(Seen::Sky, Vec3::ZERO); 9], 0);
        let span = |pixel: u32| pixel as usize * self.samples..(pixel as usize + 1) * self.samples;
        for row in span(y) {
            for column in span(x) {
                let what = seen[row * self.size[0] + column].1;
                let slot =
                    shares[..count].iter().position(|share| share.0 == what).unwrap_or(count);
                count = count.max(slot + 1);
                shares[slot] = (what, shares[slot].1 + Vec3::new(column as f32, row as f32, 1.0));
            }
        }
        let colours = shares[..count].iter().map(|&(what, sum)| {
            let at = sum.truncate() / sum.z + 0.5;
            let (lit, distance) = match self.spot(what, at) {
                Some(spot) => (lighting.shade(&spot), spot.position.distance(self.eye)),
                None => (sky(self.ray(at)), 1e9),
            };
            let ray = (self.eye, self.ray(at).normalize());
            water::tint(self.film.stage, ray, distance, lit.min(Vec3::ONE)) * sum.z
        });
        colours.sum::<Vec3>() / (self.samples * self.samples) as f32
    }

    fn spot(&self, what: Seen, at: Vec2) -> Option<Spot> {
        match what {
            Seen::Sky => None,
            Seen::Plane(index) => {
                let (point, rotation) = self.planes[index as usize];
                let spot = self.meet(at, point, rotation * Vec3::Y, &self.floor);
                Some(Spot { has_grid: true, ..spot })
            }
            Seen::Triangle { mesh, index } => {
                Some(self.on_triangle(mesh as usize, index as usize, at))
            }
        }
    }

    /// Where the ray through `at` meets the plane through `point`.
    fn meet(&self, at: Vec2, point: Vec3, normal: Vec3, material: &Material) -> Spot {
        let ray = self.ray(at);
        let face = if ray.dot(normal) > 0.0 { -normal } else { normal };
        let slant = ray.dot(face).min(-1e-6);
        let depth = (point - self.eye).dot(face) / slant;
        let pixel = self.pitch * self.samples as f32 * depth;
        let step = |axis: Vec3| (axis - ray * (axis.dot(face) / slant)) * pixel;
        Spot {
            position: self.eye + ray * depth,
            face,
            normal: face,
            footprint: [step(self.axes.x_axis), step(self.axes.y_axis)],
            colour: material.colour.extend(1.0),
            gloss: material.gloss,
            has_grid: false,
            is_figure: false,
        }
    }

    fn on_triangle(&self, mesh: usize, index: usize, at: Vec2) -> Spot {
        let posed = self.meshes[mesh];
        let (material, corners) =
            (&posed.mesh.material, posed.mesh.triangles[index].map(|i| i as usize));
        let [a, b, c] = corners.map(|corner| posed.positions[corner]);
        let area = (b - a).cross(c - a);
        let mut spot = self.meet(at, a, area.normalize_or(Vec3::Y), material);
        let share = |edge: Vec3| edge.cross(spot.position - a).dot(area) / area.length_squared();
        let (of_b, of_c) = (share(a - c), share(b - a));
        let weights = Vec3::new(1.0 - of_b - of_c, of_b, of_c).max(Vec3::ZERO).min(Vec3::ONE);
        let blend = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * weights;

        let normals = corners.map(|corner| posed.normals[corner]);
        let side = normals.iter().sum::<Vec3>().dot(spot.face).signum();
        spot.normal = (blend(normals) * side).normalize_or(spot.face);
        let vertices = corners.map(|corner| &posed.mesh.vertices[corner]);
        spot.colour *= blend(vertices.map(|vertex| vertex.colour)).extend(1.0);
        if let Some(texture) = &material.texture {
            let uvs = vertices.map(|vertex| vertex.uv.extend(0.0));
            let uv_area = (uvs[1] - uvs[0]).cross(uvs[2] - uvs[0]).length();
            let pixel_area = spot.footprint[0].cross(spot.footprint[1]).length();
            let width = (uv_area * pixel_area / area.length()).sqrt();
            spot.colour *= texture.sample(blend(uvs).truncate(), width);
        }
        spot.colour = spot.colour.clamp(Vec4::ZERO, Vec4::ONE);
        spot.has_grid = posed.has_grid && material.texture.is_none() && spot.face.y > 0.35;
        spot.is_figure = mesh >= self.first_figure;
        spot
    }
}
