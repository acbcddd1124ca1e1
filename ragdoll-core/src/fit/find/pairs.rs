//! Finds chains of bones that mirror each other. It compares bone lengths, which no pose changes.

use super::tree::{Tree, best};
use super::words::{Girdle, Name, Word};
use glam::Vec3;

/// The most pairs that are kept, the likeliest first.
const MOST_PAIRS: usize = 12;
/// The most bones of a limb that are followed.
const MOST_LINKS: usize = 16;

/// Two similar chains with the same parent. Which is the left is not known yet.
#[derive(Clone, Debug)]
pub(super) struct Pair {
    /// The matching bones of the two sides, from the trunk outward. Never empty.
    pub links: Vec<[usize; 2]>,
    /// Each link's origins, and then where the skin of the last one ends.
    pub points: Vec<[Vec3; 2]>,
    pub length: f32,
}

impl Pair {
    /// Follows two bones down for as long as they have similar children.
    fn follow(tree: &Tree, roots: [usize; 2]) -> Self {
        let slack = 0.03 * tree[roots[0]].reach.min(tree[roots[1]].reach);
        let next = |&[a, b]: &[usize; 2]| {
            let [ours, theirs] = [a, b].map(|bone| tree[bone].children.iter().take(6));
            let links = ours.flat_map(|&a| theirs.clone().map(move |&b| [a, b]));
            let gap = |[a, b]: [usize; 2]| (tree[a].offset - tree[b].offset).abs();
            let alike = links.filter(|&link| {
                gap(link) <= 0.25 * tree[link[0]].offset.max(tree[link[1]].offset) + slack
            });
            best(alike, |&[a, b]| tree.promise(a).min(tree.promise(b)) - gap([a, b]))
        };
        let links: Vec<_> = std::iter::successors(Some(roots), next).take(MOST_LINKS).collect();
        let tips = links[links.len() - 1].map(|bone| tree[bone].tip);
        let origins = links.iter().map(|link| link.map(|bone| tree[bone].at));
        let mut pair = Self { points: origins.chain([tips]).collect(), links, length: 0.0 };
        pair.length = pair.path(0, pair.links.len());
        pair
    }

    /// How far the two sides are from being mirror images, or `None` if they are too far.
    fn mismatch(&self, tree: &Tree) -> Option<f32> {
        let [a, b] = self.roots().map(|bone| &tree[bone]);
        let gaps = self.links.iter().map(|&[a, b]| (tree[a].offset - tree[b].offset).abs());
        let uneven = gaps.sum::<f32>() / self.length;
        let whole = self.length > 0.0 && self.length >= 0.5 * a.reach.min(b.reach);
        let apart = self.across(0).length() + self.across(self.links.len()).length();
        let named = match (a.name.side, b.name.side) {
            // One bone of a limb may have kept the name of the twin that it was copied from.
            (Some(one), Some(other)) if one == other => {
                if self.named_left(tree).abs() > 0.5 {
                    -0.2
                } else {
                    1.0
                }
            }
            (Some(_), Some(_)) if a.name.word == b.name.word && a.name.place == b.name.place => {
                -0.2
            }
            _ => 0.0,
        };
        let unlike = a.reach.max(b.reach) / self.length;
        (whole && uneven < 0.3 && apart > 0.02 * self.length)
            .then(|| uneven + named + 0.02 * apart / self.length + 0.1 * unlike)
    }

    pub fn roots(&self) -> [usize; 2] {
        self.links[0]
    }

    pub fn tips(&self) -> [Vec3; 2] {
        self.points[self.links.len()]
    }

    /// The point between the two sides.
    pub fn middle(&self, point: usize) -> Vec3 {
        self.points[point][0].midpoint(self.points[point][1])
    }

    /// From the second side to the first.
    pub fn across(&self, point: usize) -> Vec3 {
        self.points[point][0] - self.points[point][1]
    }

    /// The mean of a measure of each side, which is given a function from index to point for that
    /// side.
    pub fn mean(&self, measure: impl Fn(&dyn Fn(usize) -> Vec3) -> f32) -> f32 {
        (measure(&|point| self.points[point][0]) + measure(&|point| self.points[point][1])) / 2.0
    }

    /// The straight distance between two points.
    pub fn span(&self, from: usize, to: usize) -> f32 {
        self.mean(|at| at(from).distance(at(to)))
    }

    /// The distance along the chain between two points.
    pub fn path(&self, from: usize, to: usize) -> f32 {
        (from..to).map(|point| self.span(point, point + 1)).sum()
    }

    pub fn name(&self, tree: &Tree, link: usize) -> Name {
        tree[self.links[link][0]].name
    }

    fn names(&self, tree: &Tree) -> impl Iterator<Item = Name> {
        self.links.iter().flatten().map(|&bone| tree[bone].name)
    }

    /// The names' vote: from 1 if they all put this pair at `girdle`, to -1 if they all put it at
    /// the other girdle.
    pub fn named_as(&self, tree: &Tree, girdle: Girdle) -> f32 {
        let said = self.names(tree).filter_map(|name| name.place.or(name.girdle));
        vote(said.map(|said| said == girdle))
    }

    /// The names' vote: from 1 if they call the first side the left, to -1 if they call it the
    /// right.
    pub fn named_left(&self, tree: &Tree) -> f32 {
        vote(self.names(tree).enumerate().filter_map(|(index, name)| Some(name.side? == index % 2)))
    }

    /// How many links there are before the end markers. At least one.
    pub fn solid_links(&self, tree: &Tree) -> usize {
        let is_solid = |link: &[usize; 2]| !link.iter().all(|&bone| tree.is_marker(bone));
        self.links.iter().rposition(is_solid).map_or(1, |last| last + 1)
    }

    pub fn holds(&self, tree: &Tree, bone: usize) -> bool {
        self.roots().iter().any(|&root| tree.holds(root, bone))
    }

    pub fn bulk(&self, tree: &Tree) -> f32 {
        self.roots().iter().map(|&root| tree[root].bulk).sum()
    }

    fn is_extra(&self, tree: &Tree) -> bool {
        let extra = |name: &Name| name.is(Word::Extra) || name.is(Word::Tail);
        self.names(tree).filter(extra).count() > self.links.len()
    }
}

fn vote(votes: impl Iterator<Item = bool>) -> f32 {
    let (sum, count) =
        votes.fold((0, 0), |(sum, count), yes| (sum + if yes { 1 } else { -1 }, count + 1));
    sum as f32 / count.max(1) as f32
}

/// The pairs that could be arms or legs.
pub(super) fn find(tree: &Tree) -> Vec<Pair> {
    let parents = tree.bones.iter().copied().chain([tree.top()]);
    let mut pairs: Vec<Pair> =
        parents.flat_map(|parent| among(tree, &tree[parent].children)).collect();
    pairs.retain(|pair| !pair.is_extra(tree));
    let rank = |pair: &Pair| {
        let named = pair.named_as(tree, Girdle::Fore).abs();
        pair.length * (1.0 + named + 4.0 * pair.bulk(tree))
    };
    let mut ranked: Vec<_> = pairs.into_iter().map(|pair| (rank(&pair), pair)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MOST_PAIRS).map(|(_, pair)| pair).collect()
}

/// Pairs off siblings, the best matches first.
fn among(tree: &Tree, siblings: &[usize]) -> Vec<Pair> {
    let can_be_limb = |&bone: &usize| tree[bone].reach > 0.0 && !tree.is_marker(bone);
    let siblings: Vec<usize> = siblings.iter().copied().filter(can_be_limb).collect();
    let mut matches = vec![];
    for (place, &a) in siblings.iter().enumerate() {
        for &b in &siblings[place + 1..] {
            let pair = Pair::follow(tree, [a, b]);
            matches.extend(pair.mismatch(tree).map(|mismatch| (mismatch, pair)));
        }
    }
    matches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pairs: Vec<Pair> = vec![];
    for (_, pair) in matches {
        if !pairs.iter().flat_map(Pair::roots).any(|taken| pair.roots().contains(&taken)) {
            pairs.push(pair);
        }
    }
    pairs
}
