//! The skeleton as one tree, with what is known of each bone.

use super::words::{Name, Word};
use crate::fit::SkinVertex;
use crate::skeleton::Hierarchy;
use glam::Vec3;
use std::ops::{Index, Range};

/// The most children of one bone that are considered, the most promising first.
const MOST_CHILDREN: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub name: Name,
    pub at: Vec3,
    /// Where the bone's own skin suggests that it ends, or else its origin.
    pub tip: Vec3,
    pub parent: Option<usize>,
    /// The bone's children, without controls that move nothing.
    pub children: Vec<usize>,
    /// The distance from the bone's parent.
    pub offset: f32,
    /// The length of the longest chain that starts at the bone.
    pub reach: f32,
    /// The bone's share of all the skinning weight.
    pub flesh: f32,
    /// The sum of `flesh` over the bone and its descendants.
    pub bulk: f32,
    /// The bone and its descendants, as a range of depth-first indices.
    span: Range<usize>,
}

/// A node for each bone, and a last one that the roots hang from.
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The bones that may be part of the body, parents first.
    pub bones: Vec<usize>,
    pub skinned: bool,
}

impl Index<usize> for Tree {
    type Output = Node;

    fn index(&self, bone: usize) -> &Node {
        &self.nodes[bone]
    }
}

impl Tree {
    /// `joints` and `skin` are in the same space.
    pub fn new(
        hierarchy: &Hierarchy,
        joints: &[Vec3],
        names: &[Name],
        skin: &[SkinVertex],
    ) -> Self {
        let top = joints.len();
        let node = |bone: usize| Node {
            name: names[bone],
            at: joints[bone],
            tip: joints[bone],
            parent: hierarchy.parent(bone).or(Some(top)),
            span: 0..1,
            ..Node::default()
        };
        let mut nodes: Vec<Node> = (0..top).map(node).chain([Node::default()]).collect();
        let skinned = weigh(&mut nodes, skin);
        let mut tree = Self { nodes, bones: vec![], skinned };
        hierarchy.order.iter().rev().for_each(|&bone| tree.attach(bone));
        tree.sort_children(top);

        let mut next = vec![0; top + 1];
        tree.nodes[top].span = 0..top;
        for &bone in &hierarchy.order {
            let (parent, count) = (tree[bone].parent.unwrap_or(top), tree[bone].span.len());
            tree.nodes[bone].span = next[parent]..next[parent] + count;
            next[bone] = next[parent] + 1;
            next[parent] += count;
        }
        let mut open = vec![top];
        while let Some(bone) = open.pop() {
            tree.bones.extend(&tree.nodes[bone].children);
            open.extend(&tree[bone].children);
        }
        tree
    }

    /// Adds a bone, whose children have all been added, to its parent.
    fn attach(&mut self, bone: usize) {
        self.sort_children(bone);
        let Node { name, at, tip, bulk, ref children, ref span, .. } = self[bone];
        let (parent, count) = (self[bone].parent.unwrap_or(self.top()), span.len());
        let below = children.iter().map(|&child| self[child].offset + self[child].reach);
        let reach = below.reduce(f32::max).unwrap_or(at.distance(tip));
        let idle = name.control && bulk == 0.0 && children.iter().all(|&it| self[it].name.marker);
        self.nodes[bone].reach = reach;
        self.nodes[bone].offset =
            if parent == self.top() { 0.0 } else { at.distance(self[parent].at) };
        let parent = &mut self.nodes[parent];
        parent.bulk += bulk;
        parent.span.end += count;
        if !idle {
            parent.children.push(bone);
        }
    }

    fn sort_children(&mut self, bone: usize) {
        let mut children = std::mem::take(&mut self.nodes[bone].children);
        children.sort_by(|&a, &b| self.promise(b).total_cmp(&self.promise(a)).then(a.cmp(&b)));
        children.truncate(MOST_CHILDREN);
        self.nodes[bone].children = children;
    }

    /// How likely a bone is to continue the limb that its parent is in, as a length.
    pub fn promise(&self, bone: usize) -> f32 {
        let Node { name, offset, reach, ref children, .. } = self[bone];
        let trust = match name.word {
            Some(Word::Extra) => 0.2,
            _ if name.twist && children.is_empty() => 0.3,
            Some(Word::Lower | Word::End) => 2.0,
            _ => 1.0,
        };
        (offset + reach) * trust * if self.is_bare(bone) { 0.5 } else { 1.0 }
    }

    /// The node above the roots, which is no bone.
    pub fn top(&self) -> usize {
        self.nodes.len() - 1
    }

    /// Whether there is a skin, and neither this bone nor a descendant moves any of it.
    pub fn is_bare(&self, bone: usize) -> bool {
        self.skinned && self[bone].bulk == 0.0
    }

    /// Whether a bone is an end marker, which only shows where its parent ends.
    pub fn is_marker(&self, bone: usize) -> bool {
        let Node { name, ref children, .. } = self[bone];
        name.marker && children.iter().all(|&child| self[child].name.marker)
            || self.is_bare(bone) && name.word.is_none()
    }

    /// Whether `bone` is `ancestor` or hangs from it.
    pub fn holds(&self, ancestor: usize, bone: usize) -> bool {
        ancestor == self.top()
            || bone != self.top() && self[ancestor].span.contains(&self[bone].span.start)
    }

    /// The number of bones in `bone`'s subtree, including itself.
    pub fn count(&self, bone: usize) -> usize {
        self[bone].span.len()
    }

    /// The importance of a bone's subtree: its share of the skin, with its bone count to break
    /// ties.
    pub fn weight(&self, bone: usize) -> f32 {
        self[bone].bulk + 1e-4 * self.count(bone) as f32
    }

    /// `bone`, its parent, and so on up to the top.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self[bone].parent)
    }

    /// The lowest common ancestor, which may be `a` or `b`.
    pub fn fork(&self, a: usize, b: usize) -> usize {
        self.lineage(a).find(|&above| self.holds(above, b)).unwrap_or(self.top())
    }
}

/// Gives the nodes their shares of the skin, and their tips. Returns whether there is any skin.
fn weigh(nodes: &mut [Node], skin: &[SkinVertex]) -> bool {
    let mut sums = vec![(0.0, glam::DVec3::ZERO); nodes.len()];
    for vertex in skin {
        let whole: f64 = vertex.weights.iter().map(|&weight| f64::from(weight)).sum();
        for (bone, weight) in vertex.bones.into_iter().zip(vertex.weights) {
            if weight > 0.0 {
                let (share, sum) = (f64::from(weight) / whole, &mut sums[bone as usize]);
                *sum = (sum.0 + share, sum.1 + vertex.position.as_dvec3() * share);
            }
        }
    }
    let whole: f64 = sums.iter().map(|sum| sum.0).sum();
    for (node, (weight, sum)) in nodes.iter_mut().zip(sums).filter(|(_, sum)| sum.0 > 0.0) {
        node.flesh = (weight / whole) as f32;
        node.bulk = node.flesh;
        node.tip = (sum / weight).as_vec3() * 2.0 - node.at;
    }
    whole > 0.0
}

/// The first item with the highest score.
pub(super) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The lesser of two lengths over the greater.
pub(super) fn likeness(a: f32, b: f32) -> f32 {
    if a == b { 1.0 } else { a.min(b) / a.max(b) }
}
