//! Children that are placed as one.

use super::tree::{Tree, round_outward};
use crate::placement::Frame;
use crate::query::Region;
use glam::DVec3;

pub(super) struct Compound<Child> {
    children: Vec<(Frame, Child)>,
    tree: Tree,
}

impl<Child: Clone> Compound<Child> {
    /// `bounds` gives a child's lowest and highest corner, in its own frame.
    pub fn new(children: &[(Frame, Child)], bounds: impl Fn(&Child) -> [DVec3; 2]) -> Self {
        let (tree, children) =
            Tree::new(children, |(frame, child)| round_outward(frame.bounds(bounds(child))));
        Self { children, tree }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        self.tree.bounds
    }

    pub fn children(&self) -> &[(Frame, Child)] {
        &self.children
    }

    pub fn visit(&self, region: &Region<'_>, mut visit: impl FnMut(&Frame, &Child)) {
        self.tree.visit(region, &mut |index| {
            let (frame, child) = &self.children[index];
            visit(frame, child);
        });
    }
}
