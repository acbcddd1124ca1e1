//! Distinguishes the joints of a limb from its collar bones, twist bones and digits.

use super::pairs::Pair;
use super::tree::{Tree, best, likeness};
use super::words::Word;
use glam::Vec3;

/// A pair of limbs, with the links at which its pieces start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limbs<'a> {
    pub pair: &'a Pair,
    pub upper: usize,
    pub lower: Option<usize>,
    /// The wrist or ankle. It may be an end marker, or the point past the last link.
    pub end: usize,
}

impl<'a> Limbs<'a> {
    /// A person's arms or legs: two pieces of similar length that make up most of the chain.
    pub fn of_person(tree: &Tree, pair: &'a Pair) -> Self {
        let (solid, count) = (pair.solid_links(tree), pair.links.len());
        let words = words(tree, pair);
        let mut choices = vec![];
        for upper in 0..solid.min(5) {
            let end = (upper + 1..count).find(|&link| words[link] == Some(Word::End));
            choices.push(Self { pair, upper, lower: None, end: end.unwrap_or(count) });
            for lower in upper + 1..solid {
                let ends = lower + 1..=count;
                choices.extend(ends.map(|end| Self { pair, upper, lower: Some(lower), end }));
            }
        }
        let first = choices[0];
        best(choices, |it| it.support(&words) - it.oddness(tree, &words)).unwrap_or(first)
    }

    /// An animal's legs, which bend at the joint nearest to their middle.
    pub fn of_animal(tree: &Tree, pair: &'a Pair) -> Self {
        let (solid, count) = (pair.solid_links(tree), pair.links.len());
        let words = words(tree, pair);
        let named = |from, to, word| (from..to).find(|&link: &usize| words[link] == Some(word));
        let is_strut = |link: usize| {
            let (length, rest) = (pair.span(link, link + 1), pair.path(link + 1, count));
            let outward = (pair.across(link + 1).length() - pair.across(link).length()) / 2.0;
            let sideways = outward > 0.7 * length && length < 0.35 * rest;
            sideways
                || length < 0.05 * rest
                || is_on_midline(pair, link)
                || words[link] == Some(Word::Collar)
        };
        // Of a leg in three pieces, the second may be the one that is called upper.
        let is_thigh = |link: usize| {
            words[link] == Some(Word::Limb)
                && !is_strut(link)
                && pair.span(link, link + 1) > 0.6 * pair.span(link + 1, link + 2)
        };
        let upper = named(0, solid - 1, Word::Upper)
            .map(|link| link - usize::from(link > 0 && is_thigh(link - 1)))
            .or_else(|| (0..solid - 1).find(|&link| !is_strut(link)));
        let upper = upper.unwrap_or(0);
        let whole = pair.path(upper, count);
        let halfway =
            best(upper + 1..solid, |&link| -(pair.path(upper, link) - 0.48 * whole).abs());
        let lower = named(upper + 1, solid, Word::Lower).or(halfway);
        let drop = (pair.middle(count) - pair.middle(upper)).normalize_or_zero();
        let is_low =
            |&link: &usize| (pair.middle(count) - pair.middle(link)).dot(drop) < 0.2 * whole;
        let after = lower.unwrap_or(upper) + 1;
        let end = (after..count).find(is_low).or((after < count).then(|| count - 1));
        Self { pair, upper, lower, end: end.unwrap_or(count) }
    }

    /// The point between the shoulders or the hips.
    pub fn root(&self) -> Vec3 {
        self.pair.middle(self.upper)
    }

    /// From the second side's shoulder or hip to the first's.
    pub fn across(&self) -> Vec3 {
        self.pair.across(self.upper).normalize_or_zero()
    }

    pub fn length(&self) -> f32 {
        self.pair.path(self.upper, self.pair.links.len())
    }

    /// From the root to the point between the tips.
    pub fn drop(&self) -> Vec3 {
        self.pair.middle(self.pair.links.len()) - self.root()
    }

    /// The cosine between `direction` and the line from each limb's root to its tip.
    pub fn along(&self, direction: Vec3) -> f32 {
        let tip = self.pair.links.len();
        self.pair.mean(|at| (at(tip) - at(self.upper)).normalize_or_zero().dot(direction))
    }

    /// How well the bones' names agree with this choice of joints.
    fn support(&self, words: &[Option<Word>]) -> f32 {
        let agrees = |link: usize, wanted: Word| match words.get(link).copied().flatten() {
            None | Some(Word::Limb) => 0.0,
            Some(Word::Shoulder | Word::Hip) if wanted == Word::Upper => 0.0,
            Some(word) if word != wanted => -1.5,
            word if link > 0 && words[link - 1] == word => -0.5,
            Some(_) => 1.5,
        };
        let passed = words[..self.upper].contains(&Some(Word::Upper));
        agrees(self.upper, Word::Upper) - if passed { 3.0 } else { 0.0 }
            + self.lower.map_or(0.0, |lower| agrees(lower, Word::Lower))
            + agrees(self.end, Word::End)
    }

    /// How far the proportions are from those of an arm or a leg.
    fn oddness(&self, tree: &Tree, words: &[Option<Word>]) -> f32 {
        let Self { pair, upper, end, .. } = *self;
        let (count, lower) = (pair.links.len(), self.lower.unwrap_or(end));
        let (first, second) = (pair.span(upper, lower), pair.span(lower, end));
        // With no skin, nothing shows how long the last bone is.
        let second =
            if !tree.skinned && lower + 1 == count && end == count { first } else { second };
        let whole = first + second;
        if first < 0.02 * pair.length || self.lower.is_some() && second < 0.02 * pair.length {
            return 100.0;
        }
        let uneven = if self.lower.is_some() { 2.0 * (1.0 - likeness(first, second)) } else { 2.0 };
        let before = pair.span(0, upper) / whole;
        let beyond =
            pair.mean(|at| (at(count) - at(end)).dot((at(end) - at(upper)).normalize_or_zero()));
        // A collar bone runs sideways, and a bone that is as long in another direction is in the
        // limb.
        let passed = (pair.middle(upper) - pair.middle(upper.saturating_sub(1))).length() / whole;
        let unused = (before - 0.35).max(0.0)
            + 4.0 * (passed - 0.3).clamp(0.0, 0.1)
            + (beyond / whole - 0.45).clamp(0.0, 1.0);
        let split = |from, to| self.split_penalty(tree, words, from, to);
        let ending = self.end_penalty(tree);
        let inboard = if is_on_midline(pair, upper) { 0.7 } else { 0.0 };
        let shank =
            if self.is_zigzag(lower) { split(lower, end).min(0.8) } else { split(lower, end) };
        // Where there is no hand bone, the wrist is where the fingers branch.
        let has_fingers = |link: usize| {
            tree[pair.links[link][0]]
                .children
                .iter()
                .filter(|&&it| !tree[it].children.is_empty())
                .count()
                >= 4
        };
        let in_finger = if (lower..end.saturating_sub(1)).any(has_fingers) { 3.0 } else { 0.0 };
        uneven + 4.0 * unused + split(upper, lower) + shank + ending + inboard + in_finger
    }

    /// The penalty for taking the links `from..to` as one piece. A piece may be split into several
    /// bones, but then it is straight.
    fn split_penalty(&self, tree: &Tree, words: &[Option<Word>], from: usize, to: usize) -> f32 {
        let pair = self.pair;
        let skipped = (from + 1..to.min(pair.solid_links(tree))).map(|link| {
            let bend = pair.mean(|at| {
                let line = (at(to) - at(from)).normalize_or_zero();
                (at(link) - at(from)).cross(line).length()
            });
            let same = words[link] == words[from] && words[link].is_some_and(|it| it != Word::Limb);
            let expected = same || pair.name(tree, link).twist;
            4.0 * bend / pair.span(from, to) + if expected { 0.0 } else { 0.3 }
        });
        skipped.sum()
    }

    /// The penalty for having no hand or foot bone. Negative if that bone has several digits.
    fn end_penalty(&self, tree: &Tree) -> f32 {
        match self.pair.links.get(self.end) {
            Some(link) if !tree.is_marker(link[0]) => {
                let digits =
                    tree[link[0]].children.iter().filter(|&&it| !tree[it].children.is_empty());
                if digits.count() >= 3 { -0.7 } else { 0.0 }
            }
            _ => 0.5,
        }
    }

    /// Whether the limb has three pieces, of which the second runs back from the knee at `lower`.
    fn is_zigzag(&self, lower: usize) -> bool {
        let Self { pair, upper, end, .. } = *self;
        end == lower + 2
            && pair.mean(|at| {
                let bend =
                    |joint: usize| (at(joint) - at(joint - 1)).cross(at(joint + 1) - at(joint));
                (at(lower) - at(upper)).cross(at(lower + 1) - at(lower)).dot(bend(lower + 1))
            }) < 0.0
    }
}

/// Whether the two sides of a link nearly meet, as collar bones do.
fn is_on_midline(pair: &Pair, link: usize) -> bool {
    pair.across(link).length() < 0.25 * pair.across(link + 1).length()
}

/// Each link's word, with a shoulder before an upper arm read as the collar bone.
fn words(tree: &Tree, pair: &Pair) -> Vec<Option<Word>> {
    let mut words: Vec<_> = (0..pair.links.len()).map(|link| pair.name(tree, link).word).collect();
    for link in 1..words.len() {
        if words[link - 1] == Some(Word::Shoulder)
            && matches!(words[link], Some(Word::Limb | Word::Upper))
        {
            words[link - 1] = Some(Word::Collar);
        }
    }
    words
}
