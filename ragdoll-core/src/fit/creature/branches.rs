//! Classifies a creature's bones as trunk, limbs, or bones that only shape the skin.

use super::body::Body;
use crate::fit::find::Stuff;
use crate::fit::flesh::{bounds, distance_to};
use glam::Vec3;

/// The most siblings among which a limb's twin is looked for.
const MOST_SIBLINGS: usize = 32;
/// Distances from the trunk's axis, in trunk radii. A branch that stays within `BELLY` is a belly,
/// and a limb's joint within `SOCKET` is its hip or shoulder.
const BELLY: f32 = 1.5;
const SOCKET: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Branch {
    /// The spine, with any neck and tail.
    Trunk,
    /// The main chain of a limb that has a twin, with that limb's length in metres.
    Limb(f32),
    /// A bone that moves flesh of its parent's part, such as a belly, a jaw or a collar bone.
    Shaping,
    /// A side branch of a limb, such as a toe or a feather.
    Fringe,
}

/// Lists have an entry for every bone.
pub(super) struct Branches {
    pub kinds: Vec<Branch>,
    /// The length of the longest chain that starts at the bone, in metres.
    pub reach: Vec<f32>,
    /// The number of bones in the bone's subtree, including itself.
    counts: Vec<usize>,
    /// The diagonal of the trunk's bounding box. A wingspan says nothing of how long a neck is.
    pub size: f32,
}

impl Branches {
    pub fn new(body: &Body<'_>) -> Self {
        let Body { joints, tips, children, .. } = body;
        let (mut reach, mut counts) = (vec![0.0; joints.len()], vec![1; joints.len()]);
        for bone in body.bones().rev() {
            counts[bone] += children[bone].iter().map(|&it| counts[it]).sum::<usize>();
            let beyond =
                children[bone].iter().map(|&it| joints[it].distance(joints[bone]) + reach[it]);
            reach[bone] = beyond.fold(tips[bone].distance(joints[bone]), f32::max);
        }
        let mut own = Self { kinds: vec![Branch::Trunk; joints.len()], reach, counts, size: 0.0 };
        for bone in body.bones() {
            match own.kinds[bone] {
                Branch::Trunk => own.classify_fork(body, bone),
                Branch::Limb(length) => own.continue_limb(body, bone, length),
                Branch::Shaping | Branch::Fringe => {
                    let kind = own.kinds[bone];
                    children[bone].iter().for_each(|&child| {
                        own.kinds[child] =
                            if own.kinds[child] == Branch::Trunk { kind } else { own.kinds[child] }
                    });
                }
            }
        }
        let trunk = body.bones().filter(|&bone| own.kinds[bone] == Branch::Trunk);
        let (low, high) = bounds(trunk.flat_map(|bone| [joints[bone], tips[bone]]));
        own.size = low.distance(high).max(0.3 * body.size);
        own
    }

    /// Classifies the children of a bone of the trunk.
    fn classify_fork(&mut self, body: &Body<'_>, fork: usize) {
        let children = &body.children[fork];
        let (limbs, others): (Vec<usize>, Vec<usize>) =
            children.iter().partition(|&&it| self.has_twin(body, children, it));
        let spine = others.iter().copied().max_by(|&a, &b| self.reach[a].total_cmp(&self.reach[b]));
        let girth = Girth::new(body, fork, spine);
        for bone in limbs {
            self.start_limb(body, bone, &girth);
        }
        for bone in others {
            let is_belly = Some(bone) != spine
                && body
                    .family(bone)
                    .all(|it| body.clouds[it].iter().all(|&at| girth.holds(at, BELLY)));
            let is_firm =
                body.stuff[bone] == Some(Stuff::Firm) && self.reach[bone] < 0.25 * body.size;
            if is_firm || (is_belly && girth.radius > 0.0) {
                self.kinds[bone] = Branch::Shaping;
            }
        }
    }

    fn has_twin(&self, body: &Body<'_>, siblings: &[usize], bone: usize) -> bool {
        let is_like = |&other: &usize| {
            let offset = |it: usize| {
                body.hierarchy
                    .parent(it)
                    .map_or(0.0, |above| body.joints[it].distance(body.joints[above]))
            };
            let gaps = [
                self.reach[other] - self.reach[bone],
                body.joints[other].y - body.joints[bone].y,
                offset(other) - offset(bone),
            ];
            other != bone
                && gaps.iter().all(|gap| gap.abs() < 0.1 * self.reach[bone])
                && self.counts[other] == self.counts[bone]
        };
        siblings.iter().take(MOST_SIBLINGS).any(is_like)
    }

    /// A limb starts at its last joint that is inside the trunk.
    fn start_limb(&mut self, body: &Body<'_>, mut bone: usize, girth: &Girth) {
        if body.stuff[bone] == Some(Stuff::Firm) {
            return self.kinds[bone] = Branch::Shaping;
        }
        // A collar bone that starts on the spine may end a little outside.
        let radii =
            |bone: usize| if girth.holds(body.joints[bone], 0.2) { 2.0 * SOCKET } else { SOCKET };
        while let Some(next) =
            self.longest(body, bone).filter(|&it| girth.holds(body.joints[it], radii(bone)))
        {
            self.kinds[bone] = Branch::Shaping;
            bone = next;
        }
        self.kinds[bone] = Branch::Limb(self.reach[bone]);
    }

    fn continue_limb(&mut self, body: &Body<'_>, bone: usize, length: f32) {
        let main = self.longest(body, bone);
        for &child in &body.children[bone] {
            let is_limb = Some(child) == main || self.reach[child] > 0.6 * length;
            self.kinds[child] = if is_limb { Branch::Limb(length) } else { Branch::Fringe };
        }
    }

    /// The child that starts the longest chain.
    fn longest(&self, body: &Body<'_>, bone: usize) -> Option<usize> {
        let reach =
            |child: usize| body.joints[child].distance(body.joints[bone]) + self.reach[child];
        body.children[bone].iter().copied().max_by(|&a, &b| reach(a).total_cmp(&reach(b)))
    }
}

/// The trunk around a fork: a polyline of joints, and the skin's radius about that line. With no
/// skin, it contains no point.
struct Girth {
    line: Vec<Vec3>,
    radius: f32,
}

impl Girth {
    /// `spine` is the child of the `fork` that the trunk goes on through.
    fn new(body: &Body<'_>, fork: usize, spine: Option<usize>) -> Self {
        let above = body.hierarchy.parent(fork).filter(|&it| body.inside[it]);
        let onward = std::iter::successors(spine, |&it| body.children[it].first().copied()).take(2);
        let bones: Vec<usize> = above.into_iter().chain([fork]).chain(onward).collect();
        let mut girth =
            Self { line: bones.iter().map(|&it| body.joints[it]).collect(), radius: 0.0 };
        let skin = bones.iter().take(bones.len().max(2) - 1).flat_map(|&it| &body.clouds[it]);
        let mut gaps: Vec<f32> = skin.map(|&at| girth.distance(at)).collect();
        gaps.sort_by(f32::total_cmp);
        girth.radius = gaps.get(gaps.len() * 9 / 10).copied().unwrap_or(0.0);
        girth
    }

    fn distance(&self, point: Vec3) -> f32 {
        let gaps = self.line.windows(2).map(|ends| distance_to([ends[0], ends[1]], point));
        gaps.fold(point.distance(self.line[0]), f32::min)
    }

    fn holds(&self, point: Vec3, radii: f32) -> bool {
        self.distance(point) < radii * self.radius
    }
}
