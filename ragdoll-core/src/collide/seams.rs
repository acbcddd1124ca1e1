//! Finds the edges among gathered triangles that a body can catch on.
//!
//! An edge that two nearly coplanar triangles share is covered by their faces. Every other edge
//! becomes one obstacle, however many triangles it belongs to.

use super::facet::SMOOTH;
use glam::Vec3;

#[derive(Clone, Copy)]
struct Edge {
    ends: [Vec3; 2],
    /// The unit direction from the edge into its first triangle.
    inward: Vec3,
    smooth: bool,
    /// Index of that triangle in the pool.
    obstacle: usize,
}

#[derive(Default)]
pub(super) struct Seams {
    /// In insertion order, so that the result does not depend on hashing.
    edges: Vec<Edge>,
    /// An open-addressed table of indices into `edges`, plus one.
    table: Vec<u32>,
}

impl Seams {
    pub fn reserve(&mut self, triangles: usize) {
        self.clear();
        self.edges.reserve_exact(3 * triangles);
        self.table.reserve_exact((6 * triangles).next_power_of_two());
    }

    pub fn clear(&mut self) {
        self.edges.clear();
        self.table.clear();
    }

    pub fn add(&mut self, corners: [Vec3; 3], inward: [Vec3; 3], obstacle: usize) {
        if 2 * (self.edges.len() + 3) > self.table.len() {
            self.grow();
        }
        for (index, inward) in inward.into_iter().enumerate() {
            let ends = [corners[index], corners[(index + 1) % 3]];
            let slot = self.slot(ends);
            match self.table[slot] {
                0 => {
                    self.edges.push(Edge { ends, inward, smooth: false, obstacle });
                    self.table[slot] = self.edges.len() as u32;
                }
                known => {
                    let edge = &mut self.edges[known as usize - 1];
                    edge.smooth |= edge.inward.dot(inward) < -SMOOTH;
                }
            }
        }
    }

    /// The ends of each edge that is not smooth, and the pool index of its first triangle.
    pub fn sharp(&self) -> impl Iterator<Item = ([Vec3; 2], usize)> {
        self.edges.iter().filter(|edge| !edge.smooth).map(|edge| (edge.ends, edge.obstacle))
    }

    /// The table slot of an edge, in either direction, or the empty slot where it belongs.
    fn slot(&self, [a, b]: [Vec3; 2]) -> usize {
        let [x, y, z] = (a + b).to_array().map(f32::to_bits);
        let hash = (u64::from(x ^ y.rotate_left(11) ^ z.rotate_left(22))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> 40) as usize;
        let mut slot = hash & (self.table.len() - 1);
        while let Some(edge) = self.edges.get((self.table[slot] as usize).wrapping_sub(1)) {
            if edge.ends == [b, a] || edge.ends == [a, b] {
                break;
            }
            slot = (slot + 1) & (self.table.len() - 1);
        }
        slot
    }

    fn grow(&mut self) {
        let size = (2 * self.table.len()).max(256);
        self.table.clear();
        self.table.resize(size, 0);
        for index in 0..self.edges.len() {
            let slot = self.slot(self.edges[index].ends);
            self.table[slot] = index as u32 + 1;
        }
    }
}
