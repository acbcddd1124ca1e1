//! Merges the flat areas of a fine mesh, so that a scanned floor costs what a modelled one does.
//!
//! This is vertex clustering (Rossignac and Borrel, 1993), with each cluster grown for as long as
//! the surface around it is flat. Lengths are in metres, and `metre` is the length of a metre in
//! the mesh's units.

use glam::{DMat3, DVec3, Vec3};

/// A surface is flat where it stays within this distance of one plane. Flesh would not feel such
/// bumps.
const TOLERANCE: f64 = 0.003;
/// Only vertices whose edges are all shorter than this are merged.
pub(super) const FINE: f64 = 0.125;
/// The largest radius of a cluster.
const WIDEST: f64 = 0.5;
/// The surface must be flat, and have no boundary, out to this multiple of a cluster's radius. The
/// triangles that join the cluster to its neighbours then lie over flat surface too.
const SURROUND: f64 = 2.5;
/// A smoothed copy is kept only if it saves at least this many triangles, and a tenth of the total.
const LEAST_SAVING: usize = 256;

const NONE: u32 = u32::MAX;

/// The same surface with fewer triangles, or `None` if too few are saved. Some triangles may have
/// no area.
pub(super) fn smoothed(triangles: &[[Vec3; 3]], metre: f64) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let fine = (FINE * metre) as f32;
    let is_fine =
        |&&[a, b, c]: &&[Vec3; 3]| [a - b, b - c, c - a].iter().all(|it| it.length() < fine);
    let least = LEAST_SAVING.max(triangles.len() / 10);
    triangles.iter().filter(is_fine).nth(least)?;

    let (mut vertices, mut indices) = weld(triangles);
    let mut clusters = Clusters::new(&vertices, &indices, metre);
    let means: Vec<_> =
        (0..vertices.len() as u32).filter_map(|seed| Some((seed, clusters.grow(seed)?))).collect();
    for corner in indices.as_flattened_mut() {
        *corner =
            Some(clusters.seeds[*corner as usize]).filter(|&seed| seed != NONE).unwrap_or(*corner);
    }
    means.into_iter().for_each(|(seed, mean)| vertices[seed as usize] = mean);
    indices.retain(|&[a, b, c]| a != b && b != c && c != a);
    (indices.len() + least <= triangles.len()).then_some((vertices, indices))
}

/// Gives equal corners one index.
fn weld(triangles: &[[Vec3; 3]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut corners: Vec<_> = triangles
        .as_flattened()
        .iter()
        .map(|it| it.to_array().map(f32::to_bits))
        .zip(0_u32..)
        .collect();
    corners.sort_unstable();
    let (mut vertices, mut indices) = (vec![], vec![[0; 3]; triangles.len()]);
    for same in corners.chunk_by(|a, b| a.0 == b.0) {
        same.iter()
            .for_each(|it| indices.as_flattened_mut()[it.1 as usize] = vertices.len() as u32);
        vertices.push(Vec3::from(same[0].0.map(f32::from_bits)));
    }
    (vertices, indices)
}

struct Clusters<'a> {
    vertices: &'a [Vec3],
    metres_per_unit: f64,
    /// Adjacency lists: every vertex's neighbours, and the offset at which each vertex's list
    /// starts.
    neighbours: Vec<u32>,
    starts: Vec<usize>,
    /// For each vertex: whether it is on a boundary or non-manifold edge.
    on_rim: Vec<bool>,
    /// For each vertex: the seed of its cluster, and the last seed whose zone included it.
    seeds: Vec<u32>,
    visits: Vec<u32>,
    /// The vertices around the current seed. The first `opened` have had their neighbours added.
    zone: Vec<u32>,
    opened: usize,
}

impl<'a> Clusters<'a> {
    fn new(vertices: &'a [Vec3], indices: &[[u32; 3]], metre: f64) -> Self {
        let both_ways = |&[a, b, c]: &[u32; 3]| [(a, b), (b, a), (b, c), (c, b), (c, a), (a, c)];
        let mut edges: Vec<_> = indices
            .iter()
            .flat_map(both_ways)
            .map(|(a, b)| u64::from(a) << 32 | u64::from(b))
            .collect();
        edges.sort_unstable();
        let (mut neighbours, mut starts, mut on_rim) =
            (vec![], vec![0; vertices.len() + 1], vec![false; vertices.len()]);
        for same in edges.chunk_by(|a, b| a == b) {
            let vertex = (same[0] >> 32) as usize;
            neighbours.push(same[0] as u32);
            starts[vertex + 1] = neighbours.len();
            on_rim[vertex] |= same.len() != 2;
        }
        let (seeds, visits) = (vec![NONE; vertices.len()], vec![NONE; vertices.len()]);
        Self {
            vertices,
            metres_per_unit: 1.0 / metre,
            neighbours,
            starts,
            on_rim,
            seeds,
            visits,
            zone: vec![],
            opened: 0,
        }
    }

    fn around(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize]..self.starts[vertex as usize + 1]
    }

    fn offset(&self, from: u32, to: u32) -> DVec3 {
        (self.vertices[to as usize] - self.vertices[from as usize]).as_dvec3()
            * self.metres_per_unit
    }

    /// The length of a vertex's longest edge, or `None` if the vertex cannot join a cluster.
    fn longest_edge(&self, vertex: u32) -> Option<f64> {
        if self.seeds[vertex as usize] != NONE || self.on_rim[vertex as usize] {
            return None;
        }
        let squares = self.neighbours[self.around(vertex)]
            .iter()
            .map(|&it| self.offset(vertex, it).length_squared());
        Some(squares.fold(0.0, f64::max).sqrt()).filter(|&longest| longest < FINE)
    }

    /// Grows the widest possible cluster from a `seed` vertex, and returns its mean position.
    fn grow(&mut self, seed: u32) -> Option<Vec3> {
        let (mut trial, mut radius) = (self.longest_edge(seed)?, 0.0);
        self.zone.clear();
        self.zone.push(seed);
        (self.visits[seed as usize], self.opened) = (seed, 0);
        while radius < WIDEST && self.widen(seed, SURROUND * trial) && self.is_flat(seed) {
            (radius, trial) = (trial, (2.0 * trial).min(WIDEST));
        }
        if radius == 0.0 {
            return None;
        }
        self.zone.clear();
        self.zone.push(seed);
        self.seeds[seed as usize] = seed;
        let (mut next, mut sum) = (0, DVec3::ZERO);
        while let Some(&member) = self.zone.get(next) {
            (next, sum) = (next + 1, sum + self.vertices[member as usize].as_dvec3());
            for other in self.around(member).map(|place| self.neighbours[place]) {
                if self.offset(seed, other).length_squared() <= radius * radius
                    && self.longest_edge(other).is_some()
                {
                    self.seeds[other as usize] = seed;
                    self.zone.push(other);
                }
            }
        }
        Some((sum / next as f64).as_vec3())
    }

    /// Adds to the zone the vertices connected to `seed` within `radius`, and their neighbours.
    /// Returns false on reaching a boundary.
    fn widen(&mut self, seed: u32, radius: f64) -> bool {
        let mut next = self.opened;
        while let Some(&vertex) = self.zone.get(next) {
            if self.offset(seed, vertex).length_squared() <= radius * radius {
                if self.on_rim[vertex as usize] {
                    return false;
                }
                for other in self.around(vertex).map(|place| self.neighbours[place]) {
                    if std::mem::replace(&mut self.visits[other as usize], seed) != seed {
                        self.zone.push(other);
                    }
                }
                self.zone.swap(next, self.opened);
                self.opened += 1;
            }
            next += 1;
        }
        true
    }

    /// Whether the zone is within `TOLERANCE` of its least-squares plane.
    fn is_flat(&self, seed: u32) -> bool {
        let points = || self.zone.iter().map(|&vertex| self.offset(seed, vertex));
        let mean = points().sum::<DVec3>() / self.zone.len() as f64;
        let outer = |it: DVec3| DMat3::from_cols(it * it.x, it * it.y, it * it.z);
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = points().map(|it| outer(it - mean)).sum();
        // Each column of the adjugate lies nearly along the direction of least spread.
        let columns = [y.cross(z), z.cross(x), x.cross(y)].into_iter();
        let longest = columns.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        longest.and_then(DVec3::try_normalize).is_some_and(|normal| {
            let heights = points().map(|it| it.dot(normal));
            let (low, high) =
                heights.fold((0.0, 0.0), |(low, high), it| (it.min(low), it.max(high)));
            high - low <= 2.0 * TOLERANCE
        })
    }
}
