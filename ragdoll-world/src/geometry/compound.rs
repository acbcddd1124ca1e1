//! Geometries that are placed as one.

use super::tree::{Tree, round_outward};
use super::{Geometry, Shape, check_count, check_point};
use crate::digest::Digest;
use crate::limits::MAX_COMPOUND_CHILDREN;
use crate::placement::{Frame, Placement};
use crate::query::Region;
use glam::DVec3;
use ragdoll_core::__private::ensure;
use ragdoll_core::Result;

pub(super) struct Compound {
    /// None of these is a compound, so that no depth of nesting can exhaust the stack.
    children: Vec<(Frame, Geometry)>,
    tree: Tree,
}

impl Compound {
    pub fn new(given: &[(Placement, Geometry)]) -> Result<Self> {
        ensure!(!given.is_empty(), "compound: it has no children");
        let mut children = Vec::new();
        for (index, (placement, child)) in given.iter().enumerate() {
            let frame = Frame::new(*placement, format_args!("compound: child {index}"))?;
            ensure!(
                child.bounds().is_some(),
                "compound: child {index} is a plane, which has no end; add it to the world by itself"
            );
            for corner in child.bounds().into_iter().flat_map(|bounds| frame.bounds(bounds)) {
                check_point(corner.as_vec3(), format_args!("compound: a corner of child {index}"))?;
            }
            match child.shape() {
                Shape::Compound(inner) => children.extend(
                    inner.children.iter().map(|(local, leaf)| (frame.place(local), leaf.clone())),
                ),
                _ => children.push((frame, child.clone())),
            }
            check_count(children.len(), MAX_COMPOUND_CHILDREN, "compound", "children")?;
        }
        let (tree, children) = Tree::new(&children, |(frame, child)| {
            round_outward(frame.bounds(child.bounds().unwrap_or_default()))
        });
        Ok(Self { children, tree })
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.tree.bounds
    }

    pub fn digest(&self, digest: Digest) -> Digest {
        self.children
            .iter()
            .fold(digest, |sum, (frame, child)| frame.digest(sum).word(child.digest().0))
    }

    pub fn visit(&self, region: &Region<'_>, mut visit: impl FnMut(&Frame, &Geometry)) {
        self.tree.visit(region, &mut |index| {
            let (frame, child) = &self.children[index];
            visit(frame, child);
        });
    }
}
