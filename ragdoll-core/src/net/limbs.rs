//! A pose as quantised joint angles.
//!
//! Only angles are sent, so no bytes can stretch a body. A pose is held as *turns*: the root's
//! rotation, and every other part's in its parent's frame.

use crate::desc::{JointDesc, JointKind, PartDesc, RagdollDesc, Shape};
use crate::frame::{Frame, with_frames};
use crate::limits::MAX_PARTS;
use crate::math;
use glam::{Quat, Vec3};
use std::f32::consts::PI;

pub(super) const MOST_ANGLES: usize = 3 * (MAX_PARTS - 1);
/// The bits of each angle of a precise pose, whose range is the whole circle.
pub(super) const PRECISE_BITS: u32 = 14;
const MOST_LEVELS: u16 = 1 << PRECISE_BITS;
/// How far beyond its limits an angle can be sent, in radians: as a rule, and in a strained pose.
const MARGINS: [f32; 2] = [0.04, 0.7];

/// One number for each angle.
pub(super) type PerAngle = [u16; MOST_ANGLES];

/// A rig's joints as the codec sees them.
#[derive(Debug)]
pub(crate) struct Limbs {
    pub root: usize,
    /// A hash that differs between rigs whose updates are incompatible.
    pub tag: u16,
    /// Parents first.
    joints: Vec<Joint>,
    /// A hinge's bend; or a ball's swings about X and Z, and its twist.
    angles: Vec<Angle>,
}

#[derive(Debug)]
struct Joint {
    parent: usize,
    child: usize,
    hinge: bool,
    /// In the parent's frame: the child's origin, and its rotation with every angle at the middle
    /// of its range.
    anchor: Vec3,
    middle: Quat,
    /// The distance along the child's +Y to the point that the encoder aims, in metres.
    length: f32,
}

/// One joint angle. Both fields are rounded, so that a desc which has been through a file gives the
/// same levels.
#[derive(Debug)]
struct Angle {
    /// Half the angle's range, in radians.
    half: f32,
    /// How far an error of one radian moves the figure, in metres.
    lever: f32,
}

/// How many levels each angle has, and the margin beyond its limits.
pub(super) struct Grid {
    pub levels: PerAngle,
    margin: f32,
}

/// A part's length from its origin to its far end, and its half-thickness, in metres.
fn extent(part: &PartDesc) -> (f32, f32) {
    let of = |shape: &Shape| match *shape {
        Shape::Capsule { from, to, radius } => (from.length().max(to.length()).max(radius), radius),
        Shape::Box { size, position, .. } => {
            (position.length() + 0.5 * size.max_element(), 0.5 * size.min_element())
        }
    };
    part.shapes.iter().map(of).fold((0.0, 0.0), |a, b| (b.0.max(a.0), b.1.max(a.1)))
}

impl Joint {
    /// Returns the joint, and half the range of each of its angles.
    fn new(desc: &RagdollDesc, joint: &JointDesc) -> (Self, [f32; 3]) {
        let JointDesc { parent, child, kind, neutral, limited, .. } = *joint;
        let (above, below) = (&desc.parts[parent], &desc.parts[child]);
        let (lean, twist, halves) = match kind {
            JointKind::Hinge { bend } => (Vec3::X * bend.middle(), 0.0, [bend; 3]),
            JointKind::Ball { swing_x: x, swing_z: z, twist } => {
                (Vec3::new(x.middle(), 0.0, z.middle()), twist.middle(), [x, z, twist])
            }
        };
        let back = above.rotation.conjugate();
        let neutral = math::compose(back, neutral.unwrap_or(below.rotation));
        let leaned = math::compose(neutral, math::from_scaled_axis(lean));
        let joint = Self {
            parent,
            child,
            hinge: matches!(kind, JointKind::Hinge { .. }),
            anchor: math::rotate(back, below.position - above.position),
            middle: math::normalize(leaned),
            length: extent(below).0,
        };
        // Twist is counted from the leaned frame, so a lopsided range is widened to lie evenly
        // about it.
        let halves = halves.map(|range| if limited { range.half_width() } else { PI });
        (joint, [halves[0], halves[1], (halves[2] + twist.abs()).min(PI)])
    }

    fn angle_count(&self) -> usize {
        if self.hinge { 1 } else { 3 }
    }
}

impl Limbs {
    /// `desc` must be a rig's, and so valid.
    pub fn new(desc: &RagdollDesc) -> Self {
        let is_root = |&part: &usize| desc.joints.iter().all(|joint| joint.child != part);
        let root = (0..desc.parts.len()).find(is_root).unwrap_or(0);
        let under = |part| {
            let children = desc.joints.iter().filter(move |joint| joint.parent == part);
            children.map(|joint| Joint::new(desc, joint))
        };
        let (mut joints, mut next): (Vec<_>, _) = (under(root).collect(), 0);
        while let Some((joint, _)) = joints.get(next) {
            joints.extend(under(joint.child));
            next += 1;
        }
        // A stub that was aimed by its own end would swing wildly to make up for its parent's
        // error.
        let longest = joints.iter().fold(0.0, |longest, (joint, _)| joint.length.max(longest));
        joints.iter_mut().for_each(|(joint, _)| joint.length = joint.length.max(0.4 * longest));

        let mut hash = 0x811c_9dc5_u32;
        let mut note = |value: f32| {
            let whole = libm::roundf(value);
            hash = (hash ^ whole as i32 as u32).wrapping_mul(0x9e37_79b1).rotate_left(15);
            whole
        };
        desc.parts.iter().for_each(|part| _ = note(extent(part).0 * 256.0));
        let mut angles = vec![];
        for (joint, halves) in &joints {
            let (mut swing, mut twist) = (joint.length, 0.5 * extent(&desc.parts[joint.child]).1);
            for (below, _) in joints.iter().filter(|(below, _)| below.parent == joint.child) {
                swing += 0.3 * below.length;
                twist += 0.7 * below.anchor.with_y(0.0).length() + 0.5 * below.length;
            }
            for (half, lever) in halves.iter().zip([swing, swing, twist]).take(joint.angle_count())
            {
                angles.push(Angle {
                    half: note(half * 256.0) / 256.0,
                    lever: libm::exp2f(note(libm::log2f(lever) * 8.0) / 8.0),
                });
            }
            let [x, y] = [Vec3::X, Vec3::Y].map(|axis| math::rotate(joint.middle, axis) * 16.0);
            let links = Vec3::new(joint.parent as f32, joint.child as f32, joint.hinge.into());
            let all = [links, joint.anchor * 256.0, x, y].into_iter().flat_map(|v| v.to_array());
            all.for_each(|value| _ = note(value));
        }
        let joints = joints.into_iter().map(|(joint, _)| joint).collect();
        Self { root, tag: (hash ^ hash >> 16) as u16, joints, angles }
    }

    pub fn part_count(&self) -> usize {
        self.joints.len() + 1
    }

    pub(super) fn angle_count(&self) -> usize {
        self.angles.len()
    }

    /// The default limb bytes: 8 for every 22 angles, as a humanoid has, and two bits more for each
    /// unlimited angle.
    pub fn usual_bytes(&self) -> u8 {
        let free = self.angles.iter().filter(|angle| angle.half > 3.0).count();
        ((self.angles.len() * 8).div_ceil(22) + free / 4) as u8
    }

    pub(super) fn precise_grid(&self) -> Grid {
        Grid { levels: [MOST_LEVELS; MOST_ANGLES], margin: PI }
    }

    /// Shares out `bytes` so that one level of any angle moves the figure by about the same
    /// distance.
    pub(super) fn grid(&self, bytes: u8, strained: bool) -> Grid {
        let mut grid = Grid { levels: [1; MOST_ANGLES], margin: MARGINS[usize::from(strained)] };
        // The product of the levels is kept scaled down, so that 255 bytes fit an `f64`.
        let one = libm::scalbn(1.0, -1020);
        let room = libm::scalbn(1.0 - 1e-9, 8 * i32::from(bytes) - 1020);
        let mut cut = |density: f32| {
            self.angles.iter().zip(&mut grid.levels).fold(one, |product, (angle, levels)| {
                let wanted = density * (angle.half + grid.margin).min(PI) * angle.lever + 0.5;
                *levels = (wanted as u16).clamp(1, MOST_LEVELS);
                product * f64::from(*levels)
            })
        };
        let (mut low, mut high) = (1e-4_f32, 1e9_f32);
        for _ in 0..14 {
            let between = (low * high).sqrt();
            if cut(between) <= room { low = between } else { high = between }
        }
        let mut product = cut(low);
        for levels in grid.levels[..self.angles.len()].iter_mut().filter(|n| **n < MOST_LEVELS) {
            let more = product / f64::from(*levels) * f64::from(*levels + 1);
            if more <= room {
                (product, *levels) = (more, *levels + 1);
            }
        }
        grid
    }

    /// The angle between two levels.
    fn step(&self, grid: &Grid, angle: usize) -> f32 {
        2.0 * (self.angles[angle].half + grid.margin).min(PI) / f32::from(grid.levels[angle])
    }

    fn value(&self, grid: &Grid, angle: usize, digit: u16) -> f32 {
        (f32::from(digit) + 0.5 - 0.5 * f32::from(grid.levels[angle])) * self.step(grid, angle)
    }

    /// Writes the `digits` nearest to the pose of `parts`, which are joined, given the `root`
    /// rotation that will be decoded. Each part is aimed at its true far end from where its parent
    /// will be drawn, so errors do not add up along a limb.
    ///
    /// Returns the sum of the far ends' errors, in metres, and whether an angle was well out of
    /// range.
    pub(super) fn quantise(
        &self,
        grid: &Grid,
        parts: &[Frame],
        root: Quat,
        digits: &mut PerAngle,
    ) -> (f32, bool) {
        let (mut angle, mut error, mut clipped) = (0, 0.0, false);
        let mut round = |wanted: f32| {
            let (step, levels) = (self.step(grid, angle), grid.levels[angle]);
            digits[angle] = ((wanted / step + 0.5 * f32::from(levels)) as u16).min(levels - 1);
            let value = self.value(grid, angle, digits[angle]);
            clipped |= (value - wanted).abs() > 1.5 * step;
            angle += 1;
            value
        };
        with_frames(parts.len(), |drawn| {
            drawn[self.root] = Frame { rotation: root, ..parts[self.root] };
            for joint in &self.joints {
                let (parent, truth) = (drawn[joint.parent], parts[joint.child]);
                let mut child = Frame {
                    position: parent.to_outer(joint.anchor),
                    rotation: math::compose(parent.rotation, joint.middle),
                };
                let end = Vec3::Y * joint.length;
                let aim = child.to_local(truth.to_outer(end));
                let mut turn = |rotation: Quat, by: Vec3| {
                    child.rotation = math::compose(rotation, math::from_scaled_axis(by));
                    child.rotation
                };
                let middle = math::compose(parent.rotation, joint.middle);
                if joint.hinge {
                    turn(middle, Vec3::X * round(libm::atan2f(aim.z, aim.y)));
                } else {
                    let axis = Vec3::new(aim.z, 0.0, -aim.x);
                    let swing = axis.normalize_or(Vec3::X) * libm::atan2f(axis.length(), aim.y);
                    let swung = turn(middle, Vec3::new(round(swing.x), 0.0, round(swing.z)));
                    let rest = math::compose(swung.conjugate(), truth.rotation);
                    let twist = 2.0 * libm::atan2f(rest.y * rest.w.signum(), rest.w.abs());
                    turn(swung, Vec3::Y * round(twist));
                }
                error += child.to_outer(end).distance(truth.to_outer(end));
                drawn[joint.child] = child;
            }
        });
        (error, clipped)
    }

    /// Writes the turn of every part but the root.
    pub(super) fn restore(&self, grid: &Grid, digits: &PerAngle, turns: &mut [Quat]) {
        let mut first = 0;
        for joint in &self.joints {
            let value = |angle: usize| self.value(grid, first + angle, digits[first + angle]);
            let turn = if joint.hinge {
                math::from_scaled_axis(Vec3::X * value(0))
            } else {
                let swing = math::from_scaled_axis(Vec3::new(value(0), 0.0, value(1)));
                math::compose(swing, math::from_scaled_axis(Vec3::Y * value(2)))
            };
            turns[joint.child] = math::compose(joint.middle, turn);
            first += joint.angle_count();
        }
    }

    /// Writes the frames that these turns give, with the root at the origin.
    pub fn to_frames(&self, turns: &[Quat], parts: &mut [Frame]) {
        parts[self.root] = Frame { position: Vec3::ZERO, rotation: turns[self.root] };
        for joint in &self.joints {
            let parent = parts[joint.parent];
            parts[joint.child] = Frame {
                position: parent.to_outer(joint.anchor),
                rotation: math::normalize(math::compose(parent.rotation, turns[joint.child])),
            };
        }
    }

    /// The reverse of [`Limbs::to_frames`].
    pub fn to_turns(&self, parts: &[Frame], turns: &mut [Quat]) {
        turns[self.root] = parts[self.root].rotation;
        for &Joint { parent, child, .. } in &self.joints {
            turns[child] = math::compose(parts[parent].rotation.conjugate(), parts[child].rotation);
        }
    }
}
