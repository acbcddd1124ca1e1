//! Takes one dangle through a step: a damped pendulum on a joint that the figure moves.
//!
//! Lengths are at the rig's own size, and vectors are along the world's axes unless they say
//! otherwise.

use crate::limits::MAX_RIG_SIZE;
use crate::math;
use crate::pose::{Cluster, Link, Outline, Swing};
use crate::skeleton::DangleKind;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2};

/// The gravity that a dangle's stiffness is measured against, in m/s².
const EARTH: f32 = 9.81;
/// A dangle's damping ratio, and its natural frequency at full muscle strength, in rad/s.
const DAMPING: f32 = 0.6;
const TONED: f32 = 32.0;
/// The highest speeds of swinging, of escaping a jam, and of gear returning to its place, in rad/s.
const FASTEST: f32 = 25.0;
const ESCAPING: f32 = 15.0;
const RETURNING: f32 = 1.5;
/// The most corrections out of contact in one step, and the largest one, in radians.
const ROUNDS: usize = 5;
const LARGEST_TURN: f32 = 0.35;
/// As shares of a dangle's reach: the allowed penetration, and the depth that counts as a jam.
const SLOP: f32 = 0.002;
const JAMMED: f32 = 0.03;
/// The steps that a resting dangle skips between checks.
const IDLE_STEPS: u8 = 3;

/// A plane that one cluster must stay in front of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Barrier {
    pub cluster: usize,
    pub normal: Vec3,
    /// The plane's distance from the link's joint, along the normal.
    pub offset: f32,
}

/// What a link hangs from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mount {
    /// The link's rotation with no swing.
    pub neutral: Quat,
    /// The velocity of the link's joint.
    pub velocity: Vec3,
    pub gravity: Vec3,
    /// The strength of the muscles that hold the link up, 0 to 1.
    pub strength: f32,
}

pub(crate) struct Pendulum<'a> {
    pub link: &'a Link,
    pub outline: &'a Outline,
    /// The clusters of all links.
    pub clusters: &'a [Cluster],
    pub mount: Mount,
}

/// The point that is deepest behind a barrier, from the link's joint.
#[derive(Clone, Copy, Default)]
struct Depth {
    depth: f32,
    arm: Vec3,
    normal: Vec3,
}

#[inline(always)]
fn rotate(turn: Quat, vector: Vec3) -> Vec3 {
    math::rotate_wide(turn, vector.into()).into()
}

/// `turn`, rotated further by a rotation vector well under a radian long. Not normalised.
#[inline]
fn turned(turn: Quat, by: Vec3) -> Quat {
    math::compose_wide(Quat::from_vec4((by * 0.5).extend(1.0)), turn)
}

/// The approximate rotation vector from one rotation to another.
#[inline]
fn between(from: Quat, to: Quat) -> Vec3 {
    let turn = math::compose_wide(to, from.conjugate());
    turn.xyz() * 2.0_f32.copysign(turn.w)
}

impl Pendulum<'_> {
    /// Advances a `swing` by `time`, ignoring contacts.
    #[inline]
    pub fn predict(&self, swing: &mut Swing, time: f32) {
        let (Outline { centre, gyration, .. }, Mount { neutral, velocity, gravity, strength }) =
            (*self.outline, self.mount);
        let (turn, inward) = (swing.turn[0], neutral.conjugate());
        let jolt = velocity - swing.velocity.replace(velocity).unwrap_or(velocity);
        let bent = between(Quat::IDENTITY, turn);
        let change = if let Some(goal) = swing.escape {
            let way = between(turn, goal);
            swing.escape = swing.escape.filter(|_| way.length() > ESCAPING * time);
            way.clamp_length_max(ESCAPING * time)
        } else if self.link.kind == DangleKind::Gear {
            -bent.clamp_length_max(RETURNING * time)
        } else {
            let (slack, level) =
                ((1.0 - strength) * (1.0 - strength), EARTH * centre.length() / gyration);
            let kick = rotate(turn, centre).cross(rotate(inward, gravity * time - jolt))
                * (slack / gyration);
            let spring = self.link.stiffness * level + TONED * TONED * strength * strength;
            let damping = 2.0 * DAMPING * (spring + level).sqrt();
            let spin = rotate(inward, swing.spin) + kick - bent * (spring * time);
            (spin * (time / (1.0 + (damping + spring * time) * time)))
                .clamp_length_max((FASTEST * time).min(1.0))
        };
        swing.turn[0] = self.limit(turned(turn, change));
    }

    /// Returns the translation that lifts a hanging chain's root out of the `barriers`, which no
    /// rotation could do, and makes them relative to the lifted root.
    pub fn lift(&self, barriers: &mut [Barrier]) -> Vec3 {
        let deepest = barriers.iter().max_by(|a, b| a.offset.total_cmp(&b.offset));
        let is_root = self.link.kind == DangleKind::Hanging && self.link.parent.is_none();
        let Some(&Barrier { normal, offset, .. }) = deepest.filter(|_| is_root) else {
            return Vec3::ZERO;
        };
        let lift = normal * (offset + self.outline.girth).clamp(0.0, MAX_RIG_SIZE);
        barriers.iter_mut().for_each(|it| it.offset -= it.normal.dot(lift));
        lift
    }

    /// Turns a predicted `swing` out of the `body`, and then out of the `scenery`, and finds its
    /// new spin.
    #[inline]
    pub fn correct(
        &self,
        swing: &mut Swing,
        before: Quat,
        [body, scenery]: [&[Barrier]; 2],
        time: f32,
    ) {
        let predicted = swing.turn[0];
        // Worn or held things are translated out of any depth that rotation leaves. Hands and feet
        // are not, since a wrist does not stretch.
        let (mut left, slips) = (Depth::default(), self.link.kind != DangleKind::Extremity);
        if swing.escape.is_none() {
            let turn = body.iter().fold(predicted, |turn, barrier| self.lean_on(turn, barrier));
            (swing.turn[0], left) = self.clear(turn, scenery, false);
            if left.depth > JAMMED * self.outline.reach {
                self.try_escape(swing, left.depth, scenery);
            }
        } else if slips {
            left = self.deepest(predicted, scenery, false);
        }
        let slip = if slips {
            left.normal * left.depth.min(2.0 * self.outline.reach).min(MAX_RIG_SIZE)
        } else {
            Vec3::ZERO
        };
        swing.slip[0] = rotate(self.mount.neutral.conjugate(), slip);
        // Any correction zeroes the spin, so a contact never adds speed.
        let (is_free, turn) = (swing.turn[0] == predicted, between(before, swing.turn[0]));
        let spin = turn * (f32::from(is_free) / time);
        swing.spin = rotate(self.mount.neutral, spin.clamp_length_max(FASTEST));
        let is_resting = swing.escape.is_none() && turn.length_squared() < SLOP * SLOP;
        swing.idle = IDLE_STEPS * u8::from(is_resting);
    }

    /// Whether a `swing` can skip a step of this `time`: it is at rest, and its part, which has
    /// this `spin`, hardly moves.
    #[inline]
    pub fn is_idle(&self, swing: &Swing, spin: Vec3, time: f32) -> bool {
        let (reach, slow) = (self.outline.reach, SLOP / time);
        swing.idle > 0
            && self.link.parent.is_none()
            && self.mount.velocity.length_squared() + spin.length_squared() * (reach * reach)
                < (slow * reach) * (slow * reach)
    }

    /// Tries the next pose in turn as a way out of a jam: one end of one range, or neutral. A foot
    /// with its toes tucked under must pass through the floor to straighten.
    fn try_escape(&self, swing: &mut Swing, depth: f32, barriers: &[Barrier]) {
        let trial = usize::from(swing.tries % 7);
        swing.tries = (trial as u8 + 1) % 7;
        let end = Vec3::AXES
            .get(trial / 2)
            .map_or(Vec3::ZERO, |&axis| axis * self.link.limits[1 - trial % 2]);
        let start = math::normalize(Quat::from_vec4(rotate(self.link.axes, end).extend(1.0)));
        let (goal, left) = self.clear(start, barriers, true);
        swing.escape = (left.depth < 0.5 * depth).then_some(goal);
    }

    /// The rotation near `turn` that penetrates the `barriers` least. If `turn` is `far` from where
    /// they were found, every barrier applies to every cluster of the link.
    fn clear(&self, mut turn: Quat, barriers: &[Barrier], far: bool) -> (Quat, Depth) {
        if barriers.is_empty() {
            return (turn, Depth::default());
        }
        let mut best = (turn, self.deepest(turn, barriers, far));
        let mut last = best.1;
        let (slop, mut before) = (SLOP * self.outline.reach, 0.0);
        for _ in 0..ROUNDS {
            // The link is clear, or a limit stops further progress.
            if last.depth < slop || (last.depth - before).abs() < slop {
                break;
            }
            (turn, before) = (self.push(turn, last), last.depth);
            last = self.deepest(turn, barriers, far);
            if last.depth < best.1.depth {
                best = (turn, last);
            }
        }
        best
    }

    /// Turns a cluster's centre out of the figure's body.
    fn lean_on(&self, turn: Quat, &Barrier { cluster, normal, offset }: &Barrier) -> Quat {
        let arm =
            rotate(math::compose_wide(self.mount.neutral, turn), self.clusters[cluster].centre);
        let depth = offset - arm.dot(normal);
        if depth > 0.0 { self.push(turn, Depth { depth, arm, normal }) } else { turn }
    }

    #[inline(always)]
    fn push(&self, turn: Quat, Depth { depth, arm, normal }: Depth) -> Quat {
        let (lever, least) = (arm.cross(normal), 0.1 * self.outline.reach);
        let by = (lever * (depth / (lever.length_squared() + least * least)))
            .clamp_length_max(LARGEST_TURN);
        self.limit(turned(turn, rotate(self.mount.neutral.conjugate(), by)))
    }

    #[inline(always)]
    fn deepest(&self, turn: Quat, barriers: &[Barrier], far: bool) -> Depth {
        let (rotation, mut deepest) =
            (math::compose_wide(self.mount.neutral, turn), Depth::default());
        let (mut met, mut last) = (None, None::<(Vec3, Vec3)>);
        for &Barrier { cluster, normal, offset } in barriers {
            // Most of a link's barriers lie on one face, so reuse the last local normal.
            let local = last
                .filter(|it| it.0 == normal)
                .map_or_else(|| rotate(rotation.conjugate(), normal), |it| it.1);
            last = Some((normal, local));
            for cluster in
                &self.clusters[if far { self.link.clusters.clone() } else { cluster..cluster + 1 }]
            {
                if offset + cluster.radius - cluster.centre.dot(local) < deepest.depth {
                    continue;
                }
                let lowest = cluster.lowest(local);
                if offset - lowest > deepest.depth {
                    (deepest.depth, deepest.normal, met) =
                        (offset - lowest, normal, Some((cluster, local, lowest)));
                }
            }
        }
        let Some((cluster, local, lowest)) = met else { return deepest };
        Depth { arm: rotate(rotation, cluster.point_at(local, lowest)), ..deepest }
    }

    /// The nearest rotation within the link's limits: a twist range and an elliptical swing cone.
    /// `turn` need not be normalised.
    #[inline(always)]
    fn limit(&self, turn: Quat) -> Quat {
        let Link { axes, limits: [least, most], .. } = *self.link;
        // Swing-twist decomposition, in tangents of half angles.
        let own =
            rotate(axes.conjugate(), turn.xyz()) * turn.w.abs().max(1e-3).copysign(turn.w).recip();
        let swing = vec2(own.x + own.z * own.y, own.z - own.x * own.y) / (1.0 + own.y * own.y);
        let range = Vec2::select(swing.cmplt(Vec2::ZERO), -least.xz(), most.xz());
        let share = (swing / range.max(Vec2::splat(1e-6))).length_squared();
        let twist = own.y.max(least.y).min(most.y);
        if share <= 1.0 && twist == own.y {
            return math::normalize(turn);
        }
        let swing = swing / share.sqrt().max(1.0);
        let own = Vec3::new(swing.x - swing.y * twist, twist, swing.y + swing.x * twist);
        math::normalize(Quat::from_vec4(rotate(axes, own).extend(1.0)))
    }
}
