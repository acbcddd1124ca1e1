//! Two pairs of limbs read as a body: how it stands, which side is its left, and its limbs' roles.

use super::Found;
use super::joints::Limbs;
use super::pairs::Pair;
use super::tree::{Tree, best, likeness};
use super::words::{Girdle, Word};
use crate::skeleton::BodyKind;
use glam::Vec3;

/// One interpretation of a skeleton as a trunk with four limbs.
pub(super) struct Body<'a> {
    pub tree: &'a Tree,
    pub kind: BodyKind,
    pub fore: Limbs<'a>,
    pub hind: Limbs<'a>,
    /// The direction from the hips to the shoulders.
    pub axis: Vec3,
    /// The distance from the hips to the shoulders.
    pub length: f32,
    /// The direction of the first side of the hind limbs.
    pub across: Vec3,
}

impl<'a> Body<'a> {
    pub fn new(tree: &'a Tree, kind: BodyKind, fore: Limbs<'a>, hind: Limbs<'a>) -> Option<Self> {
        let holds = |a: Limbs<'_>, b: Limbs<'_>| a.pair.holds(tree, b.pair.roots()[0]);
        let trunk = fore.root() - hind.root();
        let (axis, length) = (trunk.try_normalize()?, trunk.length());
        let across = hind.across().reject_from_normalized(axis).try_normalize()?;
        let body = Self { tree, kind, fore, hind, axis, length, across };
        let square = fore.across().dot(hind.across()).abs() > 0.5
            && [fore, hind].iter().all(|limbs| limbs.across().dot(axis).abs() < 0.6);
        let in_scale = (0.08 * length..10.0 * length).contains(&hind.length());
        let stands = match kind {
            BodyKind::Humanoid => body.is_upright() && !body.is_on_all_fours(),
            _ => body.is_on_all_fours(),
        };
        (square && in_scale && stands && !holds(fore, hind) && !holds(hind, fore)).then_some(body)
    }

    pub fn is_named(&self) -> bool {
        [self.fore, self.hind].iter().all(|it| it.pair.name(self.tree, it.upper).side.is_some())
    }

    /// Whether the body is roughly symmetric about its midline, as a real one is in any standing
    /// pose and an arbitrary tree of bones is not.
    pub fn is_balanced(&self, head: Option<usize>) -> bool {
        let aside = |at: Vec3| (at - self.hind.root()).dot(self.across).abs();
        let is_even = |limbs: Limbs<'_>| {
            let (pair, length) = (limbs.pair, limbs.length());
            let outward = |point| pair.across(point).dot(limbs.across());
            (limbs.upper..=limbs.end)
                .all(|point| aside(pair.middle(point)) < 0.3 * length && outward(point) > 0.0)
                && pair.span(limbs.upper, limbs.end) > 0.5 * pair.path(limbs.upper, limbs.end)
        };
        is_even(self.fore)
            && is_even(self.hind)
            && head.is_none_or(|head| aside(self.tree[head].at) < 0.2 * self.length)
    }

    fn is_upright(&self) -> bool {
        let is_front_leg =
            self.fore.pair.name(self.tree, self.fore.upper).place == Some(Girdle::Fore);
        !is_front_leg
            && self.hind.along(self.axis) < -0.55
            && likeness(self.fore.length(), self.hind.length()) > 0.25
    }

    /// Whether both pairs point away from the trunk's axis, and end about equally far below it.
    fn is_on_all_fours(&self) -> bool {
        let Self { fore, hind, axis, .. } = *self;
        let [front, back] = [fore, hind].map(|limbs| limbs.drop().dot(self.back()));
        let longest = fore.length().max(hind.length());
        let sprawled = front.abs().max(back.abs()) < 0.3 * longest;
        fore.along(axis).abs() < 0.75
            && hind.along(axis).abs() < 0.75
            && likeness(fore.length(), hind.length()) > 0.4
            && (sprawled || front * back > 0.0 && likeness(front.abs(), back.abs()) > 0.5)
    }

    /// The direction perpendicular to the trunk that the limbs reach away from: an animal's up.
    pub fn back(&self) -> Vec3 {
        let normal = self.axis.cross(self.across);
        let drop = (self.fore.drop() + self.hind.drop()).dot(normal) / self.hind.length();
        if drop - 0.02 * normal.y > 0.0 { -normal } else { normal }
    }

    /// The nodes that the fore and the hind limbs hang from.
    pub fn girdles(&self) -> [usize; 2] {
        [self.fore, self.hind]
            .map(|it| self.tree[it.pair.roots()[0]].parent.unwrap_or(self.tree.top()))
    }

    pub fn is_in_limb(&self, bone: usize) -> bool {
        self.fore.pair.holds(self.tree, bone) || self.hind.pair.holds(self.tree, bone)
    }

    /// Whether another pair comes down to the plane that these four limbs end on.
    pub fn has_more_legs(&self, pairs: &[Pair]) -> bool {
        let tips = [self.fore.pair.tips(), self.hind.pair.tips()].concat();
        let [front, back] = [tips[0].midpoint(tips[1]), tips[2].midpoint(tips[3])];
        let up = (front - back).cross(self.across).normalize_or_zero();
        let height = |at: Vec3| (at - back).dot(up).abs();
        let (size, stance) =
            (self.hind.length(), height(self.fore.root().midpoint(self.hind.root())));
        let standing = self.kind == BodyKind::Quadruped || self.hind.along(self.axis) > -0.9;
        let is_leg = |pair: &&Pair| {
            let is_new = |tip: Vec3| tips.iter().all(|other| other.distance(tip) > 0.15 * size);
            !self.is_in_limb(pair.roots()[0])
                && !self.tree.is_bare(pair.roots()[0])
                && likeness(pair.length, size) > 0.55
                && height(pair.middle(0)) > 0.5 * stance - 0.05 * size
                && pair
                    .tips()
                    .into_iter()
                    .all(|tip| is_new(tip) && height(tip) < 0.3 * stance + 0.05 * size)
        };
        standing && pairs.iter().any(|pair| is_leg(&pair))
    }

    /// Positive if the first side of the hind limbs is the left, and negative if it is the right. A
    /// magnitude of 1 is beyond doubt.
    fn leftness(&self) -> f32 {
        let Self { fore, hind, .. } = *self;
        if self.kind == BodyKind::Quadruped {
            let depth = -(fore.drop() + hind.drop()).dot(self.back()) / hind.length();
            return self.back().cross(self.axis).dot(self.across) * 5.0 * depth.max(0.001);
        }
        let line = -(hind.pair.middle(hind.end) - hind.root()).normalize_or(-self.axis);
        let forward = self.across.cross(line);
        let toes = self.toes();
        let bend = |limbs: Limbs<'_>| {
            let straight = limbs.root().midpoint(limbs.pair.middle(limbs.end));
            limbs.lower.map_or(0.0, |lower| (limbs.pair.middle(lower) - straight).dot(forward))
        };
        // Toes and knees point forward, and elbows back. With no other evidence, +Z is forward.
        let hints = (bend(hind) - bend(fore)) / hind.length();
        let blunt = hind.drop().dot(self.across.cross(self.axis)) / hind.length();
        let hints = if hind.lower.is_some() { 10.0 * hints } else { 2.0 * blunt };
        25.0 * toes.dot(forward) / hind.length() + hints.clamp(-0.6, 0.6) + 0.05 * forward.z
    }

    /// From the ankles to the tips of the feet. A foot may be several bones, of which one is a
    /// heel.
    fn toes(&self) -> Vec3 {
        let (tree, Limbs { pair, end, .. }) = (self.tree, self.hind);
        let of_side = |side: usize| {
            let (ankle, own) = (pair.points[end][side], pair.links.get(end).map(|link| link[side]));
            let is_beside = |&&bone: &&usize| {
                Some(bone) != own && tree[bone].at.distance(ankle) < 0.01 * pair.length
            };
            let others = tree
                .bones
                .iter()
                .filter(is_beside)
                .filter(|&&it| tree[it].flesh > own.map_or(f32::MAX, |own| tree[own].bulk));
            best(others, |&&bone| tree[bone].flesh)
                .map_or(pair.tips()[side], |&bone| tree[bone].tip)
                - ankle
        };
        of_side(0).midpoint(of_side(1))
    }

    pub fn add_limbs(&self, head: Option<usize>, found: &mut Found) {
        let Self { tree, fore, hind, .. } = *self;
        let turn = fore.across().dot(self.across).signum();
        let named = [turn * fore.pair.named_left(tree), hind.pair.named_left(tree)];
        let (shown, said) = (self.leftness(), named[0] + named[1]);
        let left = if shown.abs() < 1.0 && said != 0.0 { said } else { shown }.signum();
        if named.iter().any(|said| said * left < 0.0) {
            found.warnings.push(
                "bones named left are on the side that the body's shape says is right, so the \
                 sides were swapped"
                    .into(),
            );
        }
        let roles = super::roles::limbs(self.kind);
        for (limbs, left, roles) in [(fore, left * turn, &roles[..2]), (hind, left, &roles[2..])] {
            for (side, [upper, lower, end]) in roles.iter().enumerate() {
                let chain = if left > 0.0 { side } else { 1 - side };
                found.set(upper, Some(limbs.pair.links[limbs.upper][chain]));
                found.set(lower, limbs.lower.map(|link| limbs.pair.links[link][chain]));
                found.set(end, self.end(limbs, chain, head));
            }
        }
    }

    /// The hand or foot of one limb: the bone at its end, in the chain or parented elsewhere for
    /// IK.
    fn end(&self, limbs: Limbs<'_>, chain: usize, head: Option<usize>) -> Option<usize> {
        let (tree, pair) = (self.tree, limbs.pair);
        let own = pair.links.get(limbs.end).map(|link| link[chain]);
        if let Some(own) = own.filter(|&bone| !tree.is_marker(bone)) {
            // The chain may end in a heel bone, with the main foot bone parented elsewhere.
            let is_main = |&bone: &usize| {
                tree[bone].at.distance(tree[own].at) < 0.01 * pair.length
                    && tree[bone].flesh > tree[own].bulk
                    && !self.is_in_limb(bone)
            };
            return tree.bones.iter().copied().find(is_main).or(Some(own));
        }
        let (ends, piece) = (pair.points[limbs.end], pair.span(limbs.lower?, limbs.end));
        let miss = |bone: usize| tree[bone].at.distance(ends[chain]);
        let is_loose = |&bone: &usize| {
            let is_end =
                if tree.skinned { tree[bone].flesh > 0.0 } else { tree[bone].name.is(Word::End) };
            is_end
                && miss(bone) < (0.6 * piece).min(tree[bone].at.distance(ends[1 - chain]))
                && !tree.is_marker(bone)
                && !self.is_in_limb(bone)
                && !tree.holds(bone, pair.roots()[0])
                && !head.is_some_and(|head| tree.holds(bone, head) || tree.holds(head, bone))
                && !tree[bone].name.is(Word::Extra)
        };
        best(tree.bones.iter().copied().filter(is_loose), |&bone| -miss(bone))
    }
}
