//! A static bounding volume hierarchy, over a mesh's triangles or a compound's children.
//!
//! parry chooses the splits. Its binary tree is then collapsed to four children a node, which one
//! SIMD comparison tests together. Traversal is recursive, so it never allocates.

use crate::query::Region;
use glam::{DVec3, Vec3, Vec4};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhNodeIndex, TraversalAction};

/// Set on a child that is an item and not another node.
const ITEM: u32 = 1 << 31;
const NONE: u32 = u32::MAX;

/// The boxes of four children, axis by axis.
struct Node {
    low: [Vec4; 3],
    high: [Vec4; 3],
    children: [u32; 4],
}

pub(super) struct Tree {
    nodes: Vec<Node>,
    pub bounds: [DVec3; 2],
}

impl Tree {
    /// Returns the tree, and `items` in the tree's leaf order, which keeps neighbours close in
    /// memory. There must be at least one item.
    pub fn new<T: Clone>(items: &[T], bounds: impl Fn(&T) -> Aabb) -> (Self, Vec<T>) {
        let boxes: Vec<Aabb> = items.iter().map(bounds).collect();
        // parry splits by volume, and a floor has none, so the boxes are padded.
        let padded = boxes.iter().map(|item| item.loosened(0.5));
        let source = Bvh::from_iter(BvhBuildStrategy::Binned, padded.enumerate());
        let (mut tree, mut order) = (Self { nodes: Vec::new(), bounds: [DVec3::ZERO; 2] }, vec![]);
        let (_, all) = tree.fold(&source, None, &boxes, &mut order);
        tree.bounds = [all.mins.as_dvec3(), all.maxs.as_dvec3()];
        tree.nodes.shrink_to_fit();
        (tree, order.into_iter().map(|item| items[item as usize].clone()).collect())
    }

    /// Adds the node for `parent`'s descendants, and returns its index and its bounds.
    fn fold(
        &mut self,
        source: &Bvh,
        parent: Option<BvhNodeIndex>,
        boxes: &[Aabb],
        order: &mut Vec<u32>,
    ) -> (u32, Aabb) {
        let mut children = Vec::with_capacity(4);
        push_children(source, parent, &mut children);
        while children.len() < 4 {
            let size = |&child: &usize| children[child].0.aabb().extents().element_sum().to_bits();
            let inner = (0..children.len()).filter(|&child| !children[child].0.is_leaf());
            let Some(largest) = inner.max_by_key(size) else { break };
            push_children(source, Some(children.remove(largest).1), &mut children);
        }
        let at = self.nodes.len();
        self.nodes.push(Node { low: [Vec4::NAN; 3], high: [Vec4::NAN; 3], children: [NONE; 4] });
        let mut all = Aabb::new_invalid();
        for (lane, (child, index)) in children.into_iter().enumerate() {
            let (link, bounds) = match child.leaf_data() {
                Some(item) => {
                    order.push(item);
                    (ITEM | (order.len() as u32 - 1), boxes[item as usize])
                }
                None => self.fold(source, Some(index), boxes, order),
            };
            let node = &mut self.nodes[at];
            node.children[lane] = link;
            for axis in 0..3 {
                node.low[axis][lane] = bounds.mins[axis];
                node.high[axis][lane] = bounds.maxs[axis];
            }
            all.merge(&bounds);
        }
        (at as u32, all)
    }

    /// Visits the items whose boxes overlap `region`.
    pub fn visit(&self, region: &Region<'_>, visit: &mut impl FnMut(usize)) {
        if region.path.is_some() {
            return self.along(0, region, visit);
        }
        let Aabb { mins, maxs } =
            round_outward([region.centre - region.half, region.centre + region.half]);
        self.within(0, &[mins, maxs].map(|corner| corner.to_array().map(Vec4::splat)), visit);
    }

    fn within(&self, node: u32, corners: &[[Vec4; 3]; 2], visit: &mut impl FnMut(usize)) {
        let (node, [low, high]) = (&self.nodes[node as usize], corners);
        let overlap =
            |axis: usize| node.low[axis].cmple(high[axis]) & node.high[axis].cmpge(low[axis]);
        let mut lanes = (overlap(0) & overlap(1) & overlap(2)).bitmask();
        while lanes != 0 {
            match node.children[lanes.trailing_zeros() as usize % 4] {
                child if child & ITEM == 0 => self.within(child, corners, visit),
                item => visit((item & !ITEM) as usize),
            }
            lanes &= lanes - 1;
        }
    }

    /// Traverses along a cast, nearest child first, since a hit there shortens the path.
    fn along(&self, node: u32, region: &Region<'_>, visit: &mut impl FnMut(usize)) {
        let node = &self.nodes[node as usize];
        let (mut met, mut count) = ([(0.0, NONE); 4], 0);
        for (lane, &child) in node.children.iter().enumerate().filter(|(_, c)| **c != NONE) {
            let corner = |[x, y, z]: &[Vec4; 3]| Vec3::new(x[lane], y[lane], z[lane]).as_dvec3();
            if let Some(entry) = region.entry([corner(&node.low), corner(&node.high)]) {
                met[count] = (entry, child);
                count += 1;
            }
        }
        met[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(_, child) in met[..count].iter().take_while(|(entry, _)| *entry <= region.length()) {
            if child & ITEM == 0 {
                self.along(child, region, visit);
            } else {
                visit((child & !ITEM) as usize);
            }
        }
    }
}

fn push_children(tree: &Bvh, parent: Option<BvhNodeIndex>, to: &mut Vec<(BvhNode, BvhNodeIndex)>) {
    tree.traverse_indexed(parent, |node, index| {
        if Some(index) == parent {
            return TraversalAction::Continue;
        }
        to.push((*node, index));
        TraversalAction::Prune
    });
}

/// Rounds an f64 box outward to f32.
pub(crate) fn round_outward([low, high]: [DVec3; 2]) -> Aabb {
    let margin = |corner: DVec3| corner.abs() * f64::from(f32::EPSILON);
    Aabb::new((low - margin(low)).as_vec3(), (high + margin(high)).as_vec3())
}
