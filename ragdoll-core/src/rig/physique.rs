//! The legs and arms that a figure stands on and reaches with.
//!
//! Lengths are in standing heights, so they hold at any size. The body's axes are X to its left, Y
//! up and Z ahead.

use super::anatomy::Anatomy;
use super::capsules::Rod;
use super::validate::Tree;
use crate::desc::{JointDesc, JointKind, RagdollDesc};
use crate::frame::Frame;
use crate::math;
use glam::{Quat, Vec3};

/// A shoulder's least sideways distance from the spine, in standing heights.
const SHOULDER: f32 = 0.08;
/// The most legs that a figure stands on. Any others are held as they are at rest.
pub(crate) const MOST_LEGS: usize = 8;
/// A ball this near the ground at rest is part of a foot.
const FOOT_HEIGHT: f32 = 0.03;
/// How far a person's sole reaches behind and ahead of the ball of the heel.
const HEEL: f32 = 0.07;
const TOES: f32 = 0.17;
/// The least bend that shows which way a knee points, in radians.
const CLEAR_BEND: f32 = 0.4;
/// The least and greatest bend of a knee, in radians.
const BENDS: [f32; 2] = [0.05, 2.5];

/// A chain of parts that turns at its top and folds at one hinge. Its other joints stay as they are
/// at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    pub parent: usize,
    pub top: usize,
    pub knee: Option<usize>,
    pub last: usize,
    /// The limb's parts, as a bit mask.
    pub parts: u64,
    /// The ball at the heel or hand: its centre in the last part's frame, and its radius.
    pub tip: Vec3,
    pub radius: f32,
    /// In the top part's frame: the knee's position, the axis that it folds about, and the vector
    /// from knee to tip when the limb is straight.
    upper: Vec3,
    pub axis: Vec3,
    lower: Vec3,
    /// The knee's rotation on its parent when it is straight, and the sign of a fold about its X
    /// axis.
    straight: Quat,
    fold: f32,
    /// The top joint's height above the tip when standing, and its distance from the tip when the
    /// limb is straight.
    pub stature: f32,
    pub length: f32,
    /// The top part's rotation in the body's axes when the limb hangs.
    pub hanging: Quat,
    /// Where a leg's tip stands, as a horizontal offset from the centre of mass.
    pub home: Vec3,
    /// 1 on the left, and -1 on the right.
    pub side: f32,
    /// Legs of one team, 0 or 1, step together.
    pub team: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Physique {
    pub legs: Vec<Limb>,
    /// A person's arms, left first. Other creatures have none.
    pub arms: Vec<Limb>,
    /// Each part's rotation at rest, in the body's axes.
    pub rest: Vec<Quat>,
    /// The torso and its ancestors, without the root.
    pub spine: Vec<usize>,
    /// Only a person has one.
    pub head: Option<usize>,
    /// The parts ahead of both the torso's origin and the centre of mass, other than legs and the
    /// root: a beast's neck and head.
    pub neck: Vec<usize>,
    /// Half the width and half the length of a sole, and how far its middle is ahead of the tip.
    pub sole: Vec3,
}

impl Limb {
    /// The vector from top joint to tip, in the top part's frame, at this `bend` in radians.
    fn span(&self, bend: f32) -> Vec3 {
        self.upper + math::rotate(math::from_scaled_axis(self.axis * bend), self.lower)
    }

    /// The knee's rotation on its parent at this `bend`.
    pub fn bent(&self, bend: f32) -> Quat {
        math::compose(self.straight, math::from_scaled_axis(Vec3::X * (self.fold * bend)))
    }

    /// Two-bone IK. Returns the top part's rotation and the knee's bend that put the tip at `way`
    /// from the top joint, or as near as possible, with the knee folding about `axis`.
    pub fn solve(&self, way: Vec3, axis: Vec3) -> (Quat, f32) {
        let along = self.upper.dot(self.axis) * self.lower.dot(self.axis);
        let squares =
            way.length_squared() - self.upper.length_squared() - self.lower.length_squared();
        let cos = (0.5 * squares - along) / (self.upper.dot(self.lower) - along).max(1e-9);
        let bend = libm::acosf(cos.clamp(-1.0, 1.0)).clamp(BENDS[0], BENDS[1]);
        let own = math::from_y_and_x(self.span(bend), self.axis);
        (math::compose(math::from_y_and_x(way, axis), own.conjugate()), bend)
    }
}

/// A rig's rest pose in the body's axes, with the origin at its centre of mass.
struct Rest<'a> {
    desc: &'a RagdollDesc,
    tree: &'a Tree,
    anatomy: &'a Anatomy,
    /// Standing heights per metre.
    unit: f32,
    frames: Vec<Frame>,
    /// The ends of the capsules: each one's part, its centre in that part's frame, and its radius.
    balls: Vec<(usize, Vec3, f32)>,
}

impl Physique {
    /// `centres` are the parts' centres of mass and `rods` their world capsules, each in its part's
    /// frame.
    pub fn new(
        desc: &RagdollDesc,
        tree: &Tree,
        anatomy: &Anatomy,
        centres: &[Vec3],
        rods: &[(usize, Rod)],
    ) -> Self {
        let rest = Rest::new(desc, tree, anatomy, centres, rods);
        let mut legs = rest.legs();
        let mut arms = rest.arms(&legs);
        let is_person = !arms.is_empty();
        let sole = match &legs[..] {
            [_, _] if is_person => biped_sole(TOES),
            [leg, _] => biped_sole(rest.toes(leg).max(TOES)),
            _ => Vec3::new(0.03, 0.03, 0.0),
        };
        // A person stands on the middle of the soles. A beast's thighs may not swing far enough for
        // that.
        rest.pair_up(&mut legs, sole, if is_person { 0.0 } else { 0.5 * sole.y });
        rest.pair_up(&mut arms, sole, 0.0);
        if is_person {
            legs.iter_mut().for_each(|leg| rest.hang_straight(leg, Vec3::X));
            arms.iter_mut().for_each(|arm| rest.hang_straight(arm, Vec3::NEG_X));
        }
        Self {
            legs,
            arms,
            rest: rest.frames.iter().map(|frame| math::normalize(frame.rotation)).collect(),
            spine: rest.spine(),
            head: rest.head(centres).filter(|_| is_person),
            neck: rest.neck(),
            sole,
        }
    }

    /// Whether a ball at `centre` on a `part` belongs to a foot, and is not the heel.
    pub fn is_toe(&self, part: usize, centre: Vec3) -> bool {
        self.legs.iter().any(|leg| {
            let way = math::rotate(self.rest[leg.last], centre - leg.tip);
            leg.last == part && way.with_y(0.0).length() > FOOT_HEIGHT.max(way.y)
        })
    }
}

/// [`Physique::sole`], for a foot whose `toes` reach this far.
fn biped_sole(toes: f32) -> Vec3 {
    Vec3::new(0.05, toes.midpoint(HEEL), toes.midpoint(-HEEL))
}

impl<'a> Rest<'a> {
    fn new(
        desc: &'a RagdollDesc,
        tree: &'a Tree,
        anatomy: &'a Anatomy,
        centres: &[Vec3],
        rods: &[(usize, Rod)],
    ) -> Self {
        let unit = anatomy.standing_height.max(1e-6).recip();
        let moments =
            desc.parts.iter().zip(centres).map(|(part, &at)| part.frame().to_outer(at) * part.mass);
        let centre = moments.sum::<Vec3>() / desc.mass();
        // A flat figure is built facing +X.
        let facing = if desc.flat { math::arc(Vec3::X, Vec3::Z) } else { Quat::IDENTITY };
        let frames = desc.parts.iter().map(|part| {
            Frame { position: (part.position - centre) * unit, rotation: part.rotation }
                .turned(facing)
        });
        let balls = rods.iter().flat_map(|(part, rod)| {
            [rod.from, rod.to].map(|end| (*part, end * unit, rod.radius * unit))
        });
        Self { desc, tree, anatomy, unit, frames: frames.collect(), balls: balls.collect() }
    }

    fn parent(&self, part: usize) -> Option<usize> {
        self.tree.joint_of[part].map(|joint| self.desc.joints[joint].parent)
    }

    fn is_leg(&self, part: usize) -> bool {
        self.anatomy.leg_parts >> part & 1 == 1
    }

    fn is_upper_arm(&self, part: usize) -> bool {
        let torso = self.anatomy.torso;
        // An arm may have been cut at the elbow, or modelled with none.
        let is_stump = self.parent(part) == Some(torso)
            && !self.is_leg(part)
            && self.desc.joints.iter().all(|joint| joint.parent != part)
            && (self.frames[part].position - self.frames[torso].position).x.abs() > SHOULDER;
        self.anatomy.upper_arms.contains(part) || is_stump
    }

    /// The legs that the figure stands on: at least two, or none.
    fn legs(&self) -> Vec<Limb> {
        let joints = self.desc.joints.iter();
        let hips = joints.filter(|joint| self.is_leg(joint.child) && !self.is_leg(joint.parent));
        let mut legs: Vec<_> = hips.filter_map(|joint| self.limb(joint.child, true)).collect();
        // A tail may reach the ground too, but has no knee.
        if legs.iter().filter(|leg| leg.knee.is_some()).count() >= 2 {
            legs.retain(|leg| leg.knee.is_some());
        }
        legs.extend(self.raised_paw(&legs));
        legs.truncate(if legs.len() < 2 { 0 } else { MOST_LEGS });
        legs
    }

    /// The arms of a person: a figure with two `legs`, and one or two shoulders upright over its
    /// hips. Any other figure gets none.
    fn arms(&self, legs: &[Limb]) -> Vec<Limb> {
        let tops = (0..self.desc.parts.len()).filter(|&part| self.is_upper_arm(part));
        let mut arms: Vec<_> = tops.filter_map(|top| self.limb(top, false)).collect();
        let is_erect = |arm: &Limb| {
            let from_hip = self.frames[arm.top].position - self.frames[legs[0].top].position;
            from_hip.with_x(0.0).normalize_or_zero().y > 0.8
        };
        if legs.len() != 2 || arms.len() > 2 || !arms.iter().all(is_erect) {
            arms.clear();
        }
        arms
    }

    fn spine(&self) -> Vec<usize> {
        let lineage = std::iter::successors(Some(self.anatomy.torso), |&part| self.parent(part));
        lineage.take_while(|&part| part != self.tree.order[0]).collect()
    }

    /// The highest child of the torso that is not a limb.
    fn head(&self, centres: &[Vec3]) -> Option<usize> {
        let is_candidate = |&part: &usize| {
            self.parent(part) == Some(self.anatomy.torso)
                && !self.is_leg(part)
                && !self.is_upper_arm(part)
        };
        let height = |part: &usize| self.frames[*part].to_outer(centres[*part] * self.unit).y;
        let candidates = (0..self.desc.parts.len()).filter(is_candidate);
        candidates.max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    fn neck(&self) -> Vec<usize> {
        let (root, torso) = (self.tree.order[0], self.anatomy.torso);
        let is_neck = |&part: &usize| {
            !self.is_leg(part)
                && part != root
                && part != torso
                && self.frames[part].position.z > self.frames[torso].position.z.max(0.0)
        };
        (0..self.desc.parts.len()).filter(is_neck).collect()
    }

    /// Makes a person's `limb` hang straight down, with its hinge along `axis`.
    fn hang_straight(&self, limb: &mut Limb, axis: Vec3) {
        limb.hanging = limb.solve(Vec3::NEG_Y * limb.length, axis).0;
        // A person may have been modelled with the legs apart.
        let tip = self.frames[limb.last].to_outer(limb.tip);
        limb.stature = self.frames[limb.top].position.distance(tip);
    }

    /// The limb that starts at `top`, following each part's first child.
    fn limb(&self, top: usize, is_leg: bool) -> Option<Limb> {
        let (frames, joints) = (&self.frames, &self.desc.joints);
        let below = |part: usize| joints.iter().find(|joint| joint.parent == part);
        let chain = || std::iter::successors(below(top), |joint| below(joint.child));
        let last = chain().last().map_or(top, |joint| joint.child);
        let (tip, radius) = self.tip(last, is_leg)?;
        let reach = frames[top].to_local(frames[last].to_outer(tip));
        let rigid = Limb {
            parent: self.parent(top)?,
            top,
            knee: None,
            last,
            parts: chain().fold(1 << top, |bits, joint| bits | 1 << joint.child),
            tip,
            radius,
            upper: reach,
            axis: math::rotate(frames[top].rotation.conjugate(), Vec3::X),
            lower: Vec3::ZERO,
            straight: Quat::IDENTITY,
            fold: 1.0,
            stature: frames[top].position.y - frames[last].to_outer(tip).y,
            length: reach.length(),
            hanging: math::normalize(frames[top].rotation),
            home: frames[last].to_outer(tip).with_y(0.0),
            side: 1.0,
            team: 0,
        };
        let hinge = chain().find_map(|joint| match joint.kind {
            JointKind::Hinge { bend } => Some((joint, 1.0_f32.copysign(bend.middle()))),
            JointKind::Ball { .. } => None,
        });
        Some(hinge.map_or(rigid, |(joint, fold)| self.with_knee(rigid, joint, fold)))
    }

    /// The centre and radius of the heel or hand on a limb's `last` part.
    fn tip(&self, last: usize, is_leg: bool) -> Option<(Vec3, f32)> {
        let balls = || self.balls.iter().filter(|ball| ball.0 == last);
        let bottom = |ball: &(usize, Vec3, f32)| self.frames[last].to_outer(ball.1).y - ball.2;
        let ground = balls().map(bottom).fold(f32::MAX, f32::min);
        // The heel is the foot's ball that is most nearly in line with the shank. The hand is the
        // ball farthest from the part's origin.
        let rank = |ball: &(usize, Vec3, f32)| {
            if is_leg { ball.1.with_y(0.0).length() + 3.0 * bottom(ball) } else { -ball.1.length() }
        };
        let near = balls().filter(|ball| !is_leg || bottom(ball) < ground + FOOT_HEIGHT);
        let &(_, tip, radius) = near.min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        Some((tip, radius))
    }

    /// Divides a `rigid` limb at a hinge `joint`. `fold` is the sign of the middle of the hinge's
    /// range.
    fn with_knee(&self, rigid: Limb, joint: &JointDesc, fold: f32) -> Limb {
        let (top, knee, reach) = (self.frames[rigid.top], self.frames[joint.child], rigid.upper);
        let axis =
            math::rotate(math::compose(top.rotation.conjugate(), knee.rotation), Vec3::X * fold);
        let upper = top.to_local(knee.position);
        let [above, under] = [upper, reach - upper].map(|it| it - axis * it.dot(axis));
        let bend = libm::atan2f(above.cross(under).dot(axis), above.dot(under));
        // A knee that is clearly bent at rest folds that way, however its range lies.
        let way = if bend < -CLEAR_BEND { -1.0 } else { 1.0 };
        let (axis, fold, bend) = (axis * way, fold * way, bend * way);
        let lower = math::rotate(math::from_scaled_axis(axis * -bend), reach - upper);
        let at_rest = math::compose(self.frames[joint.parent].rotation.conjugate(), knee.rotation);
        let limb = Limb {
            knee: Some(joint.child),
            upper,
            axis,
            lower,
            straight: at_rest,
            fold,
            length: (upper + lower).length(),
            ..rigid
        };
        Limb { straight: math::normalize(limb.bent(-bend)), ..limb }
    }

    /// How far the foot of a `leg` reaches ahead of its tip.
    fn toes(&self, leg: &Limb) -> f32 {
        let ahead = |point: Vec3| self.frames[leg.last].to_outer(point).z;
        let balls = self.balls.iter().filter(|ball| ball.0 == leg.last);
        balls.map(|ball| ahead(ball.1) + ball.2 - ahead(leg.tip)).fold(0.0, f32::max)
    }

    /// The fourth leg of an animal that stands on these three `legs`, as it would be on the ground.
    fn raised_paw(&self, legs: &[Limb]) -> Option<Limb> {
        let is_lone = |leg: &&Limb| {
            legs.len() == 3 && legs.iter().filter(|it| it.parent == leg.parent).count() == 1
        };
        let twin = legs.iter().find(is_lone)?;
        let others = self
            .desc
            .joints
            .iter()
            .filter(|joint| joint.parent == twin.parent && joint.child != twin.top);
        let apart = |limb: &Limb| {
            self.frames[limb.top]
                .position
                .with_x(0.0)
                .distance(self.frames[twin.top].position.with_x(0.0))
        };
        let alike = others
            .filter_map(|joint| self.limb(joint.child, false))
            .filter(|it| it.knee.is_some() && apart(it) < 0.3);
        let paw = alike.min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let [own, other] = [paw.top, twin.top].map(|top| self.frames[top].position);
        let axis = math::rotate(twin.hanging, twin.axis);
        let (home, stature) =
            (twin.home.with_x(own.x + other.x - twin.home.x), twin.stature.min(paw.length));
        Some(Limb {
            home,
            stature,
            hanging: paw.solve(Vec3::NEG_Y * stature, Vec3::X * axis.x).0,
            ..paw
        })
    }

    /// Assigns sides, teams and standing positions to `limbs`, and sorts them from left to right.
    /// Two legs keep their rest stance if it puts the centre of mass within `tolerance` of the
    /// middle of the `sole`.
    fn pair_up(&self, limbs: &mut [Limb], sole: Vec3, tolerance: f32) {
        limbs.sort_by(|a, b| b.home.x.total_cmp(&a.home.x));
        let (count, middle) =
            (limbs.len(), limbs.iter().map(|it| it.home.x).sum::<f32>() / limbs.len() as f32);
        for (index, limb) in limbs.iter_mut().enumerate() {
            let is_left = if count == 2 { index == 0 } else { limb.home.x > middle };
            limb.side = if is_left { 1.0 } else { -1.0 };
        }
        for index in 0..count {
            let Limb { home, side, .. } = limbs[index];
            let ahead = limbs.iter().filter(|it| it.side == side && it.home.z > home.z).count();
            limbs[index].team = (ahead + usize::from(side < 0.0)) % 2;
        }
        for index in 0..count {
            let Limb { side, radius, top, team, parent, .. } = limbs[index];
            // A quadruped that was modelled in mid-stride stands square.
            let twin = (index + 1..count).find(|&it| {
                count == 4
                    && limbs[it].parent == parent
                    && limbs[it].side != side
                    && limbs[it].team != team
            });
            if let Some(twin) = twin {
                let z = limbs[index].home.z.midpoint(limbs[twin].home.z);
                (limbs[index].home.z, limbs[twin].home.z) = (z, z);
            } else if count == 2 {
                let width = self.frames[top].position.x.abs().max(radius + sole.x)
                    * f32::from(!self.desc.flat);
                let z = (limbs[index].home.z + sole.z).max(-tolerance).min(tolerance) - sole.z;
                limbs[index].home = Vec3::new(side * width, 0.0, z);
            }
        }
    }
}
