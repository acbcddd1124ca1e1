//! How deep a figure is in the level.

use super::Posture;
use super::convex::{Convex, Extent, Segment};
use crate::workload::{Level, Solid, Terrain};
use glam::{DMat3, DVec3};

/// A level, prepared for measuring depth.
#[derive(Clone, Debug, Default)]
pub struct Ruler {
    floor: bool,
    terrains: Vec<Terrain>,
    solids: Vec<(Convex, Extent)>,
}

impl Ruler {
    /// Prepares `level`.
    pub fn new(level: &Level) -> Self {
        let mut ruler = Self::default();
        let mut add = |solid: Convex| ruler.solids.push((solid, solid.extent()));
        for solid in &level.0 {
            match *solid {
                Solid::Floor => ruler.floor = true,
                Solid::Terrain(ref terrain) => ruler.terrains.push(terrain.clone()),
                Solid::Cuboid { size, centre, rotation } => {
                    let axes = DMat3::from_quat(rotation.as_dquat().normalize());
                    add(Convex::Cuboid { centre, axes, half: size.as_dvec3() / 2.0 });
                }
                Solid::Capsule { ends, radius } => {
                    add(Convex::Capsule { ends: ends.map(DVec3::from), radius: radius.into() });
                }
                Solid::Sheet(corners) => {
                    for triangle in Solid::SHEET_TRIANGLES {
                        add(Convex::Triangle(triangle.map(|at| corners[at as usize].as_dvec3())));
                    }
                }
            }
        }
        ruler
    }

    /// For each part, its depth in the solid that it is deepest in, in metres; zero if it is clear.
    ///
    /// In a convex solid that is the shortest move that frees it. In terrain it is the distance from
    /// its deepest point to the surface.
    pub fn depths(&self, posture: &Posture<'_>) -> Vec<f64> {
        let (min, max) = posture.bounds();
        let near = self.solids.iter().filter(|(_, extent)| extent.meets(&Extent { min, max }));
        let near: Vec<_> = near.collect();
        let mut depths = vec![0.0f64; posture.figure.part_count()];
        for ((shape, extent), &(part, _)) in posture.shapes.iter().zip(&posture.figure.shapes) {
            let solids = near.iter().filter(|solid| solid.1.meets(extent));
            depths[part] = solids
                .map(|(solid, _)| solid.overlap(shape))
                .chain(self.terrains.iter().map(|terrain| depth_in(terrain, shape, extent)))
                .chain(self.floor.then_some(-extent.min.y))
                .fold(depths[part], f64::max);
        }
        depths
    }
}

fn depth_in(terrain: &Terrain, shape: &Convex, extent: &Extent) -> f64 {
    let mut depth = 0.0f64;
    terrain.each_triangle(extent.min, extent.max, |triangle| {
        depth = depth.max(Convex::Triangle(triangle).overlap(shape));
    });
    shape.each_edge(|edge| {
        each_break(terrain, edge, |point| {
            if let Some(under) = distance_under(terrain, point) {
                depth = depth.max(under + shape.radius());
            }
        });
    });
    depth
}

/// Visits a segment's ends and the points where it passes over or under an edge of the terrain.
/// Between them its height above the ground is linear, so its lowest point is one of them.
fn each_break(terrain: &Terrain, [from, to]: Segment, mut visit: impl FnMut(DVec3)) {
    visit(from);
    visit(to);
    let (a, b) = (terrain.on_grid(from), terrain.on_grid(to));
    for (a, b) in [(a.x, b.x), (a.y, b.y), (a.x - a.y, b.x - b.y)] {
        for line in a.min(b).floor() as i64 + 1..a.max(b).ceil() as i64 {
            visit(from.lerp(to, (line as f64 - a) / (b - a)));
        }
    }
}

/// The distance to the surface from a point under it. `None` for any other point.
fn distance_under(terrain: &Terrain, point: DVec3) -> Option<f64> {
    let mut nearest = Some(terrain.height(point)? - point.y).filter(|&under| under > 0.0)?;
    let reach = nearest.min(2.0);
    terrain.each_triangle(point - reach, point + reach, |triangle| {
        nearest = nearest.min(Convex::Triangle(triangle).distance(point));
    });
    Some(nearest)
}
